"""The points at which a provider may need code besides its adapter."""

from collections.abc import Iterator
from pathlib import Path

from hubbound.files.jsontext import Document
from hubbound.provider.site import Finding, Site


class Quirk:
    """A provider without surprises."""

    def files(self, site: Site) -> list[Path]:
        """The file to register in, then any that the registrations must move out of."""
        return [site.path]

    def commands_elsewhere(self, site: Site) -> list[str]:
        """Other files' commands that run only if this file has its required keys."""
        return []

    def woken(self, site: Site, before: Document) -> list[str]:
        """Other people's commands that would start to run once the required keys are set."""
        return []

    def findings(self, site: Site, before: Document, after: Document) -> Iterator[Finding]:
        """What the user should know about the config as it is after a change."""
        return iter(())
