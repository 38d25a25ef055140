"""Kill a command, or fail it, at each of its file operations."""

import errno
import itertools
import json
import os
import shutil
import subprocess
import sys
from functools import partial

import pytest

from hubbound import api
from hubbound.files.paths import TEMPORARY_SUFFIX
from hubbound.migrate import old_runtime
from tests.migrate.stored import released_world
from tests.world import COMMAND, World

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
OPERATIONS = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.chown"}
PROVIDERS = ["bob", "xbot"]
KILLED, FAILED, UNHURT, UNCLEAR, CRASHED = 9, 1, 3, 98, 99


def version(world, number):
    """No file of one version works with a file of the other."""
    script = (
        f'#!/bin/sh\nset -e\n. "$HUBBOUND_HOOK_DIR/lib.sh"\n'
        f'. "$HUBBOUND_HOOK_DIR/v{number}/x.sh"\ncheck{number}\n'
    )
    library = (
        f"check{number}() {{ case $HUBBOUND_COMMAND in forbidden) "
        f"echo refused >&2; exit 2;; esac; }}\n"
    )
    files = {"lib.sh": library, f"v{number}/x.sh": ":\n"}
    return world.artifact(
        script=script, files=files, version=f"{number}.0.0", on_error="block", timeout=100 * number
    )


def age_the_runtime(world):
    """Put the launcher and the modules of 0.1.0 in place of today's."""
    released = released_world(world.root / "released").store
    for path in ("dispatcher", "ruff.toml"):
        (world.store / path).unlink()
    for path in ["store.json", *json.loads((released / "store.json").read_text())["files"]]:
        world.write(world.store / path, (released / path).read_bytes())


def prepared(tmp_path, scenario):
    """A world, its state before any install, and the command under test."""
    world = World(tmp_path / "world")
    machine = api.Machine.scratch(world.home, world.project)
    world.write(world.config("bob"), '{\n\t"mine": true\n}')
    original = world.snapshot()
    if scenario != "install":
        api.install(version(world, 1), providers=PROVIDERS, machine=machine)
    if scenario == "new runtime":
        age_the_runtime(world)
    if scenario == "uninstall":
        return world, machine, original, partial(api.uninstall, everything=True, machine=machine)
    source = version(world, 1 if scenario == "new runtime" else 2)
    command = partial(api.install, source, providers=PROVIDERS, machine=machine)
    return world, machine, original, command


def die():
    os._exit(KILLED)


def hurt(command, position, harm):
    """Run a command in a child process, and call `harm` before its nth file operation."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    seen = []

    def watch(event, arguments):
        is_write = event == "open" and (
            (isinstance(arguments[0], int) and "w" in arguments[1]) or arguments[2] & os.O_CREAT
        )
        if is_write or event in OPERATIONS:
            seen.append(event)
            if len(seen) == position:
                harm()

    status = CRASHED
    try:
        sys.addaudithook(watch)
        command()
        status = UNHURT if len(seen) < position else 0
    except api.HubBoundError as error:
        is_clear = "No space left" in error.message and "Nothing was changed" in error.message
        status = FAILED if is_clear else UNCLEAR
    finally:
        os._exit(status)


@pytest.fixture(params=[pytest.param(1, marks=pytest.mark.system), 13], ids=["every", "some"])
def stride(request, monkeypatch):
    """`make test-system` tries every position, and `make test` a few."""
    monkeypatch.setattr(old_runtime, "_PAUSE", 0)
    return request.param


def each_position(tmp_path, world, command, harm, stride):
    """Yield the exit status at each position, each time from the same start."""
    shutil.copytree(world.project, tmp_path / "start")
    for position in itertools.count(stride, stride):
        status = hurt(command, position, harm)
        if status == UNHURT:
            assert position > 15
            return
        yield position, status
        shutil.rmtree(world.project)
        shutil.copytree(tmp_path / "start", world.project)


def assert_agents_work(world, must_guard):
    # Reading the entries also shows that each config parses.
    registered = [provider for provider in PROVIDERS if world.entries(provider)]
    if "bob" in registered:
        assert (reply := world.shell("bob", "ls")).passes, reply.stderr
        reason = world.shell("bob", "forbidden").reason  # fails on a status other than 0 or 2
    if must_guard:
        assert registered == PROVIDERS and reason == "refused"


@pytest.mark.parametrize("scenario", ["install", "new version", "new runtime", "uninstall"])
def test_after_a_kill_the_agents_work_and_a_rerun_finishes(tmp_path, scenario, stride):
    world, machine, original, command = prepared(tmp_path, scenario)
    for position, status in each_position(tmp_path, world, command, die, stride):
        assert status == KILLED
        assert_agents_work(world, must_guard=scenario.startswith("new"))
        # Every other time, the user gives up and uninstalls without a rerun.
        if position % 2 or scenario == "uninstall":
            command()
            assert not list(world.project.rglob(f"*{TEMPORARY_SUFFIX}"))
            assert not (world.store / "pending").exists()
            assert api.sync(check=True, machine=machine).drift == []
        if scenario != "uninstall":
            assert api.uninstall(everything=True, machine=machine).kept == []
        assert world.snapshot() == original, position


@pytest.mark.parametrize("scenario", ["install", "new version", "uninstall"])
def test_a_full_disk_at_any_step_is_a_clear_error_and_all_is_as_before(tmp_path, scenario, stride):
    def no_space():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    world, machine, _, command = prepared(tmp_path, scenario)
    before = world.snapshot()
    for position, status in each_position(tmp_path, world, command, no_space, stride):
        if status == FAILED:
            assert world.snapshot() == before, position
        else:  # only the tidying up was hit
            assert status == 0
            is_installed = bool(api.list_installed(machine=machine))
            assert is_installed == (scenario != "uninstall")


def test_another_command_after_a_cut_off_upgrade_finishes_it(tmp_path, stride):
    world, machine, _, command = prepared(tmp_path, "new version")
    other = world.artifact("other", "#!/bin/sh\n")
    for _ in each_position(tmp_path, world, command, die, stride):
        api.install(other, providers=PROVIDERS, machine=machine)
        assert api.sync(check=True, machine=machine).drift == []


@pytest.mark.system
@pytest.mark.parametrize("kilobytes", [8, 60, 100])
def test_a_disk_that_is_really_full_is_left_as_it_was(world, kilobytes):
    script = (
        'mount -t tmpfs -o size=$1k none "$PWD" && cd "$PWD" '
        "&& mkdir .bob && echo {} > .bob/settings.json"
    )
    script += (
        ' && ! "$0" install git-context -p all && find . -type f -exec cat {} + && find . | wc -l'
    )
    argv = ["unshare", "-rm", "sh", "-c", script, COMMAND, str(kilobytes)]
    done = subprocess.run(argv, cwd=world.project, env=world.env, capture_output=True, text=True)
    assert "No space left on device. Nothing was changed." in done.stderr
    assert done.stdout.split() == ["{}", "3"]
