"""Hold the installed rules to their settings file: which there are, where, and in what order."""

from hubbound.errors import HubBoundError
from hubbound.settings.file import SettingsFile
from hubbound.store.snapshot import State


def deleted_rules(state: State) -> list[str]:
    """The installed rules that the store's settings file no longer has."""
    rules = [name for name, item in state.resolved().items() if item.receipt.is_rule]
    return [name for name in rules if name not in state.settings.hooks]


def refuse_namesake(state: State, file: SettingsFile, name: str) -> None:
    """A rule must not take the place of an installed artifact."""
    receipt = state.receipts.get(name)
    if name in file.rules and receipt and not receipt.is_rule:
        message = f"{file.place(f'rules.{name}')}: the installed artifact {name} has this name."
        raise HubBoundError(message, "give the rule another name.")


def order_of(state: State, name: str) -> int:
    """A rule's place among those that run commands on its trigger, or 0.

    A number stays for as long as it fits, so that one rule's coming or going changes no other.
    """
    rules = state.settings.rules
    if name not in rules or not rules[name].lines:
        return 0
    last = (0, "")
    for other, rule in rules.items():
        if rule.lines and rule.on == rules[name].on:
            number = state.receipts[other].order if other in state.receipts else 0
            last = (number if number and (number, other) > last else last[0] + 1, other)
        if other == name:
            break
    return last[0]
