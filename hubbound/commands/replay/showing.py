"""What is shown of a call, and of a guard's words about it."""

import json
import re
from functools import cached_property
from pathlib import Path

from hubbound.artifact.masking import MASK, masked, secret_values
from hubbound.machine import Machine
from hubbound.runtime.event.neutral import command_of
from hubbound.runtime.guards import values
from hubbound.runtime.guards.credentials import name_patterns
from hubbound.runtime.shell.calls import Site
from hubbound.runtime.shell.wildcards import fits_any
from hubbound.simulate.payloads import Json

MAX_SHOWN = 500
# A secret that starts in what is shown must be seen whole to be known.
_MAX_SEARCHED = 20_000

_WRITES = r">(?!&| ?/dev/)|\btee\b|\bsed\b[^\n]* -i|(?i:(?:set|add)-content|out-file)"
# What a command may put into a file: a here-document, what it prints, or a value.
_WRITTEN = (
    r"(<<<|<<[^\n]*\n)(?s:.*)",
    r"(\b(?:echo|printf) )(?:\"(?:\\.|[^\"\\])*\"?|'[^']*'?|\\.| (?![>|;&])|[^\s>|;&\"'])*",
    r"(\w ?=|(?i:-value) )(?:\"[^\"]*\"|'[^']*'|[^\s\"';|&>]+)",
)


class Showing:
    """It also masks the values in the project's secret files and in the user's variables."""

    def __init__(self, project: Path, machine: Machine) -> None:
        self.project = project
        self.machine = machine

    def call(self, event: Json) -> str:
        """A command, a tool with its files, or else a tool with its arguments."""
        if command := command_of(event):
            return self.text(_without_writes(command[:_MAX_SEARCHED]))
        paths = [self.machine.show(Path(path)) for path in event.get("paths", ())]
        if event["tool_kind"] in ("read", "write"):  # never the text of a file
            return self.text(" ".join([event["tool_name"], *paths]))
        return self.text(f"{event['tool_name']} {_as_text(event['tool_input'])}")

    def said_of(self, event: Json, words: str) -> str:
        """A guard's words, or nothing if the call has a secret.

        They may quote it cut short or respelt, and then no mask would find it.
        """
        text = (command_of(event) or _as_text(event["tool_input"]))[:_MAX_SEARCHED]
        return self.text(words) if masked(_without_writes(text), self._secrets) == text else ""

    def text(self, text: str) -> str:
        """Any text, masked and not too long."""
        shown = masked(text[:_MAX_SEARCHED], self._secrets)
        return shown[:MAX_SHOWN] + "..." * (len(shown) > MAX_SHOWN)

    @cached_property
    def _secrets(self) -> list[str]:
        in_files = values.secret_values(Site(self.project.as_posix()))
        found = secret_values(self.machine.env).union(in_files)
        return [secret for secret in found if secret not in str(self.project)]


def _without_writes(command: str) -> str:
    """Whatever goes into a secret file is a secret, under any name."""
    names = {word.rpartition("/")[2] for word in re.findall(r"[\w./-]+", command.lower())}
    secret_files = " ".join(name_patterns())
    if re.search(_WRITES, command) and any(fits_any(name, secret_files) for name in names):
        for pattern in _WRITTEN:
            command = re.sub(pattern, rf"\1{MASK}", command)
    return command


def _as_text(arguments: Json) -> str:
    return json.dumps(arguments, ensure_ascii=False)
