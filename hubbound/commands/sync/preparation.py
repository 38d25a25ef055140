"""What a sync does before it takes the lock: it fetches, asks and builds."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from hubbound.commands.install.new_code import check_new_code, code_changes
from hubbound.commands.install.refusals import Flags
from hubbound.commands.install.request import detected_providers
from hubbound.commands.sync.goal import Supplies, sync_goal
from hubbound.commands.sync.refusals import confirm_listed
from hubbound.commands.sync.restore import fetch_lost_files
from hubbound.plan import packages
from hubbound.plan.changed_sources import ChangedSource, changed_sources
from hubbound.plan.check import breaches_of
from hubbound.plan.goal import Goal
from hubbound.plan.providers import Adapters
from hubbound.provider.finding import Finding, drifted
from hubbound.source.origin import Fetched
from hubbound.store.snapshot import State


class Preparation(msgspec.Struct, frozen=True):
    """What is at hand for the plan, and what was found on the way."""

    supplies: Supplies
    breaches: list[Finding]
    #: The changed sources that are installed, and those that stay drift.
    accepted_sources: list[Finding]
    other_sources: list[Finding]
    #: The artifacts whose packages were missing, and have been built.
    built_packages: list[Finding]
    #: For each lost file that cannot be had, the reason.
    unrestorable: dict[str, str]


def prepare(state: State, adapters: Adapters, flags: Flags) -> Preparation:
    """Get all that the plan will need. A wrong settings file is refused before any build."""
    breaches = breaches_of(state, adapters, state.settings)
    listed = _fetch_listed(state, breaches)
    changes = [change for change in changed_sources(state) if change.name not in listed]
    accepted = _accepted(state, changes, flags)
    check_new_code(state, listed | accepted, flags)

    fetched = listed | packages.with_declared(state, accepted, afresh=False)
    detected = detected_providers(state, adapters, fetched)
    lost = fetch_lost_files(state, fetched, flags.force)
    supplies = Supplies(fetched, detected, lost.restored)
    goal = sync_goal(state, adapters, supplies, flags.force)
    if flags.asks:
        confirm_listed(state, listed)

    built_packages = list(_build_recorded_packages(state, goal, flags.dry_run))
    return Preparation(
        supplies=_with_new_packages(state, supplies, flags.dry_run),
        breaches=breaches,
        accepted_sources=[change.drift for change in changes if change.name in accepted],
        other_sources=[change.drift for change in changes if change.name not in accepted],
        built_packages=built_packages,
        unrestorable=lost.unrestorable,
    )


def _fetch_listed(state: State, breaches: list[Finding]) -> dict[str, Fetched]:
    """The artifacts that the store lacks, or holds from another source or in another version."""
    names = [breach.artifact for breach in breaches if breach.needs_fetch]
    if not names:
        return {}
    from hubbound.source.entries import Entries

    entries = Entries(state.settings, state.sources)
    origins = state.origins()
    fetched = {name: entries.fetch(name, origins.get(name)) for name in names}
    return packages.with_declared(state, fetched, afresh=False)


def _accepted(state: State, changes: list[ChangedSource], flags: Flags) -> dict[str, Fetched]:
    """The changed sources to install. One may have come with a pull, so it needs somebody's yes."""
    accepted = {}
    for name, drift, fetched in changes:
        if fetched and (not flags.asks or _confirm_change(state, drift, fetched)):
            accepted[name] = replace(fetched, constraint=state.receipts[name].constraint)
    return accepted


def _confirm_change(state: State, drift: Finding, fetched: Fetched) -> bool | None:
    details = [f"{drift.place} {drift.message}:", *code_changes(state, fetched)]
    return state.store.machine.listener.confirm("Install this change?", details)


def _build_recorded_packages(state: State, goal: Goal, dry_run: bool) -> Iterator[Finding]:
    """Build the environments that receipts record. A check does not count their lack as drift."""
    store = state.store
    for name in sorted(goal.wanted.keys() - goal.fetched.keys()):
        for environment, artifact, fault in packages.unbuilt(state, goal.wanted[name]):
            packages.build(environment, artifact, store.machine, dry_run, records=False)
            message = f"its packages {fault}"
            yield drifted(store.show(f"hooks/{name}"), "missing", message, store.run_sync)


def _with_new_packages(state: State, supplies: Supplies, dry_run: bool) -> Supplies:
    built = {}
    for name, item in supplies.fetched.items():
        built[name] = packages.built(item, state.store.machine, dry_run)
    return replace(supplies, fetched=built)
