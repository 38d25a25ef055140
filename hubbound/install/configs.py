"""Work out every provider's config for a set of routes."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.files.paths import missing_folders
from hubbound.files.text import decode, encode, read_bytes
from hubbound.files.transaction import Step
from hubbound.install import notes
from hubbound.install.notes import Notes
from hubbound.install.routes import Route
from hubbound.install.state import State
from hubbound.provider.adapter import Adapter
from hubbound.provider.config import Editor, Mark
from hubbound.provider.findings import findings, quirk_of
from hubbound.provider.registration import Registration, wanted_registrations
from hubbound.provider.site import Finding, Site, our_handlers


class Configs(msgspec.Struct):
    """The configs as they should be."""

    steps: list[Step] = []
    notes: Notes = msgspec.field(default_factory=Notes)
    findings: list[Finding] = []
    #: Each config that holds registrations afterwards.
    registered: list[tuple[Site, list[Registration]]] = []
    #: The configs that change.
    changed: list[Site] = []
    #: Other people's dormant commands that the change would switch on.
    woken: list[str] = []
    #: Folders that HubBound made, to remove if they are empty afterwards.
    spare_folders: list[Path] = []
    #: Every folder in which a config may be written.
    folders: list[Path] = []


def plan_configs(
    state: State, adapters: Mapping[str, Adapter], routes: Mapping[str, Route]
) -> Configs:
    """Edit the configs of some providers in memory. The notes about any others stay."""
    involved = {provider for receipt in state.receipts.values() for provider in receipt.providers}
    planner = _Planner(state)
    for adapter in adapters.values():
        if state.store.scope in adapter.scopes:
            hooks = [h for r in routes.values() if adapter.name in r.providers for h in r.content]
            for site, is_wanted in _sites(state, adapter):
                planner.paths.append(site.path)
                wanted = wanted_registrations(adapter, site.launcher, hooks if is_wanted else [])
                if wanted or _may_hold_ours(state, site, adapter.name in involved):
                    planner.edit(site, wanted)
    return planner.finish(adapters)


def _sites(state: State, adapter: Adapter) -> Iterator[tuple[Site, bool]]:
    """A provider's files, each with whether it should hold the registrations."""
    site = state.store.site(adapter)
    chosen, *left = quirk_of(adapter).files(site)
    yield replace(site, path=chosen), True
    yield from ((replace(site, path=path), False) for path in left)
    # A variable may have moved the agent's folder. The old one may be a profile still in use.
    # Only the user's own notes are followed: a project's arrive by git pull.
    for provider, key in state.notes.configs if state.store.scope == "user" else ():
        path = state.store.path_of(key)
        if provider == adapter.name and path not in (chosen, *left) and path.exists():
            yield replace(site, path=path), True


def _may_hold_ours(state: State, site: Site, is_involved: bool) -> bool:
    if (site.adapter.name, state.store.key_of(site.path)) in state.notes.configs:
        return True
    try:
        data = read_bytes(state.store.real(site.path)) or b""
    except HubBoundError:
        if is_involved:
            raise
        return False
    return b"hubbound" in data and b"sh -c" in data


class _Planner:
    def __init__(self, state: State) -> None:
        self.state, self.store = state, state.store
        self.result = Configs()
        # By real path: two configs may be links to one file.
        self._before: dict[Path, bytes | None] = {}
        self._after: dict[Path, bytes | None] = {}
        self._reals: dict[str, str] = {}
        #: Every config that an adapter names.
        self.paths: list[Path] = []

    def edit(self, site: Site, wanted: list[Registration]) -> None:
        real, key = self.store.real(site.path), (site.adapter.name, self.store.key_of(site.path))
        if real not in self._before:
            self._before[real] = self._after[real] = read_bytes(real)
        data, quirk = self._after[real], quirk_of(site.adapter)
        before = Document(decode(data or b"", site.name), site.name)
        marks = self.state.notes.configs.get(key)
        editor = Editor(
            site, before, data is not None, [*self._marks_via_links(real), *(marks or [])]
        )
        editor.register(wanted, quirk.commands_elsewhere(site), guess=marks is None)
        self._after[real] = None if editor.text is None else encode(editor.text)
        result = self.result
        result.folders.append(real.parent)
        result.findings += findings(site, before, editor.document, self.store.is_nested)
        if editor.switched_on:
            result.woken += quirk.woken(site, before)
        if self._after[real] != data:
            result.changed.append(site)
        if wanted:
            result.registered.append((site, wanted))
            # Registrations found without notes stay without, so that their removal guesses.
            if marks is not None or editor.marks or not our_handlers(site, before):
                result.notes.configs[key] = list(editor.marks.values())

    def _marks_via_links(self, real: Path) -> Iterator[Mark]:
        """Where two configs are one file, whichever provider leaves last must restore it."""
        for (_, key), marks in [
            *self.state.notes.configs.items(),
            *self.result.notes.configs.items(),
        ]:
            if key not in self._reals:
                self._reals[key] = os.path.realpath(self.store.path_of(key))
            yield from marks if self._reals[key] == str(real) else ()

    def finish(self, adapters: Mapping[str, Adapter]) -> Configs:
        result, old = self.result, self.state.notes
        result.steps = [
            Step(path, data, self._after[path], shared=True)
            for path, data in self._before.items()
            if data != self._after[path]
        ]
        others = {key: marks for key, marks in old.configs.items() if key[0] not in adapters}
        result.notes.configs |= others
        in_use = [site.path for site, _ in result.registered]
        self._account_for_folders([*in_use, *(self.store.path_of(key) for _, key in others)])
        return result

    def _account_for_folders(self, in_use: list[Path]) -> None:
        """Note the folders that the configs in use need made, and give up the others."""
        store = self.store
        if store.project is None:
            in_use = [*in_use, *(Path(os.path.realpath(p)) for p in in_use if p.is_symlink())]
        made = self.state.notes.folders | self._made_for_sibling()
        made |= {store.key_of(folder) for path in in_use for folder in missing_folders(path.parent)}
        needed = {store.key_of(folder) for path in in_use for folder in path.parents}
        self.result.notes.folders = made & needed
        # A note may come from anyone, so it can name only a folder above one of the configs.
        above = {folder for path in [*self.paths, *self._before] for folder in path.parents}
        above -= {store.path_of("."), *store.path_of(".").parents}
        spare = [folder for folder in above if store.key_of(folder) in made - needed]
        inside = store.project or "/"
        self.result.spare_folders = [
            f for f in spare if Path(os.path.realpath(f)).is_relative_to(inside)
        ]

    def _made_for_sibling(self) -> set[str]:
        """Project and local scope share folders such as .claude, and either may be last to go."""
        if self.store.project is None or not self.result.changed:
            return set()
        sibling = ".hubbound" if self.store.scope == "local" else ".hubbound/local"
        path = self.store.project / sibling / notes.FILE
        return Notes.decode(read_bytes(path) or b"").folders if path.is_file() else set()
