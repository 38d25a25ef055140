"""Run a Python hook that needs no packages in a forked copy of the dispatcher.

That spares it the start of a Python.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import builtins
import gc
import os
import sys

# These are importlib's own classes. Importing them from there would cost a millisecond.
from _frozen_importlib_external import PathFinder, SourceFileLoader

from .. import loader

assert sys.platform != "win32"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType
    from typing import Any, NoReturn

    from ..process import Process

_LOADED_AT_THE_START = ("__main__", "abc", "codecs", "encodings", "io", "os", "stat")


def fork(process: Process, ends: tuple[int, int, int], descriptors: int) -> int:
    """Start a hook on the ends of three pipes. It inherits no other of the first `descriptors`."""
    os.stat(process.argv[0])
    pid = os.fork()
    if not pid:
        _become_a_hook(process, ends, descriptors)
        _run_script(process)
    try:  # it does the same, but may have to be ended before it has
        os.setpgid(pid, pid)
    except OSError:
        pass
    return pid


def _become_a_hook(process: Process, ends: tuple[int, int, int], descriptors: int) -> None:
    try:
        if process.folder:
            os.chdir(process.folder)
        os.setpgid(0, 0)
        _signal.set_wakeup_fd(-1)
        for number in (_signal.SIGTERM, _signal.SIGHUP, _signal.SIGCHLD):
            _signal.signal(number, _signal.SIG_DFL)
        _signal.signal(_signal.SIGINT, _signal.default_int_handler)
        for number, end in enumerate(ends):
            os.dup2(end, number)
        os.closerange(3, descriptors)
    except BaseException:  # the copy must never go on as a second dispatcher
        os._exit(1)


def _run_script(process: Process) -> NoReturn:
    """Become `python3 -I -S PATH`, but with the script's folder on the path, and end as it does."""
    path = process.argv[0]
    status: Any = 1
    try:
        _start_afresh(path, process.env)
        streams = [sys.stdout, sys.stderr]  # the hook may put others in their place
        own = OwnModules(path, process.bytecode)
        sys.meta_path.insert(sys.meta_path.index(PathFinder), own)
        for part in process.parts:
            sys.meta_path.insert(0, part)
            __import__("hubbound")  # by this a guard knows that it has its part
        status = _run(own, path)
        own.keep()
        if status in (None, 0, 2) and _leaves_nothing_to_finish():
            for stream in (sys.stdout, sys.stderr, *streams):
                stream.flush()
            os._exit(status or 0)  # tearing Python down would take as long as a small hook
    finally:  # nothing else may reach the dispatcher's own handlers
        sys.exit(status)


def _run(own: OwnModules, path: str) -> object:
    """What the script gives to `sys.exit`."""
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = path
    main.__loader__ = SourceFileLoader("__main__", path)
    vars(main).update(__builtins__=builtins, __cached__=None, __annotations__={})
    try:
        exec(own.code_of(path), vars(main))
    except SystemExit as end:
        return end.code
    except BaseException as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals is globals():
            frames = frames.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        return 1
    return None


def _leaves_nothing_to_finish() -> bool:
    """No thread, no exit handler, and no open file or other object that has a finalizer."""
    if "threading" in sys.modules or "atexit" in sys.modules:
        return False
    objects = gc.get_objects()
    kinds = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    if any(kind.__module__ != "_io" for kind in kinds):
        return False
    try:
        return not kinds or all(each.closed for each in objects if type(each) in kinds)
    except ValueError:  # a stream that was detached from its buffer
        return False


def _start_afresh(path: str, env: dict[str, str]) -> None:
    for name in set(os.environ) - set(env):
        del os.environ[name]
    os.environ.update({name: value for name, value in env.items() if os.environ.get(name) != value})
    # The dispatcher's streams may be of another kind than these pipes, or closed.
    sys.stdin = _stream(0, "r", -1, "surrogateescape")
    sys.stdout = _stream(1, "w", -1, "surrogateescape")
    sys.stderr = _stream(2, "w", 1, "backslashreplace")
    vars(sys).update(__stdin__=sys.stdin, __stdout__=sys.stdout, __stderr__=sys.stderr)
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    loader.unload()
    # The hook may have modules of its own with the names of some that the dispatcher has loaded.
    own = {name.partition(".")[0] for name in os.listdir(os.path.dirname(path))}
    hidden = own.difference(_LOADED_AT_THE_START, sys.builtin_module_names)
    for name in [name for name in sys.modules if name.partition(".")[0] in hidden]:
        del sys.modules[name]
    sys.argv[:] = [path]
    sys.dont_write_bytecode = True
    sys.path.insert(0, os.path.dirname(path))
    gc.freeze()  # from here on, the collector sees only the hook's objects
    gc.enable()


def _stream(number: int, mode: str, buffering: int, errors: str) -> Any:
    return open(number, mode, buffering, "utf-8", errors, "\n", closefd=False)


class OwnModules:
    """Python's usual finder, with one file of bytecode for all the modules beside a script.

    Each piece of bytecode is kept with the hash of its text, so it is never used for other text.
    """

    def __init__(self, script: str, bytecode: str) -> None:
        self.folder = os.path.dirname(script)
        self.cache = bytecode and f"{bytecode}/hook-{loader.key_of(os.fsencode(script))}"
        self.codes: dict[str, tuple[str, CodeType]] = loader.kept_at(self.cache) or {}
        self.has_compiled = False

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        source = spec and spec.loader
        if isinstance(source, SourceFileLoader) and source.path.startswith(f"{self.folder}/"):
            vars(source)["get_code"] = lambda _: self.code_of(source.path)
        return spec

    def code_of(self, path: str) -> CodeType:
        """A file's code."""
        text = loader.read(path)
        key = loader.key_of(text)
        if path not in self.codes or self.codes[path][0] != key:
            self.codes[path] = key, compile(text, path, "exec", dont_inherit=True)
            self.has_compiled = True
        return self.codes[path][1]

    def keep(self) -> None:
        """Save what had to be compiled, if it can be."""
        if self.cache and self.has_compiled:
            loader.keep(self.codes, self.cache)
