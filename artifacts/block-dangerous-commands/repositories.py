"""Judge the git commands that depend on the repository: which one it is, and its branches.

Only git's own small files are read. No verdict depends on whether the tree is dirty.
"""

from __future__ import annotations

import posixpath

from hubbound.runtime.shell.calls import OPEN
from hubbound.runtime.shell.places import (
    TEMPORARY,
    absolute,
    exists,
    is_within,
    path_of,
    read_start,
    real,
    zone,
)
from hubbound.runtime.shell.wildcards import fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hubbound.runtime.shell.calls import Call

_PUSH_VALUED = "-o --push-option --repo --receive-pack --exec"
_CHECKOUT_VALUED = "-b -B --orphan --conflict"
_WORKTREE_VALUED = "-b -B --reason"
_COPIERS = ("cp", "rsync", "mv", "ln", "tar", "ditto", "copy-item", "robocopy", "xcopy")
_BRANCH_KINDS = ("origin", "feature", "feat", "fix", "chore", "dependabot", "renovate")
_FILE_ENDINGS = """
    py js jsx ts tsx mjs json md txt toml yaml yml lock go rs rb java kt c h cpp cs php html css
    scss sh sql xml cfg ini vue svelte swift tf mod sum ipynb csv
"""


def git_objections(
    call: Call, matched: list[str], earlier: list[Call], protected: list[str]
) -> list[str]:
    """The rules that a call breaks, given those whose patterns it matched."""
    found = list(matched)
    is_push = call.args[:1] == ["push"]
    if is_push:
        found += _push(call, earlier, protected)
    elif call.args[:1] == ["checkout"] and _checks_out_files(call):
        found.append("git.discard")
    if not found or not _is_scratch(call, earlier):
        return found
    if is_push and _has_real_remote(call, earlier):
        return found
    return [rule_id for rule_id in found if rule_id.startswith("team.")]


def _push(call: Call, earlier: list[Call], protected: list[str]) -> list[str]:
    call_options = [word for word in call.args if not word.startswith("-o")]
    refspecs = call.operands(_PUSH_VALUED)[2:]
    flags = [word for word in call_options if word.startswith("-")]
    if call.has("-n") and not any(word.startswith("-o") and "n" in word for word in call.args):
        return []
    is_leased = any(flag.startswith("--force-w") for flag in flags)
    is_forced = any(_is_force(flag) for flag in flags) or call.has("--mirror")
    if is_forced or any(refspec.startswith("+") for refspec in refspecs):
        return ["git.force-push"]
    if call.has("--delete", "--prune") or "-d" in flags or any(r[:1] == ":" for r in refspecs):
        return ["git.delete-remote"]
    if not is_leased:
        return []
    defaults = [*protected, *_default_branches(call)]
    for refspec in refspecs or ["HEAD"]:
        branch = refspec.rpartition(":")[2].replace("refs/heads/", "")
        if branch in ("HEAD", "@") or branch.startswith(OPEN):
            branch = _current_branch(call, earlier)
        if call.has("--all") or not branch or any(fits(branch, name) for name in defaults):
            return ["git.force-push-default"]
    return []


def _is_force(flag: str) -> bool:
    if flag.startswith("--"):
        return flag in ("--force", "--forc")
    return "f" in flag


def _checks_out_files(call: Call) -> bool:
    """`git checkout NAME` switches to a branch, or else overwrites a file."""
    if call.has("-b", "-B", "--orphan", "--ours", "--theirs", "-p", "--patch", "--track", "-t"):
        return False
    if "--" in call.args:
        return call.args[-1] != "--"
    names = call.operands(_CHECKOUT_VALUED)[1:]
    if len(names) != 1:
        return len(names) > 1
    (name,) = names
    if name.startswith((".", ":")) or name.endswith("/") or "*" in name:
        return True
    if OPEN in name or _is_branch(call, name):
        return False
    if name.partition("/")[0] in _BRANCH_KINDS and "/" in name:
        return exists(path_of(call, name), call.site)
    has_ending = "." in name and name.rpartition(".")[2] in _FILE_ENDINGS.split()
    return (
        has_ending or name in ("Makefile", "Dockerfile") or exists(path_of(call, name), call.site)
    )


