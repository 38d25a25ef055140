"""Which calls are wanted: those of one project, since some time."""

import os
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from hubbound.runtime.event.whereabouts import real_path


class Search:
    """The project's folders, and the time before which no call counts."""

    def __init__(self, folders: Sequence[Path], since: float) -> None:
        self.since = since
        #: Each folder as it was given, and without links.
        self.folders = sorted({*map(str, folders), *(real_path(str(each)) for each in folders)})
        self.holds = lru_cache(maxsize=1024)(self._holds)

    def _holds(self, folder: str) -> bool:
        """Whether a folder, which need not exist any more, is in the project."""
        if not os.path.isabs(folder):
            return False
        real = Path(real_path(folder))
        return any(real.is_relative_to(each) for each in self.folders)

    def is_too_old(self, time: float) -> bool:
        """A time that is not known never is."""
        return 0 < time < self.since
