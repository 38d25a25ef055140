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
_LISTS_A_FOLDER = r"\b(?:listdir|iterdir|scandir|readdir(?:Sync)?|os\.walk)\("
_LOADS_BY_NAME = r"\b(?:iter_modules|import_module)\("
# What follows a folder's name where the file in it is known only at run time.
_COMPUTED_IN_A_SHELL = r"""["')}]*/[\w.-]*["']?(?:\$|\*(?![\w.-]))"""
_COMPUTED = (
    r"""[\w.()]* ?[/,] ?(?:f["'][^"']*\{|`[^`]*\$\{|[a-z_]\w*(?![\w"'=]))"""
    r"""|[\w.()]*\.(?:with_name\((?!["'])|r?glob\(["']\*["'])"""
)
_LINE_GOES_ON = r"(?<=[(,=\\])\r?\n|\n[ \t]*+(?=[./)])"
_FUNCTION = r"\b(?:def|function) (\w+)|\b(\w++) ?(?:\(\) ?\{|=.{0,80}=>)"
# Through how many variables a script's own path is followed.
_MOST_ASSIGNMENTS = 4
_LONGEST_LINE = 1000
_MOST_VARIABLES = 20


@lru_cache(maxsize=1000)
def code_of(path: Path, data: bytes) -> str:
    """A script's text without its comments and its `#!` line."""
    return re.sub(r"\A#!.*", "", without_comments(path.name, data))


def code_in_command(line: str) -> str:
    """A shell line without its comments."""
    return without_comments("", line.encode(errors="replace"))


def loaded_by(path: Path, data: bytes, roots: tuple[str, ...] = ()) -> list[Use]:
    """What a script's code sources or imports."""
    return list(uses(str(path), without_comments(path.name, data).encode(), roots))


def mentions(code: str, name: str) -> bool:
    """Whether code has a file's name in quotes or in a path, or loads it as a module."""
    stem, ending = os.path.splitext(name)
    if stem not in code:
        return False
    loads = r"\b(?:use|require|require_relative|import|from|__import__|import_module)[ (\"']{1,3}"
    if ending in _MODULE_ENDINGS and re.search(rf"{loads}{re.escape(stem)}\b", code):
        return True
    return re.search(rf"""["'`/]{re.escape(name)}(?![\w.-])""", code) is not None


def lies_elsewhere(code: str, folder: Path) -> bool:
    """Whether code has a folder's name only as that of one inside some other folder."""
    if not os.path.isdir(folder) or folder.name not in code:
        return False
    name = re.escape(folder.name)
    parent = rf"(?!{re.escape(folder.parent.name)}\b)[\w-]++"
    joined = rf"""join\([^()\n]{{0,200}}["']{parent}["'], ?["']"""
    elsewhere = rf"""(?:{joined}|["'` /]{parent}(?:/|["'] / ["'])){name}\b"""
    return re.search(rf"\b{name}\b", re.sub(elsewhere, "", code)) is None


def bare_words(code: str) -> set[str]:
    """What may name a file once a shell has its folder as the current one, or on PATH."""
    return set(re.findall(r"[\w.-]+", code))


def enters_its_folder(code: str) -> bool:
    """Whether a script goes to its own folder, or puts that on PATH."""
    own = "|".join([OWN_PATH, *_own_path_variables(code)])
    # `$(cd FOLDER && pwd)` only finds the folder.
    pattern = re.compile(rf"(?:(?<!\()\b(?:cd|pushd|chdir)\b(?!.*&& pwd)|\bPATH=).*(?:{own})")
    return any(map(pattern.search, _short_lines(code)))


def looks_above_itself(code: str, is_in_root: bool) -> bool:
    """Whether a script may find the project's files from where it lies itself."""
    if not re.search(OWN_PATH, code):
        return False
    if is_in_root or re.search(_GOES_UP, _with_its_own_path(code)):
        return True
    folders = _own_path_variables(code, r"dirname|\.parent|%/\*")
    return any(re.search(rf"dirname\W{{1,6}}{name}|{name}\.parent", code) for name in folders)


def _with_its_own_path(code: str) -> str:
    """The statements that have a script's own path, or all if that path cannot be followed."""
    statements = re.sub(_LINE_GOES_ON, "", code)
    own = "|".join([OWN_PATH, *_own_path_variables(statements)])
    names = {"return", "for", "echo", *map("".join, re.findall(_FUNCTION, code))}
    lines = _lines_with(own, statements)
    is_handed_on = not names.isdisjoint(re.findall(r"\w+", " ".join(lines)))
    if is_handed_on or lines != _short_lines("\n".join(lines)) or enters_its_folder(code):
        return code
    for _ in range(_MOST_ASSIGNMENTS):
        own = "|".join([OWN_PATH, *_variables_set_from(own, statements)])
    return "\n".join(_lines_with(own, statements))


def _lines_with(pattern: str, code: str) -> list[str]:
    return list(filter(re.compile(pattern).search, code.split("\n")))


@lru_cache(maxsize=1000)
def computes_names(code: str) -> bool:
    """Whether a script lists its folder, or joins that with a name that it does not spell."""
    if re.search(_LISTS_A_FOLDER, code) and re.search(_LISTS_A_FOLDER, _with_its_own_path(code)):
        return True
    own = [OWN_PATH, *_own_path_variables(code)]
    if enters_its_folder(code):
        own.append(r"(?<![\w.])\.(?=/)")
    folder = rf"(?:{'|'.join(own)})(?:\[0\])?"
    in_a_shell = f"{folder}{_COMPUTED_IN_A_SHELL}"
    pattern = re.compile(rf"{_LOADS_BY_NAME}|{in_a_shell}|(?<!\$){folder}(?:{_COMPUTED})")
    return any(map(pattern.search, _short_lines(code)))


def _short_lines(code: str) -> list[str]:
    return [line for line in code.split("\n") if len(line) < _LONGEST_LINE]


def _own_path_variables(code: str, having: str = "") -> list[str]:
    """A pattern for each variable that is set from the script's own path, and has `having`."""
    return _variables_set_from(OWN_PATH, code, having)


def _variables_set_from(source: str, code: str, having: str = "") -> list[str]:
    names = set()
    for line in _short_lines(code):
        for name, value in re.findall(r"\b(\w+)(?:: ?\w+)? ?=([^;]*)", line):
            if re.search(source, value) and re.search(having, value):
                names.add(rf"\b{name}\b")
    return sorted(names)[:_MOST_VARIABLES]
