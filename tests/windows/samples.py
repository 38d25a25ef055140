"""What both systems install, so that the results can be compared."""

from tests.world import PROVIDERS

PROJECT = "my proj é"
REASON = "that is forbidden: é日"
GUARD = f"""\
#!/usr/bin/env python3
import json, sys
event = json.load(sys.stdin)
if "forbidden é" in json.dumps(event["tool_input"], ensure_ascii=False):
    print({REASON!r}, file=sys.stderr)
    sys.exit(2)
"""
RECORDER = """\
#!/usr/bin/env python3
import os, sys
with open(os.path.expanduser("~/events.jsonl"), "ab") as file:
    file.write(sys.stdin.buffer.read())
"""
THEIR_CONFIG = '{\r\n\t"model": "é",\r\n\t"hooks": {\r\n\t\t"Stop": []\r\n\t}\r\n}'


def python_artifact(world, name="guard", script=GUARD, **hook):
    if not script.startswith("#!"):
        script = f"#!/usr/bin/env python3\nimport json, os, subprocess, sys, time\n{script}\n"
    return world.artifact(name, script, entrypoint="hook.py", **hook)


def set_up_the_team(world):
    """A guard and two built-ins in nine providers, with a team file and a config of the user's."""
    (world.project / ".git").mkdir()
    world.write(".claude/settings.json", THEIR_CONFIG)
    guard = python_artifact(world, tools=["shell"], on_error="block")
    providers = [f"--provider={provider}" for provider in PROVIDERS]
    world.run("install", guard, "git-context", "format-on-edit", *providers)
    world.run("config", "git-context", "commits=3")


def files_of(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
