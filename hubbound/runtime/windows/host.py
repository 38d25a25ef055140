"""All that the dispatcher asks of Windows. It has the names that `posix.host` has."""

from __future__ import annotations

import _winapi
import marshal
import msvcrt
import os
import subprocess
import sys
from threading import Thread
from time import monotonic, sleep

from ..process import UNFIT_VALUE
from .programs import command_for, without_colours

assert sys.platform == "win32"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, Any

    from ..process import Process

# py.exe and the python.exe of a virtual environment use 100 to 108 for their own failures.
STATUS_BASE = 200
MAX_VARIABLE = 32_767 - 1
# As many as Windows can wait for in one call.
MAX_AT_ONCE = 63
_SUSPENDED = 4
# Too little memory, of one kind or another.
_SHORTAGES = (8, 14, 1450, 1455)
_LOOK_EVERY_MS = 5
# Two bytes that serve as locks. They lie past any log, since a locked byte could not be read.
_LOCK = 1 << 30
_TURN_TO_WRITE = _LOCK + 1
_SECONDS_FOR_A_TURN = 2
_RESUME = """
import marshal, sys
text, cache, may_keep, parts, work, arguments = marshal.load(sys.stdin.buffer)
exec(text.partition(b"\\n### module ")[0])
core = Core(text, cache, may_keep, None)
for name, text, cache in parts:
    core.parts[name] = Importer(text, cache, may_keep, None)
    sys.meta_path.insert(1, core.parts[name])
__import__(work[0])
getattr(sys.modules[work[0]], work[1])(*arguments)
"""


def make_blocking(descriptor: int) -> None:
    """An agent's pipes always block here."""


def run_all(processes: list[Process]) -> None:
    """Run every process to its end, side by side."""
    waiting = processes[::-1]
    running: list[_Child] = []
    while waiting or running:
        while waiting and len(running) < MAX_AT_ONCE:
            _start(waiting.pop(), running)
        # Nothing can wait for a pipe to fill, so they are looked at in turn.
        has_moved = [child.drain() for child in running]
        if running and not any(has_moved):
            handles = [child.handle for child in running]
            _winapi.WaitForMultipleObjects(handles, False, _LOOK_EVERY_MS)
        running = [child for child in running if not child.is_over()]


def detach(work: Callable[..., None], *arguments: Any) -> None:
    """Do work in a second dispatcher, which gets this one's texts and none of its pipes."""
    import tempfile

    core: Any = sys.meta_path[0]
    parts = [(name, part.text, part.cache) for name, part in core.parts.items()]
    own = core.text, core.cache, core.may_keep, parts
    argv = [sys.executable, "-I", "-S", "-X", "utf8", "-c", _RESUME]
    nowhere = subprocess.DEVNULL
    # The agent's job may forbid leaving it.
    for leaving in (subprocess.CREATE_BREAKAWAY_FROM_JOB, 0):
        try:
            with tempfile.TemporaryFile() as order:
                order.write(marshal.dumps((*own, (work.__module__, work.__name__), arguments)))
                order.seek(0)
                flags = subprocess.CREATE_NO_WINDOW | leaving
                subprocess.Popen(
                    argv, stdin=order, stdout=nowhere, stderr=nowhere, creationflags=flags
                )
        except OSError:
            continue
        return


def open_log(path: str) -> int:
    """Open a private file to which many processes append.

    Under Wine an append is not one step, so they take turns. One that waits in vain still writes.
    """
    from .api import open_for_appending

    os.makedirs(os.path.dirname(path), exist_ok=True)
    descriptor = open_for_appending(path)
    deadline = monotonic() + _SECONDS_FOR_A_TURN
    while not _lock_byte(descriptor, _TURN_TO_WRITE) and monotonic() < deadline:
        sleep(0.002)
    return descriptor


def try_lock(descriptor: int) -> bool:
    """Lock an open file until it is closed, unless another process has."""
    return _lock_byte(descriptor, _LOCK)


def _lock_byte(descriptor: int, position: int) -> bool:
    os.lseek(descriptor, position, os.SEEK_SET)
    try:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    except OSError:
        return False
    return True


def _start(process: Process, running: list[_Child]) -> None:
    if not os.path.exists(process.argv[0]):
        process.failure = "has lost its entrypoint; run 'hubbound sync' to restore it"
        return
    try:
        running.append(_Child(process))
    except ValueError:
        process.is_starved = True
        process.failure = UNFIT_VALUE
    except LookupError as error:
        process.failure = f"needs {error}, which is not installed"
    except OSError as error:
        process.is_starved = error.winerror in _SHORTAGES
        process.failure = f"could not start: {error.strerror}"


class _Child:
    """A started process, in a job of its own so that its children die with it."""

    def __init__(self, process: Process) -> None:
        from .api import Job

        self.process = process
        self.started = monotonic()
        self.deadline = min(self.started + process.timeout, process.deadline)
        env = dict(process.env)
        line = command_for(process.argv, env)
        self.popen = subprocess.Popen(
            line,
            env=env,
            cwd=process.folder or None,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            # A console of its own keeps a hook from changing the code page of the agent's.
            creationflags=_SUSPENDED | subprocess.CREATE_NO_WINDOW,
        )
        self.handle = int(self.popen._handle)  # type: ignore[attr-defined]
        self.job = Job(self.handle)
        assert self.popen.stdin and self.popen.stdout and self.popen.stderr
        self.outputs = {self.popen.stdout: process.stdout, self.popen.stderr: process.stderr}
        Thread(target=self._feed, args=[self.popen.stdin], daemon=True).start()

    def _feed(self, pipe: IO[bytes]) -> None:
        try:
            with pipe:
                for piece in self.process.stdin:
                    rest = memoryview(piece)
                    while rest:
                        rest = rest[pipe.write(rest[:65536]) :]
        except OSError:  # a hook need not read its input
            pass

    def drain(self) -> bool:
        """Read what is in the output pipes now, and say whether there was anything."""
        has_moved = False
        for pipe, buffer in self.outputs.items():
            try:
                size = _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()), 0)[0]
            except OSError:  # it has been closed
                continue
            if size:
                self.process.take(pipe.read(int(size)), buffer)
                has_moved = True
        return has_moved

    def is_over(self) -> bool:
        """Collect the result if the program has ended, or end it if it is past a limit.

        Its exit counts, not the end of its output: a child may hold the pipes for ever.
        """
        process = self.process
        status = self.popen.poll()
        if status is None and monotonic() >= self.deadline:
            process.time_out(self.deadline - self.started)
        if status is not None:
            self.drain()
            process.status = status
            self.job.let_go()
        elif process.failure:
            self.job.end()
        else:
            return False
        process.seconds = monotonic() - self.started
        for pipe, buffer in self.outputs.items():
            pipe.close()
            buffer[:] = buffer.replace(b"\r\n", b"\n")
        process.stderr[:] = without_colours(process.stderr)
        return True
