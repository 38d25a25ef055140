"""One limit on all the time that a command spends waiting for a server."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from hubbound.errors import HubBoundError
from hubbound.files.lock import Notify

T = TypeVar("T")
MAX_SECONDS = 600.0
#: A wait is announced after this long, and again each time that it has grown threefold.
QUIET_SECONDS = 5.0


class Overdue(HubBoundError):
    """The server took too long. The work that waited for it may still be running."""


class Deadline:
    """Counts the waits for one server, announces them and ends them."""

    def __init__(self, server: str, notify: Notify) -> None:
        self.server = server
        self.notify = notify
        self._spent = 0.0
        self._announce_at = QUIET_SECONDS

    def run(self, work: Callable[[], T], seconds: float = math.inf) -> T:
        """The result of `work`, if it comes within `seconds` and within the time that is left.

        It runs in a thread, as a socket's timeout starts again with every byte, and does not
        cover looking up a name.
        """
        give_up_at = min(self._spent + seconds, MAX_SECONDS)
        result: Future[T] = Future()
        worker = threading.Thread(target=_settle, args=(result, work), daemon=True)
        if self._spent < give_up_at:
            worker.start()
        while self._spent < give_up_at:
            self._announce()
            started = time.monotonic()
            worker.join(min(give_up_at, self._announce_at) - self._spent)
            self._spent += time.monotonic() - started
            if result.done():
                return result.result()
        message = f"{self.server} is too slow: gave up after {self._spent:.0f} s."
        raise Overdue(message, "check the network, or try again later.")

    def sleep(self, seconds: float) -> None:
        """Wait before another attempt."""
        self.run(lambda: time.sleep(seconds))

    def _announce(self) -> None:
        if self._spent >= self._announce_at:
            self.notify(f"still waiting for {self.server} after {self._spent:.0f} s")
            self._announce_at = 3 * self._spent


def _settle(result: Future[T], work: Callable[[], T]) -> None:
    try:
        result.set_result(work())
    except Exception as error:  # raised again in the thread that waits
        result.set_exception(error)
