"""Would the agent's own parser take this config? Several drop a whole file for one oddity."""

from collections.abc import Iterator

from hubbound.files.jsontext import Document, KeyPath
from hubbound.provider.adapter import Liberty
from hubbound.provider.site import Site, handlers

_LIBERTIES = {"comments": "a comment", "trailing_commas": "a trailing comma", "bom": "a BOM"}


def rejection(site: Site, document: Document) -> str:
    """The file, line and cause of the first thing that the agent refuses, or nothing."""
    if "link" in site.file.rejects and site.path.resolve() != site.path:
        return f"{document.name} is reached through a link"
    if cause := _liberty(document, site.file.rejects):
        return cause
    for path, cause in _oddities(site, document):
        span = document.root
        for key in path:  # not find(): a repeated key off our path is not ours to refuse
            span = (
                [child for child in document.children(span) if child.key == key][-1]
                if span
                else None
            )
        return f"{document.name}, line {document.line(span) if span else 1}, has {cause}"
    return ""


def doubt(site: Site, document: Document) -> str:
    """The file, line and cause of something that the agent is not known to accept, or nothing."""
    return _liberty(document, site.file.doubts)


def _liberty(document: Document, liberties: list[Liberty]) -> str:
    for liberty in liberties:
        if line := document.liberties.get(liberty):
            return f"{document.name}, line {line}, has {_LIBERTIES[liberty]}"
    return ""


def _oddities(site: Site, document: Document) -> Iterator[tuple[KeyPath, str]]:
    config, root = site.adapter.config, document.value
    if not isinstance(root, dict):
        return
    for key, value in site.file.required.items():
        if root.get(key) is not None and type(root[key]) is not type(value):
            yield (key,), f'a "{key}" of the wrong type'
    events = document.get(site.base)
    yield from _unknown((), root, config.only_root_keys, "key")
    yield from _unknown(
        site.base, events if isinstance(events, dict) else {}, config.only_events, "event"
    )
    for event, groups in events.items() if isinstance(events, dict) and config.only_lists else ():
        if not isinstance(groups, list | None) or not all(
            isinstance(g, dict) for g in groups or ()
        ):
            yield (*site.base, event), f'"{event}", which is not a list of groups'
        elif config.only_full_groups and not all(group.get("hooks") for group in groups or ()):
            yield (*site.base, event), f'a group without handlers under "{event}"'
    for handler in handlers(document, site.base):
        yield from _unknown(handler.group_path, handler.group, config.only_group_keys, "key")
        yield from _unknown(handler.path, handler.value, config.only_handler_keys, "key")
        kind = handler.value.get("type")
        if config.only_types and kind is not None and kind not in config.only_types:
            yield (*handler.path, "type"), f'the unknown type "{kind}"'


def _unknown(
    path: KeyPath, members: dict[str, object], known: list[str], noun: str
) -> Iterator[tuple[KeyPath, str]]:
    for key in members if known else ():
        if key not in known:
            yield (*path, key), f'the unknown {noun} "{key}"'
