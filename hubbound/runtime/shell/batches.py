"""Follow the programs that run a command on many files: find, fd, xargs and parallel."""

from __future__ import annotations

from .calls import UNKNOWN, after_options
from .outputs import found, items_fed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Call
    from .state import Shell

_XARGS_VALUED = "-I -J -n -P -L -d -a -E -s -j --max-args --max-procs --delimiter --jobs"
_FIND_EXECUTING = ("-exec", "-execdir", "-ok", "-okdir")
_FD_EXECUTING = ("-x", "-X", "--exec", "--exec-batch")
MAX_ITEMS = 100


def enter_batch(shell: Shell, call: Call) -> None:
    """Start the command with the files that it would get."""
    if call.program in ("xargs", "parallel"):
        _xargs(shell, call)
        return
    if "-delete" in call.args:
        shell.start(["rm", "--", *found(call)], call.stage)
    executing = _FIND_EXECUTING if call.program == "find" else _FD_EXECUTING
    for at, word in enumerate(call.args):
        if word in executing:
            rest = call.args[at + 1 :]
            end = next((n for n, each in enumerate(rest) if each in (";", "+")), len(rest))
            _start(shell, call, rest[:end], "{}", found(call))


def _xargs(shell: Shell, call: Call) -> None:
    words = after_options(call.args, _XARGS_VALUED)
    own = call.args[: len(call.args) - len(words)]
    items = items_fed(call.stage)
    if ":::" in words:
        at = words.index(":::")
        words, items = words[:at], words[at + 1 :]
    items = [piece for item in items for piece in _pieces(item)]
    placeholder = "{}"
    for option, value in zip(own, [*own[1:], ""]):
        if option.startswith(("-I", "-J")):
            placeholder = option[2:] or value
    if words:
        _start(shell, call, words, placeholder, items or [UNKNOWN])


def _pieces(item: str) -> list[str]:
    if "*" in item:
        return [item]
    return item.split()


def _start(shell: Shell, call: Call, words: list[str], placeholder: str, items: list[str]) -> None:
    if not any(placeholder in word for word in words):
        if call.program != "find":
            words = words + items
        shell.start(words, call.stage)
        return
    for item in items[:MAX_ITEMS]:
        shell.start([word.replace(placeholder, item) for word in words], call.stage)
