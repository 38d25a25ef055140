"""Tell the user what does not work in other agents that load a provider's config."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from hubbound.provider.adapter import Home
from hubbound.provider.catalog import is_in_use
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding


def guest_findings(config_file: ConfigFile, covered: Collection[str]) -> Iterator[Finding]:
    """A note for each other agent in use that loads this config.

    `covered` are the providers that have each of this config's hooks in their own.
    """
    adapter = config_file.adapter
    for guest in adapter.guests:
        if config_file.scope not in guest.notes or guest.provider in covered:
            continue
        # It is detected as an agent with an adapter would be.
        stand_in = replace(adapter, home=Home(guest.home), detect=guest.detect)
        if is_in_use(stand_in, config_file.machine):
            text, fix = guest.notes[config_file.scope]
            message = f"{guest.title} also loads {config_file.name}, {text}"
            yield Finding(adapter.name, "note", message, fix)
