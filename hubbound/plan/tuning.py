"""Work out an artifact's option values and mode: what it had, changed by what a command asks."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from hubbound.artifact.manifest import Mode, OnError
from hubbound.artifact.options import in_force, value_problems
from hubbound.errors import HubBoundError, Problem
from hubbound.plan.holders import Adapters, able_providers, listed_providers
from hubbound.plan.options import Adjustment, apply_adjustment
from hubbound.settings.file import SettingsFile
from hubbound.store.receipt import Receipt, with_on_error
from hubbound.store.snapshot import State


def tuned(
    state: State, receipt: Receipt, adjustment: Adjustment, file: SettingsFile | None = None
) -> Receipt:
    """A receipt with the values, mode and `on_error` that it should have, or else an error."""
    name = receipt.name
    file = file or state.settings
    values, mode, on_error = _current(state, file, name)
    if on_error != receipt.on_error:
        receipt = with_on_error(receipt, on_error)
    problems = list(apply_adjustment(adjustment, receipt, values))
    problems += value_problems(receipt.options, values, name)
    secrets = _new_secrets(state, receipt, values)
    problems += secrets
    if not problems:
        return replace(receipt, values=values, mode=adjustment.mode or mode)
    given = {*adjustment.unset, *(each.key for each in adjustment.assignments)}
    hint = f"add `--set KEY=VALUE` or `--unset KEY` to `hubbound install{state.store.flag}`."
    if name in file.hooks and not given.issuperset(problem.key for problem in problems):
        hint = f"correct {file.name}, or {hint}"
        if name in state.receipts and state.receipts[name].digest == receipt.digest:
            hint = f"correct {file.name}. For a newer version's option: `hubbound upgrade {name}`."
        problems = [p if p.key in given else _located(file, name, p) for p in problems]
    elif given and problems == secrets:
        hint = "leave the secret out, and set it in the agent's environment."
    elif given and name in state.receipts and state.receipts[name].digest == receipt.digest:
        hint = f"`hubbound config {name}` lists them, and `hubbound upgrade {name}` may bring more."
    elif given:
        hint = "`hubbound show` with the same source lists them."
    raise HubBoundError(f"the options of {name} {receipt.version} are refused.", hint, problems)


def as_listed(state: State, adapters: Adapters, receipt: Receipt, file: SettingsFile) -> Receipt:
    """A receipt with the providers, options and mode that a settings file gives its artifact."""
    listed = listed_providers(state, adapters, receipt.name, file)
    providers = able_providers(state, adapters, listed, receipt.content)
    if listed and not providers:
        place = file.place(f"hooks.{receipt.name}.providers")
        message = f"{place}: none of these providers can run {receipt.name}."
        raise HubBoundError(message, f"see why with `hubbound show {receipt.name}`.")
    wanted = tuned(state, receipt, Adjustment(), file)
    if in_force(receipt.options, wanted.values) == in_force(receipt.options, receipt.values):
        wanted = replace(wanted, values=receipt.values)
    return replace(wanted, providers=providers or receipt.providers)


def _current(
    state: State, file: SettingsFile, name: str
) -> tuple[dict[str, Any], Mode, OnError | None]:
    """The settings file comes before the receipt, so that no edit by hand is lost."""
    if entry := file.hooks.get(name):
        return dict(entry.options), entry.mode, entry.on_error
    if receipt := state.receipts.get(name):
        return dict(receipt.values), receipt.mode, receipt.on_error
    return {}, "enforce", None


def _new_secrets(state: State, receipt: Receipt, values: Mapping[str, Any]) -> list[Problem]:
    """A value that is stored already stops no command. `doctor` names it."""
    old = state.receipts[receipt.name].values if receipt.name in state.receipts else {}
    new = {key: value for key, value in values.items() if old.get(key) != value}
    if not new:
        return []
    from hubbound.artifact.secrets import secrets_among

    return list(secrets_among(receipt.name, receipt.options, new))


def _located(file: SettingsFile, name: str, problem: Problem) -> Problem:
    key = f"hooks.{name}.options.{problem.key}"
    return replace(problem, file=file.place(key), key=key)
