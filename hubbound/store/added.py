"""Find what was added to a store. A module beside a guard can stand in for its imports."""

import os
import stat
from collections.abc import Iterator

from hubbound.files.paths import LITTER, TEMPORARY_SUFFIX, walk
from hubbound.runtime.contract import MANAGED, RECEIPT, STORE_RECORD
from hubbound.store.git import modes_in_git
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import State

_CODE_ENDINGS = (
    *(".sh", ".bash", ".zsh", ".ksh", ".fish", ".ps1", ".psm1", ".cmd", ".bat", ".awk", ".jq"),
    *(".py", ".pyw", ".pyc", ".pyo", ".pyd", ".pyz", ".pth", ".so", ".dylib", ".dll", ".exe"),
    *(".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx", ".node", ".wasm"),
    *(".rb", ".pl", ".pm", ".php", ".lua", ".tcl", ".jar", ".class"),
    "/package.json",  # it says what Node's imports mean
    "/.gitattributes",  # it outranks the store's own
)


def code_in(state: State, folder: str) -> Iterator[str]:
    """The scripts, modules, programs and links under a folder of the store, or in all of it."""
    record = state.file(STORE_RECORD)
    # Some file systems show every file as executable.
    modes_count = not (record and record.executable)
    for path, entry in _entries(state, folder):
        if entry.is_dir(follow_symlinks=False):
            continue
        if entry.name in LITTER or entry.name.endswith(TEMPORARY_SUFFIX):
            continue
        is_executable = entry.stat(follow_symlinks=False).st_mode & stat.S_IXUSR
        is_named_as_code = path.lower().endswith(_CODE_ENDINGS) or path == MANAGED
        if is_named_as_code or entry.is_symlink() or (is_executable and modes_count):
            yield path


def data_beside(state: State, receipt: Receipt) -> list[str]:
    """The other files that were added to a guard's folder, and that it may read in a clone.

    A hook may write there too. So a file counts only if git tracks it, or if it is of a kind that
    the guard ships, as one more file of rules is.
    """
    if not any(hook.is_guard for hook in receipt.content):
        return []
    folder = f"hooks/{receipt.name}"
    listed = {f"{folder}/{path}" for path in receipt.files}
    added = [
        path
        for path, entry in _entries(state, folder)
        if path not in listed and entry.is_file() and entry.name not in (RECEIPT, *LITTER)
    ]
    if not added:
        return []
    kinds = set(map(_kind, listed))
    tracked = modes_in_git(state.store)
    return [path for path in added if _kind(path) in kinds or state.store.path / path in tracked]


def _kind(path: str) -> tuple[str, str]:
    return os.path.dirname(path), os.path.splitext(path)[1]


def _entries(state: State, folder: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    if not state.is_folder(folder):
        return
    prefix = f"{folder}/".lstrip("/")
    not_its_own = () if folder else state.store.rules.not_its_own
    for path, entry in walk(state.store.path / folder, skip=LITTER, leave_out=not_its_own):
        yield prefix + path, entry
