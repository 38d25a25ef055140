"""A session or one of its subagents, and the order in which they are read."""

from pathlib import Path

import msgspec


class Session(msgspec.Struct, kw_only=True):
    """What is known of a session before its calls are read."""

    path: Path
    id: str
    #: Where it was started, or nothing if that is not known.
    folder: str
    began: float = 0
    #: For a subagent, the id of the session or subagent that started it.
    parent: str = ""
    #: The id and the folder of the session that the user started. `in_order` sets them.
    top: str = ""
    top_folder: str = ""


def in_order(sessions: list[Session]) -> list[Session]:
    """The oldest first, each with its subagents after it. Those of one age keep their order."""
    by_id = {session.id: session for session in sessions}
    ranks: dict[str, int] = {}
    sessions = sorted(sessions, key=lambda session: (bool(session.parent), session.began))
    for session in sessions:
        top, passed = session, {session.id}
        while top.parent in by_id and top.parent not in passed:
            passed.add(top.parent)
            top = by_id[top.parent]
        session.top = top.parent or top.id
        session.folder = session.folder or top.folder
        session.top_folder = top.folder or session.folder
        ranks.setdefault(session.top, len(ranks))
    return sorted(sessions, key=lambda session: ranks[session.top])
