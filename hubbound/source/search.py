"""Search the registries and the built-in artifacts."""

from collections.abc import Iterator

import msgspec

from hubbound.errors import HubBoundError
from hubbound.registry.directory import Directory, Known
from hubbound.registry.resolver import best_release
from hubbound.settings.model import BUILTIN
from hubbound.source.builtin import builtin_names, read_builtin


class Match(msgspec.Struct, frozen=True):
    """The newest version of an artifact in one registry."""

    name: str
    version: str
    registry: str
    description: str
    triggers: list[str]


def find(directory: Directory, query: str, registry: str) -> list[Match]:
    """What has every word of a query, in one registry or else everywhere."""
    if registry == BUILTIN:
        offered = _built_in()
    elif registry:
        offered = _contents(directory.choose(registry))
    else:
        offered = _everything(directory)
    words = query.casefold().split()
    matches = [match for match in offered if _has(match, words)]
    return sorted(matches, key=lambda match: match.name)


def _has(match: Match, words: list[str]) -> bool:
    text = " ".join([match.name, match.description, *match.triggers]).casefold()
    return all(word in text for word in words)


def _everything(directory: Directory) -> Iterator[Match]:
    for known in directory.all:
        try:
            yield from list(_contents(known))
        except HubBoundError as error:
            directory.machine.listener.notify(f"{known.label} was not searched: {error.message}")
    yield from _built_in()


def _contents(known: Known) -> Iterator[Match]:
    for name in dict.fromkeys(known.backend.names()):
        index = known.backend.index(name, [""])
        if index and (release := best_release(index, "")):
            yield Match(name, release.version, known.label, release.description, release.triggers)


def _built_in() -> Iterator[Match]:
    for name in builtin_names():
        manifest = read_builtin(name).manifest
        triggers: list[str] = sorted({hook.trigger for hook in manifest.hooks})
        yield Match(manifest.name, manifest.version, BUILTIN, manifest.description, triggers)
