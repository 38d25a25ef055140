"""Switch an artifact off for this user, outside the repository."""

from pathlib import Path

import msgspec

from hubbound.files.transaction import remove_empty, write_file
from hubbound.runtime.state import disabled_names, paused_until, switch_folder
from hubbound.store.store import Store


def disabled_in(store: Store) -> set[str]:
    """The artifacts of a store that this user has switched off."""
    if store.is_managed:
        return set()
    return disabled_names(list(map(str, store.machine.states)), store.identity)


def disabled_until(store: Store, name: str) -> float:
    """When a disabled artifact comes back by itself, or 0 if it does not."""
    return max(paused_until(str(state), store.identity, name) for state in store.machine.states)


def set_enabled(store: Store, name: str, enabled: bool, until: float = 0) -> None:
    """Make or remove the file whose presence switches an artifact off.

    One that ends by itself has another name, since the launcher and 0.1.0 cannot tell the time.
    """
    states = store.machine.states
    folders = [Path(switch_folder(str(state), store.identity)) for state in states]
    current = None
    if not enabled and until:
        current = folders[0] / f"{name}.until"
        write_file(current, msgspec.json.encode({"format": 1, "until": until}) + b"\n")
    elif not enabled:
        current = folders[0] / f"{name}.off"
        write_file(current, b'{"format": 1}\n')
    switches = [folder / f"{name}.{ending}" for folder in folders for ending in ("off", "until")]
    for path in switches:
        if path == current or not path.exists():
            continue
        path.unlink()
        remove_empty(
            inner for inner in path.parents if any(state in inner.parents for state in states)
        )
