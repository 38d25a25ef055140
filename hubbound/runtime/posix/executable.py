"""Let a hook start its own helpers, though a commit from Windows has left them without a mode."""

from __future__ import annotations

import os

from ..contract import RECEIPT
from ..files import read_json


def restore_modes(folder: str) -> None:
    """Make an artifact's other programs executable. Its entrypoints run without that."""
    inside = os.path.realpath(folder) + "/"
    try:
        receipt = read_json(f"{folder}/{RECEIPT}")
        entrypoints = [hook["entrypoint"] for hook in receipt["content"]]
        for name in receipt["executable"]:
            path = os.path.realpath(f"{folder}/{name}")
            if name not in entrypoints and path.startswith(inside) and not os.access(path, os.X_OK):
                os.chmod(path, 0o755)
    except (OSError, ValueError, LookupError, TypeError):  # then the hook says what it cannot start
        pass
