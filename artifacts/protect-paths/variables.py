"""Judge the commands that show or send the environment's variables."""

from __future__ import annotations

from exposure import SENT, SHOWN, fate, fate_of_word

from hubbound.runtime.shell.calls import CLOSE, OPEN, mark
from hubbound.runtime.shell.operands import SENDERS, data_sent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hubbound.runtime.shell.calls import Call

_SECRET = {"TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASS", "PASSPHRASE", "PAT", "KEY", "JWT"}
_SECRET_ENDINGS = (
    *("TOKEN", "SECRET", "PASSWORD", "APIKEY", "_PWD", "CONNECTION_STRING", "_AUTH"),
    *("DATABASE_URL", "DB_URL", "POSTGRES_URL", "MONGO_URI", "MONGODB_URI"),
)
# A name with one of these is about a secret, or has another kind of key.
_ABOUT = """
    FILE PATH DIR URL URI ID NAME ARN ENDPOINT TTL EXPIRY EXPIRE EXPIRES MINUTES LENGTH COUNT LIMIT
    MAX TYPE HEADER PREFIX PUBLIC PUBLISHABLE CACHE PRIMARY SORT PARTITION OBJECT PROJECT ISSUE RATE
"""
_SOUGHT = ("token", "secret", "pass", "key", "cred", "auth", "api", "database_url")
# Each service, with what its hosts have in their names.
_SERVICES = {
    "GITHUB": "github",
    "GH": "github",
    "GITLAB": "gitlab",
    "AWS": "aws",
    "OPENAI": "openai",
    "ANTHROPIC": "anthropic",
    "STRIPE": "stripe",
    "SLACK": "slack",
    "NPM": "npm",
    "HF": "huggingface",
}
_SEARCHERS = ("grep", "rg", "findstr", "select-string", "where-object")


def variable_objections(call: Call, calls: list[Call]) -> Iterator[str]:
    """The ids of the rules that a call breaks."""
    text = " ".join([*call.args, call.stage.text])
    for name in {piece.partition(CLOSE)[0] for piece in text.split(OPEN)[1:]}:
        if not is_secret_name(name):
            continue
        outcome = fate_of_word(mark(name), call, calls)
        if outcome == SHOWN:
            yield "secret.variable"
        elif (outcome == SENT and not data_sent(call)) or _goes_astray(name, call):
            yield "secret.send"
    names = _listed(call)
    if names is None or not fate(call.stage, calls):
        return
    if any(is_secret_name(name.strip("*").upper()) for name in names):
        yield "secret.variable"
    elif not names and _may_list_secrets(call, calls):
        yield "secret.environment"


def is_secret_name(name: str) -> bool:
    """Whether a variable of the environment is named as one that holds a secret."""
    words = set(name.split("_"))
    if not name.isupper() or name in ("KEY", "PASS"):
        return False
    if name.endswith(_SECRET_ENDINGS):
        return not words & {"PUBLIC", "NEXT", "PAGE", "OLD", "USE", "HAS"}
    return bool(words & _SECRET) and not words & set(_ABOUT.split())


def _goes_astray(name: str, call: Call) -> bool:
    """A token in a request is used, unless it is the whole body or goes to another service."""
    if call.program not in SENDERS:
        return False
    addresses = [word.lower() for word in call.args if "://" in word]
    if any("localhost" in word or "127.0.0.1" in word for word in addresses):
        return False
    body = data_sent(call)
    if mark(name) in body:
        return True
    service = _SERVICES.get(name.partition("_")[0])
    is_carried = any(mark(name) in word for word in body)
    is_carried |= any(mark(name.lower()) in word.partition("?")[2] for word in addresses)
    if not service or not is_carried or not addresses:
        return False
    return not any(service in word.partition("?")[0] for word in addresses)


def _listed(call: Call) -> list[str] | None:
    """The variables that a call prints: an empty list for all, and None if it is no such call."""
    program, operands = call.program, call.operands("-u --unset")
    if program == "printenv":
        return operands
    if program == "env":
        return [] if all("=" in word for word in operands) and not call.has("-i") else None
    if program == "set":
        is_listing = not call.args or (call.dialect == "cmd" and "=" not in "".join(call.args))
        return call.args if is_listing else None
    if program in ("export", "declare", "typeset"):
        return operands if call.has("-p") or call.args in ([], ["-x"]) else None
    drives = [word[4:].lstrip("\\/") for word in operands if word.lower().startswith("env:")]
    if program.startswith("get-") and drives and not call.has("-Name"):
        return [name for name in drives if name.strip("*")]
    return None


def _may_list_secrets(call: Call, calls: list[Call]) -> bool:
    """A list of all variables is harmless once it is searched for something else."""
    stage = call.stage
    while stage.outer and not stage.sink:
        stage = stage.outer
    while stage.sink:
        stage = stage.sink
        search = stage.calls[0]
        if search.program in _SEARCHERS and not search.has("-v"):
            in_blocks = [other for other in calls if other.stage.outer is stage]
            words = [word for each in [search, *in_blocks] for word in each.args]
            text = " ".join(words).lower()
            pieces = "".join(char if char.isalnum() else " " for char in text).upper().split()
            is_service = any(piece in _SERVICES for piece in pieces)
            return any(word in text for word in _SOUGHT) or (is_service and "_" not in text[:-1])
    return True
