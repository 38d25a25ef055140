"""Run cases through the real registered commands of a scratch install."""

import re
import shutil
import time
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from hubbound.artifact.manifest import Manifest
from hubbound.artifact.model import is_program
from hubbound.commands.test.cases import DATA_PREFIX, Case, other_fields, tool_call, trigger_of
from hubbound.commands.test.in_place import fire_in_place
from hubbound.commands.test.judging import NO_HOOK, judge, summary_of, warnings_in
from hubbound.files import programs
from hubbound.files.transaction import Step, apply, write_file
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.editing import registered_in
from hubbound.provider.events import Event
from hubbound.runtime.contract import LOG, PROBE, RECORD, TOOL_TRIGGERS, WINDOWS
from hubbound.simulate.payloads import Json, fire, in_a_project, native_payload, native_tool
from hubbound.simulate.shells import windows_shell
from hubbound.simulate.verdicts import Verdict, verdict_of
from hubbound.store.log import LogEntry, read_entries
from hubbound.store.store import Store

_BACKGROUND_WAIT = 2


class Result(msgspec.Struct, frozen=True):
    """One case in one provider. `limited`: the hook answered right, and the provider cannot act."""

    case: str
    provider: str
    result: Literal["passed", "failed", "limited", "skipped"]
    #: What the provider does: pass, block, ask, approve, rewrite, redact, context or message.
    answer: str = ""
    #: The reason, context or rewrite that the provider got.
    text: str = ""
    #: Why the case did not simply pass.
    detail: str = ""
    ms: float = 0
    warnings: list[str] = []
    #: What a hook that failed wrote to its error output, line by line as it did.
    printed: str = ""
    #: Whether a hook failed, so that `answer` is what its `on_error` says.
    has_crashed: bool = False


class _Fired(NamedTuple):
    """What came of sending one event."""

    verdict: Verdict
    ms: float = 0
    stderr: str = ""


