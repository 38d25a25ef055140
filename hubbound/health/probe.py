"""Run a registered command end to end, without starting any of the user's hooks."""

import json
import os

from hubbound.errors import HubBoundError
from hubbound.files import programs
from hubbound.install import support
from hubbound.install.state import State
from hubbound.install.store import PENDING
from hubbound.provider.native import fire
from hubbound.provider.registration import Registration
from hubbound.provider.site import Site
from hubbound.runtime.main import PROBE


def is_trusted(state: State) -> bool:
    """Whether the launcher and everything that it loads are what this HubBound would write."""
    files = support.support_files(state.store.scope)
    code = [path for path in files if path == support.LAUNCHER or path.startswith("runtime/")]
    # Bytecode is read from the user's state folder only, so __pycache__ cannot matter.
    present = {f"runtime/{name}" for name in state.listing("runtime") if name != "__pycache__"}
    return (
        all(state.data(path) == files[path] for path in code)
        and present <= files.keys()
        and not os.path.lexists(state.store.path / PENDING)
    )


def probe(state: State, site: Site, registration: Registration, expected: set[str]) -> str:
    """Why the command does not reach the `expected` hooks, or nothing if it does."""
    try:
        result = fire(site, registration.command, {PROBE: True}, {}, timeout=30)
        reply = json.loads(result.stdout or "{}")
    except HubBoundError as error:
        return error.message.rstrip(".")
    except ValueError:
        reply = {}
    if reply.get("store") != os.path.realpath(state.store.path):
        return programs.complaint(result) if result.stderr else "it does not reach the dispatcher"
    unreached = expected - set(reply["hooks"])
    return f"it does not reach {', '.join(sorted(unreached))}" if unreached else ""
