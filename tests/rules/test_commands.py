"""The commands that rules run: their files, their order, their failures and their trust."""

import pytest

from tests.rules.support import has_programs, one_rule, runs, start_failing, sync_rules
from tests.session import Session

AFTER_A_WRITE = ('on = "post_action"', 'paths = "*"')
PLAIN = ["a b.py", "a;touch pwned", 'it\'s\n"x".py', "é/`x`.py"]
MARKED = ["$(touch pwned).py", "*", "--fix", "@args", "a=b"]


@pytest.mark.parametrize("line", ["check {files}", 'check \\"{files}\\"', "echo $(check {files})"])
def test_a_files_name_arrives_as_one_argument_and_never_as_an_option(world, line):
    has_programs(world, "check")
    one_rule(world, *AFTER_A_WRITE, f'run = "{line}"')
    for name in PLAIN + MARKED:
        assert not Session(world).has_written(name)
        assert runs(world) == [["check", name if name in PLAIN else f"./{name}"]]
    assert not list(world.root.rglob("pwned"))


def test_a_command_gets_the_files_that_still_exist_and_is_not_run_without_any(world):
    has_programs(world, "check", "always")
    one_rule(world, *AFTER_A_WRITE, 'run = ["check {files}", "always"]', provider="codex")
    world.write("a.py", "")
    patch = "*** Begin Patch\n{}*** Delete File: gone.py\n*** End Patch\n"
    agent = Session(world, "codex")
    agent.call("apply_patch", "post_action", command=patch.format("*** Add File: a.py\n+x\n"))
    agent.call("apply_patch", "post_action", command=patch.format(""))
    assert runs(world) == [["check", "a.py"], ["always"], ["always"]]


def test_more_files_than_one_command_holds_all_arrive(world):
    has_programs(world, "check")
    one_rule(world, 'on = "agent_stop"', 'changed = "src/**"', 'run = "check {files}"')
    world.commit()
    names = sorted(f"src/{'x' * 200}{at}" for at in range(600))
    for name in names:
        world.write(name, "")
    assert not Session(world).stop()
    done = runs(world)
    assert len(done) > 1 and [name for run in done for name in run[1:]] == names


def test_commands_run_one_at_a_time_in_the_order_of_the_file(world):
    table = '[rules.{0}]\nrun = "echo {0} >> order; sleep 0.05; echo {0} >> order"\n'.format
    for names in ("zma", "mza", "mba"):
        sync_rules(world, "".join(map(table, names)))
        Session(world).shell("ls")
        assert (world.project / "order").read_text().split() == [n for n in names for _ in "12"]
        (world.project / "order").unlink()
    world.run("uninstall", "m")
    world.run("sync", "--check")
    world.write(".hubbound/config.toml", table("a") + table("b"))
    assert "order of the file" in world.run("sync", "--check", status=1)


def test_the_entry_allows_for_all_the_commands_together(world):
    tables = [f'[rules.{name}]\nrun = "true"\ntimeout = 40\n' for name in "ab"]
    world.write(world.home / ".config/hubbound/config.toml", "".join(tables))
    world.has_agents("claude")
    world.run("sync", "--scope", "user")
    assert [entry["timeout"] for entry in world.entries("claude", scope="user")] == [83]


def test_a_failure_gives_the_end_of_the_output_and_ends_the_list(world):
    has_programs(world, "later")
    noisy = "yes | head -n 1000000; printf '\\\\033[31mlast\\\\033[0m' >&2; exit 3"
    one_rule(world, f'run = ["{noisy}", "later"]')
    said = Session(world).shell("ls")
    assert "failed with status 3.\ny\n" in said and said.endswith("y\nlast") and len(said) < 500
    assert runs(world) == []


