"""The artifact that `test` or `replay` is given, and how it differs from what is installed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from hubbound.artifact.dependencies.declared import accepted_from
from hubbound.artifact.interpreters import lacking_programs
from hubbound.artifact.rule import plain_rule
from hubbound.artifact.vocabulary import Value
from hubbound.commands.test.cases import CASES_FILE
from hubbound.errors import HubBoundError
from hubbound.files.text import read_bytes
from hubbound.machine import Machine
from hubbound.migrate.recognise import intact_release
from hubbound.plan import packages
from hubbound.registry.origin import Origin
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.parts import is_part
from hubbound.source.fetch import Sources
from hubbound.source.local import is_source
from hubbound.source.origin import Fetched, fetched
from hubbound.store.parts import needed_parts, part_path
from hubbound.store.routes import route_of
from hubbound.store.rules import find_rule
from hubbound.store.snapshot import State, first_holder
from hubbound.store.store import Store


class Subject(NamedTuple):
    """An artifact under test."""

    found: Fetched
    cases: bytes | None
    #: The values that were set for it, if it is tested as it is installed.
    values: Mapping[str, Value] = {}
    #: The store that it is taken from, in that case.
    holder: State | None = None
    #: The parts of the dispatcher that its store has for it, which may be another release's.
    parts: Mapping[str, bytes] = {}
    #: The providers to try, if not all. Each would run a rule's command once more.
    providers: Sequence[str] = ()

    @property
    def name(self) -> str:
        """The artifact's name."""
        return self.found.artifact.manifest.name


def subject_at(source: str, machine: Machine) -> Subject:
    """A folder comes before an installed artifact, which is tested as it is on disk."""
    folder = machine.path(source)
    is_a_folder = folder.is_dir() and is_source(folder)
    if not is_a_folder and (state := first_holder(source, machine, or_damaged=True)):
        return installed_subject(source, state)
    found = find_rule(source, machine) or Sources(machine, None).fetch(source)
    question = "Run its code? It runs with your rights."
    details = [f"{source} is from {found.origin}"]
    if found.is_remote and machine.listener.confirm(question, details) is False:
        raise HubBoundError("declined.", "read the code with `hubbound install --dry-run`.")
    written = found.artifact.files.get(CASES_FILE)
    if found.origin.kind == "folder":
        written = read_bytes(folder / CASES_FILE) or written
    return Subject(found, written)


def installed_subject(name: str, state: State) -> Subject:
    """An artifact as a store has it on disk."""
    state.refuse_incomplete(name)
    artifact = state.artifact(name)
    found = fetched(artifact, Origin("folder"))
    receipt = state.receipts[name]
    has_a_command = any(rule.lines for rule in artifact.manifest.rules.values())
    return Subject(
        found,
        artifact.files.get(CASES_FILE),
        receipt.values,
        holder=state,
        parts=_parts_for(name, state),
        providers=receipt.providers if has_a_command else (),
    )


def _parts_for(name: str, state: State) -> dict[str, bytes]:
    """The parts that an installed artifact needs. Without one, it would fail in the real store."""
    if intact_release(state):
        needed = state.receipts[name].parts
    else:
        needed = needed_parts([route_of(state.receipts[name])], serves_windows=WINDOWS)
    parts = {}
    for part in needed:
        text = state.data(part_path(part)) or b""
        if not is_part(part, text):
            message = f"{state.store.show(part_path(part))} is missing or altered."
            raise HubBoundError(message, f"{state.store.run_sync} to restore it for {name}.")
        parts[part] = text
    return parts


def doubts_about(
    source: str, subject: Subject, has_options: bool, machine: Machine
) -> Iterator[str]:
    """What is doubtful before any case has run."""
    artifact = subject.found.artifact
    state = subject.holder or first_holder(source, machine)
    if state and not subject.holder:
        if has_options or state.artifact(source).files != artifact.files:
            yield f"the folder was tried, not the installed {source} with its options"
    elif state and state.receipts[source].is_rule:
        rule = state.settings.rules.get(source)
        if rule is None or plain_rule(rule) != artifact.manifest.rules[source]:
            yield f"{state.settings.name} differs from what was tried: {state.store.run_sync}"
    if subject.found.origin.kind == "rule" and not state:
        yield f"{source} is not installed yet: run `hubbound sync`"
    if subject.holder and (mode := subject.holder.receipts[source].mode) != "enforce":
        yield f"{source} is installed in {mode} mode, and was tried in enforce mode"
    for need in lacking_programs(artifact, machine):
        yield f"{artifact.manifest.name} {need}"


def with_packages(found: Fetched, machine: Machine) -> Fetched:
    """The real hook's environments: where it is installed, at the versions of its receipt."""
    name = found.artifact.manifest.name
    declared = accepted_from(found.artifact, found.digest).environments
    if not declared:
        return found
    states = map(State, Store.every(machine))
    receipts = [state.receipts[name] for state in states if name in state.receipts]
    recorded = [environment for receipt in receipts for environment in receipt.environments]
    environments = []
    for environment in declared:
        wanted = packages.pinned(environment, recorded)
        is_new = not wanted.packages
        environments.append(packages.build(wanted, found.artifact, machine, False, records=is_new))
    return replace(found, environments=environments)
