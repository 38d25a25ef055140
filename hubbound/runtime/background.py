"""Run the hooks that nobody waits for, in a process that has left the agent behind."""

from __future__ import annotations

from . import log
from .exact import ExactCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Json


def run_unheard(
    state: str, store: str, hooks: list[Json], event: Json, table: Json, start: str
) -> None:
    """Only the log learns how they end."""
    answers = ExactCall(event, {}, table, state, start).run(hooks, float("inf"))
    for answer in answers:
        if answer.error:
            answer.decision = ""
        answer.notes.append("background")
    log.append(state, store, event, answers)
