"""What is read from a transcript."""

from pathlib import Path
from typing import NamedTuple

from hubbound.simulate.payloads import Json


class Call(NamedTuple):
    """One call of a past session."""

    #: The session that the user started, also for a call of one of its subagents.
    session: str
    #: In seconds, or 0 if the transcript does not say.
    time: float
    #: What the agent sent, or would have sent, to a hook on `pre_action`.
    payload: Json
    #: Whether a hook or the user is known to have stopped it, so that its `cd` did not happen.
    was_stopped: bool = False


class Unread(NamedTuple):
    """A transcript, or a part of one, that cannot be read."""

    path: Path
    #: The cause, as in "it is not a database".
    cause: str
