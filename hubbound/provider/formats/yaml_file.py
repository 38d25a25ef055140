"""The format of a YAML file in which a key holds the events, and each event a list of entries."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple

from yaml import MappingNode, Node, SequenceNode

from hubbound.errors import HubBoundError
from hubbound.files.text import decode_strictly
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.formats.lines import encoded_like
from hubbound.provider.formats.protocol import Mark, Rewritten
from hubbound.provider.formats.shared_file import SharedFile, entry_for, own_keys, registration_of
from hubbound.provider.formats.yaml_text import KeyPath, YamlText, plain_values
from hubbound.provider.registration import Registration

Marks = dict[KeyPath, Mark]


class _Ours(NamedTuple):
    registration: Registration
    node: Node
    values: dict[str, Any]


class YamlFile(SharedFile):
    """A `ConfigFormat`."""

    def registered(self, file: ConfigFile, data: bytes | None) -> list[Registration]:
        return [entry.registration for entry in _ours(file, _parse(file, data))]

    def rewrite(
        self,
        file: ConfigFile,
        data: bytes | None,
        wanted: Sequence[Registration],
        marks: Sequence[Mark],
        guess: bool,
    ) -> Rewritten:
        original = _parse(file, data)
        document = copy(original)
        key = file.facts.key
        ours = list(_ours(file, document))
        made = {mark.path: mark for mark in marks}
        if data is None:
            made[()] = Mark(())
        if guess and ours and not wanted:
            places = [(), (key,), *((key, entry.registration.event) for entry in ours)]
            made = {place: Mark(place) for place in places} | made
        _register(file, document, wanted, made)
        in_use = {(), (key,), *((key, entry.event) for entry in wanted)} if wanted else set()
        for path in sorted(made.keys() - in_use, key=len, reverse=True):
            if path[:1] == (key,) and len(path) <= 2:
                _give_back(document, made.pop(path))
        now = [entry.registration for entry in _ours(file, document)]
        is_edited = document.text != original.text
        is_rest_changed = is_edited and document.outline(key) != original.outline(key)
        if is_rest_changed or set(now) != set(wanted):
            message = f"{file.name} is laid out in a way that HubBound cannot edit safely."
            raise HubBoundError(message, f'write "{key}" in plain block style, then try again.')
        new: bytes | None = encoded_like(data, document.text)
        if () in made and not document.text.strip():
            new = None
        previous = [entry.registration for entry in ours]
        return Rewritten(new, previous, list(made.values()))


def _parse(file: ConfigFile, data: bytes | None) -> YamlText:
    """A config as a document, which is empty if the file does not exist."""
    text = decode_strictly(data or b"", file.name)
    if "\r" in text.replace("\r\n", ""):
        message = f"{file.name} ends a line with a carriage return alone."
        raise HubBoundError(message, "save it with LF or CRLF line endings.")
    return YamlText(text, file.name)


def _ours(file: ConfigFile, document: YamlText) -> Iterator[_Ours]:
    pair = document.pair((file.facts.key,))
    if pair is None or not isinstance(pair.value, MappingNode):
        return
    for event, entries in pair.value.value:
        if not isinstance(entries, SequenceNode):
            continue
        for node in entries.value:
            values = plain_values(node)
            if registration := registration_of(file, str(event.value), values):
                document.pair((file.facts.key, event.value))  # a loader keeps only the last
                yield _Ours(registration, node, values)


def _register(
    file: ConfigFile, document: YamlText, wanted: Sequence[Registration], made: Marks
) -> None:
    key = file.facts.key
    while unwanted := _first_unwanted(file, document, wanted):
        document.remove_item((key, unwanted.registration.event), unwanted.node, own_keys(file))
    # Each goes in at the front.
    for registration in reversed(wanted):
        present = {entry.registration.trigger: entry for entry in _ours(file, document)}
        old = present.get(registration.trigger)
        if old is None:
            path = (key, registration.event)
            _open(document, path[:1], made)
            _open(document, path, made)
            document.add_item(path, entry_for(file, registration, {}))
        elif old.registration != registration:
            values = entry_for(file, registration, old.values)
            document.change_item(old.node, values, own_keys(file))


def _first_unwanted(
    file: ConfigFile, document: YamlText, wanted: Sequence[Registration]
) -> _Ours | None:
    needed = [(registration.trigger, registration.event) for registration in wanted]
    for entry in _ours(file, document):
        place = entry.registration.trigger, entry.registration.event
        if place not in needed:
            return entry
        needed.remove(place)
    return None


def _open(document: YamlText, path: KeyPath, made: Marks) -> None:
    """Make sure of a key that lines can go under, marking how it was if it was empty."""
    if document.pair(path) is None:
        made[path] = Mark(path)
        document.add_key(path)
    elif spelling := document.emptiness(path):
        made[path] = Mark(path, spelling=spelling)
        document.respell_empty(path, "")


def _give_back(document: YamlText, mark: Mark) -> None:
    if document.emptiness(mark.path) != "":
        return
    if mark.spelling:
        document.respell_empty(mark.path, mark.spelling)
    else:
        document.remove_key(mark.path)