def _git_folders(call: Call, top: str = "") -> tuple[str, str]:
    """The git folder of the call's working tree, and the one that its branches are in."""
    folder = top or call.cwd
    while folder and not exists(f"{folder}/.git", call.site):
        folder = folder.rpartition("/")[0]
    own = f"{folder}/.git"
    link = read_start(own, call.site).strip()
    if link.startswith("gitdir: "):
        own = absolute(link[8:], folder, call.site)
    common = read_start(f"{own}/commondir", call.site).strip()
    return own, absolute(common or ".", own, call.site)


def _is_branch(call: Call, name: str) -> bool:
    _, common = _git_folders(call)
    refs = [f"refs/{kind}/{name}" for kind in ("heads", "tags", "remotes/origin")]
    packed = read_start(f"{common}/packed-refs", call.site).split()
    return any(ref in packed or read_start(f"{common}/{ref}", call.site) for ref in refs)


def _default_branches(call: Call) -> list[str]:
    _, common = _git_folders(call)
    remote = "".join(call.operands(_PUSH_VALUED)[1:2]) or "origin"
    head = read_start(f"{common}/refs/remotes/{remote}/HEAD", call.site).strip()
    return ["main", "master", head.partition(f"refs/remotes/{remote}/")[2]]


def _current_branch(call: Call, earlier: list[Call]) -> str:
    for other in reversed(earlier):
        if other.program == "git" and other.args[:1] in (["checkout"], ["switch"]):
            names = other.operands()[1:]
            if names and "--" not in other.args:
                return "" if names[0] == "-" else names[0]
    own, _ = _git_folders(call)
    return read_start(f"{own}/HEAD", call.site).strip().partition("refs/heads/")[2]


def _is_scratch(call: Call, earlier: list[Call]) -> bool:
    """A temporary working tree of a repository elsewhere shares its branches and stashes."""
    if call.site.kind == "throwaway" and not call.site.mounts:
        return True
    if zone(real(call.cwd, call.site), call.site) != TEMPORARY:
        return False
    if call.args[0] in ("reset", "clean", "checkout", "restore"):
        return True
    if maker := _maker_of_tree(call, earlier):
        return _is_scratch(maker, earlier[: earlier.index(maker)])
    _, common = _git_folders(call)
    if not exists(common, call.site):
        return True
    return zone(real(common, call.site), call.site) == TEMPORARY


def _maker_of_tree(call: Call, earlier: list[Call]) -> Call | None:
    """The `git worktree add` that makes the call's folder, which is not on the disk yet."""
    for other in earlier:
        if other.program != "git" or other.args[:2] != ["worktree", "add"]:
            continue
        for tree in other.operands(_WORKTREE_VALUED)[2:3]:
            if is_within(call.cwd, path_of(other, tree)):
                return other
    return None


def _has_real_remote(call: Call, earlier: list[Call]) -> bool:
    """A push from a scratch clone or copy still reaches the server that it came from."""
    words = _remotes(_maker_of_tree(call, earlier) or call)
    for other in [*earlier, call]:
        if other.program in _COPIERS:
            words += _copied_remotes(other)
        elif not {"clone", "remote", "push"} & set(other.args[:2]):
            continue
        elif other.program == "gh":
            return True
        elif other.program == "git":
            refspecs = other.operands(_PUSH_VALUED)[2:] if other.args[0] == "push" else []
            words += [word for word in other.args if word not in refspecs]
    return any(_is_address(word) for word in words)


def _copied_remotes(copier: Call) -> list[str]:
    """Those of each whole repository that a call names."""
    found = []
    for word in copier.operands():
        top = path_of(copier, word)
        if top.endswith("/.git"):
            top = posixpath.dirname(top)
        if exists(f"{top}/.git", copier.site):
            found += _remotes(copier, top)
    return found


def _remotes(call: Call, top: str = "") -> list[str]:
    _, common = _git_folders(call, top)
    words = read_start(posixpath.join(common, "config"), call.site).split()
    return [word for before, word in zip(words, words[2:]) if before in ("url", "pushurl")]


def _is_address(word: str) -> bool:
    """A URL, or HOST:PATH. One letter before the colon is a drive."""
    if "://" in word:
        return not word.startswith("file:")
    host, colon, _ = word.partition(":")
    if not colon or word.startswith("-"):
        return bool(colon) and "@" in host
    return len(host) > 1 and "/" not in host
