"""A plan as a diff."""

import difflib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hubbound.files.timelimit import TooSlow, time_limit
from hubbound.files.transaction import Step
from hubbound.plan.plan import Plan

# difflib is quadratic at worst, so it sees only what lies between the common head and tail.
_MAX_COMPARED = 5000
_CONTEXT = 3


class _Opcode(NamedTuple):
    """Some old lines, and the new ones that they become."""

    tag: str
    old_start: int
    old_end: int
    new_start: int
    new_end: int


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
    for hunk in _hunks(old, new):
        yield _hunk_header(hunk, head)
        for opcode in hunk:
            yield from _marked_lines(opcode, old, new)


def _skippable(old: list[str], new: list[str]) -> int:
    """How many lines at the start are the same in both, and not needed as context."""
    common = 0
    for old_line, new_line in zip(old, new, strict=False):
        if old_line != new_line:
            break
        common += 1
    return max(common - _CONTEXT, 0)


def _hunks(old: list[str], new: list[str]) -> list[list[_Opcode]]:
    """The changes with their context. Where those are too hard to find, all lines are one."""
    seconds = 0.1 + (len(old) + len(new)) / 10_000
    try:
        with time_limit(seconds):
            groups = difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT)
            return [list(map(_Opcode._make, group)) for group in groups]
    except TooSlow:
        return [[_Opcode("replace", 0, len(old), 0, len(new))]]


def _hunk_header(hunk: list[_Opcode], offset: int) -> str:
    first = hunk[0]
    last = hunk[-1]
    old_range = _range(offset + first.old_start, offset + last.old_end)
    new_range = _range(offset + first.new_start, offset + last.new_end)
    return f"@@ -{old_range} +{new_range} @@"


def _range(start: int, end: int) -> str:
    if start == end:
        return f"{start},0"
    return f"{start + 1},{end - start}"


def _marked_lines(opcode: _Opcode, old: list[str], new: list[str]) -> list[str]:
    old_lines = old[opcode.old_start : opcode.old_end]
    if opcode.tag == "equal":
        return [f" {line}" for line in old_lines]
    new_lines = new[opcode.new_start : opcode.new_end]
    return [f"-{line}" for line in old_lines] + [f"+{line}" for line in new_lines]
