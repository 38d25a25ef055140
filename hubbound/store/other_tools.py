"""Keep the project's own formatters and linters out of the store, whose files must not change."""

from collections.abc import Collection, Iterable
from pathlib import Path

import msgspec

from hubbound.errors import HubBoundError
from hubbound.files.text import read_bytes

# Node looks upward for "type": "module", and this file stops it from finding the project's.
# Prettier reads no ignore file but the project's. It always formats JSON, and other languages
# only where it finds a pragma, so it is told that all here is another language.
PACKAGE = """\
{
  "private": true,
  "prettier": {
    "parser": "graphql",
    "requirePragma": true
  }
}
"""
RUFF = """\
# HubBound checks these files by their hashes, so ruff must leave them alone.
exclude = ["*"]
"""
ESLINT_FILE = "eslint.config.mjs"
ESLINT = """\
// HubBound checks these files by their hashes, so ESLint must leave them alone.
export default [{ ignores: ["**"] }];
"""
_JAVASCRIPT = (".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx")


class _Tool(msgspec.Struct, frozen=True):
    """A tool that reads its settings only at the project's top."""

    endings: tuple[str, ...]
    #: Globs, of which any shows that the project may use it.
    signs: tuple[str, ...]
    settings: str
    advice: str


_PYTHON_PROJECT = ("pyproject.toml", "setup.cfg", "requirements*.txt", "Pipfile", "tox.ini", "*.py")
_TOLD_FROM_THE_TOP = (
    _Tool(
        endings=(".py", ".pyi"),
        signs=(*_PYTHON_PROJECT, "*/pyproject.toml", "*/*.py", "src/*/*.py"),
        settings="pyproject.toml",
        advice="if this project uses black, keep it out of the store: "
        'add force-exclude = "/[.]hubbound/" under [tool.black] in pyproject.toml',
    ),
    _Tool(
        endings=_JAVASCRIPT,
        signs=("package.json", "eslint.config.*"),
        settings="eslint.config.*",
        advice="if this project uses ESLint 9, keep it out of the store: "
        'add { ignores: [".hubbound/"] } to eslint.config.js',
    ),
)


def has_javascript(paths: Iterable[str]) -> bool:
    """Whether ESLint would take up one of some files."""
    return any(path.endswith(_JAVASCRIPT) for path in paths)


def advice(project: Path, new_files: Collection[str]) -> list[str]:
    """The lines to add for the tools that would take up new files of the store."""
    lines = []
    for tool in _TOLD_FROM_THE_TOP:
        is_concerned = any(path.endswith(tool.endings) for path in new_files)
        if not is_concerned or not any(_has(project, sign) for sign in tool.signs):
            continue
        if not any(map(_names_the_store, project.glob(tool.settings))):
            lines.append(tool.advice)
    return lines


def _has(project: Path, glob: str) -> bool:
    """Hidden folders hold the store and other tools' files, which are not the project's code."""
    paths = (path.relative_to(project) for path in project.glob(glob))
    return any(len(path.parts) == 1 or not path.parts[0].startswith(".") for path in paths)


def _names_the_store(settings: Path) -> bool:
    try:
        text = read_bytes(settings) or b""
    except HubBoundError:
        return False
    return b".hubbound" in text or b"[.]hubbound" in text
