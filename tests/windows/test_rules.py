"""Rules on Windows: their paths, their commands in both shells, and their time limit."""

import json
import os

import pytest

from tests.world import WRITES, payload

SH = os.environ.get("HUBBOUND_TEST_SH")
NOTING = "import json, sys\nprint(json.dumps(sys.argv[1:]))\nsys.exit(3)\n"


def write(world, path, content="x", trigger="pre_action"):
    call = payload("bob", WRITES["bob"], world.project)
    call["tool_input"] = {"path": str(world.project / path), "content": content}
    return world.fire("bob", call, trigger)


def test_conditions_know_windows_paths_and_commands(world):
    world.write("migrations/1.sql", "")
    frozen = ("--paths", "migrations/**", "--exists", "--examples", "match=migrations\\1.sql")
    world.run("rule", "frozen", *frozen, "--block", "no", "-p", "bob")
    world.run("rule", "pnpm", "--command", "npm i", "--block", "no")
    world.run("rule", "slow", "--content", "(a+)+$", "--timeout", "0.1", "--block", "no")
    assert world.shell("bob", "cd web & NPM.cmd i x").reason == "Rule pnpm: no"
    assert world.shell("bob", "del MIGRATIONS\\1.sql").reason == "Rule frozen: no"
    assert world.shell("bob", "rd /s /q migrations").reason == "Rule frozen: no"
    assert world.shell("bob", "type migrations\\1.sql").passes
    assert write(world, "Migrations/1.SQL").reason and write(world, "migrations/2.sql").passes
    assert "takes too long" in write(world, "a.txt", "a" * 60 + "!").reason


@pytest.mark.parametrize("shell", ["cmd", "sh"])
def test_a_files_name_reaches_a_command_as_one_argument(world, shell):
    if shell == "sh" and not SH:
        pytest.skip("it needs the rig's shell")
    line = "python note.py {files}"
    if shell == "sh":  # under Wine it cannot start a Windows program
        world.env["PATH"] += f";{SH}"
        line = """printf '["%s"]' {files}; exit 3"""
    world.write("note.py", NOTING)
    after = ("--on", "post_action", "--paths", "*.txt")
    world.run("rule", "it", *after, "--run", line, "-p", "bob")
    for name in ("a&mkdir pwned&%OS% !OS! ^'$(x) é.txt", "-x.txt"):
        world.write(name, "")
        said = write(world, name, trigger="post_action").stdout
        assert "failed with status 3" in said
        assert [os.path.basename(each) for each in json.loads(said.splitlines()[-1])] == [name]
        assert json.loads(said.splitlines()[-1]) != ["-x.txt"]
    assert not (world.project / "pwned").exists()


def test_cmd_tells_a_missing_program_from_a_failure(world):
    world.run("rule", "gate", "--run", "no-such-tool", "-p", "bob")
    assert "cannot be started" in world.shell("bob", "dir").reason


def test_a_turns_changes_and_acting_once(world):
    world.run(
        "rule", "it", "--on", "agent_stop", "--changed", "*.py", "--block", "no", "-p", "qwen"
    )
    world.run("rule", "hi", "--on", "prompt_submit", "--say", "hello", "--once")
    world.write("old.py", "")

    def send(trigger, name):
        return world.fire("qwen", payload("qwen", name, world.project), trigger).stdout

    assert ["hello" in send("prompt_submit", "UserPromptSubmit") for _ in "12"] == [True, False]
    assert "Rule it" not in send("agent_stop", "Stop")
    world.write("sub/new.py", "")
    assert "Rule it" in send("agent_stop", "Stop")
