"""`replay` tells which past calls some guards would have stopped."""

import re
import time

import pytest

from hubbound import api
from tests.replay.support import GUARDS, objections, worked
from tests.transcripts.writers import WRITERS, shell
from tests.world import RECORDER

DAY = 86400


def everything(world):
    paths = [path for top in (world.home, world.project) for path in top.rglob("*")]
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths}


def test_guards_that_are_not_installed_judge_all_ten_agents_and_nothing_is_stored(world):
    world.write(".gitignore", ".env\n")
    world.commit()
    world.write(".env", "A=1\n")
    for agent in WRITERS:
        worked(world, "git status", "git push --force", "cat .env", agent=agent)
    (world.root / "tmp").mkdir()
    before = everything(world)
    found = world.json("replay", *GUARDS, env={"TMPDIR": str(world.root / "tmp")}, umask=0o22)
    assert (found["sessions"], found["calls"], found["stopped"]) == (10, 30, 20)
    assert {(o["provider"], o["hook"], o["rule"], o["call"]) for o in found["objections"]} == {
        (agent, *objection)
        for agent in WRITERS
        for objection in [
            ("block-dangerous-commands", "git.force-push", "git push --force"),
            ("protect-paths", "secret.read", "cat .env"),
        ]
    }
    assert everything(world) == before
    assert not list((world.root / "tmp").iterdir())


def test_the_summary_comes_first_with_a_few_examples_of_each_rule(world):
    world.run("rule", "use-pnpm", "--command", "npm i", "--block", "Use pnpm.", "-p", "bob")
    world.run("rule", "deploy", "--command", "make deploy", "--ask", "Now?", "-p", "bob")
    noon = time.mktime((2026, 3, 4, 12, 0, 0, 0, 0, -1))
    commands = ["ls", "make deploy", *(f"npm i {name}" for name in "abcdd")]
    worked(world, *(shell("claude", each, time=noon + n) for n, each in enumerate(commands)))
    assert world.run("replay").splitlines() == [
        "1 session, 7 calls (claude 7), 2026-03-04",
        "deploy, use-pnpm would have stopped 6 of them",
        "files were judged as they are today, not as they were at each call",
        "",
        "use-pnpm blocks 5 calls",
        "  2026-03-04  claude  npm i d",
        "  2026-03-04  claude  npm i c",
        "  2026-03-04  claude  npm i b",
        "",
        "deploy asks about 1 call",
        "  2026-03-04  claude  make deploy",
        "",
        "-v lists every call, and --json adds each reason",
    ]
    assert world.run("replay", "use-pnpm", "-v").count("npm i") == 5


def test_installed_guards_keep_their_options_and_set_changes_them_only_for_the_replay(world):
    world.run("install", "protect-paths", "-p", "claude", "--set", "deny=a/**", "--mode", "observe")
    world.run("install", "block-dangerous-commands", "-p", "claude", "--scope", "user")
    world.write("a/x", "one")
    world.write("b/x", "two")
    worked(world, "cat a/x", "cat b/x")
    before = world.snapshot()
    assert [call for _, _, call in objections(world)] == ["cat a/x"]
    assert [call for _, _, call in objections(world, "--set", "deny+=b/**")] == [
        "cat a/x",
        "cat b/x",
    ]
    assert "there is no such option" in world.fails("replay", "--set", "denied=b/**")
    assert world.snapshot() == before


def test_a_value_that_names_a_rule_goes_to_the_guard_that_has_it(world):
    world.write(".env", "A=1\n")
    worked(world, "git push --force", "cat .env")
    levels = ("--set", "off=git", "--set", "off+=secret.push", "--set", "ask=secret.read")
    found = world.json("replay", *GUARDS, *levels)["objections"]
    assert [(each["rule"], each["answer"]) for each in found] == [("secret.read", "ask")]
    world.run("install", *GUARDS, *levels, "-p", "bob")
    assert [row["options"]["off"] for row in world.json("list")] == [["git"], ["secret.push"]]


def test_a_rule_is_replayed_before_it_is_synced(world):
    world.write(".hubbound/config.toml", '[rules.docs]\npaths = "docs/**"\nblock = "No."\n')
    write = {"file_path": f"{world.project}/docs/a.md", "content": "private words"}
    worked(world, {"name": "Write", "arguments": write}, "ls docs")
    assert objections(world, "docs") == [("docs", "docs", "Write docs/a.md")]


