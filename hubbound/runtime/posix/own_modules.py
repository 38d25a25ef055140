"""Import the modules that lie beside a forked hook, from one file of bytecode for them all.

Each piece of bytecode is kept with the hash of its text, so it is never used for other text.
"""

from __future__ import annotations

import _imp
import marshal
import os
import sys

# These are importlib's own classes. Importing them from there would cost a millisecond.
from _frozen_importlib_external import PathFinder, SourceFileLoader

from ..files import replace_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType


class OwnModules:
    """Python's usual finder, whose loaders for a script's folder keep their bytecode here."""

    def __init__(self, script: str, cache: str) -> None:
        self.folder = os.path.dirname(script)
        key = _imp.source_hash(sys.hexversion, os.fsencode(script)).hex()
        self.file = cache and f"{cache}/hook-{key}.{sys.implementation.cache_tag}"
        self.has_compiled = False
        try:
            self.codes: dict[str, tuple[bytes, CodeType]] = marshal.loads(_read(self.file))
        except (OSError, ValueError, EOFError, TypeError):
            self.codes = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        loader = spec and spec.loader
        if isinstance(loader, SourceFileLoader) and loader.path.startswith(f"{self.folder}/"):
            vars(loader)["get_code"] = lambda _: self.code_of(loader.path)
        return spec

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
