"""The files that the commands of a shell call plainly change or name."""

from __future__ import annotations

import os

from ..shell.calls import OPEN
from ..shell.operands import changed, named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..fastjson import Json
    from ..shell.calls import Call

# A wildcard or a folder stands for at most this many files.
_MAX_FILES = 10_000
_REMOVING = ("rm", "rd", "del", "remove-item", "rimraf", "trash", "git", "mv", "move-item")
_COPYING = ("cp", "ln", "install", "rsync", "scp", "copy-item", "xcopy", "mv", "move-item")


def files_of_commands(
    calls: list[Call], only_changes: bool, globs: list[str], event: Json
) -> dict[str, str]:
    """Each file, with the text that a here-document or an `echo` puts into it."""
    texts: dict[str, str] = {}
    for call in calls:
        words = changed(call) + (call.operands("-d -t -r") if call.program == "touch" else [])
        if not only_changes:
            words += named(call)
        if not words or call.site.kind != "local":
            continue
        from ..event.whereabouts import whereabouts

        files = [file for path in _paths(call, words) for file in _within(call, path, globs, event)]
        text = _text_of(call)
        for path in whereabouts(files, "/", event["project_dir"]):
            texts[path] = texts.get(path, "") + text
    return texts


def _paths(call: Call, words: list[str]) -> list[str]:
    from ..shell.places import path_of

    spelt = [path_of(call, word) for word in words if word]
    paths = [each for path in spelt if not path.startswith(OPEN) for each in _expanded(path)]
    if call.program == "git" and call.args[:1] != ["mv"]:  # its operand may be a branch
        written = [path_of(call, word) for word in call.stage.writes]
        return [path for path in paths if os.path.lexists(path) or path in written]
    if call.program in _COPYING:
        # The target and the name inside it are both listed, and only one is written.
        targets = {os.path.dirname(path) for path in paths}.intersection(paths)
        folders = set(filter(os.path.isdir, targets))
        files = targets - folders
        unwritten = folders | {path for path in paths if os.path.dirname(path) in files}
        return [path for path in paths if path not in unwritten]
    return paths


def _expanded(path: str) -> list[str]:
    if not {"*", "?", "["}.intersection(path) or os.path.lexists(path):
        return [path]
    from glob import iglob
    from itertools import islice

    # `**` stands for what `find` selects, and walking all that could take minutes.
    if "/**/" in path:
        return [path]
    return [each.replace(os.sep, "/") for each in islice(iglob(path), _MAX_FILES)]


def _within(call: Call, path: str, globs: list[str], event: Json) -> Iterator[str]:
    """A path, or the files that go with a folder where a glob leads into that folder.

    So removing `node_modules` is no change to `package.json`, though it holds such files.
    """
    folder, is_search, name = path.partition("/**/")
    if not is_search and (not os.path.isdir(path) or os.path.islink(path)):
        yield path
        return
    if not is_search and call.program not in _REMOVING:
        return
    from ..shell.wildcards import fits_glob

    count = 0
    for start in set(_starts(folder, globs, event["project_dir"])):
        for inner, _, files in os.walk(start) if os.path.isdir(start) else [("", [], [start])]:
            for file in files:
                if not name or fits_glob(os.path.basename(file), os.path.basename(name)):
                    yield os.path.join(inner, file).replace(os.sep, "/")
            count += len(files) + 1
            if count > _MAX_FILES:
                break


def _starts(folder: str, globs: list[str], project: str) -> Iterator[str]:
    """Where a folder and the fixed start of a glob overlap."""
    for glob in globs:
        names = glob.split("/")
        fixed = next((at for at, name in enumerate(names) if {*"*?["} & {*name}), len(names))
        if not "".join(names[:fixed]):
            continue
        start = os.path.join(project, "/".join(names[:fixed])).replace(os.sep, "/")
        outer, inner = sorted((start, folder), key=len)
        if f"{inner}/".startswith(f"{outer.rstrip('/')}/") and os.path.lexists(inner):
            yield inner


def _text_of(call: Call) -> str:
    from ..shell.outputs import echoed, items_fed

    if call.program in ("echo", "printf"):
        return " ".join(echoed(call)) + "\n"
    if call.program in ("cat", "tee", "sponge", "out-file", "set-content", "add-content"):
        given = call.values("-Value") or call.operands()[1:] if call.is_cmdlet else []
        return " ".join([*items_fed(call.stage), *given]) + "\n"
    return ""
