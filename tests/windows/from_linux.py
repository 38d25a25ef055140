"""Install on this system, for the Windows tests to clone: python -m tests.windows.from_linux DIR"""

import sys

from tests.windows.samples import PROJECT, set_up_the_team
from tests.world import World

if __name__ == "__main__":
    set_up_the_team(World(sys.argv[1], project=PROJECT))
