"""What an agent reads beside a verdict: a message for the user, and a tool's new output."""

import json
from contextlib import suppress

from hubbound.provider.events import Event
from hubbound.runtime.event import first, lookup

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
    if lookup(_parsed(line), "type") == "progress":
        message = str(_parsed(line)["message"])
        stdout = rest
    reply = _parsed(stdout)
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


def _parsed(text: str) -> dict[str, object]:
    if text.startswith("{"):
        with suppress(ValueError):
            return dict(json.loads(text))
    return {}
