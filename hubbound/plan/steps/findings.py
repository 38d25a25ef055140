"""What keeps a config's entries from running, apart from what is in the config itself."""

from collections.abc import Iterator, Mapping

from hubbound.provider.checks.guests import guest_findings
from hubbound.provider.checks.managed_settings import silencing
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.editing import quirk_of
from hubbound.provider.finding import Finding, fault
from hubbound.provider.registration import Registration
from hubbound.runtime.contract import WINDOWS
from hubbound.store.ownership import owner_findings
from hubbound.store.routes import Route
from hubbound.store.store import Store
from hubbound.store.worktrees import worktree_findings


def findings_around(
    store: Store, file: ConfigFile, entries: list[Registration], routes: Mapping[str, Route]
) -> Iterator[Finding]:
    """The findings about a config's agent, machine and folders, if the config has entries."""
    if not entries:
        return
    adapter = file.adapter
    yield from quirk_of(adapter).surroundings(file, entries)
    if file.is_nested and file.facts.git_top_only:
        message = f"{adapter.title} reads {file.facts.file} only at the top of the repository"
        yield fault(message, "install from there, or in user scope", adapter.name)
    yield from guest_findings(file, _providers_with_all_its_hooks(routes, adapter.name))
    yield from worktree_findings(file, entries)
    yield from owner_findings(store, file)
    yield from silencing(file)
    if store.is_managed:
        from hubbound.store.system import system_findings

        yield from system_findings(store, file)
    if WINDOWS:
        from hubbound.store.on_windows import windows_findings

        yield from windows_findings(store, file)


def _providers_with_all_its_hooks(routes: Mapping[str, Route], provider: str) -> set[str]:
    own_routes = [route for route in routes.values() if provider in route.providers]
    return set.intersection(*(set(route.providers) for route in own_routes))
