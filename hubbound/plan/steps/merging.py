"""Keep git, in this clone, from putting conflict markers into what an event runs.

The store's own .gitattributes says so too. But git reads that from the branch that it merges into,
which may be an earlier release's, and it does not reach the scripts in the agents' folders.
"""

import json

from hubbound.errors import HubBoundError
from hubbound.files.transaction import Step, rehearse
from hubbound.provider.config_file import ConfigFile
from hubbound.runtime.contract import DISPATCHER, RECEIPT
from hubbound.store.git_info import InfoFile
from hubbound.store.store import Store


def attribute_steps(store: Store, configs: list[ConfigFile], keeps_store: bool) -> list[Step]:
    """The step for the clone's own attributes, if one is needed and can be taken."""
    top = store.place.git_top
    if not store.rules.committed or top is None:
        return []
    subject = store.path.relative_to(top).as_posix()
    lines = [f"**/.hubbound/{path} -merge" for path in ("run*", DISPATCHER, "hooks/**")]
    lines.append(f"**/.hubbound/hooks/*/{RECEIPT} merge")
    for file in configs:
        if file.facts.format == "scripts" or file.path.suffix == ".js":
            lines.append(f"{json.dumps(f'**/{store.key_of(file.path)}')} -merge")
    try:
        attributes = InfoFile(store, "attributes")
        every_line = dict.fromkeys(attributes.block(subject) + lines)
        attributes.put(subject, list(every_line) if keeps_store else [])
        rehearse(attributes.steps)
    except HubBoundError:
        return []
    return attributes.steps
