"""Six everyday rules, through the registered commands of Bob, Devin and xbot."""

import tomllib

import pytest

from tests import schemas
from tests.rules.support import SIX, TEAM_FILE, has_programs, runs, start_failing, sync_rules
from tests.session import FIRST, Session
from tests.teams import new_key
from tests.world import CACHE


@pytest.fixture
def statuses(world):
    has_programs(world, "ruff", "make")
    for path in ("migrations/001.sql", "src/api/users.py", "CHANGELOG.md"):
        world.write(path, "old\n")
    world.write("NOTES.md", "We ship on Fridays.\n")
    outcome = sync_rules(world, SIX, *FIRST)
    world.commit()
    return [status for item in outcome["artifacts"] for status in item["statuses"]]


def test_before_a_call_all_three_agents_are_stopped_with_the_users_words(world, statuses):
    for agent in (Session(world, provider) for provider in FIRST):
        said = agent.shell("cd web && sudo npm i left-pad")
        assert said == "Rule use-pnpm: This project uses pnpm. Run the same with pnpm."
        assert not agent.shell("npm run build; echo 'npm install'")
        assert "Rule frozen-migrations: Old" in agent.write("migrations/001.sql")
        assert "Rule frozen-migrations: Old" in agent.shell("sed -i s/a/b/ migrations/001.sql")
        assert not agent.write("migrations/002.sql")
        assert runs(world) == []
        assert not agent.shell("git commit -m done")
        assert runs(world) == [["make", "test"]]
    start_failing(world)
    for agent in (Session(world, provider) for provider in FIRST):
        said = agent.shell("git add -A && git commit -m done")
        assert said == "Rule tests-before-commit: `make test` failed with status 1.\nit is broken"
    blocks = world.json("log", "--answer", "block")
    assert {entry["rule"] for entry in blocks} == {entry["hook"] for entry in blocks}
    assert {entry["provider"] for entry in blocks} == set(FIRST)


def test_the_other_rules_work_as_far_as_each_agent_can_and_say_how_far(world, statuses):
    limited = {
        (s["provider"], s["rule"]): s["reason"] for s in statuses if s["status"] != "installed"
    }
    assert limited == {
        ("bob", "changelog"): "IBM Bob cannot keep working on Stop",
        ("xbot", "changelog"): "xbot cannot keep working on AgentStop",
        ("xbot", "lint"): "xbot cannot tell the model anything on PostToolUse",
        ("xbot", "notes"): "xbot cannot take context on SessionStart",
    }
    for provider in FIRST:
        agent = Session(world, provider)
        assert agent.start() == ("" if provider == "xbot" else "We ship on Fridays.")
        agent.prompt()
        assert not agent.has_written("vendor/a.py") and not agent.stop()
        assert not agent.has_written("src/api/users.py", provider)
        assert runs(world) == [["ruff", verb, "src/api/users.py"] for verb in ("format", "check")]
        assert ("Rule changelog: The API changed." in agent.stop()) == (provider == "devin")
        world.write("CHANGELOG.md", provider)
        assert not agent.stop()
    start_failing(world)
    for provider in FIRST:
        heard = Session(world, provider).has_written("a.py")
        assert ("`ruff format a.py` failed" in heard) == (provider != "xbot")


def test_the_commands_take_a_rules_name(world, statuses):
    agent = Session(world, "bob")
    row = next(row for row in world.json("list") if row["name"] == "use-pnpm")
    assert row["providers"] == list(FIRST) and row["source"]["kind"] == "rule"
    assert "runs    nothing" in world.run("show", "use-pnpm")
    assert "runs    make test" in world.run("show", "tests-before-commit")
    assert "6 passed, 0 failed" in world.run("test", "use-pnpm", "-p", "bob,devin,xbot")
    world.run(
        "test", "frozen-migrations", "--path", "migrations/001.sql", "--expect", "block", "-pbob"
    )
    assert "none of your files" in world.run("test", "notes", "-p", "bob")
    world.write("lint/a folder that has the name of a rule", "")
    assert "folder was tried" not in world.run("test", "lint")
    world.run("disable", "use-pnpm")
    assert not agent.shell("npm ci")
    world.run("enable", "use-pnpm")
    world.run("config", "use-pnpm", "--mode", "observe")
    assert not agent.shell("npm ci")
    assert [entry["rule"] for entry in world.json("log", "--answer", "would-block")] == ["use-pnpm"]
    assert world.json("outdated") == [] and "is a rule" in world.run("upgrade", "lint")
    assert "is the name of a rule" in world.fails("install", "lint")
    assert "lint is limited" in world.run("doctor")
    world.run("uninstall", "lint", "-p", "xbot")
    world.run("uninstall", "notes")
    rules = tomllib.loads((world.project / TEAM_FILE).read_text())["rules"]
    assert rules["use-pnpm"]["mode"] == "observe" and "notes" not in rules
    world.commit()
    world.run("sync", "--check")


