"""What stops an install."""

from collections.abc import Mapping

import msgspec

from hubbound.errors import HubBoundError
from hubbound.plan.plan import Plan
from hubbound.provider.editing import quirk_of
from hubbound.source.origin import Fetched
from hubbound.store.snapshot import MISSING, State

_INSTALL = "Install? Hooks run with your rights; --dry-run shows their code."


def refuse_another_signer(plan: Plan) -> None:
    """A teammate who named no signers still has the receipt's to go by."""
    for name, item in plan.goal.found.items():
        old = plan.state.receipts.get(name)
        if not old or not old.signer or old.signer in item.signers or item.is_vouched:
            continue
        version = item.artifact.manifest.version
        hint = "if that is expected, add --force."
        if item.origin.kind == "registry":
            hint = "if that is expected, name the new key with `registry add --signer`, or --force."
        message = f"{name} {version} is not signed by {old.signer}, who signed {old.version}."
        raise HubBoundError(message, hint)


def is_swapped(state: State, item: Fetched) -> bool:
    """Whether a remote source has other code under the installed version, and nobody vouches."""
    manifest = item.artifact.manifest
    old = state.receipts.get(manifest.name)
    if not old or not item.is_remote or old.version != manifest.version or old.is_of(item):
        return False
    return not (item.is_vouched or old.signer in item.signers)


def refuse_overwriting(plan: Plan) -> None:
    """Nothing of the user's is lost to a fetched artifact without `--force`."""
    state = plan.state
    edited = list(plan.runtime.edited)
    for name in sorted(plan.goal.found.keys() & plan.artifacts.keys()):
        why = state.damaged.get(name, MISSING)
        if why != MISSING and not plan.goal.force:
            raise HubBoundError(
                f"the receipt of {name} is damaged: {why}.",
                "restore it from git, or add --force to replace the artifact.",
            )
        edited += plan.artifacts[name].edited
    if edited:
        shown = ", ".join(map(state.store.show, edited))
        raise HubBoundError(
            f"you have edited or added {shown}, which would be overwritten.",
            "copy your changes elsewhere, then add --force.",
        )


def confirm_waking(plan: Plan) -> None:
    """Ask before switching someone else's hooks on or off. With nobody to ask, refuse."""
    if commands := plan.configs.woken:
        lead = "enabling command hooks would also wake these dormant hooks"
        _confirm(plan, lead, commands, "Enable them?", "remove them, or add --yes to let them run.")
    if commands := plan.configs.hidden:
        lead = f"in this project the new config would hide your own hooks for {_hiders(plan)}"
        hint = "install that provider with --scope user, or add --yes to switch them off here."
        _confirm(plan, lead, commands, "Switch them off here?", hint)


def _hiders(plan: Plan) -> str:
    files = [file for file in plan.configs.changed if quirk_of(file.adapter).hidden(file)]
    return " and ".join(dict.fromkeys(file.adapter.name for file in files))


def _confirm(plan: Plan, lead: str, commands: list[str], question: str, hint: str) -> None:
    details = [f"{lead.capitalize()}:", *(f"  {command}" for command in commands)]
    if not plan.state.store.machine.listener.confirm(question, details):
        raise HubBoundError(f"{lead}: {'; '.join(commands)}.", hint)


def confirm_remote(state: State, found: Mapping[str, Fetched]) -> None:
    """Show what would come from another machine, and ask. With nobody to ask, go on."""
    details = []
    for name, item in found.items():
        old = state.receipts.get(name)
        is_asked = is_swapped(state, item)
        if item.is_remote and not is_asked and not (old and old.is_of(item)):
            details += what_will_run(item)
    if details and state.store.machine.listener.confirm(_INSTALL, details) is False:
        raise HubBoundError("declined.", "read the code with --dry-run.")


def what_will_run(item: Fetched) -> list[str]:
    """An artifact's source, signer, hooks and files, for a question."""
    manifest = item.artifact.manifest
    signed = f"signed by {item.signer}" if item.signer else "not signed"
    lines = [f"{manifest.name} {manifest.version} from {item.origin}, {signed}"]
    lines += [f"  runs {hook.entrypoint} on {hook.trigger}" for hook in manifest.hooks]
    lines.append(f"  files: {', '.join(manifest.files)}")
    lines += [f"  packages: {environment}" for environment in item.environments]
    return lines


class Flags(msgspec.Struct, frozen=True):
    """How a changing command was asked to go about it."""

    dry_run: bool = False
    strict: bool = False
    force: bool = False
    yes: bool = False

    @property
    def asks(self) -> bool:
        """Whether the user is asked before anything doubtful."""
        return not (self.yes or self.dry_run)
