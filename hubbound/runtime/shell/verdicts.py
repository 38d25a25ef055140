"""Read the event, weigh what was found by the team's options, and give the answer."""

from __future__ import annotations

import _json
import sys

from .calls import readable
from .walk import calls_in
from .wildcards import fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from .calls import Call
    from .rules import Rulebook

    Json = dict[str, Any]
    #: A rule's id, and the command or path that it objects to.
    Finding = tuple[str, str]

LEVELS = ("block", "ask", "off")
MAX_SUBJECT = 200
MAX_SUBJECTS = 5


class _PlainJson:
    """The settings of the JSON scanner. Importing `json` would cost as much as starting Python."""

    strict = False
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


def from_json(data: bytes) -> Any:
    """Parse JSON. Raises ValueError."""
    text = data.decode("utf-8", "replace").lstrip("\ufeff \r\n")
    try:
        return _json.make_scanner(_PlainJson)(text, 0)[0]  # type: ignore[arg-type]
    except Exception:  # the scanner is private, and raises no proper error without `json`
        import json

        return json.loads(text)


def answer(judge: Callable[[Json], dict[str, str]]) -> None:
    """Be the hook. A crash blocks too, since the manifests say `on_error: block`."""
    if reply := judge(from_json(sys.stdin.buffer.read())):
        quote = _json.encode_basestring_ascii
        pairs = [f"{quote(key)}: {quote(value)}" for key, value in reply.items()]
        sys.stdout.write("{" + ", ".join(pairs) + "}\n")


def verdict(findings: Iterable[Finding], rulebook: Rulebook, options: Json) -> dict[str, str]:
    """The reply for the gravest findings. Empty if there is no objection."""
    by_level: dict[str, dict[str, list[str]]] = {level: {} for level in LEVELS}
    for rule_id, subject in findings:
        by_level[level_of(rule_id, options)].setdefault(rule_id, []).append(subject)
    decision = "block" if by_level["block"] else "ask"
    found = by_level[decision]
    if not found:
        return {}
    rules = rulebook.all()
    lines = []
    for rule_id, subjects in found.items():
        rule = rules[rule_id]
        lines.append(f"Rule {rule_id} objects to: {_listed(subjects)}")
        lines.append(" ".join(_sentence(text) for text in (rule.reason, rule.safer) if text))
    if decision == "block":
        lines.append("Do not work around this. If it is really needed, ask the user to do it.")
    for level in LEVELS:
        for name in options.get(level, ()):
            if not any(_names(name, rule_id) for rule_id in [*rules, "team."]):
                lines.append(f"The option {level} has {name!r}, which is no rule of this guard.")
    return {"decision": decision, "reason": "\n".join(lines), "rule": next(iter(found))}


def level_of(rule_id: str, options: Json) -> str:
    """What the options make of a rule. Its id counts before its class, then the stricter level."""
    for is_exact in (True, False):
        for level in LEVELS:
            for name in options.get(level, ()):
                if _names(name, rule_id) and is_exact == (name.strip().lower() == rule_id.lower()):
                    return level
    return "block"


def is_excepted(call: Call, options: Json) -> bool:
    """Whether the option `allow_commands` has this very command."""
    for line in options.get("allow_commands", ()):
        # Read as a command, so that quotes, wrappers and `~` mean the same on both sides.
        for allowed in calls_in(line, call.dialect, call.site, call.site.project)[-1:]:
            is_same_place = allowed.site is call.site and allowed.cwd in (
                call.site.project,
                call.cwd,
            )
            if is_same_place and allowed.program == call.program and _has_words(call, allowed.args):
                return True
    return False


def _has_words(call: Call, wanted: list[str]) -> bool:
    """A last word `*` stands for any further words. No `*` stands for a way up."""
    given = call.args
    if wanted[-1:] == ["*"]:
        wanted = wanted[:-1]
        given = given[: len(wanted)]
    if len(wanted) != len(given):
        return False
    return all(fits(a, b) and a.count("..") <= b.count("..") for a, b in zip(given, wanted))


def _names(name: str, rule_id: str) -> bool:
    name = name.strip().lower()
    return fits(rule_id.lower(), name) or rule_id.startswith(f"{name}.")


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def _listed(subjects: list[str]) -> str:
    subjects = list(dict.fromkeys(subjects))
    text = "; ".join(map(_readable, subjects[:MAX_SUBJECTS]))
    rest = len(subjects) - MAX_SUBJECTS
    return f"{text}; and {rest} more" if rest > 0 else text


def _readable(subject: str) -> str:
    text = readable(subject[:MAX_SUBJECT])
    return "".join(character if character.isprintable() else " " for character in text)
