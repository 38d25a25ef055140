"""Find code that was added to a store. A module beside a guard can stand in for its imports."""

import os
import stat
from collections.abc import Iterator

from hubbound.files.paths import LITTER, TEMPORARY_SUFFIX, walk
from hubbound.store.runtime_files import RECORD
from hubbound.store.snapshot import State

_CODE_ENDINGS = (
    *(".sh", ".bash", ".zsh", ".ksh", ".fish", ".ps1", ".psm1", ".cmd", ".bat", ".awk", ".jq"),
    *(".py", ".pyw", ".pyc", ".pyo", ".pyd", ".pyz", ".pth", ".so", ".dylib", ".dll", ".exe"),
    *(".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx", ".node", ".wasm"),
    *(".rb", ".pl", ".pm", ".php", ".lua", ".tcl", ".jar", ".class"),
    "/package.json",  # it says what Node's imports mean
)


def code_in(state: State, folder: str) -> Iterator[str]:
    """The scripts, modules, programs and links under a folder of the store, or in all of it."""
    record = state.file(RECORD)
    # Some file systems show every file as executable.
    modes_count = not (record and record.executable)
    for path, entry in _entries(state, folder):
        if entry.is_dir(follow_symlinks=False):
            continue
        if entry.name in LITTER or entry.name.endswith(TEMPORARY_SUFFIX):
            continue
        is_executable = entry.stat(follow_symlinks=False).st_mode & stat.S_IXUSR
        is_named_as_code = path.lower().endswith(_CODE_ENDINGS)
        if is_named_as_code or entry.is_symlink() or (is_executable and modes_count):
            yield path


def _entries(state: State, folder: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    if not state.is_folder(folder):
        return
    prefix = f"{folder}/".lstrip("/")
    lodgers = () if folder else state.store.rules.lodgers
    for path, entry in walk(state.store.path / folder, skip=LITTER, leave_out=lodgers):
        yield prefix + path, entry
