"""Take the comments out of a script, and leave its strings.

What a plugin packs to depends on the result, so it must not change with a lexer's release. Every
string and comment here also ends at the end of the text, which keeps the time linear.
"""

import posixpath
import re
from collections.abc import Iterator

from hubbound.files.text import first_line
from hubbound.runtime.shebang import language

# The endings and the programs of each language. Any other script is read as a shell's.
_LANGUAGES = {
    "sh": ("sh", "bash", "zsh"),
    "python": ("py", "python", "pypy", "uv"),
    "js": ("js", "cjs", "mjs", "ts", "mts", "node", "deno", "bun", "tsx", "ts-node", "zx", "php"),
    "ruby": ("rb", "ruby", "pl", "pm", "perl"),
    "powershell": ("ps", "psm", "pwsh", "powershell"),
    "lua": ("lua", "luajit"),
}
_QUOTED = r""""(?:[^"\\\n]|\\.|(?!))*+"?|'(?:[^'\\\n]|\\.|(?!))*+'?"""
_TRIPLE = (
    r"""(?:\"{3}(?:[^"\\]|\\.|"(?!"")|(?!))*+"{0,3}|'{3}(?:[^'\\]|\\.|'(?!'')|(?!))*+'{0,3})"""
)
_HASH = r"(?<![^\s;&|(])#[^\n]*"
_HEREDOC = r"""(?P<word>[A-Za-z_][\w-]{0,80}+).*?(?:^[ \t]*+(?P=word)\r?$|\Z)"""
# A slash starts a regular expression where no value stands before it.
_REGEX = (
    r"(?:[(,=:\[!&|?;>~]|(?<!\+)\+|\b(?:return|case|if|when)|^)\s{0,40}+/(?![/*])"
    r"(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.|(?!))*+\]?|(?!))*+/?"
)
_PYTHON = rf"(?P<comment>#[^\n]*)|{_TRIPLE}|{_QUOTED}|\\\r?\n|(?P<brackets>[(\[{{])"
# What matters in each place of a script. A group that is named for a place enters it, and `end`
# leaves it. What matches outside a group is passed over.
_PLACES = {
    "sh": (
        rf"""(?P<comment>{_HASH})|\\.|\$'(?:[^'\\]|\\.|(?!))*+'?|'[^']*+'?|\$\{{[^{{}}\n]*+\}}"""
        rf"""|\(\([^()\n]*+\)\)|(?<!<)<<-? ?["'\\]?{_HEREDOC}"""
        r"""|(?P<sh_string>")|(?P<sh>\()|(?P<end>\))"""
    ),
    "sh_string": r"""\\.|(?P<sh>\$\()|(?P<end>")""",
    "python": rf"(?<!\\\n)^[ \t]*+[rRuU]?(?P<docstring>{_TRIPLE}|{_QUOTED})|{_PYTHON}",
    "brackets": rf"{_PYTHON}|(?P<end>[)\]}}])",
    "js": (
        rf"(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))|{_QUOTED}|{_REGEX}"
        r"|(?P<template>`)|(?P<js>\{)|(?P<end>\})"
    ),
    "template": r"\\.|(?P<js>\$\{)|(?P<end>`)",
    "ruby": (
        rf"(?P<comment>(?!#\{{){_HASH}|^=[a-z].*?(?:^=(?:end|cut)\b|\Z))|\\.|{_QUOTED}|{_REGEX}"
        rf"""|<<[~-]?["']?(?=[A-Z]){_HEREDOC}"""
    ),
    "powershell": (
        rf"""(?P<comment><#.*?(?:#>|\Z)|{_HASH})|`.|@(?P<word>["'])\r?$.*?(?:^(?P=word)@|\Z)"""
        r"""|"(?:[^"`]|`.|(?!))*+"?|'[^']*+'?"""
    ),
    "lua": rf"(?P<comment>--\[\[.*?(?:\]\]|\Z)|--[^\n]*)|\[\[.*?(?:\]\]|\Z)|{_QUOTED}",
}


def without_comments(name: str, data: bytes) -> str:
    """A script's text without comments and docstrings. Each line keeps its number."""
    text = data.decode("utf-8-sig", "replace")
    pieces = []
    done = 0
    for start, end, filler in _comments(text, _language_of(name, data)):
        pieces += [text[done:start], filler, "\n" * text.count("\n", start, end)]
        done = end
    return "".join([*pieces, text[done:]])


def _language_of(name: str, data: bytes) -> str:
    ending = posixpath.splitext(name)[1].removeprefix(".")
    for word in (language(first_line(data)), ending):
        for kind, words in _LANGUAGES.items():
            if word.rstrip("0123456789.") in words:
                return kind
    return "sh"


def _comments(text: str, kind: str) -> Iterator[tuple[int, int, str]]:
    """Where each comment starts and ends, and what keeps the code valid in its place."""
    places = [kind]
    position = len(text.partition("\n")[0]) if text.startswith("#!") else 0
    while found := re.compile(_PLACES[places[-1]], re.S | re.M).search(text, position):
        position = found.end()
        group = found.lastgroup
        if group == "comment":
            yield *found.span(), " "
        elif group == "docstring" and _ends_its_line(text, position):
            yield *found.span(group), '""'
        elif group in _PLACES:
            places.append(group)
        elif group == "end" and len(places) > 1:
            places.pop()


def _ends_its_line(text: str, position: int) -> bool:
    return re.compile(r"[ \t\r]*+(?:[#\n]|\Z)").match(text, position) is not None