def test_since_and_provider_narrow_the_calls_and_none_found_is_not_no_objection(world):
    guard = world.artifact()
    worked(world, shell("claude", "forbidden 1", time=time.time() - 9 * DAY), "forbidden 2")
    worked(world, "forbidden 3", agent="codex")
    worked(world, "forbidden 4", folder=world.root / "my project 2", session="other")
    assert objections(world, guard, "--since", "1w", "-p", "claude") == [
        ("guard", "", "forbidden 2")
    ]
    printed = world.run("replay", guard, "-p", "qwen")
    assert "no call was found" in printed and "objection" not in printed
    assert "`hubbound import`" in world.fails("replay", guard / "hook.sh")
    assert "Cursor cannot be read" in world.fails("replay", guard, "-p", "cursor")


def test_a_transcript_that_cannot_be_read_is_named_and_the_rest_is_judged(world):
    guard = world.artifact()
    world.write(world.home / ".bob/db/bob.db", "not a database" * 20)
    printed = world.run("replay", guard, status=1)
    assert "~/.bob/db/bob.db could not be read" in printed and "objection" not in printed
    worked(world, "forbidden")
    found = world.json("replay", guard)
    assert [each["file"] for each in found["unread"]] == ["~/.bob/db/bob.db"]
    assert found["stopped"] == 1


def test_each_call_is_its_own_event_in_the_folder_that_it_was_made_in(world):
    world.write("web/src/Makefile", "")
    world.commit()
    world.git("worktree", "add", world.root / "tree")
    typed = [{"command": command, "shell_id": "1"} for command in ("cd src", "make")]
    calls = [{"name": "exec", "arguments": arguments} for arguments in typed]
    worked(world, *calls, agent="devin", folder=world.project / "web")
    worked(world, "ls", folder=world.root / "tree")
    # An agent that runs the replay has set these, and they must not hide another's calls.
    inside_devin = {"DEVIN_PROJECT_DIR": "/elsewhere", "COPILOT_CLI": "1"}
    world.run("replay", world.artifact("seen", RECORDER, wants=["commands"]), env=inside_devin)
    seen = {each["commands"][0]["argv"][0]: each for each in world.recorded()}
    assert {program: (each["cwd"], each["project_dir"]) for program, each in seen.items()} == {
        "cd": (f"{world.project}/web", str(world.project)),
        "make": (f"{world.project}/web/src", str(world.project)),
        "ls": (f"{world.root}/tree", f"{world.root}/tree"),
    }


def test_a_calls_shell_is_not_taken_for_the_next_calls(world):
    first = {"name": "exec", "arguments": {"command": "dir", "shell_flavor": "powershell"}}
    worked(world, first, "ls", agent="devin")
    world.run("replay", world.artifact("seen", RECORDER))
    assert [event["shell"] for event in world.recorded()] == ["powershell", "sh"]


def test_a_guard_remembers_a_session_and_only_that_one(world):
    world.run("rule", "first", "--command", "make", "--block", "No.", "--once", "-p", "claude")
    for session in "abc":
        worked(world, f"make {session}1", f"make {session}2", session=session)
    assert [call for _, _, call in objections(world)] == ["make a1", "make b1", "make c1"]


def test_an_imported_guard_gets_its_agents_payload_and_variables(world):
    script = (
        '#!/bin/sh\n[ -d "$CLAUDE_PROJECT_DIR" ] || exit 1\n! grep -q \'"Bash".*sudo\' || exit 2\n'
    )
    guard = world.artifact("theirs", script, protocol="claude", exact={})
    for agent in ("claude", "bob"):
        worked(world, "sudo ls", "ls", agent=agent)
    found = world.json("replay", guard)
    assert [each["call"] for each in found["objections"]] == ["sudo ls"] * 2
    assert not found["failures"]


@pytest.mark.system
def test_progress_is_shown_on_a_terminal(world):
    worked(world, *["ls"] * 8)
    guard = world.artifact("slow", "#!/bin/sh\nsleep 0.2\n")
    stdout, shown = world.at_a_terminal("replay", guard)
    assert re.search(r"replaying.*[1-7]/8", shown)
    assert "no objection from slow" in stdout


def test_the_api_takes_one_source_and_a_scratch_machine(world):
    worked(world, "forbidden", "ls")
    machine = api.Machine.scratch(world.home, world.project)
    replayed = api.replay(world.artifact(), machine=machine)
    assert (replayed.calls, [each.reason for each in replayed.objections]) == (
        2,
        ["that is forbidden"],
    )
