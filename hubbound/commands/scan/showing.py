"""Turn what was found into what is reported: each thing once, and without its secrets."""

from collections.abc import Iterable

from msgspec.structs import replace

from hubbound.artifact.masking import masked, secret_values
from hubbound.artifact.rule import NO_VERSION
from hubbound.commands.scan.entry import Entry
from hubbound.commands.scan.report import FoundHook, FoundProblem
from hubbound.machine import Machine
from hubbound.provider.front_matter import SKILL

_LONGEST = 20_000


class Showing:
    """It also masks the values of the user's secret variables."""

    def __init__(self, machine: Machine) -> None:
        self._secrets = secret_values(machine.env)

    def problems(self, problems: list[FoundProblem], entries: list[Entry]) -> list[FoundProblem]:
        """What several agents find in one file is reported once, for the file's own."""
        sources = [entry.source for entry in entries]
        borrowed = {(each.adapter.name, each.name) for each in sources if each.is_borrowed}
        once: dict[tuple[str, str], FoundProblem] = {}
        for problem in problems:
            key = (problem.file, problem.message)
            if key not in once or (once[key].provider, problem.file) in borrowed:
                once[key] = problem
        return [
            replace(p, message=self._text(p.message), fix=self._text(p.fix)) for p in once.values()
        ]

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
                hooks.append(self._hook(entry))
                owners[key] = hooks[-1]
        return sorted(hooks, key=lambda hook: hook.provider)

    def _hook(self, entry: Entry) -> FoundHook:
        source, receipt = entry.source, entry.receipt
        skill = source.path.parent.name if source.path.name == SKILL else source.path.stem
        return FoundHook(
            provider=source.adapter.name,
            scope=source.loaded.scope,
            file=source.name,
            event=entry.event,
            matcher=self._text(entry.matcher),
            command=self._text(entry.command),
            type=entry.type,
            enabled=not entry.off,
            reason=entry.off,
            condition=self._text(entry.text("if")),
            plugin=source.plugin.name if source.plugin and entry.store is None else "",
            skill=skill if source.loaded.holds == "skills" else "",
            also=[],
            name=receipt.name if receipt else "",
            version=receipt.version if receipt and receipt.version != NO_VERSION else "",
            mode=receipt.mode if receipt else "",
        )

    def _text(self, text: str) -> str:
        if len(text) <= _LONGEST:
            return masked(text, self._secrets)
        start = text[:_LONGEST].rpartition(" ")[0]  # half a secret would not be known
        return f"{self._text(start)} [and {len(text) - len(start):,} more characters]"
