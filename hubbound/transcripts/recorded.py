"""A call as a reader finds it, and what its result says about it."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from hubbound.simulate.payloads import Json
from hubbound.transcripts.call import Unread
from hubbound.transcripts.session import Session

# More than a model asks for at once. It bounds the memory where no results were recorded.
_MAX_WAITING = 32


class Recorded(msgspec.Struct, kw_only=True):
    """One call, with its tool and arguments as a hook would get them."""

    session: Session
    tool: str
    arguments: object
    time: float
    call_id: str = ""
    #: If it is not the session's folder.
    cwd: str = ""
    #: What every copy of this call has and no other call has, if it can have copies.
    identity: object = None
    #: More of the payload, by the agent's own keys.
    more: Json = {}
    #: Whether the reader gives a `Result` for it.
    awaits_result: bool = True
    was_stopped: bool = False


class Result(NamedTuple):
    """How a call ended."""

    call_id: str
    #: The agent refused it before any hook ran, as for a tool that it does not have.
    was_invalid: bool = False
    was_stopped: bool = False


def identity_of(call: Json, *marks: object) -> object:
    """A call's identity, by marks of its record that a copy keeps. A call's id may recur."""
    return (call, marks) if any(marks) else None


def with_results(found: Iterable[Recorded | Result | Unread]) -> Iterator[Recorded | Unread]:
    """The calls that reached a hook, in order. Each is held back until its result is known."""
    waiting: deque[tuple[Recorded, list[Result]]] = deque()

    def released() -> Iterator[Recorded]:
        call, results = waiting.popleft()
        call.was_stopped = any(result.was_stopped for result in results)
        if not any(result.was_invalid for result in results):
            yield call

    for each in found:
        if isinstance(each, Unread):
            yield each
        elif isinstance(each, Recorded):
            waiting.append((each, [] if each.awaits_result else [Result(each.call_id)]))
        else:
            for call, results in waiting:
                if call.call_id == each.call_id and not results:
                    results.append(each)
        while waiting and (waiting[0][1] or len(waiting) > _MAX_WAITING):
            yield from released()
    while waiting:
        yield from released()
