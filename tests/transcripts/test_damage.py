"""Files that cannot be read, or that hold what no agent writes."""

import json
import os
import sqlite3
import tracemalloc
from contextlib import closing

import pytest

from hubbound.transcripts import lines
from hubbound.transcripts.call import Call
from tests.transcripts.past import Past, append
from tests.transcripts.writers import IN_DATABASES, IN_FILES, WRITERS, write_lines

ODD_VALUES = [None, True, -1, 1e308, 10**30, "", "\0\ud800", "/\0", "{", [], [[], {}], {"": {}}]


@pytest.fixture(params=IN_FILES)
def past(tmp_path, request):
    return Past(tmp_path, request.param)


def test_odd_lines_and_a_half_written_one_are_passed_over(past):
    path = past.session("one", "two")
    first, *rest = path.read_bytes().replace(b"\n", b"\r\n").splitlines(keepends=True)
    path.write_bytes(b"\xef\xbb\xbf" + first)
    append(path, {"type": "new"}, [], 1, b"\n", b"\0\0\n", b'"\xff"\n', *rest, rest[-1][:-9])
    assert past.commands() == ["one", "two"] and past.unread() == []


def test_damaged_lines_are_named_once_and_the_rest_is_read(past):
    path = past.session("one", "two")
    first, *rest = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(first + b'{"secret\n' + b"[" * 100_000 + b"\n" + b"".join(rest))
    assert past.commands() == ["one", "two"]
    assert past.unread() == [(path, "line 2 is not JSON")]


def test_a_file_that_is_no_transcript_is_named(past):
    past.session("one")
    text, pipe, loop = (past.session(name=name) for name in ("text", "pipe", "loop"))
    text.write_text("secret")
    pipe.unlink()
    os.mkfifo(pipe)
    loop.unlink()
    loop.symlink_to(loop)
    assert past.commands() == ["one"]
    assert dict(past.unread()) == {
        text: "line 1 is not JSON",
        pipe: "it is not a regular file",
        loop: "too many levels of symbolic links",
    }


def test_a_folder_that_cannot_be_listed_is_named(past):
    folder = past.session().parent
    folder.rename(past.root / "away")
    folder.symlink_to(folder)
    assert [each.path for each in past.unread()] == [folder]


def test_the_damage_in_another_projects_file_is_not_named(past):
    path = past.session(f"cat {past.project}/file", folder="/other")
    append(path, b"damaged\n", {})
    assert list(past.found()) == []
    if past.agent not in ("codex", "copilot"):  # their paths do not show the project
        path.write_text("damaged\n")
        assert list(past.found()) == []


def test_a_long_line_is_named_only_if_it_may_be_a_call(past, monkeypatch):
    monkeypatch.setattr(lines, "MAX_RECORD", 2000)
    path = past.session("one")
    append(path, {"output": "x" * 5000})
    assert past.commands() == ["one"] and past.unread() == []
    past.session("x" * 5000, "two")
    assert past.commands() == ["two"]
    assert "is longer than" in past.unread()[0].cause


def mutations(value):
    """The value with an odd one in each of its places in turn."""
    yield from ODD_VALUES
    if isinstance(value, dict):
        for key in value:
            yield from ({**value, key: changed} for changed in mutations(value[key]))
    elif isinstance(value, list) and value:
        yield from ([changed] for changed in mutations(value[0]))


def test_a_record_of_any_shape_gives_no_traceback(past):
    path = past.session("one")
    records = [json.loads(line) for line in path.read_text().splitlines()]
    write_lines(path, [records[0], *(odd for each in records for odd in mutations(each))])
    assert any(isinstance(each, Call) for each in list(past.found()))


@pytest.mark.parametrize("agent", IN_DATABASES)
def test_a_row_of_any_shape_gives_no_traceback(tmp_path, agent):
    past = Past(tmp_path, agent)
    with closing(sqlite3.connect(past.session("one"))) as database, database:
        for (table,) in database.execute("SELECT name FROM sqlite_master").fetchall():
            row = database.execute(f"SELECT * FROM {table}").fetchone()
            for place, cell in enumerate(row):
                odd_cells = [None, 1.5, b"\xff", "\0", "/\0"]
                if str(cell).startswith(("{", "[")):
                    odd_cells += map(json.dumps, mutations(json.loads(cell)))
                rows = [(*row[:place], odd, *row[place + 1 :]) for odd in odd_cells]
                marks = ", ".join("?" * len(row))
                database.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
    assert any(isinstance(each, Call) for each in list(past.found()))


@pytest.mark.system
@pytest.mark.parametrize("agent", WRITERS)
def test_memory_does_not_grow_with_a_transcript(tmp_path, agent):
    past = Past(tmp_path, agent)
    past.session(*(f"echo {number} {'x' * 1000}" for number in range(10_000)))
    tracemalloc.start()
    count = sum(1 for _ in past.found())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 10_000 and peak < 1_000_000
