"""Run cases through the real registered commands of a scratch install, and judge them."""

import json
import re
import shutil
import time
from pathlib import Path
from typing import Literal

import msgspec

from hubbound.artifact.manifest import Manifest
from hubbound.artifact.model import is_program
from hubbound.authoring.cases import DATA_PREFIX, Case, other_fields, tool_call, trigger_of
from hubbound.files import programs
from hubbound.files.transaction import Step, apply
from hubbound.install.log import LogEntry, read_entries
from hubbound.install.store import Store
from hubbound.provider.adapter import Adapter, Event
from hubbound.provider.native import Json, fire, native_payload, native_tool
from hubbound.provider.site import open_config, our_handlers
from hubbound.provider.verdicts import Verdict, verdict_of
from hubbound.runtime.event import TOOL_TRIGGERS
from hubbound.runtime.log import CURRENT
from hubbound.runtime.main import PROBE

SLOW_MS = 1000
NO_HOOK = "no hook matched"
_BACKGROUND_WAIT = 2


class Result(msgspec.Struct, frozen=True):
    """One case in one provider. `limited`: the hook answered right, and the provider cannot act."""

    case: str
    provider: str
    result: Literal["passed", "failed", "limited", "skipped"]
    #: What the provider does: pass, block, ask, approve, rewrite or context.
    answer: str = ""
    #: The reason, context or rewrite that the provider got.
    text: str = ""
    #: Why the case did not simply pass.
    detail: str = ""
    ms: float = 0
    warnings: list[str] = []


class Trial:
    """A scratch project in which one artifact is installed for every provider."""

    def __init__(self, store: Store, manifest: Manifest) -> None:
        self.store, self.machine, self.manifest = store, store.machine, manifest
        self.project = store.machine.cwd
        self._installed = set(self.project.rglob("*"))
        self._is_warm = False

    def run(self, case: Case, adapter: Adapter) -> Result:
        """One case in one provider, in a project that no other case has touched."""
        trigger = trigger_of(case, self.manifest.hooks)
        event = adapter.event_for(trigger)
        if event is None or "project" not in adapter.scopes:
            return Result(case.name, adapter.name, "skipped", detail=f"no event for {trigger}")
        fields = other_fields(case, trigger)
        if trigger in TOOL_TRIGGERS:
            kind, arguments = tool_call(case, self.manifest.hooks, self.project, self.machine.home)
            fields |= {"tool_name": native_tool(adapter, kind, arguments), "tool_input": arguments}
            if fields["tool_name"] is None:
                return Result(case.name, adapter.name, "skipped", detail=f"no {kind} tool")
        self._prepare(case)
        payload = native_payload(adapter, event.name, fields, self.project)
        verdict, ms, stderr = self._fire(
            adapter, trigger, payload, fields.get("tool_name", ""), case
        )
        entries = self._entries(trigger)
        result, detail = _judge(case, event, verdict, entries, stderr)
        if result != "failed" and (missing := self._not_left(case)):
            result, detail = "failed", missing
        answer, text = _summary(verdict)
        detail = detail or ("" if entries else NO_HOOK)
        return Result(case.name, adapter.name, result, answer, text, detail, ms, _warnings(entries))

    def _prepare(self, case: Case) -> None:
        for path in sorted(set(self.project.rglob("*")) - self._installed, reverse=True):
            path.rmdir() if path.is_dir() and not path.is_symlink() else path.unlink()
        for folder in ("data", "stops"):
            shutil.rmtree(self.machine.state / folder, ignore_errors=True)
        (self.machine.state / CURRENT).unlink(missing_ok=True)
        files = {self.project / path: text.encode() for path, text in case.files.items()}
        apply([[Step(path, None, data, is_program(data)) for path, data in files.items()]])
        if case.git:
            programs.run(["git", "init", "-b", "main"], cwd=self.project, env=self.machine.env)

    def _fire(
        self, adapter: Adapter, trigger: str, payload: Json, tool: str, case: Case
    ) -> tuple[Verdict, float, str]:
        site = self.store.site(adapter)
        handler = dict(our_handlers(site, open_config(site.path, self.machine))).get(trigger)
        if handler is None or not re.search(handler.group.get("matcher", ""), tool):
            return Verdict(), 0, ""
        command = handler.value[adapter.config.command_key]
        patience = max(hook.timeout for hook in self.manifest.hooks) + 30
        if not self._is_warm:  # the first start compiles the dispatcher
            self._is_warm = fire(site, command, {PROBE: True}, {}, patience).returncode == 0
        started = time.monotonic()
        done = fire(site, command, payload, case.env, patience)
        ms = round((time.monotonic() - started) * 1000, 1)
        stdout, stderr = (text.decode(errors="replace") for text in (done.stdout, done.stderr))
        return verdict_of(adapter, trigger, done.returncode, stdout, stderr), ms, stderr

    def _entries(self, trigger: str) -> list[LogEntry]:
        waits = any(hook.background and hook.trigger == trigger for hook in self.manifest.hooks)
        deadline = time.monotonic() + _BACKGROUND_WAIT * waits
        while True:
            entries = read_entries(self.machine.state)
            if time.monotonic() >= deadline or any("background" in e.notes for e in entries):
                return entries
            time.sleep(0.01)

    def _not_left(self, case: Case) -> str:
        data = self.machine.state / "data" / self.manifest.name
        for name, text in case.leaves.items():
            path = Path(
                data if name.startswith(DATA_PREFIX) else self.project,
                name.removeprefix(DATA_PREFIX),
            )
            if not path.is_file() or text not in path.read_text(errors="replace"):
                return f"{name} does not hold {text!r}"
        return ""


