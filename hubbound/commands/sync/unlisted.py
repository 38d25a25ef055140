"""Ask before `sync` takes an artifact out of an agent that nobody took out of the team file.

One branch makes the team file, and another, which has none, installs for one more agent. Git
merges the two without a conflict.
"""

from hubbound.errors import HubBoundError
from hubbound.files.git import versions_of
from hubbound.files.text import parse_toml
from hubbound.plan.plan import Plan
from hubbound.provider.catalog import as_names


def confirm_unlisted(plan: Plan) -> None:
    """With nobody to ask, refuse."""
    file = plan.state.settings
    unlisted = [f"{name} out of {provider}" for name, provider in _never_listed(plan)]
    if not unlisted:
        return
    lead = f"sync would take {', '.join(unlisted)}, which {file.name} has never listed"
    details = [f"{lead}. A merge may have brought it."]
    if not plan.store.machine.listener.confirm("Take it out?", details):
        hint = "if a merge brought it, add it to the providers there. To take it out, add --yes."
        raise HubBoundError(f"{lead}.", hint)


def _never_listed(plan: Plan) -> list[tuple[str, str]]:
    file = plan.state.settings
    old = plan.state.receipts
    leaving = [
        (name, provider)
        for name, receipt in plan.goal.receipts.items()
        if name in old
        for provider in old[name].providers
        if provider not in receipt.providers
    ]
    if not leaving or not plan.store.rules.committed:
        return []
    versions = versions_of(file.path, plan.store.machine.env)
    if next(versions).split() != (file.stored or b"").split():  # the user has just edited it
        return []
    for data in versions:
        leaving = [each for each in leaving if not _lists(data, *each)]
        if not leaving:
            break
    return leaving


def _lists(data: bytes, name: str, provider: str) -> bool:
    """A table without providers keeps whichever the receipt has."""
    try:
        values = parse_toml(data, "")
        table = (values.get("hooks", {}) | values.get("rules", {}))[name]
        providers = as_names(table.get("providers", ["all"]))
        return provider in providers or "all" in providers
    except (HubBoundError, LookupError, TypeError, AttributeError):
        return False
