"""Configs as people write them, and what `scan` says of them."""

import json

CLAUDE = ".claude/settings.json"


def group(command, matcher=None, **keys):
    handlers = {"hooks": [{"type": "command", "command": command, **keys}]}
    return handlers if matcher is None else {"matcher": matcher, **handlers}


def grouped(*groups, event="PreToolUse", **settings):
    """A config in Claude Code's layout. A text stands for a group with that command."""
    groups = [group(each) if isinstance(each, str) else each for each in groups]
    return json.dumps({"hooks": {event: groups}, **settings}, indent=2)


def at_root(command, event="PreToolUse"):
    return json.dumps({event: [group(command)]})


def flat(command, event="preToolUse", key="command", **keys):
    return json.dumps({"version": 1, "hooks": {event: [{key: command, **keys}]}})


def in_toml(command, event="PreToolUse"):
    table = f"hooks.{event}"
    return f"[[{table}]]\n[[{table}.hooks]]\ntype = 'command'\ncommand = '{command}'\n"


def front_matter(command, name="deploy"):
    return (
        f"---\nname: {name}\ndescription: Use it: to deploy\nhooks:\n  PreToolUse:\n"
        f"    - hooks:\n        - type: command\n          command: {command}\n---\nText.\n"
    )


def write(world, name, content, mode=None):
    """Write a file of the project, or with ~/ one of the home folder."""
    return world.write(world.home / name[2:] if name.startswith("~/") else name, content, mode)


def scan(world, *arguments, **options):
    """The result, whose `ok` and exit status must follow from its problems."""
    status, stdout, stderr = world.call("scan", *arguments, "--json", **options)
    found = json.loads(stdout)
    assert "hooks" in found and not stderr, stdout + stderr
    assert (status, found["ok"]) == ((1, False) if found["problems"] else (0, True))
    return found


def kinds(world, *arguments, **options):
    return [problem["kind"] for problem in scan(world, *arguments, **options)["problems"]]


def running(found):
    return [hook["command"] for hook in found["hooks"] if hook["enabled"]]
