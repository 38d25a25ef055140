"""Count the calls, and keep what the guards have said of them, without secrets."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from hubbound.commands.replay.judge import Answer, Judged
from hubbound.commands.replay.showing import Showing
from hubbound.machine import Machine
from hubbound.simulate.payloads import Json

#: A guard that hangs would otherwise use up its timeout on every call.
MAX_TIMEOUTS_IN_A_ROW = 5


class Objection(msgspec.Struct, frozen=True):
    """One guard's objection to one call."""

    hook: str
    #: Empty if the guard names none.
    rule: str
    provider: str
    #: The command, or the tool with its paths or its arguments.
    call: str
    #: `error` is the block of a guard that failed, and fails closed.
    answer: Literal["block", "ask", "error"]
    #: Empty if the call has a secret, which the reason might quote.
    reason: str
    session: str
    time: float


class Failure(msgspec.Struct, frozen=True):
    """The calls on which a guard failed, with the first of them."""

    hook: str
    error: str
    #: The last line of its error output.
    printed: str
    call: str
    count: int = 0


class Tally:
    """All that is kept of a replay."""

    def __init__(self, project: Path, machine: Machine) -> None:
        self.calls: Counter[str] = Counter()
        self.sessions: set[tuple[str, str]] = set()
        self.first = self.last = 0.0
        self.stopped = 0
        self.objections: list[Objection] = []
        self.failures: dict[str, Failure] = {}
        #: The guards that are started no more.
        self.given_up: set[str] = set()
        self._unjudged: Counter[str] = Counter()
        self._timeouts: dict[str, int] = {}
        self._showing = Showing(project, machine)

    def add(self, judged: Judged) -> None:
        """Count a call, unless no event could be made of it."""
        adapter, call, event, answers = judged
        if event is None:
            self._unjudged[adapter.title] += 1
            return
        self.calls[adapter.name] += 1
        self.sessions.add((adapter.name, call.session))
        if call.time:
            self.first = min(self.first or call.time, call.time)
            self.last = max(self.last, call.time)
        self.stopped += any(answer.decision for answer in answers)
        self._count_timeouts(answers)
        for answer in answers:
            shown = self._showing.call(event)
            if answer.error:
                self._add_failure(answer, shown, event)
            if answer.decision:
                objection = Objection(
                    hook=answer.hook,
                    rule="" if answer.error else self._showing.text(answer.rule),
                    provider=adapter.name,
                    call=shown,
                    answer="error" if answer.error else answer.decision,
                    reason=self._showing.said_of(event, answer.error or answer.reason),
                    session=call.session,
                    time=call.time,
                )
                self.objections.append(objection)

    def _add_failure(self, answer: Answer, shown: str, event: Json) -> None:
        hook = answer.hook
        if hook not in self.failures:
            last_line = answer.error_output.strip().rpartition("\n")[2]
            printed = self._showing.said_of(event, last_line)
            self.failures[hook] = Failure(hook, self._showing.text(answer.error), printed, shown)
        self.failures[hook] = replace(self.failures[hook], count=self.failures[hook].count + 1)

    def _count_timeouts(self, answers: list[Answer]) -> None:
        slow = [answer.hook for answer in answers if answer.error.startswith("timed out")]
        self._timeouts = {hook: self._timeouts.get(hook, 0) + 1 for hook in slow}
        self.given_up.update(hook for hook in slow if self._timeouts[hook] >= MAX_TIMEOUTS_IN_A_ROW)

    @property
    def warnings(self) -> Iterator[str]:
        """What was not judged."""
        for title, count in self._unjudged.items():
            yield f"{count} of the calls of {title} could not be read, and are not counted"
        for hook in sorted(self.given_up):
            yield f"{hook} kept timing out, so it was not tried on the later calls"
