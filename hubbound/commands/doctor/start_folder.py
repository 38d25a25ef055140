"""Which agents would be unguarded if they were started in the folder that `doctor` is run in."""

from collections.abc import Iterator
from pathlib import Path

from hubbound.plan.plan import Plan
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.editing import quirk_of
from hubbound.provider.finding import Finding, fault, note
from hubbound.store.ownership import barrier
from hubbound.store.store import Store


def start_folder_findings(plan: Plan) -> Iterator[Finding]:
    """The findings for a subfolder. In the project root every agent finds its config."""
    store = plan.store
    here = store.machine.cwd.resolve()
    if not store.rules.in_checkout or store.base not in here.parents:
        return
    first_files: dict[str, ConfigFile] = {}
    for file in plan.configs.registered:
        first_files.setdefault(file.adapter.name, file)
    for file in first_files.values():
        yield from _unguarded(store, file, here)


def _unguarded(store: Store, file: ConfigFile, here: Path) -> Iterator[Finding]:
    adapter = file.adapter
    lead = f"{adapter.title}, started in this subfolder ({store.machine.show(here)}), is unguarded"
    fix = f"start it in {store.base}, or install the hooks with --scope user"
    if quirk_of(adapter).needs_the_root(file):
        message = f"{lead}: it reads {file.name} only when it starts in the project root"
        yield note(message, fix, adapter.name)
    elif file.facts.search_up and (folder := barrier(store, here)):
        message = f"{lead}: the way up to the store leads into {folder}, owned by another user"
        yield fault(message, fix, adapter.name)
