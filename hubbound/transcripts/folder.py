"""Read the transcripts of an agent that keeps a file for each session."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from hubbound.simulate.payloads import Json
from hubbound.transcripts.call import Unread
from hubbound.transcripts.files import files_in, status_of, unread
from hubbound.transcripts.lines import pieces_of, records_in
from hubbound.transcripts.recorded import Recorded, Result, with_results
from hubbound.transcripts.search import Search
from hubbound.transcripts.session import Session, in_order


class Layout(NamedTuple):
    """How one agent's files are found and read."""

    globs: tuple[str, ...]
    #: A line that holds a call has one of these.
    marks: tuple[bytes, ...]
    #: A file's session, from the first of its records that says where it was started.
    session_of: Callable[[Path, Json], Session | None]
    calls_in: Callable[[Session, Iterable[Json]], Iterable[Recorded | Result | Unread]]
    #: Whether a path shows, without being read, that it belongs to another project.
    is_foreign: Callable[[Path], bool] = lambda path: False


def read_folders(places: list[Path], layout: Layout, search: Search) -> Iterator[Recorded | Unread]:
    """The calls of each session that may have some in the project."""
    dated: list[tuple[float, Path]] = []
    problems: list[Unread] = []
    for found in (each for place in places for each in files_in(place, layout.globs)):
        if isinstance(found, Unread):
            problems.append(found)
            continue
        try:
            dated.append((status_of(found).st_mtime, found))
        except OSError as error:
            problems.append(unread(found, error))
    recent = [path for changed, path in sorted(dated) if changed >= search.since]
    starts = [_start_of(path, layout) for path in recent]
    problems += [start for start in starts if isinstance(start, Unread)]
    sessions = in_order([start for start in starts if isinstance(start, Session)])
    own = {session.path.parent for session in sessions if search.has_started(session)}
    for problem in problems:
        if problem.path.parent in own or not layout.is_foreign(problem.path):
            yield problem
    for session in sessions:
        if search.has_started(session) or any(map(search.is_named_in, pieces_of(session.path))):
            yield from _calls_of(session, layout, search)


def slug_test(places: list[Path], search: Search) -> Callable[[Path], bool]:
    """`is_foreign` for places that hold a folder for each project, named after its path."""

    def is_foreign(path: Path) -> bool:
        slugs = [folder for folder in (path, *path.parents) if folder.parent in places]
        is_slug = bool(slugs) and slugs[0].suffix != ".jsonl"
        return is_slug and not search.may_have_slug(slugs[0].name)

    return is_foreign


def _start_of(path: Path, layout: Layout) -> Session | Unread | None:
    problem = None
    for record in records_in(path, layout.marks):
        if isinstance(record, Unread):
            problem = problem or record
        elif session := layout.session_of(path, record):
            return session
    return problem


def _calls_of(session: Session, layout: Layout, search: Search) -> Iterator[Recorded | Unread]:
    problems: list[Unread] = []

    def records() -> Iterator[Json]:
        for record in records_in(session.path, layout.marks):
            if isinstance(record, dict):
                yield record
            elif not problems:
                problems.append(record)

    is_own = search.has_started(session)
    for found in with_results(layout.calls_in(session, records())):
        if isinstance(found, Unread):
            problems.append(found)
        elif search.wants(found):
            is_own = True
            yield found
    if is_own:
        yield from problems[:1]
