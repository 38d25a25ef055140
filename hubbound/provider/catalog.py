"""Load the adapters, and find out which agents are in use."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from hubbound.errors import HubBoundError, suggest
from hubbound.files.shape import convert
from hubbound.files.text import parse_toml, read_bytes
from hubbound.machine import Machine, data_folder
from hubbound.provider.adapter import Adapter


def load_adapters(machine: Machine) -> dict[str, Adapter]:
    """The built-in adapters and the user's, which replace one of the same name."""
    adapters = {}
    for folder in (data_folder("adapters"), machine.config / "adapters"):
        for path in sorted(folder.glob("[!.]*.toml")):
            name = machine.show(path)
            adapter = convert(parse_toml(read_bytes(path) or b"", name), Adapter, name)
            adapters[adapter.name] = adapter
    return dict(sorted(adapters.items()))


def choose(adapters: dict[str, Adapter], names: Iterable[str]) -> list[Adapter]:
    """The adapters with these names. `all` means every one."""
    names = [names] if isinstance(names, str) else names
    wanted = [part.strip().lower() for name in names for part in name.split(",")]
    for name in wanted:
        if name != "all" and name not in adapters:
            raise HubBoundError(f"there is no provider called {name}.", suggest(name, adapters))
    return [adapter for name, adapter in adapters.items() if name in wanted or "all" in wanted]


def user_folder(adapter: Adapter, machine: Machine) -> Path:
    """The agent's own folder, honouring the variable that moves it."""
    moved = machine.env.get(adapter.home.variable)
    return (
        machine.path(moved) / adapter.home.inside if moved else machine.home / adapter.home.default
    )


def is_in_use(adapter: Adapter, machine: Machine) -> bool:
    """Whether the agent is on this machine or in this project."""
    project, path = machine.project, machine.env.get("PATH", "")
    return (
        user_folder(adapter, machine).is_dir()
        or any(project and (project / sign).exists() for sign in adapter.detect.project)
        or any(shutil.which(program, path=path) for program in adapter.detect.programs)
    )
