"""Say why a file could not be written, and what to do about it."""

import errno
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.runtime.contract import WINDOWS

_REMEDIES: dict[int | None, str] = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "free some space"),
    **dict.fromkeys((errno.ENOTDIR, errno.EISDIR, errno.ELOOP), "move what is in its way"),
}


def write_failure(path: Path, error: OSError, stuck: bool = False) -> HubBoundError:
    """The error for a failed write. With `stuck`, some earlier steps could not be undone."""
    cause = f"cannot write {path}: {error.strerror}."
    if stuck:
        cause += " Not every step could be undone."
    usual = "fix its permissions"
    if WINDOWS:
        usual = f"close the program that has it open, or {usual}"
    remedy = _REMEDIES.get(error.errno, usual)
    failure = HubBoundError(cause, f"{remedy}, then run the same command again.")
    failure.changed_nothing = not stuck
    return failure
