"""What was blocked, asked or switched off can still be found a long time later."""

import json
import time

from hubbound.runtime.answers.answer import Answer
from hubbound.runtime.log import log, record
from tests.runtime.support import kept_entries
from tests.schemas import validate

REFUSAL = {"decision": "block", "reason": "no: secret-reason", "rule": "git.reset-hard"}


def pass_often(world, times):
    event = {"provider": "bob", "trigger": "pre_action"}
    for _ in range(times // 100):
        log.append(str(world.state), str(world.store), event, [Answer("quiet")] * 100)


def test_a_block_outlasts_twenty_thousand_passes_and_says_where_it_happened(world):
    world.install(world.answering("guard", REFUSAL), "bob")
    world.shell("bob", "secret-command")
    assert len(world.json("log")) == 1
    pass_often(world, 20_000)
    assert "guard" not in "".join(path.read_text() for path in world.state.glob("log*.jsonl"))
    (entry,) = world.json("log", "--answer", "block")
    assert (entry["rule"], entry["version"]) == ("git.reset-hard", "1.0.0")
    assert entry["project"] == str(world.project) and entry["session"]
    assert "secret" not in json.dumps(kept_entries(world))
    assert "Passes are counted from" in world.run("log", "--summary")


def test_a_line_that_a_full_disk_cut_does_not_swallow_the_next(world):
    world.install(world.artifact(), "bob")
    world.write(world.state / "log.jsonl", '{"format": 1, "time": 17')
    world.shell("bob", "forbidden")
    assert [entry["answer"] for entry in world.json("log")] == ["block"]


def test_questions_errors_would_be_blocks_and_changes_are_kept_and_fit_the_schema(world):
    asks = world.answering("asks", {"decision": "ask"})
    fails = world.artifact("fails", "#!/bin/sh\nexit 1\n")
    passes = world.artifact("passes", "#!/bin/sh\n")
    world.run("install", asks, fails, passes, world.answering("tried", REFUSAL), "-p", "claude")
    world.run("config", "tried", "--mode", "observe")
    world.shell("claude", "ls")
    for command in ("disable", "enable", "enable"):
        world.run(command, "asks")
    team_file = world.store / "config.toml"
    team_file.write_text(team_file.read_text().replace("observe", "ask"))
    world.run("sync")
    entries = kept_entries(world)
    assert [(entry["hook"], entry["answer"], entry.get("mode")) for entry in entries] == [
        ("tried", "mode", "observe"),
        ("asks", "ask", None),
        ("fails", "error", None),
        ("tried", "block", None),
        ("asks", "disable", None),
        ("asks", "enable", None),
        ("tried", "mode", "ask"),
    ]
    for entry in entries:
        validate(entry, "log")
    summary = world.json("log", "--summary")
    answers = {tally["name"]: tally["answers"] for tally in summary["hooks"]}
    assert answers["tried"] == {"would-block": 1}
    assert [(tally["name"], tally["runs"]) for tally in summary["providers"]] == [("claude", 4)]
    assert summary["changes"] == {"mode": 2, "disable": 1, "enable": 1}
    assert "git.reset-hard" in world.run("log", "--summary") and "observe" in world.run("log")


def test_the_record_keeps_ninety_days_within_its_size(world, monkeypatch):
    def days_ago(days):
        day = time.strftime("%Y-%m-%d", time.gmtime(time.time() - days * 86400))
        return world.write(world.state / f"record/{day}.0001.jsonl", "x" * 99 + "\n")

    too_old, kept = days_ago(92), days_ago(89)
    theirs = world.write(world.state / "record/2001-notes.txt", "mine")
    monkeypatch.setattr(record, "MAX_BYTES", 1000)
    monkeypatch.setattr(record, "MAX_FILE_BYTES", 100)
    record.keep(str(world.state), b"x" * 49 + b"\n")
    assert kept.exists() and not too_old.exists()
    for _ in range(100):
        record.keep(str(world.state), b"x" * 49 + b"\n")
    sizes = [path.stat().st_size for path in theirs.parent.glob("*.jsonl")]
    assert 900 <= sum(sizes) <= 1000 and theirs.exists() and not kept.exists()


def test_the_summary_gives_the_median_and_the_slowest_since_a_week_or_a_date(world):
    def line(days_ago, ms):
        entry = {"format": 1, "time": time.time() - days_ago * 86400, "store": "/s", "ms": ms}
        return json.dumps(
            entry | {"provider": "bob", "trigger": "t", "hook": "h", "answer": "pass"}
        )

    lines = [line(30, 900), line(10, 5), line(3, 1), line(2, 70), line(1, 2)]
    world.write(world.state / "log.jsonl", "\n".join(lines) + "\n")
    (tally,) = world.json("log", "--summary", "--since", "1w", "-n", "1")["hooks"]
    assert (tally["runs"], tally["median_ms"], tally["slowest_ms"]) == (3, 2, 70)
    day = time.strftime("%Y-%m-%d", time.localtime(time.time() - 20 * 86400))
    assert len(world.json("log", "--since", day)) == 4
    assert "2026-12-01" in world.run("log", "--since", "12/01/2026", status=2)
