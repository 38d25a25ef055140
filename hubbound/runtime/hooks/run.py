"""Start the hooks that match an event, each with its input, and collect their answers."""

from __future__ import annotations

from ..answers.answer import Answer, failed, is_guard, not_run, unjudged
from ..answers.ending import read_answer
from ..contract import DEFAULT_TIMEOUT
from ..fastjson import dumps
from ..host import host
from ..process import Process
from ..shebang import SHELLS, first_line, language
from .matching import meets_when, wants_tool
from .options import with_options
from .variables import is_read_by, own_variables, shared_variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..event.large import Sources
    from ..event.neutral import Json
    from ..process import Pieces

_UNHOLDABLE = "cannot be given {}: no variable can hold the value"
_CUT_SHORT = "cannot see the whole call, whose arguments arrived cut short; make a smaller call"
_UNBUILT = "lacks its packages on this machine; run 'hubbound sync{}' to install them"


class Call:
    """One event, ready to be handed to hooks."""

    def __init__(self, event: Json, sources: Sources, table: Json, state: str) -> None:
        self.event = event
        self.sources = sources
        self.table = table
        self.state = state
        self.env, self.unset = shared_variables(event)
        self._stdin: Pieces = []

    def run(self, hooks: list[Json], deadline: float) -> list[Answer]:
        """Run those of `hooks` that match, side by side. Answers keep the hooks' order."""
        # An exception that comes of one hook must not cost the others their say.
        work = []
        for hook in map(dict, hooks):  # copies, since an environment may change a hook's folder
            try:
                work.append((hook, self._jobs(hook, deadline)))
            except Exception as error:
                work.append((hook, [not_run(hook, error)]))
        host.run_all([job for _, jobs in work for job in jobs if isinstance(job, Process)])
        answers = []
        for hook, jobs in work:
            try:
                answers += self._answers(hook, jobs)
            except Exception as error:
                answers.append(not_run(hook, error))
        return answers

    def _jobs(self, hook: Json, deadline: float) -> list[Process | Answer]:
        """The processes to run for a hook, or its answer if that is certain without any."""
        if "is_damaged" in hook:
            return [failed(hook, "has a lost or damaged receipt; run 'hubbound doctor'")]
        if not wants_tool(hook, self.event, self.table):
            return []
        fails_closed = hook.get("on_error") == "block" and "exact" not in hook
        is_blind = "truncated" in self.event and is_guard(hook)
        if fails_closed and not is_blind and _lacks_arguments(self.event):
            return [failed(hook, "got a call without readable arguments")]
        if not is_blind and not meets_when(hook, self.event):
            return []
        inputs = self._inputs(hook)
        if not inputs:
            return []
        if is_blind:
            return [unjudged(hook, _CUT_SHORT)]
        if "trust_from" in hook:
            from .trust import trusted_by, untrusted_answer

            if not trusted_by(hook["trust_from"], self.event["project_dir"]):
                return [untrusted_answer(hook, self.event["project_dir"])]
        env = dict(self.env)
        runner = []
        if "environments" in hook:
            from .packages import enter

            flag = _scope_flag(hook["folder"])
            try:
                runner = enter(hook, self.state, env)
            except LookupError:
                return [failed(hook, _UNBUILT.format(flag))]
        path = f"{hook['folder']}/{hook['entrypoint']}"
        if self.unset and fails_closed and language(first_line(path)) in SHELLS:
            return [failed(hook, _UNHOLDABLE.format(self.unset[0]))]
        env.update(own_variables(hook, self.event["project_dir"], self.state))
        timeout = hook.get("timeout", DEFAULT_TIMEOUT)
        processes = [Process([*runner, path], env, stdin, timeout, deadline) for stdin in inputs]
        if hook["entrypoint"] in hook.get("bare", ()) and not hook.get("background"):
            for process in processes:
                process.may_fork = True
                process.bytecode = "" if "managed" in hook else f"{self.state}/bytecode"
        return list(processes)

    def _inputs(self, hook: Json) -> list[Pieces]:
        if hook.get("protocol") == "claude":
            from ..imported import claude

            return [
                _encode(payload, self.sources)
                for payload in claude.payloads(self.event, self.table)
                if claude.matcher_accepts(hook.get("matcher", ""), payload)
            ]
        if not self._stdin:
            self._stdin = _encode(self.event, self.sources)
        if "options" in hook:
            return [with_options(self._stdin, hook["options"])]
        return [self._stdin]

    def _answers(self, hook: Json, jobs: list[Process | Answer]) -> list[Answer]:
        answers = [job if isinstance(job, Answer) else self._answer(hook, job) for job in jobs]
        # Otherwise padding a command would hide it from a guard.
        for name in self.unset:
            lets_pass = answers and all(answer.decision != "block" for answer in answers)
            if lets_pass and is_guard(hook) and is_read_by(hook, name):
                return [unjudged(hook, _UNHOLDABLE.format(name))]
        approvals = [answer for answer in answers if answer.decision == "approve"]
        if approvals and (doubt := self._doubt_about_approving(hook, len(approvals))):
            for answer in approvals:
                answer.decision = ""
                answer.notes += ["discarded", doubt]
        return answers

    def _answer(self, hook: Json, process: Process) -> Answer:
        if hook.get("protocol") == "claude":
            from ..imported import claude

            trigger = hook["trigger"]
            return read_answer(hook, process, self.event, lambda s: claude.read_reply(s, trigger))
        return read_answer(hook, process, self.event)

    def _doubt_about_approving(self, hook: Json, approvals: int) -> str:
        """A call is approved as a whole, so a hook must have understood all of it."""
        if "possible_kinds" in self.event and (hook.get("tools") or hook.get("when")):
            return "the tool is not known"
        is_partial = False
        if hook.get("protocol") == "claude":
            from ..imported import claude

            is_partial = approvals < len(claude.payloads(self.event, self.table))
        for path in self.event.get("paths", ()):
            if not meets_when(hook, {**self.event, "paths": [path]}):
                is_partial = True
        return "approved only some of the files" if is_partial else ""


def _scope_flag(folder: str) -> str:
    if "/.hubbound/local/" in folder:
        return " --scope local"
    return "" if "/.hubbound/" in folder else " --scope user"


def _lacks_arguments(event: Json) -> bool:
    if event.get("tool_kind") == "shell":
        return not isinstance(event["tool_input"].get("command"), str)
    return event.get("tool_kind") in ("read", "write") and not event["tool_input"]


def _encode(event: Json, sources: Sources) -> Pieces:
    if not sources:
        return [dumps(event).encode() + b"\n"]
    from ..event import large

    return [*large.encode(event, sources), b"\n"]
