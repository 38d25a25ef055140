"""The files that a script finds when it runs: by a glob, in a listing, or by a name it builds."""

import os
import re
from functools import lru_cache
from pathlib import Path

from hubbound.importing.script_text import (
    OWN_PATH,
    bare_words,
    enters_its_folder,
    in_another_folder,
    own_path,
    short_lines,
    with_its_own_path,
)

_LISTS_MODULES = r"\b(?:iter_modules|walk_packages)\("
_LISTS_A_FOLDER = (
    r"\b(?:listdir|iterdir|scandir|(?:read|open)dir(?:Sync)?|os\.walk|rglob)\("
    rf"|{_LISTS_MODULES}(?!\w*\.?__path__)"
)
_LISTS_IN_A_SHELL = r"""\b(?:find|ls|run-parts)(?: -\S+){0,5} "?\$(?:\(dirname "?\$?)?\{?"""
# What follows a folder's name where the file in it is known only at run time.
_COMPUTED_IN_A_SHELL = r"""(?:%/\*)?["')}]*/[\w.-]*["']?(?:[${]|\*(?![\w.-]))"""
_COMPUTED = (
    r"""[\w.()]* ?[/,] ?(?:f["'][^"']*\{|`[^`]*\$\{|[a-z_]\w*(?![\w"'=]))"""
    r"""|[\w.()]* ?[/,+] ?\(?["'][^"'\s]*["'] ?(?:[+%]|\.format)"""
    r"""|[\w.()]*(?:\.with_name\((?!["'])|\.(?:joinpath|glob)\([a-z_])"""
    r"""|[\w.()]*(?:\.glob\(|, ?)["']\*+["'/]"""
)
_LOADS_A_MODULE = r"\b(?:import_module|__import__|run_module)\("
_LOADS_BY_NAME = (
    rf"""{_LOADS_A_MODULE}(?!\s*["'][\w.]+["']\s*[,)])|{_LISTS_MODULES}\)"""
    r"""|\b(?:require|import)\((?=["'`]\./[\w./-]*(?:["'] ?\+|\$\{))"""
)
# The name is that of a module in some package, or of a file that a listing gave.
_HAS_ITS_PLACE = r"__(?:name|package)__|\.stem\b|\[:-3\]"
_GLOB = r"""(?<![^\s"'`/<=])[\w.*?\[\]-]++(?=["'`/\s;)|&]|\Z)"""
# The patterns of `case` and `[[ ]]` are compared with a text.
_SHELL_PATTERN = r"(?:^|\bin |;;) *+[^\s()$|]++(?: ?\| ?[^\s()$|]++|(?!))*+\)|[=!]= \S++"
_ASSIGNED = r"\b(\w++)(?:(?:: ?\w+)? ?=| in )"
_FOLDER_VARIABLE = r"(?:\$\{?|join\(|\{)([A-Za-z_]\w*+)(?![.(])|\b(?!glob)(\w++)(?:\.glob\(| / )"
_OTHER_FOLDERS = r"\w*PROJECT_DIR|HOME|PWD|TMPDIR"
_A_FOLDER = r"""[\w-]++(?=/|["'](?! ?[+%.$*]))"""
_JOINED_WITH = r"""[\w.()}"']{0,60}(?:/| ?[,/+(] ?f?["'`]\.?/?)"""


def loads_modules(code: str) -> bool:
    """Whether Python code imports a module whose name is a string."""
    return re.search(_LOADS_A_MODULE, code) is not None


def loads_by_name(code: str, folders: tuple[str, ...] = ()) -> bool:
    """Whether a script builds the name of a module that need not be in one of `folders`."""
    if re.search(rf"{_LISTS_MODULES}(?!\))", code):
        return False
    placed = "|".join([_HAS_ITS_PLACE, *(rf"\b{re.escape(name)}\b" for name in folders)])
    calls = re.findall(rf"(?:{_LOADS_BY_NAME})\s*+(?=(.{{0,200}}))", code)
    return not all(re.search(placed, arguments) for arguments in calls)


@lru_cache(maxsize=1000)
def computes_names(code: str) -> bool:
    """Whether a script lists its folder, or joins that with a name that it does not spell."""
    if re.search(_LISTS_A_FOLDER, code) and re.search(_LISTS_A_FOLDER, with_its_own_path(code)):
        return True
    own = own_path(code)
    if enters_its_folder(code):
        own += r"|(?<![\w.])\.(?=/)"
    folder = rf"(?:{own})(?:\[0\])?"
    listed = rf"""{_LISTS_IN_A_SHELL}{folder}["')}}]*+(?!/[^\s"])"""
    pattern = re.compile(rf"{listed}|{folder}{_COMPUTED_IN_A_SHELL}|(?<!\$){folder}(?:{_COMPUTED})")
    return any(map(pattern.search, short_lines(code)))


def folders_named(script: Path, code: str) -> tuple[str, ...]:
    """The folders beside a script whose names are words of its code."""
    words = {*bare_words(code), *re.findall(r"\w+", code)}
    names = words.intersection(os.listdir(script.parent))
    return tuple(sorted(name for name in names if os.path.isdir(script.parent / name)))


def without_paths_into(code: str, folders: tuple[str, ...]) -> str:
    """A script's code, where a path into a folder beside it no longer starts from its own.

    `folders` are known to be such. Any other name must be joined on plainly.
    """
    own = rf"(?:{own_path(code)})(?:\[0\]|%/\*)?"
    paths = [
        rf"""{own}[\w.()}}"']{{0,60}} ?/ ?["']{_A_FOLDER}""",
        rf"""(?:(?<=[${{])|(?=\$)){own}["')}}]*/{_A_FOLDER}""",
        rf"""(?<=join\()[\w.(]{{0,60}}{own}\)*, ?["']{_A_FOLDER}""",
        *(rf"{own}{_JOINED_WITH}{re.escape(name)}(?![\w.-])" for name in folders),
    ]
    return re.sub("|".join(paths), ' "_', code)


def globs_in(code: str) -> set[str]:
    """The words of some code that match files by a part of their name."""
    text = re.sub(_SHELL_PATTERN, "", "\n".join(short_lines(code)), flags=re.M)
    words = set(re.findall(_GLOB, text))
    return {word for word in words if "*" in word and re.search(r"\w", word)}


def globs_beside(script: Path, code: str, is_helper: bool, starts_there: bool) -> set[str]:
    """The globs that a script may apply to its own folder, which a helper may be handed."""
    if not globs_in(code):
        return set()
    text = code
    if not starts_there and (re.search(OWN_PATH, code) or not is_helper):
        text = _lines_about_its_folder(without_paths_into(code, folders_named(script, code)))
    return globs_in(re.sub(rf"{in_another_folder(script.parent)}[\w.*?/\[\]-]+", " ", text))


def _lines_about_its_folder(code: str) -> str:
    """The lines with a script's own path or another script's variable, and what those use."""
    assigned = set(re.findall(_ASSIGNED, code))
    lines = [line for line in short_lines(code) if "*" in line]
    taken = [with_its_own_path(code)] if re.search(OWN_PATH, code) else []
    for line in lines:
        names = set(map("".join, re.findall(_FOLDER_VARIABLE, line))) - assigned
        if not all(re.fullmatch(_OTHER_FOLDERS, name) for name in names):
            taken.append(line)
    words = set(re.findall(r"\w+", " ".join(taken)))
    taken += [line for line in lines if words.intersection(re.findall(_ASSIGNED, line))]
    return "\n".join(taken)
