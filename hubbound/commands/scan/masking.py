"""Take the secrets out of a command before it is shown."""

import re

from hubbound.artifact.secret_shapes import kind_of_secret, shapes_in
from hubbound.runtime.guards.tokens import patterns_for
from hubbound.runtime.secrets import without_secrets

MASK = "***"
_LONGEST = 20_000
_VALUE = r"""(?P<value>(?<=")[^"\\\n]++|(?<=')[^'\n]++|[^\s"'`;&|\\]++)"""
_NAMED = re.compile(
    r"""(?<![\w-])(?=(?P<name>[\w-]{2,80}+)(?P<sign>\\?["']? ?[=:](?!//) ?| +)\\?["']?"""
    + _VALUE
    + ")"
)
# What follows one of these is a secret, whatever it looks like.
_BEFORE_A_SECRET = (
    r"""(?i:\b(?:bearer|authorization["']?: ?["']?(?:basic|token|bot)) )"""
    r"""|(?i:authorization|cookie)["']?: ?+["']?+(?!(?i:bearer|basic|token|bot) )"""
    r"""|://[^\s/:@]{0,100}+:(?=[^\s/@]{1,200}+@)"""
    r"""|\bcurl\b[^\n;|]{0,300}? (?:-u|--user)[ =]?["']?[\w.@-]{0,100}+:"""
)
_AFTER = re.compile(rf"""(?:{_BEFORE_A_SECRET})(?P<value>[^\s"'`@$\\][^\s"'`@\\]*+)""")
_WORD = re.compile(r"""[^\s"'`]*+""")


def masked(text: str) -> str:
    """A text with a mask for each secret: a known shape, a named value, or a variable's value."""
    if len(text) > _LONGEST:
        start = text[:_LONGEST].rpartition(" ")[0]  # half a secret would not be known
        return f"{masked(start)} [and {len(text) - len(start):,} more characters]"
    text = without_secrets(text, MASK)
    for _, pattern in patterns_for(text):
        text = re.sub(pattern, MASK, text, flags=re.ASCII)
    spans = [found.span("value") for found in _AFTER.finditer(text)]
    spans += [found.span("value") for found in _NAMED.finditer(text) if _names_a_secret(found)]
    text = _without(text, spans)
    starts = sorted({start for start, _ in shapes_in(text)})
    return _without(text, [word.span() for start in starts if (word := _WORD.match(text, start))])


def _names_a_secret(found: re.Match[str]) -> bool:
    name, value = found["name"], found["value"]
    if found["sign"].isspace() and (not name.startswith("--") or value.startswith("-")):
        return False
    if not re.search("(?i)token|secret|pass|key|credential|pw|pat|webhook", name):
        return False
    # In a sentence, as in "no token: run login", a short word follows.
    is_prose = (
        found["sign"] == ": " and "-" not in name and re.fullmatch(r"[A-Za-z]{1,10}\W?", value)
    )
    return not is_prose and bool(kind_of_secret(name.lstrip("-"), value))


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    pieces = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
