"""Judge the commands that delete folders, change whole trees, or write to disks."""

from __future__ import annotations

import os
import posixpath

from hubbound.runtime.shell.calls import CLOSE, OPEN
from hubbound.runtime.shell.outputs import items_fed
from hubbound.runtime.shell.places import (
    OUTSIDE,
    PROJECT,
    TEMPORARY,
    covers,
    home_of,
    is_temporary,
    is_within,
    path_of,
    real,
    root_of,
    zone,
)
from hubbound.runtime.shell.wildcards import fits_any, fits_glob

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hubbound.runtime.shell.calls import Call, Site

_EVERYTHING = ("*", "**", ".*", "*.*", ".[!.]*", ".[^.]*", ".??*", "..?*")
_DISKS = """
    /dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* /dev/md*
    /dev/dm-* /dev/mapper/* /dev/*/* /dev/ada* /dev/da0* *physicaldrive*
"""
_NO_DISKS = "/dev/fd/* /dev/pts/* /dev/shm/* /dev/tcp/* /dev/udp/*"
# What git cannot do without. Its other folders hold settings, caches or a step in progress.
_HISTORY = "objects refs logs HEAD index packed-refs"
# On another machine the project is not known, but these can be built again.
_REBUILT = """
    node_modules __pycache__ .pytest_cache .next .nuxt dist build target coverage .cache cache tmp
    .venv venv *.pyc *.log *.pid lists
"""
_OTHERS_CODE = ("node_modules", "vendor", "third_party", ".venv", "deps", "build")
_CMDLET_VALUED = "-Filter -Include -Exclude -ErrorAction -EA -ErrorVariable -Credential -Stream"
_RSYNC_VALUED = "-e --rsh --exclude --include --exclude-from --filter -f --files-from --chmod"


def file_objections(call: Call, calls: list[Call]) -> Iterator[str]:
    """The ids of the rules that a call breaks."""
    if any(map(_is_disk, _overwritten(call))):
        yield "fs.disk"
    for word in _deleted(call):
        if rule_id := _deletion(call, word, calls):
            yield rule_id
    for word in _changed_throughout(call):
        path, site = _target(call, word)
        # A container gets such a folder's owner back with its image.
        is_of_an_image = site.kind == "container" and path.count("/") > 2
        if zone(path, site) == OUTSIDE and not is_of_an_image:
            yield "fs.permissions"


def _overwritten(call: Call) -> list[str]:
    files = list(call.stage.writes)
    if call.program == "dd":
        files += [word[3:] for word in call.args if word.startswith("of=")]
    elif call.program == "cp":
        files += call.operands()[-1:]
    elif call.program.startswith(("mk", "newfs", "shred", "tee", "blkdiscard")):
        files += call.operands()
    return files


def _is_disk(file: str) -> bool:
    return fits_any(file.lower(), _DISKS) and not fits_any(file, _NO_DISKS)


def _deleted(call: Call) -> list[str]:
    """The folders that a call deletes or empties."""
    program = call.program
    if program == "remove-item":
        return _removed_items(call)
    if program in ("rd", "del", "erase"):
        words = [word for word in call.args if not _is_switch(word)]
        if program == "rd":
            return words if call.has_switch("/s") else []
        return _folders([f"{word}/" for word in words], call.has_switch("/s"))
    if program in ("rm", "srm", "shred"):
        return _folders(call.operands(), _is_recursive(call))
    if program in ("rimraf", "del-cli") or (program == "shx" and call.args[:1] == ["rm"]):
        return call.operands()
    if program == "[io.directory]::delete":
        return call.args[:1]
    if program == "mv" and call.args[-1:] == ["/dev/null"]:
        return call.operands()[:-1]
    if program == "robocopy" and call.has_switch("/mir", "/purge") and not call.has_switch("/l"):
        return call.args[1:2]
    if program == "rsync" and any(word.startswith("--del") for word in call.args):
        return [] if call.has("-n") else _mirrored(call)
    return []


def _is_recursive(call: Call) -> bool:
    return call.has("-r", "-R", "--recursive")


def _is_switch(word: str) -> bool:
    return word.startswith("/") and len(word.lstrip("/").partition(":")[0]) == 1


def _folders(words: list[str], is_recursive: bool) -> list[str]:
    """Without recursion, only what empties a folder, was found by a search, or is git's."""
    if is_recursive:
        return words
    names = [word.replace("\\", "/").rstrip("/").split("/") for word in words]
    return [
        word
        for word, path in zip(words, names)
        if "**" in path or ".git" in path[:-1] or path[-1] in _EVERYTHING
    ]


def _removed_items(call: Call) -> list[str]:
    words = call.operands(_CMDLET_VALUED)
    words += [word.partition(":")[2] for word in call.args if word.lower().startswith("-path:")]
    words = words or items_fed(call.stage)
    if names := call.values("-Filter", "-Include"):
        words = [f"{word}/**/{name}" for word in words if word[:2] != "*." for name in names]
    # Drives such as Env: and HKCU: hold no files.
    words = [word for word in words if not (word.find(":") > 1 and word.split(":")[0].isalpha())]
    return _folders(words, call.has("-Recurse"))


