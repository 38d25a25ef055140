"""The dispatcher's parts on Windows: lost, and replaced while events run. No command is run."""

import json
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.migrate.stored import PINNED
from tests.next_release import NextRelease
from tests.windows.world import WindowsWorld
from tests.world import Reply, shell_call

GUARD = "block-dangerous-commands"
FORCE_PUSH = "git push --force"
THEIR_GUARD = """\
#!/usr/bin/env python3
import sys
if "theirs" in sys.stdin.read():
    print("not theirs", file=sys.stderr)
    sys.exit(2)
"""
# What run.cmd has Python do, but with a dispatcher that was read earlier.
START = (
    "import sys; text = open(sys.argv.pop(), 'rb').read(); "
    "exec(text.partition(b'\\n### module ')[0]); start_on_windows(text)"
)


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    return NextRelease(tmp_path_factory.mktemp("later"))


def install_both(world):
    theirs = world.artifact(
        "theirs", THEIR_GUARD, entrypoint="hook.py", protocol="claude", on_error="block"
    )
    world.run("install", GUARD, theirs, "-p", "bob")


def store_of_0_2(root):
    """The pinned team's store, with the guard moved from Devin to Bob and no other hook on."""
    world = WindowsWorld(root, project="team")
    with tarfile.open(PINNED / "0.2.0/stored.tar.gz") as tar:
        for entry in tar:
            if entry.name.startswith("team/"):
                world.write(world.root / entry.name, tar.extractfile(entry).read())
    for name in ("config.toml", "routes.json", f"hooks/{GUARD}/hubbound-receipt.json"):
        path = world.store / name
        path.write_bytes(path.read_bytes().replace(b'"devin"', b'"bob"'))
    for name in ("lenient", "silent", "warden"):
        world.run("disable", name)
    return world


def wrong_answers_during(world, process):
    def ask(command):
        reasons = []
        while process.poll() is None:
            reasons.append(world.shell("bob", command).reason)
        assert reasons
        return reasons

    with ThreadPoolExecutor() as pool:
        passes, blocks = pool.map(ask, ["dir", FORCE_PUSH])
    assert process.returncode == 0, process.communicate()
    process.communicate()
    return [*filter(None, passes), *(reason for reason in blocks if "force push" not in reason)]


def start_with(world, text, command):
    earlier = world.write(world.root / "earlier", text)
    state = str(world.state)
    done = subprocess.run(
        [sys._base_executable, "-I", "-S", "-c", START, "bob", "pre_action", earlier],
        input=json.dumps(shell_call("bob", command, world.project)).encode(),
        cwd=world.project,
        env={**world.env, "hb_store": f"{world.store}\\", "hb_state": state, "hb_trusted": state},
        capture_output=True,
    )
    done.returncode -= 200
    return Reply("bob", done)


@pytest.mark.parametrize(("kind", "failing"), [("imported", "theirs"), ("shell", GUARD)])
def test_a_lost_part_fails_only_its_hook_until_sync(world, kind, failing):
    install_both(world)
    next(world.store.glob(f"parts/{kind}-*")).write_text("altered")
    assert f"{failing} needs a part" in world.shell("bob", "dir").reason
    assert [entry["hook"] for entry in world.json("log", "--answer", "error")] == [failing]
    world.run("sync")
    assert world.shell("bob", "dir").passes


@pytest.mark.parametrize("on_error", ["allow", "block"])
def test_without_the_part_for_windows_each_hook_follows_on_error(world, on_error):
    hook = world.artifact("mine", THEIR_GUARD, entrypoint="hook.py", on_error=on_error)
    world.install(hook, "bob")
    assert world.shell("bob", "dir").passes
    next(world.store.glob("parts/windows-*")).write_text("altered")
    reply = world.shell("bob", "dir")
    assert bool(reply.reason) == (on_error == "block") and "hubbound sync" in reply.stderr
    world.run("sync")
    assert world.shell("bob", "echo theirs").reason == "not theirs"


def test_an_event_starts_again_if_an_upgrade_took_its_parts(world, later):
    install_both(world)
    earlier = (world.store / "dispatcher").read_bytes()
    later.run(world, "upgrade")
    assert start_with(world, earlier, "echo theirs").reason == "not theirs"


def test_events_keep_their_answer_all_through_an_upgrade(world, later):
    install_both(world)
    assert wrong_answers_during(world, later.start(world, "upgrade")) == []


def test_events_keep_their_answer_while_a_store_of_0_2_gets_todays_guard(tmp_path):
    world = store_of_0_2(tmp_path)
    earlier = (world.store / "dispatcher").read_bytes()
    upgrade = world.start("upgrade", GUARD, "--scope", "project")
    assert wrong_answers_during(world, upgrade) == []
    assert len(list(world.store.glob("parts/*"))) >= 2
    assert "force push" in start_with(world, earlier, FORCE_PUSH).reason
