"""Start the dispatcher from its file, in which a heading stands before each module.

The launcher runs this text first. Compiled modules are kept under the hash of their whole file, so
bytecode is never used for other text than it was made from. During an upgrade, an earlier release
may call `start`, `start_on_windows` or `start_from`, so their parameters must stay.
"""

from __future__ import annotations

import _imp
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType
    from typing import Any

    #: The names of all the modules, and those that every event needs in the order of their import.
    Kept = tuple[list[str], list[tuple[str, CodeType | None]]]

HEADING = b"\n### module "
#: Given in place of a provider, this compiles the store and answers no event.
COMPILE = "--compile"
_PACKAGE = "hubbound.runtime"


class Importer:
    """Imports the modules in the dispatcher or in a part. The packages above them are empty.

    Each is compiled once, and kept beside `cache` if that may be written.
    """

    def __init__(self, text: bytes, cache: str, may_keep: bool, names: list[str] | None) -> None:
        self.text = text
        self.cache = cache
        self.may_keep = may_keep
        self._sources = {} if names else _sources_in(text)
        self.names = names or list(self._sources)
        self.imported: list[tuple[str, CodeType | None]] = []

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_package = name not in self.names
        if is_package and not any(each.startswith(name + ".") for each in self.names):
            return None
        # Importing importlib.machinery for this class would cost a millisecond.
        make_spec: type[ModuleSpec] = type(sys.__spec__)
        return make_spec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        code = None
        if module.__name__ in self.names:
            code = self.code_of(module.__name__)
            exec(code, vars(module))
        self.imported.append((module.__name__, code))

    def code_of(self, name: str) -> CodeType:
        """A module's code."""
        path = f"{self.cache}.{name}"
        code: CodeType | None = kept_at(path)
        if code is None:
            self._sources = self._sources or _sources_in(self.text)
            code = compile(self._sources[name], name, "exec", optimize=2)
            if self.may_keep:
                keep(code, path)
        return code


class Core(Importer):
    """The dispatcher's own importer, which stands first in `sys.meta_path`."""

    def __init__(self, text: bytes, cache: str, may_keep: bool, names: list[str] | None) -> None:
        super().__init__(text, cache, may_keep, names)
        #: The importer of each part that has been read.
        self.parts: dict[str, Importer] = {}
        sys.meta_path.insert(0, self)
        sys.modules[f"{_PACKAGE}.loader"] = sys.modules["__main__"]


def start(text: bytes, cache: str, kept: Kept | None) -> None:
    """Answer one event. `kept` is what was found at `cache`, if anything."""
    store, _, provider = sys.argv[1:4]
    # A system store holds its own bytecode, which is written only when an administrator asks.
    is_in_store = cache.rpartition("/bytecode/")[0] == store.rstrip("/")
    may_keep = provider == COMPILE or not is_in_store
    names, usual = kept or (None, [])
    core = Core(text, cache, may_keep, names)
    if sys.platform == "win32":
        _module("parts").require(store, "windows")
    _preload(usual)
    main = _module("main").main
    if may_keep and not kept:
        # compile() passes this module's `annotations` on, so no event need import __future__.
        own = text.partition(HEADING)[0].replace(b"\nfrom __future__", b"\n#")
        keep((compile(own, "loader", "exec", optimize=2), (core.names, core.imported)), cache)
    main(*sys.argv[1:])


def _preload(usual: list[tuple[str, CodeType | None]]) -> None:
    """Python's own import machinery would take as long as the modules themselves."""
    for name, code in usual:
        if name in sys.modules:
            continue
        package, _, own_name = name.rpartition(".")
        module = sys.modules[name] = type(sys)(name)
        module.__package__ = package
        if package:
            setattr(sys.modules[package], own_name, module)
        if code:
            exec(code, vars(module))
        else:
            module.__path__ = []


def start_on_windows(text: bytes) -> None:
    """What `run` does in its own lines of Python. A batch file has room for only one."""
    if sys.version_info < (3, 8):  # noqa: UP036
        sys.exit("hubbound: " + sys.executable + " is older than 3.8")
    names = ("hb_store", "hb_state", "hb_trusted")
    store, state, trusted = (os.environ.pop(name).replace("\\", "/") for name in names)
    if trusted == os.devnull:  # a system store
        trusted = store.rstrip("/")
    project, in_a_project, _ = store.rpartition("/.hubbound/")
    if in_a_project and _is_inside(state, project):  # its settings may have set USERPROFILE
        state = trusted = os.devnull
    provider, trigger, *_ = [*sys.argv[1:], ""]
    sys.argv[1:] = [store, state, provider, trigger, sys.executable, ""]
    try:
        start_from(text, f"{trusted}/bytecode")
    except Exception as error:
        sys.stderr.write(f"hubbound: {error!r}\n")
    sys.exit(201)


def start_from(text: bytes, bytecode: str) -> None:
    """Look for the dispatcher's bytecode in a folder, and answer the event."""
    cache = f"{bytecode}/{key_of(text)}"
    _, kept = kept_at(cache) or (None, None)
    start(text, cache, kept)


def _is_inside(path: str, folder: str) -> bool:
    path, folder = (os.path.normcase(os.path.realpath(each)) for each in (path, f"{folder}/"))
    return path.startswith(folder + os.sep)


def _module(name: str) -> ModuleType:
    __import__(f"{_PACKAGE}.{name}")
    return sys.modules[f"{_PACKAGE}.{name}"]


def unload() -> None:
    """Take the dispatcher's importers and modules out of this process."""
    sys.meta_path[:] = [each for each in sys.meta_path if not isinstance(each, Importer)]
    for name in [name for name in sys.modules if name.partition(".")[0] == "hubbound"]:
        del sys.modules[name]


def _sources_in(text: bytes) -> dict[str, bytes]:
    sources = {}
    for section in text.split(HEADING)[1:]:
        heading, _, source = section.partition(b"\n")
        sources[heading.decode().strip()] = source
    return sources


def key_of(text: bytes) -> str:
    """A name for what this Python compiles from a text. The launcher `run` makes the same."""
    return f"{_imp.source_hash(sys.hexversion, text).hex()}.{sys.implementation.cache_tag}"


def read(path: str) -> bytes:
    """A file's bytes."""
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def kept_at(path: str) -> Any:
    """What `keep` has written, or None."""
    try:
        return marshal.loads(read(path))
    except Exception:
        return None


def keep(value: Any, path: str) -> None:
    """Write bytecode in one step. A failure is passed over, since events then only take longer."""
    if path.startswith(f"{os.devnull}/"):
        return
    folder = os.path.dirname(path)
    temporary = f"{path}.{os.getpid()}"
    try:
        for private in (os.path.dirname(folder), folder):
            os.makedirs(private, 0o700, exist_ok=True)
        with open(temporary, "wb") as file:
            marshal.dump(value, file)
        os.replace(temporary, path)
        # Each is of an event that was killed, or of one that is about to keep the same value.
        files = [f"{folder}/{name}".rpartition(".") for name in os.listdir(folder)]
        leftovers = [f"{path}.{pid}" for stem, _, pid in files if stem == path and pid.isdigit()]
    except OSError:
        leftovers = [temporary]
    for leftover in leftovers:
        try:
            os.unlink(leftover)
        except OSError:
            pass
