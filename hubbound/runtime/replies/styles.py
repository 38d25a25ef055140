"""The reply styles: how each family of agents wants an answer worded.

A style gets an answer that holds only what the event can do, with `updated_input` already
whole and in the provider's names. It returns the exit status, standard output and standard
error.
"""

from __future__ import annotations

from ..answers.answer import Answer
from ..contract import STOP_TRIGGERS
from ..fastjson import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..fastjson import Json

    Reply = tuple[int, str, str]
    Style = Callable[[Answer, str, str], Reply]

_PERMISSIONS = {"ask": "ask", "approve": "allow"}


def given(**fields: object) -> Json:
    """The fields that are not empty."""
    return {key: value for key, value in fields.items() if value}


def as_json(**fields: object) -> Reply:
    """Exit 0, and one object with the fields that are not empty, if there are any."""
    reply = given(**fields)
    if not reply:
        return 0, "", ""
    return 0, dumps(reply), ""


def specific(event: str, **fields: object) -> Json | None:
    """A `hookSpecificOutput` with the fields that are not empty."""
    inner = given(**fields)
    if not inner:
        return None
    return {"hookEventName": event, **inner}


def _behavior(answer: Answer) -> Json:
    """A permission request's verdict. Saying nothing leaves the question to the user."""
    if answer.decision == "block":
        return {"behavior": "deny", "message": answer.reason}
    if answer.decision == "approve":
        return {"behavior": "allow"}
    return {}


def _block(answer: Answer, trigger: str, **more: object) -> Reply:
    """The block that Claude Code, Codex, Gemini, Copilot and Qwen all obey."""
    if trigger != "pre_action":
        return as_json(decision="block", reason=answer.reason, **more, systemMessage=answer.message)
    reply = {
        "decision": "block",
        "reason": answer.reason,
        "permissionDecision": "deny",
        "permissionDecisionReason": answer.reason,
    }
    return 2, as_json(**reply, **more, systemMessage=answer.message)[1], answer.reason


def with_progress(reply: Reply, message: str) -> Reply:
    """Copilot shows the user a line of its own that comes before the reply."""
    if not message:
        return reply
    status, stdout, stderr = reply
    return status, f"{dumps({'type': 'progress', 'message': message})}\n{stdout}".strip(), stderr


def claude(answer: Answer, trigger: str, event: str) -> Reply:
    """Everything but a block goes inside `hookSpecificOutput`."""
    if trigger == "permission_request":
        inner = specific(event, decision=_behavior(answer))
        return as_json(hookSpecificOutput=inner, systemMessage=answer.message)
    if answer.decision == "block":
        context = specific(event, additionalContext=answer.context)
        return _block(answer, trigger, hookSpecificOutput=context)
    inner = specific(
        event,
        permissionDecision=_PERMISSIONS.get(answer.decision),
        permissionDecisionReason=answer.reason,
        updatedInput=answer.updated_input,
        additionalContext=answer.context,
    )
    return as_json(hookSpecificOutput=inner, systemMessage=answer.message)


def codex(answer: Answer, trigger: str, event: str) -> Reply:
    """Claude's style, but a rewrite counts only beside "allow", which skips no prompt here."""
    if answer.decision == "block" and answer.message and trigger == "pre_action":
        # With exit 2 it would not read the message.
        return as_json(decision="block", reason=answer.reason, systemMessage=answer.message)
    if answer.updated_input and not answer.decision:
        inner = specific(
            event,
            permissionDecision="allow",
            updatedInput=answer.updated_input,
            additionalContext=answer.context,
        )
        return as_json(hookSpecificOutput=inner, systemMessage=answer.message)
    return claude(answer, trigger, event)


def gemini(answer: Answer, trigger: str, event: str) -> Reply:
    """The decision is at the top, and a rewrite is called `tool_input`."""
    if answer.decision == "block":
        return _block(answer, trigger)
    return as_json(
        decision=_PERMISSIONS.get(answer.decision),
        reason=answer.reason,
        systemMessage="\n".join(dict.fromkeys([answer.reason, answer.message])).strip(),
        hookSpecificOutput=specific(
            event, tool_input=answer.updated_input, additionalContext=answer.context
        ),
    )


def copilot(answer: Answer, trigger: str, event: str) -> Reply:
    """Everything is at the top."""
    return with_progress(_copilot_reply(answer, trigger), answer.message)


def _copilot_reply(answer: Answer, trigger: str) -> Reply:
    if trigger == "permission_request":
        return as_json(**_behavior(answer))
    if answer.decision == "block":
        return _block(Answer("", "block", answer.reason), trigger, additionalContext=answer.context)
    return as_json(
        permissionDecision=_PERMISSIONS.get(answer.decision),
        permissionDecisionReason=answer.reason,
        modifiedArgs=answer.updated_input,
        additionalContext=answer.context,
    )


def cursor(answer: Answer, trigger: str, event: str) -> Reply:
    """Always JSON: stray text blocks a call, and no output counts as a failure."""
    if answer.decision != "block":
        reply = as_json(updated_input=answer.updated_input, additional_context=answer.context)
        return 0, reply[1] or "{}", ""
    if trigger in STOP_TRIGGERS:
        return as_json(followup_message=answer.reason)
    if trigger == "prompt_submit":
        return 0, dumps({"continue": False, "user_message": answer.reason}), ""
    return as_json(permission="deny", user_message=answer.reason, agent_message=answer.reason)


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
    if answer.decision == "block" and trigger in STOP_TRIGGERS:
        return _block(answer, trigger)
    if answer.decision == "block":
        return 2, "", answer.reason
    if trigger == "permission_request" and answer.decision == "approve":
        return as_json(decision="approve")
    if trigger == "permission_request":
        return as_json()
    return claude(answer, trigger, event)


def xbot(answer: Answer, trigger: str, event: str) -> Reply:
    """Exit 2 blocks, and a rewrite is at the top."""
    if answer.decision == "block":
        return 2, "", answer.reason
    return as_json(updatedInput=answer.updated_input)


STYLES = {
    style.__name__: style for style in (claude, codex, gemini, copilot, cursor, bob, devin, xbot)
}
