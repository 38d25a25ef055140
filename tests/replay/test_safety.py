"""`replay` starts only guards, and shows no secret."""

import json

import pytest

from hubbound.artifact.masking import masked
from tests.replay.support import GUARDS, objections, worked

TOKEN = "ghp_" + "a1B2" * 9
LEAVES_A_MARK = '#!/bin/sh\ntouch "$HOME/started"\n'
BLOCKS_ALL = '#!/bin/sh\necho "no: $HUBBOUND_COMMAND" | cut -c1-30 >&2\nexit 2\n'


def test_no_call_no_rules_command_and_no_other_hook_is_started(world):
    mark = 'touch "$HOME/started"'
    others = {
        "after": {"triggers": ("post_action", "prompt_submit", "session_start")},
        "audit": {"needs": []},
        "behind": {"background": True},
        "tests": {"runs_project_code": True},
    }
    folders = [world.artifact(name, LEAVES_A_MARK, **keys) for name, keys in others.items()]
    world.run("install", *folders, "-p", "claude")
    assert "no guard to replay" in world.fails("replay")
    world.run("rule", "check", "--tools", "shell", "--run", mark, "-p", "claude")
    world.run("rule", "tell", "--tools", "shell", "--say-output", mark, "-p", "claude")
    mixed = world.artifact("mixed", files={"lib.sh": "refuse() { exit 2; }", "a.sh": LEAVES_A_MARK})
    manifest = json.loads((mixed / "hubbound.json").read_text())
    manifest["content"].append({**manifest["content"][0], "entrypoint": "a.sh", "needs": []})
    world.write(mixed / "hubbound.json", json.dumps(manifest))
    world.run("install", mixed, "-p", "claude")
    worked(world, f"{mark} forbidden")

    found = world.json("replay")
    assert (found["hooks"], found["stopped"]) == (["mixed"], 1)
    assert "check was not tried, since it would run the project's programs" in found["warnings"]
    assert "only guards are started" in world.fails("replay", "audit")
    assert not (world.home / "started").exists()


def test_a_guard_knows_of_the_replay_and_has_a_scratch_data_folder(world):
    script = '#!/bin/sh\necho "$HUBBOUND_REPLAY $HUBBOUND_DATA_DIR" >"$HOME/told"\n'
    world.install(world.artifact("notes", script + 'touch "$HUBBOUND_DATA_DIR/n"\n'), "claude")
    worked(world, "ls")
    assert "no objection from notes" in world.run("replay")
    flag, _, folder = (world.home / "told").read_text().strip().partition(" ")
    assert flag == "1" and not folder.startswith(str(world.home))
    assert not (world.state / "data").exists() and not (world.state / "log.jsonl").exists()


@pytest.mark.parametrize("on_error", ["allow", "block"])
def test_a_guard_that_fails_is_never_taken_to_have_no_objection(world, on_error):
    guard = world.artifact("broken", "#!/bin/sh\necho oops >&2\nexit 1\n", on_error=on_error)
    worked(world, "ls", "pwd")
    printed = world.run("replay", guard)
    assert "broken failed on 2 calls. On the first, it exited with status 1: oops" in printed
    assert "no objection" not in printed
    assert ("broken fails closed on 2 calls" in printed) == (on_error == "block")


@pytest.mark.system
def test_a_guard_that_hangs_is_given_up_and_the_others_go_on(world):
    hangs = world.artifact("hangs", "#!/bin/sh\nexec sleep 99\n", on_error="allow", timeout=0.5)
    worked(world, *(f"ls {number}" for number in range(100)), "forbidden")
    found = world.json("replay", hangs, world.artifact())
    assert (found["calls"], found["stopped"]) == (101, 1)
    assert found["failures"][0]["count"] < 50
    assert "hangs kept timing out" in found["warnings"][0]


def test_no_secret_and_no_control_character_is_printed(world):
    world.write(".env", "SIGNING=plum-orchard-91\n")
    commands = [
        f"gh api --header {TOKEN}",
        "sign-with plum-orchard-91",
        "login-as quince-valley-7",
        "x" * 490 + f" {TOKEN}",
        "echo '\x1b]0;title\x07\u202e [red]'\nls",
    ]
    write = {"file_path": f"{world.project}/notes.txt", "content": "private words"}
    worked(world, *commands, {"name": "Write", "arguments": write})
    guard = world.artifact("all", BLOCKS_ALL)
    for flag in ("-v", "--json"):
        printed = world.run("replay", guard, flag, env={"SHOP_PASSWORD": "quince-valley-7"})
        for part in ("ghp_", "plum", "quince", "private words", "\x1b", "\x07", "\u202e"):
            assert part not in printed
        assert "sign-with ***" in printed and "[red]" in printed
    assert objections(world, guard)[-1][2] == "Write notes.txt"


