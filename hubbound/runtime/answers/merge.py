"""Merge the hooks' answers into one that the provider can act on."""

from __future__ import annotations

from ..contract import AFTER_A_CALL, BECAME_A_BLOCK, BEFORE_A_CALL
from .answer import Answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json

# Bob lets a call through when the reply passes 1 MiB, and no model needs more than this.
MAX_REASON = 16_000


def merge(answers: list[Answer], trigger: str, table: Json, state: str) -> Answer:
    """Block, then ask, then approve; contexts join. Notes what the provider will not act on."""
    native_event = table["events"][trigger]
    fitted = [_fit(answer, trigger, native_event["can"], table["title"]) for answer in answers]
    for given, answer in zip(answers, fitted):
        given.has_blocked = answer.decision == "block"
    merged = Answer()
    rewrites = [answer for answer in fitted if answer.updated_input]
    if rewrites:
        merged.updated_input = rewrites[0].updated_input
        if any(answer.updated_input != merged.updated_input for answer in rewrites):
            names = " and ".join(answer.name for answer in rewrites)
            fitted.append(Answer("", "block", f"The hooks {names} rewrote this call differently."))
            for answer in rewrites:
                answer.notes.append(BECAME_A_BLOCK)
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
    merged.updated_output = _one_output(fitted)
    messages = dict.fromkeys(answer.message for answer in fitted if answer.message)
    merged.message = "\n".join(messages)[:MAX_REASON]
    merged.context = "\n\n".join(answer.context for answer in fitted if answer.context)
    # No character takes more than four units.
    if "max_context" in native_event and 4 * len(merged.context) > native_event["max_context"]:
        from .contexts import within_limit

        merged.context = within_limit(fitted, native_event, table["title"], state)
    return merged


def _one_output(answers: list[Answer]) -> str | None:
    """Each of two replacements may hold what the other masked, so neither is shown."""
    maskers = [answer for answer in answers if answer.updated_output is not None]
    outputs = {answer.updated_output for answer in maskers}
    if len(outputs) < 2:
        return next(iter(outputs), None)
    for answer in maskers:
        answer.notes.append("the output was withheld")
    names = " and ".join(answer.name for answer in maskers)
    return f"The output is withheld because the hooks {names} replaced it differently."


def _fit(given: Answer, trigger: str, can: list[str], title: str) -> Answer:
    """The part of an answer that the provider can act on. It shares the original's notes."""
    answer = Answer(given.name, given.decision, given.reason)
    answer.notes = given.notes
    if "message" in can:
        answer.message = given.message
    if "redact" in can:
        answer.updated_output = given.updated_output
        if given.error and given.updated_output:
            answer.decision = ""  # the model need not hear it twice
    is_unshown = given.message not in (answer.message, given.reason)
    if is_unshown or given.updated_output != answer.updated_output:
        answer.notes.append("discarded")
    context = given.context
    rewrite = given.updated_input
    cannot = ""
    if answer.decision == "ask" and "ask" not in can:
        cannot = f"{given.name} wants the user to confirm this, and {title} cannot ask."
    elif rewrite and "rewrite" not in can and answer.decision != "block":
        cannot = f"{given.name} wants to rewrite this call, and {title} cannot do that."
    gates = trigger in BEFORE_A_CALL or (trigger == "prompt_submit" and answer.decision == "ask")
    if cannot and gates and "block" in can:
        answer.decision = "block"
        answer.reason = f"{cannot} {answer.reason}".strip()
        answer.notes.append(BECAME_A_BLOCK)
        return answer
    if answer.decision == "block" and "block" not in can and trigger in AFTER_A_CALL:
        # The call has run, so all that a block can mean is that the model hears the reason.
        answer.decision = ""
        context = f"{answer.reason[:MAX_REASON]}\n\n{context}".strip()
    wanted = {"context": context, "rewrite": rewrite, answer.decision: answer.decision}
    is_lost = any(value and ability not in can for ability, value in wanted.items())
    if is_lost and "discarded" not in answer.notes:
        answer.notes.append("discarded")
    if answer.decision not in can:
        answer.decision = ""
    if "context" in can:
        answer.context = context
    if "rewrite" in can:
        answer.updated_input = rewrite
    return answer
