"""Hand an agent what a hook that was written for it said, even what HubBound has no word for."""

from __future__ import annotations

from .. import fastjson
from .dialects import MCP_OUTPUT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..answers.answer import Answer
    from ..fastjson import Json
    from ..replies.styles import Reply

# An agent drops a whole reply for one wrong value, and that must not cost another hook its say.
_KEYS = {
    "continue": bool,
    "stopReason": str,
    "suppressOutput": bool,
    "terminalSequence": str,
    "interrupt": bool,
    "env": dict,
    MCP_OUTPUT: object,
}
_INNER_KEYS = {
    "hookEventName": str,
    "sessionTitle": str,
    "initialUserMessage": str,
    "watchPaths": list,
    "clearContext": bool,
}
_DECISION_KEYS = {"updatedInput": dict, "updatedPermissions": list, "interrupt": bool}
_AS_WORDED = ("discarded", "context cut", "became a block")


def with_own_words(worded: Reply, merged: Answer, answers: list[Answer], event: Json) -> Reply:
    """A hook that speaks alone is heard as it spoke. Otherwise its other keys join the reply.

    A block is always worded anew: in the agent's own words it would quote HubBound's command.
    """
    speakers = [answer for answer in answers if answer.verbatim or answer.summary() != "pass"]
    speaker = speakers[0]
    is_a_block = speaker.decision == "block" and "block" in event["can"]
    if len(speakers) == 1 and speaker.verbatim and not is_a_block:
        speaker.notes[:] = [note for note in speaker.notes if not note.startswith(_AS_WORDED)]
        return speaker.verbatim
    status, stdout, stderr = worded
    notices, line_break, last = stdout.rpartition("\n")
    reply = fastjson.object_in(last or "{}")
    if reply is None:
        return worded
    for answer in speakers:
        if answer.verbatim and not answer.error and answer.decision in ("", merged.decision):
            _add(reply, fastjson.object_in(answer.verbatim[1]) or {}, event["name"])
    if not reply or reply.get("type") == "progress":
        return worded
    return status, notices + line_break + fastjson.dumps(reply), stderr


def _add(reply: Json, own: Json, event: str) -> None:
    _copy(reply, own, _KEYS)
    if own.get("continue") is False:
        reply["continue"] = False
    inner = own.get("hookSpecificOutput")
    if not isinstance(inner, dict) or inner.get("hookEventName") != event:
        return
    target = reply.get("hookSpecificOutput", {})
    _copy(target, inner, _INNER_KEYS)
    if len(target) > 1:
        reply["hookSpecificOutput"] = target
    if isinstance(inner.get("decision"), dict) and "decision" in target:
        _copy(target["decision"], inner["decision"], _DECISION_KEYS)


def _copy(target: Json, source: Json, kinds: dict[str, type]) -> None:
    for key, kind in kinds.items():
        if source.get(key) is not None and isinstance(source[key], kind):
            target.setdefault(key, source[key])
