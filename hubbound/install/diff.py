"""A plan as a diff."""

import difflib
from collections.abc import Iterator

from hubbound.files.transaction import Step
from hubbound.install.plan import Plan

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
            verb = "create" if step.old is None else "remove" if step.new is None else "update"
            lines.append(f"# {verb} {show(step.path)}")
    return "\n".join(lines)


def _diff(path: str, step: Step) -> Iterator[str]:
    if step.old == step.new:
        yield f"# chmod 755 {path}"
        return
    yield f"--- {'/dev/null' if step.old is None else path}"
    yield f"+++ {'/dev/null' if step.new is None else path}"
    if b"\0" in (step.old or b"") or b"\0" in (step.new or b""):
        yield "# binary content differs"
        return
    old, new = (_lines(data) for data in (step.old, step.new))
    head = max(_common(old, new) - _CONTEXT, 0)
    tail = max(_common(old[head:][::-1], new[head:][::-1]) - _CONTEXT, 0)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if min(len(old), len(new)) > _MAX_COMPARED:
        yield f"# {len(old)} lines from line {head + 1} become {len(new)} lines"
        return
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
        (_, a, _, b, _), (_, _, a_end, _, b_end) = group[0], group[-1]
        yield f"@@ -{head + a + (a_end > a)},{a_end - a} +{head + b + (b_end > b)},{b_end - b} @@"
        for tag, start, end, new_start, new_end in group:
            yield from (("-", " ")[tag == "equal"] + line for line in old[start:end])
            yield from ("+" + line for line in new[new_start:new_end] if tag != "equal")


def _lines(data: bytes | None) -> list[str]:
    text = (data or b"").decode(errors="replace").replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n") if text else []


def _common(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))
