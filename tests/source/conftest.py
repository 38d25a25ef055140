import pytest

from tests.source.upstream import Upstream


@pytest.fixture
def upstream(world):
    return Upstream(world)
