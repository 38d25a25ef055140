"""Repeat in the clone's own files what git must know of the store on any branch.

Git reads a merge's attributes from the branch that it merges into, which may be an earlier
release's, and the store's own do not reach the scripts in the agents' folders. A branch without the
store has no .gitignore for the code that `sync` has fetched.
"""

import glob
import json
from contextlib import suppress

from hubbound.errors import HubBoundError
from hubbound.files.transaction import Step, rehearse
from hubbound.provider.config_file import ConfigFile
from hubbound.runtime.contract import DISPATCHER, RECEIPT, STORE_RECORD
from hubbound.store.git_files import fetched_patterns
from hubbound.store.git_info import InfoFile, serves_another_branch
from hubbound.store.store import Store


def git_info_steps(
    store: Store, configs: list[ConfigFile], keeps_store: bool, uninstalls: bool, after: list[Step]
) -> list[Step]:
    """The steps that are needed and can be taken. Those in `after` come first."""
    top = store.place.git_top
    if not store.rules.committed or top is None:
        return []
    subject = store.path.relative_to(top).as_posix()
    steps = []
    with suppress(HubBoundError):
        attributes = InfoFile(store, "attributes")
        exclude = InfoFile(store, "exclude", after)
        if keeps_store:
            lines = attributes.block(subject) + _unmerged(store, configs)
            attributes.put(subject, list(dict.fromkeys(lines)))
            patterns = [] if store.is_vendored else fetched_patterns(f"/{glob.escape(subject)}")
            exclude.put(subject, patterns)
        elif attributes.block(subject) and not _is_elsewhere(store, uninstalls):
            attributes.put(subject, [])
            exclude.put(subject, [])
        rehearse(attributes.steps + exclude.steps)
        steps = attributes.steps + exclude.steps
    return steps


def _unmerged(store: Store, configs: list[ConfigFile]) -> list[str]:
    """The attributes that keep conflict markers out of what an event runs."""
    lines = [f"**/.hubbound/{path} -merge" for path in ("run*", DISPATCHER, "hooks/**")]
    lines.append(f"**/.hubbound/hooks/*/{RECEIPT} merge")
    for file in configs:
        if file.facts.format == "scripts" or file.path.suffix == ".js":
            lines.append(f"{json.dumps(f'**/{store.key_of(file.path)}')} -merge")
    return lines


def _is_elsewhere(store: Store, uninstalls: bool) -> bool:
    """Whether another worktree or another branch still has the store."""
    others = [tree for tree in store.place.worktrees if tree != store.base]
    if any((tree / store.path.name / STORE_RECORD).exists() for tree in others):
        return True
    return not uninstalls and serves_another_branch(store)
