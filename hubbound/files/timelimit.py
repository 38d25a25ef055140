"""Stop work whose cost cannot be known beforehand, such as a user's regular expression."""

import gc
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


class TooSlow(Exception):
    """The work used up its time."""


@contextmanager
def time_limit(seconds: float = 0.1) -> Iterator[None]:
    """Raise TooSlow in a block that computes for longer.

    Only a signal can stop `re`, and only the main thread gets signals. Others have no limit.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    # In a large program, one collection could use up the time.
    collects = gc.isenabled()
    gc.disable()
    try:
        with _alarm(seconds):
            yield
    finally:
        if collects:
            gc.enable()


if sys.platform == "win32":

    @contextmanager
    def _alarm(seconds: float) -> Iterator[None]:
        """`re` lets no Python thread run, so a timer of Windows itself calls C's `raise`."""
        from hubbound.files.windows import raising_later

        handler = signal.signal(signal.SIGBREAK, _stop)
        try:
            # This clock also runs while the machine is busy with something else.
            with raising_later(signal.SIGBREAK, 10 * seconds):
                yield
        finally:
            signal.signal(signal.SIGBREAK, handler)

else:

    @contextmanager
    def _alarm(seconds: float) -> Iterator[None]:
        """A busy machine does not count against this clock."""
        handler = signal.signal(signal.SIGVTALRM, _stop)
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, handler)


def _stop(_number: int, _frame: object) -> NoReturn:
    raise TooSlow
