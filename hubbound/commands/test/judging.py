"""Compare what hooks answered, and what a provider made of it, with what a case expects."""

import json
import re
from typing import Literal, NamedTuple

from hubbound.commands.test.cases import Case
from hubbound.provider.events import Event
from hubbound.runtime.contract import AFTER_A_CALL
from hubbound.simulate.verdicts import Verdict
from hubbound.store.log import LogEntry

SLOW_MS = 1000
NO_HOOK = "no hook matched"
_LAST_LINES = 3


class Judgement(NamedTuple):
    """How a case went, and why if it did not simply pass."""

    result: Literal["passed", "failed", "limited"]
    detail: str = ""


def summary_of(verdict: Verdict) -> tuple[str, str]:
    """What the provider does, in one word, and the text that it got."""
    if verdict.decision:
        return verdict.decision, verdict.reason
    if verdict.updated_input:
        return "rewrite", json.dumps(verdict.updated_input)
    if verdict.updated_output:
        return "redact", verdict.updated_output
    if verdict.context:
        return "context", verdict.context
    if verdict.message:
        return "message", verdict.message
    return "pass", ""


def judge(
    case: Case, event: Event, verdict: Verdict, entries: list[LogEntry], stderr: str
) -> Judgement:
    """Judge a case by what the hooks said, from the log, and by what the provider heard."""
    errors = _errors(entries, stderr)
    if case.expect == "error":
        if errors and case.contains in errors:
            return Judgement("passed")
        return Judgement("failed", "expected an error")
    if errors:
        return Judgement("failed", errors)
    said = {entry.answer for entry in entries if "background" not in entry.notes} - {"pass"}
    heard = _heard(verdict)
    if "block" in said and "context" in heard and entries[0].trigger in AFTER_A_CALL:
        heard.add("block")  # once a call has run, a block only tells the model
    if case.expect is None:
        if said and not heard and said != {"ask"}:
            return Judgement("limited", f"{event.name} discards the {min(said)}")
        return Judgement("passed")
    answers = said | heard
    if case.expect == "pass" and answers <= {"context", "message"}:
        return Judgement("passed")
    if case.expect in heard:
        if case.contains in _text_of(verdict):
            return Judgement("passed")
        return Judgement("failed", f"the answer lacks {case.contains!r}")
    if case.expect in said and case.expect not in event.can:
        return Judgement("limited", event.silent or f"{event.name} cannot act on {case.expect}")
    if case.expect == "ask" and "ask" in said and not heard:
        # On a permission request, silence leaves the question to the user.
        return Judgement("passed")
    got = ", ".join(sorted(answers)) or "pass"
    if not entries and not heard:
        got += f": {NO_HOOK}"
    return Judgement("failed", f"expected {case.expect}, got {got}")


def _text_of(verdict: Verdict) -> str:
    rewrite = json.dumps(verdict.updated_input or "", ensure_ascii=False)
    texts = [verdict.reason, verdict.context, rewrite, verdict.updated_output, verdict.message]
    return "\n".join(texts)


def _errors(entries: list[LogEntry], stderr: str) -> str:
    """How the hooks failed, with the end of what they printed, or nothing."""
    errors = "; ".join(f"the hook {entry.error}" for entry in entries if entry.error)
    # Unlike the log, the error output has none of the input masked. Its first line is not a hook's.
    printed = stderr.strip().splitlines()[1:]
    if not errors or not printed:
        return errors
    summary, _, _masked_output = errors.partition(": ")
    earlier, shown = printed[:-_LAST_LINES], printed[-_LAST_LINES:]
    # Node names its error before the stack, and Python after it.
    if error_line := next((line for line in earlier if re.match(r"\w*Error\b", line)), None):
        shown.insert(0, error_line)
    return " | ".join([summary, *map(str.strip, shown)])


def _heard(verdict: Verdict) -> set[str]:
    heard: set[str] = set()
    if verdict.decision:
        heard.add(verdict.decision)
    if verdict.updated_input:
        heard.add("rewrite")
    if verdict.context:
        heard.add("context")
    if verdict.updated_output:
        heard.add("redact")
    if verdict.message:
        heard.add("message")
    return heard


def warnings_in(entries: list[LogEntry]) -> list[str]:
    """What is doubtful about the runs of a case, even if it passes."""
    warnings = []
    for entry in entries:
        if "no reason" in entry.notes:
            warnings.append(f"the hook {entry.answer}s without giving a reason")
        if "nothing to act on" in entry.notes:
            warnings.append(
                "the hook's JSON has no decision, context or updated_input, so it is discarded"
            )
        if entry.ms > SLOW_MS and not entry.error and "background" not in entry.notes:
            warnings.append(f"the hook is slow: over {SLOW_MS} ms")
    return warnings
