"""Choose the tag that an artifact from a git repository moves to."""

from collections.abc import Iterator
from typing import NamedTuple

from hubbound.artifact.manifest import version_key
from hubbound.artifact.requires import fits
from hubbound.errors import HubBoundError
from hubbound.registry.index import Unreachable
from hubbound.registry.origin import Origin
from hubbound.source.fetch import Sources, refuse_other_name
from hubbound.source.origin import Fetched
from hubbound.source.repository import Repository
from hubbound.source.tags import Family, Tag, parse_tag

_TAGS_PER_FETCH = 100


class Offer(NamedTuple):
    """The best that a source has within a constraint, and regardless of it."""

    wanted: Fetched
    latest: Fetched
    #: Why the newest tag is not taken, where the constraint does not say.
    remark: str = ""


def offer_at(sources: Sources, origin: Origin, name: str, version: str, constraint: str) -> Offer:
    """What the later tags hold, if an artifact came from a tag, or else what its source holds."""
    installed = parse_tag(origin.ref.removeprefix("refs/tags/"))
    is_commit = len(origin.ref) > 6 and origin.commit.startswith(origin.ref)
    remark = ""
    if installed and not is_commit:
        try:
            search = _Search(sources.repository(origin), origin, installed, name, version)
            if offer := search.offer(constraint):
                return offer
        except Unreachable:
            remark = "its repository cannot be reached, so a newer tag would not be seen"
    found = sources.again(name, origin, "")
    return Offer(found, found, remark)


class _Release(NamedTuple):
    tag: Tag
    found: Fetched

    @property
    def version(self) -> str:
        return self.found.artifact.manifest.version


class _Search:
    """Goes down from the newest tag, since a tag's number need not be the artifact's version."""

    def __init__(
        self, repository: Repository, origin: Origin, installed: Tag, name: str, version: str
    ) -> None:
        self.repository = repository
        self.origin = origin
        self.installed = installed
        self.name = name
        self.version = version
        self.remark = ""

    def offer(self, constraint: str) -> Offer | None:
        """None if the installed ref is a branch, or is gone and has no successor."""
        is_tag = self.installed.name in self.repository.tags
        if not is_tag and self.installed.name in self.repository.branches:
            return None
        family = Family(self.installed, self.repository.tags)
        newer = family.newer()
        latest = next(self._releases(newer), None)
        wanted = None
        is_floating = family.is_floating(self.installed)
        if latest and not is_floating:
            wanted = self._within(constraint, latest, newer)
        if wanted is None and is_tag:
            self.repository.fetch([self.installed.name])
            wanted = self._release(self.installed)
        if wanted is None:
            return None
        if is_floating and latest and latest.version != wanted.version:
            self.remark = f"it follows {self.installed.name}, and not the tag {latest.tag.name}"
        return Offer(wanted.found, (latest or wanted).found, self.remark)

    def _within(self, constraint: str, latest: _Release, tags: list[Tag]) -> _Release | None:
        if fits(latest.version, constraint):
            return latest
        lower = tags[tags.index(latest.tag) + 1 :]
        if (self.installed.version, latest.tag.version) == (self.version, latest.version):
            # The tags are numbered as the artifact is, so most need not be fetched.
            lower = [tag for tag in lower if fits(tag.version, constraint)]
        fitting = (each for each in self._releases(lower) if fits(each.version, constraint))
        return next(fitting, None)

    def _releases(self, tags: list[Tag]) -> Iterator[_Release]:
        """Those of some tags that hold the artifact, in no lower version than the installed one."""
        for tag in self._with_other_files(tags):
            try:
                release = self._release(tag)
            except HubBoundError as error:
                cause = error.cause.rstrip(".")
                self.remark = self.remark or f"the tag {tag.name} is passed over: {cause}"
                continue
            if version_key(release.version) >= version_key(self.version):
                yield release

    def _with_other_files(self, tags: list[Tag]) -> Iterator[Tag]:
        """Fetch some tags, and give the first for each state of the artifact's folder."""
        seen: set[str] = set()
        while tags:
            count = _TAGS_PER_FETCH if seen else 1  # the first is nearly always the one
            batch, tags = tags[:count], tags[count:]
            names = [tag.name for tag in batch]
            self.repository.fetch(names)
            contents = self.repository.contents(names, self.origin.subfolder)
            for tag, content in zip(batch, contents, strict=True):
                if content not in seen:
                    seen.add(content)
                    yield tag

    def _release(self, tag: Tag) -> _Release:
        found = self.repository.artifact(tag.name, self.origin)
        refuse_other_name(found, self.name)
        return _Release(tag, found)
