"""Print results, errors and questions. Others' text never reaches the terminal as control codes."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

import click
import msgspec

from hubbound.cli.layout import GAP, laid_out, wrapped
from hubbound.errors import HubBoundError, Problem
from hubbound.machine import Listener, Machine

if TYPE_CHECKING:
    from hubbound.cli.progress import Meter

T = TypeVar("T")
_CONTROLS = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_COLOURS = {
    **dict.fromkeys(("installed", "passed", "pass", "ok"), "green"),
    **dict.fromkeys(("limited", "warning", "ask", "disabled"), "yellow"),
    **dict.fromkeys(("failed", "FAILED", "fault", "error", "block", "damaged"), "red"),
    "skipped": "bright_black",
}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan", "#": "bright_black"}


def _remember(context: click.Context, flag: click.Parameter, given: bool) -> None:
    context.meta[str(flag.name)] = given or context.meta.get(str(flag.name), False)


json_option = click.option(
    "--json",
    is_flag=True,
    expose_value=False,
    callback=_remember,
    help="Print the result as JSON.",
)
verbose_option = click.option(
    "--verbose",
    "-v",
    is_flag=True,
    expose_value=False,
    callback=_remember,
    help="Show every detail, where a summary is usual.",
)


def examples(*lines: str) -> str:
    """The end of a command's help."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


def wants_json() -> bool:
    """Whether `--json` was given."""
    return bool(click.get_current_context().meta.get("json"))


def is_verbose() -> bool:
    """Whether `--verbose` was given."""
    return bool(click.get_current_context().meta.get("verbose"))


def machine() -> Machine:
    """This machine, with the terminal as its listener."""
    here = Machine.current(Terminal())
    if destdir := click.get_current_context().meta.get("destdir"):
        return here.staging(destdir)
    return here


def clean(text: str) -> str:
    """Text with its control characters, line breaks among them, made visible."""
    if text.isprintable():
        return text
    return re.sub(_CONTROLS, lambda match: ascii(match[0])[1:-1], text)


def visible(text: str) -> str:
    """The same for all that cannot be seen, where a reader judges a command by its text."""
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in text)


def width(error: bool = False) -> int:
    """The columns to keep within. A pipe has none unless COLUMNS says so, and gets whole lines."""
    if os.environ.get("COLUMNS", "").isdecimal():
        return int(os.environ["COLUMNS"])
    stream = sys.stderr if error else sys.stdout
    try:
        return os.get_terminal_size(stream.fileno()).columns
    except (OSError, ValueError):
        return 0


def say(text: str = "", colour: str | None = None, error: bool = False) -> None:
    """Print a sentence, over several lines if it does not fit on one."""
    hanging = " " * (len(text) - len(text.lstrip(" ")) + 2)
    for line in wrapped(clean(text), width(error), hanging):
        _emit(_coloured(line, colour), error)


def quote(text: str, indent: str = "    ") -> None:
    """Print somebody's output with its own line breaks and spacing."""
    for line in text.splitlines():
        _emit((indent + clean(re.sub(r"\x1b\[[0-9;]*m", "", line))).rstrip())


def _emit(line: str, error: bool = False) -> None:
    stream = sys.stderr if error else sys.stdout
    encoding = stream.encoding or "utf-8"
    if not encoding.lower().startswith("utf"):
        line = line.replace("→", "->")
    printable = line.encode(encoding, "backslashreplace").decode(encoding)
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        printable = click.unstyle(printable)
    click.echo(printable, err=error)


def table(rows: Iterable[Sequence[str]], indent: str = "") -> None:
    """Print aligned columns. A cell that starts with a status word is coloured."""
    cells = [[clean(cell) for cell in row] for row in rows]
    room = width() and max(width() - len(indent), 1)
    lines = [(indent + GAP.join(map(_painted, line))).rstrip() for line in laid_out(cells, room)]
    if lines:
        _emit("\n".join(lines))


def _painted(cell: str) -> str:
    word, space, rest = cell.partition(" ")
    if word not in _COLOURS:
        return cell
    return click.style(word, fg=_COLOURS[word]) + space + rest


def diff(text: str) -> None:
    """Print a unified diff."""
    if not text:
        return
    for line in text.split("\n"):
        _emit(_coloured(clean(line), _DIFF_COLOURS.get(line[:1])))


def _coloured(line: str, colour: str | None) -> str:
    if not colour:
        return line
    return click.style(line, fg=colour)


def report(result: T, render: Callable[[T], None], ok: bool = True) -> int:
    """Print a result as JSON or for people, and return the exit status."""
    if wants_json():
        print_json(result)
    else:
        render(result)
    return 0 if ok else 1


def print_json(value: object, indent: int | None = 2) -> None:
    """Print a value as ASCII JSON, with every field of every result."""
    _emit(json.dumps(_builtins(value), indent=indent))


def _builtins(value: object) -> object:
    if isinstance(value, msgspec.Struct):
        names = zip(value.__struct_fields__, value.__struct_encode_fields__, strict=True)
        return {key: _builtins(getattr(value, name)) for name, key in names}
    if isinstance(value, dict):
        return {key: _builtins(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_builtins(item) for item in value]
    return value


def problems(found: Iterable[Problem]) -> None:
    """Print problems in files, each with its fix."""
    for problem in found:
        if problem.fatal:
            say(f"  {problem}", error=True)
        else:
            say(f"  warning: {problem}", error=True)
        say(f"    fix: {problem.fix}", error=True)


def fail(error: HubBoundError, as_json: bool) -> None:
    """Print an error: its cause, its problems and the next step."""
    if as_json:
        print_json(
            {"ok": False, "error": error.message, "hint": error.hint, "problems": error.problems}
        )
    say(f"error: {error.message}", "red", error=True)
    problems(error.problems)
    if error.hint:
        say(f"hint: {error.hint}", error=True)


class Terminal(Listener):
    """Asks and shows progress only when a person is there."""

    def __init__(self) -> None:
        self._download: Meter | None = None

    def notify(self, message: str) -> None:
        say(message, error=True)

    def confirm(self, question: str, details: list[str]) -> bool | None:
        if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            return None
        for line in details:
            say(line, error=True)
        return click.confirm(question, default=False, err=True)

    def progress(self, label: str, done: int, total: int) -> None:
        if self._download is None and done < total and sys.stderr.isatty():
            from hubbound.cli.progress import Meter

            self.starting(f"fetching {label}")
            self._download = Meter(clean(label), total, counts_bytes=True)
        if self._download is not None:
            self._download.total = total
            self._download.advance(done - self._download.done)
            if done >= total:
                self._download.stop()
                self._download = None

    def starting(self, label: str) -> None:
        if sys.stderr.isatty():
            say(label, "bright_black", error=True)

    @contextmanager
    def working(self, label: str, steps: int = 0) -> Iterator[Callable[[], None]]:
        if not sys.stderr.isatty():
            yield lambda: None
            return
        from hubbound.cli.progress import Meter

        meter = Meter(clean(label), steps)
        try:
            yield meter.advance
        finally:
            meter.stop()
