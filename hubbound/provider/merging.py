"""Resolve a merge conflict in an agent's config, where it lies wholly in HubBound's own entries."""

from collections.abc import Sequence

from hubbound.errors import HubBoundError
from hubbound.files import jsonedit
from hubbound.files.conflicts import marked_sides
from hubbound.files.jsontext import Document, Span
from hubbound.files.text import decode, encode
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.editing import format_of
from hubbound.provider.formats.handlers import (
    events_path,
    has_foreign_windows_command,
    our_handlers,
    windows_key,
)
from hubbound.provider.formats.protocol import Mark, Rewritten
from hubbound.provider.formats.shared_file import names_for

_SPARE = "hubbound-spare"


def without_conflict(file: ConfigFile, data: bytes, marks: Sequence[Mark]) -> bytes | None:
    """Our side of a conflict, if the other side has nothing more or less of the user's.

    None means that there is no such conflict.
    """
    sides = marked_sides(data)
    if not sides:
        return _without_repeated_events(file, data)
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


def _without_repeated_events(file: ConfigFile, data: bytes) -> bytes | None:
    """Two branches may add one event in two places, which git merges. Ours gives way."""
    if file.facts.format not in ("json", "plugin") or file.path.suffix == ".js":
        return None
    document = Document(decode(data, file.name), file.name)
    before = document.text
    while spare := _spare_event(file, document):
        # A repeated key has no path of its own.
        text = document.text[: spare.start] + f'"{_SPARE}":' + document.text[spare.value_start :]
        document = jsonedit.remove(Document(text, file.name), (*events_path(file), _SPARE))
    return None if document.text == before else encode(document.text)


def _spare_event(file: ConfigFile, document: Document) -> Span | None:
    """A member that holds only entries of HubBound's, and whose key another has too."""
    events = document.find(events_path(file))
    if events is None or document.opener(events) != "{":
        return None
    repeated = document.repeated_keys(events)
    for span in document.children(events) if repeated else []:
        if span.key in repeated and _holds_only_ours(file, jsonedit.source_of(document, span)):
            return span
    return None


def _holds_only_ours(file: ConfigFile, value: str) -> bool:
    alone = file.with_key("")
    data = encode(f'{{"event": {value}}}')
    emptied = format_of(alone).rewrite(alone, data, [], [Mark(())], True)
    return emptied.data is None and not _users_keys(alone, emptied)
