"""Put into the record what a user does to an artifact that makes its answers count less or more."""

import time
from typing import Literal

from hubbound.runtime.log import log
from hubbound.runtime.paths import resolved
from hubbound.store.store import Store


def record_change(
    store: Store,
    name: str,
    version: str,
    change: Literal["disable", "enable", "mode"],
    **details: object,
) -> None:
    """The change has been made, so a log that cannot be written only earns a notice."""
    project = store.machine.project
    entry = {
        "format": 1,
        "time": round(time.time(), 3),
        "store": store.identity,
        "provider": "",
        "trigger": "",
        "hook": name,
        "answer": change,
        "ms": 0,
        "project": resolved(str(project)) if project else "",
        "version": version,
        **details,
    }
    try:
        log.add(str(store.machine.state), [entry])
    except OSError as error:
        store.machine.listener.notify(f"the change could not be logged: {error.strerror}")
