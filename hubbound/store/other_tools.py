"""Keep the project's own formatters and linters out of the store, whose files must not change."""

from collections.abc import Collection, Iterable
from pathlib import Path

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
# The tools that read settings only at the project's top: their files, settings, and what to add.
_TOLD_FROM_THE_TOP = (
    (
        (".py", ".pyi"),
        "pyproject.toml",
        "if this project uses black, keep it out of the store: "
        'add force-exclude = "/[.]hubbound/" under [tool.black] in pyproject.toml',
    ),
    (
        _JAVASCRIPT,
        "eslint.config.*",
        "if this project uses ESLint 9, keep it out of the store: "
        'add { ignores: [".hubbound/"] } to eslint.config.js',
    ),
)


def has_javascript(paths: Iterable[str]) -> bool:
    """Whether ESLint would take up one of some files."""
    return any(path.endswith(_JAVASCRIPT) for path in paths)


def advice(project: Path, new_files: Collection[str]) -> list[str]:
    """The lines to add for the tools that would take up new files of the store."""
    lines = []
    for endings, settings, line in _TOLD_FROM_THE_TOP:
        is_concerned = any(path.endswith(endings) for path in new_files)
        if is_concerned and not any(map(_names_the_store, project.glob(settings))):
            lines.append(line)
    return lines


def _names_the_store(settings: Path) -> bool:
    try:
        text = read_bytes(settings) or b""
    except HubBoundError:
        return False
    return b".hubbound" in text or b"[.]hubbound" in text
