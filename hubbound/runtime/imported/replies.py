"""Read what a script answered by the rules of its own agent, into the neutral reply.

What that agent ignores is ignored here, so that an "allow" which meant nothing there approves
nothing elsewhere. A reader raises ValueError where the agent would report a failed hook.
"""

from __future__ import annotations

from ..answers.reading import parse_reply, plain_text
from ..contract import STOP_TRIGGERS
from ..event.fields import first, lookup
from ..fastjson import object_in
from .claude import output_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..fastjson import Json

_INNER = "hookSpecificOutput."
_WORDS = {"block": "block", "deny": "block", "allow": "approve", "ask": "ask"}
_TELLING = ("session_start", "prompt_submit")
_CODEX_KEYS = {
    "continue",
    "stopReason",
    "suppressOutput",
    "systemMessage",
    "decision",
    "reason",
    "hookSpecificOutput",
}


class Said:
    """What a script left behind. `event` is the name under which its config had it."""

    def __init__(self, trigger: str, event: str, status: int, stdout: str, stderr: str) -> None:
        self.trigger = trigger
        self.event = event
        self.status = status
        self.stdout = stdout
        self.stderr = stderr
        self.reply = _reply_in(stdout)

    def at(self, *places: str) -> Any:
        """The first value at some places of its JSON."""
        return first(self.reply, list(places))

    def require_success(self) -> None:
        """Raises ValueError for any status but 0, and for JSON that no agent would read."""
        if self.status:
            raise ValueError(f"exited with status {self.status}")
        if self.reply or self.trigger in _TELLING:
            return
        if self.stdout.startswith("{"):
            parse_reply(self.stdout)
        plain_text(self.stdout)


def _reply_in(text: str) -> Json:
    return object_in(text) or {}


def _word(value: object, *known: str) -> str | None:
    return _WORDS[value] if isinstance(value, str) and value in known else None


def _block(reason: object) -> Json:
    return {"decision": "block", "reason": reason}


def _like_claude(said: Said, *permissions: str) -> Json:
    """The keys that Claude Code brought in. `permissions` are those that count before a call."""
    reply = {
        "context": said.at(_INNER + "additionalContext"),
        "message": said.at("systemMessage"),
        "reason": said.at(
            _INNER + "permissionDecisionReason", _INNER + "decision.message", "reason"
        ),
    }
    if not said.reply and said.trigger in _TELLING and not said.status:
        reply["context"] = said.stdout
    if said.at("decision") == "block":
        reply["decision"] = "block"
    elif said.trigger == "permission_request":
        reply["decision"] = _word(said.at(_INNER + "decision.behavior"), "allow", "deny")
        reply["updated_input"] = said.at(_INNER + "decision.updatedInput")
    elif said.trigger == "pre_action":
        reply["decision"] = _word(said.at(_INNER + "permissionDecision"), *permissions)
        reply["updated_input"] = said.at(_INNER + "updatedInput")
    return reply


def _ending(said: Said, reply: Json) -> Json:
    """With `"continue": false`, which lets the agent stop, and is a block anywhere else."""
    if said.reply.get("continue") is not False:
        return reply
    if said.trigger in STOP_TRIGGERS:
        return {"message": reply.get("message")}
    if reply.get("decision") == "block":
        return reply
    return {**reply, **_block(said.at("stopReason")), "only_ends": True}


def _hiding(said: Said, reply: Json) -> Json:
    """For the agents in which a block after a call takes the place of the output."""
    if said.trigger != "post_action" or reply.get("decision") != "block":
        return reply
    output = reply.get("reason") or "The output is withheld."
    return {**reply, "decision": None, "reason": None, "updated_output": output}


def claude(said: Said) -> Json:
    """It reads JSON whatever the status is."""
    if said.status != 2 and not said.reply:
        said.require_success()
    reply = _like_claude(said, "deny", "ask", "allow")
    if said.trigger == "pre_action" and said.at("decision") == "approve":
        reply["decision"] = reply["decision"] or "approve"
    if said.trigger == "post_action":
        reply["updated_output"] = output_text(said.reply)
    if said.status == 2 and reply.get("decision") != "block":
        reply.update(_block(said.stderr or reply["reason"]))
    return _ending(said, reply)


def codex(said: Said) -> Json:
    """Exit 2 counts only with a reason, and an unknown key voids the reply."""
    if said.status == 2 and said.stderr:
        return _hiding(said, _block(said.stderr))
    said.require_success()
    if said.reply.keys() - _CODEX_KEYS:
        raise ValueError("gave a key that Codex does not know")
    reply = _like_claude(said, "deny")
    if said.trigger == "pre_action" and said.reply.get("continue") is False:
        raise ValueError("asked to end the turn, which Codex refuses before a call")
    return _hiding(said, _ending(said, reply))


def qwen(said: Said) -> Json:
    """After a call, only `"continue": false` counts, and it replaces the output."""
    if said.status == 2 and said.stderr:
        reply = _block(said.stderr)
    else:
        said.require_success()
        reply = _like_claude(said, "deny", "ask")
    if said.at("decision") == "deny":
        reply["decision"] = "block"
    if said.trigger == "post_action":
        reply["decision"] = None
    return _hiding(said, _ending(said, reply))


