"""Write the name of the shell part into the two guards, and their rules into the docs."""

import re
from pathlib import Path

from hubbound.store.dispatcher import part
from scripts import REPO
from scripts.pages import page, table

_NAMING_THE_PART = (
    "block-dangerous-commands/hubbound.json",
    "block-dangerous-commands/guard.py",
    "protect-paths/hubbound.json",
    "protect-paths/protect.py",
)
CLASSES = {
    "block-dangerous-commands": ("fs", "git", "db", "infra"),
    "protect-paths": ("secret", "hooks", "outside", "team"),
}


def guard_files() -> dict[Path, str]:
    """Each generated file's content."""
    paths = [REPO / "artifacts" / path for path in _NAMING_THE_PART]
    files = {path: re.sub("shell-[0-9a-f]{32}", part("shell").name, _text(path)) for path in paths}
    sections = [_section(guard, name) for guard, names in CLASSES.items() for name in names]
    return files | page("reference/guards", "the guards' rules/ folders", sections)


def _section(guard: str, name: str) -> str:
    rows = [["Rule", "Reason", "Safer way", "Has patterns for"]]
    for entry in _text(REPO / f"artifacts/{guard}/rules/{name}.txt").split("\n\n"):
        pairs = [line.split(": ", 1) for line in entry.splitlines()]
        rule = dict(pairs)
        programs = [value.split()[0].split("|") for key, value in pairs if key == "match"]
        names = dict.fromkeys(f"`{name}`" for choices in programs for name in choices)
        cells = [f"`{rule['id']}`", rule["reason"], rule["safer"], ", ".join(names)]
        rows.append([cell.replace("|", "\\|") for cell in cells])
    return f"### {name}\n\nIn `{guard}`.\n\n{table(rows)}"


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
