"""The index that a registry last gave, for when it cannot be reached."""

from collections.abc import Sequence

import msgspec

from hubbound.artifact.manifest import version_key
from hubbound.files.text import indented_json
from hubbound.machine import Machine
from hubbound.registry.cache import Cache
from hubbound.registry.index import Excerpt, Index, Release, Unreachable
from hubbound.registry.resolver import newest_fitting


class LastKnown:
    """What the cache holds of one artifact in one registry."""

    def __init__(self, machine: Machine, location: str, name: str) -> None:
        self.cache = Cache(machine)
        self.question = f"index {location} {name}"

    @property
    def was_held(self) -> bool:
        """Whether the registry had the artifact when it last answered."""
        return bool(self.cache.answer(self.question))

    def keep(self, index: Index | None) -> None:
        """Remember an answer. An excerpt keeps what was read before of its unread versions."""
        if isinstance(index, Excerpt) and (earlier := self._read()):
            unread = set(index.unread)
            kept = [release for release in earlier.releases if release.version in unread]
            unread -= {release.version for release in kept}
            index = Excerpt(1, index.name, index.releases + kept, sorted(unread, key=version_key))
        self.cache.keep_answer(self.question, indented_json(index) if index else b"")

    def index(self, constraints: Sequence[str], otherwise: Unreachable) -> Index | None:
        """The last answer, if there was one and it decides the best release for each constraint."""
        if self.cache.answer(self.question) == b"":
            return None
        index = self._read()
        if index is None:
            raise otherwise

        def release_at(version: str) -> Release | None:
            if version in index.unread:
                raise otherwise
            return index.release(version)

        for constraint in constraints:
            newest_fitting(index.versions, constraint, release_at)
        return index

    def _read(self) -> Excerpt | None:
        try:
            return msgspec.json.decode(self.cache.answer(self.question) or b"", type=Excerpt)
        except (msgspec.DecodeError, ValueError, RecursionError):
            return None
