"""What clears up after a killed process takes nothing from one that is still at work."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.racers import RACERS, audit_side_by_side, race


@pytest.mark.parametrize("racer", RACERS)
@pytest.mark.system
def test_no_writer_fails_or_loses_its_work(tmp_path, racer):
    assert race(racer, tmp_path) == []


def test_the_first_events_of_a_store_all_pass(world):
    world.seeds_bytecode = False
    world.install("block-dangerous-commands", "bob")
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: world.shell("bob", "ls"), range(6)))
    assert [(reply.status, reply.stderr) for reply in replies] == [(0, "")] * 6
    assert len(world.json("log")) == 6
    assert not [path for path in world.state.rglob("*") if path.suffix[1:].isdigit()]


def test_the_audit_log_loses_no_line_when_it_is_full(tmp_path):
    assert audit_side_by_side(tmp_path) == []
