"""Stop work whose cost cannot be known beforehand, such as a user's regular expression."""

from __future__ import annotations

import gc
import signal
import sys
from contextlib import contextmanager

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import NoReturn


class TooSlow(Exception):
    """The work used up its time."""


@contextmanager
def time_limit(seconds: float = 0.1) -> Iterator[None]:
    """Raise TooSlow in a block that computes for longer.

    Only a signal can stop `re`, and only the main thread gets signals. Others have no limit.
    """
    try:
        handler = signal.signal(_SIGNAL, _stop)
    except ValueError:
        yield
        return
    # In a large program, one collection could use up the time.
    collects = gc.isenabled()
    gc.disable()
    try:
        with _alarm(seconds):
            yield
    finally:
        signal.signal(_SIGNAL, handler)
        if collects:
            gc.enable()


if sys.platform == "win32":
    _SIGNAL = signal.SIGBREAK

    @contextmanager
    def _alarm(seconds: float) -> Iterator[None]:
        """`re` lets no Python thread run, so a timer of Windows itself calls C's `raise`."""
        from ctypes import CDLL, WinDLL, byref, c_void_p

        kernel = WinDLL("kernel32")
        timer = c_void_p()
        call = CDLL("ucrtbase")["raise"]
        # This clock also runs while the machine is busy with something else.
        due = round(1000 * max(seconds, min(10 * seconds, 3)))
        kernel.CreateTimerQueueTimer(byref(timer), None, call, c_void_p(_SIGNAL), due, 0, 0)
        try:
            yield
        finally:
            wait_for_the_call = c_void_p(-1)
            kernel.DeleteTimerQueueTimer(None, timer, wait_for_the_call)

else:
    _SIGNAL = signal.SIGVTALRM

    @contextmanager
    def _alarm(seconds: float) -> Iterator[None]:
        """A busy machine does not count against this clock."""
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _stop(_number: int, _frame: object) -> NoReturn:
    raise TooSlow
