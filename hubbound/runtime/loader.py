"""Start the dispatcher from its one file, in which a heading stands before each module.

The launcher runs this part first. The compiled modules are kept in the user's state folder under
the hash of the whole file, so bytecode is never used for other text than it was made from.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType
    from typing import Any

    #: The modules that every event needs, each after those that it imports.
    Usual = list[tuple[str, CodeType]]

HEADING = b"\n### module "


class Importer:
    """Finds the package `runtime` in the dispatcher's text, and compiles each module once."""

    def __init__(self, text: bytes, cache: str) -> None:
        self.text = text
        self.cache = cache
        self.loaded: Usual = []
        self._sources: dict[str, bytes] = {}

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name.partition(".")[0] != "runtime":
            return None
        # Importing importlib.machinery for this class would cost a millisecond.
        make_spec: type[ModuleSpec] = type(sys.__spec__)
        return make_spec(name, self, is_package=name == "runtime")  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = f"{self.cache}.{module.__name__}"
        code = _kept(path)
        if code is None:
            code = self.compile(module.__name__)
            _keep(code, path)
        exec(code, vars(module))
        self.loaded.append((module.__name__, code))

    def compile(self, name: str) -> CodeType:
        if not self._sources:
            # compile() passes this module's `annotations` on, so no event imports __future__.
            text = self.text.replace(b"\nfrom __future__ import annotations\n", b"\n\n")
            self._sources["loader"], *parts = text.split(HEADING)
            for part in parts:
                heading, _, source = part.partition(b"\n")
                self._sources[heading.decode().strip()] = source
        return compile(self._sources[name], name, "exec", optimize=2)


def start(text: bytes, cache: str, usual: Usual | None) -> None:
    """Answer one event. `usual` is what was found at `cache`, if anything."""
    importer = Importer(text, cache)
    sys.meta_path.insert(0, importer)
    if usual:
        _preload(usual)
    else:
        __import__("runtime.main")
        _keep((importer.compile("loader"), importer.loaded), cache)
    sys.modules["runtime.main"].main(*sys.argv[1:])


def _preload(usual: Usual) -> None:
    """Python's own import machinery would take as long as the modules themselves."""
    package = sys.modules["runtime"] = type(sys)("runtime")
    package.__path__ = []
    for name, code in usual[1:]:
        module = sys.modules[name] = type(sys)(name)
        module.__package__ = "runtime"
        setattr(package, name.partition(".")[2], module)
        exec(code, vars(module))


def start_on_windows(text: bytes) -> None:
    """What `run` does in its own lines of Python. A batch file has room for only one."""
    import _imp

    if sys.version_info < (3, 8):  # noqa: UP036
        sys.exit("hubbound: " + sys.executable + " is older than 3.8")
    names = ("hb_store", "hb_state", "hb_trusted")
    store, state, trusted = (os.environ.pop(name).replace("\\", "/") for name in names)
    project, in_a_project, _ = store.rpartition("/.hubbound/")
    if in_a_project and _is_inside(state, project):  # its settings may have set USERPROFILE
        state = trusted = os.devnull
    sys.argv[1:] = [store, state, *sys.argv[1:], sys.executable, ""]
    key = _imp.source_hash(sys.hexversion, text).hex()
    cache = f"{trusted}/bytecode/{key}.{sys.implementation.cache_tag}"
    kept = _kept(cache)
    try:
        start(text, cache, kept and kept[1])
    except Exception as error:
        sys.stderr.write(f"hubbound: {error!r}\n")
    sys.exit(201)


def _is_inside(path: str, folder: str) -> bool:
    path, folder = (os.path.normcase(os.path.realpath(each)) for each in (path, f"{folder}/"))
    return path.startswith(folder + os.sep)


def _kept(path: str) -> Any:
    try:
        with open(path, "rb", buffering=0) as file:
            return marshal.loads(file.readall())
    except Exception:
        return None


def _keep(value: Any, path: str) -> None:
    """Never raises OSError: without its bytecode, an event only takes longer."""
    if path.startswith(f"{os.devnull}/"):  # a system store keeps nothing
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
        spare = [f"{path}.{pid}" for stem, _, pid in files if stem == path and pid.isdigit()]
    except OSError:
        spare = [temporary]
    for leftover in spare:
        try:
            os.unlink(leftover)
        except OSError:
            pass
