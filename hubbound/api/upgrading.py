"""Find and install newer versions, each from the source that its receipt names."""

from collections.abc import Sequence

import msgspec

from hubbound.api.installer import Installer
from hubbound.api.results import Outcome
from hubbound.api.uninstalling import not_installed
from hubbound.artifact.manifest import version_key
from hubbound.errors import HubBoundError
from hubbound.install.receipt import Receipt
from hubbound.install.state import State
from hubbound.install.store import Store
from hubbound.machine import Machine
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.registry.origin import Fetched
from hubbound.registry.resolver import best_release, parse_constraint
from hubbound.registry.sources import Sources


class Outdated(msgspec.Struct, frozen=True):
    """An installed artifact that has something newer, is yanked, or could not be checked."""

    name: str
    scope: Scope
    installed: str
    #: What `upgrade` would install, and the newest regardless of the constraint.
    wanted: str
    latest: str
    constraint: str
    note: str = ""
    error: str = ""


def outdated(*, scope: Scope | None = None, machine: Machine | None = None) -> list[Outdated]:
    """Check every installed artifact against its source."""
    rows = []
    for store in Store.every(machine or Machine.current(), scope):
        state, sources = State(store), Sources(store.machine, store.project)
        rows += [
            Outdated(name, store.scope, "", "", "", "", error=_damaged(state, name).message)
            for name in state.damaged
        ]
        for name, receipt in state.receipts.items():
            version, error = receipt.version, ""
            try:
                wanted, latest, note = _versions(sources, receipt)
            except HubBoundError as failure:
                wanted, latest, note, error = version, version, "", failure.message
            if note or error or {wanted, latest} != {version}:
                rows.append(
                    Outdated(
                        name, store.scope, version, wanted, latest, receipt.constraint, note, error
                    )
                )
    return rows


def upgrade(
    names: str | Sequence[str] = (),
    *,
    scope: Scope | None = None,
    dry_run: bool = False,
    force: bool = False,
    yes: bool = False,
    machine: Machine | None = None,
) -> list[Outcome]:
    """Upgrade the named artifacts, or all, within their constraints. One outcome for each store."""
    machine = machine or Machine.current()
    given = [names] if isinstance(names, str) else list(names)
    adapters, states = load_adapters(machine), [State(s) for s in Store.every(machine, scope)]
    known = [name for state in states for name in (*state.receipts, *state.damaged)]
    for name in given:
        if name not in known:
            raise not_installed(name, [state.store for state in states], known)
    # Everything is fetched before anything is changed.
    work = [(state, *_fetch_newer(state, given)) for state in states]
    outcomes = []
    for state, found, told in work:
        outcome = Outcome(state.store.scope, True, dry_run, False)
        if found:
            installer = Installer(state.store, adapters, found, [])
            outcome = installer.run(state, dry_run=dry_run, strict=False, force=force, yes=yes)
        stuck = [
            f"{a.name} {a.version} is skipped by all its providers"
            for a in outcome.artifacts
            if not a.path
        ]
        errors, notes = [*told.errors, *stuck], [*outcome.notes, *told.notes]
        if found or errors or notes:
            outcomes.append(
                msgspec.structs.replace(outcome, ok=not errors, notes=notes, errors=errors)
            )
    return outcomes


class _Told(msgspec.Struct):
    notes: list[str] = []
    errors: list[str] = []


def _fetch_newer(state: State, names: list[str]) -> tuple[dict[str, Fetched], _Told]:
    """Upgrading everything passes over a source that is gone; upgrading it by name does not."""
    sources = Sources(state.store.machine, state.store.project)
    found, told = {}, _Told()
    for name in [n for n in (*state.receipts, *state.damaged) if n in names or not names]:
        try:
            if name in state.damaged:
                raise _damaged(state, name)
            newer, remark = _newer(sources, state.receipts[name])
        except HubBoundError as error:
            if names:
                raise
            told.errors.append(f"{name} was not upgraded: {error.message} Next: {error.hint}")
            continue
        if newer:
            found[name] = msgspec.structs.replace(newer, constraint=state.receipts[name].constraint)
        elif remark:
            told.notes.append(f"{name}: {remark}, and there is nothing newer")
    return found, told


def _damaged(state: State, name: str) -> HubBoundError:
    message = f"the receipt of {name} is damaged: {state.damaged[name]}."
    return HubBoundError(message, "see `hubbound doctor` for the repair.")


def _newer(sources: Sources, receipt: Receipt) -> tuple[Fetched | None, str]:
    if receipt.source.kind != "registry":
        found = sources.again(receipt.name, receipt.source, "")
        return found if _is_upgrade(found, receipt) else None, ""
    wanted, _, remark = _versions(sources, receipt)
    if wanted == receipt.version:
        return None, remark
    return sources.again(receipt.name, receipt.source, f"=={wanted}"), ""


def _is_upgrade(found: Fetched, receipt: Receipt) -> bool:
    version = found.artifact.manifest.version
    return (
        found.digest != receipt.digest
        and version_key(version) >= version_key(receipt.version)
        and parse_constraint(receipt.constraint).contains(version)
    )


def _versions(sources: Sources, receipt: Receipt) -> tuple[str, str, str]:
    """The version to upgrade to, the latest, and a remark. Neither is below the installed one."""

    def at_least_installed(version: str) -> str:
        return max(version, receipt.version, key=version_key)

    if receipt.source.kind != "registry":
        found = sources.again(receipt.name, receipt.source, "")
        version, is_upgrade = found.artifact.manifest.version, _is_upgrade(found, receipt)
        note = "its source has changed" if is_upgrade and version == receipt.version else ""
        return version if is_upgrade else receipt.version, at_least_installed(version), note
    index = sources.names.require_index(sources.names.registry_of(receipt.source), receipt.name)
    wanted, latest = (
        at_least_installed(release.version)
        if (release := best_release(index, constraint))
        else receipt.version
        for constraint in (receipt.constraint, "")
    )
    current = index.release(receipt.version)
    return wanted, latest, "the installed version is yanked" if current and current.yanked else ""
