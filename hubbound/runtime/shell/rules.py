"""Read the rules, which are data in the artifact's `rules` folder.

A file holds one class, with an empty line between rules. A rule has the lines `id`, `reason` and
`safer`, and a `match` line for each pattern. One without patterns is raised by the guard's code.
"""

from __future__ import annotations

from .patterns import is_about, matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .calls import Call


class Rule:
    """Something that a guard objects to."""

    def __init__(self, rule_id: str, reason: str, safer: str, patterns: list[str]) -> None:
        self.id = rule_id
        self.reason = reason
        self.safer = safer
        self.patterns = patterns


class Rulebook:
    """A guard's rules. Only those that a call may concern are parsed."""

    def __init__(self, folder: str, classes: tuple[str, ...]) -> None:
        self.entries: list[str] = []
        self.own: list[Rule] = []
        self.by_program: dict[str, list[tuple[str, str]]] = {}
        for name in classes:
            with open(f"{folder}/rules/{name}.txt", "rb") as file:
                self.entries += file.read().decode().replace("\r\n", "\n").split("\n\n")

    def add_own(self, lines: list[str]) -> None:
        """Add a team's rules, each as `NAME: PATTERN :: REASON :: SAFER WAY` or a part of that."""
        for line in lines:
            pattern, reason, safer, *_ = [part.strip() for part in [*line.split(" :: "), "", ""]]
            name, _, rest = pattern.partition(": ")
            if not rest or " " in name:
                name, rest = "-".join(pattern.split()[:2]), pattern
            if rest:
                rule_id = name if name.startswith("team.") else f"team.{name}"
                reason = reason or "The team has a rule against this command"
                self.own.append(Rule(rule_id, reason, safer, [rest]))

    def matching(self, call: Call) -> Iterator[str]:
        """The ids of the rules with a pattern that fits a call."""
        for rule_id, pattern in self._patterns_for(call.program):
            if matches(pattern, call):
                yield rule_id

    def all(self) -> dict[str, Rule]:
        """Every rule, by its id."""
        return {rule.id: rule for rule in [*map(_parsed, self.entries), *self.own]}

    def _patterns_for(self, program: str) -> list[tuple[str, str]]:
        if program not in self.by_program:
            signs = (f"match: {program[:4]}", f"|{program[:4]}")
            likely = [entry for entry in self.entries if signs[0] in entry or signs[1] in entry]
            self.by_program[program] = [
                (rule.id, pattern)
                for rule in [*map(_parsed, likely), *self.own]
                for pattern in rule.patterns
                if is_about(pattern, program)
            ]
        return self.by_program[program]


def _parsed(entry: str) -> Rule:
    fields: dict[str, list[str]] = {"match": []}
    for line in entry.splitlines():
        key, _, value = line.partition(": ")
        fields.setdefault(key, []).append(value)
    return Rule(fields["id"][0], fields["reason"][0], fields["safer"][0], fields["match"])
