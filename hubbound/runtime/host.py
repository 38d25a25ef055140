"""What the dispatcher asks of the operating system. Only a host forks, signals or spawns."""

import sys

if sys.platform == "win32":
    from .windows import host
else:
    from .posix import host

__all__ = ["host"]
