"""Split a shell line into its simple commands, as Claude Code does for a handler's `if`."""

from __future__ import annotations

import re

_PIECE = re.compile(
    r"""(?P<gap>[ \t]+|\\\n|\#[^\n]*)
    |(?P<document><<-?[ \t]*(?P<quote>['"])(?P<end>\w+)(?P=quote))
    |(?P<redirection>\d*(?:<<<|&>>?|[<>]&|>[>|]?|<(?!<)))
    |(?P<joint>[;&|\n()])
    |(?P<text>'[^']*'|\\.|[^\s;&|()<>'"`\\$]+|\$(?![({]))
    |(?P<expansion>\$\{[^}]*\})
    |(?P<opening>\$\(|[`"])""",
    re.VERBOSE | re.DOTALL,
)
_IN_QUOTES = re.compile(r'[^"\\$`]+|\\.|\$\(|[$`"]', re.DOTALL)
_KEYWORDS = ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!")
_WRAPPERS = (
    "timeout",
    "time",
    "nice",
    "nohup",
    "stdbuf",
    "sudo",
    "env",
    "xargs",
    "command",
    "exec",
)
#: Stands in a word for what only the shell can know.
UNKNOWN = "\0"


def subcommands(line: str) -> list[list[str]]:
    """The words of each command, with those in substitutions. Raises ValueError if unsure."""
    reader = _Reader(line)
    try:
        reader.read_until("")
    except RecursionError:
        raise ValueError("nested too deeply") from None
    return [words for command in reader.commands for words in _forms(command)]


def _forms(words: list[str]) -> list[list[str]]:
    """A command, and what it may be without the programs that only start another."""
    start = 0
    while start < len(words) and (words[start] in _KEYWORDS or re.match(r"\w+=", words[start])):
        start += 1
    words = words[start:]
    if not words or words[0] == "for":
        return []
    if words[0] == "case":
        raise ValueError("it has patterns among its commands")
    forms = [words]
    is_wrapped = words[0] in _WRAPPERS
    for position in range(1, min(len(words), 50)):
        if not is_wrapped:
            break
        forms.append(words[position:])
        # An option may have a value, so the word after it is no more than a candidate.
        is_setting = re.match(r"-|\d|\w+=", words[position]) or words[position - 1][:1] == "-"
        is_wrapped = bool(is_setting) or words[position] in _WRAPPERS
    return forms


class _Reader:
    def __init__(self, line: str) -> None:
        self.line = line
        self.position = 0
        self.commands: list[list[str]] = []
        self._documents: list[str] = []

    def read_until(self, closing: str) -> None:
        words: list[str] = []
        pieces: list[str] = []
        is_target = False
        depth = 0
        while True:
            kind, text = self._next(closing if not depth else "", bool(pieces))
            if kind == "text":
                pieces.append(text)
                continue
            if pieces and not is_target:
                words.append("".join(pieces))
            is_target = kind == "redirection" or (is_target and not pieces)
            pieces = []
            if kind in ("joint", "end"):
                self.commands.append(words)
                words = []
                is_target = False
                depth += {"(": 1, ")": -1}.get(text, 0)
            if kind == "end":
                return

    def _next(self, closing: str, is_in_word: bool) -> tuple[str, str]:
        if self.position == len(self.line) and not closing:
            return "end", ""
        if closing and self.line.startswith(closing, self.position):
            self.position += 1
            return "end", ""
        if is_in_word and self.line.startswith("#", self.position):
            self.position += 1
            return "text", "#"
        found = _PIECE.match(self.line, self.position)
        if found is None:
            raise ValueError("it cannot be read")
        self.position = found.end()
        kind, text = str(found.lastgroup), found[0]
        if kind == "document":
            self._documents.append(found["end"])
        elif text == "\n":
            self._skip_documents()
        elif kind == "opening" and text == '"':
            return "text", self._quoted()
        elif kind == "opening":
            return "text", self._substituted(text)
        elif kind == "expansion":
            return "text", UNKNOWN
        elif kind == "text":
            return "text", _unquoted(text)
        return kind, text

    def _substituted(self, opening: str) -> str:
        self.read_until("`" if opening == "`" else ")")
        return UNKNOWN

    def _quoted(self) -> str:
        pieces: list[str] = []
        while piece := _IN_QUOTES.match(self.line, self.position):
            self.position = piece.end()
            if piece[0] == '"':
                return "".join(pieces)
            if piece[0] in ("$(", "`"):
                pieces.append(self._substituted(piece[0]))
            elif piece[0] == "$":
                pieces.append(UNKNOWN)
            elif piece[0].startswith("\\"):
                pieces.append(piece[0][1:])
            else:
                pieces.append(piece[0])
        raise ValueError("a quote is not closed")

    def _skip_documents(self) -> None:
        while self._documents:
            end = re.compile(rf"(?m)^\t*{self._documents.pop(0)}$").search(self.line, self.position)
            if end is None:
                raise ValueError("a here-document does not end")
            self.position = end.end()


def _unquoted(text: str) -> str:
    if text[0] == "'":
        return text[1:-1]
    if text[0] == "\\":
        return text[1]
    if text == "{" or ("{" in text and "," in text):
        raise ValueError("it has braces")
    return UNKNOWN if text == "$" else text
