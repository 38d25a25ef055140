"""Switch an artifact off for this user, outside the repository."""

import os
from pathlib import Path

from hubbound.files.transaction import remove_empty, write_file
from hubbound.install.store import Store
from hubbound.runtime.state import disabled_names, switch_folder


def disabled_in(store: Store) -> set[str]:
    """The artifacts of a store that this user has switched off."""
    return disabled_names(str(store.machine.state), os.path.realpath(store.path))


def set_enabled(store: Store, name: str, enabled: bool) -> None:
    """Make or remove the file whose presence switches an artifact off."""
    state = store.machine.state
    path = Path(switch_folder(str(state), os.path.realpath(store.path)), f"{name}.off")
    if not enabled:
        write_file(path, b'{"format": 1}\n')
    elif path.exists():
        path.unlink()
        remove_empty(folder for folder in path.parents if state in folder.parents)
