"""The calls to Windows that stand in for owners, modes and timers."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_void_p
from pathlib import Path

assert sys.platform == "win32"

_WAIT_FOR_THE_CALL = c_void_p(-1)


def is_own(path: Path) -> bool:
    """Whether a file or folder belongs to this user, as PowerShell's walk up judges it."""
    import win32api
    import win32security as security

    token = security.OpenProcessToken(win32api.GetCurrentProcess(), security.TOKEN_QUERY)
    user = security.GetTokenInformation(token, security.TokenUser)[0]
    administrators = security.ConvertStringSidToSid("S-1-5-32-544")
    try:
        found = security.GetFileSecurity(str(path), security.OWNER_SECURITY_INFORMATION)
    except win32api.error:
        return False
    return found.GetSecurityDescriptorOwner() in (user, administrators)


def copy_access(original: Path, copy: str) -> None:
    """Give a new file the access list of the one that it replaces."""
    import win32api
    import win32security as security

    try:
        found = security.GetFileSecurity(str(original), security.DACL_SECURITY_INFORMATION)
    except win32api.error:  # it has gone meanwhile, or the disk keeps no such lists
        return
    try:
        security.SetFileSecurity(copy, security.DACL_SECURITY_INFORMATION, found)
    except win32api.error:
        raise PermissionError(0, "its access list could not be kept") from None


@contextmanager
def raising_later(signal: int, seconds: float) -> Iterator[None]:
    """Raise a signal in this process if a block takes that long."""
    kernel = ctypes.WinDLL("kernel32")
    timer = c_void_p()
    call = ctypes.CDLL("ucrtbase")["raise"]
    due = round(1000 * seconds)
    kernel.CreateTimerQueueTimer(ctypes.byref(timer), None, call, c_void_p(signal), due, 0, 0)
    try:
        yield
    finally:
        kernel.DeleteTimerQueueTimer(None, timer, _WAIT_FOR_THE_CALL)
