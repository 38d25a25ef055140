"""Make out the route of an artifact whose receipt is lost, damaged or in a merge conflict."""

from __future__ import annotations

from . import fastjson
from .contract import RECEIPT, ROUTES
from .files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .fastjson import Json


def from_conflict(store: str, name: str) -> Json:
    """Our side, for the providers of both."""
    text = read_text(f"{store}/hooks/{name}/{RECEIPT}")
    sides = [fastjson.loads(side) for side in merge_sides(text)]
    ours, *others = [side for side in sides if side["name"] == name]
    return {**ours, "providers": [each for side in (ours, *others) for each in side["providers"]]}


def from_route_file(store: str, name: str) -> Json:
    """As it was last written."""
    route = fastjson.loads(_route_lines(store, name)[-1])
    options = route.pop("options", None)
    if options:
        route.update(options={}, values=options)
    return {**route, "name": name}


def failing_closed(store: str, name: str) -> Json:
    """Hooks that block wherever the launcher would, if it had no dispatcher."""
    lines = _route_lines(store, name)
    rows = [line.split("|") for line in lines if f"|{name}|0|" in line or f"|{name}|2|" in line]
    events = [row[0].split() for row in rows]
    triggers = sorted({trigger for _, trigger in events})
    hooks = [{"trigger": trigger, "on_error": "block", "is_damaged": True} for trigger in triggers]
    providers = [provider for provider, _ in events]
    return {"name": name, "digest": "unknown", "providers": providers, "content": hooks}


def _route_lines(store: str, name: str) -> list[str]:
    lines = read_text(f"{store}/{ROUTES}/{name}").strip().split("\n")
    if lines[0].split()[1] != name:  # a copy, or a temporary file
        raise ValueError(name)
    return lines


def merge_sides(text: str) -> tuple[str, str]:
    """A file as each branch has it, if git left a conflict in it. Otherwise twice as it is."""
    ours, theirs, part = [], [], ">>>>>>>"
    for line in text.split("\n"):
        if line[:7] in ("<<<<<<<", "|||||||", "=======", ">>>>>>>"):
            part = line[:7]
            continue
        if part in ("<<<<<<<", ">>>>>>>"):
            ours.append(line)
        if part in ("=======", ">>>>>>>"):
            theirs.append(line)
    return "\n".join(ours), "\n".join(theirs)
