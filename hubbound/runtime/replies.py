"""The reply styles: how each family of agents wants an answer worded.

A style gets an answer that holds only what the event can do, with `updated_input` already
whole and in the provider's names. It returns the exit status, standard output and standard
error.
"""

from __future__ import annotations

from .event import STOP_TRIGGERS
from .fastjson import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .answer import Answer
    from .event import Json

    Reply = tuple[int, str, str]

_PERMISSIONS = {"ask": "ask", "approve": "allow"}


def _json(**fields: object) -> Reply:
    reply = {key: value for key, value in fields.items() if value}
    return 0, dumps(reply) if reply else "", ""


def _specific(event: str, **fields: object) -> Json | None:
    given = {key: value for key, value in fields.items() if value}
    return {"hookEventName": event, **given} if given else None


def _behavior(answer: Answer) -> Json:
    """A permission request's verdict. Saying nothing leaves the question to the user."""
    if answer.decision == "block":
        return {"behavior": "deny", "message": answer.reason}
    return {"behavior": "allow"} if answer.decision == "approve" else {}


def _block(answer: Answer, trigger: str) -> Reply:
    """The block that Claude Code, Codex, Gemini, Copilot and Qwen all obey."""
    if trigger != "pre_action":
        return _json(decision="block", reason=answer.reason)
    reply = {
        "decision": "block",
        "reason": answer.reason,
        "permissionDecision": "deny",
        "permissionDecisionReason": answer.reason,
    }
    return 2, dumps(reply), answer.reason


def claude(answer: Answer, trigger: str, event: str) -> Reply:
    """Everything but a block goes inside `hookSpecificOutput`."""
    if trigger == "permission_request":
        return _json(hookSpecificOutput=_specific(event, decision=_behavior(answer)))
    if answer.decision == "block":
        return _block(answer, trigger)
    specific = _specific(
        event,
        permissionDecision=_PERMISSIONS.get(answer.decision),
        permissionDecisionReason=answer.reason,
        updatedInput=answer.updated_input,
        additionalContext=answer.context,
    )
    return _json(hookSpecificOutput=specific)


def codex(answer: Answer, trigger: str, event: str) -> Reply:
    """Claude's style, but a rewrite counts only beside "allow", which skips no prompt here."""
    if answer.updated_input and not answer.decision:
        specific = _specific(
            event,
            permissionDecision="allow",
            updatedInput=answer.updated_input,
            additionalContext=answer.context,
        )
        return _json(hookSpecificOutput=specific)
    return claude(answer, trigger, event)


def gemini(answer: Answer, trigger: str, event: str) -> Reply:
    """The decision is at the top, and a rewrite is called `tool_input`."""
    if answer.decision == "block":
        return _block(answer, trigger)
    return _json(
        decision=_PERMISSIONS.get(answer.decision),
        reason=answer.reason,
        systemMessage=answer.reason,
        hookSpecificOutput=_specific(
            event, tool_input=answer.updated_input, additionalContext=answer.context
        ),
    )


def copilot(answer: Answer, trigger: str, event: str) -> Reply:
    """Everything is at the top."""
    if trigger == "permission_request":
        return _json(**_behavior(answer))
    if answer.decision == "block":
        return _block(answer, trigger)
    return _json(
        permissionDecision=_PERMISSIONS.get(answer.decision),
        permissionDecisionReason=answer.reason,
        modifiedArgs=answer.updated_input,
        additionalContext=answer.context,
    )


def cursor(answer: Answer, trigger: str, event: str) -> Reply:
    """Always JSON: stray text blocks a call, and no output counts as a failure."""
    if answer.decision != "block":
        reply = _json(updated_input=answer.updated_input, additional_context=answer.context)
        return 0, reply[1] or "{}", ""
    if trigger in STOP_TRIGGERS:
        return _json(followup_message=answer.reason)
    if trigger == "prompt_submit":
        return 0, dumps({"continue": False, "user_message": answer.reason}), ""
    return _json(permission="deny", user_message=answer.reason, agent_message=answer.reason)


def bob(answer: Answer, trigger: str, event: str) -> Reply:
    """Exit 2 blocks, and plain text is context."""
    if answer.decision == "block":
        return 2, "", answer.reason
    # Bob would take context that starts with a brace for a reply.
    if answer.updated_input or answer.context.lstrip().startswith("{"):
        return claude(answer, trigger, event)
    return 0, answer.context, ""


def devin(answer: Answer, trigger: str, event: str) -> Reply:
    """Exit 2 blocks, approval is at the top, and context must be wrapped."""
    if answer.decision == "block":
        return _block(answer, trigger) if trigger in STOP_TRIGGERS else (2, "", answer.reason)
    if trigger == "permission_request":
        return _json(decision="approve" if answer.decision == "approve" else "")
    return claude(answer, trigger, event)


def xbot(answer: Answer, trigger: str, event: str) -> Reply:
    """Exit 2 blocks, and a rewrite is at the top."""
    if answer.decision == "block":
        return 2, "", answer.reason
    return _json(updatedInput=answer.updated_input)


STYLES = {
    style.__name__: style for style in (claude, codex, gemini, copilot, cursor, bob, devin, xbot)
}
