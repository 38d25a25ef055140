import sys
from pathlib import Path

import pytest

from tests.team.support import PackageIndex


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
