"""Turn a word into the arguments that it stands for: variables, captures, braces and the tilde."""

from __future__ import annotations

from itertools import islice, product

from .braces import MAX_CHOICES, without_braces
from .calls import UNKNOWN, Stage, mark
from .outputs import items_fed, printed
from .places import usual_value
from .syntax import BARE, BLOCK, FALLBACK, QUOTED, SCRIPT, VARIABLE, Command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .calls import Call
    from .state import Shell
    from .syntax import Word

# A variable can double at each step.
MAX_VALUE = 1_000_000
# These enclose the number of a word's piece while the braces around it are expanded.
_PIECE, _END = "\ue002", "\ue003"


def expand(shell: Shell, word: Word, stage: Stage) -> list[str]:
    """Every argument that a word may become."""
    pieces = [_values(shell, kind, value, stage) for kind, value in word]
    if shell.dialect != "sh":
        texts = _joined(pieces)
        if shell.dialect == "powershell":
            return [_with_home(shell, text) for text in texts]
        return texts
    kind, value = word[0] if len(word) == 1 else (BARE, "")
    if kind in (VARIABLE, SCRIPT) and value not in ("HOME", "PWD"):
        return [field for text in pieces[0] for field in text.split()]
    texts = []
    for pattern in without_braces(_pattern_of(word)):
        texts += _filled(shell, pattern, pieces)
        if len(texts) >= MAX_CHOICES:
            break
    return texts


def _values(shell: Shell, kind: str, value: Any, stage: Stage) -> list[str]:
    """What one piece of a word may stand for."""
    if kind == VARIABLE:
        return _variable(shell, value)
    if kind == FALLBACK:
        name, fallback = value
        return _variable_or(shell, name, expand(shell, fallback, stage)[:1])
    if kind == SCRIPT:
        return _captured(shell, value)
    if kind == BLOCK:
        shell.variables["_"] = items_fed(stage) or [UNKNOWN]
        shell.run(value, stage)
        return [""]
    return [value]


def _pattern_of(word: Word) -> str:
    """A word's bare text, with a number for each other piece, since braces may span those."""
    return "".join(
        value if kind == BARE and _PIECE not in value else f"{_PIECE}{number}{_END}"
        for number, (kind, value) in enumerate(word)
    )


def _filled(shell: Shell, pattern: str, pieces: list[list[str]]) -> list[str]:
    start, *numbered = pattern.split(_PIECE)
    choices = [[_with_home(shell, start)]]
    for text in numbered:
        number, _, rest = text.partition(_END)
        choices += [pieces[int(number)], [rest]]
    return _joined(choices)


def _joined(pieces: list[list[str]]) -> list[str]:
    return ["".join(choice) for choice in islice(product(*pieces), MAX_CHOICES)]


def read_into(shell: Shell, call: Call) -> None:
    """Do as `read` does. The last variable gets the rest of the line, so it stands for the line."""
    names = call.operands("-d -p -n -t")
    shell.variables.update({name: [UNKNOWN] for name in names})
    stage = call.stage
    while stage.outer and not stage.source and not stage.reads:
        stage = stage.outer
    values = items_fed(call.stage)
    if stage.reads:
        values = _captured(shell, [Command([(BARE, "cat")], [(QUOTED, stage.reads[0])])])
    elif stage.source and not values:
        stage.source.capture = mark(str(len(shell.calls)))
        values = [stage.source.capture]
    if names and values:
        shell.variables[names[-1]] = values


def _variable(shell: Shell, name: str) -> list[str]:
    if name in shell.variables:
        return [value[:MAX_VALUE] for value in shell.variables[name]]
    if name == "PWD":
        return [shell.cwd]
    return [usual_value(name, shell.site) or mark(name)]


def _variable_or(shell: Shell, name: str, fallback: list[str]) -> list[str]:
    """Of two values that it may have, a path is the one to judge."""
    values = _variable(shell, name)
    if values != [mark(name)]:
        return values
    return fallback if "/" in "".join(fallback) else [mark(name) + UNKNOWN]


def _captured(shell: Shell, script: list[Command]) -> list[str]:
    capture = Stage(None, None)
    # PowerShell's parentheses are no subshell, and a loop's variable is set inside them.
    inner = shell if shell.dialect == "powershell" else shell.fork()
    last = inner.run(script, capture)
    capture.capture = mark(str(len(shell.calls)))
    items = printed(last)
    if last and items and last.calls[-1].program == "echo":
        return [" ".join(items)]
    return items or [capture.capture]


def _with_home(shell: Shell, text: str) -> str:
    name, equals, value = text.partition("=")
    if equals and name.isidentifier() and value.startswith("~"):
        return f"{name}={_with_home(shell, value)}"
    if not text.startswith("~"):
        return text
    user = text[1:].replace("\\", "/").partition("/")[0].partition(":")[0]
    home = _variable(shell, "HOME")[0]
    if user.isalnum():
        return f"{home}/../{text[1:]}"
    return text if user else home + text[1:]
