"""Find hooks that an agent gets both from an install and from one of its own plugins."""

from collections.abc import Collection, Iterator

from hubbound.artifact.own_output import export_record
from hubbound.plan.plan import Plan
from hubbound.provider.adapter import Adapter
from hubbound.provider.finding import Finding, note
from hubbound.provider.plugin_marks import artifact_name
from hubbound.provider.plugins import Enabled, enabled_plugins
from hubbound.store.receipt import Receipt
from hubbound.store.store import Store


def plugin_findings(plan: Plan, disabled: Collection[str]) -> Iterator[Finding]:
    """The artifacts that run twice, since a plugin is their export or they are its import."""
    receipts_by_provider: dict[str, list[Receipt]] = {}
    for name, receipt in plan.state.receipts.items():
        if name in disabled:
            continue
        for provider in receipt.providers:
            receipts_by_provider.setdefault(provider, []).append(receipt)
    for provider in sorted(receipts_by_provider.keys() & plan.adapters.keys()):
        yield from _in_provider(plan.store, plan.adapters[provider], receipts_by_provider[provider])


def _in_provider(store: Store, adapter: Adapter, receipts: list[Receipt]) -> Iterator[Finding]:
    for plugin in enabled_plugins(adapter, store.machine):
        exported = _exported_as(plugin)
        for receipt in receipts:
            if receipt.name in exported or _is_import_of(receipt, plugin):
                yield _runs_twice(store, adapter, receipt.name, plugin)


def _exported_as(plugin: Enabled) -> set[str]:
    names: set[str] = set()
    for folder in plugin.folders:
        if record := export_record(folder):
            names.update(record.artifacts)
    return names


def _is_import_of(receipt: Receipt, plugin: Enabled) -> bool:
    is_imported = any(hook.is_imported for hook in receipt.content)
    return is_imported and receipt.name == artifact_name(plugin.name)


def _runs_twice(store: Store, adapter: Adapter, name: str, plugin: Enabled) -> Finding:
    message = f"{name} is also in {adapter.title}'s plugin {plugin.name}, so it runs twice"
    uninstall = f"hubbound uninstall {name} --provider {adapter.name}{store.flag}"
    return note(message, f"run `{uninstall}`, or `{plugin.removal}`", adapter.name)
