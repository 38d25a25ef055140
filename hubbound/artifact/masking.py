"""Make somebody's command fit to be shown, with a mask in the place of each secret.

It masks more than `secret_shapes` refuses: a needless mask costs little, and a weak password is
still a password.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from hubbound.artifact.secret_shapes import PASSWORD_OPTIONS, is_secret_name, shapes_in
from hubbound.runtime.guards.settings import names_a_secret, secrets_of
from hubbound.runtime.guards.tokens import patterns_for

MASK = "***"
_Span = tuple[int, int]
_BARE = r"[^\s\"'`;&|]+"
_WORD = rf"\"(?:\\.|[^\"\\])+\"|'[^']+'|\\\".+?\\\"|{_BARE}"
_REST_OF_WORD = rf"(?<=\")[^\"]+|(?<=')[^']+|{_BARE}"
# A variable is no secret, and a mask must not hide a command from somebody who reviews a hook.
_NO_SECRET = r"[\"']?(?:\$\{|\$[A-Z_]+\b|\$env:|%\w+%)|(?!').*(?:\$\(|`)|(?=.*\s).*[;|&](?! \w+=)"
_NAME = r"(?<![\w-])(?P<name>[\w-]{2,80}+)(?:\\?[\"'])?(?P<sign>[ \t]?=[ \t]?|:[ \t]?|[ \t])"
# The secret is the last group that each has matched.
_AROUND = (
    r"://[^\s/:@]{0,100}:([^\s/]{1,200})@",
    r"https?://([\w.~-]{16,200})@",
    rf"(?i:\bbearer|authorization[\"']?[:=] ?[\"']?(?:basic|token|apikey|bot)) ({_BARE})",
    r"(?i:authorization|cookie)[\"']?: ?[\"']?(?! |(?i:bearer|basic|token|apikey|bot) )([^\n\"']+)",
    # The services that notify a phone have the key in the path.
    r"https?://(?![\w.]*git)\S{1,200}?/(?=\w*[a-z])(?=\w*[A-Z])(?=\w*\d)([^\W_]{20,})",
    r"[?&](?i:sig|signature|key|code|x-amz-signature)=([^\s\"'&]{8,})",
    rf"(?i:\b(?:identified by|password)) ((?=[\"'])(?:{_WORD}))",
    rf"\becho (?:-n )?({_WORD}) ?\| ?(?:sudo -S|[^\n|]{{0,200}}?--password-stdin)",
    rf"\b(?:gh secret|vercel env) [^\n]{{0,200}}?(?:--body|-b)[ =]({_WORD})",
    rf"\b(?:configure|config) set [^\s]{{0,100}}(?i:secret|token|password|_key)\w* ({_WORD})",
)


def secret_values(settings: Mapping[str, str]) -> set[str]:
    """What is secret among the values of some variables."""
    return {secret for name, value in settings.items() for secret in secrets_of(name, value)}


def masked(text: str, values: Iterable[str] = ()) -> str:
    """A text without what is shaped or named as a secret, and without some known values."""
    spans = [found.span() for value in values for found in re.finditer(re.escape(value), text)]
    for _, pattern in patterns_for(text):
        spans += [found.span() for found in re.finditer(pattern, text, re.ASCII)]
    given = [*_named(text), *_by_surroundings(text)]
    spans += [span for span in given if not re.match(_NO_SECRET, text[slice(*span)])]
    text = _without(spans, text)
    # Whatever still has a secret's shape loses the rest of its word.
    rests = [re.compile(_BARE).match(text, start) for start, _ in shapes_in(text)]
    return _without([rest.span() for rest in rests if rest], text)


def _named(text: str) -> Iterator[_Span]:
    """The values after names, as in `DB_PASSWORD=x`, `"token": "x"` and `--password x`."""
    for found in re.finditer(_NAME, text, re.ASCII):
        name = found["name"]
        if found["sign"].isspace():  # the next word may be anything, so the name must be plain
            is_secret = name.startswith("--") and is_secret_name(name)
        else:
            is_secret = is_secret_name(name) or names_a_secret(name)
        value = is_secret and re.compile(_WORD).match(text, found.end())
        if value and not value[0].startswith("-") and "://" not in value[0]:
            yield value.span()


def _by_surroundings(text: str) -> Iterator[_Span]:
    after_options = [
        rf"\b(?:{programs})[^\n]{{0,300}}?[\s\"']{option}(?![\d.]+:\d|-)({_REST_OF_WORD})"
        for programs, option in PASSWORD_OPTIONS
        if re.search(programs, text)
    ]
    for pattern in (*_AROUND, *after_options):
        yield from (found.span(found.re.groups) for found in re.finditer(pattern, text, re.ASCII))


def _without(spans: list[_Span], text: str) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
