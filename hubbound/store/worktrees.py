"""Whether an agent that is started in a linked worktree reads the entries that are made there."""

from collections.abc import Iterator

from msgspec.structs import replace

from hubbound.errors import HubBoundError
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.editing import registered_in
from hubbound.provider.finding import Finding, note
from hubbound.provider.registration import Registration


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
