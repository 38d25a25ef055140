"""Tell a secret by its shape, or by the name that it stands under."""

import re
from collections.abc import Iterator

from hubbound.runtime.guards.tokens import TOKENS

# What follows is no word, since it goes on after a digit.
_RANDOM = r"(?=[\w-]{0,200}?\d[A-Za-z]|[\w-]{0,200}?\d-\w)"
_HOST = r"https?://(?!(?:[\w-]{1,60}\.)?(?:github|githubusercontent|gitlab|codeberg)\.)"
_ADDRESS = r"[^\s\"'<>]"

# Each kind with its pattern. That is compiled only for a text that has one of the clues.
_SHAPES = (
    ("a private key", "private key", r"-----BEGIN (?:[A-Z0-9]+ )*PRIVATE KEY(?: BLOCK)?-----"),
    *TOKENS,
    (
        "a webhook address",
        "discord|zapier|ifttt",
        r"discord(?:app)?\.com/api/(?:v\d+/)?webhooks/\d{6,}/[\w-]{20}"
        r"|hooks\.zapier\.com/hooks/catch/\d+/\w{5}|ifttt\.com/\S{1,100}/with/key/[\w-]{16}",
    ),
    (
        "a webhook address",
        "://",
        rf"{_HOST}{_ADDRESS}{{0,200}}?(?<=[/.])(?:web)?hook(?:s|b2)?[/.]"
        rf"{_ADDRESS}{{0,200}}?(?<=/){_RANDOM}(?:\w{{20}}|[0-9a-f]{{8}}-[0-9a-f-]{{27}})",
    ),
    (
        "a token in a URL",
        "token=|key=|sig=|secret=",
        rf"[?&](?:access_token|token|(?:api_?)?key|sig|secret)={_RANDOM}[\w%-]{{20}}",
    ),
    # One try for each run of letters and dashes, however many times it holds eyJ.
    (
        "a signed web token",
        ".eyj",
        r"(?<![\w-])(?>[\w-]*?\beyJ)[\w-]{10,2000}+\.eyJ[\w-]{10,}+\.[\w-]{10}",
    ),
    (
        "a password in a URL",
        "://",
        r"://([^\s/:@$]{0,100}):(?!password@|secret@|\1@)[^\s/@$%{<*]{6,200}@",
    ),
    # After curl's `user:` even a short or wordlike value counts, unlike after the options below.
    (
        "a password",
        "curl",
        rf"curl\b[^\n]{{0,300}}?\s(?:-u|--user) ?[\"']?[\w.@-]{{0,100}}:{_RANDOM}\w{{4}}",
    ),
    ("a token", "bearer ", rf"(?i:bearer) {_RANDOM}[\w.~+/-]{{20}}"),
    (
        "a token",
        "token|secret|password|key",
        r"(?i:token|secret|password|api_?key|access_key)[\"']?\s{0,3}[=:]\s{0,3}[\"']?"
        r"(?=[A-Za-z/+]{0,200}[0-9])(?=[0-9/+]{0,200}[A-Za-z])[A-Za-z0-9/+]{24,}",
    ),
)

# What parts two words of a command, in a shell's line or in a list.
_GAP = r"(?:[ \t]{1,3}[\"']?|[\"'], ?[\"'])"
_QUOTED = r"'[^']*'|\"[^\"]*\""
# Programs, and what stands before a password in their commands where no name tells.
PASSWORD_OPTIONS = (
    ("curl", rf"(?:-u|--user){_GAP}?[\w.@-]{{0,100}}:"),
    ("mysql|mariadb", "-p[\"']?"),
    ("sshpass|login|mongo|7z", rf"-p{_GAP}?"),
    ("redis-cli|valkey-cli", rf"-a{_GAP}"),
    ("sqlcmd|mosquitto|ipmitool|zip", rf"-P{_GAP}"),
    ("ldap", rf"-w{_GAP}"),
    ("openssl", rf"-pass(?:in|out)?{_GAP}pass:"),
)

_SECRET_WORDS = ("token", "secret", "password", "passwd", "passphrase", "apikey", "credential")
# These mean a secret only after a word that says whose it is.
_VAGUE_WORDS = ("key", "pass", "pwd", "pw", "pat")
_OWNERS = """
    api access secret private signing encryption license auth master app client service admin user
    root db database smtp mail mysql pg postgres redis ftp proxy github gitlab openai anthropic
    gemini stripe aws routing integration subscription
"""
_QUALIFIERS = "value prod production staging dev test live base b"
# A name that starts so tells a hook what to do about secrets.
_VERBS = "on no allow block deny mask check max min use skip require scan detect ignore stop end"

