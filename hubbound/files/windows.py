"""The calls to Windows that stand in for owners and modes."""

import sys
from pathlib import Path

assert sys.platform == "win32"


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
