"""Work out every provider's config for a set of routes."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hubbound.artifact.manifest import Hook
from hubbound.errors import HubBoundError
from hubbound.files.paths import missing_folders
from hubbound.files.text import read_bytes
from hubbound.files.transaction import Step
from hubbound.migrate.released import released_registrations
from hubbound.plan.goal import Goal
from hubbound.plan.steps.findings import findings_around
from hubbound.provider.adapter import Adapter
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.editing import format_of, quirk_of, refuse_wrong_format
from hubbound.provider.finding import Finding
from hubbound.provider.formats.protocol import Mark
from hubbound.provider.registration import Registration, wanted_registrations
from hubbound.provider.system import Pin
from hubbound.store import created
from hubbound.store.created import Creations
from hubbound.store.routes import Route, hooks_for
from hubbound.store.snapshot import State


class Edit(msgspec.Struct, frozen=True):
    """HubBound's entries in one config, before and after."""

    file: ConfigFile
    previous: list[Registration]
    wanted: list[Registration]
    is_change: bool


class Configs(msgspec.Struct):
    """The configs as they should be."""

    steps: list[Step] = []
    edits: list[Edit] = []
    created: Creations = msgspec.field(default_factory=Creations)
    findings: list[Finding] = []
    #: Other people's dormant commands that the change would switch on.
    woken: list[str] = []
    #: The hooks in other files that a new config would switch off.
    hidden: list[str] = []
    #: Files of HubBound's that the user has edited: those in the way, and those that stay behind.
    edited: list[str] = []
    kept: list[str] = []
    #: Folders that HubBound made, to remove if they are empty afterwards.
    spare_folders: list[Path] = []
    #: Every folder in which a config may be written.
    folders: list[Path] = []

    @property
    def registered(self) -> list[ConfigFile]:
        """The configs that hold registrations afterwards."""
        return [edit.file for edit in self.edits if edit.wanted]

    @property
    def changed(self) -> list[ConfigFile]:
        """The configs that change."""
        return [edit.file for edit in self.edits if edit.is_change]


def plan_configs(
    state: State, adapters: Mapping[str, Adapter], routes: Mapping[str, Route], goal: Goal
) -> Configs:
    """Edit the configs of some providers in memory. The records about any others stay."""
    involved = {provider for receipt in state.receipts.values() for provider in receipt.providers}
    recorded = {provider for provider, _ in state.created.configs}
    planner = _Planner(state, goal.force)
    for adapter in adapters.values():
        if state.store.scope not in adapter.scopes:
            continue
        hooks = hooks_for(routes, adapter.name)
        for config in _configs_of(state, adapter):
            planner.paths.append(config.path)
            # For an agent that is not here, its format's code is not even loaded.
            if hooks or adapter.name in recorded or os.path.lexists(config.path.parent):
                entries = planner.spread(config, hooks, goal.is_check, adapter.name in involved)
                planner.result.findings += findings_around(state.store, config, entries, routes)
    return planner.finish(adapters)


def _configs_of(state: State, adapter: Adapter) -> Iterator[ConfigFile]:
    """A provider's config, and those in the folders that it had before."""
    file = state.store.config_file(adapter)
    yield file
    if state.store.rules.in_checkout or state.store.is_managed:
        return  # its folders never move, and a checkout's records arrive by git pull
    # A variable may have moved the agent's folder. The old one may be a profile still in use.
    recorded = [key for provider, key in state.created.configs if provider == adapter.name]
    paths = [path for path in map(state.store.path_of, recorded) if path.exists()]
    for path in dict.fromkeys(format_of(file).origin(file, path) for path in paths):
        if path != file.path:
            yield replace(file, path=path)


def _as_released(state: State, file: ConfigFile, hooks: list[Hook]) -> list[Registration]:
    """The entries in a file, if they are just what an earlier release wrote for these hooks."""
    present = format_of(file).registered(file, read_bytes(state.store.real(file.path)))
    for entries in released_registrations(file, hooks):
        if len(entries) == len(present) and all(entry in present for entry in entries):
            return entries
    return []


def _may_hold_ours(state: State, file: ConfigFile, is_involved: bool) -> bool:
    if (file.adapter.name, state.store.key_of(file.path)) in state.created.configs:
        return True
    try:
        data = read_bytes(state.store.real(file.path)) or b""
    except HubBoundError:
        if is_involved:
            raise
        return False
    return format_of(file).may_hold_ours(data)


