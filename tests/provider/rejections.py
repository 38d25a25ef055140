"""Other people's entries, each with the words in which HubBound objects to it, or with none.

The default suite holds HubBound to this table, and the real-agent tests hold the agents to it.
"""

import json
from typing import Any, NamedTuple


class Case(NamedTuple):
    provider: str
    event: str
    value: Any
    cause: str = ""
    scope: str = "project"

    def __str__(self):
        return f"{self.provider} {self.scope} {self.event} {json.dumps(self.value)}"

    def write(self, world):
        """Put the entry on line 3 of the provider's config."""
        text = f'{{\n"hooks": {{\n"{self.event}": {json.dumps(self.value)}\n}}\n}}\n'
        return world.write(world.config(self.provider, self.scope), text)


def flat(**keys):
    return [{"command": "true", **keys}]


def grouped(**keys):
    return [{"hooks": flat(**{"type": "command", **keys})}]


def matching(matcher):
    return [{"matcher": matcher, **grouped()[0]}]


CASES = [
    Case("bob", "Stop", grouped(timeout=0), '"timeout" that is not a number above 0'),
    Case("bob", "Stop", grouped(timeout=-1), '"timeout"'),
    Case("bob", "Stop", grouped(timeout="5"), '"timeout"'),
    Case("bob", "Stop", [{"hooks": [{"type": "command"}]}], 'without "command"'),
    Case("bob", "Stop", grouped(timeout=0.5)),
    Case("xbot", "AgentStop", grouped(timeout=30.0), '"timeout" that is not a whole number'),
    Case("xbot", "AgentStop", grouped(Timeout=True), '"Timeout"'),
    Case("xbot", "AgentStop", grouped(headers={"a": 1}), '"headers"'),
    Case("xbot", "AgentStop", [{"hooks": {}}], '"hooks" that is not a list'),
    Case("xbot", "AgentStop", matching("*Create"), "panics when the event fires"),
    Case("xbot", "PreToolUse", matching("^(?!Read)"), "panics when the event fires"),
    Case("xbot", "AgentStop", matching("(?i)file.*") + grouped(timeout=None)),
    Case("xbot", "CronFired", matching("*Create")),
    Case("cursor", "stop", flat(command="curl https://example.com"), "a // that it mistakes"),
    Case("cursor", "stop", flat(note="a//b"), "a // that it mistakes"),
    Case("cursor", "stop", flat(command="ls a/*", note="b") + flat(command="*/")),
    Case("cursor", "stop", [{"a": "/*", "b": ["*/"], "command": "true"}], "a /* that it mistakes"),
    Case("cursor", "stop", flat(command="lint src/**/*.py")),
    Case("cursor", "stop", flat(timeout=0), '"timeout" that is not a number above 0'),
    Case("cursor", "stop", flat(matcher="*.py"), '"matcher" that is not a regular expression'),
    Case("cursor", "stop", flat(matcher="(?i)shell"), '"matcher"'),
    Case("cursor", "stop", flat(matcher="*") + flat(matcher="^(?<a>[^])(?!b)\\e")),
    Case("cursor", "stop", flat(type="http"), 'the unknown type "http"'),
    Case("cursor", "stop", grouped(), 'a handler without "command"'),
    Case("cursor", "stop", [{"type": "prompt", "prompt": " "}], '"prompt"'),
    Case("cursor", "stop", flat(loop_limit=0), '"loop_limit"'),
    Case("cursor", "stop", flat(loop_limit=1.5), '"loop_limit"'),
    Case("cursor", "stop", flat(loop_limit=None, model="") + flat(loop_limit=2.0)),
    Case("cursor", "stop", flat(failClosed="true"), '"failClosed"'),
    Case("cursor", "stop", flat()[0], '"stop" that is not a list'),
    Case("cursor", "stop", None, '"stop" that is not a list', "user"),
    Case("claude", "PreToolUse", grouped(timeout=0), '"timeout"'),
    Case("claude", "PreToolUse", [{"hooks": flat()}], 'without "type"'),
    Case("claude", "PreToolUse", [{"matcher": "Bash"}], 'a group without "hooks"'),
    Case("claude", "PermissionRequest", grouped(type="http"), 'without "url"'),
    Case("claude", "Stop", grouped(type="other", timeout=0)),
    Case("codex", "Stop", grouped(timeout=1.5), '"timeout"'),
    Case("codex", "Stop", grouped(type="http"), 'the unknown type "http"'),
    Case("codex", "Stop", None, '"Stop" that is not a list'),
    Case("codex", "Stop", grouped(timeout=0)),
    Case("copilot", "agentStop", flat(timeoutSec=0), '"timeoutSec"', "local"),
    Case("copilot", "agentStop", flat(timeoutSec=0)),
    Case("copilot", "agentStop", {}, '"agentStop" that is not a list'),
    Case("gemini", "BeforeTool", matching(["a"]), "runs no hook of the event"),
    Case("qwen", "PreToolUse", matching(["a"]), "runs no hook of the event"),
]
