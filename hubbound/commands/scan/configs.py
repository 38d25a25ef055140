"""Read the hooks in a config or in front matter, and what the agent does not take there."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from hubbound.commands.scan.entry import Entry, Source
from hubbound.commands.scan.events import known_events
from hubbound.commands.scan.rejections import rejection_of, side_effects_of
from hubbound.commands.scan.report import FoundProblem
from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document, KeyPath
from hubbound.files.text import RETRY, decode, decode_strictly, parse_toml, read_bytes
from hubbound.files.values import as_list, table_at, text_at
from hubbound.provider.formats.handlers import (
    Handler,
    handlers_in_list,
    handlers_under,
    has_groups,
)
from hubbound.provider.formats.shared_file import MATCHERS
from hubbound.provider.front_matter import hooks_block
from hubbound.runtime.contract import WINDOWS

# In YAML a few aliases can stand for any number of hooks.
_MOST = 5000
_COMMAND_KEYS = ("command", "exec", "linux", "osx", "powershell", "windows", "commandWindows")
_OTHER_KEYS = ("prompt", "url", "tool")
_TYPES = ("command", "prompt", "agent", "http", "mcp_tool")
_KIRO_TYPES = {"runCommand": "command", "askAgent": "agent"}


class Parsed(NamedTuple):
    """A file's value, and for JSON its document."""

    value: Any
    document: Document | None = None


def parse(path: Path, name: str) -> Parsed:
    """A file, in the language that its name says."""
    data = read_bytes(path) or b""
    if path.suffix == ".toml":
        return Parsed(parse_toml(data, name))
    if path.suffix in (".yaml", ".yml"):
        return Parsed(_yaml(decode_strictly(data, name), name))
    document = Document(decode(data, name), name)
    return Parsed(document.value, document)


def settings_in(path: Path) -> dict[str, Any]:
    """A file's settings. The agent finds none in one that cannot be read."""
    with suppress(HubBoundError, OSError):
        return table_at(parse(path, path.name).value)
    return {}


def texts_at(table: dict[str, Any], key: str) -> dict[str, str]:
    """The texts in a table of variables or of headers."""
    return {str(name): item for name, item in table_at(table, key).items() if isinstance(item, str)}


def _yaml(text: str, name: str) -> Any:
    from hubbound.provider.formats.yaml_parsing import load

    value, flaw = load(text, name)
    if flaw:
        cause = re.sub(r" '!.*", "", flaw[1])  # the tag may be a password that starts with !
        raise HubBoundError(f"{name}, line {flaw[0]}: {cause}.", RETRY)
    return value


def read_config(source: Source) -> tuple[list[Entry], list[FoundProblem]]:
    """A config's hooks, and the first thing that is wrong with its form."""
    value, document = _parsed(source)
    handlers = list(islice(_handlers(source, value), _MOST + 1))
    if len(handlers) > _MOST:
        raise HubBoundError(f"{source.name} has over {_MOST:,} hooks.", "remove some.")
    entries = [_entry(source, handler) for handler in handlers]
    if rejected := rejection_of(source, value, document, handlers):
        for entry in entries:
            entry.off = f"{source.adapter.title} rejects the file"
        return entries, [rejected]
    problems = side_effects_of(source, document) if source.is_settings and document else []
    flaws = list(islice(_flaws_of_file(source, value), 1))
    for entry in entries:
        if flaw := _flaw_of_entry(entry):
            entry.off = "it is malformed"
            flaws.append(flaw)
    if flaws and not problems and not source.is_borrowed:
        cause, fix = flaws[0]
        problems.append(source.problem("malformed", f"{source.name} has {cause}", fix))
    return [entry for entry in entries if entry.command], problems


def _parsed(source: Source) -> Parsed:
    if source.inline is not None:
        return Parsed(source.inline)
    if source.loaded.holds == "skills":
        block = hooks_block(source.path)
        value = _yaml(block, source.name) if block else None
        # People use this key of their own accord too, as for a list of names.
        return Parsed({"hooks": table_at(value, "hooks")})
    value, document = parse(source.path, source.name)
    inner = table_at(value).get(source.loaded.key or "")
    if source.loaded.loose and isinstance(inner, str):  # Bob's policy holds JSON in a string
        return Parsed(Document(inner, source.name).value)
    return Parsed(value, document)


def _bases(source: Source, root: dict[str, Any]) -> list[KeyPath]:
    """Where a file's events are."""
    if source.owner.config.layout == "named":
        return [(name,) for name in root]
    if _is_a_list(source):
        return [("hooks",) if source.plugin else (source.config.facts.key,)]
    takes_either = source.plugin or source.loaded.loose or source.owner.quirk == "openhands"
    if takes_either or source.loaded.holds == "skills":
        return [("hooks",) if "hooks" in root else ()]
    key = source.config.facts.key
    return [(key,) if key else ()]


def _is_a_list(source: Source) -> bool:
    """Whether each entry names its own event."""
    is_toml = all(scope.format == "toml" for scope in source.owner.scopes.values())
    return is_toml or (source.owner.config.layout == "list" and not source.loaded.loose)


