"""The parts of the dispatcher in a store: which it needs, and which it has."""

import re
from collections.abc import Iterable, Iterator

from hubbound.artifact.manifest import Hook
from hubbound.errors import HubBoundError
from hubbound.runtime.contract import PARTS
from hubbound.store.dispatcher import part
from hubbound.store.routes import Route
from hubbound.store.snapshot import State

_NAME = r"[a-z]+-[0-9a-f]{32}"


def needed_parts(routes: Iterable[Route], serves_windows: bool) -> list[str]:
    """The names of the parts that some artifacts need."""
    names = set()
    if serves_windows:
        names.add(part("windows").name)
    for route in routes:
        names.update(route.parts)
        if route.environments:
            names.add(part("packages").name)
        if route.bare:
            names.add(part("fork").name)
        names.update(part(kind).name for hook in route.content for kind in _kinds_for(hook))
    return sorted(names)


def _kinds_for(hook: Hook) -> Iterator[str]:
    rule = hook.rule
    if hook.is_imported:
        yield "imported"
    if rule:
        yield "rules"
    if hook.wants or (rule and rule.branch):
        yield "wants"
    if "commands" in hook.wants or (rule and "shell" in hook.tools):
        yield "shell"


def part_path(name: str) -> str:
    """Where a part lies in a store."""
    return f"{PARTS}/{name}"


def parts_in(state: State) -> list[str]:
    """The files of a store that are named as parts. Any other file beside them is the user's."""
    names = [name for name in state.listing(PARTS) if re.fullmatch(_NAME, name)]
    return [name for name in names if state.file(part_path(name))]


def unknown_part(artifact: str) -> HubBoundError:
    """The refusal of an artifact that names a part which is nowhere to be had."""
    return HubBoundError(
        f"{artifact} needs the shell parser of another release of HubBound.",
        "install it with that release, or start again from the built-in guard of this one.",
    )
