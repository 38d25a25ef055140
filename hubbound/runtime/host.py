"""What the dispatcher asks of the operating system. Only a host forks, signals or spawns."""

import sys

if sys.platform == "win32":
    from . import host_windows as host
else:
    from . import host_posix as host

__all__ = ["host"]
