"""The files by which each agent's own plugin command finds the store in an exported folder."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from hubbound.artifact.manifest import Hook
from hubbound.artifact.own_output import EXPORTED_STORE
from hubbound.files.jsontext import Document
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.formats.editor import Editor
from hubbound.provider.launcher import Launcher, launcher_at
from hubbound.provider.plugin_marks import MANIFESTS, MARKETPLACE, USUAL_HOOKS
from hubbound.provider.registration import wanted_registrations


class About(NamedTuple):
    """What a plugin's manifests say of it."""

    name: str
    version: str
    description: str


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
TRUST_LIMIT = "A hook that starts a project's programs runs only after `hubbound trust` there."


def install_commands(name: str, folder: str) -> dict[str, list[str]]:
    """For each agent, what a user types. `folder` is already quoted for a shell."""
    return {
        agent: [command.format(name=name, folder=folder) for command in host.commands]
        for agent, host in HOSTS.items()
    }


def wiring_files(
    about: About, adapters: Iterable[Adapter], hooks: list[Hook], machine: Machine
) -> dict[str, bytes]:
    """The marketplace's listing, and each agent's manifest and file of hooks.

    There is no plugin.json at the top, since one would switch the hooks off in three agents.
    """
    files = {MARKETPLACE: _encode(_marketplace(about))}
    for adapter in adapters:
        manifest = about._asdict()
        if adapter.name == "gemini":  # it reads no other place
            hooks_path = USUAL_HOOKS
        else:
            hooks_path = f"wiring/{adapter.name}.json"
            manifest["hooks"] = f"./{hooks_path}"
        files[_manifest_path(adapter)] = _encode(manifest)
        files[hooks_path] = _encode(_hooks_config(adapter, hooks_path, hooks, machine))
    return files


def _encode(value: object) -> bytes:
    return json.dumps(value, indent=2).encode() + b"\n"


def _marketplace(about: About) -> dict[str, Any]:
    listing = {**about._asdict(), "source": "./"}
    return {"name": about.name, "owner": {"name": about.name}, "plugins": [listing]}


def _manifest_path(adapter: Adapter) -> str:
    return next(path for path, agent in MANIFESTS.items() if agent == adapter.name)


def _hooks_config(adapter: Adapter, path: str, hooks: list[Hook], machine: Machine) -> Any:
    """The entries, written by the editor of an install as it would for the user's own config."""
    launcher = _launcher(adapter)
    file = ConfigFile(adapter, "user", Path(path), launcher, machine, Path(EXPORTED_STORE))
    empty = json.dumps({**file.facts.required, "hooks": {}})
    editor = Editor(file, Document(empty, path), exists=True, marks=[])
    editor.register(wanted_registrations(adapter, launcher, hooks), elsewhere=[], guess=False)
    return json.loads(editor.text or empty)


def _launcher(adapter: Adapter) -> Launcher:
    return launcher_at(adapter, [f'"{HOSTS[adapter.name].root}/{EXPORTED_STORE}/run"'])


def needs_trust(hooks: list[Hook]) -> bool:
    """Whether a hook waits for `hubbound trust`. Like user scope, a plugin serves every folder."""
    return any(hook.runs_project_code for hook in hooks)


def readme(about: About, adapters: Iterable[Adapter], hooks: list[Hook]) -> bytes:
    """A page that says how to install the plugin."""
    closing = TRUST_LIMIT if needs_trust(hooks) else "You do not need HubBound."
    paragraphs = [
        f"# {about.name}",
        about.description,
        "To install it, put the path of this folder in place of `FOLDER`.",
        _commands_table(about, adapters),
        "\n".join(LIMITS),
        f"`hubbound export` wrote this folder. {closing}",
    ]
    return "\n\n".join(paragraphs).encode() + b"\n"


def _commands_table(about: About, adapters: Iterable[Adapter]) -> str:
    commands = install_commands(about.name, "FOLDER")
    rows = ["| Agent | Commands |", "|---|---|"]
    for adapter in adapters:
        typed = ", then ".join(f"`{command}`" for command in commands[adapter.name])
        rows.append(f"| {adapter.title} | {typed} |")
    return "\n".join(rows)
