"""Read all of one agent's hooks. A file that cannot be read is one problem, and stops nothing."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from hubbound.commands.scan import code
from hubbound.commands.scan.configs import read_config, settings_in, texts_at
from hubbound.commands.scan.entry import Entry, Source
from hubbound.commands.scan.installed import with_installed
from hubbound.commands.scan.quirks import apply_quirk
from hubbound.commands.scan.report import FoundProblem
from hubbound.commands.scan.sources import files_of, matches_of
from hubbound.commands.scan.switches import switch_off
from hubbound.errors import HubBoundError
from hubbound.files.text import too_deep


class Reading:
    """The hooks at some places, and the problems of their files."""

    def __init__(self, places: Iterable[Source]) -> None:
        self.entries: list[Entry] = []
        self.problems: list[FoundProblem] = []
        sources = self._each(self._each(places, matches_of), _files_of)
        files: dict[tuple[Path, str | None, int], Source] = {}
        for source in sources:
            # A link, or a variable, can lead the agent's search to one file twice.
            real = Path(os.path.realpath(source.path))
            files.setdefault((real, source.loaded.key, id(source.inline)), source)
        #: The agent's own configs.
        self.own_files = [source for source in files.values() if source.is_settings]
        for source in files.values():
            try:
                self._read(source)
            except (HubBoundError, OSError) as error:
                self.problems.append(source.unreadable(error))

    @cached_property
    def environments(self) -> list[dict[str, str]]:
        """The variables that each of the agent's own configs gives its hooks."""
        return [texts_at(settings_in(source.path), "env") for source in self.own_files]

    def _each(
        self, sources: Iterable[Source], expand: Callable[[Source], Iterable[Source]]
    ) -> Iterator[Source]:
        for source in sources:
            try:
                yield from expand(source)
            except RecursionError:
                self.problems.append(source.unreadable(too_deep(source.name)))
            except (HubBoundError, OSError) as error:
                self.problems.append(source.unreadable(error))

    def _read(self, source: Source) -> None:
        if source.loaded.holds == "code":
            entries = code.read_code(source)
        elif source.loaded.holds == "packages":
            entries = code.read_packages(source)
        elif _holds_scripts(source):
            entries = code.read_script(source)
        else:
            entries, problems = read_config(source)
            self.problems += problems
        if not entries:
            return
        switch_off(source, entries, self.own_files)
        apply_quirk(source, entries)
        entries, problems = with_installed(source, entries)
        self.entries += entries
        self.problems += problems


def _files_of(source: Source) -> Iterable[Source]:
    return code.scripts_in(source) if _holds_scripts(source) else files_of(source)


def _holds_scripts(source: Source) -> bool:
    return source.is_settings and source.config.facts.format == "scripts"
