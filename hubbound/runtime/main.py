"""One event from start to end: read the payload, run the hooks, reply."""

from __future__ import annotations

import posix
import sys

from . import fastjson, log
from .answer import Answer, failed, merge
from .event import STOP_TRIGGERS, agent_folder, native_input, neutral_event, shows, tool_of
from .hooks import Call
from .replies import STYLES
from .routes import routed_hooks
from .state import disabled_names, remember_python
from .system import absolute, exists, getenv, parent, project_root, read_file, write_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Json
    from .large import Sources
    from .replies import Reply

MAX_EVENT = 64 * 1024 * 1024
LARGE_EVENT = 64 * 1024
# `hubbound doctor` sends this key to learn what would run. It is not a variable, because a
# project's settings can set variables, and that would switch off the user's hooks.
PROBE = "hubbound_probe"


def main(state: str, launched: str, store: str, provider: str, trigger: str) -> None:
    """Answer the event on standard input. Exits with 100 plus the status, or 101 on a fault."""
    try:
        remember_python(state, launched)
        status, stdout, stderr = Dispatcher(state, store, provider, trigger).reply()
        for descriptor, text in ((1, stdout), (2, stderr)):
            if text:
                posix.set_blocking(descriptor, True)
                write_all(descriptor, text.encode("utf-8", "replace") + b"\n")
    except Exception:
        sys.excepthook(*sys.exc_info())
        sys.stderr.flush()
        status = 1
    posix._exit(100 + status)  # tearing the interpreter down would add a tenth to the cost


