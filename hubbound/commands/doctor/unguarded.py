"""The agents on this machine that have none of the project's hooks."""

import json
import shlex
from collections.abc import Iterator

from hubbound.errors import HubBoundError
from hubbound.plan.plan import Plan
from hubbound.plan.providers import able_providers, providers_holding
from hubbound.provider.adapter import Adapter, Scope
from hubbound.provider.catalog import is_on_machine
from hubbound.provider.finding import Finding, note
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import State
from hubbound.store.store import Store


def unguarded_agents(plan: Plan) -> Iterator[Finding]:
    """One note for each, unless it has one of those artifacts in another scope."""
    store = plan.store
    names = sorted(plan.state.receipts)
    if not store.rules.committed or not names:
        return
    holding = providers_holding(plan.state, names) | _holding_elsewhere(store, names)
    for provider in sorted(plan.adapters.keys() - holding):
        adapter = plan.adapters[provider]
        if is_on_machine(adapter, store.machine):
            message = f"{adapter.title} is on this machine, and has none of the project's hooks"
            yield note(message, _fix(plan, adapter), provider)


def _holding_elsewhere(store: Store, names: list[str]) -> set[str]:
    try:
        states = [State(other) for other in Store.every(store.machine)]
    except HubBoundError:  # that scope has its own finding
        return set()
    return {provider for state in states for provider in providers_holding(state, names)}


def _fix(plan: Plan, adapter: Adapter) -> str:
    scope: Scope = "project" if "project" in adapter.scopes else "user"
    receipts = [
        receipt
        for receipt in plan.state.receipts.values()
        if able_providers(plan.adapters, scope, [adapter.name], receipt.content)
    ]
    steps = []
    if sources := [_source_of(receipt) for receipt in receipts if not receipt.is_rule]:
        flag = "" if scope == "project" else " --scope user"
        steps.append(f"run `hubbound install {' '.join(sources)} --provider {adapter.name}{flag}`")
    if rules := [receipt for receipt in receipts if receipt.is_rule]:
        steps.append(_fix_for_rules(rules, plan.state.settings.name, adapter.name, scope))
    return "; ".join(steps) or "it can run none of them, so do not rely on them there"


def _source_of(receipt: Receipt) -> str:
    is_named = receipt.source.kind in ("builtin", "registry")
    return receipt.name if is_named else shlex.quote(str(receipt.source))


def _fix_for_rules(rules: list[Receipt], file: str, provider: str, scope: Scope) -> str:
    names = ", ".join(rule.name for rule in rules)
    if scope == "user":
        return f"write {names} again with `hubbound rule --provider {provider} --scope user`"
    providers = json.dumps(sorted({provider}.union(*(rule.providers for rule in rules))))
    return f"give {names} `providers = {providers}` in {file}, and run `hubbound sync`"
