"""Pages of the manual whose start is written and whose end is generated."""

from collections.abc import Iterable
from pathlib import Path

_DOCS = Path(__file__).resolve().parents[1] / "docs"


def page(name: str, source: str, blocks: Iterable[str]) -> dict[Path, str]:
    """The page's content, with `blocks` in place of all that follows its mark."""
    path = _DOCS / f"{name}.md"
    mark = f"<!-- `make generate` writes everything below from {source}. -->\n"
    written = path.read_text(encoding="utf-8").partition(mark)[0]
    return {path: written + mark + "\n" + "\n\n".join(blocks) + "\n"}
