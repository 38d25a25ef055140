"""Turn a word into the arguments that it stands for: variables, captures, braces and the tilde."""

from __future__ import annotations

from itertools import islice, product

from .calls import UNKNOWN, Stage, mark
from .outputs import items_fed, printed
from .places import usual_value
from .syntax import BARE, BLOCK, FALLBACK, QUOTED, SCRIPT, VARIABLE, Command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Call
    from .syntax import Word
    from .walk import Shell

# Braces and loops multiply, and a variable can double at each step.
MAX_CHOICES = 1000
MAX_VALUE = 1_000_000


def expand(shell: Shell, word: Word, stage: Stage) -> list[str]:
    """Every argument that a word may become."""
    pieces: list[list[str]] = []
    for at, (kind, value) in enumerate(word):
        if kind == VARIABLE:
            pieces.append(_variable(shell, value))
        elif kind == FALLBACK:
            pieces.append(_variable_or(shell, value[0], expand(shell, value[1], stage)[:1]))
        elif kind == SCRIPT:
            pieces.append(_captured(shell, value))
        elif kind == BLOCK:
            shell.variables["_"] = items_fed(stage) or [UNKNOWN]
            shell.run(value, stage)
        elif kind == BARE and shell.dialect == "sh":
            choices = without_braces(value)
            if at == 0:
                choices = [_with_home(shell, text) for text in choices]
            pieces.append(choices)
        else:
            pieces.append([value])
    if shell.dialect == "sh" and len(word) == 1 and word[0][0] in (VARIABLE, SCRIPT):
        is_path = word[0][1] in ("HOME", "PWD")
        return pieces[0] if is_path else [piece for text in pieces[0] for piece in text.split()]
    texts = ["".join(choice) for choice in islice(product(*pieces), MAX_CHOICES)]
    if shell.dialect == "powershell":
        return [_with_home(shell, text) for text in texts]
    return texts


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


def without_braces(text: str) -> list[str]:
    """What `a{b,c}` stands for."""
    done: list[str] = []
    waiting = [text]
    while waiting and len(done) < MAX_CHOICES:
        text = waiting.pop()
        head, closer, tail = text.partition("}")
        head, opener, inside = head.rpartition("{")
        if opener and closer and "," in inside:
            waiting += [head + choice + tail for choice in reversed(inside.split(","))]
        else:
            done.append(text)
    return done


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