def test_a_command_has_no_input_and_runs_in_the_project_root(world):
    one_rule(world, 'say_output = "cat; pwd; echo noise >&2"')
    world.write("sub/a", "")
    call = {"tool_input": {"command": "ls"}, "cwd": str(world.project / "sub")}
    assert Session(world).send("pre_action", "PreToolUse-Bash", **call) == str(world.project)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("no-such-tool", "cannot be started"), ("sleep 30", "timed out after 0.2 s")],
)
def test_a_missing_or_slow_command_follows_on_error(world, line, cause):
    keys = (f'run = "{line}"', "timeout = 0.2")
    one_rule(world, *keys)
    assert cause in Session(world).shell("ls")
    one_rule(world, *keys, 'on_error = "allow"')
    assert not Session(world).shell("ls")
    one_rule(world, *keys, *AFTER_A_WRITE)
    assert not Session(world).has_written("a.py")
    assert [cause in entry["error"] for entry in world.json("log")] == [True] * 3


def test_a_failure_that_can_block_nothing_is_told_to_the_model(world):
    has_programs(world, "setup")
    outcome = one_rule(world, 'on = "session_start"', 'run = "setup"')
    assert outcome["artifacts"][0]["statuses"][0]["status"] == "installed"
    assert not Session(world).start()
    start_failing(world)
    assert "`setup` failed" in Session(world).start()


def test_the_users_rule_runs_its_command_only_in_a_trusted_folder(world):
    has_programs(world, "make")
    world.git("init")
    rule = ("rule", "gate", "--command", "git commit", "--run", "make test", "-s", "user")
    world.run(*rule, "-p", "claude")
    agent = Session(world, scope="user")
    assert not agent.shell("ls") and "hubbound trust" in agent.shell("git commit")
    assert runs(world) == []
    world.run(*rule, "--no-runs-project-code")
    assert not agent.shell("git commit") and runs(world) == [["make", "test"]]
    world.run(*rule)
    world.run("trust")
    assert not agent.shell("git commit") and runs(world) == [["make", "test"]]


@pytest.mark.parametrize(("flags", "has_run"), [((), True), (("--runs-project-code",), False)])
def test_an_administrators_rule_needs_no_trust_unless_it_says_so(world, flags, has_run):
    tree = world.root / "tree"
    scope = ("-p", "claude", "-s", "system", "--destdir", tree)
    world.run("rule", "it", "--run", "touch ran", *flags, *scope)
    call = {"tool_name": "Bash", "tool_input": {"command": "ls"}, "cwd": str(world.project)}
    world.execute(f"sh '{tree}/etc/hubbound/run' claude pre_action", "claude", call)
    assert (world.project / "ran").exists() == has_run


@pytest.mark.parametrize("kind", ["rules", "shell"])
def test_without_its_part_a_rule_fails_closed_and_other_hooks_run(world, kind):
    world.install(world.artifact(), "claude")
    one_rule(world, 'command = "npm i"', 'block = "no"')
    (part,) = world.store.glob(f"parts/{kind}-*")
    part.unlink()
    said = Session(world).shell("forbidden")
    assert "that is forbidden" in said and "it needs a part" in said
    world.run("sync")
    assert not Session(world).shell("ls")


def test_the_first_of_several_lines_can_fail(world):
    one_rule(world, 'run = """\nfalse\ntrue\n"""')
    assert "failed with status 1" in Session(world).shell("ls")


def test_an_error_does_not_use_up_a_rules_one_time(world):
    one_rule(world, 'run = "check"', "once = true")
    agent = Session(world)
    assert agent.shell("ls") and agent.shell("ls")
    has_programs(world, "check")
    assert not agent.shell("ls") and not agent.shell("ls") and runs(world) == [["check"]]


def test_sync_and_doctor_name_a_program_that_is_not_here(world):
    outcome = one_rule(world, 'run = ["cd sub && true", "A=1 true", "no-such-tool --fix"]')
    message = "the rule it runs no-such-tool, which is not on PATH"
    assert [note for note in outcome["notes"] if "PATH" in note] == [message]
    assert message in world.run("doctor")


def test_a_formatter_at_the_stop_is_not_handed_the_stores_files(world):
    has_programs(world, "format")
    one_rule(world, 'on = "agent_stop"', 'changed = "*.py"', 'run = "format {files}"')
    world.install("git-context", "claude")
    world.git("init")
    world.write("a.py", "")
    Session(world).stop()
    assert runs(world) == [["format", "a.py"]]
