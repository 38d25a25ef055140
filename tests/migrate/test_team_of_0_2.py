"""What a team stored with 0.2.0 keeps its meaning, until a command takes the new default."""

import json

import pytest

from tests.migrate.stored import released_world


@pytest.fixture
def world(tmp_path):
    return released_world(tmp_path, "0.2.0", project="team")


def test_it_is_in_sync_and_doctor_names_what_it_misses(world):
    world.run("sync", "--check")
    world.run("sync", "--check", "--scope", "system", "--destdir", "../tree")
    outdated = world.json("outdated", "--scope", "project")
    assert [row["name"] for row in outdated] == ["block-dangerous-commands"]
    report = world.run("doctor", "--scope", "project")
    for words in ("from HubBound 0.2.0", "guard silent has no on_error", "password"):
        assert words in report
    assert "guard warden" not in report
    assert world.json("log", "--answer", "would-block")[0]["hook"] == "lenient"


def test_sync_moves_it_over_and_each_guard_keeps_its_meaning(world):
    assert "moves to HubBound 0.3.0" in world.run("sync")
    assert world.shell("bob", "forbidden").reason and world.shell("bob", "crash").passes
    assert world.json("sync")["changed"] is False


def test_an_upgrade_takes_the_new_default_unless_the_source_states_allow(world):
    output = world.run("upgrade", "--scope", "project")
    assert "on_error changes from allow to block" in output and "lenient" not in output
    assert "the hook silent" in world.shell("bob", "crash").reason
    assert "content changes" not in output + world.run("upgrade", "lenient")
    receipt = json.loads((world.store / "hooks/lenient/hubbound-receipt.json").read_text())
    assert receipt["content"][0]["on_error"] == "allow"
    assert "no on_error" not in world.run("doctor", "--scope", "project")
    world.run("sync", "--check")


def test_publishing_the_same_source_again_changes_nothing_and_says_what_the_release_lacks(world):
    published = world.json("publish", "hooks/lenient")
    assert not published["changed"] and "on_error" in published["warnings"][0]["message"]


def test_an_export_is_replaced_by_the_next(world):
    assert world.json("export", "hooks/silent", "--output", "../exported")["changed"]
    assert (world.root / "exported/hubbound/routes/silent").exists()
    assert not (world.root / "exported/hubbound/routes.json").exists()


def test_events_keep_their_answer_all_through_the_move(world):
    moving = world.start("sync")
    statuses = []
    while moving.poll() is None:
        statuses += [world.shell("bob", command).status for command in ("ls", "forbidden")]
    moving.communicate()
    assert moving.returncode == 0 and statuses == [0, 2] * (len(statuses) // 2)
