"""Reduce a command or an address to the parts that are known to hold no secret."""

from __future__ import annotations

import os
import re
import shutil

MASK = "***"

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)|(?P<operator><<<?|\d?>&\d|\d?>+|<|[;&|()\n]+)"""
    r"""|(?:'[^']*'?|"(?:\\.|[^"\\])*"?|\\.|[^\s;&|()<>'"])+""",
    re.DOTALL,
)
_PROGRAM = r"[a-z][a-z_.+-]{0,24}\d{0,2}|[A-Z][a-z]+-[A-Z][A-Za-z]+"
_LONG_OPTION = r"--[a-z]{1,14}(?:-[a-z]{1,14}){0,4}"
# After one of these, even a known word may be somebody's password.
_BEFORE_A_SECRET = r"(?i)-[a-z]?[apw]|echo|printf|.*(?:pass|token|secret|key|body|auth|value).*"
# The next word is a program again.
_WRAPPERS = "sudo env time nohup exec xargs npx uvx if then else do while !"
_KNOWN_WORDS = """
    add apply branch build check checkout cherry-pick ci clean clone commit compose config create
    delete deploy describe destroy dev diff down exec fetch fmt format get init install lint list
    log login logout logs ls merge mv new plan pr ps publish pull push rebase release remote remove
    reset restart restore revert rm run secret set show start stash status stop switch sync tag test
    uninstall up update upgrade view worktree origin main master HEAD cd pwd done fi esac - --
"""


def known_parts(command: str, cwd: str) -> str:
    """A command's programs, subcommands, option names, operators and existing files."""
    parts: list[str] = []
    is_program = True
    previous = ""
    tokens = [token for token in _TOKEN.finditer(command) if not token["comment"]]
    for token in tokens:
        word = token[0]
        if word == "<<":
            return " ".join([*parts, word, MASK])  # a here-document is a file's content
        if token["operator"]:
            parts.append(word.replace("\n", ";"))
            is_program = not set(word) & set("<>")
        elif is_program and re.match(r"[A-Z_][A-Z0-9_]{0,40}=[^=]", word):
            parts.append(f"{word.partition('=')[0]}={MASK}")
        else:
            # A lone word may be what the agent types at a program's prompt for a password.
            is_named = is_program and _is_a_program(word, is_alone=len(tokens) == 1)
            parts.append(word if is_named else _argument(word, previous, cwd))
            is_program = is_program and word in _WRAPPERS.split()
        previous = word
    return " ".join(parts)


def _is_a_program(word: str, is_alone: bool) -> bool:
    if re.fullmatch(r"[\w.+-]+", word) and shutil.which(word):
        return True
    return not is_alone and re.fullmatch(_PROGRAM, word) is not None


def _argument(word: str, previous: str, cwd: str) -> str:
    option, equals, _ = word.partition("=")
    if re.fullmatch(_LONG_OPTION, option):
        return option + (f"={MASK}" if equals else "")
    if re.match("-[A-Za-z]", word):
        is_cluster = re.fullmatch("-[A-Za-z]{1,3}", word) and word[1] not in "pPw"
        return word if is_cluster or len(word) == 2 else word[:2] + MASK
    may_be_secret = re.fullmatch(_BEFORE_A_SECRET, previous) and previous != "secret"
    text = word.strip("'\"")
    if may_be_secret and not ("/" in text or "." in text):
        return MASK
    if word in _KNOWN_WORDS.split() or _exists(text, cwd):
        return word
    return known_address(text)


def _exists(path: str, cwd: str) -> bool:
    try:
        return bool(path) and os.path.lexists(os.path.join(cwd, os.path.expanduser(path)))
    except ValueError:
        return False


def known_address(url: str) -> str:
    """A URL's scheme and host. Its user, its path and its query may each be a secret."""
    scheme, found, rest = url.partition("://")
    place = re.fullmatch(r"(?s)([\w.-]+(?::\d{1,5})?)([/?#].*)?", rest.rpartition("@")[2])
    if not (found and place and re.fullmatch(r"[a-z+]{2,15}", scheme)):
        return MASK
    if "@" in rest and re.search("[/?#]", rest.rpartition("@")[0]):
        return f"{scheme}://{MASK}"
    return f"{scheme}://{place[1]}" + (f"/{MASK}" if place[2] else "")
