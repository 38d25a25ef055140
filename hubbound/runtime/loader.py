"""Start the dispatcher from its file, in which a heading stands before each module.

The launcher runs this text first. Compiled modules are kept under the hash of their whole file, so
bytecode is never used for other text than it was made from. An earlier release's launcher may
call `start` or `start_on_windows` during an upgrade, so their parameters must stay.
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

    #: Each module's source as text, or its marshalled code as bytes.
    Modules = dict[str, str | bytes]
    #: The names of the modules that every event imports, in their order, and all the modules.
    Kept = tuple[list[str], Modules]

HEADING = b"\n### module "
#: Given in place of a provider, this compiles the store and answers no event.
COMPILE = "--compile"
_PACKAGE = "hubbound.runtime"


class Importer:
    """Imports some modules. The packages above them are empty."""

    def __init__(self, modules: Modules) -> None:
        self.modules = modules
        self.imported: list[str] = []

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_package = name not in self.modules
        if is_package and not any(each.startswith(name + ".") for each in self.modules):
            return None
        # Importing importlib.machinery for this class would cost a millisecond.
        make_spec: type[ModuleSpec] = type(sys.__spec__)
        return make_spec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if name in self.modules:
            exec(_code_of(name, self.modules[name]), vars(module))
        self.imported.append(name)

    def preload(self, names: list[str]) -> None:
        """Import modules without Python's machinery, which would take as long as they do."""
        for name in names:
            if name in sys.modules:
                continue
            package, _, own_name = name.rpartition(".")
            module = sys.modules[name] = type(sys)(name)
            module.__package__ = package
            if name not in self.modules:
                module.__path__ = []
            if package:
                setattr(sys.modules[package], own_name, module)
            self.exec_module(module)


class Core(Importer):
    """The dispatcher's own importer, which stands first in `sys.meta_path`."""

    def __init__(self, text: bytes, bytecode: str, may_keep: bool, modules: Modules) -> None:
        super().__init__(modules)
        self.text = text
        #: The folder that holds the bytecode, and whether more may be written there.
        self.bytecode = bytecode
        self.may_keep = may_keep
        #: The modules of each part that has been read.
        self.parts: dict[str, Modules] = {}
        sys.meta_path.insert(0, self)
        sys.modules[f"{_PACKAGE}.loader"] = sys.modules["__main__"]


def start(text: bytes, cache: str, kept: Kept | None) -> None:
    """Answer one event. `kept` is what was found at `cache`, if anything."""
    store, _, provider = sys.argv[1:4]
    bytecode = os.path.dirname(cache)
    # A system store holds its own bytecode, which is written only when an administrator asks.
    is_in_store = os.path.dirname(bytecode) == store.rstrip("/")
    may_keep = provider == COMPILE or not is_in_store
    usual, modules = kept or ([], modules_in(text))
    keeps = not kept and may_keep and make_folder(bytecode, 0o755 if is_in_store else 0o700)
    if keeps:
        modules = compiled(modules)
    core = Core(text, bytecode, may_keep, dict(modules))
    if sys.platform == "win32":
        _module("parts").require(store, "windows")
    core.preload(usual)
    main = _module("main").main
    if keeps:
        # compile() passes this module's `annotations` on, so no event need import __future__.
        own = text.partition(HEADING)[0].decode().replace("\nfrom __future__", "\n#")
        keep((_code_of("loader", own), (core.imported, modules)), cache)
    main(*sys.argv[1:])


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


def modules_in(text: bytes) -> Modules:
    """The source of each module in the dispatcher or in a part."""
    modules: Modules = {}
    for section in text.decode().split(HEADING.decode())[1:]:
        heading, _, source = section.partition("\n")
        modules[heading.strip()] = source
    return modules


def compiled(modules: Modules) -> Modules:
    """The same modules as marshalled code, of which an event unpacks only what it needs."""
    return {name: marshal.dumps(_code_of(name, module)) for name, module in modules.items()}


def _code_of(name: str, module: str | bytes) -> CodeType:
    if isinstance(module, str):
        return compile(module, name, "exec", optimize=2)
    code: CodeType = marshal.loads(module)
    return code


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


def make_folder(folder: str, mode: int = 0o700) -> bool:
    """Make the folder for bytecode, and say whether it can be written."""
    if folder.startswith(f"{os.devnull}/"):
        return False
    try:
        for each in (os.path.dirname(folder), folder):
            os.makedirs(each, mode, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def keep(value: Any, path: str) -> None:
    """Write bytecode in one step. A failure is passed over, since events then only take longer."""
    folder = os.path.dirname(path)
    temporary = f"{path}.{os.getpid()}"
    try:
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
