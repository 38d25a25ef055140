"""What is shown of a call, and of a guard's words about it."""

import json
from functools import cached_property
from pathlib import Path

from hubbound.artifact.masking import masked, secret_values
from hubbound.machine import Machine
from hubbound.runtime.event.neutral import command_of
from hubbound.runtime.guards import values
from hubbound.runtime.shell.calls import Site
from hubbound.simulate.payloads import Json

MAX_SHOWN = 500
# A secret that starts in what is shown must be seen whole to be known.
_MAX_SEARCHED = 20_000


class Showing:
    """It also masks the values in the project's secret files and in the user's variables."""

    def __init__(self, project: Path, machine: Machine) -> None:
        self.project = project
        self.machine = machine

    def call(self, event: Json) -> str:
        """A command, a tool with its files, or else a tool with its arguments."""
        if command := command_of(event):
            return self.text(command)
        paths = [self.machine.show(Path(path)) for path in event.get("paths", ())]
        if event["tool_kind"] in ("read", "write"):  # never the text of a file
            return self.text(" ".join([event["tool_name"], *paths]))
        return self.text(f"{event['tool_name']} {_as_text(event['tool_input'])}")

    def said_of(self, event: Json, words: str) -> str:
        """A guard's words, or nothing if the call has a secret.

        They may quote it cut short or respelt, and then no mask would find it.
        """
        text = (command_of(event) or _as_text(event["tool_input"]))[:_MAX_SEARCHED]
        return self.text(words) if masked(text, self._secrets) == text else ""

    def text(self, text: str) -> str:
        """Any text, masked and not too long."""
        shown = masked(text[:_MAX_SEARCHED], self._secrets)
        return shown[:MAX_SHOWN] + "..." * (len(shown) > MAX_SHOWN)

    @cached_property
    def _secrets(self) -> list[str]:
        in_files = values.secret_values(Site(self.project.as_posix()))
        found = secret_values(self.machine.env).union(in_files)
        return [secret for secret in found if secret not in str(self.project)]


def _as_text(arguments: Json) -> str:
    return json.dumps(arguments, ensure_ascii=False)
