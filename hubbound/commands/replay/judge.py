"""Have the guards of a scratch store judge calls that were made in the real project."""

import json
import subprocess
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from hubbound.errors import HubBoundError
from hubbound.files.programs import without_repository
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.simulate.payloads import Json
from hubbound.store.store import Store
from hubbound.transcripts.call import Call

_SCRIPT = Path(__file__).with_name("dispatching.py")


class Answer(NamedTuple):
    """A guard's objection to a call, or its failure, which may be both."""

    hook: str
    decision: Literal["block", "ask", ""]
    rule: str
    reason: str
    error: str
    error_output: str
    seconds: float


class Judged(NamedTuple):
    """What came of one call. The event is empty if no guard had anything to say."""

    event: Json
    answers: list[Answer]


class Judge:
    """The process that starts the guards."""

    def __init__(self, process: subprocess.Popen[bytes], errors: Path) -> None:
        self._process = process
        self._errors = errors

    def judge(self, adapter: Adapter, call: Call, without: Collection[str]) -> Judged | None:
        """The answers of all the guards but some, or None if the call makes no event."""
        order = {
            "provider": adapter.name,
            "payload": call.payload,
            "was_stopped": call.was_stopped,
            "env": {},
            "without": list(without),
        }
        assert self._process.stdin and self._process.stdout
        try:
            line = json.dumps(order).encode()
        except RecursionError:
            return None
        with suppress(OSError):  # then there is no reply either
            self._process.stdin.write(line + b"\n")
            self._process.stdin.flush()
        reply = self._process.stdout.readline()
        if not reply:
            cause = self._errors.read_text("utf-8", "replace").strip().rpartition("\n")[2]
            message = f"the process that starts the guards has ended: {cause or 'it was killed'}."
            raise HubBoundError(message, "try fewer calls, with --since or --provider.")
        judged = json.loads(reply)
        if judged["event"] is None:
            return None
        return Judged(judged["event"], [Answer(**each) for each in judged["answers"]])


@contextmanager
def judge_of(store: Store, real: Machine, project: Path) -> Iterator[Judge]:
    """The guards have the user's home and variables, and the scratch store's state folder."""
    folders = [each.as_posix() for each in (store.path, store.machine.state, project)]
    errors = store.machine.home / "errors"
    with open(errors, "wb") as stderr:
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-X", "utf8", _SCRIPT, *folders],
            env={**without_repository(real.env), "HUBBOUND_REPLAY": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
        )
    with suppress(BrokenPipeError), process:
        try:
            yield Judge(process, errors)
        finally:
            process.terminate()  # which ends a guard that still runs