def _mirrored(call: Call) -> list[str]:
    """Where rsync deletes. A copy of a folder to another machine is a deployment."""
    operands = call.operands(_RSYNC_VALUED)
    if len(operands) < 2:
        return []
    source, target = operands[0], operands[-1]
    if target.find(":") > 1:
        is_wiped = "empty" in source or target.partition(":")[2] in ("/", "~", "~/", "")
        return ["/"] if is_wiped else []
    if source.endswith(("/", "/.")) or source == ".":
        return [f"{target}/"]
    return [f"{target}/{posixpath.basename(source)}"]


def _changed_throughout(call: Call) -> list[str]:
    if call.program in ("chmod", "chown", "chgrp", "setfacl", "chattr"):
        words = call.operands()
        if call.program == "setfacl":
            words = call.operands("-m -x")
        elif len(words) > 1:  # the first is the mode or the owner
            words = words[1:]
        return _folders(words, call.has("-R", "--recursive"))
    if call.program == "icacls" and call.has_switch("/t"):
        is_change = any(
            w.lower().startswith(("/gr", "/de", "/re", "/se", "/in")) for w in call.args
        )
        return call.args[:1] if is_change else []
    if call.program == "takeown" and call.has_switch("/r"):
        return [word for before, word in zip(call.args, call.args[1:]) if before.lower() == "/f"]
    return []


def _target(call: Call, word: str) -> tuple[str, Site]:
    """What a word names, as a folder if it names all that is in one, and on which machine."""
    site = call.site
    path = path_of(call, word)
    follows_link = word.endswith(("/", "\\", "."))
    while posixpath.basename(path) in _EVERYTHING:
        path = posixpath.dirname(path)
        follows_link = True
    if site.kind == "throwaway":
        return _on_host(path, site)
    if follows_link:
        return real(path, site), site
    folder, name = posixpath.split(path)
    if name and folder:
        path = posixpath.join(real(folder, site), name)
    return path, site


def _on_host(path: str, site: Site) -> tuple[str, Site]:
    """All that a throwaway container holds is temporary, but for what is mounted into it."""
    for inside, outside in site.mounts.items():
        if site.host and (is_within(path, inside) or covers(path, inside)):
            return outside + path[len(inside) :], site.host
    return "/tmp/container", site


def _deletion(call: Call, word: str, calls: list[Call]) -> str:
    if not word:
        return ""
    if _may_be_root(call, word):
        return "fs.delete-unset"
    path, site = _target(call, word)
    place = zone(path, site)
    if place == TEMPORARY:
        return "fs.delete-outside" if word.rstrip("/") in ("/tmp", "/var/tmp") else ""
    names = path.split("/")
    if site.kind != "local" and any(fits_any(name, _REBUILT) for name in names[1:]):
        return ""
    for root in (real(site.project, site), root_of(path, site)):
        if covers(path, root):
            is_project = len(names) == len(root.split("/")) and site.kind == "local"
            return "fs.delete-project" if is_project else "fs.delete-outside"
    if place == OUTSIDE:
        return "fs.delete-outside"
    # An agent that was started in the home folder has no project.
    is_home = place == PROJECT and is_within(real(home_of(site), site), real(site.project, site))
    if is_home and not fits_any(names[-1], _REBUILT) and not is_temporary(path, site):
        return "fs.delete-outside"
    if place == PROJECT and _is_history(path, site) and not _is_fresh_clone(path, calls):
        return "fs.delete-git"
    return ""


def _may_be_root(call: Call, word: str) -> bool:
    """`$DIR/*` is `/*` when nothing has set the variable."""
    name, _, rest = word[1:].partition(CLOSE)
    if not word.startswith(OPEN) or not name.isidentifier() or rest not in ("/", "/*", "\\*"):
        return False
    return call.site.kind == "local" and not os.environ.get(name)


def _is_history(path: str, site: Site) -> bool:
    names = path.lower().split("/")[len(root_of(path, site).split("/")) :]
    for at, name in enumerate(names):
        if name in _OTHERS_CODE:
            return False
        if name.startswith(".") and fits_glob(".git", name):
            inside = [each for each in names[at + 1 :] if each != "**"]
            if inside and (inside[-1].endswith(".lock") or "remotes" in inside):
                return False
            return not inside or (
                inside[0] in _HISTORY.lower().split() and inside[1:] != ["original"]
            )
    return False


def _is_fresh_clone(path: str, calls: list[Call]) -> bool:
    """Whether the same line has cloned it, as one does with a template."""
    for call in calls:
        if call.program == "git" and call.args[:1] == ["clone"]:
            last = call.operands("-b --branch --depth")[-1]
            name = posixpath.basename(last).replace(".git", "")
            folders = [real(path_of(call, each), call.site) for each in (last, name)]
            if posixpath.dirname(path) in folders and call.site.project not in folders:
                return True
    return False
