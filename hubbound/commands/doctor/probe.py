"""Run a registered command end to end, without starting any of the user's hooks."""

import json

from hubbound.commands.doctor.report import Diagnosis, Probed, fault
from hubbound.errors import HubBoundError
from hubbound.files import programs
from hubbound.migrate import old_runtime
from hubbound.migrate.released import releases
from hubbound.plan.plan import Plan
from hubbound.plan.steps.runtime import intact_release
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.registration import Registration
from hubbound.runtime.contract import PROBE
from hubbound.simulate.payloads import fire
from hubbound.store import runtime_files
from hubbound.store.added import code_in
from hubbound.store.disabled import disabled_in
from hubbound.store.snapshot import State


def probe_all(plan: Plan) -> tuple[list[Probed], list[Diagnosis]]:
    """Run each command that is registered as it should be, and say which fail."""
    state = plan.state
    store = state.store
    if plan.configs.registered and not _is_trusted(state):
        message = "the launcher or its dispatcher is not what HubBound writes, so it was not run"
        force = " --force" if plan.runtime.edited or plan.runtime.added else ""
        return [], [fault(message, f"run `hubbound sync{force}{store.flag}`")]
    if store.is_staged:  # its commands name the place that it has yet to reach
        return [], []
    disabled = disabled_in(store)
    probes = []
    failures = []
    tried = set()
    for edit in plan.configs.edits:
        if edit.is_change:
            continue
        provider = edit.file.adapter.name
        for entry in edit.wanted:
            if (edit.file.path.parent, entry) in tried:
                continue  # a shim shares its entries with the file beside it
            tried.add((edit.file.path.parent, entry))
            expected = _routed(state, provider, entry.trigger) - disabled
            cause = _probe(state, edit.file, entry, expected)
            probes.append(Probed(store.scope, provider, entry.event, not cause))
            if cause:
                fix = f"mend any other fault, then run `hubbound sync{store.flag}`"
                failures.append(fault(f"the {entry.event} command fails: {cause}", fix, provider))
    return probes, failures


def _is_trusted(state: State) -> bool:
    """Whether the launcher and everything that it loads are what a release of HubBound wrote."""
    if version := intact_release(state):
        released = releases()[version].files[state.store.scope]
        loadable = [path for folder in old_runtime.FOLDERS for path in code_in(state, folder)]
        return all(path in released for path in loadable)
    return all(state.data(path) == data for path, data in runtime_files.code().items())


def _routed(state: State, provider: str, trigger: str) -> set[str]:
    names = set()
    for name, receipt in state.receipts.items():
        if provider in receipt.providers and trigger in [h.trigger for h in receipt.content]:
            names.add(name)
    return names


def _probe(state: State, file: ConfigFile, entry: Registration, expected: set[str]) -> str:
    """Why the command does not reach the `expected` hooks, or nothing if it does."""
    try:
        result = fire(file, entry, {PROBE: True}, {}, timeout=30)
        reply = json.loads(result.stdout or "{}")
    except HubBoundError as error:
        return error.message.rstrip(".")
    except ValueError:
        reply = {}
    if not isinstance(reply, dict) or reply.get("store") != state.store.identity:
        return programs.complaint(result) if result.stderr else "it does not reach the dispatcher"
    if unreached := expected - set(reply["hooks"]):
        return f"it does not reach {', '.join(sorted(unreached))}"
    return ""
