"""`hubbound list`: the installed artifacts."""

import msgspec
from msgspec.structs import replace

from hubbound.artifact.options import in_force
from hubbound.artifact.vocabulary import Mode, Value
from hubbound.machine import Machine
from hubbound.provider.adapter import Scope
from hubbound.registry.origin import Origin
from hubbound.store.disabled import disabled_in, disabled_until
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import State
from hubbound.store.store import Store


class Listed(msgspec.Struct, frozen=True):
    """An installed artifact. If its receipt is damaged, `problem` says how."""

    name: str
    scope: Scope
    path: str
    enabled: bool
    version: str = ""
    description: str = ""
    triggers: list[str] = []
    providers: list[str] = []
    source: Origin | None = None
    constraint: str = ""
    problem: str = ""
    mode: Mode = "enforce"
    #: The value in force of each option.
    options: dict[str, Value] = {}
    digest: str = ""
    #: When a `disable` ends by itself, in seconds since 1970.
    disabled_until: float = 0


def list_installed(*, scope: Scope | None = None, machine: Machine | None = None) -> list[Listed]:
    """The artifacts in one scope, or in all that apply here."""
    rows = []
    for store in Store.every(machine or Machine.current(), scope):
        state = State(store)
        disabled = disabled_in(store)
        for name in sorted({*state.receipts, *state.damaged}):
            rows.append(listed_artifact(state, name, is_disabled=name in disabled))
    return rows


def listed_artifact(state: State, name: str, is_disabled: bool) -> Listed:
    """One artifact of a store."""
    store = state.store
    row = Listed(
        name=name,
        scope=store.scope,
        path=store.show(f"hooks/{name}"),
        enabled=not is_disabled,
        problem=state.damaged.get(name, ""),
        disabled_until=disabled_until(store, name) if is_disabled else 0,
    )
    receipt = state.receipts.get(name)
    return _with_receipt(row, receipt) if receipt else row


def _with_receipt(row: Listed, receipt: Receipt) -> Listed:
    return replace(
        row,
        version=receipt.version,
        description=receipt.description,
        triggers=receipt.triggers,
        providers=receipt.providers,
        source=receipt.source,
        constraint=receipt.constraint,
        mode=receipt.mode,
        options=in_force(receipt.options, receipt.values),
        digest=receipt.digest,
    )
