"""The globs under a manifest's `files`: `*` stays inside one folder and `**` crosses folders.

As a regular expression, `*a*a*a*b` takes exponential time. So every way to match is followed at
once: bit n of an integer says that the path so far can have matched the first n steps.
"""

import re
import warnings

# A run of stars is one token, with the meaning of the whole run.
_TOKEN = r"(?:\*\*/)+|\*\*(?:\*\*/?)*\*?|\[[^\]/]+\]|."
# The step that may pass over the `**` and the `/` after it, as `**/` also matches no folder.
_NO_FOLDER = ""


class Glob:
    """One glob. A match takes time in proportion to the path."""

    def __init__(self, pattern: str) -> None:
        self._steps = _steps(pattern)
        self._stars = self._bits("*")
        self._double_stars = self._bits("**")
        self._no_folder = self._bits(_NO_FOLDER)
        self._accepting: dict[str, int] = {}
        #: The longest text that every matching path holds.
        self.literal = max(re.split(r"\*\*/|[*?]|\[[^\]/]+\]", pattern), key=len)

    def matches(self, path: str) -> bool:
        """Whether the whole of a relative path matches."""
        reached = self._with_skips(1)
        for character in path:
            staying = self._double_stars
            if character != "/":
                staying |= self._stars
            advanced = (reached & self._steps_accepting(character)) << 1
            reached = self._with_skips(advanced | reached & staying)
            if not reached:
                return False
        return bool(reached >> len(self._steps))

    def _with_skips(self, reached: int) -> int:
        """Add what is reached by the steps that can match nothing."""
        skippable = self._stars | self._double_stars | self._no_folder
        while True:
            more = reached | (reached & skippable) << 1 | (reached & self._no_folder) << 3
            if more == reached:
                return reached
            reached = more

    def _steps_accepting(self, character: str) -> int:
        if character not in self._accepting:
            steps = [step for step in set(self._steps) if _accepts(step, character)]
            self._accepting[character] = self._bits(*steps)
        return self._accepting[character]

    def _bits(self, *steps: str) -> int:
        return sum(1 << place for place, step in enumerate(self._steps) if step in steps)


def _steps(pattern: str) -> list[str]:
    steps = []
    for token in re.findall(_TOKEN, pattern):
        if token.startswith("**/"):
            steps += [_NO_FOLDER, "**", "/"]
        elif token.startswith("**"):
            steps.append("**")
        else:
            steps.append(token)
    return steps


def _accepts(step: str, character: str) -> bool:
    """Whether a character completes a step."""
    if step == "?":
        return character != "/"
    if len(step) <= 2:
        return step == character != "*"
    members = re.sub(r"[\\\[^&~|]", r"\\\g<0>", step[1:-1])
    if members.startswith("!"):
        members = f"^/{members[1:]}"
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.match(f"[{members}]", character) is not None
    except re.error:
        return False
