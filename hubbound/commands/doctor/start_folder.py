"""Which agents would be unguarded if they were started in the folder that `doctor` is run in."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from hubbound.errors import HubBoundError
from hubbound.plan.check import check_plan
from hubbound.plan.plan import Plan
from hubbound.provider.adapter import Adapter
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.editing import quirk_of, registered_in
from hubbound.provider.finding import Finding, fault, note
from hubbound.runtime.contract import STORE_RECORD
from hubbound.store.ownership import barrier
from hubbound.store.store import Store


def start_folder_findings(plan: Plan) -> Iterator[Finding]:
    """The findings for the store, and for those of the folders above it in its repository."""
    yield from _in_a_subfolder(plan, "is unguarded")
    for store in _stores_above(plan.store):
        lack = f"runs no hook of the store in {store.base}"
        try:
            yield from _in_a_subfolder(check_plan(store, plan.adapters), lack)
        except HubBoundError as error:
            yield note(error.cause.rstrip("."), f"run `hubbound doctor` in {store.base}")


def _stores_above(store: Store) -> Iterator[Store]:
    top = store.place.git_top
    if not store.rules.committed or top is None:
        return
    for folder in store.base.parents:
        if folder.is_relative_to(top) and (folder / store.path.name / STORE_RECORD).is_file():
            yield store.at(folder)


def _in_a_subfolder(plan: Plan, lack: str) -> Iterator[Finding]:
    """In the project root every agent finds its config."""
    store = plan.store
    here = store.machine.cwd.resolve()
    if not store.rules.in_checkout or store.base not in here.parents:
        return
    first_files: dict[str, ConfigFile] = {}
    for file in plan.configs.registered:
        first_files.setdefault(file.adapter.name, file)
    for file in first_files.values():
        yield from _unguarded(plan, file, here, lack)


def _unguarded(plan: Plan, file: ConfigFile, here: Path, lack: str) -> Iterator[Finding]:
    store = plan.store
    adapter = file.adapter
    lead = f"{adapter.title}, started in this subfolder ({store.machine.show(here)}), {lack}"
    fix = f"start it in {store.base}, or install the hooks with --scope user"
    is_repeated = file.facts.for_subfolders and store.place.git_top == store.base
    if is_repeated and _has_entries_for_subfolders(store, adapter):
        file = store.subfolder_file(adapter)
    elif is_repeated and store.place.main:
        fix = f"install or merge these hooks in {store.place.main}, and run `hubbound sync` there"
    elif is_repeated:
        fix = f"run `hubbound sync` in {store.base}"
    if quirk_of(adapter).needs_the_root(file):
        message = f"{lead}: it reads {file.name} only when it starts in the project root"
        yield note(message, fix, adapter.name)
    elif file.facts.search_up and (folder := barrier(store, here)):
        message = f"{lead}: the way up to the store leads into {folder}, owned by another user"
        yield fault(message, fix, adapter.name)


def _has_entries_for_subfolders(store: Store, adapter: Adapter) -> bool:
    """Whether the main checkout's local config has an entry for each of the project's."""
    file = store.subfolder_file(adapter)
    file = replace(file, path=(store.place.main or store.base) / file.facts.file)
    try:
        repeated = {entry.trigger for entry in registered_in(file)}
    except HubBoundError:
        return False
    return repeated >= {entry.trigger for entry in registered_in(store.config_file(adapter))}
