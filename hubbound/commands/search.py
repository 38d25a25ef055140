"""`hubbound search`: find artifacts in the registries."""

from hubbound.machine import Machine
from hubbound.registry.directory import Directory
from hubbound.settings.file import team_settings
from hubbound.source.search import Match, find


def search(query: str = "", *, registry: str = "", machine: Machine | None = None) -> list[Match]:
    """Artifacts with every word of `query` in their name, description or triggers."""
    machine = machine or Machine.current()
    return find(Directory(machine, team_settings(machine)), query, registry)
