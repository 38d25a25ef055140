"""What keeps an agent from loading a YAML config."""

from hubbound.files.text import decode_strictly
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding
from hubbound.provider.formats.yaml_parsing import load


def yaml_findings(file: ConfigFile, data: bytes) -> list[Finding]:
    """The first value of a config that a safe loader refuses, if it has one."""
    flaw = load(decode_strictly(data, file.name), file.name).flaw
    if flaw is None:
        return []
    line, cause = flaw
    message = f"{file.adapter.title} rejects the whole file: {file.name}, line {line}: {cause}"
    fix = "put that value in quotes, or remove it"
    return [Finding(file.adapter.name, "fault", message, fix, file=file.path)]
