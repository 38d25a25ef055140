"""What stops a sync, besides what stops an install."""

from collections.abc import Iterator, Mapping

from hubbound.commands.install.new_code import (
    INSTALL_QUESTION,
    ask_or_show,
    confirm_remote,
    declined,
    what_will_run,
)
from hubbound.commands.sync.own_edits import others_commands
from hubbound.errors import HubBoundError
from hubbound.plan.plan import Plan
from hubbound.plan.steps.configs import Edit
from hubbound.provider.registration import Registration
from hubbound.runtime.contract import RECEIPT, ROUTES
from hubbound.source.origin import Fetched
from hubbound.store.routes import ALL_ROUTES
from hubbound.store.snapshot import State


def refuse_unregistering(plan: Plan) -> None:
    """Refuse to remove a registration, unless it is plain that no artifact needs it."""
    for edit, entry in _removed_entries(plan):
        for doubt in _doubts(plan, edit.provider, entry.trigger):
            raise HubBoundError(
                f"sync would take the {entry.event} entry out of {edit.file.name}, but {doubt}.",
                "restore that, from git if you can. To remove the hooks, "
                f"run `hubbound uninstall{plan.store.flag}` with their names or --all.",
            )


def _removed_entries(plan: Plan) -> Iterator[tuple[Edit, Registration]]:
    """The entries that go. One that moves to another of its provider's files does not."""
    edits = plan.configs.edits
    wanted = {(edit.provider, entry.trigger) for edit in edits for entry in edit.wanted}
    for edit in edits:
        for entry in edit.previous:
            if (edit.provider, entry.trigger) not in wanted:
                yield edit, entry


def _doubts(plan: Plan, provider: str, trigger: str) -> Iterator[str]:
    """The reasons to think that an entry may still be needed, the strongest first."""
    for name, receipt in plan.goal.receipts.items():
        if receipt.runs_on(provider, trigger):
            yield f"{name} needs it, and this machine's adapter for {provider} lacks {trigger}"
    for name, why in plan.state.damaged.items():
        if name not in plan.goal.wanted:
            yield f"the receipt of {name} is damaged: {why}"
    yield from _missing_records(plan)


def _missing_records(plan: Plan) -> Iterator[str]:
    state = plan.state
    show = plan.store.show
    for name in state.names_in("hooks"):
        receipt = f"hooks/{name}/{RECEIPT}"
        if state.is_folder(f"hooks/{name}") and not state.file(receipt):
            yield f"{show(receipt)} is missing"
    if not plan.goal.touched:
        yield f"{show('hooks')} is missing or empty"
    if not state.routed_names() and not state.file(ALL_ROUTES):
        yield f"{show(ROUTES)} is missing"


def confirm_listed(state: State, fetched: Mapping[str, Fetched]) -> None:
    """Ask before installing what is new in a settings file, which may have come with a clone."""
    new = [name for name, item in fetched.items() if _is_new_here(state, name, item)]
    rules = state.settings.rules
    others = others_commands(state, [name for name in new if name in rules])
    new = [name for name in new if name not in rules or name in others]
    if not new:
        confirm_remote(state, fetched)
        return
    details = [line for item in fetched.values() for line in what_will_run(item)]
    answer = ask_or_show(state, INSTALL_QUESTION, details)
    if answer is None:
        message = f"{state.settings.name} lists {', '.join(new)}, which would be new here."
        raise HubBoundError(message, "read the code with --dry-run, then add --yes.")
    if not answer:
        raise declined()


def _is_new_here(state: State, name: str, item: Fetched) -> bool:
    """Whether an artifact is not installed, or is other code from another source."""
    old = state.receipts.get(name)
    if name in state.settings.rules:
        lines = state.settings.rules[name].lines
        is_known = old and any(hook.rule and hook.rule.lines == lines for hook in old.content)
        return bool(lines) and not is_known
    if old is None:
        return True
    return old.source != item.origin and not old.is_of(item)