class Dispatcher:
    """One store's part in one event."""

    def __init__(self, state: str, store: str, provider: str, trigger: str) -> None:
        self.state, self.provider, self.trigger = state, provider, trigger
        try:
            self.start = posix.getcwd()
        except OSError:  # the agent's folder has been deleted
            self.start = "/"
        self.store = absolute(store, self.start)
        posix.chdir(store)
        self.real_store = posix.getcwd()
        self.table: Json = {}

    def reply(self) -> Reply:
        """Run the event's hooks and word their answer."""
        hooks = self._hooks()
        path = f"{self.store}/providers/{self.provider}.json"
        if not hooks and not exists(path):
            return 0, "", ""
        self.table = fastjson.loads(read_file(path).decode())
        if self.trigger not in self.table["events"]:
            return 0, "", ""
        try:
            native, sources = _read_payload()
            if PROBE in native:
                names = [hook["name"] for hook in hooks]
                return 0, fastjson.dumps({"store": self.real_store, "hooks": names}), ""
            for sign in (*self.table["borrowed"], *self.table["events"][self.trigger]["ignore"]):
                if shows(native, sign):
                    return 0, sign["reply"], ""
            event = self._event(native)
            hooks = [] if self._is_echo(event) else hooks
            answers = self._run(hooks, Call(event, sources, self.table, self.state))
        except (ValueError, MemoryError, RecursionError) as error:
            event = {"provider": self.provider, "trigger": self.trigger}
            problem = f"got an event that cannot be read ({str(error) or 'out of memory'})"
            answers = [failed(hook, problem) for hook in hooks if not hook.get("background")]
        reply = self._word(answers, event)
        log.append(self.state, self.real_store, event, answers)
        return reply

    def _hooks(self) -> list[Json]:
        disabled = disabled_names(self.state, self.real_store)
        hooks = routed_hooks(self.store, self.provider, self.trigger)
        return [hook for hook in hooks if hook["name"] not in disabled]

    def _event(self, native: Json) -> Json:
        cwd = agent_folder(self.table, native)
        if self.store.endswith("/.hubbound"):
            project = parent(self.store)
        elif self.store.endswith("/.hubbound/local"):
            project = parent(parent(self.store))
        else:
            project = project_root(cwd or self.start, absolute("~", "/"))
        try:
            posix.chdir(project)
        except OSError:  # the agent names a folder on another machine; the hooks must still run
            posix.chdir(getenv("HOME") if exists(getenv("HOME")) else "/")
        return neutral_event(self.table, self.trigger, native, project, cwd or project)

    def _is_echo(self, event: Json) -> bool:
        if self.trigger != "prompt_submit" or not self.table["echoes_stop"]:
            return False
        from .stops import is_echo

        return is_echo(self.state, event)

    def _run(self, hooks: list[Json], call: Call) -> list[Answer]:
        background = [hook for hook in hooks if hook.get("background")]
        if background:
            self._detach(background, call)
        answers = call.run([hook for hook in hooks if not hook.get("background")])
        # An upgrade may have moved a hook's files while it ran. Then the new version answers.
        for _ in range(3):
            objectors = {answer.name for answer in answers if answer.error or answer.decision}
            if not objectors:
                break
            before, hooks = hooks, self._hooks()
            moved = objectors & {hook["name"] for hook in before if hook not in hooks}
            if not moved:
                break
            again = [hook for hook in hooks if hook["name"] in moved and not hook.get("background")]
            answers = [answer for answer in answers if answer.name not in moved] + call.run(again)
            answers.sort(key=lambda answer: answer.name)
        return answers

    def _detach(self, hooks: list[Json], call: Call) -> None:
        """Run hooks in a copy of this process that holds none of the agent's pipes."""
        try:
            if posix.fork():
                return
        except OSError:
            return
        try:
            posix.setsid()
            nowhere = posix.open("/dev/null", posix.O_RDWR)
            for descriptor in (0, 1, 2):
                posix.dup2(nowhere, descriptor)
            answers = call.run(hooks)
            for answer in answers:
                answer.decision = "" if answer.error else answer.decision
                answer.notes.append("background")
            log.append(self.state, self.real_store, call.event, answers)
        finally:
            posix._exit(0)

    def _word(self, answers: list[Answer], event: Json) -> Reply:
        native_event = self.table["events"][self.trigger]
        title, style = self.table["title"], STYLES[self.table["reply"]]
        merged = merge(answers, self.trigger, native_event["can"], title)
        if self.trigger in STOP_TRIGGERS and "native" in event:
            merged = self._limit_stop_blocks(merged, answers, event)
        if merged.updated_input and merged.decision != "block":
            merged = _in_native_names(merged, event, self.table)
        status, stdout, stderr = style(merged, self.trigger, native_event["name"])
        if merged.updated_input and len(stdout) > self.table["max_reply"] > 0:
            merged = Answer("", "block", f"The rewritten call is too large for {title}.")
            status, stdout, stderr = style(merged, self.trigger, native_event["name"])
        errors = [
            f"hubbound: {a.name} {a.error}\n{a.error_output}".strip() for a in answers if a.error
        ]
        return status, stdout, stderr or "\n".join(errors)

    def _limit_stop_blocks(self, merged: Answer, answers: list[Answer], event: Json) -> Answer:
        from .stops import end_run, may_keep_working

        if merged.decision != "block":
            end_run(self.state, self.real_store, event)
        elif not may_keep_working(self.state, self.real_store, event, merged.reason):
            for answer in answers:
                if answer.decision == "block":
                    answer.notes += ["discarded", "three in a row"]
            return Answer()
        return merged


def _read_payload() -> tuple[Json, Sources]:
    posix.set_blocking(0, True)
    with open(0, "rb", closefd=False) as stdin:
        raw = stdin.read(MAX_EVENT + 1)
    if len(raw) > MAX_EVENT:
        raise ValueError("it is larger than 64 MB")
    native = None
    sources: Sources = {}
    if len(raw) > LARGE_EVENT:
        from . import large

        try:
            native, sources = large.parse(raw)
        except Exception:  # only a short cut: the usual way decides what is readable
            pass
    if native is None:
        native = fastjson.loads(raw.decode("utf-8", "replace").lstrip("\ufeff"))
    if not isinstance(native, dict):
        raise ValueError("it is not a JSON object")
    return native, sources


def _in_native_names(merged: Answer, event: Json, table: Json) -> Answer:
    """Lay a rewrite over the native input. What cannot be laid over it blocks."""
    tool, whole = tool_of(table, event["tool_name"]), dict(native_input(table, event["native"]))
    for name, value in (merged.updated_input or {}).items():
        if name in event["tool_input"] and event["tool_input"][name] == value:
            continue  # a hook may hand back the whole input, with both spellings in it
        if tool["patch"] and name not in whole:
            return Answer("", "block", f"A hook wants to rewrite {name}, which a patch lacks.")
        whole[tool["fields"].get(name, name)] = value
    merged.updated_input = whole
    return merged
