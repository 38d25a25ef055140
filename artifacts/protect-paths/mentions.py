"""Find the files that a shell command plainly names. Nothing is executed."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator

_HERE_DOCUMENT = re.compile(
    r"""(?ms)(?<!<)<<-?[ \t]*['"\\]?(?!\d)(\w+)['"]?([^\n]*)\n(.*?)^\t*\1$"""
)
_SUBSTITUTION = r"\$\(([^()]*)\)|`([^`]*)`"
_QUOTED = r"""'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)"""
_TOKEN = re.compile(
    r"#[^\n]*|(?P<redirection>\d*&?[<>]+[&|]?)|(?P<end>[;&|()\n])"
    rf"""|(?P<word>(?:{_QUOTED}|{_SUBSTITUTION}|[^\s;&|()<>'"\\])+)"""
)
# What may stand before the program: keywords, assignments, wrappers, their options and numbers.
_PRELUDE = re.compile(
    r"(?s)[!{]|if|then|elif|else|while|until|do|\w+=.*|-.*|\d+[smh]?"
    r"|sudo|doas|env|command|exec|nice|nohup|time|timeout|xargs"
)
_SHELLS = {"sh", "bash", "dash", "zsh"}
_LOOKERS = {"echo", "printf", "ls", "test", "[", "[[", "stat", "git check-ignore", "git ls-files"}
_CHANGERS = {"rm", "unlink", "mv", "tee", "truncate", "chmod", "dd", "git rm", "git mv"}
_COPIERS = {"cp", "ln", "install", "rsync"}
_PATTERN_OPTIONS = {"--exclude", "--exclude-dir", "-name", "-path"}


def commands(line: str) -> Iterator[tuple[list[str], list[tuple[str, bool]]]]:
    """Each simple command's words from its program on, and its redirections' files.

    The words still have their quotes. Each file comes with whether it is written.
    """
    line = _HERE_DOCUMENT.sub(_without_text, line).replace("\\\n", "")
    words: list[str] = []
    files: list[tuple[str, bool]] = []
    redirection = ""
    for token in _TOKEN.finditer(line + "\n"):
        word = token["word"]
        if word:
            for inner in re.findall(_SUBSTITUTION, "" if word[0] == "'" else word):
                yield from commands("".join(inner))
            if redirection:
                files += [] if "<<" in redirection else [(word, ">" in redirection)]
            elif words or not _PRELUDE.fullmatch(word):
                words.append(word)
        elif token["end"]:
            yield words, files
            if _program(words) in _SHELLS and len(words) > 2 and words[-2].endswith("c"):
                yield from commands(_unquoted(words[-1]))
            words, files = [], []
        redirection = token["redirection"] or ""


def named_files(line: str, cwd: str) -> Iterator[tuple[str, bool]]:
    """The absolute paths that a command line may name, each with whether it may be written."""
    folder = cwd
    for words, files in commands(line):
        if _program(words) == "cd":
            folder = _paths(words[1], folder)[0] if words[1:] else cwd
            continue
        for word, writes in [*files, *_operands(words)]:
            # A subshell's cd does not last, so the first folder counts too.
            for path in {*_paths(word, folder), *_paths(word, cwd)}:
                # A word such as `jq .api.key` only looks like a file.
                if writes or os.path.lexists(path) or os.path.basename(path).startswith(".env"):
                    yield path, writes


def _without_text(document: re.Match[str]) -> str:
    """A here-document is only text, unless a shell reads it."""
    opening = document.string[: document.start()].rpartition("\n")[2] + " " + document[2]
    return f"{document[2]}\n{document[3] if _SHELLS & {*opening.split()} else ''}"


def _program(words: list[str]) -> str:
    name = os.path.basename(_unquoted(words[0])) if words else ""
    return " ".join([name, *words[1:2]]) if name == "git" else name


def _operands(words: list[str]) -> list[tuple[str, bool]]:
    program = _program(words)
    if program in _LOOKERS:
        return []
    in_place = any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in words)
    changes = program in _CHANGERS or (program in ("sed", "perl") and in_place)
    return [
        (re.sub(r"^[io]f=", "", word), changes or (program in _COPIERS and at == len(words)))
        for at, (before, word) in enumerate(zip(words, words[1:]), start=2)
        if before not in _PATTERN_OPTIONS
    ]


def _paths(word: str, folder: str) -> list[str]:
    text = _unquoted(word)
    path = os.path.normpath(os.path.join(folder, os.path.expanduser(os.path.expandvars(text))))
    return (text == word and "*" in word and glob.glob(path)) or [path]


def _unquoted(word: str) -> str:
    def inside(quoted: re.Match[str]) -> str:
        return quoted[1] or quoted[3] or re.sub(r'\\(["\\])', r"\1", quoted[2] or "")

    return re.sub(_QUOTED, inside, word)
