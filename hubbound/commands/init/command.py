"""`hubbound init`: make a folder with a working artifact."""

from pathlib import Path

from msgspec.structs import replace

from hubbound.artifact.requires import unmet
from hubbound.commands.init.scaffold import TYPESCRIPT_NODE, USUAL_LANGUAGE, Language, scaffold
from hubbound.commands.new_folders import Created, create_folders
from hubbound.machine import Machine


def init(
    name: str | Path,
    *,
    trigger: str = "pre_action",
    language: Language = USUAL_LANGUAGE,
    machine: Machine | None = None,
) -> Created:
    """Make a folder with a working artifact and its test cases."""
    machine = machine or Machine.current()
    folder = machine.path(name)
    files = scaffold(folder.name, trigger.lower().replace("-", "_"), language)
    (created,) = create_folders({folder: files}, machine)
    if language == "typescript":
        lacking = unmet({"node": TYPESCRIPT_NODE}, machine)
        return replace(created, caveats=[f"it {need}" for need in lacking])
    return created
