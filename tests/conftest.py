import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.teams import PackageIndex
from tests.world import World

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


MEMORY = "/dev/shm"


def has_room_in_memory():
    if sys.platform != "linux" or not os.access(MEMORY, os.W_OK):
        return False
    disk = os.statvfs(MEMORY)
    return not disk.f_flag & os.ST_NOEXEC and disk.f_bavail * disk.f_frsize > 2 << 30


def pytest_configure(config):
    # The system and agent tests stay on a real disk.
    if config.option.markexpr == "not agents and not system" and has_room_in_memory():
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", MEMORY)


def pytest_ignore_collect(collection_path):
    """Windows has tests of its own, since the others are written for sh."""
    if sys.platform != "win32":
        return collection_path.name == "windows" or None
    return (collection_path.parent.name == "tests" and collection_path.name != "windows") or None


def pytest_collection_finish():
    # Otherwise every full garbage collection walks all modules and collected tests.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
def world(request, tmp_path):
    world = World(tmp_path)
    world.seeds_bytecode = request.node.get_closest_marker("cold") is None
    return world


@pytest.fixture
def index(world):
    """A package index on disk, which the scratch user's own pip and uv settings name."""
    made = PackageIndex(world.root / "index")
    made.serve(world)
    return made


@pytest.fixture(params=["uv", pytest.param("pip", marks=pytest.mark.system)])
def builder(request, world):
    """What builds environments. One default test uses pip, which takes seconds to start."""
    if request.param == "uv":
        (world.bin / "uv").symlink_to(Path(sys.executable).with_name("uv"))
    return request.param
