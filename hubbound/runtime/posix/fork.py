"""Run a Python hook that needs no packages, in a forked copy of the dispatcher."""

from __future__ import annotations

import builtins
import gc
import os
import sys
from _frozen_importlib_external import PathFinder, SourceFileLoader

from .own_modules import OwnModules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


_LOADED_AT_THE_START = ("__main__", "abc", "codecs", "encodings", "io", "os", "stat")


def run_script(path: str, env: dict[str, str], cache: str) -> NoReturn:
    """Become `python3 -I -S PATH`, but with the script's folder on the path, and end as it does."""
    status: Any = 1
    try:
        _start_afresh(path, env)
        streams = [sys.stdout, sys.stderr]  # the hook may put others in their place
        own = OwnModules(path, cache)
        del sys.meta_path[0]  # the dispatcher's
        sys.meta_path.insert(sys.meta_path.index(PathFinder), own)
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
        while frames and frames.tb_frame.f_code.co_filename.startswith("runtime."):
            frames = frames.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        return 1
    return None


def _leaves_nothing_to_finish() -> bool:
    """No thread, no exit handler, and no open file or other object that has a finalizer."""
    if "threading" in sys.modules or "atexit" in sys.modules:
        return False
    kinds = set(map(type, gc.get_objects()))
    return not any(hasattr(kind, "__del__") for kind in kinds)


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
    # The hook may have modules of its own with the names of some that the dispatcher has loaded.
    own = {name.partition(".")[0] for name in os.listdir(os.path.dirname(path))}
    hidden = {"runtime", *own.difference(_LOADED_AT_THE_START, sys.builtin_module_names)}
    for name in [name for name in sys.modules if name.partition(".")[0] in hidden]:
        del sys.modules[name]
    sys.argv[:] = [path]
    sys.dont_write_bytecode = True
    sys.path.insert(0, os.path.dirname(path))
    gc.freeze()  # from here on, the collector sees only the hook's objects
    gc.enable()


def _stream(number: int, mode: str, buffering: int, errors: str) -> Any:
    return open(number, mode, buffering, "utf-8", errors, "\n", closefd=False)
