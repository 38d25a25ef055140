"""Read what a hook printed: a reply in JSON, or plain text."""

from __future__ import annotations

from .. import fastjson
from .answer import Answer, failed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..fastjson import Json

_REPLY_TYPES = {
    "decision": str,
    "reason": str,
    "context": str,
    "updated_input": dict,
    "updated_output": str,
    "message": str,
    "rule": str,
}
_DECISION_KEYS = (
    '"decision"',
    '"permissionDecision"',
    '"updated_input"',
    '"updatedInput"',
    '"updated_output"',
    '"updatedToolOutput"',
)
# Scripts of 0.1.0 may use these names for something else, which was no error then.
_LENIENT = ("message", "rule")
_NOT_TO_MISS = ("decision", "updated_input", "updated_output")
# How other tools spell a block. Such a reply must not pass for no objection.
_OTHER_BLOCKS = (("block", True), ("continue", False), ("permission", "deny"), ("behavior", "deny"))


def replied(hook: Json, stdout: str, stderr: str, read_reply: Callable[[str], Json]) -> Answer:
    """The answer of a hook that exited with 0. No other fault of its JSON undoes a block in it."""
    try:
        answer = from_reply(hook["name"], read_reply(stdout))
    except ValueError as error:
        return failed(hook, str(error), stderr, must_block=_spells_a_block(stdout))
    if answer.decision != "block" and _spells_a_block(stdout) and _repeats_a_key(stdout):
        return failed(hook, "repeated a key in its JSON", stderr, must_block=True)
    return answer


def _spells_a_block(stdout: str) -> bool:
    """Judged by the text: if a script pastes the call into its JSON, the call can garble that."""
    if not stdout.startswith("{") or ('"block"' not in stdout and '"deny"' not in stdout):
        return False
    import re

    blocks = r'"decision"\s*:\s*"block"|"(?:permissionDecision|behavior)"\s*:\s*"deny"'
    return re.search(blocks, stdout) is not None


def _repeats_a_key(stdout: str) -> bool:
    import json

    objects: list[list[tuple[str, object]]] = []
    json.loads(stdout, object_pairs_hook=objects.append)
    return any(len(dict(pairs)) < len(pairs) for pairs in objects)


def read_neutral(stdout: str) -> Json:
    """The reply in a hook's output. Raises ValueError with what the hook did wrong."""
    if stdout.startswith("{"):
        reply = parse_reply(stdout)
        if "hookSpecificOutput" in reply or "permissionDecision" in reply:
            raise ValueError('answered in Claude\'s format; set "protocol": "claude"')
        if "decision" not in reply and any(reply.get(k) == v for k, v in _OTHER_BLOCKS):
            raise ValueError('blocked in an unknown way; print "decision": "block"')
        for key in reply.keys() - _REPLY_TYPES.keys():
            from difflib import get_close_matches

            # A misspelt decision must not pass for no objection.
            for meant in get_close_matches(key.lower(), _NOT_TO_MISS, 1, 0.8):
                if meant not in reply and not _is_a_number(reply[key]):
                    raise ValueError(f"gave an unknown key that should be {meant}")
        return reply
    return {"context": plain_text(stdout)}


def _is_a_number(value: object) -> bool:
    """A key such as "precision" only resembles one of the protocol's."""
    return type(value) in (int, float)


def parse_reply(stdout: str) -> Json:
    """The JSON object that a hook printed."""
    try:
        reply: Json = fastjson.loads(stdout)
    except ValueError:
        raise ValueError("printed broken JSON") from None
    return reply


def plain_text(stdout: str) -> str:
    """Output that is no JSON object. Raises ValueError if a decision is buried in it."""
    if "{" in stdout and any(key in stdout for key in _DECISION_KEYS):
        import re

        if re.search(r"[{,]\s*(" + "|".join(_DECISION_KEYS) + r')\s*:\s*["{]', stdout):
            raise ValueError("printed text before its JSON decision; send logs to stderr")
    return stdout


def said_beside(stdout: str, read_reply: Callable[[str], Json]) -> Answer:
    """The texts in a reply that came with exit 2, whatever else is wrong with it."""
    try:
        reply = read_reply(stdout)
    except ValueError:
        return Answer()
    texts = {key: reply.get(key) for key in ("reason", "message", "rule")}
    return from_reply("", {key: text for key, text in texts.items() if isinstance(text, str)})


def from_reply(name: str, reply: Json) -> Answer:
    """The answer in a neutral reply. Raises ValueError with what is wrong with it."""
    given = {}
    for key, kind in _REPLY_TYPES.items():
        if isinstance(reply.get(key), kind):
            given[key] = reply[key]
        elif reply.get(key) is not None and key not in _LENIENT:
            raise ValueError(f"gave {key} a value of the wrong type")
    if given.get("decision") not in (None, "block", "ask", "approve"):
        raise ValueError("gave an unknown decision; use block, ask or approve")
    answer = Answer(name, given.get("decision", ""), given.get("reason", ""))
    answer.context = given.get("context", "")
    answer.updated_input = given.get("updated_input") or None
    answer.updated_output = given.get("updated_output")
    answer.message = given.get("message", "")
    answer.rule = given.get("rule", "")
    if answer.summary() == "pass" and not answer.rule and any(reply.values()):
        answer.notes += ["discarded", "nothing to act on"]
    return answer
