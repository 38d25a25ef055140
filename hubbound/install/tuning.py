"""Work out an artifact's option values and mode: what it had, changed by what a command asks."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from hubbound.artifact.manifest import Mode
from hubbound.artifact.options import in_force, value_problems
from hubbound.errors import HubBoundError, Problem
from hubbound.install.holders import Adapters, listed_providers, takers
from hubbound.install.wishes import Wish, apply_wish
from hubbound.settings.file import SettingsFile
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import State


def tuned(state: State, receipt: Receipt, wish: Wish, file: SettingsFile | None = None) -> Receipt:
    """A receipt with the values and mode that it should have. The error lists what is refused."""
    name = receipt.name
    file = file or state.settings
    values, mode = _current(state, file, name)
    problems = list(apply_wish(wish, receipt, values))
    problems += value_problems(receipt.options, values, name)
    problems += secrets_among(name, values)
    if not problems:
        return replace(receipt, values=values, mode=wish.mode or mode)
    given = {*wish.unset, *(each.key for each in wish.assignments)}
    hint = f"add `--set KEY=VALUE` or `--unset KEY` to `hubbound install{state.store.flag}`."
    if name in file.hooks and not given.issuperset(problem.key for problem in problems):
        hint = f"correct {file.name}, or {hint}"
        if name in state.receipts and state.receipts[name].digest == receipt.digest:
            hint = f"correct {file.name}. For a newer version's option: `hubbound upgrade {name}`."
        problems = [p if p.key in given else _located(file, name, p) for p in problems]
    elif given and name in state.receipts and state.receipts[name].digest == receipt.digest:
        hint = f"`hubbound config {name}` lists them, and `hubbound upgrade {name}` may bring more."
    elif given:
        hint = "`hubbound show` with the same source lists them."
    raise HubBoundError(f"the options of {name} {receipt.version} are refused.", hint, problems)


def as_listed(state: State, adapters: Adapters, receipt: Receipt, file: SettingsFile) -> Receipt:
    """A receipt with the providers, options and mode that a settings file gives its artifact."""
    listed = listed_providers(state, adapters, receipt.name, file)
    providers = takers(state, adapters, listed, receipt.content)
    if listed and not providers:
        place = file.place(f"hooks.{receipt.name}.providers")
        message = f"{place}: none of these providers can run {receipt.name}."
        raise HubBoundError(message, f"see why with `hubbound show {receipt.name}`.")
    wanted = tuned(state, receipt, Wish(), file)
    if in_force(receipt.options, wanted.values) == in_force(receipt.options, receipt.values):
        wanted = replace(wanted, values=receipt.values)
    return replace(wanted, providers=providers or receipt.providers)


def _current(state: State, file: SettingsFile, name: str) -> tuple[dict[str, Any], Mode]:
    """The settings file comes before the receipt, so that no edit by hand is lost."""
    if name in file.hooks:
        return dict(file.hooks[name].options), file.hooks[name].mode
    if name in state.receipts:
        return dict(state.receipts[name].values), state.receipts[name].mode
    return {}, "enforce"


def secrets_among(name: str, values: Mapping[str, Any]) -> Iterator[Problem]:
    """The values that look like secrets."""
    for key, value in values.items():
        from hubbound.artifact.secrets import kind_of_secret

        items = value if isinstance(value, list) else [value]
        if kind := kind_of_secret("\n".join(f"{key}={item}" for item in items)):
            fix = "options are stored in plain files: have the hook read it from the environment."
            yield Problem(name, key, f"this looks like {kind}, which is a secret", fix)


def _located(file: SettingsFile, name: str, problem: Problem) -> Problem:
    key = f"hooks.{name}.options.{problem.key}"
    return replace(problem, file=file.place(key), key=key)