class Trial:
    """A scratch project in which one artifact is installed for every provider."""

    def __init__(self, store: Store, manifest: Manifest, real: Machine | None = None) -> None:
        self.store = store
        #: The machine whose folders the calls are about, if not the scratch one.
        self.real = real
        self.machine = store.machine
        self.manifest = manifest
        self.project = store.machine.cwd
        self._installed: set[Path] = set()
        self._is_warm = False
        self.has_started_a_hook = False

    def run(self, case: Case, adapter: Adapter) -> Result:
        """One case in one provider, in a project that no other case has touched."""
        adapter = in_a_project(adapter)
        trigger = trigger_of(case, self.manifest.hooks)
        event = adapter.event_for(trigger)
        if event is None or "project" not in adapter.scopes:
            return Result(case.name, adapter.name, "skipped", detail=f"no event for {trigger}")
        if WINDOWS and not windows_shell(adapter, self.machine.env):
            return Result(case.name, adapter.name, "skipped", detail="no entry that runs here")
        fields = other_fields(case, trigger)
        place = self.real or self.machine
        tool = ""
        if trigger in TOOL_TRIGGERS:
            kind, arguments = tool_call(case, self.manifest.hooks, place.cwd, place.home)
            tool = native_tool(adapter, kind, arguments) or ""
            if not tool:
                return Result(case.name, adapter.name, "skipped", detail=f"no {kind} tool")
            fields |= {"tool_name": tool, "tool_input": arguments}
            if tool in adapter.tools:
                tool = adapter.tools[tool].of or tool
        self._prepare(case)
        payload = native_payload(adapter, event.name, fields, place.cwd)
        fired = self._fire(adapter, trigger, payload, tool, case)
        return self._judged(case, adapter, event, fired, self._log_entries(trigger))

    def _judged(
        self, case: Case, adapter: Adapter, event: Event, fired: _Fired, entries: list[LogEntry]
    ) -> Result:
        if entries:
            self.has_started_a_hook = True
        result, detail = judge(case, event, fired.verdict, entries, fired.stderr)
        if result != "failed" and (missing := self._unmet_leaves(case)):
            result = "failed"
            detail = missing
        answer, text = summary_of(fired.verdict)
        if not detail and not entries:
            detail = NO_HOOK
        has_crashed = any(entry.error for entry in entries)
        return Result(
            case=case.name,
            provider=adapter.name,
            result=result,
            answer=answer,
            text=text,
            detail=detail,
            ms=fired.ms,
            warnings=warnings_in(entries),
            printed=self._printed(fired.stderr) if has_crashed else "",
            has_crashed=has_crashed,
        )

    def _printed(self, stderr: str) -> str:
        """What a hook printed, without the scratch folder in paths."""
        _dispatchers_line, _, output = stderr.partition("\n")
        output = output.rstrip()
        for store in (self.store.path, self.machine.data):
            for spelling in (store.as_uri(), store.as_posix(), str(store)):
                output = re.sub(re.escape(spelling) + r"[/\\]hooks[/\\]", "", output)
        return output

    def note_installed(self) -> None:
        """Take what is in the project now for what every case starts with."""
        self._installed = set(self.project.rglob("*"))

    def clear(self) -> None:
        """Remove what cases have left in the project."""
        for path in sorted(set(self.project.rglob("*")) - self._installed, reverse=True):
            if path.is_dir() and not path.is_symlink():
                path.rmdir()
            else:
                path.unlink()

    def _prepare(self, case: Case) -> None:
        self.clear()
        for folder in ("data", "stops", RECORD):
            shutil.rmtree(self.machine.state / folder, ignore_errors=True)
        (self.machine.state / LOG).unlink(missing_ok=True)
        files = {self.project / path: text.encode() for path, text in case.files.items()}
        apply([[Step(path, None, data, is_program(data)) for path, data in files.items()]])
        if case.git:
            programs.run(["git", "init", "-b", "main"], cwd=self.project, env=self.machine.env)
            # The configs of twenty agents would crowd out the case's own changes.
            configs = [p for p in self._installed if not p.is_relative_to(self.store.path)]
            names = [self.store.key_of(path) for path in configs if path.is_file()]
            excluded = "".join(f"/{name}\n" for name in names)
            write_file(self.project / ".git/info/exclude", excluded.encode())

    def _fire(self, adapter: Adapter, trigger: str, payload: Json, tool: str, case: Case) -> _Fired:
        config_file = self.store.config_file(adapter)
        registered = registered_in(config_file)
        entry = next((entry for entry in registered if entry.trigger == trigger), None)
        if entry is None or not re.search(entry.matcher or "", tool):
            return _Fired(Verdict())
        patience = max(hook.timeout for hook in self.manifest.hooks) + 30
        if not self._is_warm:  # the first start compiles the dispatcher
            self._is_warm = fire(config_file, entry, {PROBE: True}, {}, patience).returncode == 0
        start = partial(fire_in_place, self.real) if self.real else fire
        started = time.monotonic()
        done = start(config_file, entry, payload, case.env, patience)
        ms = round((time.monotonic() - started) * 1000, 1)
        stdout = done.stdout.decode(errors="replace")
        stderr = done.stderr.decode(errors="replace")
        return _Fired(verdict_of(adapter, trigger, done.returncode, stdout, stderr), ms, stderr)

    def _log_entries(self, trigger: str) -> list[LogEntry]:
        """The log of the case, once any hook in the background has had time to add to it."""
        deadline = time.monotonic()
        if any(hook.background and hook.trigger == trigger for hook in self.manifest.hooks):
            deadline += _BACKGROUND_WAIT
        while True:
            entries = read_entries(self.machine.state)
            has_ended = any("background" in entry.notes for entry in entries)
            if has_ended or time.monotonic() >= deadline:
                return entries
            time.sleep(0.01)

    def _unmet_leaves(self, case: Case) -> str:
        """The first file that lacks the text which a case `leaves` in it, or nothing."""
        data = self.machine.state / "data" / self.manifest.name
        for name, text in case.leaves.items():
            path = self.project / name
            if name.startswith(DATA_PREFIX):
                path = data / name.removeprefix(DATA_PREFIX)
            if not path.is_file() or text not in path.read_text(errors="replace"):
                return f"{name} does not hold {text!r}"
        return ""
