"""The agents whose configs are not in `World.config`, played without HubBound's own readers."""

import json
import re
import shlex
import subprocess
import tomllib

from ruamel.yaml import YAML

from tests import bytecode
from tests.world import World, payload, without_code

# Written out, not read from the adapters, so that the tests check those too.
FILES = {
    "antigravity": {"project": ".agents/hooks.json", "user": ".gemini/config/hooks.json"},
    "cline": {"project": ".cline/hooks/PreToolUse.sh", "user": ".cline/hooks/PreToolUse.sh"},
    "droid": {"project": ".factory/hooks.json", "user": ".factory/hooks.json"},
    "goose": {
        "project": ".agents/plugins/hubbound/hooks/hooks.json",
        "user": ".agents/plugins/hubbound-user/hooks/hooks.json",
    },
    "grok": {"project": ".grok/hooks/hubbound.json", "user": ".grok/hooks/hubbound.json"},
    "hermes": {"user": ".hermes/config.yaml"},
    "kimi": {"user": ".kimi-code/config.toml"},
    "kiro": {"project": ".kiro/hooks/hubbound.json", "user": ".kiro/hooks/hubbound.json"},
    "openhands": {"project": ".openhands/hooks.json", "user": ".openhands/hooks.json"},
    "vibe": {"project": ".vibe/hooks.toml", "user": ".vibe/hooks.toml"},
}
SHELL_CALLS = {
    "antigravity": "PreToolUse-run_command",
    "cline": "PreToolUse-run_commands",
    "droid": "PreToolUse-Execute",
    "goose": "PreToolUse-shell",
    "grok": "PreToolUse-run_terminal_command",
    "hermes": "pre_tool_call-terminal",
    "kimi": "PreToolUse-Bash",
    "kiro": "PreToolUse-execute_bash",
    "openhands": "PreToolUse-terminal",
    "vibe": "pre_tool-bash",
}
_ROOTS = {
    "droid": "FACTORY_PROJECT_DIR",
    "grok": "GROK_WORKSPACE_ROOT",
    "openhands": "OPENHANDS_PROJECT_DIR",
}


def file_of(world, provider, scope):
    return (world.home if scope == "user" else world.project) / FILES[provider][scope]


def parsed(path):
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix == ".toml":
        return tomllib.loads(text)
    if path.suffix == ".yaml":
        return YAML(typ="safe", pure=True).load(text)
    return json.loads(text)


def commands(value):
    """Every command at any depth."""
    if isinstance(value, dict) and "command" in value:
        return [value["command"]]
    if isinstance(value, dict):
        return commands(list(value.values()))
    if isinstance(value, list):
        return [command for item in value for command in commands(item)]
    return []


def fire(world, provider, path, native, trigger="pre_action", cwd=None, env=None):
    """Start what a file registers for a trigger, as its agent does."""
    bytecode.seed(world.state)
    if provider == "cline":
        argv = ["sh", str(path)]
    else:
        (command,) = [c for c in commands(parsed(path)) if c.endswith(f" {provider} {trigger}")]
        argv = ["/bin/sh", "-c", command]
    if provider == "hermes":
        argv = shlex.split(re.sub(r"\$\{(\w+)\}", lambda name: world.env[name[1]], command))
    cwd = cwd or world.project
    if provider == "antigravity":
        cwd = path.parent
    env = world.env | (env or {})
    if provider in _ROOTS:
        env[_ROOTS[provider]] = str(cwd)
    stdin = json.dumps(native)
    return subprocess.run(argv, input=stdin, cwd=cwd, env=env, capture_output=True, text=True)


def reason(world, provider, path, command, **options):
    """Why a shell call is stopped, without the line that gives its code."""
    return without_code(heard(world, provider, path, command, **options))


def heard(world, provider, path, command, **options):
    """Why a shell call is stopped, by the rules that were measured. Empty if it goes ahead."""
    text = json.dumps(payload(provider, SHELL_CALLS[provider], world.project))
    done = fire(world, provider, path, json.loads(text.replace("echo hello", command)), **options)
    if provider not in ("antigravity", "cline", "hermes", "vibe"):
        return done.stderr.strip() if done.returncode == 2 else ""
    assert done.returncode == 0, done.stderr
    reply = json.loads(done.stdout or "{}")
    if provider == "cline":
        return reply["context"] if reply.get("overrideInput") == {} else ""
    if provider == "antigravity" and reply != {"decision": "allow"}:
        assert reply.get("decision") == "deny", done
    word = {"antigravity": "deny", "hermes": "block", "vibe": "deny"}[provider]
    return reply["reason"] if reply.get("decision") == word else ""


def guarded_world(root, provider):
    """A project with both guards, and a rule against writing TODO."""
    world = World(root)
    world.run("install", "block-dangerous-commands", "protect-paths", "-p", provider)
    world.run("rule", "no-todo", "--content", "TODO", "--block", "finish it")
    return world
