"""What the formats have in common that put entries into one file among the user's."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hubbound.provider.config_file import ConfigFile, Share
from hubbound.provider.formats.quirk import Quirk
from hubbound.provider.launcher import SIGNATURE
from hubbound.provider.registration import Registration

# The keys by which an entry is kept to some tools. The second is Vibe's.
MATCHERS = ("matcher", "match")


class SharedFile:
    """The part of a `ConfigFormat` that does not depend on the file's language."""

    def __init__(self, quirk: Quirk) -> None:
        self.quirk = quirk

    def shares(self, file: ConfigFile, wanted: list[Registration]) -> Iterator[Share]:
        return self.quirk.shares(file, wanted)

    def origin(self, file: ConfigFile, share: Path) -> Path:
        return self.quirk.origin(file, share)

    def may_hold_ours(self, data: bytes) -> bool:
        return all(word.encode() in data for word in SIGNATURE)


def registration_of(file: ConfigFile, event: str, entry: dict[str, Any]) -> Registration | None:
    """What a flat entry registers, if it is this store's."""
    config = file.adapter.config
    command = entry.get(config.command_key)
    trigger = file.launcher.trigger_of(command)
    if trigger is None:
        return None
    timeout = entry.get(config.timeout_key, 0)
    matcher = next((entry[key] for key in MATCHERS if key in entry), None)
    return Registration(trigger, event, str(command), matcher, timeout)


def entry_for(file: ConfigFile, registration: Registration, old: dict[str, Any]) -> dict[str, Any]:
    """A flat entry. It keeps the keys that somebody added to the old one."""
    config = file.adapter.config
    entry = {key: value for key, value in old.items() if key not in MATCHERS}
    if config.typed:
        entry["type"] = "command"
    if registration.matcher:
        entry["matcher"] = registration.matcher
    entry[config.command_key] = registration.command
    entry[config.timeout_key] = registration.timeout
    return entry


def own_keys(file: ConfigFile) -> list[str]:
    """The keys that HubBound writes in a flat entry. Any other key there is the user's."""
    config = file.adapter.config
    keys = [config.command_key, config.timeout_key]
    if config.typed:
        keys.append("type")
    if not config.fixed_timeout:
        keys.append("matcher")
    return keys


def names_for(file: ConfigFile, trigger: str) -> dict[str, str]:
    """The keys by which an agent names an entry, where it would otherwise quote the command."""
    config = file.adapter.config
    names = {config.name_key: f"hubbound-{file.scope}-{trigger}"}
    names[config.status_key] = "HubBound hooks"
    return {key: name for key, name in names.items() if key}
