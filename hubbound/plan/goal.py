"""What each command wants a store to hold. Nothing is fetched, asked or written here."""

from collections.abc import Collection, Mapping

import msgspec
from msgspec.structs import replace

from hubbound.errors import HubBoundError
from hubbound.plan.holders import Adapters, able_providers, holders_of, listed_providers
from hubbound.plan.options import Adjustment
from hubbound.plan.tuning import as_listed, tuned
from hubbound.source.origin import Fetched
from hubbound.store.elsewhere import not_installed
from hubbound.store.receipt import receipt_for
from hubbound.store.snapshot import Installed, State


class Goal(msgspec.Struct, frozen=True):
    """What a command wants the store to hold."""

    wanted: dict[str, Installed]
    #: The artifacts whose files the command is about. Others' files are left unread.
    touched: Collection[str]
    force: bool = False
    #: The providers whose configs the command is about, if not all. Others' are left as they are.
    providers: Collection[str] | None = None
    #: The command is about the whole store, so code that was added anywhere in it counts.
    is_about_all: bool = False
    #: The command only looks, so what an earlier release wrote is as good as today's.
    is_check: bool = False
    #: The artifacts that the command has fetched, each with the providers that it is asked for.
    found: Mapping[str, Fetched] = {}
    asked: Mapping[str, list[str]] = {}
    #: The artifacts whose tables in the settings file follow their receipts.
    listed: Collection[str] = ()
    #: The command sets options or a mode, so it makes that file if there is none.
    is_tuning: bool = False
    #: The command names providers to add, or providers that the artifacts leave.
    names_providers: bool = False
    leaving: frozenset[str] = frozenset()


class Request(msgspec.Struct, frozen=True):
    """What is asked for some fetched artifacts."""

    #: The providers that the user named, and those to take where nothing names any.
    named: Collection[str] = ()
    detected: Collection[str] = ()
    adjustment: Adjustment = Adjustment()
    #: The settings file follows the request. An upgrade and a sync follow the file instead.
    is_listed: bool = False


def install_goal(
    state: State,
    adapters: Adapters,
    found: Mapping[str, Fetched],
    request: Request,
    force: bool,
) -> Goal:
    """Put artifacts in, for the providers that are asked for and those that already hold them."""
    wanted = state.installed()
    asked = {}
    touched = []
    for name, item in found.items():
        asked[name] = sorted(_asked(state, adapters, name, request))
        holders = able_providers(state, adapters, asked[name], item.artifact.manifest.hooks)
        receipt = tuned(
            state, receipt_for(item, holders), _part_for(name, found, request.adjustment)
        )
        if holders:
            wanted[name] = Installed(receipt, item.artifact.files)
            touched.append(name)
    concerned = holders_of(state, found).union(*asked.values())
    return Goal(
        wanted,
        touched,
        force,
        concerned,
        found=found,
        asked=asked,
        listed=touched if request.is_listed else (),
        is_tuning=bool(request.adjustment),
        names_providers=bool(request.named),
    )


def config_goal(state: State, name: str, adjustment: Adjustment) -> Goal:
    """Change one artifact's options or mode."""
    wanted = state.installed()
    item = wanted[name]
    wanted[name] = Installed(tuned(state, item.receipt, adjustment), item.files)
    return Goal(wanted, [name], providers=(), listed=[name], is_tuning=True)


def uninstall_goal(
    state: State, names: Collection[str], everything: bool, leaving: set[str], force: bool
) -> Goal:
    """Take the named artifacts, or every one, out of the providers `leaving`, or out of all."""
    wanted = state.installed()
    touched = []
    for name in _named(state, names, everything, force):
        held = holders_of(state, [name])
        if leaving and name in state.damaged and held - leaving:
            message = f"the receipt of {name} is damaged: {state.damaged[name]}."
            raise HubBoundError(message, "restore it, or uninstall it from all its providers.")
        if leaving and not held & leaving:
            if everything:
                continue
            holders = ", ".join(sorted(held)) or "unknown: its receipt is damaged"
            message = f"{name} is not installed for {', '.join(sorted(leaving))}."
            raise HubBoundError(message, f"its providers are {holders}.")
        touched.append(name)
        item = wanted.pop(name, None)
        if item and leaving and held - leaving:
            receipt = replace(item.receipt, providers=sorted(held - leaving))
            wanted[name] = Installed(receipt, item.files)
    goal = Goal(wanted, touched, force, listed=touched, leaving=frozenset(leaving))
    if leaving:
        return replace(goal, providers=leaving)
    if everything or not state.receipts.keys() >= {*touched}:
        # With no receipt to go by, any config may hold registrations.
        return replace(goal, is_about_all=everything)
    return replace(goal, providers=holders_of(state, touched))


def sync_goal(
    state: State,
    adapters: Adapters,
    restored: Mapping[str, Installed],
    found: Mapping[str, Fetched],
    request: Request,
    force: bool,
) -> Goal:
    """What the receipts and the settings file say, with the bytes that were fetched for that."""
    wanted = settled(state)
    for name, item in restored.items():
        if name in wanted and wanted[name].receipt == item.receipt:
            wanted[name] = item
    for name in wanted.keys() & state.settings.hooks.keys() - found.keys():
        receipt = as_listed(state, adapters, wanted[name].receipt, state.settings)
        wanted[name] = Installed(receipt, wanted[name].files)
    installing = install_goal(state, adapters, found, request, force)
    for name in installing.touched:
        wanted[name] = installing.wanted[name]
    return Goal(wanted, list(wanted), force, is_about_all=True, found=found, asked=installing.asked)


def check_goal(state: State) -> Goal:
    """What the receipts say, for a command that only compares."""
    wanted = state.installed()
    return Goal(wanted, list(wanted), is_about_all=True, is_check=True)


def settled(state: State) -> dict[str, Installed]:
    """The installed artifacts, with those whose merge conflict has one clear resolution."""
    wanted = state.installed()
    for name, conflict in state.conflicts.items():
        if conflict.is_settled or (conflict.is_of_settings and name in state.settings.hooks):
            wanted[name] = Installed(conflict.receipt)
    return wanted


def _asked(state: State, adapters: Adapters, name: str, request: Request) -> set[str]:
    """A settings file's providers come before the holders, and keep out those merely detected."""
    if listed := listed_providers(state, adapters, name):
        return {*listed, *request.named}
    holders = holders_of(state, [name])
    if holders and not request.is_listed:
        return holders.union(request.named)
    return holders.union(request.named or request.detected)


def _part_for(name: str, found: Mapping[str, Fetched], adjustment: Adjustment) -> Adjustment:
    """With several artifacts, a key is for those that declare it."""
    declared = {key for item in found.values() for key in item.artifact.manifest.options}
    return adjustment.without(declared - found[name].artifact.manifest.options.keys())


def _named(state: State, given: Collection[str], everything: bool, force: bool) -> list[str]:
    known = {*state.receipts, *state.damaged, *state.journal.files, *state.settings.hooks}
    if force:
        # These hold the files that an earlier uninstall kept.
        known.update(name for name in state.names_in("hooks") if state.is_folder(f"hooks/{name}"))
    # A crash at the very end of an uninstall leaves only folders, which a rerun removes.
    is_empty = state.is_folder("") and not state.listing("")
    is_remnant = is_empty or (state.was_interrupted and not state.journal.files)
    for name in given:
        if name not in known and not is_remnant:
            raise not_installed(name, [state.store], sorted(known))
    return sorted(name for name in known if everything or name in given)
