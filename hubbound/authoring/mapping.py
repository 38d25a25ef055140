"""For an import: a native handler's event, matcher and timeout in the manifest's words."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from hubbound.provider.adapter import Adapter
from hubbound.provider.site import Handler
from hubbound.runtime.claude import EVENTS, TOOLS
from hubbound.runtime.event import TOOL_TRIGGERS

# Agents allow a minute or more by default. This is the most that fits in all of them.
USUAL_TIMEOUT = 55
_CARRIED = {"type", "command", "args", "matcher", "async", "if", "failClosed", "fail_closed"}
_COSMETIC = {"name", "description", "statusMessage", "powershell"}
_ONLY_IN_CLAUDE = {
    "transcript_path": "it reads the transcript, which only Claude Code provides",
    "CLAUDE_ENV_FILE": "it uses CLAUDE_ENV_FILE, which only Claude Code provides",
    "CLAUDE_PLUGIN_OPTION_": "it reads plugin options: set them in the agent's environment",
    "systemMessage": "its systemMessage to the user is not shown",
    "stopReason": "its request to end the session becomes a block",
}


class Untranslatable(Exception):
    """Why a handler cannot become a hook."""


def neutral_hook(
    handler: Handler, command: str, adapter: Adapter, claude: Adapter
) -> tuple[dict[str, Any], list[str]]:
    """A hook's keys but for its entrypoint, and what about it does not carry over."""
    native = handler.value
    if native.get("type", "command") != "command":
        raise Untranslatable(f"it is a {native['type']} handler, not a command")
    if not command:
        raise Untranslatable("it has no command for Linux or macOS")
    if native.get(adapter.config.handler_off_key) is True:
        raise Untranslatable("it is switched off")
    names = {name.lower(): trigger for trigger, name in EVENTS.items()}
    names |= {event.name.lower(): trigger for trigger, event in adapter.events.items()}
    trigger = names.get(handler.event.lower())
    if trigger is None:
        raise Untranslatable(f"no trigger means the same as {handler.event}")
    hook: dict[str, Any] = {"trigger": trigger, "protocol": "claude"}
    hook["timeout"] = _seconds(
        native.get(adapter.config.timeout_key, native.get("timeout")), adapter
    )
    caveats = _match(hook, str(handler.group.get("matcher") or ""), adapter, claude)
    if native.get("async") is True:
        hook["background"] = True
    elif native.get("failClosed") is True or native.get("fail_closed") is True:
        hook["on_error"] = "block"
    if "if" in native:
        caveats += _condition(hook, str(native["if"]), adapter)
    known = {
        *_CARRIED,
        *_COSMETIC,
        "timeout",
        adapter.config.command_key,
        adapter.config.timeout_key,
    }
    return hook, caveats + [
        f'its key "{key}" is dropped' for key in native if key not in known and native[key]
    ]


def _seconds(timeout: object, adapter: Adapter) -> float:
    if not isinstance(timeout, int | float) or timeout <= 0:
        return USUAL_TIMEOUT
    threshold = adapter.config.milliseconds_from
    return min(timeout / 1000 if threshold is not None and timeout >= threshold else timeout, 3600)


def _match(hook: dict[str, Any], matcher: str, adapter: Adapter, claude: Adapter) -> list[str]:
    if matcher in ("", "*", ".*") or hook["trigger"] in ("prompt_submit", "agent_stop"):
        return []
    try:
        pattern = re.compile(matcher)
    except re.error as error:
        raise Untranslatable(
            f"its matcher {matcher} is not a regular expression ({error})"
        ) from None
    if hook["trigger"] not in TOOL_TRIGGERS:
        hook["matcher"] = matcher
        return []
    names = [
        name.strip() for name in re.split(r"[|,]", re.sub(r"^\^?\(?(?:\?:)?|\)?\$?$", "", matcher))
    ]
    tools = {
        name: tool
        for name, tool in adapter.tools.items()
        if name in names or (not matcher.isalnum() and pattern.fullmatch(name))
    }
    if adapter is not claude and tools:
        # The script will see Claude's names, so the matcher must use them too.
        likes = [tool.like or TOOLS.get(tool.kind, name) for name, tool in tools.items()]
        likes += ["Edit"] * any(tool.patch for tool in tools.values())
        matcher = "|".join(dict.fromkeys([*likes, *(name for name in names if name not in tools)]))
    hook["matcher"] = matcher
    strangers = [
        n for n in names if n not in tools and n not in claude.tools and not n.startswith("mcp__")
    ]
    if not strangers:
        kinds = [
            (tools.get(name) or claude.tools[name]).kind
            for name in names
            if not name.startswith("mcp__")
        ]
        hook["tools"] = list(dict.fromkeys([*kinds, *["mcp"] * ("mcp__" in matcher)]))
    return [f"other agents may have no tool called {name}" for name in strangers if name.isalnum()]


def _condition(hook: dict[str, Any], condition: str, adapter: Adapter) -> list[str]:
    """`Bash(git *)` as `when`. A guard would rather start too often than miss `cd x && git`."""
    match = re.fullmatch(r"(\w+)(?:\((.*)\))?", condition)
    tool = adapter.tools.get(match[1]) if match else None
    if (
        not match
        or not tool
        or tool.kind not in ("shell", "read", "write")
        or hook["trigger"] not in TOOL_TRIGGERS
    ):
        return [f'its condition "{condition}" is dropped, so it runs more often']
    hook["tools"] = [tool.kind]
    if match[2] and tool.kind == "shell":
        glob = re.sub(r"[: ]\*$", "*", match[2])
        hook["when"] = {"command": [glob, f"*[;&|( ]{glob}"] if glob[0] != "*" else [glob]}
    elif match[2]:
        hook["when"] = {"paths": [match[2].lstrip("/")]}
    return []


def caveats_of(files: Mapping[str, bytes], adapter: Adapter, claude: Adapter) -> Iterator[str]:
    """What an imported artifact's scripts rely on that will not be there."""
    text = b"\n".join(files.values()).decode(errors="replace")
    yield from (caveat for word, caveat in _ONLY_IN_CLAUDE.items() if word in text)
    if adapter is not claude:
        own = [
            name
            for name in adapter.tools
            if name not in claude.tools and re.search(rf"[\"']{name}[\"']", text)
        ]
        names = f"; it tests for {', '.join(own)}" if own else ""
        yield f"it was written for {adapter.title}, and now gets Claude's tool names{names}"


def left_behind(files: Mapping[str, bytes], env: object) -> Iterator[str]:
    """What a script loses by leaving its project. `env` is that key of the config."""
    text = b"\n".join(files.values()).decode(errors="replace")
    if re.search(r"PROJECT_DIR\W{0,4}/?\.\w+/hooks", text):
        yield "it names files in the project's own hooks folder, so it needs them there"
    climbs = (
        r"\.parent\.parent|\.parents\[|dirname\([\w.]*dirname|\.\./\.\.|/\.\.[/\"')]|[\"']\.\.[\"']"
    )
    if re.search(r"__file__|__dirname|import\.meta|\$\{?0|BASH_SOURCE", text) and re.search(
        climbs, text
    ):
        yield "it looks above its own folder, which moves: have it use CLAUDE_PROJECT_DIR instead"
    for name in env if isinstance(env, dict) else ():
        if name in text:
            yield f"it reads {name} from the config's env, which other agents do not set"
