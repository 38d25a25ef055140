"""Tell what kind of place a location names."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from hubbound.runtime.contract import WINDOWS


def is_git(location: str) -> bool:
    """Whether a location names a git repository."""
    address, _, fragment = location.partition("#")
    if address.startswith(("git+", "git://", "ssh://")):
        return True
    if _is_ssh(address) or re.search(r"\.git/?(?:@[^@]*)?$", address):
        return True
    if address.startswith(("http://", "https://")):
        is_forge = re.fullmatch(
            r"https://(?:[^/@]*@)?(?:github|gitlab)\.com/[^/]+/[^/]+/?", address
        )
        return bool(is_forge or (fragment and not fragment.startswith("sha256=")))
    # On this disk: a bare repository, or any repository that is given as a URL or with a ref.
    folder = as_path(re.sub(r"@[^@/\\]*$", "", address))
    signs = ["objects/info"]
    if fragment or folder != address:
        signs.append(".git")
    return any(os.path.exists(f"{folder}/{sign}") for sign in signs)


def is_path(location: str) -> bool:
    """Whether a location is on this machine's disk."""
    return not (re.match(r"[\w+]+://|git\+", location) or _is_ssh(location))


def as_path(location: str) -> str:
    """A `file://` URL as a path. In one, a slash stands before a drive's letter."""
    path = location.removeprefix("file://")
    if WINDOWS and re.match(r"/[A-Za-z]:", path):
        path = path[1:]
    if location.startswith("file://") and "%" in path and not os.path.lexists(path):
        return unquote(path)
    return path


def with_slashes(location: str) -> str:
    """A location in a committed file, which a teammate on Windows may have typed their way."""
    return location.replace("\\", "/") if is_path(location.removeprefix("git+")) else location


def way_to(path: str, base: Path) -> str:
    """A path from `base`, as a teammate on any system reads it. No way leads to another drive."""
    real = Path(os.path.realpath(path))
    if real.drive.lower() == base.drive.lower():
        return os.path.relpath(real, base).replace(os.sep, "/")
    whole = real.as_posix()
    return whole if whole.startswith("/") else f"/{whole}"


def _is_ssh(location: str) -> bool:
    """`USER@HOST:PATH`, or as in git `HOST:PATH`, unless a file here has that name."""
    if ":" not in location or os.path.splitdrive(location)[0]:
        return False
    address = re.match(r"([\w.-]+@)?(?:[\w.-]+|\[[\w:.]+\]):(?!:|//)", location)
    if address is None:
        return False
    return bool(address[1]) or not os.path.lexists(location.partition("/")[0])
