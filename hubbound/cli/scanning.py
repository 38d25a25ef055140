"""scan."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from hubbound import api
from hubbound.cli import options
from hubbound.cli.layout import GAP, counted, titled
from hubbound.cli.terminal import is_verbose, machine, quote, report, say, visible, width
from hubbound.commands.scan.report import FoundHook, FoundProblem, Scan

_INDENT = "  "
_WIDEST_MATCHER = 32
_LEAST_COMMAND = 30


@options.command("scan", "hubbound scan", "hubbound scan --provider claude --json")
@options.providers
@options.any_scope
def scan(**flags: Any) -> int:
    """List every hook that the agents would run here, whoever made it.

    It reads all scopes, plugins and skills, runs nothing and changes nothing. It exits 1 if it
    finds a problem, such as a missing script or a file that the agent would reject.
    """
    found = api.scan(**flags, machine=machine())
    return report(found, _print_scan, found.ok)


def _print_scan(found: Scan) -> None:
    if not found.hooks and not found.problems:
        say("no hooks found: no agent runs any here")
        say("next: `hubbound install block-dangerous-commands` adds a first guard")
        return
    for _, hooks in groupby(found.hooks, key=lambda hook: (hook.provider, hook.file)):
        _print_file(list(hooks))
    if found.hooks:
        say()
    _print_problems(found.problems)
    if found.imports:
        say(visible(f"to run hooks in other agents too: `{found.imports[0]}`"))
    say(_total(found))


def _print_file(hooks: list[FoundHook]) -> None:
    first = hooks[0]
    facts = [first.scope, first.plugin and f"plugin {first.plugin}"]
    if also := _joined(name for hook in hooks for name in hook.also):
        facts.append(f"also run by {also}")
    say(visible(f"{first.provider}: {first.file} ({_joined(facts)})"), "cyan")
    rows = [[visible(cell) for cell in _row(hook)] for hook in hooks]
    events = max(len(event) for event, _, _ in rows)
    matchers = min(max(len(matcher) for _, matcher, _ in rows), _WIDEST_MATCHER)
    for event, matcher, action in rows:
        start = GAP.join(filter(None, [event.ljust(events), matcher.ljust(matchers)]))
        quote(start + GAP + _cut(action, len(_INDENT + start + GAP)), _INDENT)
    for reason in dict.fromkeys(hook.reason for hook in hooks if hook.reason):
        say(visible(f"{_INDENT}off: {reason}"), "yellow")


def _row(hook: FoundHook) -> list[str]:
    action = hook.command
    if hook.name:
        mode = "" if hook.mode == "enforce" else f" ({hook.mode})"
        detail = hook.command if hook.type == "rule" else hook.command.rpartition("/")[2]
        action = f"HubBound {titled(hook.name, hook.version)}{mode}: {detail}"
    elif hook.type != "command":
        action = f"{hook.type}: {action}"
    matcher = " if ".join([hook.matcher, hook.condition]) if hook.condition else hook.matcher
    return [
        hook.event or "any event",
        matcher.strip(),
        action if hook.enabled else f"(off) {action}",
    ]


def _cut(text: str, used: int) -> str:
    """A command on one line of a terminal. A pipe gets all of it."""
    if not width() or is_verbose():
        return text
    room = max(width() - used, _LEAST_COMMAND)
    text = re.sub(" {2,}", " ", text)  # or spaces could push a part out of sight
    return text if len(text) <= room else f"{text[: room - 3]}..."


def _print_problems(problems: list[FoundProblem]) -> None:
    for problem in problems:
        is_named = problem.provider and problem.file in problem.message
        where = _joined([problem.provider, "" if is_named else problem.file])
        say(visible(f"problem ({where}): {problem.message}"), "red")
        say(visible(f"  fix: {problem.fix}"))
    if problems:
        say()


def _total(found: Scan) -> str:
    running = [hook for hook in found.hooks if hook.enabled]
    agents = {name for hook in running for name in (hook.provider, *hook.also)}
    parts = [counted(len(running), "hook")]
    if agents:
        parts[0] += f" in {counted(len(agents), 'agent')}"
    if off := len(found.hooks) - len(running):
        parts.append(f"{off} more off")
    return ", ".join([*parts, counted(len(found.problems), "problem")])


def _joined(words: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(filter(None, words)))
