"""Start the hooks that match an event, with their input and variables, and collect answers."""

from __future__ import annotations

import posix

from .answer import Answer, failed, read_answer, read_neutral
from .event import command_of
from .fastjson import dumps
from .routes import meets_when, wants_tool
from .spawn import Process, first_line, run_all
from .state import data_folder
from .system import SHELLS, language

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Json
    from .large import Sources
    from .spawn import Pieces

DEFAULT_TIMEOUT = 10
# Linux refuses to start a program when one "NAME=value" is longer.
_MAX_VARIABLE = 128 * 1024 - 1


class Call:
    """One event, ready to be handed to hooks."""

    def __init__(self, event: Json, sources: Sources, table: Json, state: str) -> None:
        self.event = event
        self.sources = sources
        self.table = table
        self.state = state
        self.env, self.unset = _environment(event)
        self._stdin: Pieces = []

    def run(self, hooks: list[Json]) -> list[Answer]:
        """Run those of `hooks` that match, side by side. Answers keep the hooks' order."""
        work: list[tuple[Json, list[Process | Answer]]] = []
        for hook in hooks:
            if not wants_tool(hook, self.event, self.table):
                continue
            if hook.get("on_error") == "block" and _lacks_arguments(self.event):
                work.append((hook, [failed(hook, "got a call without readable arguments")]))
            elif meets_when(hook, self.event):
                work.append((hook, [self._prepare(hook, stdin) for stdin in self._inputs(hook)]))
        run_all([job for _, jobs in work for job in jobs if isinstance(job, Process)])
        return [answer for hook, jobs in work for answer in self._answers(hook, jobs)]

    def _answers(self, hook: Json, jobs: list[Process | Answer]) -> list[Answer]:
        answers = [job if isinstance(job, Answer) else _answer(hook, job) for job in jobs]
        approvals = [answer for answer in answers if answer.decision == "approve"]
        if approvals and not self._covers_every_file(hook, len(approvals)):
            for answer in approvals:
                answer.decision = ""
                answer.notes += ["discarded", "approved only some of the files"]
        return answers

    def _covers_every_file(self, hook: Json, approvals: int) -> bool:
        """A patch is approved as a whole, so approving one of its files must not be enough."""
        if hook.get("protocol") == "claude":
            from . import claude

            if approvals < len(claude.payloads(self.event, self.table)):
                return False
        paths = self.event.get("paths", ())
        return all(meets_when(hook, {**self.event, "paths": [path]}) for path in paths)

    def _inputs(self, hook: Json) -> list[Pieces]:
        if hook.get("protocol") == "claude":
            from . import claude

            return [
                _encode(payload, self.sources)
                for payload in claude.payloads(self.event, self.table)
                if claude.matcher_accepts(hook.get("matcher", ""), payload)
            ]
        if not self._stdin:
            self._stdin = _encode(self.event, self.sources)
        return [self._stdin]

    def _prepare(self, hook: Json, stdin: Pieces) -> Process | Answer:
        path = f"{hook['folder']}/{hook['entrypoint']}"
        if self.unset and hook.get("on_error") == "block" and language(first_line(path)) in SHELLS:
            return failed(hook, f"cannot be given {self.unset[0]}: no variable can hold the value")
        data = data_folder(self.state, hook["name"])
        own = {"HUBBOUND_HOOK_DIR": hook["folder"], "HUBBOUND_DATA_DIR": data}
        if hook.get("protocol") == "claude":
            own["CLAUDE_PROJECT_DIR"] = self.event["project_dir"]
            own["CLAUDE_PLUGIN_ROOT"], own["CLAUDE_PLUGIN_DATA"] = hook["folder"], data
        env = dict(self.env)
        for name, value in own.items():
            env[name.encode()] = value.encode("utf-8", "surrogateescape")
        timeout = hook.get("timeout", DEFAULT_TIMEOUT)
        if self.table["max_seconds"] and not hook.get("background"):
            # End before the agent gives up on the dispatcher, so that on_error still decides.
            timeout = min(timeout, self.table["max_seconds"])
        return Process(path, env, stdin, timeout)


def _lacks_arguments(event: Json) -> bool:
    if event.get("tool_kind") == "shell":
        return not isinstance(event["tool_input"].get("command"), str)
    return event.get("tool_kind") == "write" and not event["tool_input"]


def _answer(hook: Json, process: Process) -> Answer:
    if hook.get("protocol") != "claude":
        return read_answer(hook, process, read_neutral)
    from . import claude

    return read_answer(hook, process, lambda stdout: claude.read_reply(stdout, hook["trigger"]))


def _encode(event: Json, sources: Sources) -> Pieces:
    if not sources:
        return [dumps(event).encode() + b"\n"]
    from . import large

    return [*large.encode(event, sources), b"\n"]


def _environment(event: Json) -> tuple[dict[bytes, bytes], list[str]]:
    """The variables that all hooks share, and the names of those too unwieldy to set."""
    paths = event.get("paths", ())
    values = {
        "HUBBOUND_TRIGGER": event["trigger"],
        "HUBBOUND_PROVIDER": event["provider"],
        "HUBBOUND_PROJECT_DIR": event["project_dir"],
        "HUBBOUND_TOOL_KIND": event.get("tool_kind", ""),
        "HUBBOUND_COMMAND": command_of(event),
        # One a line cannot hold a name with a line break, any more than a NUL.
        "HUBBOUND_PATHS": "\n".join(path.replace("\n", "\0") for path in paths),
        "HUBBOUND_PROMPT": event.get("prompt", ""),
        "PWD": event["project_dir"],
    }
    env, unset = dict(posix.environ), []
    for name, value in values.items():
        try:
            data = value.encode("utf-8", "surrogateescape")
        except UnicodeEncodeError:
            data = b"\0"
        if b"\0" in data or len(name) + 1 + len(data) > _MAX_VARIABLE:
            env.pop(name.encode(), None)  # an outer agent may have set it
            unset.append(name)
        else:
            env[name.encode()] = data
    return env, unset
