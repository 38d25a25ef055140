"""Find the files that a shell command plainly names. Nothing is executed."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator

_HERE_DOCUMENT = re.compile(
    r"""(?ms)(?<!<)<<-?[ \t]*['"\\]?(?!\d)([\w-]+)['"]?([^\n]*)\n(.*?)^\t*\1$"""
)
_SUBSTITUTION = r"\$\(([^()]*)\)|`([^`]*)`"
_QUOTED = r"""'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)"""
_REDIRECTION = r"\d*&?[<>]+[&|]?"
_TOKEN = re.compile(
    rf"#[^\n]*|{_REDIRECTION}|(?P<end>[;&|()\n])"
    rf"""|(?P<word>(?:{_QUOTED}|{_SUBSTITUTION}|[^\s;&|()<>'"\\])+)"""
)
# What may stand before the program: keywords, assignments, wrappers, their options and numbers.
_PRELUDE = re.compile(
    r"(?s)[!{]|if|then|elif|else|while|until|do|\w+=.*|-.*|\d+[smh]?"
    r"|sudo|doas|env|command|exec|nice|nohup|time|timeout|xargs"
)
_SHELLS = {"sh", "bash", "dash", "zsh"}
_LOOKERS = {"echo", "printf", "ls", "test", "[", "[[", "stat", "du"}
_LOOKERS |= {"git check-ignore", "git ls-files", "git status"}
_CHANGERS = {"rm", "unlink", "mv", "tee", "truncate", "chmod", "dd"}
_CHANGERS |= {"git rm", "git mv", "git checkout", "git restore"}
_COPIERS = {"cp", "ln", "install", "rsync"}
# The first operand of these is a pattern or a script, and so is the value of these options.
_FILTERS = {"grep", "egrep", "rg", "jq", "yq", "sed", "awk", "perl"}
_TEXT_OPTIONS = {"--exclude", "--exclude-dir", "-g", "-name", "-iname", "-path", "-m", "venv"}


def commands(line: str) -> Iterator[tuple[list[str], list[tuple[str, bool]]]]:
    """Each simple command's words from its program on, and its redirections' files.

    The words still have their quotes. Each file comes with whether it is written. A subshell's
    parentheses come as commands of their own.
    """
    line = _HERE_DOCUMENT.sub(_without_text, line).replace("\\\n", "")
    words: list[str] = []
    files: list[tuple[str, bool]] = []
    before = ""
    for token in _TOKEN.finditer(line + "\n"):
        word = token["word"]
        if word:
            expanded = re.sub(_QUOTED, lambda quoted: re.sub(r"\\.", "", quoted[2] or ""), word)
            for inner in re.findall(_SUBSTITUTION, expanded):
                yield from commands(f"({''.join(inner)}\n)")
            if re.fullmatch(_REDIRECTION, before):
                is_file = "<<" not in before and not re.fullmatch(r"&(\d+|-)", before[-1] + word)
                files += [(word, ">" in before)] * is_file
            elif words or not (_PRELUDE.fullmatch(word) or before == "-u"):
                words.append(word)
        elif token["end"]:
            yield words, files
            if _split(words)[0] in _SHELLS and len(words) > 2 and words[-2].endswith("c"):
                yield from commands(f"({_unquoted(words[-1])}\n)")
            if token["end"] in "()":
                yield [token["end"]], []
            words, files = [], []
        before = token[0]


def named_files(line: str, cwd: str) -> Iterator[tuple[str, bool]]:
    """The absolute paths that a command line may name, each with whether it may be written."""
    folder, previous, outer = cwd, cwd, []
    for words, files in commands(line):
        if words == ["("]:
            outer.append(folder)
        elif words == [")"]:
            folder = outer.pop() if outer else folder
        elif words[:1] == ["cd"]:
            target = _paths(words[-1] if words[1:] else "~", folder)[0]
            folder, previous = previous if words[-1] == "-" else target, folder
            continue
        for word, writes in [*files, *_operands(words)]:
            for path in _paths(word, folder):
                # A word such as `config.key` may only look like a file.
                is_env = os.path.basename(path).startswith(".env") and " " not in word
                if writes or is_env or os.path.lexists(path):
                    yield path, writes


def _without_text(document: re.Match[str]) -> str:
    """A here-document is only text, unless a shell reads it."""
    opening = document.string[: document.start()].rpartition("\n")[2] + " " + document[2]
    return f"{document[2]}\n{document[3] if _SHELLS & {*opening.split()} else ''}"


def _split(words: list[str]) -> tuple[str, list[str]]:
    """A command's program, which for git includes the action, and its arguments."""
    name, rest = os.path.basename(_unquoted(words[0])) if words else "", words[1:]
    while name == "git" and rest and rest[0].startswith("-"):
        rest = rest[2 if rest[0] in ("-C", "-c") else 1 :]
    return (f"git {rest[0]}", rest[1:]) if name == "git" and rest else (name, rest)


def _operands(words: list[str]) -> list[tuple[str, bool]]:
    program, rest = _split(words)
    if program in _LOOKERS or (program == "git rm" and "--cached" in rest):
        return []
    in_place = program in ("sed", "perl") and any(re.match(r"-[Eanprsuz]*i|--in-", w) for w in rest)
    changes = program in _CHANGERS or in_place or (program == "find" and "-delete" in rest)
    operands = [
        word
        for before, word in zip(["", *rest], rest)
        if not {before, word.partition("=")[0]} & _TEXT_OPTIONS
        and not re.fullmatch(r"-[^=]*|\d+", word)
    ]
    if program in _FILTERS:
        operands = [word for word in operands if not word.startswith("-")][1:]
    return [
        # As in of=FILE, --upload=@FILE and HEAD:FILE.
        (
            re.sub(r"^[\w~^-]*(=@?|[:@])", "", word),
            changes or (program in _COPIERS and word == rest[-1]),
        )
        for word in operands
    ]


def _paths(word: str, folder: str) -> list[str]:
    text = _unquoted(word)
    path = os.path.normpath(os.path.join(folder, os.path.expanduser(os.path.expandvars(text))))
    return (text == word and "*" in word and glob.glob(path)) or [path]


def _unquoted(word: str) -> str:
    def inside(quoted: re.Match[str]) -> str:
        return quoted[1] or quoted[3] or re.sub(r'\\(["\\])', r"\1", quoted[2] or "")

    return re.sub(_QUOTED, inside, word)
