"""Made-up secrets, and ways to see what git would get."""

import json

from tests.world import payload

TOKEN = "ghp_" + "a1B2" * 9
WEBHOOK = "https://discord.com/api/webhooks/123456789012345678/" + "aB3dE5fG7h" * 6


def staged_with(world, text):
    """The files that would be committed with some text in them."""
    world.git("init")
    world.git("add", "-A")
    return world.git("grep", "--cached", "-lF", "-e", text, check=False).splitlines()


def kept_by_hubbound(world):
    """All the text in the state folder, apart from bytecode."""
    files = [path for path in world.state.rglob("*") if "bytecode" not in path.parts]
    return "".join(path.read_text(errors="replace") for path in files if path.is_file())


def with_manifest(folder, **keys):
    manifest = folder / "hubbound.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), **keys}))
    return folder


def in_project(world, folder):
    """Move an artifact's folder into the project."""
    target = world.project / "hooks/guard"
    target.parent.mkdir(parents=True, exist_ok=True)
    return folder.rename(target)


def programs(world, *names, folder=None):
    """Stand-ins that note their name and their folder."""
    for name in names:
        script = f'#!/bin/sh\necho "{name} ${{PWD##*/}}" >> "$HOME/ran"\n'
        world.write((folder or world.bin) / name, script, 0o755)


def ran(world):
    path = world.home / "ran"
    lines = path.read_text().splitlines() if path.exists() else []
    path.unlink(missing_ok=True)
    return lines


def after_writing(world, path, **options):
    call = payload("claude", "PostToolUse-Write", world.project)
    call["tool_input"]["file_path"] = str(world.write(path, "x"))
    return world.fire("claude", call, "post_action", **options)


def at_a_stop(world, folder=None, **options):
    stop = {**payload("claude", "Stop", folder or world.project), "stop_hook_active": False}
    return world.fire("claude", stop, "agent_stop", **options)
