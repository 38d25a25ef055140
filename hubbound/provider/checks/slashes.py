"""Read a config as an agent does that cuts out comments without regard for strings."""

import json
import re

from hubbound.files.jsontext import Document
from hubbound.files.text import line_of
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.formats.handlers import our_handlers

_LINE = re.compile("//[^\r\n\u2028\u2029]*")
# An unclosed one matches too, or bad input would take quadratic time.
_BLOCK = re.compile(r"/\*.*?(?:(?P<end>\*/)|\Z)", re.DOTALL)


def mistaken_comment(config_file: ConfigFile, document: Document) -> str:
    """The file, line and cause if the cuts break the file or one of our entries, or nothing."""
    without_lines = _LINE.sub(_blank, document.text)
    text = _BLOCK.sub(_blank_if_closed, without_lines)
    if text == document.bare or _keeps_our_entries(config_file, document, text):
        return ""
    line_cuts = list(_LINE.finditer(document.text))
    block_cuts = [cut for cut in _BLOCK.finditer(without_lines) if cut["end"]]
    cuts = line_cuts + block_cuts
    in_strings = [cut for cut in cuts if document.bare[cut.start()] != " "]
    # The likeliest cause reaches past the end of its string, or of its real comment.
    past_a_string = [cut for cut in in_strings if '"' in cut.group()]
    past_a_comment = [cut for cut in line_cuts if "*/" in cut.group()]
    suspects = past_a_string or past_a_comment or in_strings or cuts
    if not suspects:
        return ""
    cause = suspects[0]
    line = line_of(document.text, cause.start())
    opener = "//" if cause.re is _LINE else "/*"
    return f"{document.name}, line {line}, has a {opener} that it mistakes for a comment"


def _keeps_our_entries(config_file: ConfigFile, document: Document, text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    left = our_handlers(config_file, Document(text, document.name))
    return len(left) == len(our_handlers(config_file, document))


def _blank(cut: re.Match[str]) -> str:
    return " " * len(cut[0])


def _blank_if_closed(cut: re.Match[str]) -> str:
    if cut["end"]:
        return _blank(cut)
    return cut[0]
