"""The points at which a provider may need code besides its adapter."""

from collections.abc import Iterator
from pathlib import Path

from hubbound.files.jsontext import Document
from hubbound.provider.config_file import ConfigFile, Share
from hubbound.provider.finding import Finding
from hubbound.provider.registration import Registration


class Quirk:
    """A provider without surprises."""

    def shares(self, config_file: ConfigFile, wanted: list[Registration]) -> Iterator[Share]:
        """The files to register in, and any that the registrations must move out of."""
        yield Share(config_file, wanted)

    def origin(self, config_file: ConfigFile, share: Path) -> Path:
        """The path of the config that a share belongs to, in whichever folder that is."""
        return share

    def hidden(self, config_file: ConfigFile) -> list[str]:
        """The hooks in other files that would stop once this one is created."""
        return []

    def surroundings(
        self, config_file: ConfigFile, wanted: list[Registration]
    ) -> Iterator[Finding]:
        """What the agent's other files mean for these registrations."""
        return iter(())

    def commands_elsewhere(self, config_file: ConfigFile) -> list[str]:
        """Other files' commands that run only if this file has its required keys."""
        return []

    def woken(self, config_file: ConfigFile, before: Document) -> list[str]:
        """Other people's commands that would start to run once the required keys are set."""
        return []

    def findings(
        self, config_file: ConfigFile, before: Document, after: Document
    ) -> Iterator[Finding]:
        """What the user should know about the config as it is after a change."""
        return iter(())

    def needs_the_root(self, config_file: ConfigFile) -> bool:
        """Whether the agent reads this file only when it starts in the project root."""
        return config_file.facts.root_only
