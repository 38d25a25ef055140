"""Resolve a merge conflict in an agent's config, where it lies wholly in HubBound's own entries."""

from collections.abc import Sequence

from hubbound.errors import HubBoundError
from hubbound.files.conflicts import marked_sides
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.editing import format_of
from hubbound.provider.formats.handlers import (
    has_foreign_windows_command,
    our_handlers,
    windows_key,
)
from hubbound.provider.formats.protocol import Mark, Rewritten
from hubbound.provider.formats.shared_file import names_for


def without_conflict(file: ConfigFile, data: bytes, marks: Sequence[Mark]) -> bytes | None:
    """Our side of a conflict, if the other side has nothing more or less of the user's."""
    sides = marked_sides(data)
    if not sides:
        return None
    try:
        ours, theirs = (format_of(file).rewrite(file, side, [], marks, True) for side in sides)
    except HubBoundError:
        return None
    if _users_lines(ours) != _users_lines(theirs) or ours.loses_edits or theirs.loses_edits:
        return None
    return sides[0] if _users_keys(file, ours) == _users_keys(file, theirs) else None


def _users_keys(file: ConfigFile, side: Rewritten) -> dict[tuple[str, str], object]:
    """What the user has put on HubBound's handlers, which goes with them."""
    if side.documents is None:
        return {}
    before, _ = side.documents
    config = file.adapter.config
    found = {}
    for trigger, handler in our_handlers(file, before):
        own = {"type", "matcher", config.command_key, config.timeout_key}
        if not has_foreign_windows_command(file, trigger, handler):
            own.add(windows_key(file))
        names = names_for(file, trigger)
        group = {key: value for key, value in handler.group.items() if key != "hooks"}
        for key, value in (group | handler.value).items():
            if key not in own and value != names.get(key):
                found[trigger, key] = value
    return found


def _users_lines(without_entries: Rewritten) -> list[bytes]:
    return [line.strip() for line in (without_entries.data or b"").splitlines() if line.strip()]
