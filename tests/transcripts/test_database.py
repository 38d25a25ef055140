"""A database is read without its agent noticing."""

import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing

import pytest

from hubbound.transcripts import snapshot
from tests.transcripts.past import Past
from tests.transcripts.writers import IN_DATABASES, write_rows

# It never waits for a lock. Each commit adds two calls, and the log starts again every few.
WRITER = """
import sqlite3, sys, time
database = sqlite3.connect(sys.argv[1], timeout=0)
database.execute(f"PRAGMA journal_mode = {sys.argv[2]}")
database.execute("PRAGMA wal_autocheckpoint = 20")
part = '{"type": "tool", "tool": "bash", "state": {"input": {"command": "%s"}}}' % ("x" * 500)
for _ in range(400):
    with database:
        database.executemany("INSERT INTO part VALUES ('one', ?)", [[part], [part]])
    time.sleep(0.003)
"""


@pytest.fixture
def past(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    return Past(tmp_path, "opencode")


def state_of(folder):
    files = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}
    return files, folder.stat().st_mtime_ns


def test_rows_in_the_log_are_seen_and_no_file_is_changed_or_left(past):
    path = past.session("one")
    with closing(sqlite3.connect(path)) as agent:
        agent.execute("PRAGMA journal_mode = WAL")
        agent.execute("SELECT * FROM part").fetchall()
        past.session("two", name="two")
        before = state_of(path.parent)
        assert len(before[0]) == 3
        assert past.commands() == ["one", "two"]
        assert state_of(path.parent) == before
    before = state_of(path.parent)
    assert past.commands() == ["one", "two"]
    assert state_of(path.parent) == before
    assert list((past.root / "tmp").iterdir()) == []


def test_an_agent_can_write_between_two_calls_and_an_unfinished_reading_leaves_nothing(past):
    path = past.session("one", "two")
    found = past.found()
    next(found)
    with closing(sqlite3.connect(path, timeout=0)) as agent, agent:
        agent.execute("DELETE FROM part")
    next(found)
    found.close()
    assert list((past.root / "tmp").iterdir()) == []


def test_a_locked_database_is_read_without_what_is_not_committed(past):
    path = past.session("one")
    with closing(sqlite3.connect(path)) as agent:
        agent.execute("PRAGMA cache_size = 1")  # so that the change reaches the file
        agent.execute("BEGIN EXCLUSIVE")
        agent.execute("DELETE FROM part")
        agent.executemany("INSERT INTO part VALUES ('one', ?)", [["x" * 5000]] * 30)
        assert past.commands() == ["one"] and past.unread() == []


def test_a_database_that_never_rests_is_named(past, monkeypatch):
    path = past.session("one")
    monkeypatch.setattr(snapshot, "_TRIES", 2)
    monkeypatch.setattr(snapshot, "_copy", lambda *_: past.session("more"))
    assert list(past.found()) == [(path, "it kept changing while it was copied")]


@pytest.mark.system
@pytest.mark.parametrize("mode", ["WAL", "DELETE"])
def test_each_reading_beside_a_busy_writer_has_whole_commits(past, mode):
    path = past.session()
    counts = []
    with subprocess.Popen([sys.executable, "-c", WRITER, path, mode]) as writer:
        while writer.poll() is None:
            found = list(past.found())
            if found != [(path, "it kept changing while it was copied")]:
                counts.append(len(found))
    assert writer.returncode == 0 and len(set(counts)) > 3
    assert counts == sorted(counts) and all(count % 2 == 0 for count in counts)


@pytest.mark.parametrize("agent", IN_DATABASES)
def test_what_is_not_its_database_is_named(tmp_path, agent):
    past = Past(tmp_path, agent)
    path = past.session("one")
    path.write_bytes(path.read_bytes()[:5000])
    assert list(past.found()) == [(path, "it is damaged")]
    path.write_text("secret " * 100)
    assert list(past.found()) == [(path, "it is not a database")]
    path.write_text("")
    assert list(past.found()) == []
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE secret (id)")
    assert list(past.found()) == [(path, "its tables are those of another version")]
    path.unlink()
    path.mkdir()
    assert list(past.found()) == [(path, "it is not a regular file")]


def test_a_damaged_row_is_named_only_in_a_session_of_the_project(past):
    past.session("one")
    path = past.session(folder="/other", name="other")
    write_rows(path, "part", [{"session_id": "other", "data": f'{{"{past.project}"'}])
    assert past.unread() == []
    write_rows(path, "part", [{"session_id": "one", "data": "{"}] * 2)
    assert past.commands() == ["one"] and past.unread() == [(path, "a row of part is not JSON")]
