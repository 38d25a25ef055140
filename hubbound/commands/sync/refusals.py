"""What stops a sync."""

from collections.abc import Mapping

from hubbound.commands.install.refusals import _INSTALL, confirm_remote, what_will_run
from hubbound.errors import HubBoundError
from hubbound.plan.plan import Plan
from hubbound.runtime.contract import RECEIPT, ROUTES
from hubbound.source.origin import Fetched
from hubbound.store.snapshot import State


def refuse_unregistering(plan: Plan) -> None:
    """`sync` removes a registration only where it can see that no artifact needs it."""
    staying = {
        (edit.file.adapter.name, entry.trigger)
        for edit in plan.configs.edits
        for entry in edit.wanted
    }
    store = plan.state.store
    for edit in plan.configs.edits:
        for entry in edit.previous:
            provider = edit.file.adapter.name
            if (provider, entry.trigger) in staying:
                continue
            if doubt := _doubt(plan, provider, entry.trigger):
                raise HubBoundError(
                    f"sync would take the {entry.event} entry out of {edit.file.name}, "
                    f"but {doubt}.",
                    "restore that, from git if you can. To remove the hooks, "
                    f"run `hubbound uninstall{store.flag}` with their names or --all.",
                )


def _doubt(plan: Plan, provider: str, trigger: str) -> str:
    state = plan.state
    store = state.store
    for name, item in plan.goal.wanted.items():
        triggers = [hook.trigger for hook in item.receipt.content]
        if provider in item.receipt.providers and trigger in triggers:
            return f"{name} needs it, and this machine's adapter for {provider} lacks {trigger}"
    for name, why in state.damaged.items():
        if name not in plan.goal.wanted:
            return f"the receipt of {name} is damaged: {why}"
    for name in state.names_in("hooks"):
        if state.is_folder(f"hooks/{name}") and not state.file(f"hooks/{name}/{RECEIPT}"):
            return f"{store.show(f'hooks/{name}/{RECEIPT}')} is missing"
    if not plan.goal.wanted:
        return f"{store.show('hooks')} is missing or empty"
    if not state.file(ROUTES):
        return f"{store.show(ROUTES)} is missing"
    return ""


def confirm_listed(state: State, found: Mapping[str, Fetched]) -> None:
    """A settings file may come with a clone, so what is new in it needs somebody's yes."""
    strangers = {}
    for name, item in found.items():
        old = state.receipts.get(name)
        if not old or (old.source != item.origin and not old.is_of(item)):
            strangers[name] = item
    if not strangers:
        confirm_remote(state, found)
        return
    details = [line for item in found.values() for line in what_will_run(item)]
    listener = state.store.machine.listener
    answer = listener.confirm(_INSTALL, details)
    if answer is None:
        for line in details:
            listener.notify(line)
        message = f"{state.settings.name} lists {', '.join(strangers)}, which would be new here."
        raise HubBoundError(message, "read the code with --dry-run, then add --yes.")
    if not answer:
        raise HubBoundError("declined.", "read the code with --dry-run.")
