"""The files by which each agent's own plugin command finds the store in an exported folder."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from hubbound.artifact.manifest import Hook
from hubbound.artifact.own_output import EXPORTED_STORE
from hubbound.importing.plugin_marks import MANIFESTS, MARKETPLACE, USUAL_HOOKS
from hubbound.provider.adapter import Adapter
from hubbound.provider.launcher import Launcher
from hubbound.provider.registration import wanted_registrations


class Host(NamedTuple):
    """An agent that installs plugins."""

    #: How a command names the plugin's folder.
    root: str
    commands: tuple[str, ...]


HOSTS = {
    "claude": Host(
        "${CLAUDE_PLUGIN_ROOT}",
        ("claude plugin marketplace add {folder}", "claude plugin install {name}@{name}"),
    ),
    "codex": Host(
        "${PLUGIN_ROOT}",
        ("codex plugin marketplace add {folder}", "codex plugin add {name}@{name}"),
    ),
    "copilot": Host(
        "${PLUGIN_ROOT}",
        ("copilot plugin marketplace add {folder}", "copilot plugin install {name}@{name}"),
    ),
    "gemini": Host("${extensionPath}", ("gemini extensions install {folder}",)),
    "qwen": Host("${CLAUDE_PLUGIN_ROOT}", ("qwen extensions install {folder}:{name}",)),
}
LIMITS = (
    "The hooks need sh and python3 (3.8 or newer) on the agent's PATH, as on Linux and macOS.",
    "Codex skips a plugin's hooks until you approve them with /hooks.",
)


def install_commands(name: str, folder: str) -> dict[str, list[str]]:
    """For each agent, what a user types. `folder` is already quoted for a shell."""
    return {
        agent: [command.format(name=name, folder=folder) for command in host.commands]
        for agent, host in HOSTS.items()
    }


def wiring_files(
    about: Mapping[str, str], adapters: Iterable[Adapter], hooks: list[Hook]
) -> dict[str, bytes]:
    """`about` has the plugin's name, version and description.

    There is no plugin.json at the top, since one would switch the hooks off in three agents.
    """
    listing = {**about, "source": "./"}
    market = {"name": about["name"], "owner": {"name": about["name"]}, "plugins": [listing]}
    values: dict[str, Any] = {MARKETPLACE: market}
    for adapter in adapters:
        manifest = next(path for path, agent in MANIFESTS.items() if agent == adapter.name)
        file = f"wiring/{adapter.name}.json"
        values[manifest] = {**about, "hooks": f"./{file}"}
        if adapter.name == "gemini":  # it reads no other place
            file = USUAL_HOOKS
            values[manifest] = about
        values[file] = _hooks_file(adapter, hooks)
    return {path: json.dumps(value, indent=2).encode() + b"\n" for path, value in values.items()}


def _hooks_file(adapter: Adapter, hooks: list[Hook]) -> dict[str, Any]:
    run = f"{HOSTS[adapter.name].root}/{EXPORTED_STORE}/run"
    launcher = Launcher(adapter.name, (f"""sh -c '[ ! -f "$0" ] || . "$0"' "{run}\"""",))
    config = adapter.config
    events = {}
    for entry in wanted_registrations(adapter, launcher, hooks):
        handler = {"type": "command", config.command_key: entry.command}
        timed = {**handler, config.timeout_key: entry.timeout}
        matcher = {"matcher": entry.matcher} if entry.matcher else {}
        if config.layout == "flat":
            events[entry.event] = [{**timed, **matcher}]
        else:
            events[entry.event] = [{**matcher, "hooks": [timed]}]
    return {**adapter.scopes["user"].required, "hooks": events}


def trust_limits(hooks: list[Hook]) -> list[str]:
    """A plugin serves every folder, as user scope does, so the same trust is needed."""
    if not any(hook.runs_project_code for hook in hooks):
        return []
    return ["A hook that starts a project's programs runs only after `hubbound trust` there."]


def readme(about: Mapping[str, str], adapters: Iterable[Adapter], hooks: list[Hook]) -> bytes:
    """How to install the plugin."""
    commands = install_commands(about["name"], "FOLDER")
    lines = [f"# {about['name']}", "", about["description"], ""]
    lines += ["To install it, put the path of this folder in place of `FOLDER`.", ""]
    lines += ["| Agent | Commands |", "|---|---|"]
    for adapter in adapters:
        typed = ", then ".join(f"`{command}`" for command in commands[adapter.name])
        lines.append(f"| {adapter.title} | {typed} |")
    lines += ["", *LIMITS, "", "`hubbound export` wrote this folder."]
    lines[-1] += " " + ("".join(trust_limits(hooks)) or "You do not need HubBound.")
    return "\n".join([*lines, ""]).encode()
