"""Processes that work side by side lose nothing on Windows either."""

import pytest

from tests.racers import RACERS, audit_side_by_side, race


@pytest.mark.parametrize("racer", RACERS)
def test_no_writer_fails_or_loses_its_work(tmp_path, racer):
    assert race(racer, tmp_path) == []


def test_the_audit_log_loses_no_line_when_it_is_full(tmp_path):
    assert audit_side_by_side(tmp_path) == []