def test_a_clone_runs_the_rules_without_hubbound(world, statuses):
    world.git("clone", world.project, world.root / "clone")
    world.project = world.root / "clone"
    assert "use-pnpm" in Session(world, "devin").shell("npm add x")


@pytest.mark.system
@pytest.mark.parametrize("python", ["oldest", "newest"])
def test_rules_answer_alike_under_each_python(world, statuses, python):
    more = """
[rules.no-debugger]
content = '(?i)^\\s*breakpoint\\('
branch = "*"
once = true
block = "No debugger."
"""
    sync_rules(world, SIX + more, *FIRST)
    (world.bin / "python3").unlink()
    (world.bin / "python3").symlink_to((CACHE / f"python-{python}/bin/python3").resolve(True))
    agent = Session(world, "devin")
    assert agent.start() == "We ship on Fridays." and not agent.prompt()
    assert "use-pnpm" in agent.shell("sudo npm i x")
    assert "frozen-migrations" in agent.shell("rm -r migrations")
    assert "no-debugger" in agent.write("a.py", "a = 1\nBreakpoint()\n")
    assert not agent.write("a.py", "breakpoint()\n")
    assert not agent.has_written("src/api/é.py")
    assert runs(world) == [["ruff", verb, "src/api/é.py"] for verb in ("format", "check")]
    assert "Rule changelog" in agent.stop()
    assert not any(entry["error"] for entry in world.json("log", "-n", "0"))
    (world.bin / "python3").unlink()


def test_the_schemas_take_the_rules_as_they_are_written(world, statuses):
    rules = tomllib.loads(SIX)
    schemas.validate(rules, "config")
    schemas.validate({"name": "house", "version": "1.0.0", **rules}, "manifest")
    with pytest.raises(Exception, match="comand"):
        schemas.validate({"rules": {"a": {"comand": "x", "block": "no"}}}, "config")


def test_a_set_of_rules_is_signed_published_installed_and_upgraded(world):
    key = new_key(world, "key")
    manifest = 'name = "house"\nversion = "{}"\n\n' + SIX.replace("{", "{{").replace("}", "}}")
    folder = world.write(world.root / "house/hubbound.toml", manifest.format("1.0.0")).parent
    world.run("publish", folder, "-r", "../hooks", "--sign", key)
    world.run("registry", "add", "team", "../hooks", "--signer", key.with_suffix(".pub"))
    shown = world.json("show", "house")
    assert shown["signer"].startswith("SHA256:") and shown["runs_anything"]
    assert "bob (changelog)" in world.run("install", "house", "-p", "bob", "-p", "devin")
    agent = Session(world, "bob")
    assert agent.shell("npm i").startswith("Rule use-pnpm: ")
    assert [(e["hook"], e["rule"]) for e in world.json("log")] == [("house", "use-pnpm")]
    world.run("sync", "--check")
    world.run("test", "house", "-p", "bob")

    world.write(folder / "hubbound.toml", manifest.format("1.1.0").replace("|add", "|add|update"))
    world.run("publish", folder, "-r", "../hooks", "--sign", key)
    assert not agent.shell("npm update")
    world.run("upgrade")
    assert agent.shell("npm update")
    world.run("uninstall", "house")
    assert list(world.project.iterdir()) == []


def test_an_exported_rule_needs_no_team_file(world, statuses):
    world.run("export", "use-pnpm", "-o", "../plugin")
    (launcher,) = (world.root / "plugin").glob("*/run")
    call = {"tool_name": "Bash", "tool_input": {"command": "npm ci"}, "cwd": str(world.home)}
    reply = world.execute(f"sh '{launcher}' claude pre_action", "claude", call, cwd=world.home)
    assert reply.reason.startswith("Rule use-pnpm: ")
