"""The git branch that a call is made on."""

from __future__ import annotations

import os

from ..files import read_text
from ..parts import add
from ..worktrees import own_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..shell.calls import Call

_NEW_BRANCH = ("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")


def branch_at(folder: str, store: str) -> str:
    """The branch that is checked out, or nothing outside git and at a detached HEAD."""
    top = _top_of(folder)
    try:
        head = read_text(f"{own_folder(top)}/HEAD").strip() if top else ""
    except (OSError, ValueError):
        return ""
    if head == "ref: refs/heads/.invalid":  # with reftable, only git can say
        if not add(store, "wants"):
            raise ImportError("wants")
        from ..wants.git import git

        return git(top, "branch", "--show-current")[1].strip()
    return head.partition("ref: refs/heads/")[2]


def branch_for(call: Call, calls: list[Call], store: str) -> str:
    """The same for one command, after those before it on its line."""
    top = _top_for(call)
    branch = branch_at(top, store) if top else ""
    is_new = os.path.isabs(call.cwd) and not os.path.isdir(call.cwd)
    for earlier in calls[: calls.index(call)]:
        if earlier.program != "git":
            continue
        if is_new and earlier.args[:1] in (["worktree"], ["clone"], ["init"]):
            return ""  # it runs in a checkout that is not there yet
        if _top_for(earlier) == top:
            branch = _switched_to(earlier) or branch
    return branch


def _top_for(call: Call) -> str:
    """A folder that cannot be known is taken to be in the project."""
    return _top_of(call.cwd if os.path.isabs(call.cwd) else call.site.project)


def _switched_to(call: Call) -> str:
    if call.args[:1] not in (["checkout"], ["switch"]) or "--" in call.args:
        return ""
    for option, name in zip(call.args, call.args[1:]):
        if option in _NEW_BRANCH:
            return name
    names = call.operands()[1:]
    is_a_branch = len(names) == 1 and names != ["-"] and not call.has("--detach", "-p")
    return names[0] if is_a_branch and not os.path.lexists(f"{call.cwd}/{names[0]}") else ""


def _top_of(folder: str) -> str:
    while os.path.isabs(folder):
        if os.path.exists(f"{folder}/.git"):
            return folder
        if folder == os.path.dirname(folder):
            break
        folder = os.path.dirname(folder)
    return ""
