"""Which hooks run in a repository's other worktrees, and in one that has no store of its own."""

import os
from collections.abc import Iterator
from pathlib import Path

from hubbound.plan.check import check_plan
from hubbound.plan.plan import Plan
from hubbound.provider.catalog import is_on_machine
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding, note
from hubbound.runtime.contract import DISPATCHER
from hubbound.runtime.synced import has_code
from hubbound.store.store import Store
from hubbound.store.worktrees import guards_left_behind

_FIX = "commit the store with the agents' configs, and merge that into the worktree"


def worktree_findings(plan: Plan) -> Iterator[Finding]:
    """The agents that run no hook of the main checkout's, in this worktree or in another."""
    store = plan.store
    main = store.place.main
    if not store.rules.committed:
        return
    if main is None:
        files = [f for f in plan.configs.registered if is_on_machine(f.adapter, f.machine)]
        for worktree in store.place.worktrees[1:]:
            yield from _unguarded_in(worktree, plan, files)
    elif plan.state.receipts:
        yield from guards_left_behind(store, plan.state.receipts)
    elif os.path.isdir(main / store.path.name):
        main_plan = check_plan(store.at(main), plan.adapters)
        if main_plan.state.receipts:
            message = f"this worktree has no store, so that of the main checkout answers, in {main}"
            yield note(message, "run `hubbound doctor` and the other commands there")
            yield from _unguarded_in(store.base, main_plan, main_plan.configs.registered)


def _unguarded_in(worktree: Path, main: Plan, configs: list[ConfigFile]) -> Iterator[Finding]:
    files = {file.adapter.name: file for file in configs}
    titles = [
        file.adapter.title
        for name, file in files.items()
        if name not in main.subfolders.served and not _is_read_in(worktree, file, main.store)
    ]
    if titles:
        yield note(f"the worktree {worktree} has no entries for {', '.join(titles)}", _FIX)


def _is_read_in(worktree: Path, file: ConfigFile, store: Store) -> bool:
    own_copy = worktree / store.key_of(file.path)
    if file.facts.in_worktree == "main":  # it looks there only if the worktree has its folder
        return own_copy.parent.is_dir()
    return own_copy.is_file() and b"hubbound" in own_copy.read_bytes()


def borrows_code(plan: Plan) -> bool:
    """Whether this is a worktree that was never synced, and runs on the main checkout's code."""
    store = plan.store
    main = store.place.main
    if main is None or store.is_vendored or plan.state.file(DISPATCHER):
        return False
    other = main / store.path.name
    receipts = plan.state.receipts.values()
    has_all = all(has_code(other.as_posix(), each.name, each.digest) for each in receipts)
    return has_all and (other / DISPATCHER).is_file()
