"""A plan as a diff."""

import difflib
import re
from collections.abc import Iterator, Mapping
from itertools import dropwhile

from hubbound.files.transaction import Step
from hubbound.plan.plan import Plan
from hubbound.runtime.rules.timelimit import TooSlow, time_limit

# difflib is quadratic at worst, so it sees only what lies between the common head and tail.
_MAX_COMPARED = 5000
_CONTEXT = 3


def diff_of(plan: Plan) -> str:
    """A unified diff of the configs and the artifacts. HubBound's own files are only named."""
    show = plan.store.machine.show
    diffs: list[str] = []
    names = []
    for step in sorted(plan.net_steps, key=_configs_first):
        if step.quiet:
            names.append(f"# {_verb(step)} {show(step.path)}")
        else:
            diffs += _file_diff(show(step.path), step.old, step.new)
    return "\n".join(diffs + names)


def _configs_first(step: Step) -> bool:
    return not step.shared


def diff_between(old: Mapping[str, bytes], new: Mapping[str, bytes]) -> Iterator[str]:
    """The lines of a unified diff between two sets of files."""
    for path in sorted({*old, *new}):
        if old.get(path) != new.get(path):
            yield from _file_diff(path, old.get(path), new.get(path))


def _verb(step: Step) -> str:
    if step.old is None:
        return "create"
    if step.new is None:
        return "remove"
    return "update"


def _file_diff(path: str, old: bytes | None, new: bytes | None) -> Iterator[str]:
    if old == new:
        yield f"# chmod 755 {path}"
        return
    yield "--- /dev/null" if old is None else f"--- {path}"
    yield "+++ /dev/null" if new is None else f"+++ {path}"
    if _is_binary(old) or _is_binary(new):
        yield "# binary content differs"
    else:
        yield from _text_diff(_lines(old), _lines(new))


def _is_binary(data: bytes | None) -> bool:
    return data is not None and b"\0" in data


def _lines(data: bytes | None) -> list[str]:
    if not data:
        return []
    text = data.decode(errors="replace").replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n")


def _text_diff(old: list[str], new: list[str]) -> Iterator[str]:
    head = _skippable(old, new)
    old = old[head:]
    new = new[head:]
    tail = _skippable(old[::-1], new[::-1])
    old = old[: len(old) - tail]
    new = new[: len(new) - tail]
    if min(len(old), len(new)) > _MAX_COMPARED:
        yield f"# {len(old)} lines from line {head + 1} become {len(new)} lines"
        return
    for line in _hunks(old, new):
        yield _renumbered(line, head) if line.startswith("@@") else line


def _skippable(old: list[str], new: list[str]) -> int:
    """How many lines at the start are the same in both, and not needed as context."""
    common = 0
    for old_line, new_line in zip(old, new, strict=False):
        if old_line != new_line:
            break
        common += 1
    return max(common - _CONTEXT, 0)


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
