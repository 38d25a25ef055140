"""Which agents would be unguarded if they were started in the folder that `doctor` is run in."""

from collections.abc import Iterator

from hubbound.commands.doctor.report import Diagnosis, fault, warning
from hubbound.plan.plan import Plan
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.editing import quirk_of
from hubbound.store.ownership import barrier


def started_here(plan: Plan) -> Iterator[Diagnosis]:
    """Nothing in the project root, where every agent finds its config."""
    store = plan.state.store
    here = store.machine.cwd.resolve()
    if not store.rules.in_checkout or store.base not in here.parents:
        return
    subfolder = store.machine.show(here)
    fix = f"start it in {store.base}, or install the hooks with --scope user"
    first_files: dict[str, ConfigFile] = {}
    for file in plan.configs.registered:
        first_files.setdefault(file.adapter.name, file)
    for file in first_files.values():
        lead = f"{file.adapter.title}, started in this subfolder ({subfolder}), is unguarded"
        if quirk_of(file.adapter).needs_the_root(file):
            message = f"{lead}: it reads {file.name} only when it starts in the project root"
            yield warning(message, fix, file.adapter.name)
        elif file.facts.search_up and (folder := barrier(store, here)):
            message = f"{lead}: the way up to the store leads into {folder}, owned by another user"
            yield fault(message, fix, file.adapter.name)
