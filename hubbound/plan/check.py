"""Compare a store with its receipts and with a settings file, and change nothing."""

from collections.abc import Iterator

from hubbound.plan.breach import Breach
from hubbound.plan.drift import Drift
from hubbound.plan.goal import Goal
from hubbound.plan.plan import Plan
from hubbound.plan.providers import Adapters
from hubbound.settings.file import SettingsFile
from hubbound.store.git import is_committed
from hubbound.store.snapshot import State


def breaches_of(
    state: State, adapters: Adapters, file: SettingsFile, asks_registries: bool = True
) -> list[Breach]:
    """How the artifacts that a file lists differ from it."""
    if not file.hooks:
        return []
    from hubbound.plan.policy import Policy

    return list(Policy(state, adapters, file, asks_registries).breaches())


def silenced(plan: Plan) -> Iterator[Drift]:
    """The artifacts that an agent's settings in the repository keep from running.

    In system scope, that goes for a file's owner and mode too.
    """
    store = plan.state.store
    for finding in plan.configs.findings:
        is_fault = finding.level == "fault" or finding.stops_teammates
        if not is_fault or finding.file is None:
            continue
        names = []
        for name in sorted(plan.goal.wanted):
            receipt = plan.goal.wanted[name].receipt
            triggers = ["", *(hook.trigger for hook in receipt.content)]
            if finding.provider in receipt.providers and finding.trigger in triggers:
                names.append(name)
        if names and (store.is_managed or is_committed(store, finding.file)):
            detail = f"{', '.join(names)} cannot run in {finding.provider}: {finding.message}"
            yield Drift(store.machine.show(finding.file), "policy", detail, finding.fix)


def check_goal(state: State) -> Goal:
    """What the receipts say, for a command that only compares."""
    wanted = state.installed()
    return Goal(wanted, list(wanted), is_about_all=True, is_check=True)
