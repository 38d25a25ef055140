"""Read the version in a git tag's name, and find the tags that come after it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_REST = r"((?:[-.]?[A-Za-z]|-\d)[\w.-]*)?(?:\+[\w.-]+)?"
# A name may hold a number too, as in s3-guard-2-v1.0, so a number with a dot is looked for first.
_FORMS = (
    rf"(.*?)[vV]?(?<![\d.])(\d{{1,14}}(?:\.\d{{1,14}})+){_REST}",
    rf"((?:.*?[-_/@])??)[vV]?(\d{{1,14}}){_REST}",
)
_FIRST_YEAR = 1000


class Tag(NamedTuple):
    """A tag such as `guard-v1.2.0-rc.1`."""

    name: str
    #: What stands before the version, but for a `v`.
    prefix: str
    numbers: tuple[int, ...]
    prerelease: str

    @property
    def version(self) -> str:
        """Its numbers, as an artifact would write them."""
        return ".".join(map(str, self.numbers))

    @property
    def family(self) -> tuple[str, bool]:
        """What the tags of one line of releases share. A date is no successor of 1.2.0."""
        return self.prefix, self.numbers[0] >= _FIRST_YEAR

    @property
    def order(self) -> tuple[tuple[int, ...], bool, list[str]]:
        """Its place among the releases: rc.9, rc.10, and then the release itself."""
        parts = re.findall(r"\d+|[a-z]+", self.prerelease.lower())
        padded = [part.zfill(20) if part.isdigit() else part for part in parts]
        return (*self.numbers, 0, 0, 0)[:4], not self.prerelease, padded


def parse_tag(name: str) -> Tag | None:
    """None if a name holds no version."""
    for form in _FORMS:
        if match := re.fullmatch(form, name, re.ASCII):
            prefix, numbers, prerelease = match.groups(default="")
            return Tag(name, prefix, tuple(map(int, numbers.split("."))), prerelease)
    return None


class Family:
    """The tags that belong with an installed one. `commits` has the commit of every tag."""

    def __init__(self, installed: Tag, commits: Mapping[str, str]) -> None:
        self._installed = installed
        self._commits = commits
        tags = filter(None, map(parse_tag, commits))
        self._tags = [tag for tag in tags if tag.family == installed.family]
        self._shortened = {
            (tag.numbers[:length], commits[tag.name])
            for tag in self._tags
            for length in range(1, len(tag.numbers))
        }

    def is_floating(self, tag: Tag) -> bool:
        """Whether a tag stands for a longer one, as `v1` does for `v1.4.2` at the same commit."""
        return (tag.numbers, self._commits.get(tag.name)) in self._shortened

    def newer(self) -> list[Tag]:
        """The later releases, newest first. Pre-releases count only if one is installed."""
        later = [
            tag
            for tag in self._tags
            if tag.order > self._installed.order
            and (self._installed.prerelease or not tag.prerelease)
            and not self.is_floating(tag)
        ]
        return sorted(later, key=lambda tag: tag.order, reverse=True)
