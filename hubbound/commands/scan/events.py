"""Tell an event that an agent does not have from one that is newer than its adapter."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from hubbound.commands.scan.entry import Entry
from hubbound.commands.scan.report import FoundProblem
from hubbound.provider.adapter import Adapter

_TIMES = {"pre", "post", "before", "after", "on"}


def known_events(adapter: Adapter) -> list[str]:
    """The names of an agent's events."""
    with_triggers = [event.name for event in adapter.events.values()]
    return [*with_triggers, *adapter.config.only_events, *(adapter.loads.events or ())]


def trigger_of(event: str, *adapters: Adapter) -> str:
    """An event's trigger in the first adapter that has it, or nothing."""
    pairs = (pair for adapter in adapters for pair in adapter.events.items())
    return next((trigger for trigger, each in pairs if each.name == event), "")


def unknown_events(entries: list[Entry], adapters: Mapping[str, Adapter]) -> Iterator[FoundProblem]:
    """Switch off each hook whose event never fires, and say so if that is a mistake."""
    events: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        source = entry.source
        is_checked = source.loaded.holds in ("config", "skills") and not source.loaded.loose
        if is_checked and not entry.off and not _fires(entry):
            events.setdefault((source.name, entry.event), []).append(entry)
    for (_, event), alike in events.items():
        source = alike[0].source
        is_anothers = any(event in known_events(adapter) for adapter in adapters.values())
        if not is_anothers and _may_be_newer(event, known_events(source.owner)):
            continue
        for entry in alike:
            entry.off = f"{source.adapter.title} has no such event"
        # A plugin often has one file for several agents.
        if not source.is_borrowed and not (source.plugin and is_anothers):
            message = f'{source.adapter.title} has no event "{event}", so its hooks never run'
            fix = fix_for_event(source.adapter, event, *adapters.values())
            yield source.problem("unknown_event", message, fix)


def _fires(entry: Entry) -> bool:
    source = entry.source
    adapter = source.adapter
    if source.is_borrowed:
        trigger = trigger_of(entry.event, source.owner)
        return trigger in adapter.events or entry.event in known_events(adapter)
    is_listed_in_full = adapter.loads.events is not None or adapter.config.only_events
    return not is_listed_in_full or entry.event in known_events(adapter)


def _may_be_newer(event: str, known: list[str]) -> bool:
    """Whether a name is made as the agent's own are, as SessionPause is, and is no slip."""
    words = _words(event)
    if len(words) < 2 or _slip_for(event, known):
        return False
    alike = [_words(name) for name in known if ("_" in name) == ("_" in event)]
    subjects = {word.lower() for name in alike for word in name} - _TIMES
    has_a_subject = any(word.lower() in subjects for word in words)
    return has_a_subject and any(name[0] == words[0] for name in alike)


def _words(event: str) -> list[str]:
    return re.findall(r"[A-Z]?[a-z]+", event)


def _slip_for(event: str, known: list[str], cutoff: float = 0.8) -> str:
    """The event that a name differs from only by its spelling."""
    plain = {name.lower().replace("_", ""): name for name in reversed(known)}
    close = get_close_matches(re.sub("[_ -]", "", event[:100].lower()), plain, 1, cutoff)
    return plain[close[0]] if close else ""


def fix_for_event(adapter: Adapter, event: str, *others: Adapter) -> str:
    """What to do about an event that an agent does not have."""
    if meant := _slip_for(event, known_events(adapter), cutoff=0.85):
        return f'rename it to "{meant}"'
    if same := adapter.event_for(trigger_of(event, *others)):
        return f'rename it to "{same.name}", and check any matcher against its tools'
    return f"remove it, or use an event that `hubbound providers {adapter.name}` lists"
