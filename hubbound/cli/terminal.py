"""Print results, errors and questions. Others' text never reaches the terminal as control codes."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

import click
import msgspec

from hubbound.errors import HubBoundError, Problem
from hubbound.machine import Listener, Machine

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")
_CONTROLS = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_COLOURS = {
    "green": ("installed", "passed", "pass", "ok"),
    "yellow": ("limited", "warning", "ask", "disabled"),
    "red": ("failed", "FAILED", "fault", "error", "block", "damaged"),
    "bright_black": ("skipped",),
}


def _remember_json(context: click.Context, _: click.Parameter, given: bool) -> None:
    context.meta["json"] = given or context.meta.get("json", False)


json_option = click.option(
    "--json",
    is_flag=True,
    expose_value=False,
    callback=_remember_json,
    help="Print the result as JSON.",
)


def examples(*lines: str) -> str:
    """The end of a command's help."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


def wants_json() -> bool:
    """Whether `--json` was given."""
    return bool(click.get_current_context().meta.get("json"))


def machine() -> Machine:
    """This machine, with the terminal as its listener."""
    return Machine.current(Terminal())


def clean(text: str) -> str:
    """Text with its control characters, line breaks among them, made visible."""
    return text if text.isprintable() else re.sub(_CONTROLS, lambda m: ascii(m[0])[1:-1], text)


def say(text: str = "", colour: str | None = None, error: bool = False) -> None:
    """Print one line."""
    _emit(click.style(clean(text), fg=colour) if colour else clean(text), error)


def _emit(line: str, error: bool = False) -> None:
    encoding = (sys.stderr if error else sys.stdout).encoding or "utf-8"
    printable = line.encode(encoding, "backslashreplace").decode(encoding)
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    click.echo(printable, err=error, color=False if is_plain else None)


def table(rows: Iterable[Sequence[str]], indent: str = "") -> None:
    """Print aligned columns. A cell that starts with a status word is coloured."""
    cells = [[clean(cell) for cell in row] for row in rows]
    columns = range(max(map(len, cells), default=0))
    widths = [max((len(row[i]) for row in cells if i < len(row) - 1), default=0) for i in columns]
    lines = []
    for row in cells:
        padded = [
            _painted(cell) + " " * (w - len(cell)) for cell, w in zip(row, widths, strict=False)
        ]
        lines.append((indent + "  ".join(padded)).rstrip())
    if lines:
        _emit("\n".join(lines))


def _painted(cell: str) -> str:
    word, space, rest = cell.partition(" ")
    colour = next((colour for colour, words in _COLOURS.items() if word in words), None)
    return click.style(word, fg=colour) + space + rest if colour else cell


def diff(text: str) -> None:
    """Print a unified diff."""
    for line in text.split("\n") if text else ():
        say(line, {"+": "green", "-": "red", "@": "cyan", "#": "bright_black"}.get(line[:1]))


def report(result: T, render: Callable[[T], None], ok: bool = True) -> int:
    """Print a result as JSON or for people, and return the exit status."""
    if wants_json():
        print_json(result)
    else:
        render(result)
    return 0 if ok else 1


def print_json(value: object, indent: int | None = 2) -> None:
    """Print a value as ASCII JSON, with every field of every result."""
    import json

    _emit(json.dumps(_builtins(value), indent=indent))


def _builtins(value: object) -> object:
    if isinstance(value, msgspec.Struct):
        names = zip(value.__struct_fields__, value.__struct_encode_fields__, strict=True)
        return {key: _builtins(getattr(value, name)) for name, key in names}
    if isinstance(value, dict):
        return {key: _builtins(item) for key, item in value.items()}
    return list(map(_builtins, value)) if isinstance(value, list | tuple) else value


def problems(found: Iterable[Problem]) -> None:
    """Print problems in files, each with its fix."""
    for problem in found:
        say(f"  {'' if problem.fatal else 'warning: '}{problem}", error=True)
        say(f"    fix: {problem.fix}", error=True)


def fail(error: HubBoundError, as_json: bool) -> None:
    """Print an error: its cause, its problems and the next step."""
    if as_json:
        print_json(
            {"ok": False, "error": error.message, "hint": error.hint, "problems": error.problems}
        )
    say(f"error: {error.message}", "red", error=True)
    problems(error.problems)
    say(f"hint: {error.hint}", error=True)


class Terminal(Listener):
    """Asks and shows progress only when a person is there."""

    def __init__(self) -> None:
        self._bar: Progress | None = None

    def notify(self, message: str) -> None:
        say(message, error=True)

    def confirm(self, question: str, details: list[str]) -> bool | None:
        if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            return None
        for line in details:
            say(line, error=True)
        return click.confirm(question, default=False, err=True)

    def progress(self, label: str, done: int, total: int) -> None:
        if self._bar is None and done < total and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

            columns = (
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                DownloadColumn(),
            )
            self._bar = Progress(*columns, console=Console(stderr=True), transient=True)
            self._bar.add_task(clean(label), total=total)
            self._bar.start()
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], completed=done, total=total)
            if done >= total:
                self._bar.stop()
                self._bar = None
