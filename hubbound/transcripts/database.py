"""Read the transcripts of an agent that keeps all its sessions in one SQLite database."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from hubbound.files.temporary import temporary_folder
from hubbound.simulate.payloads import Json
from hubbound.transcripts.call import Unread
from hubbound.transcripts.files import status_of, unread
from hubbound.transcripts.recorded import Recorded, Result, with_results
from hubbound.transcripts.search import Search
from hubbound.transcripts.session import Session, in_order
from hubbound.transcripts.snapshot import copy_database, last_change
from hubbound.transcripts.values import decoded

# SQLite's own message may quote the file.
_CAUSES = {
    sqlite3.SQLITE_NOTADB: "it is not a database",
    sqlite3.SQLITE_ERROR: "its tables are those of another version",
    sqlite3.SQLITE_FULL: "the temporary folder is full",
}


class Schema(NamedTuple):
    """How one agent's tables are read."""

    #: The table of the sessions, which has an `id`, and another column that it must have.
    sessions: str
    needs: str
    #: The table of their records, its column for the session, and the one that has JSON.
    records: str
    link: str
    data: str
    session_of: Callable[[Path, Json], Session]
    #: It gets a session's rows, with their JSON decoded.
    calls_in: Callable[[Session, Iterable[Json]], Iterable[Recorded | Result]]
    #: What orders a session's rows before their `rowid` does.
    order: str = "rowid"
    #: What would name the project in another folder's session, if not just the JSON.
    searched: str = ""


def read_databases(
    places: list[Path], schema: Schema, search: Search
) -> Iterator[Recorded | Unread]:
    """The calls of each session that may have some in the project, from a private copy."""
    for path in places:
        try:
            status_of(path)
            if last_change(path) < search.since:
                continue
            with (
                temporary_folder("hubbound-replay-") as folder,
                closing(sqlite3.connect(copy_database(path, folder))) as database,
            ):
                yield from _Tables(path, database, schema).calls(search)
        except (FileNotFoundError, NotADirectoryError) as error:
            if path.exists():
                yield unread(path, error)
        except OSError as error:
            yield unread(path, error)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            yield _failure(path, error)


def _failure(path: Path, error: Exception) -> Unread:
    return Unread(path, _CAUSES.get(getattr(error, "sqlite_errorcode", 0), "it is damaged"))


class _Tables:
    def __init__(self, path: Path, database: sqlite3.Connection, schema: Schema) -> None:
        self.path, self.database, self.schema = path, database, schema
        self.problem: Unread | None = None
        database.text_factory = lambda text: text.decode("utf-8", "replace")
        database.row_factory = sqlite3.Row

    def calls(self, search: Search) -> Iterator[Recorded | Unread]:
        schema = self.schema
        if not self.database.execute("SELECT 1 FROM sqlite_master").fetchone():
            return  # the agent has only just made the file
        self.database.execute(f"SELECT {schema.link}, {schema.data} FROM {schema.records} LIMIT 0")
        rows = self.database.execute(f"SELECT id, {schema.needs}, * FROM {schema.sessions}")
        found = [(schema.session_of(self.path, dict(row)), row["id"]) for row in rows]
        keys = {session.id: key for session, key in found}
        naming = self._naming_project(search)
        for session in in_order([session for session, _ in found]):
            is_own = search.has_started(session)
            try:
                if is_own or keys[session.id] in naming:
                    records = self._records(keys[session.id], is_own)
                    yield from with_results(schema.calls_in(session, records))
            except sqlite3.Error as error:
                if is_own:
                    self.problem = _failure(self.path, error)
        if self.problem:
            yield self.problem

    def _naming_project(self, search: Search) -> set[object]:
        """The sessions that name a folder of the project, as far as the rows can be read."""
        schema, keys = self.schema, set[object]()
        searched = f"CAST({schema.searched or schema.data} AS BLOB)"
        with suppress(sqlite3.DatabaseError):
            rows = self.database.execute(f"SELECT {schema.link}, {searched} FROM {schema.records}")
            keys.update(key for key, text in rows if text and search.is_named_in(text))
        return keys

    def _records(self, key: object, is_own: bool) -> Iterator[Json]:
        schema, data = self.schema, self.schema.data
        query = f"SELECT * FROM {schema.records} WHERE {schema.link} = ?"
        for row in self.database.execute(f"{query} ORDER BY {schema.order}, rowid", [key]):
            try:
                yield {**row, data: decoded(row[data] or "null")}
            except ValueError:
                if is_own:
                    self.problem = Unread(self.path, f"a row of {schema.records} is not JSON")
