"""Split a shell command line into the simple commands that it would run. Nothing is executed."""

from __future__ import annotations

import re
from typing import NamedTuple

_OPERATOR = re.compile(r"\d*(?:<<<|<<-?|&>>?|>>|>\||[<>]&?)|&&|\|[|&]?|[;&()\n]")
_PLAIN = re.compile(r"[^\s;&|()<>'\"`$\\]+")
_ANSI_QUOTED = re.compile(r"\$'((?:[^'\\]|\\.)*)'", re.DOTALL)
_BLANKS = re.compile(r"(?:[^\S\n]|\\\n)+|#[^\n]*")
# Stands for a quoted ~, $ or *, which the shell leaves as it is.
_LITERAL = str.maketrans({"~": "\ue000", "$": "\ue001", "*": "\ue002"})
_RESTORED = {ord(value): key for key, value in _LITERAL.items()}


class Command(NamedTuple):
    """A simple command's words, and the text that a pipe or a here-document feeds it."""

    words: list[str]
    fed: list[str]


# These stand in the list where a subshell starts and ends.
ENTER, LEAVE = Command([], []), Command([], [])


def commands(line: str) -> list[Command]:
    """Every simple command in order, those inside `$(...)` and backticks too."""
    parser = _Parser(line)
    parser.script()
    return parser.found


def as_script(word: str) -> str:
    """A word as another shell would get it."""
    return word.translate(_RESTORED)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.found: list[Command] = []
        self.here_documents: list[tuple[str, bool, Command]] = []

    def script(self, closer: str = "") -> None:
        """Read commands up to `closer`, or to the end."""
        command, redirection, depth = Command([], []), "", 0
        while self.at < len(self.text):
            if self._take(_BLANKS):
                continue
            if closer == "`" and self.text[self.at] == "`":
                self.at += 1
                break
            operator = self._take(_OPERATOR)
            if not operator:
                start, word = self.at, self._word(closer)
                if redirection.endswith("<<<"):
                    command.fed.append(word)
                elif "<<" in redirection:
                    self.here_documents.append((word, word == self.text[start : self.at], command))
                elif not redirection:
                    command.words.append(word)
                redirection = ""
            elif "<" in operator or ">" in operator:
                redirection = operator
            elif operator == closer and not depth:
                break
            else:
                depth += {"(": 1, ")": -1}.get(operator, 0)
                self.found += [command, *{"(": [ENTER], ")": [LEAVE]}.get(operator, [])]
                redirection = ""
                command = self._after_pipe(command) if operator in ("|", "|&") else Command([], [])
                if operator == "\n":
                    self._read_here_documents()
        self.found.append(command)

    def _after_pipe(self, source: Command) -> Command:
        if source.words[:1] in (["echo"], ["printf"]):
            return Command([], [" ".join(word for word in source.words[1:] if word != "-e")])
        return Command([], source.fed if source.words == ["cat"] else [])

    def _word(self, closer: str) -> str:
        pieces = []
        while self.at < len(self.text):
            char = self.text[self.at]
            if char.isspace() or char in ";&|()<>" or char == closer:
                break
            if char == "'":
                end = (self.text + "'").index("'", self.at + 1)
                pieces.append(self.text[self.at + 1 : end].translate(_LITERAL))
                self.at = end + 1
            elif char == '"':
                self.at += 1
                pieces.append(self._expanding('"'))
            else:
                quoted = self._take(_ANSI_QUOTED)
                pieces.append(_unescaped(quoted[2:-1]) or self._take(_PLAIN) or self._special())
        return "".join(pieces)

    def _expanding(self, closer: str) -> str:
        """Text in which only `$`, backticks and backslashes mean anything."""
        pieces = []
        while self.at < len(self.text) and self.text[self.at] != closer:
            char = self.text[self.at]
            if char in "$`" or self.text.startswith(("\\$", "\\`", '\\"', "\\\\", "\\\n"), self.at):
                pieces.append(self._special())
            else:
                pieces.append(char.translate(_LITERAL))
                self.at += 1
        self.at += 1
        return "".join(pieces)

    def _special(self) -> str:
        """An escape, a substitution, or a lone `$`."""
        pair = self.text[self.at : self.at + 2]
        if pair == "$(" or pair[:1] == "`":
            self.at += 2 if pair == "$(" else 1
            self.found.append(ENTER)
            self.script(")" if pair == "$(" else "`")
            self.found.append(LEAVE)
            return "$?"  # its output is unknown
        if pair[:1] == "\\":
            self.at += 2
            return pair[1:].replace("\n", "").translate(_LITERAL)
        self.at += 1
        return pair[:1]

    def _read_here_documents(self) -> None:
        while self.here_documents:
            end, expands, command = self.here_documents.pop(0)
            last = re.compile(rf"^\t*{re.escape(end)}$", re.MULTILINE).search(self.text, self.at)
            if last is None:  # a shift in arithmetic, not a here-document
                continue
            body, self.at = self.text[self.at : last.start()], last.end()
            command.fed.append(body)
            if expands:
                inner = _Parser(body)
                inner._expanding("")
                self.found += inner.found

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.at)
        self.at = match.end() if match else self.at
        return match[0] if match else ""


def _unescaped(text: str) -> str:
    return text.encode("latin-1", "backslashreplace").decode("unicode_escape", "replace")
