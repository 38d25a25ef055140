"""Find the scripts and programs that a command line is sure to need.

Whatever is in doubt is left out: what a test guards, what may fail unheard, what an earlier command
may make, and any word whose value is not known.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from hubbound.runtime.shebang import POWERSHELLS, SHELLS
from hubbound.runtime.shell.sh import parse
from hubbound.runtime.shell.syntax import BARE, FALLBACK, QUOTED, SCRIPT, VARIABLE, Command

#: The key among the variables for the top of the repository.
GIT_TOP = "git rev-parse --show-toplevel"
_LONGEST = 20_000
_LONGEST_LIST = 50
_DEEPEST = 3
_BUILT_IN = """
    : alias bg break builtin continue disown echo false fg getopts jobs kill let mapfile popd printf
    pwd readarray return set shift shopt times trap true typeset ulimit umask unset wait
"""
# After one of these, nothing is sure.
_BRANCHES = """
    [ [[ test if case for while until select function which type hash ls stat eval pushd ! { }
"""
_MAKES_FILES = """
    make cmake ninja just task gcc cc rustc tsc curl wget cp mv ln tee tar unzip chmod install build
    ci sync clone checkout pull add i mkdir venv submodule generate
"""
_FUNCTION = r"(?m)(?:^|[;&|'\"])\s{0,20}[\w-]{1,80} ?\(\)\s{0,20}[{(]"
_WRAPPERS = ("exec", "env", "nohup", "command", "time")
_INTERPRETER = r"python[\d.]*|node|ruby|perl|php|bun|deno|tsx|ts-node"
_RUNNERS = (("uv", "run"), ("poetry", "run"), ("bun", "run"), ("deno", "run"), ("npx",), ("bunx",))
# The options that take no value and do not move the script. After any other it is not looked for.
_PLAIN_OPTION = (
    r"-[euxlBIOEqyA]+|-3|--(?:quiet|script|yes|frozen|locked|offline|no-[a-z-]+|allow-[a-z]+)"
    r"|--experimental-[a-z-]+|--(?:norc|noprofile|login|bun)"
)
_SCRIPT_ENDING = r"\.(?:sh|bash|py|[cm]?[jt]s|rb|pl|php|ps1)$"


class Need(NamedTuple):
    """A program's name, or a path from the folder in which the command starts."""

    word: str
    #: The shell starts it itself, and no interpreter does.
    is_started: bool


def needs_of(line: str, variables: Mapping[str, str]) -> list[Need]:
    """What a command needs. `variables` are those that are known, and empty if they are unset."""
    if len(line) > _LONGEST or re.search(_FUNCTION, line):
        return []
    try:
        return list(_Walk(variables).script(parse(line)))
    except RecursionError:
        return []


def needs_of_words(words: list[str], variables: Mapping[str, str]) -> list[Need]:
    """What a program and its arguments need. Only a `${NAME}` in them is filled in."""

    def filled(word: str) -> str | None:
        text = re.sub(r"\$\{(\w+)\}", lambda found: variables.get(found[1]) or found[0], word)
        return None if "${" in text else text

    return list(_Walk(variables).call(list(map(filled, words))))


class _Walk:
    def __init__(self, variables: Mapping[str, str], folder: str | None = "", depth: int = 0):
        self.variables = dict(variables)
        #: Where the commands run, unless a `cd` has gone to a place that is not known.
        self.folder = folder
        self.depth = depth
        self.is_sure = True
        self.knows_path = True

    def script(self, commands: list[Command]) -> Iterator[Need]:
        is_fallback = False
        for index, command in enumerate(commands):
            if command.spelt[:1] and command.spelt[0] in _BRANCHES.split():
                return
            needs = list(self._command(command))
            may_fail = _may_fail(commands[index : index + _LONGEST_LIST])
            if may_fail and command.operator == "&&":
                return  # it is a test, as `x --version >/dev/null 2>&1` is
            if not is_fallback and not may_fail:
                yield from needs
            is_fallback = command.operator == "||" or (is_fallback and command.operator != "")
            if not self.is_sure:
                return

    def _command(self, command: Command) -> Iterator[Need]:
        if command.body:  # a subshell, a function's head or a group
            inner = _Walk(self.variables, self.folder, self.depth)
            if command.is_subshell:
                yield from inner.script(command.body)
            self.is_sure = False
            return
        words = [self._text(word) for word in command.words]
        for spelt, word in zip(command.spelt, list(words), strict=False):
            if not (name := re.match(r"([A-Za-z_]\w*)=", spelt)):
                break
            words.pop(0)
            self._assign(name[1], word and word.partition("=")[2])
        yield from self.call(words)
        for operator, target in command.redirections:
            if ">" in operator and re.search(_SCRIPT_ENDING, self._text(target) or ""):
                self.is_sure = False

    def _assign(self, name: str, value: str | None) -> None:
        self.knows_path &= name != "PATH"
        self.variables.pop(name, None)
        if value and not value.startswith("~"):
            self.variables[name] = value

    def call(self, words: list[str | None]) -> Iterator[Need]:
        """What one simple command needs. A word whose value is not known is None."""
        if not words:
            return
        program, *arguments = words
        if not program or re.search(r"[\\%{]|^[A-Za-z]:|^-", program):
            self.is_sure = False  # it may be meant for another shell
        elif program == "cd":
            is_plain = len(arguments) == 1 or arguments[:-1] == ["--"]
            self.folder = self._path(arguments[-1]) if is_plain else None
        elif program in ("export", "declare", "local", "readonly", "read"):
            for word in arguments:
                name, _, value = (word or "PATH").partition("=")
                self._assign(name, value)
        elif program in (".", "source"):
            if arguments and "/" in (arguments[0] or ""):
                yield from self._need(arguments[0], is_started=False)
            self.is_sure = False  # it may define anything
        elif program in _WRAPPERS:
            yield from self._wrapped(arguments)
        elif program == "exit":
            self.is_sure = False
        elif program not in _BUILT_IN.split():
            yield from self._need(program, is_started=True)
            yield from self._script_of(posixpath.basename(program), arguments)
            if not set(_MAKES_FILES.split()).isdisjoint(words[:3]):
                self.is_sure = False

    def _wrapped(self, words: list[str | None]) -> Iterator[Need]:
        while words and (name := re.match(r"(\w+)=", words[0] or "")):
            self.knows_path &= name[1] != "PATH"
            words = words[1:]
        yield from self.call(words)

    def _script_of(self, program: str, arguments: list[str | None]) -> Iterator[Need]:
        if program in POWERSHELLS:
            lowered = [(word or "").lower() for word in arguments[:-1]]
            if "-file" in lowered:
                yield from self._need(arguments[lowered.index("-file") + 1], is_started=False)
            return
        if program == "timeout" and re.fullmatch(r"\d+[sm]?", next(iter(arguments), "") or ""):
            yield from self.call(arguments[1:])
            return
        runner = next((each for each in _RUNNERS if each == (program, *arguments)[: len(each)]), ())
        words = arguments[max(len(runner) - 1, 0) :]
        while words and re.fullmatch(_PLAIN_OPTION, words[0] or ""):
            words = words[1:]
        if not words or not (first := words[0]):
            return
        if program in SHELLS and re.fullmatch(r"-[eux]*c", first):
            # A login shell sets its own PATH, and zsh may always.
            is_login = program == "zsh" or not {"-l", "--login"}.isdisjoint(arguments)
            yield from self._inner(words[1:2], is_login)
        elif program.startswith("python") and first in ("-X", "-W"):
            yield from self._script_of(program, words[2:])
        elif first.startswith("-"):
            return
        elif runner and re.fullmatch(_INTERPRETER, first):
            yield from self._script_of(first, words[1:])
        elif program in SHELLS or program.startswith("python"):
            yield from self._need(first, is_started=False)
        elif (runner or re.fullmatch(_INTERPRETER, program)) and re.search(_SCRIPT_ENDING, first):
            # For npx, a bare name such as next.js is a package.
            is_package = "/" not in first and program in ("npx", "bunx")
            yield from self._need(None if is_package else first, is_started=False)

    def _inner(self, script: list[str | None], is_login: bool) -> Iterator[Need]:
        if script and script[0] and self.depth < _DEEPEST:
            inner = _Walk(self.variables, self.folder, self.depth + 1)
            inner.knows_path = self.knows_path and not is_login
            yield from inner.script(parse(script[0]))

    def _need(self, word: str | None, is_started: bool) -> Iterator[Need]:
        if not word or re.search(r"[\\%*?\0]|\{\{|^[A-Za-z]+:|^@|://", word):
            return
        if is_started and "/" not in word:
            if self.knows_path:
                yield Need(word, is_started)
        elif path := self._path(word):
            yield Need(path if "/" in path else f"./{path}", is_started)

    def _path(self, word: str | None) -> str | None:
        if word and word.startswith("/"):
            return word
        if not word or word == "-" or self.folder is None:
            return None
        return posixpath.join(self.folder, word)

    def _text(self, word: list[tuple[str, Any]]) -> str | None:
        """A word's value, if it is known."""
        pieces = [self._piece(kind, value) for kind, value in word]
        if None in pieces:
            return None
        text = "".join(filter(None, pieces))
        if word and word[0][0] == BARE and text.startswith("~"):
            home = self.variables.get("HOME")
            return home + text[1:] if home and text[1:2] in ("", "/") else None
        return text

    def _piece(self, kind: str, value: Any) -> str | None:
        if kind in (BARE, QUOTED):
            return None if kind == BARE and re.search(r"\{.*,", value) else str(value)
        if kind == VARIABLE:
            return self._variable(value)
        if kind == FALLBACK:
            known = self._variable(value[0])
            return self._text(value[1]) or None if known == "" else known
        if kind == SCRIPT and value:
            first = " ".join(value[0].spelt)
            if len(value) == 1 or value[0].operator == "||":
                return self._variable("PWD" if first == "pwd" else first)
        return None

    def _variable(self, name: str) -> str | None:
        if name == "PWD" and self.folder != "":
            return None
        return self.variables.get(name)


def _may_fail(commands: list[Command]) -> bool:
    """Whether the author has allowed for the first command to fail."""
    operators = [operator for operator, _ in commands[0].redirections]
    for operator, target in commands[0].redirections:
        is_silenced = operator in ("2>", "&>") or (operator == ">" and "2>&" in operators)
        if is_silenced and target == [(BARE, "/dev/null")]:
            return True
    for command, following in pairwise(commands):
        if command.operator == "||":
            return following.spelt[:1] != ["exit"] or following.spelt[1:] == ["0"]
        if command.operator in ("", "&"):
            break
    return False
