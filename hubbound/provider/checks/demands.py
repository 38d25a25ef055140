"""Hold a config's entries against the shapes that an adapter says its agent demands."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from hubbound.files.jsontext import Document, KeyPath
from hubbound.provider.adapter import Config, Demands, Shape
from hubbound.provider.checks.regexes import is_go_regex, is_js_regex
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.formats.handlers import events_path

#: A place in a config, and what it has that the agent does not take.
Flaw = tuple[KeyPath, str]


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _holds(value: Any, container: type, item: type) -> bool:
    if not isinstance(value, container):
        return False
    items: Any = value
    if isinstance(value, dict):
        items = value.values()
    return all(isinstance(each, item) for each in items)


# JavaScript takes 3.0 for a count. Go and Rust do not take it for an integer.
_SHAPES: dict[Shape, tuple[str, Callable[[Any], bool]]] = {
    "null": ("null", lambda value: value is None),
    "boolean": ("true or false", lambda value: isinstance(value, bool)),
    "text": ("text", lambda value: isinstance(value, str)),
    "words": (
        "text with a word in it",
        lambda value: isinstance(value, str) and value.strip() != "",
    ),
    "number": ("a number", _is_number),
    "positive": ("a number above 0", lambda value: _is_number(value) and value > 0),
    "integer": ("a whole number", lambda value: type(value) is int and abs(value) < 2**63),
    "unsigned": ("a whole number from 0 up", lambda value: type(value) is int and value >= 0),
    "count": (
        "a whole number above 0",
        lambda value: _is_number(value) and value > 0 and value % 1 == 0,
    ),
    "list": ("a list", lambda value: isinstance(value, list)),
    "object": ("an object", lambda value: isinstance(value, dict)),
    "texts": ("a list of texts", lambda value: _holds(value, list, str)),
    "objects": ("a list of objects", lambda value: _holds(value, list, dict)),
    "text_map": ("an object of texts", lambda value: _holds(value, dict, str)),
    "js_regex": (
        "a regular expression",
        lambda value: isinstance(value, str) and is_js_regex(value),
    ),
    "go_regex": (
        "a regular expression that Go knows",
        lambda value: isinstance(value, str) and is_go_regex(value),
    ),
}


def unmet(demands: Demands, config_file: ConfigFile, document: Document) -> Iterator[Flaw]:
    """Each place that falls short, in the order of the file."""
    if demands.scopes and config_file.scope not in demands.scopes:
        return
    if document.root and document.opener(document.root) == "{":
        # Only these keys' values are built: the rest of the file may be huge.
        wanted = {key.lower() for key in demands.root}
        keys = [key for key in document.keys(document.root) if key.lower() in wanted]
        yield from _members(demands, (), {key: document.get((key,)) for key in keys}, demands.root)
    base = events_path(config_file)
    events = document.get(base)
    if not isinstance(events, dict):
        return
    is_flat = config_file.adapter.config.layout == "flat"
    for event, entries in events.items():
        if demands.events and event not in demands.events:
            continue
        if demands.event:
            yield from _members(demands, base, {event: entries}, {event: demands.event})
        for path, entry in _objects((*base, event), entries):
            if is_flat:
                yield from _handler(demands, path, entry)
            else:
                yield from _group(demands, path, entry)


def flaws_of_entry(config: Config, entry: object) -> Iterator[str]:
    """What the agent does not take in an entry that names its own event."""
    if not config.demands:
        return
    if not isinstance(entry, dict):
        yield "an entry that is not a table"
        return
    for key in entry:
        if config.only_handler_keys and key not in config.only_handler_keys:
            yield f'the unknown key "{key}"'
    event = entry.get(config.event_key)
    if config.only_events and event is not None and event not in config.only_events:
        yield f'the unknown event "{event}"'
    for demands in config.demands:
        for _, cause in _handler(demands, (), entry):
            yield cause


def _objects(path: KeyPath, items: object) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    if not isinstance(items, list):
        return
    for index, item in enumerate(items):
        if isinstance(item, dict):
            yield (*path, index), item


def _group(demands: Demands, path: KeyPath, group: dict[str, Any]) -> Iterator[Flaw]:
    yield from _members(demands, path, group, demands.group)
    for key in demands.group_needs:
        if key not in group:
            yield path, f'a group without "{key}"'
    for handler_path, handler in _objects((*path, "hooks"), group.get("hooks")):
        yield from _handler(demands, handler_path, handler)


def _handler(demands: Demands, path: KeyPath, handler: dict[str, Any]) -> Iterator[Flaw]:
    kind = handler.get("type", "")
    if not demands.for_types or kind in demands.for_types:
        yield from _members(demands, path, handler, demands.handler)
    for key, most in demands.most.items():
        if _is_number(handler.get(key)) and handler[key] > most:
            yield (*path, key), f'a "{key}" above {most}'
    if not demands.types:
        return
    if "type" not in handler and "" not in demands.types:
        yield path, 'a handler without "type"'
    elif "type" in handler and (not kind or kind not in list(demands.types)):
        yield (*path, "type"), f"the unknown type {json.dumps(kind, ensure_ascii=False)}"
    else:
        for need in demands.types[kind]:
            keys = need.split("|")
            if handler.keys().isdisjoint(keys):
                yield path, f'a handler without "{keys[0]}"'


def _members(
    demands: Demands, path: KeyPath, members: dict[str, Any], wanted: dict[str, list[Shape]]
) -> Iterator[Flaw]:
    for key, value in members.items():
        shapes = wanted.get(key)
        if demands.like_go and value is None:
            continue
        if demands.like_go:
            shapes = shapes or wanted.get(key.lower())
        if shapes and not any(_SHAPES[shape][1](value) for shape in shapes):
            words = " or ".join(_SHAPES[shape][0] for shape in shapes)
            yield (*path, key), f'a "{key}" that is not {words}'
