"""The store inside an exported plugin. It holds nothing of the machine that wrote it."""

from collections.abc import Mapping

from msgspec.structs import replace

from hubbound.artifact.dependencies.declared import accepted_from
from hubbound.artifact.options import value_problems
from hubbound.artifact.secrets import secret_problems, secrets_among
from hubbound.errors import HubBoundError, suggest
from hubbound.files.text import indented_json
from hubbound.plan.options import Adjustment, apply_adjustment
from hubbound.provider.adapter import Adapter
from hubbound.registry.origin import Origin
from hubbound.runtime.contract import FAIL_CLOSED, RECEIPT, ROUTES
from hubbound.source.origin import Fetched
from hubbound.store import other_tools, routes
from hubbound.store.receipt import Receipt, receipt_for
from hubbound.store.runtime_files import code

_ATTRIBUTES = b"# Git must convert nothing here: scripts need their line endings.\n* -text\n"


def store_files(
    found: Mapping[str, Fetched], adapters: Mapping[str, Adapter], adjustment: Adjustment
) -> dict[str, bytes]:
    """The dispatcher, its tables and the artifacts, each of which gets the options that it has."""
    declared = {key for item in found.values() for key in item.artifact.manifest.options}
    given = {assignment.key for assignment in adjustment.assignments}
    for key in sorted(given - declared):
        hint = suggest(key, declared) or "leave it out."
        raise HubBoundError(f"none of these artifacts has an option called {key}.", hint)
    files = {**code(), "package.json": other_tools.PACKAGE.encode(), ".gitattributes": _ATTRIBUTES}
    routed = {}
    for name, item in found.items():
        _require_self_contained(name, item)
        own = adjustment.without(given - item.artifact.manifest.options.keys())
        receipt = _receipt(item, list(adapters), own)
        routed[name] = routes.route_of(receipt)
        contents = {path: item.artifact.files[path] for path in receipt.files}
        contents[RECEIPT] = indented_json(receipt)
        files |= {f"hooks/{name}/{path}": data for path, data in contents.items()}
    files[ROUTES] = routes.encode_routes(routed)
    files |= {routes.table_path(name): routes.encode_table(adapters[name]) for name in adapters}
    if fail_closed := routes.encode_fail_closed(routed, adapters, None):
        files[FAIL_CLOSED] = fail_closed
    return files


def _require_self_contained(name: str, item: Fetched) -> None:
    if accepted_from(item.artifact, item.digest).environments:
        message = f"{name} declares packages, which only HubBound can install."
        raise HubBoundError(message, "put them among its files, or publish it to a registry.")
    if item.lacking:
        raise HubBoundError(f"{name} would fail: {item.lacking[0]}.", "add it to files.")
    if problems := list(secret_problems(item.artifact, is_published=True)):
        raise HubBoundError(f"{name} seems to hold a secret.", "take it out.", problems)


def _receipt(item: Fetched, providers: list[str], adjustment: Adjustment) -> Receipt:
    receipt = receipt_for(Fetched(item.artifact, item.digest, Origin("folder", ".")), providers)
    values = dict(receipt.values)
    problems = list(apply_adjustment(adjustment, receipt, values))
    problems += value_problems(receipt.options, values, receipt.name)
    problems += secrets_among(receipt.name, receipt.options, values)
    if problems:
        message = f"the options of {receipt.name} {receipt.version} are refused."
        raise HubBoundError(message, "give each as `--set KEY=VALUE`.", problems)
    return replace(receipt, values=dict(sorted(values.items())), mode=adjustment.mode or "enforce")
