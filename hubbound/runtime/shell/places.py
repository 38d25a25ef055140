"""Where a path leads, and whose it is. Paths are written with `/`, and a drive as `C:/`."""

from __future__ import annotations

import os
import posixpath
import sys

from .calls import OPEN
from .wildcards import fits, fits_glob

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Call, Site

PROJECT, TEMPORARY, OUTSIDE, UNPLACED = "project", "temporary", "outside", "unplaced"
REMOTE_HOME = "/home/remote"
_TEMPORARY = ["/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/dev/shm"]
_TEMPORARY += ["/var/folders/*/*", "/private/var/folders/*/*"]
_TEMPORARY += ["*:/temp", "*:/tmp", "*:/windows/temp", "*:/users/*/appdata/local/temp"]
_TEMPORARY_NAMES = ("TMPDIR", "TEMP", "TMP", "RUNNER_TEMP")
_USUAL = {
    "USERPROFILE": "~",
    "HOMEPATH": "~",
    "APPDATA": "~/AppData/Roaming",
    "LOCALAPPDATA": "~/AppData/Local",
    "ONEDRIVE": "~/OneDrive",
    "XDG_CONFIG_HOME": "~/.config",
    "XDG_DATA_HOME": "~/.local/share",
    "XDG_STATE_HOME": "~/.local/state",
    "XDG_CACHE_HOME": "~/.cache",
    "KUBECONFIG": "~/.kube/config",
    "GOPATH": "~/go",
    "CLAUDE_CONFIG_DIR": "~/.claude",
    "CODEX_HOME": "~/.codex",
    "SYSTEMDRIVE": "C:",
    "SYSTEMROOT": "C:/Windows",
    "WINDIR": "C:/Windows",
    "PROGRAMFILES": "C:/Program Files",
    "PROGRAMDATA": "C:/ProgramData",
}


def home_of(site: Site) -> str:
    """The user's home folder."""
    if site.kind != "local":
        return REMOTE_HOME
    if site.is_windows and not os.environ.get("USERPROFILE"):
        parts = site.project.split("/")
        return "/".join(parts[:3]) if parts[1].lower() == "users" else "C:/Users/user"
    home = os.environ["USERPROFILE"] if site.is_windows else os.path.expanduser("~")
    return absolute(home, "/", site)


def usual_value(name: str, site: Site) -> str:
    """The value of a variable that names a well-known folder, or nothing for any other."""
    given = os.environ.get(name, "") if is_here(site) else ""
    if name == "HOME":
        return home_of(site)
    if name in ("USER", "USERNAME"):
        return posixpath.basename(home_of(site))
    if name in _TEMPORARY_NAMES and site.is_windows:
        return given or f"{home_of(site)}/AppData/Local/Temp"
    if name in _TEMPORARY_NAMES:
        return given or "/tmp"
    if name.endswith("_PROJECT_DIR") or name == "GITHUB_WORKSPACE":
        return site.project
    if name in _USUAL:
        return given or _USUAL[name].replace("~", home_of(site))
    return ""


def is_here(site: Site) -> bool:
    """Whether a site's files are on this machine's disks."""
    return site.kind == "local" and site.is_windows == (os.name == "nt")


def absolute(path: str, cwd: str, site: Site, dialect: str = "sh") -> str:
    """A path from a folder, with `.` and `..` resolved. Links are not followed."""
    if dialect != "sh" or site.is_windows or _has_drive(path):
        path = path.replace("\\", "/")
    if site.is_windows:
        path = _with_drive(path, cwd, dialect)
    if not path.startswith(("/", OPEN)) and not _has_drive(path):
        path = f"{cwd}/{path}"
    if path.startswith(OPEN):
        return path
    if _has_drive(path):
        return path[0].upper() + ":" + posixpath.normpath("/" + path[2:].lstrip("/"))
    if path.startswith("//") and (site.is_windows or dialect != "sh"):
        return posixpath.normpath(path)
    return posixpath.normpath("/" + path.lstrip("/"))


def path_of(call: Call, word: str) -> str:
    """The path that a call's argument names."""
    return absolute(word, call.cwd, call.site, call.dialect)


def real(path: str, site: Site) -> str:
    """A path without links."""
    if not _can_look(path, site):
        return path
    if path not in site.real_paths:
        try:
            site.real_paths[path] = absolute(os.path.realpath(path), "/", site)
        except (OSError, ValueError):
            return path
    return site.real_paths[path]


