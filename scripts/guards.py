"""Write what the two guards share, and the lists of their rules in the docs."""

from pathlib import Path

from scripts import REPO
from scripts.pages import page, table

SOURCE = REPO / "artifacts/block-dangerous-commands/guardlib"
COPY = REPO / "artifacts/protect-paths/guardlib"
CLASSES = {
    "block-dangerous-commands": ("fs", "git", "db", "infra"),
    "protect-paths": ("secret", "hooks", "outside", "team"),
}


def guard_files() -> dict[Path, str]:
    """Each generated file's content."""
    files = {COPY / path.name: _text(path) for path in sorted(SOURCE.glob("*.py"))}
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
