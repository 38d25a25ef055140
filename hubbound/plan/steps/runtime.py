"""Compare the launcher, the dispatcher and the files beside them with what they should be."""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from hubbound import __version__
from hubbound.files.text import fingerprint, indented_json
from hubbound.migrate import old_runtime
from hubbound.migrate.released import releases
from hubbound.plan.goal import Goal
from hubbound.plan.steps.changes import Changes, forced_removal, own_step_to
from hubbound.runtime.contract import MANAGED
from hubbound.store import other_tools
from hubbound.store.added import code_in
from hubbound.store.runtime_files import LAUNCHER, RECORD, files_for, record_of
from hubbound.store.snapshot import State
from hubbound.store.store import PENDING


def runtime_changes(state: State, goal: Goal, stays: bool, keeps_settings: bool) -> Changes:
    """Write today's files, or remove them if the store goes. A check takes a release's too."""
    changes = Changes()
    every = files_for(state.store.rules, has_javascript=True)
    if not stays:
        paths = [*reversed(every), *_old_modules(state)]
        if keeps_settings and state.store.rules.hides_settings:
            paths.remove(".gitignore")
        _remove(state, paths, every, goal.force, changes)
        changes.removals += own_step_to(state, RECORD, None)
        return changes
    if goal.is_check and (version := intact_release(state)):
        wanted_paths = list(releases()[version].files[state.store.scope])
        changes.writes += own_step_to(state, LAUNCHER, state.data(LAUNCHER), executable=True)
    else:
        wanted = files_for(state.store.rules, _has_javascript(state, goal))
        wanted_paths = list(wanted)
        _write(state, wanted, goal.force, changes)
        _remove(state, [path for path in every if path not in wanted], every, goal.force, changes)
    inert = [path for path in _old_modules(state) if _is_ours(state, path, every)]
    # An edited launcher that stays may be the old one, which needs its modules.
    if not goal.is_check and LAUNCHER not in changes.edited:
        changes.retired = [step for path in inert for step in own_step_to(state, path, None)]
    if goal.is_about_all:
        _find_added(state, goal, {*wanted_paths, *every, *inert}, changes)
    return changes


def intact_release(state: State) -> str:
    """The earlier version whose files the store has, just as that release wrote them."""
    if state.record is None or state.record.runtime == __version__:
        return ""
    release = releases().get(state.record.runtime)
    if release is None or state.store.scope not in release.files:
        return ""
    written = release.files[state.store.scope]
    # The releases were pinned on Linux, without JavaScript. These two files depend on that.
    today = files_for(state.store.rules, has_javascript=True)
    for path in today.keys() & {MANAGED, other_tools.ESLINT_FILE}:
        if state.file(path):
            written = {**written, path: fingerprint(path, today[path])}
    for path, digest in written.items():
        if fingerprint(path, state.data(path) or b"") != digest:
            return ""
    return state.record.runtime


def _has_javascript(state: State, goal: Goal) -> bool:
    if state.damaged.keys() - {*goal.touched} and state.file(other_tools.ESLINT_FILE):
        return True
    return any(other_tools.has_javascript(item.receipt.files) for item in goal.wanted.values())


def _write(state: State, wanted: Mapping[str, bytes], force: bool, changes: Changes) -> None:
    for path, data in wanted.items():
        if state.file(path) and not force and not _is_ours(state, path, wanted):
            changes.edited.append(path)
        else:
            changes.writes += own_step_to(state, path, data, executable=path == LAUNCHER)
    changes.writes += own_step_to(state, RECORD, indented_json(record_of(wanted)))


def _remove(
    state: State, paths: list[str], current: Mapping[str, bytes], force: bool, changes: Changes
) -> None:
    for path in paths:
        if not state.file(path):
            continue
        if force or _is_ours(state, path, current):
            changes.removals += own_step_to(state, path, None)
        else:
            changes.kept.append(path)


def _is_ours(state: State, path: str, current: Mapping[str, bytes]) -> bool:
    """Whether some HubBound wrote a file, so that nothing of the user's is lost with it."""
    data = state.data(path) or b""
    if data in (current.get(path), old_runtime.BRIDGE):
        return True
    digest = fingerprint(path, data)
    if path in current and digest == fingerprint(path, current[path]):
        return True
    if state.record and digest == state.record.files.get(path):
        return True
    original = path.removeprefix(f"{PENDING}/")
    scope = state.store.scope
    written = [release.files.get(scope, {}) for release in releases().values()]
    return any(digest == files.get(original) for files in written)


def _old_modules(state: State) -> Iterator[str]:
    """The files at the places of 0.1.0's modules."""
    for folder in old_runtime.FOLDERS:
        for name in state.listing(folder):
            if f"runtime/{name}" in releases()["0.1.0"].files.get(state.store.scope, {}):
                yield f"{folder}/{name}"


def _find_added(state: State, goal: Goal, known: set[str], changes: Changes) -> None:
    """Code outside the artifacts' folders, each of which is compared with its own receipt."""
    folders = {f"hooks/{name}" for name in (*goal.wanted, *state.damaged, *state.journal.files)}
    folders |= {f"{PENDING}/hooks/{name}" for name in state.journal.files}
    for path in code_in(state, ""):
        if path in known or not folders.isdisjoint(map(str, PurePosixPath(path).parents)):
            continue
        if goal.force:
            changes.removals.append(forced_removal(state, path))
        else:
            changes.added.append(path)
