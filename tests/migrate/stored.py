"""Worlds that hold what the releases stored. `python -m scripts.release` made the files."""

import json
import tarfile

from scripts.release.__main__ import ROOT
from tests.world import REPO, World

PINNED = REPO / "tests/released"
RELEASES = sorted(path.parent.name for path in PINNED.glob("*/stored.tar.gz"))
SURFACES = {name: json.loads((PINNED / name / "surface.json").read_text()) for name in RELEASES}


def released_world(root, release="0.1.0", project="project"):
    world = World(root, home="home", project=project)
    with tarfile.open(PINNED / release / "stored.tar.gz") as tar:
        for entry in tar:
            path = world.root / entry.name.replace(ROOT, str(world.root))
            data = tar.extractfile(entry).read().replace(ROOT.encode(), bytes(world.root))
            world.write(path, data, entry.mode)
    world.git("init")
    return world
