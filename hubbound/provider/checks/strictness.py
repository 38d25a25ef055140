"""What an agent's own parser refuses in a JSON config. Several drop a whole file for one flaw."""

import os
from collections.abc import Iterable, Iterator

from hubbound.files.jsontext import Document, KeyPath
from hubbound.provider.adapter import Config, Liberty
from hubbound.provider.checks.demands import Flaw, unmet_demands
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding
from hubbound.provider.formats.handlers import events_path, handlers

_LIBERTIES = {"comments": "a comment", "trailing_commas": "a trailing comma", "bom": "a BOM"}


def rejection(config_file: ConfigFile, document: Document) -> str:
    """The file, line and cause of the first thing that the agent refuses, or nothing."""
    rejects = config_file.facts.rejects
    if "link" in rejects and os.path.realpath(config_file.path) != str(config_file.path):
        return f"{document.name} is reached through a link"
    if cause := _first_liberty(document, rejects):
        return cause
    if "slashes" in rejects and ("//" in document.text or "/*" in document.text):
        from hubbound.provider.checks.slashes import mistaken_comment

        if cause := mistaken_comment(config_file, document):
            return cause
    if flaw := next(_flaws(config_file, document), None):
        return f"{place(document, flaw.path)}, has {flaw.cause}"
    return ""


def side_effects(config_file: ConfigFile, document: Document) -> Iterator[Finding]:
    """The harm that an entry does to others although the agent loads its file."""
    adapter = config_file.adapter
    triggers = {event.name: trigger for trigger, event in adapter.events.items()}
    for demands in adapter.config.demands:
        if not demands.effect:
            continue
        reported = set()
        for path, cause in unmet_demands(demands, config_file, document):
            trigger = ""
            if demands.own_event:
                trigger = next((triggers[key] for key in path if key in triggers), "")
            if trigger not in reported:
                reported.add(trigger)
                message = f"{adapter.title} {demands.effect}: {place(document, path)}, has {cause}"
                fix = "correct or remove that"
                yield Finding(adapter.name, "fault", message, fix, trigger, config_file.path)


def place(document: Document, path: KeyPath) -> str:
    """The file and line of a value. Of a repeated key the last counts, where find() refuses it."""
    span = document.root
    if span is None:
        return document.name
    for key in path:
        if isinstance(key, int):
            span = document.child(span, key)
        else:
            namesakes = [child for child in document.children(span) if child.key == key]
            span = namesakes[-1]
    return f"{document.name}, line {document.line(span)}"


def doubt(config_file: ConfigFile, document: Document) -> str:
    """The file, line and cause of something that the agent is not known to accept, or nothing."""
    return _first_liberty(document, config_file.facts.doubts)


def _first_liberty(document: Document, liberties: list[Liberty]) -> str:
    for liberty in liberties:
        if line := document.liberties.get(liberty):
            return f"{document.name}, line {line}, has {_LIBERTIES[liberty]}"
    return ""


def _flaws(config_file: ConfigFile, document: Document) -> Iterator[Flaw]:
    config = config_file.adapter.config
    root = document.root
    if root is None or document.text.startswith("null", root.value_start):
        return
    if document.opener(root) != "{":
        yield Flaw((), "a value that is not an object")
        return
    checked_by_demands = {key for demands in config.demands for key in demands.root}
    for key, value in config_file.facts.required.items():
        found = document.get((key,))
        has_wrong_type = found is not None and type(found) is not type(value)
        if has_wrong_type and key not in checked_by_demands:
            yield Flaw((key,), f'a "{key}" of the wrong type')
    yield from _unknown((), document.keys(root), config.only_root_keys, "key")
    base = events_path(config_file)
    events = document.get(base)
    if isinstance(events, dict):
        yield from _unknown(base, events, config.only_events, "event")
        yield from _flaws_of_lists(config, base, events)
    for handler in handlers(document, base):
        yield from _unknown(handler.group_path, handler.group, config.only_group_keys, "key")
        yield from _unknown(handler.path, handler.value, config.only_handler_keys, "key")
        kind = handler.value.get("type")
        if config.only_types and kind is not None and kind not in config.only_types:
            yield Flaw((*handler.path, "type"), f'the unknown type "{kind}"')
    for demands in config.demands:
        if not demands.effect:
            yield from unmet_demands(demands, config_file, document)


def _flaws_of_lists(config: Config, base: KeyPath, events: dict[str, object]) -> Iterator[Flaw]:
    if not config.only_lists:
        return
    for event, groups in events.items():
        if groups is None:
            continue
        if not isinstance(groups, list) or not all(isinstance(group, dict) for group in groups):
            yield Flaw((*base, event), f'"{event}", which is not a list of groups')
        elif config.only_full_groups and not all(group.get("hooks") for group in groups):
            yield Flaw((*base, event), f'a group without handlers under "{event}"')


def _unknown(path: KeyPath, members: Iterable[str], known: list[str], noun: str) -> Iterator[Flaw]:
    if not known:
        return
    for key in members:
        if key not in known:
            yield Flaw((*path, key), f'the unknown {noun} "{key}"')
