"""The format of a TOML file with one list of tables, each of which names its event."""

from collections.abc import Sequence
from typing import Any

from hubbound.errors import HubBoundError
from hubbound.files.text import decode_strictly, line_of, parse_toml
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.formats.lines import encoded_like
from hubbound.provider.formats.protocol import Mark, Rewritten
from hubbound.provider.formats.shared_file import (
    SharedFile,
    entry_for,
    names_for,
    own_keys,
    registration_of,
)
from hubbound.provider.formats.toml_entries import Entry, TomlEntries
from hubbound.provider.registration import Registration


class TomlList(SharedFile):
    """A `ConfigFormat`."""

    def registered(self, file: ConfigFile, data: bytes | None) -> list[Registration]:
        return list(_ours(file, parse_entries(file, data)).values())

    def rewrite(
        self,
        file: ConfigFile,
        data: bytes | None,
        wanted: Sequence[Registration],
        marks: Sequence[Mark],
        guess: bool,
    ) -> Rewritten:
        document = parse_entries(file, data)
        ours = _ours(file, document)
        is_made = data is None or Mark(()) in marks or (guess and bool(ours))
        own = [*own_keys(file), file.adapter.config.event_key, file.adapter.config.name_key]
        missing = {each.trigger: each for each in wanted}
        first = {entry.trigger: index for index, entry in reversed(ours.items())}
        for index, entry in reversed(ours.items()):
            if entry.trigger not in missing or first[entry.trigger] != index:
                document.remove(index, own)
        for registration in wanted:
            for index, entry in _ours(file, document).items():
                if entry.trigger == registration.trigger:
                    table = _entry(file, missing.pop(entry.trigger), document.entries[index])
                    if table != document.entries[index]:
                        document.replace(index, table, own)
        for registration in missing.values():
            table = _entry(file, registration, {})
            _refuse_taken_name(file, document, table)
            document.add(table)
        new: bytes | None = encoded_like(data, document.text)
        if is_made and not document.text.strip():
            new = None
        marks = [Mark(())] if is_made else []
        return Rewritten(new, list(ours.values()), marks)


def parse_entries(file: ConfigFile, data: bytes | None) -> TomlEntries:
    """The list of entries in a config."""
    parse_toml(data or b"", file.name)  # for its errors
    return TomlEntries(decode_strictly(data or b"", file.name), file.facts.key, file.name)


def _ours(file: ConfigFile, document: TomlEntries) -> dict[int, Registration]:
    ours = {}
    for index, entry in enumerate(document.entries):
        if not isinstance(entry, dict):
            continue
        if found := registration_of(file, str(entry.get(file.adapter.config.event_key)), entry):
            ours[index] = found
    return ours


def _entry(file: ConfigFile, registration: Registration, old: Entry) -> Entry:
    config = file.adapter.config
    own: dict[str, Any] = dict(names_for(file, registration.trigger))
    own[config.event_key] = registration.event
    return own | entry_for(file, registration, old) | own


def _refuse_taken_name(file: ConfigFile, document: TomlEntries, table: Entry) -> None:
    """Of two entries with one name, the agent would drop one."""
    key = file.adapter.config.name_key
    for index, entry in enumerate(document.entries):
        if key and isinstance(entry, dict) and entry.get(key) == table[key]:
            line = line_of(document.text, document.position_of(index))
            raise HubBoundError(
                f'{file.name}, line {line}: another hook is called "{table[key]}".',
                "rename or remove it, then run the same command again.",
            )
