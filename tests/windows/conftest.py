import pytest

from tests.windows.world import WindowsWorld


@pytest.fixture
def world(tmp_path):
    return WindowsWorld(tmp_path)
