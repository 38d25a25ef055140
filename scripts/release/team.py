"""A second project for a pinned release, with what a team stores beyond a plain install."""

import json
from pathlib import Path

GUARD = "#!/bin/sh\ncase $HUBBOUND_COMMAND in *forbidden*) exit 2 ;; *crash*) exit 1 ;; esac\n"
#: These run in the team's project. Each artifact's source is in its folder `hooks`.
STORING = [
    "install ./hooks/silent ./hooks/lenient ./hooks/warden --provider bob",
    "config silent password=not-the-real-1",
    "config lenient --mode observe",
    "install block-dangerous-commands --provider devin --set off+=db",
    "disable block-dangerous-commands --for 30m",
    "pack hooks/lenient --output ..",
    "publish hooks/lenient",
    "export ./hooks/silent --output ../exported",
    "install ../guard --provider all --scope system --destdir ../tree",
]


def write_sources(project: Path) -> None:
    """A guard that leaves `on_error` out, one that states `allow`, and a plugin."""
    hook = {"trigger": "pre_action", "hook_category": "command", "entrypoint": "hook.sh"}
    silent = {
        "name": "silent",
        "version": "1.0.0",
        "options": {"password": {"type": "string", "default": ""}},
        "content": hook,
        "files": ["hook.sh", ".gitignore"],
    }
    lenient = {
        "name": "lenient",
        "version": "1.0.0",
        "content": {**hook, "on_error": "allow"},
        "files": ["hook.sh"],
    }
    handler = {"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/hook.sh"}
    warden = {"name": "warden", "hooks": {"PreToolUse": [{"hooks": [handler]}]}}
    files = {
        "silent/hubbound.json": json.dumps(silent),
        "silent/hook.sh": GUARD,
        "silent/.gitignore": "*.log\n",
        "lenient/hubbound.json": json.dumps(lenient),
        "lenient/hook.sh": GUARD,
        "warden/.claude-plugin/plugin.json": json.dumps(warden),
        "warden/hook.sh": GUARD,
    }
    (project / ".git").mkdir(parents=True)
    for name, text in files.items():
        path = project / "hooks" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
