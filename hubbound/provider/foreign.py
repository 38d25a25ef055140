"""How a hook that was written for one agent falls short in another."""

from collections.abc import Iterator

import msgspec

from hubbound.artifact.manifest import Exact, Hook
from hubbound.provider.adapter import Adapter
from hubbound.runtime.imported.claude import TOOLS, matcher_accepts
from hubbound.runtime.imported.conditions import accepts
from hubbound.runtime.imported.dialects import CURSOR_EVENTS, DIALECTS
from hubbound.runtime.imported.payloads import own_tool

_USES = {
    "transcript": "it reads the transcript, which only {} provides in its form",
    "env_file": "it uses CLAUDE_ENV_FILE, which only {} provides",
    "ending": "its request to end the turn works only in {}, and is a block here",
}


def matcher_misses(adapter: Adapter, hook: Hook) -> bool:
    """Whether a matcher accepts none of the names that the hook can be shown."""
    if "mcp" in "".join(hook.tools or [hook.matcher]).lower():
        return False  # the names depend on the user's servers
    if hook.exact and (hook.exact.event in CURSOR_EVENTS or hook.protocol == adapter.name):
        return False  # it is not about names, or it does what it did
    names = _names_shown(adapter, hook)
    if hook.exact:
        values = msgspec.to_builtins(hook)
        return not any(accepts(values, name) for name in names)
    if any(matcher_accepts(hook.matcher, {"tool_name": name}) for name in names):
        return False
    # Claude Code has more tools than its adapter lists, but none differs from these only by case.
    is_slip = any(name.lower() in hook.matcher.lower().split("|") for name in names)
    return adapter.name != "claude" or bool(hook.tools) or is_slip


def differences(adapter: Adapter, hook: Hook, exact: Exact) -> Iterator[str]:
    """What an exact hook relies on and does not get in a provider."""
    if "late_answer" in exact.uses:
        yield "it runs in the background, and nobody hears its answer"
    if hook.protocol == adapter.name:
        return
    title = DIALECTS[hook.protocol].title
    yield from (_USES[use].format(title) for use in exact.uses if use in _USES)
    condition = exact.condition
    tool = condition.partition("(")[0].strip()
    if tool and not tool.startswith("mcp") and tool not in _names_shown(adapter, hook):
        yield f"its condition {condition} fits no tool that {adapter.title} is known to have"


def _names_shown(adapter: Adapter, hook: Hook) -> list[str]:
    names = []
    for name, tool in adapter.tools.items():
        if hook.tools and tool.kind not in hook.tools:
            continue
        if tool.patch:
            names += ["Edit", "Write"]
        elif adapter.name == "claude" == hook.protocol:
            names.append(name)
        else:
            names.append(tool.like or TOOLS.get(tool.kind, name))
    return [own_tool(DIALECTS[hook.protocol], name) for name in names]
