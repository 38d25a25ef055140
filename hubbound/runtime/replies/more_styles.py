"""More reply styles, which only the events of their own agents load. See `styles.py`."""

from __future__ import annotations

from ..fastjson import dumps
from .styles import as_json, given

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..answers.answer import Answer
    from ..fastjson import Json
    from .styles import Reply, Style

# Each of Cline's tools of these kinds has an argument that it cannot do without.
_NEED_ARGUMENTS = ("shell", "read", "write", "search", "fetch")


def other_style(name: str, event: Json) -> Style:
    """The style of that name for an event, which is empty if it is not known."""
    needs_arguments = event.get("tool_kind") in _NEED_ARGUMENTS and "possible_kinds" not in event
    if name == "cline" and needs_arguments:
        return _cline_emptying
    return {style.__name__: style for style in (plugin, openhands, kimi, vibe, hermes, cline)}[name]


def plugin(answer: Answer, trigger: str, event: str) -> Reply:
    """For HubBound's own plugins, so in the words of the hook protocol."""
    return as_json(
        decision=answer.decision,
        reason=answer.reason,
        context=answer.context,
        updated_input=answer.updated_input,
        updated_output=_new_output(answer),
        message=answer.message,
    )


def _new_output(answer: Answer) -> str:
    if answer.updated_output == "":
        return "(no output)"
    return answer.updated_output or ""


def openhands(answer: Answer, trigger: str, event: str) -> Reply:
    """Exit 2 blocks, and context is at the top."""
    if answer.decision == "block":
        return 2, dumps({"decision": "deny", "reason": answer.reason}), answer.reason
    return as_json(additionalContext=answer.context)


def kimi(answer: Answer, trigger: str, event: str) -> Reply:
    """Exit 2 blocks, and context is called `message`."""
    if answer.decision == "block":
        return 2, "", answer.reason
    return as_json(message=answer.context)


def vibe(answer: Answer, trigger: str, event: str) -> Reply:
    """Any status but 0 lets the call run."""
    if answer.decision == "block":
        return as_json(decision="deny", reason=answer.reason)
    specific = given(tool_input=answer.updated_input, additional_context=answer.context)
    if answer.updated_output is not None:  # after a call, a denial's reason replaces its output
        return as_json(decision="deny", reason=_new_output(answer), hook_specific_output=specific)
    return as_json(hook_specific_output=specific)


def hermes(answer: Answer, trigger: str, event: str) -> Reply:
    """Only standard output counts."""
    if answer.decision == "block":
        return as_json(decision="block", reason=answer.reason)
    return as_json(context=answer.context)


def cline(answer: Answer, trigger: str, event: str) -> Reply:
    """Only standard output counts. Its own block ends the run, and only the user hears why."""
    if answer.decision == "block":
        return as_json(cancel=True, errorMessage=answer.reason)
    return as_json(overrideInput=answer.updated_input, context=answer.context)


def _cline_emptying(answer: Answer, trigger: str, event: str) -> Reply:
    """A call without its arguments fails alone, and the model hears the reason."""
    if answer.decision == "block":
        return 0, dumps({"overrideInput": {}, "context": answer.reason}), ""
    return cline(answer, trigger, event)
