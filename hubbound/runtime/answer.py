"""Read what each hook answered, and merge the answers into one that the provider can act on."""

from __future__ import annotations

from . import fastjson
from .event import STOP_TRIGGERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .event import Json
    from .spawn import Process

# Bob lets a call through when the reply passes 1 MiB, and no model needs more than this.
MAX_REASON = 16_000
_BEFORE_A_CALL = ("pre_action", "permission_request")
_AFTER_A_CALL = ("post_action", "post_action_failure")
_REPLY_TYPES = {"decision": str, "reason": str, "context": str, "updated_input": dict}
_DECISION_KEYS = ('"decision"', '"permissionDecision"', '"updated_input"', '"updatedInput"')
# How other tools spell a block. Such a reply must not pass for no objection.
_OTHER_BLOCKS = (("block", True), ("continue", False), ("permission", "deny"), ("behavior", "deny"))


class Answer:
    """One hook's answer, or the merged answer of all."""

    def __init__(self, name: str = "", decision: str = "", reason: str = "") -> None:
        self.name = name
        self.decision = decision
        self.reason = reason
        self.context = ""
        self.updated_input: Json | None = None
        self.error = ""  # what went wrong, in the dispatcher's words
        self.error_output = ""  # and in the hook's
        self.notes: list[str] = []
        self.seconds = 0.0

    def summary(self) -> str:
        """One word for the log."""
        if self.error:
            return "error"
        if self.decision:
            return self.decision
        return "rewrite" if self.updated_input else "context" if self.context else "pass"


def failed(hook: Json, error: str, output: str = "") -> Answer:
    """An error, treated as the hook's `on_error` says. On a stop trigger the agent stops."""
    answer = Answer(hook["name"])
    answer.error, answer.error_output = error, output[-2000:]
    if hook.get("on_error") == "block" and hook["trigger"] not in STOP_TRIGGERS:
        answer.decision = "block"
        answer.reason = f"Blocked because the hook {hook['name']} {error}.\n{answer.error_output}"
        answer.reason = answer.reason.strip()
    return answer


def read_answer(hook: Json, process: Process, read_reply: Callable[[str], Json]) -> Answer:
    """What a finished process means. `read_reply` reads the output of a clean exit."""
    stdout = process.stdout.decode("utf-8", "replace").lstrip("\ufeff").strip()
    stderr = process.stderr.decode("utf-8", "replace").strip()
    if process.status == 2 and _is_syntax_error(stderr, hook["folder"]):
        answer = failed(
            hook, "has a syntax error or a merge conflict; run 'hubbound doctor'", stderr
        )
    elif process.status == 2:
        answer = Answer(hook["name"], "block", stderr or _reason_in(stdout, read_reply))
    elif process.status == 0:
        try:
            answer = _from_reply(hook["name"], read_reply(stdout))
        except ValueError as error:
            answer = failed(hook, str(error), stderr)
    else:
        answer = failed(hook, process.failure or f"exited with status {process.status}", stderr)
    if answer.decision in ("block", "ask") and not answer.reason.strip():
        # Several agents ignore a block that has no reason.
        answer.reason = f"Stopped by the hook {hook['name']}, which gave no reason."
        answer.notes.append("no reason")
    answer.seconds = process.seconds
    return answer


def _is_syntax_error(stderr: str, folder: str) -> bool:
    """A shell exits with 2 when it cannot parse the hook, which is a crash and no verdict."""
    lines = stderr.split("\n")
    return any(line.startswith(f"{folder}/") and ": syntax error" in line.lower() for line in lines)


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
            for meant in get_close_matches(key.lower(), ["decision", "updated_input"], 1, 0.8):
                raise ValueError(f"gave an unknown key that should be {meant}")
        return reply
    return {"context": plain_text(stdout)}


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


def _reason_in(stdout: str, read_reply: Callable[[str], Json]) -> str:
    try:
        reason = read_reply(stdout).get("reason")
    except ValueError:
        return stdout
    return reason if isinstance(reason, str) and reason else stdout


def _from_reply(name: str, reply: Json) -> Answer:
    for key, kind in _REPLY_TYPES.items():
        if reply.get(key) is not None and not isinstance(reply[key], kind):
            raise ValueError(f"gave a {key} of the wrong type")
    if reply.get("decision") not in (None, "block", "ask", "approve"):
        raise ValueError("gave an unknown decision; use block, ask or approve")
    answer = Answer(name, reply.get("decision") or "", reply.get("reason") or "")
    answer.context = reply.get("context") or ""
    answer.updated_input = reply.get("updated_input") or None
    if answer.summary() == "pass" and any(reply.values()):
        answer.notes += ["discarded", "nothing to act on"]
    return answer


def merge(answers: list[Answer], trigger: str, can: list[str], title: str) -> Answer:
    """Block, then ask, then approve; contexts join. Notes what the provider will not act on."""
    fitted = [_fit(answer, trigger, can, title) for answer in answers]
    merged = Answer()
    rewrites = [answer for answer in fitted if answer.updated_input]
    if rewrites:
        merged.updated_input = rewrites[0].updated_input
        if any(answer.updated_input != merged.updated_input for answer in rewrites):
            names = " and ".join(answer.name for answer in rewrites)
            fitted.append(Answer("", "block", f"The hooks {names} rewrote this call differently."))
            for answer in rewrites:
                answer.notes.append("became a block")
    for decision in ("block", "ask", "approve"):
        deciders = [answer for answer in fitted if answer.decision == decision]
        if decision == "approve" and rewrites:
            # An approval is for the input that its hook saw, not for another hook's rewrite.
            deciders = [answer for answer in deciders if answer.updated_input]
        if deciders:
            merged.decision = decision
            reasons = dict.fromkeys(answer.reason for answer in deciders if answer.reason)
            merged.reason = "\n".join(reasons)[:MAX_REASON]
            break
    merged.context = "\n\n".join(answer.context for answer in fitted if answer.context)
    return merged


def _fit(given: Answer, trigger: str, can: list[str], title: str) -> Answer:
    """The part of an answer that the provider can act on. It shares the original's notes."""
    answer = Answer(given.name, given.decision, given.reason)
    answer.notes = given.notes
    context, rewrite = given.context, given.updated_input
    cannot = ""
    if answer.decision == "ask" and "ask" not in can:
        cannot = f"{given.name} wants the user to confirm this, and {title} cannot ask."
    elif rewrite and "rewrite" not in can and answer.decision != "block":
        cannot = f"{given.name} wants to rewrite this call, and {title} cannot do that."
    gates = trigger in _BEFORE_A_CALL or (trigger == "prompt_submit" and answer.decision == "ask")
    if cannot and gates and "block" in can:
        answer.decision, answer.reason = "block", f"{cannot} {answer.reason}".strip()
        answer.notes.append("became a block")
        return answer
    if answer.decision == "block" and "block" not in can and trigger in _AFTER_A_CALL:
        # The call has run, so all that a block can mean is that the model hears the reason.
        answer.decision, context = "", answer.reason
    wanted = (answer.decision, "context" if context else "", "rewrite" if rewrite else "")
    if any(ability and ability not in can for ability in wanted):
        answer.notes.append("discarded")
    answer.decision = answer.decision if answer.decision in can else ""
    answer.context = context if "context" in can else ""
    answer.updated_input = rewrite if "rewrite" in can else None
    return answer
