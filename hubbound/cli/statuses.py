"""Print what some artifacts' hooks do in each provider: in full, or with each thing said once."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from hubbound.cli.terminal import is_verbose, say, table

if TYPE_CHECKING:
    from hubbound.provider.status import Status

#: Each artifact's statuses, by its name.
Statuses = Mapping[str, Sequence["Status"]]
_MOST_ROWS = 9


def is_shown_in_full(statuses: Statuses) -> bool:
    """One hook in a few providers repeats nothing, and takes no more lines than a summary."""
    providers = [status.provider for own in statuses.values() for status in own]
    return is_verbose() or len(set(providers)) == len(providers) <= _MOST_ROWS


def print_in_full(statuses: Sequence["Status"], has_steps: bool = False) -> None:
    """One row for each hook in each provider. `has_steps` says that the steps follow below."""
    rows = []
    has_several = len({status.rule for status in statuses}) > 1
    for status in statuses:
        reason = "; ".join(status.causes) if has_steps and status.causes else status.reason
        detail = status.event
        if reason:
            detail = reason if status.event in reason else f"{status.event}: {reason}"
        if status.gap:
            detail += f" ({status.gap})"
        if status.rule and has_several:
            detail = f"{status.rule}: {detail}"
        rows.append([status.provider.ljust(7), status.status.ljust(9), detail])
    table(rows, indent="  ")


def print_summary(statuses: Statuses) -> None:
    """Where hooks are live, and then the exceptions."""
    every = [status for own in statuses.values() for status in own]
    statuses = _by_rule(statuses)
    live = dict.fromkeys(status.provider for status in every if status.status == "installed")
    rows = [["installed", ", ".join(live)]] if live else []
    table([*rows, *_limited(statuses), *_skipped(statuses)], indent="  ")
    if any(status.gap for status in every):
        say("note: some calls and events never reach a hook; --verbose lists those gaps")


def _by_rule(statuses: Statuses) -> Statuses:
    """Each rule of a set stands under its own name."""
    named: dict[str, list[Status]] = {}
    for name, own in statuses.items():
        for status in own:
            named.setdefault(status.rule or name, []).append(status)
    return named


def _limited(statuses: Statuses) -> list[list[str]]:
    """Each cause once, with the providers and artifacts that it concerns."""
    artifacts: dict[str, dict[str, None]] = {}
    providers: dict[str, dict[str, None]] = {}
    for name, own in statuses.items():
        for status in own:
            for cause in status.causes:
                artifacts.setdefault(cause, {})[name] = None
                providers.setdefault(cause, {})[status.provider] = None
    causes: dict[str, list[str]] = {}
    for cause, names in artifacts.items():
        subject = _subject(list(providers[cause]), list(names), statuses)
        causes.setdefault(subject, []).append(cause)
    return [["limited", f"{subject}: {'; '.join(own)}"] for subject, own in sorted(causes.items())]


def _skipped(statuses: Statuses) -> list[list[str]]:
    """The providers that merely lack the same thing share a row."""
    groups: dict[str, list[tuple[str, Status]]] = {}
    for name, own in statuses.items():
        for status in own:
            if status.status == "skipped":
                lack = status.reason.partition(" has no ")[2]
                reason = f"no {lack}" if lack else status.reason
                groups.setdefault(reason, []).append((name, status))
    rows = []
    for reason, group in groups.items():
        providers = list(dict.fromkeys(status.provider for _, status in group))
        if len(providers) == 1:
            reason = group[0][1].reason
        subject = _subject(providers, list(dict.fromkeys(name for name, _ in group)), statuses)
        rows.append(["skipped", f"{subject}: {reason}"])
    return rows


def _subject(providers: list[str], names: list[str], statuses: Statuses) -> str:
    """The artifacts are named unless it is about all of them."""
    subject = ", ".join(providers)
    return subject if len(names) == len(statuses) else f"{subject} ({', '.join(names)})"
