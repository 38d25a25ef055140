"""Which hooks are replayed: the guards on calls that start nothing of the project's."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from hubbound.artifact.manifest import Hook
from hubbound.commands.test.subject import Subject, doubts_about, installed_subject, subject_at
from hubbound.errors import HubBoundError
from hubbound.machine import Machine
from hubbound.store.snapshot import State
from hubbound.store.store import Store

_TRY = "name one, as in `hubbound replay block-dangerous-commands protect-paths`."


def guards_in(sources: Sequence[str | Path], machine: Machine) -> tuple[list[Subject], list[str]]:
    """The artifacts at some sources, or else the installed ones, with only those hooks.

    The warnings say what is left out.
    """
    warnings: list[str] = []
    subjects = _named(sources, machine, warnings) if sources else _installed(machine, warnings)
    guards = []
    for subject in subjects:
        hooks = subject.found.artifact.manifest.hooks
        kept = [hook for hook in hooks if not _why_left_out(hook)]
        if kept:
            guards.append(_with_only(kept, subject))
        # Of what the user has not named, only a guard would be missed.
        for hook in hooks:
            if hook not in kept and (hook.is_guard or (sources and not kept)):
                warnings.append(_left_out(subject, hook, is_whole=not kept))
    warnings = list(dict.fromkeys(warnings))
    if not guards:
        cause = "there is no guard to replay" if sources or warnings else "no guard is installed"
        raise HubBoundError(f"{': '.join([cause, *warnings[:1]])}.", _TRY)
    return guards, warnings


def _named(sources: Sequence[str | Path], machine: Machine, warnings: list[str]) -> list[Subject]:
    subjects: dict[str, Subject] = {}
    for source in dict.fromkeys(map(str, sources)):
        subject = subject_at(source, machine)
        if subject.name in subjects:
            raise HubBoundError(f"two of these are {subject.name}.", "replay one at a time.")
        subjects[subject.name] = subject
        warnings += doubts_about(source, subject, True, machine)
    return list(subjects.values())


def _installed(machine: Machine, warnings: list[str]) -> list[Subject]:
    subjects: dict[str, Subject] = {}
    for state in map(State, Store.every(machine)):
        for name in sorted({*state.receipts, *state.damaged}):
            if name in subjects:
                warnings.append(f"{name} in {state.store.scope} scope was not tried, only another")
                continue
            try:
                subjects[name] = installed_subject(name, state)
            except HubBoundError as error:
                warnings.append(f"{name} was not tried: {error.message.rstrip('.')}")
            else:
                warnings += doubts_about(name, subjects[name], True, machine)
    return list(subjects.values())


def _why_left_out(hook: Hook) -> str:
    if hook.trigger != "pre_action":
        return f"it is on {hook.trigger}, and only guards on pre_action are started"
    if not hook.is_guard or hook.background or hook.edits_files:
        return "only guards are started"
    if hook.starts_programs:
        return "it would run the project's programs"
    return ""


def _left_out(subject: Subject, hook: Hook, is_whole: bool) -> str:
    part = hook.rule.name if hook.rule else hook.entrypoint
    what = subject.name if is_whole else f"{part} of {subject.name}"
    return f"{what} was not tried, since {_why_left_out(hook)}"


def _with_only(hooks: list[Hook], subject: Subject) -> Subject:
    """What the scratch store does not hold cannot be started."""
    artifact = subject.found.artifact
    artifact = replace(artifact, manifest=artifact.manifest.with_hooks(hooks))
    return subject._replace(found=replace(subject.found, artifact=artifact))
