"""What earlier releases wrote into stores and configs.

A store's own record cannot vouch for its files, since whoever alters them can alter it too.
`make generate` writes released.json from the stores that are pinned under tests/released/.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hubbound.artifact.manifest import Hook, ToolKind
from hubbound.provider.adapter import Adapter, Scope, Tool
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.registration import Registration, wanted_registrations

FILE = Path(__file__).with_name("released.json")


class ReleasedProvider(msgspec.Struct, frozen=True):
    """A built-in adapter, as far as its table and its entries depended on it."""

    #: The fingerprint of its table.
    table: str
    triggers: list[str]
    tools: dict[str, ToolKind]


class ReleasedVersion(msgspec.Struct, frozen=True):
    """One version of HubBound."""

    #: For each scope, the fingerprints of the launcher, the dispatcher and the files beside them.
    files: dict[Scope, dict[str, str]]
    providers: dict[str, ReleasedProvider]
    #: The digests of its built-in artifacts.
    artifacts: dict[str, str]


@cache
def releases() -> dict[str, ReleasedVersion]:
    """Every earlier release, by its version."""
    return msgspec.json.decode(FILE.read_bytes(), type=dict[str, ReleasedVersion])


def released_registrations(file: ConfigFile, hooks: list[Hook]) -> Iterator[list[Registration]]:
    """The entries that 0.1.0 wrote for some hooks: by its own adapter, or by the user's."""
    adapters = [file.adapter]
    if released := releases()["0.1.0"].providers.get(file.adapter.name):
        events = {t: e for t, e in file.adapter.events.items() if t in released.triggers}
        tools = {name: Tool(kind) for name, kind in released.tools.items()}
        adapters.append(replace(file.adapter, events=events, tools=tools))
    for adapter in adapters:
        yield wanted_registrations(adapter, file.launcher.plain, hooks, only_known_tools=True)


def tools_classified_since(adapter: Adapter) -> list[str]:
    """The tools of an adapter that 0.1.0 did not know."""
    released = releases()["0.1.0"].providers.get(adapter.name)
    if released is None:
        return []
    return [name for name in adapter.tools if name not in released.tools]
