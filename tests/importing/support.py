"""Hook configs and a Claude plugin, as their authors write them."""

import json

PLUGIN_GUARD = """\
#!/bin/sh
. "$CLAUDE_PLUGIN_ROOT/lib/words.sh"
echo "$WORD $1 ${CLAUDE_PLUGIN_OPTION_TAGS-unset} ${CLAUDE_PLUGIN_OPTION_LOUD-unset}" >&2; exit 2
"""
FIELDS = {
    "level": {"type": "string", "default": "low", "options": ["low", "high"], "title": "Level"},
    "tags": {"type": "string", "multiple": True},
    "loud": {"type": "boolean"},
    "token": {"type": "string", "sensitive": True, "required": True},
}


def settings(world, path=".claude/settings.json", **events):
    """Write a config. Each event is given as a list of (matcher, handler) pairs."""
    hooks = {}
    for event, handlers in events.items():
        hooks[event] = [
            {"matcher": matcher, "hooks": [{"type": "command", **handler}]}
            for matcher, handler in handlers
        ]
    return world.write(path, json.dumps({"hooks": hooks}))


def manifest_of(world, name):
    return json.loads((world.project / name / "hubbound.json").read_text())


def plugin(world, word="no", **manifest):
    folder = world.root / "My Plugin"
    guard = {"command": "${CLAUDE_PLUGIN_ROOT}/guard.sh", "args": ["${user_config.level}"]}
    hooks = {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", **guard}]}]}
    values = {"name": "warden", "hooks": hooks, "userConfig": FIELDS, **manifest}
    world.write(folder / ".claude-plugin/plugin.json", json.dumps(values))
    world.write(folder / "guard.sh", PLUGIN_GUARD)
    world.write(folder / "lib/words.sh", f"WORD={word}\n")
    world.write(folder / "skills/review/SKILL.md", "")
    world.write(folder / ".mcp.json", "{}")
    return folder
