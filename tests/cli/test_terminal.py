"""What a person sees: short, within the width, and ending in what to do next."""

import fcntl
import json
import os
import pty
import re
import struct
import termios

import pytest

from hubbound.cli.layout import laid_out
from tests.world import PROVIDERS, REPO, World

SIX = sorted(path.name for path in (REPO / "artifacts").iterdir())
NINE = ",".join(PROVIDERS)
NARROW = {"COLUMNS": "80"}


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("terminal"))
    world.has_agents("bob", "codex")
    world.installed = world.run("install", *SIX, "-p", NINE, env=NARROW)
    return world


@pytest.fixture
def terminal():
    """Our end and the command's end of a terminal with 80 columns."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    yield ours, theirs
    os.close(ours)
    os.close(theirs)


def test_six_artifacts_in_nine_agents_take_one_screen_and_end_in_the_next_steps(full):
    lines = full.installed.splitlines()
    assert len(lines) <= 40 and max(map(len, lines)) <= 80
    assert full.installed.count("/hooks\n") == 1 and full.installed.count("not approved") == 1
    assert "codex" not in next(line for line in lines if line.startswith("  installed"))
    assert "next: approve it in Codex" in "\n".join(lines[-6:])
    assert "bob (tests-before-stop): IBM Bob cannot keep working" in full.installed
    assert len(full.run("install", *SIX, "-p", NINE, "--verbose").splitlines()) > 70


@pytest.mark.system
def test_doctor_puts_faults_first_and_gathers_what_it_cannot_confirm(full):
    config = full.config("bob")
    healthy = config.read_bytes()
    config.write_text("{}")
    output = full.run("doctor", env=NARROW, status=1)
    config.write_bytes(healthy)
    assert output.startswith("fault") and len(output.splitlines()) <= 40
    assert output.count("cannot confirm") == output.count("not approved") == 1


@pytest.mark.parametrize("columns", [60, 80, 120])
def test_tables_fit_and_break_no_word(full, columns):
    full.shell("bob", "git push -f")
    for command in ("list", "providers", "search", "log", "log --summary", "config protect-paths"):
        narrow = full.run(*command.split(), env={"COLUMNS": str(columns)})
        assert max(map(len, narrow.splitlines())) <= columns, narrow
        whole = full.run(*command.split())
        assert all(word in whole for word in narrow.split())
        assert {word for word in whole.split() if not word[0].isdigit()} <= set(narrow.split())


def test_doctor_does_not_count_what_it_cannot_confirm_as_warnings(world):
    world.has_agents("bob", "devin")
    world.run("install", world.artifact(), "-p", "bob,devin")
    output = world.run("doctor")
    assert "warning (" not in output
    assert "faults: 0, warnings: 0, not confirmed: 2" in output


def test_each_line_about_a_provider_starts_with_its_name_in_a_narrow_terminal(world):
    names = [info["name"] for info in world.json("providers")]
    for block in world.run("providers", env=NARROW).split("\n\n")[:2]:
        assert [line.split()[0] for line in block.splitlines()] == ["PROVIDER", *names]


@pytest.mark.parametrize("length", [10, 60, 200])
def test_a_long_location_leaves_the_registries_in_their_columns(world, length):
    world.run("registry", "add", "team", "r" * length + "/hooks")
    lines = world.run("registry", "list", env=NARROW).splitlines()
    rows = [line for line in lines[1:] if not line.startswith(" ")]
    assert [row.split()[0] for row in rows] == ["team", "default"]
    assert {row.index(" any") + 1 for row in rows} == {lines[0].index("SIGNERS")}
    assert any("r" * length + "/hooks" in line for line in lines)


def test_show_names_each_glob_of_nested_braces_once(world):
    folder = world.artifact(when={"paths": ["*.{py,{js,ts}}"]})
    assert "when *.py or *.js or *.ts (" in world.run("show", folder)


def test_each_verbose_result_stands_beside_its_provider_in_a_narrow_terminal(world):
    output = world.run("test", world.artifact(), "--verbose", env=NARROW)
    rows = [line.split()[:2] for line in output.splitlines()]
    assert all([provider, "ok"] in rows for provider in PROVIDERS)


def test_a_word_that_is_wider_than_the_terminal_stays_whole():
    rows = [["name", "x" * 50, "some more words"], ["other", "y", ""]]
    assert "x" * 50 in [cell.strip() for line in laid_out(rows, 30) for cell in line]


@pytest.mark.parametrize("on_error", ["allow", "block"])
def test_a_failing_hooks_error_is_shown_once_as_it_was_printed(world, on_error):
    script = "#!/usr/bin/env python3\ndef check():\n    raise KeyError('why')\ncheck()\n"
    folder = world.artifact(script=script, entrypoint="hook.py", on_error=on_error)
    _, output, _ = world.call("test", folder, "--command", "ls", "-p", "bob,cursor")
    assert output.count("Traceback") == 1 and "(bob, cursor)" in output
    assert '\n      File "guard/hook.py", line 3, in check\n        raise KeyError' in output


def test_the_cause_at_the_start_of_a_long_error_is_kept(world):
    script = (
        "#!/bin/sh\n{ echo 'Error: the cause'; yes '  at a frame' | head -n 900; } >&2; exit 1\n"
    )
    _, output, _ = world.call("test", world.artifact(script=script), "-p", "bob")
    assert "\n    Error: the cause\n" in output


def test_long_work_shows_progress_on_a_terminal_and_leaves_json_alone(world, terminal):
    slow = world.artifact(script="#!/bin/sh\nsleep 0.7\n")
    ours, theirs = terminal
    process = world.start("test", slow, "-p", "bob", "--json", stderr=theirs, env={"TERM": "xterm"})
    assert json.loads(process.communicate()[0])["ok"]
    assert "testing guard" in os.read(ours, 65536).decode()


def test_an_install_with_a_fault_does_not_end_as_if_all_were_well(world):
    world.config("claude").parent.mkdir()
    world.config("claude").write_text('{"disableAllHooks": true}')
    output = world.run("install", world.artifact(), "-p", "claude")
    assert "limited" in output
    assert output.splitlines()[-1].startswith("next: mend what is limited above")


def test_an_install_that_every_agent_skips_ends_in_a_next_step(world):
    last = world.run("install", world.artifact(), "-p", "hermes,kimi").splitlines()[-1]
    assert last == "next: no hook was installed; install with --scope user"


def test_one_event_that_times_out_is_headed_as_an_error_and_explained_once(world):
    slow = world.artifact(script="#!/bin/sh\nsleep 5\n", timeout=0.2)
    _, output, _ = world.call("test", slow, "--command", "ls", "-p", "bob")
    assert output.startswith("bob  error, then block") and output.count("timed out") == 1


def test_doctor_asks_for_force_only_if_an_edit_is_in_the_way(world):
    world.install(world.artifact(), "bob")
    (world.store / "dispatcher").unlink()
    assert "--force" not in world.run("doctor", status=1)
    world.run("sync")
    (world.store / "dispatcher").write_text("mine")
    assert "sync --force" in world.run("doctor", status=1)


def test_the_help_of_every_command_has_examples(world):
    commands = re.findall(r"(?m)^  ([a-z]+)  ", world.run("--help"))
    assert len(commands) == 29
    for command in commands:
        assert "Examples:" in world.run(command, "--help")


def test_completion_offers_what_is_installed(world):
    assert "_HUBBOUND_COMPLETE" in world.run("completion", "zsh")
    world.install("git-context", "bob")
    asking = {
        "_HUBBOUND_COMPLETE": "bash_complete",
        "COMP_WORDS": "hubbound uninstall g",
        "COMP_CWORD": "2",
    }
    assert world.start(env=asking).communicate()[0] == "plain,git-context\n"


def test_a_terminal_gets_colour_unless_no_color_is_set(world, terminal):
    ours, theirs = terminal
    world.install("git-context", "bob")

    def shown(**env):
        world.start("show", "git-context", stdout=theirs, env=env).communicate()
        return os.read(ours, 65536)

    assert b"\x1b[" not in shown(NO_COLOR="1")
    assert b"\x1b[" in shown()