# The end of a name that may be a secret's, in lower case.
_NAME_END = r"(?:token|secret|pass|key|credential|pw|pat)[\w-]{0,30}+"
# What stands between a name and its value, or the default of the variable with that name.
_SIGN = r"[\"']?[\])]?[ \t]{0,3}(?:: ?\w{1,10} ?=|=>|:=|:-|[=:>,]|\|\||\?\?|or )|[ \t]"
_VALUE = (
    rf"(?P<sign>{_SIGN})[ \t]{{0,3}}"
    r"(?:(?P<quote>[\"'])(?P<quoted>[^\s\"'\\]{8,200}+)(?P=quote)"
    r"|(?P<bare>[^\s\"'()\[\]{}<>,;]{8,200}+)(?P<after>[\s;}<\"']|$))"
)
_REFERENCE = r"[$%<{]|(?:op|vault|env|file|keyring):|[~.]{1,2}/|/[a-z]+/|[A-Za-z]:[\\/]"
_PLACEHOLDER = (
    r"(?i)example|sample|dummy|fake|test|your|xxx|change|placeholder|redacted|\benv|\*\*|\.\.\."
)
_WORDS = r"[A-Za-z]+\d*(?:[._:/-]+(?:[A-Za-z]+\d*|\d+))*_?"


def shapes_in(text: str, is_code: bool = False) -> Iterator[tuple[int, str]]:
    """The position and the kind of each secret in a text."""
    lowered = text.replace("\u0130", "I").lower()  # only that letter would change the length
    for kind, clues, pattern in _SHAPES:
        if any(clue in lowered for clue in clues.split("|")):
            yield from ((found.start(), kind) for found in re.finditer(pattern, text, re.ASCII))
    for programs, option in PASSWORD_OPTIONS:
        if any(program in lowered for program in programs.split("|")):
            yield from ((start, "a password") for start in _passwords_of(programs, option, text))
    for name in re.finditer(_NAME_END, lowered, re.ASCII):
        given = re.compile(_VALUE).match(text, name.end())
        if given and _is_given_a_secret(text[max(name.end() - 80, 0) : name.end()], given, is_code):
            yield name.start(), "a password or a token"


def _passwords_of(programs: str, option: str, text: str) -> Iterator[int]:
    """Where a command of one of the programs has a password after the option."""
    for found in re.finditer(rf"[\s\"']{option}(?P<value>[^\s\"'`]{{6,200}})", text, re.ASCII):
        is_port = re.match(r"[\d.]+:\d", found["value"])
        if is_port or not _looks_random(found["value"]):
            continue
        before = text[max(found.start() - 300, 0) : found.start() + 1]
        line = re.sub(r"\\\r?\n", " ", before).rpartition("\n")[2]
        line = re.sub(_QUOTED, lambda quoted: re.sub("[;&|]", " ", quoted[0]), line)
        command = re.split(r"[;&|]\s", line)[-1]
        if re.search(rf"\b(?:{programs})", command):
            yield found.start("value")


def _is_given_a_secret(before: str, given: re.Match[str], is_code: bool) -> bool:
    """`before` ends in a name, and `given` is what follows that."""
    value = given["quoted"] or given["bare"]
    # In code, a word outside a string is a variable.
    if not _looks_random(value) or (is_code and given["bare"] and given["after"] not in ("'", '"')):
        return False
    name = re.split(r"[^\w-]", before)[-1]
    if given["sign"].isspace() and not name.startswith("--"):
        return False
    return is_secret_name(name) and (len(value) >= 16 or not given["sign"].endswith(","))


def kind_of_secret(name: str, value: str) -> str:
    """What kind of secret a setting holds, or nothing. Here the name alone is enough."""
    for _, kind in shapes_in(f"{name}={value}"):
        return kind
    if not value.strip() or re.match(_REFERENCE, value):
        return ""
    if is_secret_name(name) or (name.lower() in _VAGUE_WORDS and _looks_random(value)):
        return "a password or a token"
    if "webhook" in name.lower() and re.match(r"https?://[^/]+/.*?(?=[\w-]*\d)[\w-]{12}", value):
        return "a webhook address"
    return ""


def is_secret_name(name: str) -> bool:
    """Whether a name stands for a secret, as db-password does and token-file does not."""
    words: list[str] = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    while words and words[-1] in _QUALIFIERS.split():
        words.pop()
    if not words or (len(words) > 1 and words[0] in _VERBS.split()):
        return False
    *before, last = words
    if last in _VAGUE_WORDS:
        return bool(before) and before[-1] in _OWNERS.split()
    return last.endswith(_SECRET_WORDS) or last == "credentials"


def _looks_random(value: str) -> bool:
    """In code, a name of a secret mostly stands before words, a variable or a placeholder."""
    if not (re.search(r"\d", value) and re.search("[A-Za-z]", value)):
        return False
    if re.match(_REFERENCE, value) or re.search(r"\$[{(A-Z]|://", value):
        return False
    return not re.search(_PLACEHOLDER, value) and not re.fullmatch(_WORDS, value[:60])
