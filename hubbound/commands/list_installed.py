"""`hubbound list`: the installed artifacts."""

import msgspec

from hubbound.artifact.manifest import Mode, Value
from hubbound.artifact.options import in_force
from hubbound.machine import Machine
from hubbound.provider.adapter import Scope
from hubbound.registry.origin import Origin
from hubbound.store.disabled import disabled_in, disabled_until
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
            path = store.machine.show(store.path / "hooks" / name)
            problem = state.damaged.get(name, "")
            row = Listed(name, store.scope, path, name not in disabled, problem=problem)
            if name in disabled:
                row = msgspec.structs.replace(row, disabled_until=disabled_until(store, name))
            if receipt := state.receipts.get(name):
                row = msgspec.structs.replace(
                    row,
                    version=receipt.version,
                    description=receipt.description,
                    triggers=list(dict.fromkeys(hook.trigger for hook in receipt.content)),
                    providers=receipt.providers,
                    source=receipt.source,
                    constraint=receipt.constraint,
                    mode=receipt.mode,
                    options=in_force(receipt.options, receipt.values),
                    digest=receipt.digest,
                )
            rows.append(row)
    return rows
