"""OpenHands reads one file: the project's if there is one, and else the user's.

Its events are at the root or under "hooks", and each has two spellings that must not both be there.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from hubbound.files.jsontext import Document
from hubbound.provider.catalog import user_folder
from hubbound.provider.checks.strictness import place
from hubbound.provider.config_file import ConfigFile, Share
from hubbound.provider.events import snake_case
from hubbound.provider.finding import Finding
from hubbound.provider.formats.handlers import commands_in, events_path, handlers, readable_config
from hubbound.provider.formats.quirk import Quirk
from hubbound.provider.registration import Registration

_WRAPPER = "hooks"
# It converts what it can, such as "30" and "yes", so a value is judged by its text.
_LOOSE_TYPES = {
    "timeout": ("a whole number", r"\s*[-+]?\d+(_\d+)*(\.0+)?\s*|True|False"),
    "async": ("true or false", r"(?i)[01](\.0)?|true|false|yes|no|on|off|[tfyn]"),
}


class OpenHands(Quirk):
    """See the module's description."""

    def shares(self, config_file: ConfigFile, wanted: list[Registration]) -> Iterator[Share]:
        document = readable_config(config_file.path, config_file.machine)
        file = config_file
        if document.find((_WRAPPER,)):
            file = config_file.with_key(_WRAPPER)
            if any(handlers(document, ())):
                yield Share(config_file, [])  # beside a wrapper, nothing at the root is read
        events = document.get(events_path(file))
        spelt = []
        for entry in wanted:
            if isinstance(events, dict) and snake_case(entry.event) in events:
                entry = replace(entry, event=snake_case(entry.event))
            spelt.append(entry)
        yield Share(file, spelt)

    def findings(
        self, config_file: ConfigFile, before: Document, after: Document
    ) -> Iterator[Finding]:
        events = after.get(events_path(config_file))
        if not isinstance(events, dict):
            return
        flaws = []
        for event in events:
            if event != snake_case(event) and snake_case(event) in events:
                cause = f'{config_file.name} has both "{event}" and "{snake_case(event)}"'
                flaws.append((cause, "merge the two"))
        for handler in handlers(after, events_path(config_file)):
            for key, (kind, pattern) in _LOOSE_TYPES.items():
                if key in handler.value and not re.fullmatch(pattern, str(handler.value[key])):
                    where = place(after, (*handler.path, key))
                    flaws.append((f'{where}: "{key}" is not {kind}', "correct or remove that"))
        for cause, fix in flaws:
            message = f"OpenHands rejects the whole file: {cause}"
            yield Finding(config_file.adapter.name, "fault", message, fix, file=config_file.path)

    def hidden(self, config_file: ConfigFile) -> list[str]:
        if config_file.scope == "user" or os.path.exists(config_file.path):
            return []
        return commands_in(_users_file(config_file), config_file.machine)

    def surroundings(
        self, config_file: ConfigFile, wanted: list[Registration]
    ) -> Iterator[Finding]:
        adapter = config_file.adapter
        machine = config_file.machine
        users = _users_file(config_file)
        if config_file.scope != "user" and commands_in(users, machine):
            message = (
                f"in this project OpenHands runs none of the hooks in {machine.show(users)}, "
                f"because {config_file.name} is there"
            )
            yield Finding(adapter.name, "note", message, "add those that you need to the project")
        if config_file.scope != "user" or machine.project is None:
            return
        projects = machine.project / adapter.scopes["project"].file
        if os.path.exists(projects) and projects != users:
            message = f"in this project OpenHands reads only {machine.show(projects)}"
            fix = "install with --scope project too, if you have not"
            yield Finding(adapter.name, "waiting", message, fix)


def _users_file(config_file: ConfigFile) -> Path:
    adapter = config_file.adapter
    return user_folder(adapter, config_file.machine) / adapter.scopes["user"].file
