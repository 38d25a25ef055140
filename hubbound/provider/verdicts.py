"""What an agent makes of a command's exit status and output, by its reply style.

These are the agents' reading rules, written apart from the dispatcher's wording so that
`hubbound test` checks one against the other.
"""

import json
from typing import Any

import msgspec

from hubbound.provider.adapter import Adapter, Style
from hubbound.runtime.event import lookup

_INNER = "hookSpecificOutput."


class Verdict(msgspec.Struct, frozen=True):
    """What the agent does next."""

    decision: str = ""
    reason: str = ""
    context: str = ""
    updated_input: dict[str, Any] | None = None


class _Rules(msgspec.Struct, frozen=True):
    #: Where a decision may stand, with the place of its reason.
    decisions: dict[str, str]
    context: str = _INNER + "additionalContext"
    rewrite: str = _INNER + "updatedInput"
    text_is_context: bool = False
    #: Exit 2 is enough, with the reason on stderr.
    exit_blocks: bool = True
    any_failure_blocks: bool = False


_WORDS: dict[object, str] = {
    "block": "block",
    "deny": "block",
    "allow": "approve",
    "approve": "approve",
    "ask": "ask",
}
_NESTED = {
    _INNER + "permissionDecision": _INNER + "permissionDecisionReason",
    _INNER + "decision.behavior": _INNER + "decision.message",
}
_TOP = {"decision": "reason"}
_RULES: dict[Style, _Rules] = {
    "claude": _Rules({**_NESTED, **_TOP}),
    "codex": _Rules({**_NESTED, **_TOP}),
    "gemini": _Rules(_TOP, rewrite=_INNER + "tool_input", any_failure_blocks=True),
    "copilot": _Rules(
        {"permissionDecision": "permissionDecisionReason", "behavior": "message", **_TOP},
        context="additionalContext",
        rewrite="modifiedArgs",
        exit_blocks=False,
        any_failure_blocks=True,
    ),
    "cursor": _Rules({"permission": "user_message"}, "additional_context", "updated_input"),
    "bob": _Rules(_NESTED, text_is_context=True),
    "devin": _Rules({**_NESTED, **_TOP}),
    "xbot": _Rules(_TOP, rewrite="updatedInput"),
}


def verdict_of(adapter: Adapter, trigger: str, status: int, stdout: str, stderr: str) -> Verdict:
    """What the provider does with a command's result, leaving out what it cannot act on."""
    event = adapter.event_for(trigger)
    can = event.can if event else []
    heard = _hear(_RULES[adapter.reply], trigger, status, stdout.strip(), stderr.strip())
    is_heeded = heard.decision in can
    return Verdict(
        decision=heard.decision if is_heeded else "",
        reason=heard.reason if is_heeded else "",
        context=heard.context if "context" in can else "",
        updated_input=heard.updated_input if "rewrite" in can else None,
    )


def _hear(rules: _Rules, trigger: str, status: int, stdout: str, stderr: str) -> Verdict:
    try:
        reply = json.loads(stdout) if stdout.startswith("{") else {}
    except ValueError:
        reply = {}
    decision = reason = ""
    for place, reason_place in rules.decisions.items():
        if not decision and (decision := _WORDS.get(str(lookup(reply, place)), "")):
            reason = lookup(reply, reason_place) or ""
    if reply.get("continue") is False or reply.get("followup_message"):
        decision, reason = "block", reply.get("followup_message") or reply.get("user_message", "")
    if status == 2 and rules.exit_blocks and stderr:
        return Verdict("block", stderr)
    if status:
        blocks = rules.any_failure_blocks and trigger == "pre_action"
        return Verdict("block", reason) if blocks else Verdict()
    text = stdout if rules.text_is_context and not reply else ""
    return Verdict(
        decision, reason, lookup(reply, rules.context) or text, lookup(reply, rules.rewrite)
    )
