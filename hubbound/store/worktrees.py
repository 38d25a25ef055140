"""What an agent that is started in a linked worktree would miss."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from hubbound.errors import HubBoundError
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.editing import registered_in
from hubbound.provider.finding import Finding, note
from hubbound.provider.registration import Registration
from hubbound.store.snapshot import State
from hubbound.store.store import Store


def worktree_findings(file: ConfigFile, entries: list[Registration]) -> Iterator[Finding]:
    """For each entry that must be in the main checkout and is not, where to make it."""
    if file.in_main is None or file.facts.in_worktree == "own":
        return
    adapter = file.adapter
    main = file.in_main.parents[file.facts.file.count("/")]
    fix = f"run the same install in the main checkout, {main}"
    if file.facts.in_worktree == "both":
        message = f"{adapter.title} reads this worktree's {file.facts.file} only from its top"
        yield note(message, fix, adapter.name)
        return
    try:
        there = {entry.trigger for entry in registered_in(replace(file, path=file.in_main))}
    except HubBoundError:
        there = set()
    message = (
        f"in a worktree {adapter.title} reads the main checkout's {file.facts.file}, "
        "which lacks the entry"
    )
    for entry in entries:
        if entry.trigger not in there:
            fix_or_merge = f"{fix}, or merge this branch there"
            yield Finding(adapter.name, "fault", message, fix_or_merge, entry.trigger)


def guards_left_behind(store: Store, names: Collection[str]) -> Iterator[Finding]:
    """A worktree's own store answers in place of the main checkout's, which may have more."""
    main = store.place.main
    if main is None or not store.rules.committed or not names:
        return
    try:
        receipts = State(store.at(main)).receipts
    except HubBoundError:
        return
    guards = [name for name in receipts if any(hook.is_guard for hook in receipts[name].content)]
    if lacking := ", ".join(name for name in guards if name not in names):
        message = f"this worktree has its own store, so the main checkout's {lacking} is off here"
        yield note(message, "install that here too, or merge the branch that has it")
