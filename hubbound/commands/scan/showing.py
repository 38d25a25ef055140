"""Turn what was found into what is reported: each thing once, and without its secrets."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import TypeVar

from msgspec.structs import asdict, replace

from hubbound.artifact.masking import masked, secret_values
from hubbound.artifact.rule import NO_VERSION
from hubbound.commands.scan.configs import texts_at
from hubbound.commands.scan.entry import Entry
from hubbound.commands.scan.report import FoundHook, FoundProblem
from hubbound.machine import Machine
from hubbound.provider.front_matter import SKILL

_LONGEST = 20_000
# A config must not be able to hide its own command by calling that a secret.
_TOKEN = r"(?=.*\d)[\w+=-]{8,}"
_MOST_TOKENS = 200
_Found = TypeVar("_Found", FoundHook, FoundProblem)


class Showing:
    """It also masks the values of secret variables, the user's and those that a config sets."""

    def __init__(
        self, machine: Machine, environments: list[dict[str, str]], entries: list[Entry]
    ) -> None:
        own = (texts_at(each.handler.value, key) for each in entries for key in ("env", "headers"))
        secrets = (secret for each in chain(environments, own) for secret in secret_values(each))
        tokens = [secret for secret in dict.fromkeys(secrets) if re.fullmatch(_TOKEN, secret)]
        self._secrets = [*secret_values(machine.env), *tokens[:_MOST_TOKENS]]
        self._shown: dict[str, str] = {}

    def imports(self, commands: Iterable[str]) -> list[str]:
        """A command with a mask in it would not work."""
        return [each for each in dict.fromkeys(commands) if each and self._text(each) == each]

    def problems(self, problems: list[FoundProblem], entries: list[Entry]) -> list[FoundProblem]:
        """What several agents find in one file is reported once, for the file's own."""
        sources = [entry.source for entry in entries]
        borrowed = {(each.adapter.name, each.name) for each in sources if each.is_borrowed}
        once: dict[tuple[str, str], FoundProblem] = {}
        for problem in problems:
            key = (problem.file, problem.message)
            if key not in once or (once[key].provider, problem.file) in borrowed:
                once[key] = problem
        return [self._masked(problem) for problem in once.values()]

    def hooks(self, entries: Iterable[Entry]) -> list[FoundHook]:
        """A hook in a file that several agents read is listed once, for the file's own."""
        hooks = []
        owners: dict[tuple[object, ...], FoundHook] = {}
        for entry in sorted(entries, key=lambda each: each.source.is_borrowed):
            source = entry.source
            key = (source.path, entry.event, entry.handler.path, entry.command)
            if source.is_borrowed and entry.off:
                continue
            if source.is_borrowed and key in owners and owners[key].enabled:
                owners[key].also.append(source.adapter.name)
            else:
                hooks.append(self._masked(_hook(entry)))
                owners[key] = hooks[-1]
        return sorted(hooks, key=lambda hook: hook.provider)

    def _masked(self, found: _Found) -> _Found:
        """Any text may come from a config, even a file's name or an event's."""
        texts = {key: value for key, value in asdict(found).items() if isinstance(value, str)}
        return replace(found, **{key: self._text(text) for key, text in texts.items()})

    def _text(self, text: str) -> str:
        if len(text) > _LONGEST:
            start = text[:_LONGEST].rpartition(" ")[0]  # half a secret would not be known
            return f"{self._text(start)} [and {len(text) - len(start):,} more characters]"
        if text not in self._shown:
            self._shown[text] = masked(text, [each for each in self._secrets if each in text])
        return self._shown[text]


def _hook(entry: Entry) -> FoundHook:
    source, receipt = entry.source, entry.receipt
    skill = source.path.parent.name if source.path.name == SKILL else source.path.stem
    return FoundHook(
        provider=source.adapter.name,
        scope=source.loaded.scope,
        file=source.name,
        event=entry.event,
        matcher=entry.matcher,
        command=entry.command,
        type=entry.type,
        enabled=not entry.off,
        reason=entry.off,
        condition=entry.text("if"),
        plugin=source.plugin.name if source.plugin and entry.store is None else "",
        skill=skill if source.loaded.holds == "skills" else "",
        also=[],
        name=receipt.name if receipt else "",
        version=receipt.version if receipt and receipt.version != NO_VERSION else "",
        mode=receipt.mode if receipt else "",
    )
