"""Load the parts of the dispatcher, which a store has only if it needs them.

A part is the file `parts/KIND-HASH`, and no text with another hash is ever run in its name.
"""

from __future__ import annotations

import os
import sys

from . import loader
from .contract import DISPATCHER, PARTS
from .files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .loader import Core, Modules

#: The parts that the core imports, by their kind. HubBound fills this in when it writes the file.
NAMES: dict[str, str] = {}


def name_of(kind: str, text: bytes) -> str:
    """A part's name. Git may have converted its line endings."""
    from hashlib import sha256

    digest = sha256(text.replace(b"\r\n", b"\n")).hexdigest()
    return f"{kind}-{digest[:32]}"


def modules_of(store: str, name: str) -> Modules | None:
    """A part's modules, or None if it is missing or altered."""
    core = _core()
    if name not in core.parts and (modules := _read(core, store, name)):
        core.parts[name] = modules
    return core.parts.get(name)


def _read(core: Core, store: str, name: str) -> Modules | None:
    try:
        text = read_bytes(f"{store}/{PARTS}/{name}")
    except OSError:
        return None
    # Only a text that has passed the check below has bytecode under this name.
    cache = f"{core.bytecode}/{name}-{loader.key_of(text)}"
    modules: Modules | None = loader.kept_at(cache)
    if modules:
        return modules
    if name_of(name.partition("-")[0], text) != name:
        return None
    modules = loader.modules_in(text)
    if core.may_keep and loader.make_folder(core.bytecode):
        modules = loader.compiled(modules)
        loader.keep(modules, cache)
    return modules


def add(store: str, kind: str) -> bool:
    """Let the core import one of its parts. False if that is missing or altered."""
    modules = modules_of(store, NAMES[kind])
    _core().modules.update(modules or {})
    return modules is not None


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
        sys.meta_path.remove(core)
        for name in [name for name in sys.modules if name.partition(".")[0] == "hubbound"]:
            del sys.modules[name]
        new_loader = vars(sys.modules["__main__"])
        exec(text.partition(loader.HEADING)[0], new_loader)
        new_loader["start_from"](text, core.bytecode)  # which ends the process
    return False


def require(store: str, kind: str) -> None:
    """The same for a part without which no hook can run."""
    if not add_or_start_again(store, kind):
        raise ImportError(f"{PARTS}/{NAMES[kind]} is missing or altered")


def compile_all(store: str) -> None:
    """Keep the bytecode of every part that a store has."""
    if os.path.isdir(f"{store}/{PARTS}"):
        for name in os.listdir(f"{store}/{PARTS}"):
            modules_of(store, name)


def _core() -> Core:
    core = sys.meta_path[0]
    assert isinstance(core, loader.Core)
    return core
