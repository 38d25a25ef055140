"""Which calls are wanted: those of one project, since some time."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from hubbound.runtime.event.targets import shell_folder
from hubbound.runtime.event.whereabouts import real_path
from hubbound.transcripts.recorded import Recorded
from hubbound.transcripts.session import Session

# Claude Code cuts a longer slug, and ends it with a hash.
_SLUG_LETTERS = 100


class Search:
    """The project's folders, and the time before which no call counts."""

    def __init__(self, folders: Sequence[Path], since: float) -> None:
        self.since = since
        #: Each folder as it was given, and without links.
        self.folders = sorted({*map(str, folders), *(real_path(str(each)) for each in folders)})
        self.holds = lru_cache(maxsize=1024)(self._holds)
        self._spellings = {
            spelling.encode("utf-8", "replace")
            for folder in self.folders
            if not any(folder.startswith(other + os.sep) for other in self.folders)
            for spelling in _spellings_of(folder)
        }

    def _holds(self, folder: str) -> bool:
        """Whether a folder, which need not exist any more, is in the project."""
        if not os.path.isabs(folder):
            return False
        real = Path(real_path(folder))
        return any(real.is_relative_to(each) for each in self.folders)

    def has_started(self, session: Session) -> bool:
        """Whether a session, or the one whose subagent it is, was started in the project."""
        return self.holds(session.top_folder) or self.holds(session.folder)

    def wants(self, call: Recorded) -> bool:
        """Whether a call is the project's, and is not known to be too old."""
        if 0 < call.time < self.since:
            return False
        if self.has_started(call.session):
            return True
        arguments = call.arguments if isinstance(call.arguments, dict) else {}
        return self.holds(shell_folder(arguments, call.cwd or call.session.folder))

    def is_named_in(self, text: bytes) -> bool:
        """Whether some JSON names a folder of the project. This is far quicker than parsing it."""
        return any(
            spelling in text and re.search(re.escape(spelling) + rb'["/\\\n]', text)
            for spelling in self._spellings
        )

    def may_have_slug(self, slug: str) -> bool:
        """Whether a name that an agent made of a path may stand for a folder of the project."""
        return any(_letters(slug).startswith(_letters(folder)) for folder in self.folders)


def _spellings_of(folder: str) -> Iterator[str]:
    """A folder in JSON, and in arguments that are JSON text inside JSON."""
    for is_ascii in (True, False):
        once = json.dumps(folder, ensure_ascii=is_ascii)[1:-1]
        yield once
        yield json.dumps(once, ensure_ascii=False)[1:-1]


def _letters(path: str) -> str:
    return re.sub("[^A-Za-z0-9]", "", path).lower()[:_SLUG_LETTERS]
