"""A scratch home with transcripts, and what is read from them."""

import json

from hubbound.machine import Machine
from hubbound.provider.catalog import Catalog
from hubbound.provider.runtime_table import runtime_table
from hubbound.runtime.event.neutral import neutral_event
from hubbound.transcripts.call import Call, Unread
from hubbound.transcripts.reading import calls_of
from tests.transcripts.writers import WRITERS, shell


class Past:
    def __init__(self, root, agent):
        self.root, self.agent = root.resolve(), agent
        self.home, self.project = self.root / "home", self.root / "l'été app"
        self.project.mkdir()
        self.adapter = Catalog({})[agent]
        self.machine = Machine.scratch(self.home, self.project)

    def session(self, *calls, folder=None, name="one"):
        """Record some calls, of which a text is a command."""
        calls = [self.shell(each) if isinstance(each, str) else each for each in calls]
        return WRITERS[self.agent](self.home, folder or self.project, calls, name)

    def shell(self, command, **more):
        return shell(self.agent, command, **more)

    def found(self, since=0, folders=None):
        return calls_of(self.adapter, self.machine, folders or [self.project], since)

    def calls(self, **search):
        return [each for each in self.found(**search) if isinstance(each, Call)]

    def unread(self):
        return [each for each in self.found() if isinstance(each, Unread)]

    def events(self, **search):
        table, project = runtime_table(self.adapter), str(self.project)
        payloads = [call.payload for call in self.calls(**search)]
        return [neutral_event(table, "pre_action", each, project, each["cwd"]) for each in payloads]

    def commands(self, **search):
        return [event["tool_input"].get("command") for event in self.events(**search)]


def append(path, *lines):
    """Add records, or bytes as they are."""
    with open(path, "ab") as file:
        for line in lines:
            file.write(line if isinstance(line, bytes) else json.dumps(line).encode() + b"\n")
