"""A program for the host to run, and what came of it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .loader import Importer

    Pieces = list[bytes | memoryview]

MB = 1024 * 1024
MAX_OUTPUT = MB
# Output past the limit is dropped, so that an exit status can still come. This much ends a hook.
_MAX_DROPPED = 64 * MB
# A hook may quote its input, and JSON spells one character with up to six.
_QUOTING = 6
#: The failure when the system refuses a value, such as one with a NUL, as a variable.
UNFIT_VALUE = "could not start: a value of the event fits no variable"


class Process:
    """It ends after `timeout` seconds, or at `deadline` on the monotonic clock if that is first."""

    def __init__(
        self, argv: list[str], env: dict[str, str], stdin: Pieces, timeout: float, deadline: float
    ) -> None:
        self.argv = argv
        self.env = env
        self.stdin = stdin
        self.timeout = timeout
        self.deadline = deadline
        #: Where it starts, if not in the dispatcher's own folder.
        self.folder = ""
        #: Whether a copy of this Python may run it, and where that keeps its bytecode, if anywhere.
        self.may_fork = False
        self.bytecode = ""
        #: Its artifact's parts, which that copy lets it import.
        self.parts: list[Importer] = []
        self.stdout = bytearray()
        self.stderr = bytearray()
        #: None if it did not exit by itself. `failure` then says why.
        self.status: int | None = None
        self.failure = ""
        #: It never started, for lack of memory, descriptors, processes or room for its variables.
        self.is_starved = False
        self.seconds = 0.0
        self._room = MAX_OUTPUT + _QUOTING * sum(map(len, stdin))

    @property
    def is_cut(self) -> bool:
        """Whether some of its output was dropped."""
        return self._room < 0

    def time_out(self, allowed: float) -> None:
        """Note that it has used up its seconds."""
        self.failure = f"timed out after {round(max(allowed, 0), 2):g} s"

    def take(self, chunk: bytes, buffer: bytearray) -> None:
        """Add output to `stdout` or `stderr`, as far as there is room."""
        # The reason for a block must not be crowded out by the other stream.
        if self._room >= 0 or not buffer:
            buffer += chunk
        self._room -= len(chunk)
        if self._room < -_MAX_DROPPED:
            self.failure = "printed more than 1 MB"