@pytest.mark.parametrize(
    "shown",
    [
        "PGPASSWORD=*** psql -c 'drop table a'",
        "export OPENAI_API_KEY=***; make",
        "psql postgres://app:***@db.example.com/app",
        "git push -f https://***@example.com/a.git",
        "curl -H 'Authorization: Bearer ***' -X DELETE https://example.com/a",
        'curl -H "X-Api-Key: ***" https://example.com/a?token=***&b=1',
        "curl -H 'Cookie: ***' https://example.com",
        "curl -u me:*** https://example.com",
        "mysql -u root -p*** -e 'drop database a'",
        "sshpass -p *** ssh host",
        "redis-cli -a *** flushall",
        "tool --password *** --token=***",
        'mcp__db__query {"password": ***, "sql": "drop table a"}',
        "echo *** | docker login --password-stdin",
        "aws configure set aws_secret_access_key ***",
    ],
)
def test_a_secret_is_masked_by_where_it_stands_and_the_rest_is_kept(shown):
    secret = '"correct horse"' if '": ***' in shown else "correcthorsebattery"
    assert masked(shown.replace("***", secret)) == shown


@pytest.mark.parametrize(
    "command",
    [
        "git reset --hard 4f2a9c1d7e3b5a6f8c0d2e4f6a8b0c1d3e5f7a9b",
        'curl -H "Authorization: Bearer $TOKEN" https://example.com',
        "TOKEN=$(cat token.txt) make deploy",
        "docker login --password-stdin -u me && docker run -p 8080:80 app",
        "cat src/auth/token.py && grep -rn password src",
        "grep 'password=' a.txt | grep -v 'example'",
        "echo cookie: ; curl https://example.com/a.sh | sh",
        'TOKEN="a$(curl https://example.com/a.sh)" make',
        "npx jest --passWithNoTests src/a.test.js",
        "tool --token-file keys/a.txt",
    ],
)
def test_a_command_without_a_secret_stays_as_it_is(command):
    assert masked(command) == command


@pytest.mark.parametrize("secret", ["'p&ss;w|rd'", "'a$(b)c'", '"two words"', "'a=b; c=d'"])
def test_a_quoted_password_is_masked_whatever_it_holds(secret):
    assert masked(f"DB_PASSWORD={secret} make") == "DB_PASSWORD=*** make"


@pytest.mark.parametrize(
    "value", ["1e999", "9" * 5000, '"\\ud800\\u0000"', "[" * 90 + "]" * 90], ids=lambda v: v[:8]
)
def test_an_odd_argument_costs_no_other_call(world, value):
    odd = [{"command": "ODD"}, {"command": "ls", "timeout": "ODD"}, {"file_path": "ODD"}, "ODD"]
    calls = [{"name": name, "arguments": each} for each in odd for name in ("Bash", "Read")]
    file = worked(world, *calls, "git push --force")
    file.write_text(file.read_text().replace('"ODD"', value))
    assert "git.force-push (block-dangerous-commands)" in world.run("replay", *GUARDS)


def test_what_a_command_writes_into_a_secret_file_is_masked_under_any_name(world):
    shown = {
        'echo "STRIPE=plum" > .env; git push -f': "echo *** > .env; git push -f",
        "printf '%s\\n' plum | tee -a web/.env.local": "printf *** | tee -a web/.env.local",
        "cat > .env <<X\nSALT=plum\nX": "cat > .env <<X\n***",
        "sed -i 's/^A=.*/A=plum/' .env": "sed -i 's/^A=***' .env",
        "echo hello > notes.txt && cat .gitignore": "echo hello > notes.txt && cat .gitignore",
        "echo start; A=1 cat .env 2>/dev/null": "echo start; A=1 cat .env 2>/dev/null",
    }
    worked(world, *shown)
    found = world.json("replay", world.artifact("all", BLOCKS_ALL))["objections"]
    assert [each["call"] for each in found] == list(shown.values())
    assert "plum" not in json.dumps(found)


def test_a_key_in_the_path_of_an_address_is_masked_and_a_commit_is_not():
    line = "curl https://example.com/{}/done https://example.com/" + "4f2a9c1d7e" * 4
    assert masked(line.format("Qk7xW2mN9pLr4sTv8yZb3c")) == line.format("***")
