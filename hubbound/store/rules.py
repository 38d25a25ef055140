"""Find a rule by its name, for the commands that otherwise take a source."""

import re
from contextlib import suppress

from msgspec.structs import replace

from hubbound.artifact.vocabulary import NAME_PATTERN
from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.source.origin import Fetched, fetched
from hubbound.source.rule import fetched_rule
from hubbound.store.snapshot import State
from hubbound.store.store import Store


def find_rule(name: str, machine: Machine) -> Fetched | None:
    """The rule as it is installed, or else as a settings file has it. A folder comes first."""
    if not re.fullmatch(NAME_PATTERN, name) or any(machine.path(name).glob("hubbound.*")):
        return None
    for store in Store.every(machine):
        with suppress(HubBoundError):  # a broken store or file must not hide other sources
            state = State(store)
            receipt = state.receipts.get(name)
            if receipt and receipt.is_rule:
                return replace(fetched(state.artifact(name), receipt.source), order=receipt.order)
            if name in state.settings.rules:
                return fetched_rule(name, state.settings.rules[name])
    return None
