"""Load the parts of the dispatcher, which a store has only if it needs them.

A part is the file `parts/KIND-HASH`, and no text with another hash is ever run in its name.
"""

from __future__ import annotations

import os
import sys

from . import loader
from .contract import BYTECODE, DISPATCHER, PARTS
from .files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .loader import Core, Importer

#: The parts that the core imports, by their kind. HubBound fills this in when it writes the file.
NAMES: dict[str, str] = {}


def name_of(kind: str, text: bytes) -> str:
    """A part's name. Git may have converted its line endings."""
    from hashlib import sha256

    digest = sha256(text.replace(b"\r\n", b"\n")).hexdigest()
    return f"{kind}-{digest[:32]}"


def is_part(name: str, text: bytes) -> bool:
    """Whether a text has the hash that a part's name gives."""
    return name_of(name.partition("-")[0], text) == name


def importer_of(store: str, name: str) -> Importer | None:
    """What imports a part's modules, or None if the part is missing or altered."""
    core = _core()
    if name not in core.parts and (importer := _read(core, store, name) or _borrow(store, name)):
        core.parts[name] = importer
    return core.parts.get(name)


def _borrow(store: str, name: str) -> Importer | None:
    """A worktree that was never synced has no parts of its own."""
    if os.path.exists(f"{store}/{DISPATCHER}"):
        return None
    from .worktrees import in_main_checkout

    return _read(_core(), in_main_checkout(store), name)


def _read(core: Core, store: str, name: str) -> Importer | None:
    try:
        text = read_bytes(f"{store}/{PARTS}/{name}")
    except OSError:
        return None
    # The names of its modules are kept here, and only once this very text has passed the check.
    cache = f"{os.path.dirname(core.cache)}/{name}-{loader.key_of(text)}"
    names = loader.kept_at(cache)
    if not names and not is_part(name, text):
        return None
    importer = loader.Importer(text, cache, core.may_keep, names)
    if core.may_keep and not names:
        loader.keep(importer.names, cache)
    return importer


def add(store: str, kind: str) -> bool:
    """Let the core import one of its parts. False if that is missing or altered."""
    importer = importer_of(store, NAMES[kind])
    if importer and importer not in sys.meta_path:
        sys.meta_path.insert(1, importer)
    return importer is not None


def add_or_start_again(store: str, kind: str) -> bool:
    """The same, before the payload is read. If an upgrade took the part, its dispatcher answers."""
    if add(store, kind):
        return True
    core = _core()
    try:
        text = read_bytes(f"{store}/{DISPATCHER}")
    except OSError:
        return False
    if text != core.text:
        loader.unload()
        new_loader = vars(sys.modules["__main__"])
        exec(text.partition(loader.HEADING)[0], new_loader)
        new_loader["start_from"](text, os.path.dirname(core.cache))  # which ends the process
    return False


def require(store: str, kind: str) -> None:
    """The same for a part without which no hook can run."""
    if not add_or_start_again(store, kind):
        raise ImportError(f"{PARTS}/{NAMES[kind]} is missing or altered")


def compile_all(store: str) -> None:
    """Keep the bytecode of every module in a store, for all who can read the store."""
    importers: list[Importer | None] = [_core()]
    if os.path.isdir(f"{store}/{PARTS}"):
        importers += [importer_of(store, name) for name in os.listdir(f"{store}/{PARTS}")]
    for importer in filter(None, importers):
        for name in importer.names:
            importer.code_of(name)
    if os.path.isdir(f"{store}/{BYTECODE}"):
        os.chmod(f"{store}/{BYTECODE}", 0o755)


def _core() -> Core:
    core = sys.meta_path[0]
    assert isinstance(core, loader.Core)
    return core
