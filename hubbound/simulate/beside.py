"""What an agent reads beside a verdict: a message for the user, and a tool's new output."""

import json
from contextlib import suppress
from typing import Any

from hubbound.provider.events import Event
from hubbound.runtime.event.fields import first

_NEW_OUTPUT = "hookSpecificOutput.updatedToolOutput"
_PLACES = {
    "": ["updated_output"],
    "response": [f"{_NEW_OUTPUT}.stdout", f"{_NEW_OUTPUT}.file.content", _NEW_OUTPUT],
    "result": ["modifiedResult.textResultForLlm"],
    "block": ["reason"],
    "stop": ["stopReason"],
}


def message_and_output(event: Event, stdout: str) -> tuple[str, str, str]:
    """The reply without a progress line, then the message and the new output, or nothing."""
    message = ""
    line, _, rest = stdout.partition("\n")
    notice = reply_in(line)
    if notice.get("type") == "progress":
        message = str(notice["message"])
        stdout = rest
    reply = reply_in(stdout)
    message = message or first(reply, ["systemMessage", "message"]) or ""
    output = first(reply, _PLACES[event.redaction]) or ""
    if reply.get("decision") == "deny":
        output = output or reply.get("reason", "")
    if "message" not in event.can:
        message = ""
    if "redact" not in event.can:
        output = ""
    if not isinstance(output, str):
        output = json.dumps(output)
    return stdout, message, output


def reply_in(text: str) -> dict[str, Any]:
    """The JSON object in a text, which is empty if there is none."""
    if text.startswith("{"):
        with suppress(ValueError):
            return dict(json.loads(text))
    return {}