def read_start(path: str, site: Site) -> str:
    """The start of a regular file's text, or nothing."""
    if not _can_look(path, site) or not os.path.isfile(path):
        return ""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(65536).replace("\0", "")  # PowerShell writes UTF-16
    except OSError:
        return ""


def exists(path: str, site: Site) -> bool:
    """Whether there is such a file or folder."""
    return _can_look(path, site) and os.path.lexists(path)


def names_in(folder: str, site: Site) -> list[str]:
    """What a folder holds, or nothing."""
    try:
        return os.listdir(f"{folder}/") if _can_look(f"{folder}/", site) else []
    except (OSError, ValueError):
        return []


def is_within(path: str, folder: str) -> bool:
    """Whether a path is a folder, which may be a glob, or lies below it."""
    names, globs = _names(path), _names(folder)
    return len(names) >= len(globs) and all(map(fits, names, globs))


def covers(glob: str, path: str) -> bool:
    """Whether a glob selects a path or a folder above it."""
    names, globs = _names(path), _names(glob)
    return len(names) >= len(globs) and all(map(fits_glob, names, globs))


def zone(path: str, site: Site) -> str:
    """Whose a path is. The project and the home folder are never temporary, wherever they lie."""
    if path.startswith(OPEN):
        return UNPLACED
    if is_within(path, real(site.project, site)):
        return PROJECT
    if is_temporary(path, site):
        return TEMPORARY
    return PROJECT if is_within(path, root_of(path, site)) else OUTSIDE


def root_of(path: str, site: Site) -> str:
    """The outermost worktree of the project that a path is in, or else the project."""
    return min(worktrees_around(path, site), key=len, default=real(site.project, site))


def worktrees_around(path: str, site: Site) -> list[str]:
    """The project's worktrees that a path is in. One may lie inside another."""
    return [real(tree, site) for tree in site.worktrees if is_within(path, real(tree, site))]


def is_temporary(path: str, site: Site) -> bool:
    """Whether a path is in a temporary folder, and neither holds the project nor is of the home."""
    home = real(home_of(site), site)
    if covers(path, real(site.project, site)) or covers(path, home):
        return False
    for main in site.worktrees[:1]:  # it holds the history of them all
        if covers(path, real(main, site)) or is_within(path, real(main, site)):
            return False
    for folder in _temporary_folders(site):
        holds_home = is_within(home, folder)
        if is_within(path, folder) and not (holds_home and is_within(path, home)):
            return True
    return False


def _can_look(path: str, site: Site) -> bool:
    """A share is left alone, since asking about it would log in to its server."""
    is_own_form = _has_drive(path) if site.is_windows else path.startswith("/")
    return is_here(site) and is_own_form and not path.startswith("//") and len(path) <= 4096


def _temporary_folders(site: Site) -> list[str]:
    named = [usual_value(name, site) for name in _TEMPORARY_NAMES]
    for glob in ["~/AppData/Local/Temp", *site.scratch]:
        if glob.startswith("~"):
            glob = home_of(site) + glob[1:]
        named.append(glob)
    folders = [absolute(name.replace("**", "."), site.project, site, "cmd") for name in named]
    return [*_TEMPORARY, *(real(folder, site) for folder in folders if folder != "/")]


def _names(path: str) -> list[str]:
    if path[1:2] == ":" or path.startswith("//") or sys.platform == "darwin":
        path = path.lower()
    return path.rstrip("/").split("/")


def _has_drive(path: str) -> bool:
    return path[:1].isalpha() and path[1:3] in (":", ":/", ":\\")


def _with_drive(path: str, cwd: str, dialect: str) -> str:
    """`C:/x` for `/c/x`, `/mnt/c/x` and `//?/C:/x`. Git Bash keeps a `/tmp` of its own."""
    for prefix in ("//?/", "/mnt/", "/cygdrive/", "/"):
        letter, _, rest = path[len(prefix) :].partition("/")
        if path.startswith(prefix) and letter[:1].isalpha() and letter[1:] in ("", ":"):
            return f"{letter[0]}:/{rest}"
    is_from_top = path.startswith("/") and not path.startswith("//")
    if is_from_top and dialect != "sh" and _has_drive(cwd):
        return cwd[:2] + path
    return path
