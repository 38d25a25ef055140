"""Find hooks that an agent gets both from an install and from one of its own plugins."""

from collections.abc import Collection, Iterator

from hubbound.artifact.own_output import export_record
from hubbound.commands.doctor.report import Diagnosis, warning
from hubbound.importing.plugin_marks import artifact_name
from hubbound.plan.plan import Plan
from hubbound.provider.plugins import Enabled, enabled_plugins
from hubbound.store.receipt import Receipt


def also_in_plugins(plan: Plan, disabled: Collection[str]) -> Iterator[Diagnosis]:
    """The plugin may be an export of the artifact, or the artifact an import of the plugin."""
    store = plan.state.store
    receipts = [each for name, each in plan.state.receipts.items() if name not in disabled]
    providers = {provider for receipt in receipts for provider in receipt.providers}
    for provider in sorted(providers.intersection(plan.adapters)):
        adapter = plan.adapters[provider]
        for plugin in enabled_plugins(adapter, store.machine):
            records = filter(None, map(export_record, plugin.folders))
            exported = {name for record in records for name in record.artifacts}
            for receipt in receipts:
                name = receipt.name
                if provider in receipt.providers and (
                    name in exported or _is_from(receipt, plugin)
                ):
                    yield warning(
                        f"{name} is also in {adapter.title}'s plugin {plugin.name}, "
                        "so it runs twice",
                        f"run `hubbound uninstall {name} --provider {provider}{store.flag}`, "
                        f"or `{plugin.removal}`",
                        provider,
                    )


def _is_from(receipt: Receipt, plugin: Enabled) -> bool:
    is_imported = any(hook.protocol != "hubbound" for hook in receipt.content)
    return is_imported and receipt.name == artifact_name(plugin.name)
