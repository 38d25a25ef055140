"""What the way in which a hook's process ended means."""

from __future__ import annotations

from ..contract import MAY_HAVE_CRASHED
from .answer import Answer, failed, is_masker, unjudged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..fastjson import Json
    from ..process import Process


def read_answer(
    hook: Json, process: Process, event: Json, read_reply: Callable[[str], Json] | None = None
) -> Answer:
    """What a finished process means. `read_reply` reads another protocol than HubBound's."""
    stdout = process.stdout.decode("utf-8", "replace").lstrip("\ufeff").strip()
    stderr = process.stderr.decode("utf-8", "replace").strip()
    if process.status == 2 and is_masker(hook) and hook.get("on_error") == "block":
        # Many programs fail with 2, and a block after a call would show the output.
        answer = failed(hook, "exited with status 2", stderr)
    elif process.status == 2:
        from .reading import read_neutral, said_beside

        said = said_beside(stdout, read_reply or read_neutral)
        answer = _blocked(hook, process, event, stderr or said.reason or said.message or stdout)
        answer.rule = said.rule
    elif process.is_starved:
        answer = unjudged(hook, process.failure)
    elif process.is_cut:
        answer = failed(hook, "printed more than 1 MB", stderr)
    elif process.status == 0 and not stdout:
        answer = _silent(hook, process, event, stderr)
    elif process.status == 0:
        from .reading import read_neutral, replied

        answer = replied(hook, stdout, stderr, read_reply or read_neutral)
    else:
        answer = failed(hook, process.failure or f"exited with status {process.status}", stderr)
    return completed(answer, hook, process)


def completed(answer: Answer, hook: Json, process: Process) -> Answer:
    """An answer with what its hook did not say: a reason for a block, and the time taken."""
    if answer.decision in ("block", "ask") and not answer.reason.strip():
        answer.reason = answer.message.strip()
        if not answer.reason:
            # Several agents ignore a block that has no reason.
            verb = "Stopped" if answer.decision == "block" else "Questioned"
            answer.reason = f"{verb} by the hook {hook['name']}, which gave no reason."
            answer.notes.append("no reason")
    answer.max_rounds = hook.get("max_rounds", answer.max_rounds)
    answer.seconds = process.seconds
    return answer


def _silent(hook: Json, process: Process, event: Json, stderr: str) -> Answer:
    """Exit 0 is no objection, but bash also ends so at a syntax error inside [[ ]]."""
    if hook["folder"] in stderr:
        from .crash import proved_crash

        if error := proved_crash(hook, process, stderr, event):
            return failed(hook, error, stderr)
    return Answer(hook["name"])


def _blocked(hook: Json, process: Process, event: Json, reason: str) -> Answer:
    """Exit 2 is a block, unless it can be proved to be the interpreter's own."""
    answer = Answer(hook["name"], "block", reason)
    if hook["folder"] not in reason:
        return answer
    from .crash import looks_like_a_crash, proved_crash

    if not looks_like_a_crash(hook, reason):
        return answer
    if error := proved_crash(hook, process, reason, event):
        return failed(hook, error, reason)
    answer.reason += f"\nThe hook {hook['name']} may have crashed: run 'hubbound doctor'."
    answer.notes.append(MAY_HAVE_CRASHED)
    return answer
