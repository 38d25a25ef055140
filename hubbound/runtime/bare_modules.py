"""Import the modules that lie beside a forked hook, from one file of bytecode for them all.

Each piece of bytecode is kept with the hash of its text, so it is never used for other text.
"""

from __future__ import annotations

import _imp
import marshal
import os
import sys

from .files import replace_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType


class OwnModules:
    """Finds plain modules and packages under a script's folder, and leaves the rest to Python."""

    def __init__(self, script: str, cache: str) -> None:
        self.folder = os.path.dirname(script)
        key = _imp.source_hash(sys.hexversion, os.fsencode(script)).hex()
        self.file = cache and f"{cache}/hook-{key}.{sys.implementation.cache_tag}"
        self.has_compiled = False
        try:
            self.codes: dict[str, tuple[bytes, CodeType]] = marshal.loads(_read(self.file))
        except (OSError, ValueError, EOFError, TypeError):
            self.codes = {}

    def find_spec(self, name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        folder = next(iter(path or sys.path), "")
        is_ours = f"{folder}/".startswith(f"{self.folder}/")
        if not is_ours or _imp.is_builtin(name) or _imp.is_frozen(name):
            return None
        stem = f"{folder}/{name.rpartition('.')[2]}"
        for file in (f"{stem}/__init__.py", f"{stem}.py"):
            if os.access(file, os.F_OK):
                make_spec: type[ModuleSpec] = type(sys.__spec__)
                spec = make_spec(name, self, origin=file)  # type: ignore[arg-type]
                if file != f"{stem}.py":
                    spec.submodule_search_locations = [stem]
                return spec
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = type(sys)(spec.name)
        module.__file__ = spec.origin
        return module

    def exec_module(self, module: ModuleType) -> None:
        exec(self.code_of(str(module.__file__)), vars(module))

    def code_of(self, path: str) -> CodeType:
        """A file's code."""
        text = _read(path)
        digest = _imp.source_hash(sys.hexversion, text)
        if path not in self.codes or self.codes[path][0] != digest:
            self.codes[path] = digest, compile(text, path, "exec", dont_inherit=True)
            self.has_compiled = True
        return self.codes[path][1]

    def keep(self) -> None:
        """Save what had to be compiled, if it can be."""
        try:
            if self.file and self.has_compiled:
                replace_file(self.file, marshal.dumps(self.codes))
        except OSError:
            pass


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()
