"""Run processes side by side, each with its own input, time limit and output limit."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import posix
import select
from time import monotonic

from .system import interpreter

TYPE_CHECKING = False
if TYPE_CHECKING:
    Pieces = list[bytes | memoryview]

MAX_OUTPUT = 1024 * 1024
# Three pipes each must fit in the 256 descriptors that macOS allows a process.
MAX_AT_ONCE = 64
# Python ignores these, and a hook would inherit that.
_RESTORED_SIGNALS = (_signal.SIGPIPE, _signal.SIGXFSZ)


class Process:
    """One program to run and, afterwards, what came of it."""

    def __init__(self, path: str, env: dict[bytes, bytes], stdin: Pieces, timeout: float):
        self.path = path
        self.env = env
        self.unsent = [memoryview(part) for part in stdin]
        self.timeout = timeout
        self.stdout = bytearray()
        self.stderr = bytearray()
        self.status: int | None = None
        self.failure = ""  # why there is no exit status
        self.seconds = 0.0
        self.pid = 0
        self.started = 0.0
        self.input_pipe = -1
        self.output_pipes: dict[int, bytearray] = {}

    def start(self) -> None:
        """Start the program in a process group of its own, so that its children die with it."""
        self.started = monotonic()
        (child_in, self.input_pipe), (out, child_out) = posix.pipe(), posix.pipe()
        err, child_err = posix.pipe()
        self.output_pipes = {out: self.stdout, err: self.stderr}
        ends = (child_in, child_out, child_err)
        try:
            self.pid = self._spawn(ends)
        except OSError as error:
            self.failure = _why_not_started(self.path, error)
        for end in ends:
            posix.close(end)
        for pipe in (self.input_pipe, out, err):
            posix.set_blocking(pipe, False)

    def _spawn(self, ends: tuple[int, int, int]) -> int:
        actions = [(posix.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(ends)]

        def spawn(*argv: str) -> int:
            return posix.posix_spawn(
                argv[0],
                argv,
                self.env,
                file_actions=actions,
                setpgroup=0,
                setsigdef=_RESTORED_SIGNALS,
            )

        try:
            return spawn(self.path)
        except PermissionError:  # git or a mount dropped the mode: follow the #! line ourselves
            return spawn(*interpreter(first_line(self.path)), self.path)

    def feed(self) -> None:
        """Write as much input as the pipe takes now."""
        try:
            while self.unsent:
                sent = posix.write(self.input_pipe, self.unsent[0])
                self.unsent[0] = self.unsent[0][sent:]
                if not self.unsent[0]:
                    del self.unsent[0]
        except BlockingIOError:
            return
        except BrokenPipeError:  # a hook need not read its input
            pass
        posix.close(self.input_pipe)
        self.input_pipe = -1

    def drain(self, pipe: int) -> None:
        """Read what is in one output pipe now."""
        buffer = self.output_pipes[pipe]
        while len(self.stdout) + len(self.stderr) <= MAX_OUTPUT:
            try:
                chunk = posix.read(pipe, 65536)
            except BlockingIOError:
                return
            if not chunk:
                del self.output_pipes[pipe]
                posix.close(pipe)
                return
            buffer += chunk
        self.failure = "printed more than 1 MB"

    def is_over(self) -> bool:
        """Collect the result if the program has ended, or end it if it is past a limit.

        Its exit counts, not the end of its output: a child may hold the pipes for ever.
        """
        if self.pid:
            ended, status = posix.waitpid(self.pid, posix.WNOHANG)
            if ended:
                self._collect(status)
            elif self.failure or monotonic() >= self.started + self.timeout:
                self.failure = self.failure or f"timed out after {self.timeout:g} s"
                self.kill()
            else:
                return False
        self.seconds = monotonic() - self.started
        for pipe in (self.input_pipe, *self.output_pipes):
            if pipe >= 0:
                posix.close(pipe)
        return True

    def _collect(self, status: int) -> None:
        for pipe in list(self.output_pipes):
            self.drain(pipe)
        if posix.WIFSIGNALED(status):
            self.failure = self.failure or f"was killed by signal {posix.WTERMSIG(status)}"
        elif not self.failure:
            self.status = posix.WEXITSTATUS(status)

    def kill(self) -> None:
        """End the program's whole group."""
        try:
            if self.pid:
                posix.killpg(self.pid, _signal.SIGKILL)
        except OSError:
            pass


def run_all(processes: list[Process]) -> None:
    """Run every process to its end."""
    waiting = processes[::-1]
    running: list[Process] = []

    def abandon(*_: object) -> None:
        for process in running:
            process.kill()
        posix._exit(101)

    for number in (_signal.SIGTERM, _signal.SIGINT, _signal.SIGHUP):
        _signal.signal(number, abandon)
    # A child's exit writes a byte here, which wakes the wait below.
    alarm, bell = posix.pipe()
    posix.set_blocking(bell, False)
    _signal.signal(_signal.SIGCHLD, lambda *_: None)
    _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_signal.SIGCHLD])
    _signal.set_wakeup_fd(bell, warn_on_full_buffer=False)
    while waiting or running:
        while waiting and len(running) < MAX_AT_ONCE:
            running.append(waiting.pop())
            running[-1].start()
            running[-1].feed()
        if all(process.pid for process in running):
            _exchange(running, alarm)
        running[:] = [process for process in running if not process.is_over()]


def _exchange(running: list[Process], alarm: int) -> None:
    """Wait until a pipe is ready, a child exits or a time limit passes, and move the bytes."""
    readers = {pipe: process for process in running for pipe in process.output_pipes}
    writers = {process.input_pipe: process for process in running if process.input_pipe >= 0}
    patience = min(process.started + process.timeout for process in running) - monotonic()
    readable, writable, _ = select.select([alarm, *readers], writers, [], max(patience, 0))
    for pipe in writable:
        writers[pipe].feed()
    for pipe in readable:
        if pipe == alarm:
            posix.read(alarm, 4096)
        else:
            readers[pipe].drain(pipe)


def first_line(path: str) -> bytes:
    """A script's `#!` line, or nothing when the file cannot be read."""
    try:
        with open(path, "rb") as file:
            return file.readline(512)
    except OSError:
        return b""


def _why_not_started(path: str, error: OSError) -> str:
    if not posix.access(path, posix.F_OK):
        return "has lost its entrypoint; run 'hubbound sync' to restore it"
    if isinstance(error, FileNotFoundError):
        return f"needs {' '.join(interpreter(first_line(path)))}, which is not installed"
    return f"could not start: {error.strerror}"
