"""How a script's text points at files, and at its own place among them."""

import os
import re
from functools import lru_cache
from pathlib import Path

from hubbound.artifact.comments import without_comments
from hubbound.artifact.uses import Use, uses

OWN_PATH = (
    r"__(?:file|FILE|dir)__|__dirname|__filename|import\.meta|\$\{?0|BASH_SOURCE"
    r"|sys\.argv\[0\]|sys\.path\[0\]|process\.argv\[1\]|FindBin"
)
# How a script makes another file's name from its own.
OWN_NAME = r"with_suffix|splitext|\.stem\b|__filename|\$\{(?:0|BASH_SOURCE\S*)%|\$0\W?\.|basename"
_MODULE_ENDINGS = (".py", ".pm", ".rb", ".lua")
_GOES_UP = (
    r"\.parent\.parent|\.parents\[|dirname\W{1,6}[\w.]*dirname|\.\./\.\.|/\.\.[/\"')]"
    r"|[\"']\.\.[\"']|\bcd \.\.(?![\w.])"
)
_LINE_GOES_ON = r"(?<=[(,=\\])\r?\n|\n[ \t]*+(?=[./)])"
_FUNCTION = r"\b(?:def|function) (\w+)|\b(\w++) ?(?:\(\) ?\{|=.{0,80}=>)"
# Through how many variables a script's own path is followed.
_MOST_ASSIGNMENTS = 4
_LONGEST_LINE = 1000
_MOST_VARIABLES = 20
# A script is asked about many times, by each hook that reaches it.
_without_comments = lru_cache(maxsize=1000)(without_comments)


def code_of(path: Path, data: bytes) -> str:
    """A script's text without its comments and its `#!` line."""
    return re.sub(r"\A#!.*", "", _without_comments(path.name, data))


def code_in_command(line: str) -> str:
    """A shell line without its comments."""
    return without_comments("", line.encode(errors="replace"))


def loaded_by(path: Path, data: bytes, roots: tuple[str, ...] = ()) -> list[Use]:
    """What a script's code sources or imports."""
    return list(uses(str(path), _without_comments(path.name, data).encode(), roots))


def mentions(code: str, name: str) -> bool:
    """Whether code has a file's name in quotes or in a path, or loads it as a module."""
    stem, ending = os.path.splitext(name)
    if stem not in code:
        return False
    loads = r"\b(?:use|require|require_relative|import|from|__import__|import_module)[ (\"']{1,3}"
    if ending in _MODULE_ENDINGS and re.search(rf"{loads}(?<!\(){re.escape(stem)}\b", code):
        return True
    return re.search(rf"""["'`/]{re.escape(name)}(?![\w.-])""", code) is not None


def in_another_folder(folder: Path) -> str:
    """A pattern for what stands before a name that is in some folder other than this one."""
    parent = rf"(?!{re.escape(folder.name)}\b)[\w-][\w.-]*+"
    joined = rf"""join\([^()\n]{{0,200}}["']{parent}["'], ?["']"""
    return rf"""(?:{joined}|["'` /]{parent}(?:/|["'] / ["']))"""


def lies_elsewhere(code: str, path: Path) -> bool:
    """Whether code has a file's or a folder's name only as that of one in some other folder."""
    if path.name not in code:
        return False
    name = rf"{re.escape(path.name)}(?!\w)"
    rest = re.sub(in_another_folder(path.parent) + name, "", code)
    return re.search(rf"(?<!\w){name}", rest) is None


def own_path(code: str) -> str:
    """A pattern for a script's own path, and for each variable that is set from it."""
    return "|".join([OWN_PATH, *_own_path_variables(code)])


def bare_words(code: str) -> set[str]:
    """What may name a file once a shell has its folder as the current one, or on PATH."""
    return set(re.findall(r"[\w.-]+", code))


def enters_its_folder(code: str) -> bool:
    """Whether a script goes to its own folder, or puts that on PATH."""
    own = own_path(code)
    # `$(cd FOLDER && pwd)` only finds the folder.
    pattern = re.compile(rf"(?:(?<!\()\b(?:cd|pushd|chdir)\b(?!.*&& pwd)|\bPATH=).*(?:{own})")
    return any(map(pattern.search, short_lines(code)))


def looks_above_itself(code: str, is_in_root: bool) -> bool:
    """Whether a script may find the project's files from where it lies itself."""
    if not re.search(OWN_PATH, code):
        return False
    if is_in_root or re.search(_GOES_UP, with_its_own_path(code)):
        return True
    folders = _own_path_variables(code, r"dirname|\.parent|%/\*")
    return any(re.search(rf"dirname\W{{1,6}}{name}|{name}\.parent", code) for name in folders)


def with_its_own_path(code: str) -> str:
    """The statements that have a script's own path, or all if that path cannot be followed."""
    statements = re.sub(_LINE_GOES_ON, "", code)
    own = own_path(statements)
    names = {"return", "for", "echo", *map("".join, re.findall(_FUNCTION, code))}
    lines = _lines_with(own, statements)
    is_handed_on = not names.isdisjoint(re.findall(r"\w+", " ".join(lines)))
    if is_handed_on or lines != short_lines("\n".join(lines)) or enters_its_folder(code):
        return code
    for _ in range(_MOST_ASSIGNMENTS):
        own = "|".join([OWN_PATH, *_variables_set_from(own, statements)])
    return "\n".join(_lines_with(own, statements))


def _lines_with(pattern: str, code: str) -> list[str]:
    return list(filter(re.compile(pattern).search, code.split("\n")))


def short_lines(code: str) -> list[str]:
    """The lines that are not generated code."""
    return [line for line in code.split("\n") if len(line) < _LONGEST_LINE]


def _own_path_variables(code: str, having: str = "") -> list[str]:
    """A pattern for each variable that is set from the script's own path, and has `having`."""
    return _variables_set_from(OWN_PATH, code, having)


def _variables_set_from(source: str, code: str, having: str = "") -> list[str]:
    names = set()
    for line in short_lines(code):
        for name, value in re.findall(r"\b(\w+)(?:: ?\w+)? ?=([^;]*)", line):
            if re.search(source, value) and re.search(having, value):
                names.add(rf"\b{name}\b")
    return sorted(names)[:_MOST_VARIABLES]
