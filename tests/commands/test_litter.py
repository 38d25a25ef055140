"""Nothing litters, nests or crashes."""

import json
import resource
import signal
import subprocess

import pytest

from tests.importing.support import plugin
from tests.safety import with_manifest
from tests.world import eventually


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_a_plugin_that_is_the_project_takes_in_nothing_that_hubbound_wrote(world):
    plugin(world)
    world.project.rmdir()
    (world.root / "My Plugin").rename(world.project)
    world.write(".devin/hooks.v1.json", "{}")
    world.git("init")
    world.run("install", ".", "-p", "all")
    first = files_in(world.store)
    world.run("import", ".", "--output", "out")
    world.run("export", ".", "--output", "exported")
    world.run("publish", "out/warden", "--registry", "./registry")
    world.run("sync", "--check")
    world.run("install", ".")
    assert files_in(world.store) == first and world.json("outdated") == []


def test_nor_does_an_artifact_that_lists_every_file(world):
    folder = with_manifest(world.artifact(), files=["**"])
    world.git("init", cwd=folder)
    first = world.json("validate", folder)["files"]
    for command in ("install . -p all", "pack", "export . -o out", "publish -r ./registry"):
        world.run(*command.split(), cwd=folder)
    assert world.json("validate", folder)["files"] == first


def test_a_full_disk_leaves_no_file_of_an_event(world):
    world.install("block-dangerous-commands", "claude")

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    for _ in range(2):
        assert world.shell("claude", "ls", preexec_fn=fill_the_disk).passes
    assert not [name for name in files_in(world.state) if name.rpartition(".")[2].isdigit()]


def test_the_next_event_removes_what_a_killed_one_left(world):
    world.seeds_bytecode = False
    world.install("block-dangerous-commands", "claude")
    world.shell("claude", "ls")
    for path in world.state.glob("bytecode/*.keeping"):  # only a session's first event loads it
        path.unlink()
    whole = files_in(world.state)
    for path in list(world.state.glob("bytecode/*")):
        path.rename(f"{path}.12345")
    world.shell("claude", "ls")
    assert files_in(world.state) == whole


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.system
def test_a_killed_commands_scratch_folder_goes_and_a_running_ones_stays(world, number):
    scratch = world.root / "tmp"
    scratch.mkdir()
    env = {"TMPDIR": str(scratch)}
    waiting = f'#!/bin/sh\ntouch "{world.root}/started"\nwhile [ -e "$0" ]; do sleep 0.1; done\n'
    quick = ["test", world.artifact("quick"), "-p", "bob"]
    process = world.start("test", world.artifact(script=waiting), "-p", "bob", env=env)
    assert eventually((world.root / "started").exists)
    world.run(*quick, env=env, stdin=subprocess.DEVNULL)
    assert list(scratch.glob("*/project/.hubbound/hooks/guard"))
    process.send_signal(number)
    process.communicate()
    if number == signal.SIGTERM:
        assert not any(scratch.iterdir())
    # A hook that lives on ends when its folder goes, and its event then logs there.
    assert eventually(
        lambda: world.run(*quick, env=env, stdin=subprocess.DEVNULL) and not any(scratch.iterdir())
    )


def test_running_a_killed_command_again_finishes_it_without_its_temporary_files(world):
    world.run("init", "mine")
    whole = files_in(world.project)
    ended = subprocess.Popen(["true"])
    ended.wait()
    (world.project / "mine/hook.sh").rename(world.project / f"mine/.{ended.pid}-1.hubbound-tmp")
    world.run("init", "mine")
    assert files_in(world.project) == whole


COMMANDS = ["sync --yes", "sync --check", "doctor", "outdated", "upgrade", "list"]


@pytest.mark.parametrize(
    "table",
    [
        '[hooks.guard]\nsource = "a\\u0000b"',
        '[hooks.other]\nregistry = "file:///%00"',
        '[registries.team]\nlocation = "a\\u0000b"',
        '[hooks.guard]\nversion = "==' + "9" * 5000 + '"',
    ],
    ids=range(4),
)
def test_text_in_a_team_file_is_refused_with_its_line(world, table):
    world.install(world.artifact(), "bob")
    world.write(world.store / "config.toml", table)
    assert "line 2" in world.fails("sync", "--yes")
    for command in COMMANDS:
        assert "crash report" not in "".join(world.call(*command.split())[1:])


@pytest.mark.parametrize(
    "keys",
    [
        {"source": {"kind": "folder", "location": "a\0b"}},
        {"source": {"kind": "registry", "location": "file:///%00"}},
        {"environments": [{"kind": "python", "entrypoint": "hook.sh", "python": "("}]},
        {"stated_on_error": [None, None]},
        {"withheld": {"../a": ""}},
    ],
    ids=range(5),
)
def test_text_in_a_receipt_gives_no_crash_report(world, keys):
    world.install(world.artifact(), "bob")
    receipt = world.store / "hooks/guard/hubbound-receipt.json"
    receipt.write_text(json.dumps({**json.loads(receipt.read_text()), **keys}))
    assert "receipt" in world.run("sync", "--check", status=1)
    for command in COMMANDS:
        assert "crash report" not in "".join(world.call(*command.split())[1:])
