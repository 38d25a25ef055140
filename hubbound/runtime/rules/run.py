"""Try an event against the rules, and answer for those that match."""

from __future__ import annotations

import os

from ..answers.answer import Answer, failed
from ..hooks.protocol import RULE, Protocol
from ..hooks.run import Run, lacking_a_part
from ..hooks.variables import own_variables
from ..state import session_folder, short_key
from .conditions import Subject, Unjudged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json
    from ..hooks.run import Jobs
    from ..process import Pieces


class RuleRun(Run):
    """One event, for rules. Each acts as it is reached, so their commands run one at a time."""

    def __init__(self, event: Json, table: Json, state: str, store: str) -> None:
        super().__init__(event, table, state, store)
        self.protocols[RULE] = Protocol(event, table)
        self.subject = Subject(event, state, store)
        #: For the rule that is being answered, the files that fitted.
        self.files: list[str] = []

    def answers_of(self, hooks: list[Json], deadline: float) -> list[Answer]:
        likely = self.subject.likely(hooks)
        self.subject.deadline = deadline
        answers = []
        for hook in sorted(likely, key=lambda hook: hook.get("order", 0)):
            for answer in super().answers_of([hook], deadline):
                answer.rule = hook["rule"]["name"]
                answers.append(answer)
        return answers

    def _inputs(self, hook: Json, protocol: Protocol) -> list[Pieces] | Answer:
        if "truncated" in self.event:
            return [[]] if hook.get("needs") == ["block"] else []
        try:
            files = self.subject.fitting(hook["rule"])
        except ImportError:
            return lacking_a_part(hook)
        except Unjudged as error:
            return failed(hook, str(error))
        if files is None or (hook["rule"].get("once") and os.path.exists(self._once_file(hook))):
            return []
        self.files = files
        return [[]]

    def _processes(
        self, hook: Json, protocol: Protocol, inputs: list[Pieces], deadline: float
    ) -> Jobs:
        rule = hook["rule"]
        if rule.get("once") and not self._claim(hook):
            return []
        answer = Answer(hook["name"])
        if "run" in rule or "say_output" in rule:
            from .commands import answer_by_command

            env = {**self.env, **own_variables(hook, self.state, self.event)}
            answer = answer_by_command(hook, self.files, self.event, env, deadline)
            if answer.error and rule.get("once"):  # then it has not had its one time
                from ..keeping import remove_files

                remove_files([self._once_file(hook)])
        elif "say" in rule:
            answer.context = rule["say"]
        else:
            answer.decision = "block" if "block" in rule else "ask"
            answer.reason = f"Rule {rule['name']}: {rule[answer.decision]}"
        answer.max_rounds = hook.get("max_rounds", answer.max_rounds)
        return [answer]

    def _once_file(self, hook: Json) -> str:
        folder = session_folder(self.state, self.event, hook["name"])
        return f"{folder}/.once-{short_key(self.store, hook['rule']['name'])}"

    def _claim(self, hook: Json) -> bool:
        """Whether this event is the first, of several that may run side by side."""
        try:
            os.close(os.open(self._once_file(hook), os.O_CREAT | os.O_EXCL, 0o600))
        except FileExistsError:
            return False
        except OSError:  # it is better to act twice than never
            pass
        return True
