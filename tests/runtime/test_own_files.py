"""HubBound's own files keep no secret, and stay out of the project. Commands are payload text."""

import json

import pytest

from tests.safety import WEBHOOK, kept_by_hubbound
from tests.world import payload, shell_call

SECRET = "Zq7vK2m9Xw"


def audited(world):
    lines = (world.state / "data/audit-log/audit.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def test_the_audit_log_keeps_no_word_that_it_does_not_know(world):
    world.install("audit-log", "claude")
    commands = [
        "echo {} | docker login --password-stdin -u me",
        "gh secret set DEPLOY --body {}",
        "psql -c \"CREATE USER app PASSWORD '{}'\"",
        "curl -uadmin:{0} localhost; mongosh -u app -p {0}; mysql -p{0}",
        "cat > .env <<EOF\nSIGNING={0}\n{0} x\nEOF",
        "X={0} sudo Y={0} app {0} --{0}x9 https://me:{0}@example.com/{0}?a={0} <<< {0}",
        "# it's a note\nprintf '%s\\n{0} a' '{0}",
        "{}",
    ]
    for secret in (SECRET, "swordfish"):
        for command in commands:
            world.shell("claude", command.format(secret))
    fetch = {**shell_call("claude", "", world.project), "tool_name": "WebFetch"}
    world.fire("claude", {**fetch, "tool_input": {"url": WEBHOOK}})
    world.fire("claude", {**fetch, "tool_name": "Grep", "tool_input": {"pattern": SECRET}})
    assert len(audited(world)) == 2 * len(commands) + 2
    for secret in (SECRET, "swordfish", WEBHOOK[-20:]):
        assert secret not in kept_by_hubbound(world)


def test_the_audit_log_still_says_what_ran(world):
    world.install("audit-log", "claude")
    world.write("src/a.py", "")
    command = "git push --force origin main && rm -rf src/a.py 2>&1 | curl https://example.com"
    world.shell("claude", command)
    world.run("config", "audit-log", "keep=all")
    world.shell("claude", "deploy blue --token hunter2")
    assert [entry["command"] for entry in audited(world)] == [command, "deploy blue --token ***"]


@pytest.mark.parametrize(
    "code",
    [
        'echo "cannot log in with $DB_PHRASE and $API_TOKEN" >&2; exit 1',
        'set -x; test "$DB_PHRASE" = "$API_TOKEN"',
        'cat "$HOME/vault" >&2; exit 1',
        'echo "{\\"decision\\": \\"block\\", \\"rule\\": \\"x.$API_TOKEN\\"}"',
    ],
)
def test_the_log_keeps_nothing_that_a_hook_took_from_its_surroundings(world, code):
    world.write(world.home / "vault", "Marzipan swordfish")
    world.install(world.artifact(script=f"#!/bin/sh\n{code}\n"), "bob")
    env = {"DB_PHRASE": "Marzipan swordfish", "API_TOKEN": "traceback"}
    assert world.shell("bob", "ls", env=env).reason
    kept = kept_by_hubbound(world)
    assert kept and not any(word in kept for word in ("Marzipan", "swordfish", "traceback"))


def test_the_saved_text_of_a_long_context_has_no_secret_variable(world):
    script = '#!/bin/sh\nseq 9000; echo "$API_TOKEN"\n'
    world.install(world.artifact(script=script, triggers=["session_start"]), "claude")
    start = payload("claude", "SessionStart", world.project)
    world.fire("claude", start, "session_start", env={"API_TOKEN": SECRET})
    assert "9000\n[***]" in kept_by_hubbound(world)


@pytest.mark.parametrize(
    "place", ["{p}/.state", "{p}", "{r}/link/x", "{r}/no/../my project/s", "/proc/self/cwd/s"]
)
@pytest.mark.parametrize("scope", ["project", "user"])
def test_a_variable_neither_moves_the_state_into_the_project_nor_undoes_disable(
    world, place, scope
):
    world.run("install", world.artifact(), "audit-log", "-p", "claude", "--scope", scope)
    world.run("disable", "guard")
    (world.project / "sub").mkdir()
    (world.root / "link").symlink_to(world.project / "sub")
    before = set(world.project.rglob("*"))
    env = {"XDG_STATE_HOME": place.format(p=world.project, r=world.root)}
    assert world.shell("claude", "forbidden", env=env, scope=scope).passes
    assert set(world.project.rglob("*")) == before
    assert [entry["hook"] for entry in world.json("log", env=env)][-1] == "audit-log"


def test_a_home_folder_in_the_project_gets_nothing_and_switches_nothing_off(world):
    world.run("install", world.artifact(), "audit-log", "-p", "claude")
    home = world.project / ".home"
    world.write(f"{home}/.local/state/hubbound/disabled{world.store}/guard.off", "")
    before = set(world.project.rglob("*"))
    env = {"HOME": str(home), "TMPDIR": str(world.root)}
    assert world.shell("claude", "forbidden", env=env).reason == "that is forbidden"
    assert set(world.project.rglob("*")) == before
    assert "XDG_STATE_HOME" in world.run("doctor", env=env)


def test_a_state_folder_elsewhere_is_used_and_a_switch_in_the_usual_one_still_counts(world):
    world.install(world.artifact(), "bob")
    env = {"XDG_STATE_HOME": str(world.root / "state")}
    assert world.shell("bob", "forbidden", env=env).reason
    assert world.json("log", env=env) and not world.json("log")
    world.run("disable", "guard")
    assert world.shell("bob", "forbidden", env=env).passes
    world.run("enable", "guard", env=env)
    assert world.shell("bob", "forbidden").reason
