"""Tell which of a plugin's npm projects serve none of its hooks."""

import re
from collections.abc import Mapping
from pathlib import Path

from hubbound.artifact.dependencies.npm_lock import LOCK_FILES
from hubbound.files.text import first_line
from hubbound.runtime.shebang import language

_JAVASCRIPT = (".js", ".cjs", ".mjs", ".ts", ".mts")
_RUNS_JAVASCRIPT = r"\b(?:node|bun|deno|tsx|ts-node|zx)\b"
_READS_THE_PACKAGE = rf"package\.json|\b(?:npm|npx|pnpm|yarn)\b|{_RUNS_JAVASCRIPT}"


def unused_npm_files(
    paths: list[Path], used: Mapping[Path, bytes], code: str, root: Path
) -> set[Path]:
    """The lock files that would have packages installed for no hook, and their package.json.

    `used` are the files that the hooks lead to, and `code` is what they run.
    """
    served = {
        folder for path in used if _is_javascript(path, used[path]) for folder in path.parents
    }
    unused = [path for path in paths if path.parent not in served]
    locks = {path for path in unused if path.name in LOCK_FILES}
    locked = {path.parent for path in locks}
    words = set(re.findall(r"[\w.-]+", code))
    may_read = re.search(_READS_THE_PACKAGE, code)
    return locks | {
        path
        for path in unused
        if path.name == "package.json"
        and not locked.isdisjoint(path.parents)
        and not (may_read and words.issuperset(path.parent.relative_to(root).parts))
    }


def _is_javascript(path: Path, data: bytes) -> bool:
    program = language(first_line(data))
    return path.suffix in _JAVASCRIPT or re.fullmatch(_RUNS_JAVASCRIPT, program) is not None
