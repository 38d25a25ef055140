"""Have the guards of a scratch store judge calls that were made in the real project."""

import json
import os
import subprocess
import sys
from collections import deque
from collections.abc import Collection, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from hubbound.errors import HubBoundError
from hubbound.files.programs import without_repository
from hubbound.files.text import MB
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.simulate.payloads import Json, variables_in
from hubbound.store.store import Store
from hubbound.transcripts.call import Call

_SCRIPT = Path(__file__).with_name("dispatching.py")
_MOST_JUDGES = 4
# How far reading may run ahead, so that a judge can start on the next session.
_BYTES_AHEAD = 2 * MB
_BYTES_BESIDE_A_CALL = 3000


class Answer(NamedTuple):
    """A guard's objection to a call, or its failure, or both."""

    hook: str
    decision: Literal["block", "ask", ""]
    rule: str
    reason: str
    error: str
    error_output: str


class Judged(NamedTuple):
    """What came of one call."""

    adapter: Adapter
    call: Call
    #: None if the call makes no event, and empty if there is no answer.
    event: Json | None
    answers: list[Answer]


def judge_all(
    calls: Iterable[tuple[Adapter, Call]],
    store: Store,
    real: Machine,
    project: Path,
    given_up: Collection[str],
) -> Generator[Judged]:
    """Each call's answers, in order. `given_up` may gain guards, which are then started no more.

    Sessions are judged side by side. One session's calls are not, since a guard may remember them.
    """
    with ExitStack() as stack:
        count = min(os.cpu_count() or 1, _MOST_JUDGES)
        judges = deque(_Judge(store, real, project, given_up, stack) for _ in range(count))
        waiting: deque[tuple[Future[Judged], int]] = deque()
        ahead = 0
        session = None
        for adapter, call in calls:
            if session != (adapter.name, call.session):
                session = adapter.name, call.session
                judges.rotate()
            size = len(json.dumps(call.payload)) + _BYTES_BESIDE_A_CALL
            waiting.append((judges[0].submit(adapter, call), size))
            ahead += size
            while waiting and (ahead > _BYTES_AHEAD or waiting[0][0].done()):
                oldest, size = waiting.popleft()
                ahead -= size
                yield oldest.result()
        while waiting:
            yield waiting.popleft()[0].result()


class _Judge:
    """A process that starts the guards with the user's home, and the scratch state folder."""

    def __init__(
        self, store: Store, real: Machine, root: Path, given_up: Collection[str], stack: ExitStack
    ) -> None:
        self._root = root
        self._given_up = given_up
        self._errors = store.machine.home / "errors"
        folders = [each.as_posix() for each in (store.path, store.machine.state, root)]
        with open(self._errors, "ab") as stderr:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", "-X", "utf8", _SCRIPT, *folders],
                env={**without_repository(real.env), "HUBBOUND_REPLAY": "1"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        self._thread = ThreadPoolExecutor(1)
        stack.callback(self._end)

    def submit(self, adapter: Adapter, call: Call) -> Future[Judged]:
        """Judge a call after those before it."""
        return self._thread.submit(self._judge, adapter, call)

    def _judge(self, adapter: Adapter, call: Call) -> Judged:
        order = {
            "provider": adapter.name,
            "payload": call.payload,
            "was_stopped": call.was_stopped,
            "variables": _variables(adapter, call, self._root),
            "without": list(self._given_up),
        }
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):  # then there is no reply either
            self._process.stdin.write(json.dumps(order).encode() + b"\n")
            self._process.stdin.flush()
        line = self._process.stdout.readline()
        if not line.endswith(b"\n"):
            cause = self._errors.read_text("utf-8", "replace").strip().rpartition("\n")[2]
            message = f"the process that starts the guards has ended: {cause or 'it was killed'}."
            raise HubBoundError(message, "try fewer calls, with --since or --provider.")
        reply = json.loads(line)
        return Judged(adapter, call, reply["event"], [Answer(**each) for each in reply["answers"]])

    def _end(self) -> None:
        self._process.terminate()  # it ends any guard that still runs
        self._thread.shutdown(cancel_futures=True)
        with suppress(OSError):
            self._process.communicate()


def _variables(adapter: Adapter, call: Call, root: Path) -> dict[str, str]:
    """Those in which the agent tells its hooks of the project, or of the call's folder."""
    of_project = variables_in([scope.root for scope in adapter.scopes.values()])
    of_call = variables_in(adapter.payload.cwd)
    return dict.fromkeys(of_project, str(root)) | dict.fromkeys(of_call, str(call.payload["cwd"]))