def _summary(verdict: Verdict) -> tuple[str, str]:
    if verdict.decision:
        return verdict.decision, verdict.reason
    if verdict.updated_input:
        return "rewrite", json.dumps(verdict.updated_input)
    return ("context", verdict.context) if verdict.context else ("pass", "")


def _judge(
    case: Case, event: Event, verdict: Verdict, entries: list[LogEntry], stderr: str
) -> tuple[Literal["passed", "failed", "limited"], str]:
    """The log says what the hooks answered, and the verdict what the provider made of it."""
    errors = "; ".join(f"the hook {entry.error}" for entry in entries if entry.error)
    if errors and stderr.strip():  # unlike the log, this has none of the input masked
        lines = stderr.strip().removeprefix("hubbound: ").splitlines()
        errors = " | ".join([lines[0], *(line.strip() for line in lines[1:][-3:])])
    said = {entry.answer for entry in entries if "background" not in entry.notes} - {"pass"}
    heard = {
        verdict.decision,
        "rewrite" * bool(verdict.updated_input),
        "context" * bool(verdict.context),
    } - {""}
    if case.expect == "error":
        return (
            ("passed", "")
            if errors and case.contains in errors
            else ("failed", "expected an error")
        )
    if errors:
        return "failed", errors
    if case.expect is None or (case.expect == "pass" and not (said | heard) - {"context"}):
        is_lost = case.expect is None and said and not heard and said != {"ask"}
        return ("limited", f"{event.name} discards the {min(said)}") if is_lost else ("passed", "")
    if case.expect in heard:
        rewrite = json.dumps(verdict.updated_input or "", ensure_ascii=False)
        texts = f"{verdict.reason}\n{verdict.context}\n{rewrite}"
        return (
            ("passed", "")
            if case.contains in texts
            else ("failed", f"the answer lacks {case.contains!r}")
        )
    if case.expect in said and case.expect not in event.can:
        return "limited", event.silent or f"{event.name} cannot act on {case.expect}"
    if case.expect == "ask" and "ask" in said and not heard:
        return "passed", ""  # on a permission request, silence leaves the question to the user
    got = ", ".join(sorted(said | heard)) or ("pass" if entries else f"pass: {NO_HOOK}")
    return "failed", f"expected {case.expect}, got {got}"


def _warnings(entries: list[LogEntry]) -> list[str]:
    warnings = [
        "the hook blocks without giving a reason" for e in entries if "no reason" in e.notes
    ]
    warnings += [
        "the hook's JSON has no decision, context or updated_input, so it is discarded"
        for e in entries
        if "nothing to act on" in e.notes
    ]
    slow = [e for e in entries if e.ms > SLOW_MS and "background" not in e.notes]
    return warnings + [f"the hook is slow: over {SLOW_MS} ms" for _ in slow]
