"""How a script's text points at files, and at its own place among them."""

import os
import re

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
_LISTS_A_FOLDER = (
    r"\b(?:listdir|iterdir|scandir|readdir(?:Sync)?|iter_modules|import_module|os\.walk)\("
)
# What follows a folder's name where the file in it is known only at run time.
_COMPUTED = (
    r"""["')}]*/[\w.-]*["']?(?:\$|\*(?![\w.-]))"""
    r"""|[\w.()]* ?[/,] ?(?:f["'][^"']*\{|`[^`]*\$\{|[a-z_]\w*(?![\w"'=]))"""
    r"""|[\w.()]*\.(?:with_name\((?!["'])|r?glob\(["']\*["'])"""
)
_LONGEST_LINE = 1000
_MOST_VARIABLES = 20


def code_of(data: bytes) -> str:
    """A script's text without the lines that are comments."""
    return re.sub(r"(?m)^[ \t]*(?:#|//).*", "", data.decode("utf-8-sig", "replace"))


def mentions(code: str, name: str) -> bool:
    """Whether code has a file's name in quotes or in a path, or loads it as a module."""
    stem, ending = os.path.splitext(name)
    if stem not in code:
        return False
    loads = r"\b(?:use|require|require_relative|import|from|__import__|import_module)[ (\"']{1,3}"
    if ending in _MODULE_ENDINGS and re.search(rf"{loads}{re.escape(stem)}\b", code):
        return True
    return re.search(rf"""["'`/]{re.escape(name)}(?![\w.-])""", code) is not None


def bare_words(code: str) -> set[str]:
    """What may name a file once a shell has its folder as the current one, or on PATH."""
    return set(re.findall(r"[\w.-]+", code))


def enters_its_folder(code: str) -> bool:
    """Whether a script goes to its own folder, or puts that on PATH."""
    own = "|".join([OWN_PATH, *_own_path_variables(code)])
    # `$(cd FOLDER && pwd)` only finds the folder.
    pattern = re.compile(rf"(?:(?<!\()\b(?:cd|pushd|chdir)\b|\bPATH=).*(?:{own})")
    return any(map(pattern.search, _short_lines(code)))


def looks_above_itself(text: str, is_in_root: bool) -> bool:
    """Whether a script may find the project's files from where it lies itself."""
    if not re.search(OWN_PATH, text):
        return False
    if is_in_root or re.search(_GOES_UP, text):
        return True
    folders = _own_path_variables(text, r"dirname|\.parent|%/\*")
    return any(re.search(rf"dirname\W{{1,6}}{name}|{name}\.parent", text) for name in folders)


def computes_names(code: str) -> bool:
    """Whether a script lists a folder, or joins its own with a name that it does not spell."""
    own = [OWN_PATH, *_own_path_variables(code)]
    if enters_its_folder(code):
        own.append(r"(?<![\w.])\.(?=/)")
    pattern = re.compile(rf"{_LISTS_A_FOLDER}|(?:{'|'.join(own)})(?:\[0\])?(?:{_COMPUTED})")
    return any(map(pattern.search, _short_lines(code)))


def _short_lines(code: str) -> list[str]:
    return [line for line in code.split("\n") if len(line) < _LONGEST_LINE]


def _own_path_variables(code: str, having: str = "") -> list[str]:
    """A pattern for each variable that is set from the script's own path, and has `having`."""
    names = set()
    for line in _short_lines(code):
        for name, value in re.findall(r"\b(\w+) ?=([^;]*)", line):
            if re.search(OWN_PATH, value) and re.search(having, value):
                names.add(rf"\b{name}\b")
    return sorted(names)[:_MOST_VARIABLES]
