"""Pages of the manual whose start is written and whose end is generated."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from scripts import REPO


def page(name: str, source: str, blocks: Iterable[str]) -> dict[Path, str]:
    """The page's content, with `blocks` in place of all that follows its mark."""
    path = REPO / f"docs/{name}.md"
    mark = f"<!-- `make generate` writes everything below from {source}. -->\n"
    written = path.read_text(encoding="utf-8").partition(mark)[0]
    return {path: written + mark + "\n" + "\n\n".join(blocks) + "\n"}


def table(rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table, whose first row is its head."""
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
