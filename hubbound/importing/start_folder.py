"""Whether a hook needs the folder that its handler starts it in."""

import os
from pathlib import Path

from hubbound.importing.agent_config import AgentConfig
from hubbound.importing.computed_names import globs_in
from hubbound.importing.remarks import Remarks
from hubbound.importing.script_text import bare_words
from hubbound.importing.scripts import Reference
from hubbound.importing.shell_command import Command


def with_its_folder(
    command: Command, scripts: list[Reference], code: str, config: AgentConfig, remarks: Remarks
) -> Command:
    """A command that does without its folder, if it went there only to find its script."""
    if not command.folder or command.folder.startswith("~/"):
        return command
    folder = Path(os.path.normpath((config.roots.start or config.roots.top) / command.folder))
    own = {script.path.name for script in scripts if script.path.parent == folder}
    starts = f"it starts in {command.folder}"
    if not own:
        remarks.notes.append(f"{starts}, and fails where that folder is missing")
    elif globs_in(code) or "/*" in code or bare_words(code) & {"..", *os.listdir(folder)} - own:
        remarks.losses.append(f"{starts} and may use files from there, so it fails without it")
    else:
        remarks.notes.append(f"{starts}, or in the project root where that folder is missing")
        return command._replace(needs_folder=False)
    return command