def _handlers(source: Source, value: object) -> Iterator[Handler]:
    root = table_at(value)
    config = source.owner.config
    if source.loaded.loose and "then" in root:  # Kiro's first form is one hook to a file
        action = {"enabled": root.get("enabled"), **table_at(root, "then")}
        when = table_at(root, "when")
        patterns = _texts(when.get("patterns") or when.get("toolTypes"))
        yield Handler(text_at(when, "type"), (), (), action, {"matcher": "|".join(patterns)})
        return
    for base in _bases(source, root):
        events = root.get(str(base[0])) if base else root
        if not _is_a_list(source):
            for handler in handlers_under(events, base):
                # At the root, other settings may be lists of objects too.
                if base or source.is_settings or _action(source, handler.value):
                    yield _with_switch(handler, events)
        elif config.layout == "list":
            yield from handlers_in_list(events, base, config.event_key)
        else:
            for index, table in enumerate(map(table_at, as_list(events or []))):
                keys = {key: item for key, item in table.items() if key != config.event_key}
                path = (*base, index)
                yield Handler(text_at(table, config.event_key), path, path, keys, keys)


def _with_switch(handler: Handler, events: object) -> Handler:
    """In the named layout, a hook's switch stands among its events."""
    if handler.path[0] != "hooks" and table_at(events).get("enabled") is False:
        return handler._replace(value={**handler.value, "enabled": False})
    return handler


def _entry(source: Source, handler: Handler) -> Entry:
    kind = text_at(handler.value, "type") or "command"
    matcher = "".join(text_at(handler.group, key) for key in MATCHERS)
    action = _action(source, handler.value)
    event = handler.event if isinstance(handler.event, str) else ""  # YAML has other keys too
    return Entry(source, event, _KIRO_TYPES.get(kind, kind), action, matcher, handler)


def _action(source: Source, value: dict[str, Any]) -> str:
    """The command that a handler has for this system, or else what it does in place of one."""
    adapter = source.owner
    keys = [adapter.config.command_key, *_COMMAND_KEYS, *_OTHER_KEYS]
    if WINDOWS and adapter.windows:
        keys.insert(0, adapter.windows.key)
    text = next(filter(None, (text_at(value, key).strip() for key in keys)), "")
    if text and is_without_shell(source, value):
        return shlex.join([text, *_texts(value.get("args"))])
    return text


def is_without_shell(source: Source, value: dict[str, Any]) -> bool:
    """Whether a handler names a program and its arguments, in place of a command line."""
    has_arguments = isinstance(value.get("args"), list) and source.owner.name == "claude"
    return has_arguments or "exec" in value


def _flaws_of_file(source: Source, value: object) -> Iterator[tuple[str, str]]:
    """The shapes in which the agent finds no hook, each with its fix."""
    if value is not None and not isinstance(value, dict) and not source.loaded.glob:
        yield "no object at its top", "correct or remove the file"
    root = table_at(value)
    known = known_events(source.owner)
    for base in _bases(source, root):
        events = root.get(str(base[0])) if base else root
        if _is_a_list(source):
            if events and not isinstance(events, list):
                yield f'a "{base[0]}" that is not a list', "make it a list of entries"
        elif isinstance(events, dict):
            for event, groups in events.items():
                if event in known and groups and not _is_list_of_groups(groups):
                    yield f'a "{event}" that is not a list of objects', "put its hooks in [{ }]"
        elif events and source.owner.config.layout != "named":
            yield f'a "{base[0]}" that is not an object', "put each hook under its event"
    if not source.is_settings or _is_a_list(source) or source.owner.config.layout == "named":
        return
    if _bases(source, root) == [()]:
        if any(handlers_under(root.get("hooks"), ())):
            yield 'its events under "hooks", where they are not read', "move them to the top"
    elif any(handlers_under({key: root[key] for key in known if key in root}, ())):
        yield "an event at its top, where it is not read", 'move it under "hooks"'


def _is_list_of_groups(groups: object) -> bool:
    if not isinstance(groups, list) or not all(isinstance(group, dict) for group in groups):
        return False
    inner = [group.get("hooks") or [] for group in groups[:_MOST]]
    handlers = islice(chain.from_iterable(map(as_list, inner)), _MOST)
    return all(isinstance(each, list) for each in inner) and all(type(h) is dict for h in handlers)


def _flaw_of_entry(entry: Entry) -> tuple[str, str] | None:
    source, handler = entry.source, entry.handler
    is_empty_group = handler.value is handler.group and handler.value.keys() <= {"matcher"}
    if source.loaded.loose or (is_empty_group and not _is_a_list(source)):
        return None
    if not entry.command:
        if entry.event not in known_events(source.owner) and not _is_a_list(source):
            return None  # it is some other setting
        return f"a {entry.event or 'nameless'} hook without a command", "give it one, or remove it"
    if entry.type not in _TYPES and entry.text("command"):
        return f'a {entry.event} hook of the unknown type "{entry.type}"', 'write "command"'
    needs_group = has_groups(source.owner, entry.event) and not _is_a_list(source)
    if needs_group and handler.path == handler.group_path and source.owner.config.typed:
        cause = f"a {entry.event} hook that is in no group, so {source.adapter.title} skips it"
        return cause, 'write it as {"hooks": [{"type": "command", "command": ...}]}'
    return None


def _texts(value: object) -> list[str]:
    return [item for item in as_list(value) if isinstance(item, str)]
