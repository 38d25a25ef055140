import pytest

from tests.migrate.stored import released_world


@pytest.fixture
def world(tmp_path):
    return released_world(tmp_path)
