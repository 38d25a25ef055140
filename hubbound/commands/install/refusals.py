"""What stops a plan that puts artifacts in, and the flags that let it through."""

from collections.abc import Mapping

import msgspec

from hubbound.errors import HubBoundError
from hubbound.plan.plan import Plan
from hubbound.provider.editing import quirk_of
from hubbound.source.origin import Fetched
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import MISSING, State
from hubbound.store.vendoring import other_built_ins


class Flags(msgspec.Struct, frozen=True):
    """The flags of `install`, `upgrade` and `sync`."""

    dry_run: bool = False
    strict: bool = False
    force: bool = False
    yes: bool = False

    @property
    def asks(self) -> bool:
        """Whether the user is asked before anything doubtful."""
        return not (self.yes or self.dry_run)


def refuse_another_signer(state: State, fetched: Mapping[str, Fetched]) -> None:
    """Refuse a version that lacks the installed one's signer.

    So a teammate who named no signers still has the receipt's to go by.
    """
    for name, item in fetched.items():
        old = state.receipts.get(name)
        if old and old.signer and not has_trusted_signer(item, old):
            raise _another_signer(item, old)


def has_trusted_signer(item: Fetched, old: Receipt) -> bool:
    """Whether it is signed by someone whom the user named, or by the installed one's signer."""
    return item.is_vouched or old.signer in item.signers


def _another_signer(item: Fetched, old: Receipt) -> HubBoundError:
    if item.unchecked:
        message = f"{item.unchecked.cause} The installed {old.version} is signed by {old.signer}."
        return HubBoundError(message, item.unchecked.hint)
    version = item.artifact.manifest.version
    message = f"{old.name} {version} is not signed by {old.signer}, who signed {old.version}."
    hint = "if that is expected, add --force."
    if item.origin.kind == "registry":
        hint = "if that is expected, name the new key with `registry add --signer`, or --force."
    return HubBoundError(message, hint)


def refuse_overwriting(plan: Plan) -> None:
    """Refuse to lose anything of the user's to a fetched artifact, unless `--force` is given."""
    edited = list(plan.runtime.edited)
    for name in sorted(plan.goal.fetched.keys() & plan.artifacts.keys()):
        if not plan.goal.force:
            _refuse_damaged_receipt(plan.state, name)
        edited += plan.artifacts[name].edited
    if edited:
        paths = ", ".join(map(plan.store.show, edited))
        raise HubBoundError(
            f"you have edited or added {paths}, which would be overwritten.",
            "copy your changes elsewhere, then add --force.",
        )


def _refuse_damaged_receipt(state: State, name: str) -> None:
    why = state.damaged.get(name)
    if why not in (None, MISSING) and name not in state.settings.rules:
        raise HubBoundError(
            f"the receipt of {name} is damaged: {why}.",
            "restore it from git, or add --force to replace the artifact.",
        )


def refuse_dropping_code(plan: Plan) -> None:
    """Refuse to take code out of git, if a teammate's `sync` would not find it."""
    if plan.state.settings.amendment.vendor is False:
        for finding in other_built_ins(plan.store, plan.goal.receipts.values()):
            raise HubBoundError(f"{finding.message}.", f"{finding.fix} first.")


def confirm_other_hooks(plan: Plan) -> None:
    """Ask before switching someone else's hooks on or off. With nobody to ask, refuse."""
    if commands := plan.configs.woken:
        lead = "enabling command hooks would also wake these dormant hooks"
        _confirm(plan, lead, commands, "Enable them?", "remove them, or add --yes to let them run.")
    if commands := plan.configs.hidden:
        providers = " and ".join(_providers_that_hide(plan))
        lead = f"in this project the new config would hide your own hooks for {providers}"
        hint = "install that provider with --scope user, or add --yes to switch them off here."
        _confirm(plan, lead, commands, "Switch them off here?", hint)


def _providers_that_hide(plan: Plan) -> list[str]:
    files = [file for file in plan.configs.changed if quirk_of(file.adapter).hidden(file)]
    return list(dict.fromkeys(file.adapter.name for file in files))


def _confirm(plan: Plan, lead: str, commands: list[str], question: str, hint: str) -> None:
    details = [f"{lead.capitalize()}:"]
    details += [f"  {command}" for command in commands]
    if not plan.store.machine.listener.confirm(question, details):
        raise HubBoundError(f"{lead}: {'; '.join(commands)}.", hint)
