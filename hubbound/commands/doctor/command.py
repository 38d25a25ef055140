"""`hubbound doctor`: find out whether hooks are live."""

from hubbound.commands.doctor.doctor import Report, examine
from hubbound.machine import Machine
from hubbound.provider.adapter import Scope
from hubbound.provider.catalog import load_adapters
from hubbound.store.scopes import scopes_here


def doctor(*, scope: Scope | None = None, machine: Machine | None = None) -> Report:
    """Check one scope, or all that apply here, and probe each registered command."""
    machine = machine or Machine.current()
    return examine(machine, load_adapters(machine), scopes_here(machine, scope))
