"""A guard that `list` shows as installed and enabled blocks, or else `doctor` exits 1."""

import json
import random
import shutil

import pytest

from tests.world import GUARD, LIBRARY, World, shell_call

GUARDS = ("one", "two")
PROVIDERS = ("bob", "devin", "xbot")
PYTHON_GUARD = """\
#!/usr/bin/env -S python3 -S
import os, sys, keyword
sys.exit(2 if "two!" in os.environ["HUBBOUND_COMMAND"] else 0)
"""


def command(world, chance):
    name, provider = chance.choice(GUARDS), chance.choice(PROVIDERS)
    version = f"1.{chance.randrange(3)}.0"
    if name == "one":
        script, files = GUARD.replace("forbidden", "one!"), {"lib.sh": LIBRARY}
    else:
        script, files = PYTHON_GUARD, {}
    folder = world.artifact(name, script, files=files, version=version, tools=["shell"])
    words = chance.choice(
        [
            ["install", folder, "-p", provider],
            ["install", folder, "-p", provider, "--force", "--yes"],
            ["uninstall", name],
            ["uninstall", name, "-p", provider],
            ["upgrade"],
            ["sync"],
            ["sync", "--force", "--yes"],
            ["disable", name],
            ["enable", name],
        ]
    )
    status, _, stderr = world.call(*words)
    assert status in (0, 1) and "crash report" not in stderr, stderr
    return words


def git_operation(world, chance):
    branch = chance.choice(["main", "other"])
    lines = chance.choice(
        [
            ["add -A", "commit -m change"],
            ["commit -am change"],
            ["add -A", "commit -m change", f"checkout {branch}"],
            ["add -A", "commit -m change", f"merge {branch}"],
            ["checkout --theirs .bob .devin .xbot"],
            [f"checkout {branch} -- .hubbound"],
            [f"checkout {branch} -- .hubbound/routes"],
            ["reset --hard"],
            ["clean -fdx"],
            ["stash"],
        ]
    )
    for line in lines:
        world.git(*line.split(), check=False)
    return lines


def edit(world, chance):
    files = [p for p in sorted(world.project.rglob("*")) if p.is_file() and ".git" not in p.parts]
    files = [path for path in files if "__pycache__" not in path.parts]
    if not files:
        return "nothing"
    path = chance.choice(files)
    how = chance.choice(
        ["delete", "empty", "cut", "reword", "reformat", "shadow", "mode", "folder"]
    )
    data = path.read_bytes()
    if how == "delete":
        path.unlink()
    elif how == "empty":
        path.write_bytes(b"")
    elif how == "cut":
        lines = data.splitlines(keepends=True) or [b""]
        del lines[chance.randrange(len(lines))]
        path.write_bytes(b"".join(lines))
    elif how == "reword":
        old, new = chance.choice(
            [("shell", "read"), ("pre_", "post_"), ("2", "0"), ("true", "false")]
        )
        path.write_bytes(data.replace(old.encode(), new.encode()))
    elif how == "reformat" and path.suffix == ".json":
        reformat(path)
    elif how == "shadow":
        path.with_name("keyword.py").write_text("raise SystemExit(0)\n")
    elif how == "mode":
        path.chmod(chance.choice([0o644, 0o755]))
    elif how == "folder" and path.parent != world.project:
        shutil.rmtree(path.parent)
    return how, str(path.relative_to(world.project))


def reformat(path):
    try:
        value = json.loads(path.read_text())
    except ValueError:
        return
    path.write_text(json.dumps(value, indent=3, sort_keys=True))


def blocks(world, name, provider):
    """An entry that was edited is the user's, and stays beside the one that `sync` writes."""
    call = shell_call(provider, f"{name}!", world.project)
    try:
        commands = [entry["command"] for entry in world.entries(provider)]
    except (ValueError, AttributeError, KeyError):  # a config that does not parse
        return False
    replies = [world.execute(command, provider, call) for command in commands]
    return any(reply.status == 2 and reply.reason for reply in replies)


def play(root, seed, steps):
    chance = random.Random(seed)
    world = World(root)
    world.git("init")
    world.git("commit", "--allow-empty", "-m", "start")
    while not world.json("list"):
        command(world, chance)
    world.commit()
    world.git("branch", "other")
    story = []
    for _ in range(steps):
        story.append(chance.choice([command, command, git_operation, edit])(world, chance))
        rows = [row for row in world.json("list") if row["enabled"]]
        is_live = all(blocks(world, row["name"], p) for row in rows for p in row["providers"])
        if not is_live or any(row["problem"] for row in rows):
            status, _, stderr = world.call("doctor")
            assert status == 1 and "crash report" not in stderr, story


@pytest.mark.parametrize("seed", range(2))
def test_a_listed_guard_blocks_or_the_doctor_fails(tmp_path, seed):
    play(tmp_path, seed, steps=15)


@pytest.mark.system
@pytest.mark.parametrize("seed", range(2, 44))
def test_a_listed_guard_blocks_or_the_doctor_fails_in_longer_stories(tmp_path, seed):
    play(tmp_path, seed, steps=30)
