"""A world that holds what HubBound 0.1.0 stored. `python -m scripts.release` made the files."""

import json
import tarfile
from pathlib import Path

from scripts.release.__main__ import ROOT
from tests.world import World

RELEASE = Path(__file__).with_name("0.1.0")
SURFACE = json.loads((RELEASE / "surface.json").read_text())


def released_world(root):
    world = World(root, home="home", project="project")
    with tarfile.open(RELEASE / "stored.tar.gz") as tar:
        for entry in tar:
            path = world.root / entry.name.replace(ROOT, str(world.root))
            data = tar.extractfile(entry).read().replace(ROOT.encode(), bytes(world.root))
            world.write(path, data, entry.mode)
    world.git("init")
    return world