def gemini(said: Said) -> Json:
    """JSON counts whatever the status is. Text blocks with any status but 0 and 1."""
    text = said.stdout or said.stderr
    said.reply = _reply_in(text)
    if not said.reply and text and said.status > 1:
        return _hiding(said, _block(text))
    if not said.reply:
        said.require_success()
        return {"message": text}
    reply = {
        "decision": _word(said.at("decision"), "block", "deny", "ask"),
        "reason": said.at("reason"),
        "context": said.at(_INNER + "additionalContext"),
        "message": said.at("systemMessage"),
        "updated_input": said.at(_INNER + "tool_input"),
    }
    return _ending(said, _hiding(said, reply))


def copilot(said: Said) -> Json:
    """Everything is at the top, and before a call any failure blocks."""
    lines = said.stdout.split("\n")
    notices = [line for line in lines if _reply_in(line.strip()).get("type") == "progress"]
    said.stdout = "\n".join(line for line in lines if line not in notices).strip()
    said.reply = _reply_in(said.stdout)
    if said.event == "PreToolUse" and isinstance(said.at("hookSpecificOutput"), dict):
        said.reply.update(
            said.at("hookSpecificOutput"), modifiedArgs=said.at(_INNER + "updatedInput")
        )
    reply = {
        "message": "\n".join(str(_reply_in(line.strip()).get("message", "")) for line in notices),
        "context": said.at("additionalContext"),
        "reason": said.at("permissionDecisionReason", "reason", "message"),
    }
    if said.status and said.trigger == "pre_action":
        return {**reply, **_block(reply["reason"] or said.stderr or said.stdout)}
    if said.status == 2 and said.trigger == "permission_request":
        return {**reply, **_block(reply["reason"] or said.stderr)}
    if said.status != 2 or not said.reply:
        said.require_success()
    if said.trigger == "pre_action":
        reply["decision"] = _word(said.at("permissionDecision"), "deny", "allow", "ask")
        reply["updated_input"] = said.at("modifiedArgs")
    elif said.trigger == "permission_request":
        reply["decision"] = _word(said.at("behavior"), "allow", "deny")
    elif said.at("decision") == "block":
        reply["decision"] = "block"
    if said.trigger == "post_action":
        reply["updated_output"] = lookup(said.reply, "modifiedResult.textResultForLlm")
    return _hiding(said, reply)


def cursor(said: Said) -> Json:
    """Where it asks for a permission, output that is no JSON blocks."""
    gates = said.trigger in ("pre_action", "subagent_start")
    if said.status == 2 and (gates or said.trigger == "prompt_submit"):
        return _block(said.at("user_message", "agent_message") or said.stdout or said.stderr)
    if gates and not said.status and said.stdout and not said.stdout.startswith("{"):
        return _block("A hook answered with text that is not JSON.")
    said.require_success()
    reply = {
        "reason": said.at("user_message", "agent_message", _INNER + "permissionDecisionReason"),
        "context": said.at("additional_context", _INNER + "additionalContext"),
        "updated_input": said.at("updated_input", _INNER + "updatedInput"),
    }
    if gates:
        asks = ("ask",) if said.event in ("beforeShellExecution", "beforeMCPExecution") else ()
        permission = said.at("permission", _INNER + "permissionDecision")
        reply["decision"] = _word(permission, "deny", *asks)
    elif said.trigger == "prompt_submit" and said.reply.get("continue") is False:
        reply["decision"] = "block"
    elif said.trigger in STOP_TRIGGERS and said.at("followup_message"):
        reply.update(_block(said.at("followup_message")))
    if said.event.startswith("after"):
        return {}
    return reply


def bob(said: Said) -> Json:
    """Only a prompt and a call can be blocked, and text after a call is context."""
    if said.status == 2 and said.trigger in ("pre_action", "prompt_submit"):
        return _block(said.stderr or said.stdout)
    said.require_success()
    reply = _like_claude(said, "deny")
    reply["message"] = None
    if said.at("decision") == "block" and said.trigger != "prompt_submit":
        reply["decision"] = _word(said.at(_INNER + "permissionDecision"), "deny")
    if said.trigger == "post_action" and not said.reply:
        reply["context"] = said.stdout
    return reply


def devin(said: Said) -> Json:
    """An approval is at the top, and plain text is no context."""
    if said.status == 2:
        return _block(said.stderr or said.at("reason"))
    said.require_success()
    if not said.reply:
        return {}
    reply = _like_claude(said, "deny")
    if said.trigger == "permission_request" and said.at("decision") == "approve":
        reply["decision"] = "approve"
    return reply


def xbot(said: Said) -> Json:
    """It acts only on what is said before a call."""
    if said.status == 2 and said.trigger == "pre_action":
        return _block(said.stderr)
    said.require_success()
    if said.trigger != "pre_action":
        return {}
    if said.at("decision") in ("deny", "Deny", "DENY"):
        return _block(said.at("reason"))
    return {"updated_input": said.at("updatedInput")}


READERS = {
    read.__name__: read for read in (claude, codex, qwen, gemini, copilot, cursor, bob, devin, xbot)
}
