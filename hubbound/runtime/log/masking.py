"""Make a failing hook's error output fit for the log.

A hook may echo its input, a variable or a file, in any escaping, so looking for secrets is not
enough. A word is kept only if it is known: the hook's own scripts have it, or the usual messages of
the system and the interpreters do. It must also be nowhere in the input.
"""

from __future__ import annotations

import builtins
import os
import re

from ..contract import RECEIPT
from ..files import read_bytes, read_json
from ..secrets import without_secrets

MASK = "[***]"
# Past this much input, checking each word would hold the agent up.
_MAX_INPUT = 64 * 1024
_MAX_WORD = 32
_ENDINGS_OF_TYPES = ("Error", "Exception", "Expired", "Iteration", "Interrupt")
_WORD = re.compile(r"(?P<place>\b(?:line|Errno) \d{1,5}\b)|[^\W_]+")
_MESSAGE_WORD = re.compile(
    r"(?!x[0-9a-f]{2}|u[0-9a-f]{4})"  # no escape of a character
    r"(?:[a-z]{1,16}|[a-z]{3,16}\d|[A-Z]{2,8}|[A-Z]{0,4}(?:[A-Z][a-z]{2,16})+)"
)
# These are part of nearly any input, and give nothing away.
_COMMON = frozenset({"an", "as", "at", "in", "is", "no", "not", "of", "on", "or", "py", "sh", "to"})


_USUAL_WORDS = """
    traceback most recent call last file line module main lambda self errno error warning fatal
    syntax unexpected token near end expecting expected missing unmatched while looking for matching
    command found cannot can open read write parse unbound variable parameter set null illegal bad
    substitution option usage integer expression number operand operator argument arguments invalid
    name named defined undefined object has attribute index out range list dict str int none type
    value key callable subscriptable iterable required positional literal with base division by zero
    during handling the above exception another occurred was direct cause following raise return
    import from json load loads decode decoder char column property properties reading function
    node internal modules loader require stack throw new find package process code async anonymous
    python python3 bash dash zsh env git exit status failed timed timeout killed terminated returned
    non subprocess urlopen http connection host resolve could unable unknown usr bin lib local
"""
_SCRIPTS = (".sh", ".bash", ".py", ".js", ".cjs", ".mjs", ".ts", ".mts", ".ps1", ".rb")
_MAX_SCRIPTS = 1024 * 1024


def masked(text: str, payload: object, folder: str) -> str:
    """The text with only the words that are known to be harmless. `folder` is the artifact's."""
    given = "\n".join(_texts(payload))
    if len(given) > _MAX_INPUT:
        return MASK
    given = given.lower()
    messages = " ".join(map(os.strerror, range(1, 134)))
    known = set(re.findall(r"[^\W_]+", f"{_USUAL_WORDS} {messages} {_own_text(folder)}".lower()))

    def keep_or_mask(match: re.Match[str]) -> str:
        word = match[0]
        if word.lower() in _COMMON:
            return word
        is_wordlike = match["place"] or (len(word) <= _MAX_WORD and _MESSAGE_WORD.fullmatch(word))
        is_known = match["place"] or word.lower() in known or word.endswith(("Error", "Exception"))
        return word if is_wordlike and is_known and not _is_from(given, word.lower()) else "\0"

    marked = _WORD.sub(keep_or_mask, without_secrets(text, "\0"))
    # What stands between two masked words came from the input too.
    return re.sub(r"\0(?:[\W_]*\0)?", MASK, marked)


def crash_site(text: str, payload: object, folder: str) -> str:
    """The error's type and the last line of the artifact's own that ran, as ` (TYPE in ...)`."""
    text = text.replace("\\", "/")
    own = rf"{re.escape(folder)}/([^\n\":]+)(?:\", line |: line |: ?)(\d{{1,6}})\b"
    places = re.findall(own, text)
    # Python names the innermost call last, and the others name it first.
    for file, line in reversed(places) if "most recent call last" in text else places:
        path = f"{folder}/{file}"
        if ".." in file or not os.path.isfile(path) or int(line) > read_bytes(path).count(10) + 1:
            continue  # the input can imitate a place, but not choose its words
        given = "\n".join(_texts(payload))
        kinds = re.findall(r"(?m)^(?:[\w.]+\.)?([A-Z][A-Za-z]{0,40})(?=:|$| \[)", text)
        kinds = [kind for kind in kinds if kind.endswith(_ENDINGS_OF_TYPES)]
        kinds = [kind for kind in kinds if kind in vars(builtins) or kind not in given]
        return f" ({''.join(f'{kind} ' for kind in kinds[-1:])}in {file}, line {line})"
    return ""


def _own_text(folder: str) -> str:
    """The names of an artifact's files, and the text of its scripts. Other files may be secret."""
    try:
        receipt = read_json(f"{folder}/{RECEIPT}")
        texts = list(receipt["files"])
        room = _MAX_SCRIPTS
        for name in receipt["files"]:
            if room > 0 and (name in receipt["executable"] or name.endswith(_SCRIPTS)):
                with open(f"{folder}/{name}", "rb") as file:
                    texts.append(file.read(room).decode("utf-8", "replace"))
                room -= len(texts[-1])
    except (OSError, ValueError, LookupError, TypeError):
        return ""
    # What a script assigns to a variable may be a secret too.
    return re.sub(r"(?m)^(?:export )?[A-Z][A-Z0-9_]* ?=.*", "", "\n".join(texts))


def _is_from(given: str, word: str) -> bool:
    """An escape such as \\n or \\xe9 leaves letters stuck to the front of a word."""
    if word in given or word[::-1] in given:
        return True
    return any(word[start:] in given for start in range(1, min(len(word) - 2, 6)))


def _texts(value: object) -> list[str]:
    """The payload's values, and the keys of the arguments in it."""
    texts: list[str] = []
    pending = [(value, 0)]
    while pending:
        item, depth = pending.pop()
        if isinstance(item, dict):
            pending += [(inner, depth + 1) for inner in item.values()]
            if depth > 1:
                texts += item
        elif isinstance(item, list):
            pending += [(inner, depth + 1) for inner in item]
        else:
            texts.append(str(item))
    return texts
