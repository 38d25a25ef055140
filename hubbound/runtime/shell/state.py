"""What a shell knows at one point of a command line, and what the other modules may ask of it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from .calls import Call, Site, Stage
    from .syntax import Command

MAX_DEPTH = 40


class Shell:
    """A shell's working folder and variables, as far as the command line shows them.

    `walk.Walker` has the three methods that follow commands.
    """

    def __init__(self, dialect: str, site: Site, cwd: str) -> None:
        self.dialect = dialect
        self.site = site
        self.cwd = cwd
        self.earlier_folders: list[str] = []
        #: Each with all the values that it may have, as in a loop.
        self.variables: dict[str, list[str]] = {}
        self.calls: list[Call] = []
        self.depth = 0

    def fork(self, dialect: str = "") -> Self:
        """A shell whose changes leave this one as it is."""
        if self.depth > MAX_DEPTH:
            raise RecursionError("the command is nested too deeply to be judged")
        child = type(self)(dialect or self.dialect, self.site, self.cwd)
        child.variables = dict(self.variables)
        child.calls = self.calls
        child.depth = self.depth + 1
        return child

    def change_folder(self, target: str) -> None:
        """Do as `cd` does."""
        from .places import absolute

        self.earlier_folders.append(self.cwd)
        self.variables["OLDPWD"] = [self.cwd]
        self.cwd = absolute(target, self.cwd, self.site, self.dialect)

    def run_text(self, text: str, outer: Stage | None) -> None:
        """Follow a script in this shell's dialect."""
        raise NotImplementedError

    def run(self, script: list[Command], outer: Stage | None) -> Stage | None:
        """Follow commands, and return the last one's stage."""
        raise NotImplementedError

    def start(self, words: list[str], stage: Stage) -> None:
        """Follow one command whose words are final."""
        raise NotImplementedError