class _Planner:
    def __init__(self, state: State, force: bool) -> None:
        self.state = state
        self.force = force
        self.store = state.store
        self.result = Configs()
        # By real path: two configs may be links to one file.
        self._before: dict[Path, bytes | None] = {}
        self._after: dict[Path, bytes | None] = {}
        self._programs: set[Path] = set()
        self._reals: dict[str, str] = {}
        #: Every config that an adapter names.
        self.paths: list[Path] = []

    def spread(
        self, config: ConfigFile, hooks: list[Hook], is_check: bool, is_involved: bool
    ) -> list[Registration]:
        """Edit each file that a config is spread over, and return the entries in them all."""
        entries = wanted_registrations(config.adapter, config.launcher, hooks)
        shares = list(format_of(config).shares(config, entries))
        # An entry that moves is added before it is removed.
        for file, wanted in sorted(shares, key=lambda share: not share.wanted):
            self.paths.append(file.path)
            if wanted and is_check:
                wanted = _as_released(self.state, file, hooks) or wanted
            if wanted or _may_hold_ours(self.state, file, is_involved):
                self._edit(file, wanted)
        if entries:
            self.result.hidden += quirk_of(config.adapter).hidden(config)
        return list(dict.fromkeys(entry for share in shares for entry in share.wanted))

    def _edit(self, file: ConfigFile, wanted: list[Registration]) -> None:
        real = self.store.real(file.path)
        key = (file.adapter.name, self.store.key_of(file.path))
        is_recorded = key in self.state.created.configs
        if wanted and not is_recorded:
            refuse_wrong_format(file)
        data = self._read(real)
        marks = [*self._marks_via_links(real), *self.state.created.configs.get(key, [])]
        system = file.adapter.system if self.store.is_managed else None
        pin = system.pin if system else None
        is_pin_moved = False
        if pin and not pin.toml:
            from hubbound.provider.pins import rewrite_pinned

            rewritten = rewrite_pinned(file, pin, data, wanted, marks, guess=not is_recorded)
        else:
            rewritten = format_of(file).rewrite(file, data, wanted, marks, guess=not is_recorded)
        if pin and pin.toml:
            is_pin_moved = self._pin_beside(file, pin, bool(wanted))
        result = self.result
        if rewritten.loses_edits and not self.force:
            rewritten = replace(rewritten, data=data)
            if wanted:
                result.edited.append(str(file.path))
            else:
                result.kept.append(str(file.path))
        if rewritten.executable:
            self._programs.add(real)
        self._after[real] = rewritten.data
        is_change = rewritten.data != data or is_pin_moved
        result.edits.append(Edit(file, rewritten.previous, wanted, is_change))
        result.folders.append(real.parent)
        result.findings += rewritten.findings
        result.woken += rewritten.woken
        # Registrations found without a record stay without, so that their removal guesses.
        if wanted and (is_recorded or rewritten.marks or not rewritten.previous):
            result.created.configs[key] = rewritten.marks

    def _read(self, real: Path) -> bytes | None:
        if real not in self._before:
            self._before[real] = self._after[real] = read_bytes(real)
        return self._after[real]

    def _pin_beside(self, file: ConfigFile, pin: Pin, is_wanted: bool) -> bool:
        """Set or remove a pin that has a file of its own, and say whether that changes."""
        from hubbound.provider.pins import repin

        path = file.path.with_name(pin.toml)
        real = self.store.real(path)
        key = (file.adapter.name, self.store.key_of(path))
        data = self._read(real)
        marks = self.state.created.configs.get(key, [])
        self._after[real], marks = repin(pin, is_wanted, data, marks, str(path))
        if marks:
            self.result.created.configs[key] = marks
        return self._after[real] != data

    def _marks_via_links(self, real: Path) -> Iterator[Mark]:
        """Where two configs are one file, whichever provider leaves last must restore it."""
        for creations in (self.state.created, self.result.created):
            for (_, key), marks in creations.configs.items():
                if key not in self._reals:
                    self._reals[key] = os.path.realpath(self.store.path_of(key))
                if self._reals[key] == str(real):
                    yield from marks

    def finish(self, adapters: Mapping[str, Adapter]) -> Configs:
        result = self.result
        for path, data in self._before.items():
            if data != self._after[path]:
                is_program = path in self._programs
                result.steps.append(Step(path, data, self._after[path], is_program, shared=True))
        in_use = [file.path for file in result.registered]
        for (provider, key), marks in self.state.created.configs.items():
            if provider not in adapters:
                result.created.configs[provider, key] = marks
                in_use.append(self.store.path_of(key))
        self._account_for_folders(in_use)
        return result

    def _account_for_folders(self, in_use: list[Path]) -> None:
        """Record the folders that the configs in use need made, and give up the others."""
        store = self.store
        if not store.rules.in_checkout:
            in_use += [Path(os.path.realpath(path)) for path in in_use if path.is_symlink()]
        made = self.state.created.folders | self._made_for_sibling()
        needed: set[str] = set()
        for path in in_use:
            made.update(map(store.key_of, missing_folders(path.parent)))
            needed.update(map(store.key_of, path.parents))
        self.result.created.folders = made & needed
        spare = made - needed
        if not spare:
            return
        # A record may come from anyone, so it can name only a folder above one of the configs.
        above = {folder for path in [*self.paths, *self._before] for folder in path.parents}
        for folder in above - {store.base, *store.base.parents}:
            if store.key_of(folder) in spare and store.may_write(Path(os.path.realpath(folder))):
                self.result.spare_folders.append(folder)

    def _made_for_sibling(self) -> set[str]:
        """Two scopes may share folders such as .claude, and either may be last to go."""
        sibling = self.store.rules.sibling
        path = self.store.base / sibling / created.FILE
        if sibling and self.result.changed and path.is_file():
            return Creations.decode(read_bytes(path) or b"").folders
        return set()
