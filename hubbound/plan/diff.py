"""A plan as a diff."""

import difflib
import re
from collections.abc import Iterator, Mapping
from itertools import dropwhile
from pathlib import Path

from hubbound.files.timelimit import TooSlow, time_limit
from hubbound.files.transaction import Step
from hubbound.plan.plan import Plan

# difflib is quadratic at worst, so it sees only what lies between the common head and tail.
_MAX_COMPARED = 5000
_CONTEXT = 3


def diff_of(plan: Plan) -> str:
    """A unified diff of the configs and the artifacts. HubBound's own files are only named."""
    show = plan.state.store.machine.show
    steps = sorted(plan.net_steps, key=lambda step: (step.quiet, not step.shared))
    lines = [line for step in steps if not step.quiet for line in _diff(show(step.path), step)]
    for step in steps:
        if step.quiet:
            lines.append(f"# {_verb(step)} {show(step.path)}")
    return "\n".join(lines)


def diff_between(old: Mapping[str, bytes], new: Mapping[str, bytes]) -> Iterator[str]:
    """The lines of a unified diff between two sets of files."""
    for path in sorted({*old, *new}):
        if old.get(path) != new.get(path):
            yield from _diff(path, Step(Path(path), old.get(path), new.get(path)))


def _verb(step: Step) -> str:
    if step.old is None:
        return "create"
    if step.new is None:
        return "remove"
    return "update"


def _diff(path: str, step: Step) -> Iterator[str]:
    if step.old == step.new:
        yield f"# chmod 755 {path}"
        return
    yield "--- /dev/null" if step.old is None else f"--- {path}"
    yield "+++ /dev/null" if step.new is None else f"+++ {path}"
    if b"\0" in (step.old or b"") or b"\0" in (step.new or b""):
        yield "# binary content differs"
        return
    old = _lines(step.old)
    new = _lines(step.new)
    head = max(_common(old, new) - _CONTEXT, 0)
    tail = max(_common(old[head:][::-1], new[head:][::-1]) - _CONTEXT, 0)
    old = old[head : len(old) - tail]
    new = new[head : len(new) - tail]
    if min(len(old), len(new)) > _MAX_COMPARED:
        yield f"# {len(old)} lines from line {head + 1} become {len(new)} lines"
        return
    for line in _hunks(old, new):
        yield _renumbered(line, head) if line.startswith("@@") else line


def _hunks(old: list[str], new: list[str]) -> list[str]:
    """The changes with their context or, where those are too hard to find, all the lines."""
    try:
        with time_limit(0.1 + (len(old) + len(new)) / 10_000):
            lines = difflib.unified_diff(old, new, n=_CONTEXT, lineterm="")
            return list(dropwhile(lambda line: not line.startswith("@@"), lines))
    except TooSlow:
        old_range = f"1,{len(old)}" if old else "0,0"
        new_range = f"1,{len(new)}" if new else "0,0"
        removed = [f"-{line}" for line in old]
        added = [f"+{line}" for line in new]
        return [f"@@ -{old_range} +{new_range} @@", *removed, *added]


def _renumbered(header: str, skipped: int) -> str:
    """A hunk's header that counts the lines which difflib did not see, and gives every length."""

    def moved(found: re.Match[str]) -> str:
        return f"{int(found['start']) + skipped},{found['length'] or 1}"

    return re.sub(r"(?P<start>\d+)(?:,(?P<length>\d+))?", moved, header)


def _lines(data: bytes | None) -> list[str]:
    text = (data or b"").decode(errors="replace").replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n") if text else []


def _common(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
