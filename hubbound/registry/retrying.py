"""Which failures urllib3 tries again, how often, and how long it waits."""

import logging
from collections.abc import Callable, Mapping
from typing import Any, Self

import urllib3
from urllib3.exceptions import HTTPError, MaxRetryError

#: The pauses are 0, 2, 4, 8 and 16 times this, and each but the first has some jitter.
BACKOFF_SECONDS = 0.3
MAX_RETRY_AFTER = 30
PASSING_STATUSES = frozenset({408, 429, *range(500, 600)} - {501, 505, 507, 511})

#: Waits for some seconds, after an answer or after none.
Pause = Callable[[float, urllib3.BaseHTTPResponse | None], None]


class Retry(urllib3.Retry):
    """Leaves the waiting to `pause`, so that it is announced and counts towards the deadline."""

    pause: Pause

    @classmethod
    def pausing_with(cls, pause: Pause) -> Self:
        """The attempts for one request. A server that is not there gets few: the cache is next."""
        retry = cls(
            total=5,
            connect=2,
            read=3,
            other=2,
            allowed_methods=None,
            status_forcelist=PASSING_STATUSES,
            raise_on_status=False,
            backoff_factor=BACKOFF_SECONDS,
            backoff_jitter=BACKOFF_SECONDS,
        )
        retry.pause = pause
        return retry

    def new(self, **changes: Any) -> Self:
        retry = super().new(**changes)
        retry.pause = self.pause
        return retry

    def increment(self, *arguments: Any, **options: Any) -> Self:
        response = options.get("response")
        if response and wait_asked_in(response.headers) > MAX_RETRY_AFTER:
            raise MaxRetryError(options["_pool"], "")  # urllib3 then gives us that answer
        retry = super().increment(*arguments, **options)
        if response:
            response.close()  # urllib3 would read it to its end, which may never come
        return retry

    def sleep(self, response: urllib3.BaseHTTPResponse | None = None) -> None:
        asked = wait_asked_in(response.headers) if response else 0
        self.pause(max(asked, self.get_backoff_time()), response)


def wait_asked_in(headers: Mapping[str, str]) -> float:
    """The seconds that `Retry-After` asks for, or 0."""
    try:
        return urllib3.Retry().parse_retry_after(headers.get("Retry-After", "0"))
    except (HTTPError, ValueError, OverflowError):
        return 0


def _is_of_another_caller(record: logging.LogRecord) -> bool:
    return not any(isinstance(argument, Retry) for argument in record.args or ())


# urllib3 warns of a repeat with its whole query, which would put a token in an API user's log.
logging.getLogger("urllib3.connectionpool").addFilter(_is_of_another_caller)
