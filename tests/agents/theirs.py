"""A hook of the user's own in each agent, written as its manual says. It leaves a file at home."""

import json

_COMMAND = "sh -c 'touch \"$HOME/theirs-ran\"'"
GROUP = {"hooks": [{"type": "command", "command": _COMMAND}]}
_TOUCH = 'writeFileSync(process.env.HOME + "/theirs-ran", "")'
_IMPORT = 'import { writeFileSync } from "node:fs";\n'
_PLUGIN = (
    _IMPORT + f'export const Mine = async () => ({{ "tool.execute.before": () => {_TOUCH} }});'
)
_EXTENSION = _IMPORT + f'export default (pi) => pi.on("tool_call", () => {_TOUCH});'
_WRAPPED = json.dumps({"hooks": {"PreToolUse": [GROUP]}}, indent="\t")
_QUOTED = json.dumps(_COMMAND)
#: The file, in the project or else under the home folder, and its text.
THEIRS = {
    "cline": (".cline/hooks/PreToolUse.sh", f"#!/bin/sh\n{_COMMAND}\n"),
    "droid": (".factory/settings.json", _WRAPPED),
    "goose": (".agents/plugins/mine/hooks/hooks.json", _WRAPPED),
    "grok": (".grok/hooks/hubbound.json", _WRAPPED),
    "hermes": (
        "~/.hermes/config.yaml",
        f"# mine\r\nhooks:\r\n    pre_tool_call:  # first\r\n    - command: {_QUOTED}",
    ),
    "kilo": (".kilo/plugins/mine.js", _PLUGIN),
    "kimi": (
        "~/.kimi-code/config.toml",
        f'# mine\r\n[[hooks]]\r\nevent = "PreToolUse"\r\ncommand = {_QUOTED}  # last',
    ),
    "opencode": (".opencode/plugins/mine.js", _PLUGIN),
    "openhands": (".openhands/hooks.json", json.dumps({"pre_tool_use": [GROUP]})),
    "pi": (".pi/extensions/mine.js", _EXTENSION),
    "vibe": (
        ".vibe/hooks.toml",
        f'hooks = [\n  {{ name = "mine", type = "pre_tool", command = {_QUOTED} }},\n]\n',
    ),
}


def add_their_hook(stage):
    name, text = THEIRS[stage.agent]
    stage.write(name.replace("~", str(stage.home), 1), text)


def has_run(stage):
    """Whether it has run since the last call."""
    marker = stage.home / "theirs-ran"
    found = marker.exists()
    marker.unlink(missing_ok=True)
    return found
