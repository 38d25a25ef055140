"""Ask the two guards in this process. Every command is text for a parser: none is ever run."""

import importlib
import sys

import hubbound  # noqa: F401 (with this, a guard looks for no part in a store)
from tests.world import REPO

# For good, since the guards import most of their modules late.
sys.path += [
    str(REPO / "artifacts" / name) for name in ("block-dangerous-commands", "protect-paths")
]
GUARDS = [importlib.import_module(name) for name in ("guard", "protect")]


def shell_rules(command, project, shell="sh", cwd=None, **options):
    """The rule that each objecting guard names for a command."""
    event = {
        "tool_kind": "shell",
        "tool_input": {"command": command},
        "shell": shell,
        "project_dir": str(project),
        "cwd": str(cwd or project),
        "options": options,
    }
    return [reply["rule"] for guard in GUARDS if (reply := guard.judge(event))]


def tool_rule(kind, path, project, **options):
    """The rule that protect-paths names for a file tool's call, or nothing."""
    event = {"tool_kind": kind, "paths": [str(path)], "project_dir": str(project)}
    return GUARDS[1].judge({**event, "options": options}).get("rule", "")
