"""What a hook is given, and how its answer is read."""

from __future__ import annotations

from ..answers.ending import read_answer
from ..fastjson import dumps
from .matching import meets_when
from .options import with_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..answers.answer import Answer
    from ..fastjson import Json
    from ..process import Pieces, Process

OWN = "hubbound"
RULE = "rule"
PARTLY_APPROVED = "approved only some of the files"
UNKNOWN_TOOL = "the tool is not known"


def protocol_of(hook: Json) -> str:
    """`hubbound`, `rule`, `claude`, or `exact` for a hook that runs as in its own agent."""
    if "rule" in hook:
        return RULE
    if "exact" in hook:
        return "exact"
    return "claude" if hook.get("protocol") == "claude" else OWN


def is_imported(hook: Json) -> bool:
    """Whether a hook needs the part that speaks the agents' protocols."""
    return "exact" in hook or hook.get("protocol") == "claude"


class Protocol:
    """HubBound's own protocol, for one event. The protocols of imported hooks extend it."""

    def __init__(self, event: Json, table: Json) -> None:
        self.event = event
        self.table = table
        self._encoded: Pieces = []

    def inputs(self, hook: Json) -> list[Pieces]:
        """The standard input of each process that is to run for a hook."""
        if not self._encoded:
            self._encoded = [dumps(self.event).encode(), b"\n"]
        if "options" in hook:
            return [with_fields(self._encoded, {"options": hook["options"]})]
        return [self._encoded]

    def prepare(self, hook: Json, process: Process) -> None:
        """Give a process the folder and the variables that its protocol promises."""

    def answer(self, hook: Json, process: Process) -> Answer:
        """What a finished process means."""
        return read_answer(hook, process, self.event)

    def doubt_about_approving(self, hook: Json, approvals: int) -> str:
        """Why a hook's approvals do not count. A call is approved as a whole or not at all."""
        if "possible_kinds" in self.event and (hook.get("tools") or hook.get("when")):
            return UNKNOWN_TOOL
        for path in self.event.get("paths", ()):
            if not meets_when(hook, {**self.event, "paths": [path]}):
                return PARTLY_APPROVED
        return ""
