"""Find a project's tests, each with the package manager that its own package has chosen."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

_HAS_TESTS = r'"scripts"\s*:\s*\{("(\\.|[^"\\])*"|[^"}])*?"test"\s*:\s*"(?!echo)'
# A file, what it must hold, and the command that this implies.
SIGNS = (
    ("Makefile", r"(?m)^test\s*:(?!:?=)", "make test"),
    ("package.json", _HAS_TESTS, "npm test"),
    ("Cargo.toml", "", "cargo test"),
    ("go.mod", "", "go test ./..."),
    ("pytest.ini", "", "pytest -q"),
    ("pyproject.toml", "pytest", "pytest -q"),
)
_NAMES = r'"packageManager"\s*:\s*(\{[^{}]*"name"\s*:\s*)?"%s\b'
# For each of those commands, the same for the package managers that take its place.
MANAGERS = {
    "npm test": (
        ("package.json", _NAMES % "pnpm", "pnpm test"),
        ("package.json", _NAMES % "yarn", "yarn test"),
        ("package.json", _NAMES % "bun", "bun run test"),
        ("package.json", _NAMES % "npm", "npm test"),
        ("pnpm-lock.yaml", "", "pnpm test"),
        ("pnpm-workspace.yaml", "", "pnpm test"),
        ("yarn.lock", "", "yarn test"),
        ("bun.lock", "", "bun run test"),
        ("bun.lockb", "", "bun run test"),
        ("deno.lock", "", "deno task test"),
        ("package-lock.json", "", "npm test"),
    ),
    "pytest -q": (
        ("uv.lock", "", "uv run pytest -q"),
        ("poetry.lock", "", "poetry run pytest -q"),
        ("pdm.lock", "", "pdm run pytest -q"),
        ("Pipfile.lock", "", "pipenv run pytest -q"),
        ("pyproject.toml", r"(?m)^\[tool\.poetry\]", "poetry run pytest -q"),
    ),
}
TOOLS = ".venv/Scripts" if os.name == "nt" else ".venv/bin"


class Suite(NamedTuple):
    """A command that runs tests, and the package's folder."""

    command: str
    folder: Path
    #: The package has chosen its package manager itself, so it is in no workspace.
    stands_alone: bool = False


def suites(root: Path, cwd: Path) -> list[Suite]:
    """The tests of the agent's folder, or those of the changed packages that these leave out."""
    here = _nearest(cwd, root) or _nearest(root, root)
    found = []
    for folder in _changed_folders(root):
        own = _nearest(folder, root)
        found.append(own if own and (own.stands_alone or not here) else here)
    return list(dict.fromkeys(filter(None, found or [here])))


def search_path(folder: Path) -> str:
    """PATH, after the virtual environments of a package and of the project around it."""
    tools = [str(each / TOOLS) for each in _upwards(folder)]
    return os.pathsep.join([*tools, os.environ.get("PATH", "")])


def _nearest(start: Path, root: Path) -> Suite | None:
    for folder in (start, *start.parents):
        if root not in (folder, *folder.parents):
            break
        if command := _implied(folder, SIGNS):
            return _with_its_manager(command, folder)
    return None


def _with_its_manager(command: str, folder: Path) -> Suite:
    for each in _upwards(folder):
        if managed := _implied(each, MANAGERS.get(command, ())):
            # A manager that is not on the agent's PATH has still made this environment.
            is_made = command == "pytest -q" and shutil.which("pytest", path=str(each / TOOLS))
            if is_made and not shutil.which(managed.split()[0]):
                managed = command
            return Suite(managed, folder, stands_alone=each == folder)
    return Suite(command, folder)


def _upwards(folder: Path) -> list[Path]:
    """A folder and those above it, up to the repository's top, or else to the project root."""
    folders = [folder, *folder.parents]
    tops = [each for each in folders if (each / ".git").exists() and each != Path.home()]
    top = next(iter(tops), Path.cwd())
    return folders[: folders.index(top) + 1] if top in folders else [folder]


def _implied(folder: Path, signs: tuple[tuple[str, str, str], ...]) -> str:
    for name, sign, command in signs:
        file = folder / name
        if file.is_file() and (not sign or re.search(sign, file.read_text("utf-8-sig", "replace"))):
            return command
    return ""


def _changed_folders(root: Path) -> list[Path]:
    git = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false"]
    names = b""
    for words in ("diff -z --name-only --relative HEAD", "ls-files -z -o --exclude-standard"):
        try:
            names += subprocess.run([*git, *words.split()], capture_output=True, check=False).stdout
        except OSError:
            return []
    paths = [Path(os.fsdecode(name)) for name in names.split(b"\0")[:-1]]
    # An agent's config or HubBound's store is nothing to test.
    return sorted({root / path.parent for path in paths if not path.parts[0].startswith(".")})
