"""What keeps an agent from loading the hooks of a TOML config."""

from collections.abc import Iterator

from hubbound.files.text import line_of
from hubbound.provider.checks.demands import flaws_of_entry
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding
from hubbound.provider.formats.lines import BOM
from hubbound.provider.formats.toml_list import parse_entries


def toml_findings(file: ConfigFile, data: bytes) -> list[Finding]:
    """The first flaw of a config, if it has one."""
    flaw = next(_flaws(file, data), None)
    if flaw is None:
        return []
    line, cause = flaw
    where = f"{file.name}, line {line}"
    message = f"{file.adapter.title} loads no hooks from this file: {where}, has {cause}"
    return [Finding(file.adapter.name, "fault", message, "correct or remove that", file=file.path)]


def _flaws(file: ConfigFile, data: bytes) -> Iterator[tuple[int, str]]:
    """Each line that has something which the agent does not take, and what that is."""
    if data.startswith(BOM) and "bom" in file.facts.rejects:
        yield 1, "a BOM"
    document = parse_entries(file, data)
    for index, entry in enumerate(document.entries):
        for cause in flaws_of_entry(file.adapter.config, entry):
            yield line_of(document.text, document.position_of(index)), cause
