"""Where a block gives no code, or gives it another way."""

import json

import pytest

from tests.importing.support import settings
from tests.teams import receipt_of
from tests.world import say, shell_call

pytestmark = pytest.mark.system
TEAM_FILE = ".hubbound/config.toml"


def forbid_exceptions(world):
    world.write(TEAM_FILE, "[hooks.guard]\nexceptions = false\n")


def test_the_team_file_takes_exceptions_away_even_one_that_was_given(guarded):
    guarded.allow(guarded.shell("bob", "forbidden").code)
    forbid_exceptions(guarded)
    assert "exceptions = true, not false (line 2)" in guarded.run("sync", "--check", status=1)
    assert "differs" in guarded.run("config", "guard")
    assert "now has exceptions = false" in guarded.run("sync")
    guarded.run("sync", "--check")
    assert guarded.shell("bob", "forbidden").heard == "that is forbidden"
    assert guarded.shell("bob", "hubbound allow 3fa9c21e").passes


def test_the_choice_outlasts_an_install_and_a_lost_receipt(guarded):
    forbid_exceptions(guarded)
    guarded.install(guarded.artifact(version="1.1.0"), "bob")
    guarded.run("config", "guard", "--mode", "ask")
    assert "exceptions = false" in (guarded.project / TEAM_FILE).read_text()
    assert receipt_of(guarded, "guard")["exceptions"] is False
    (guarded.store / "hooks/guard/hubbound-receipt.json").unlink()
    assert guarded.shell("bob", "forbidden").reason and not guarded.shell("bob", "forbidden").code
    route = guarded.store / "routes/guard"
    route.write_text(route.read_text().rstrip().rpartition("\n")[0])
    assert guarded.shell("bob", "ls").reason and not guarded.shell("bob", "ls").code


def test_one_hook_without_exceptions_leaves_the_call_without_a_code(guarded):
    rule = ("rule", "firm", "--command", "forbidden firm", "--block", "no")
    guarded.run(*rule, "--no-exceptions")
    guarded.run(*rule)
    guarded.run("sync", "--check")
    assert "allow" not in guarded.shell("bob", "forbidden firm").heard
    assert guarded.shell("bob", "forbidden").code
    guarded.run(*rule, "--exceptions")
    assert guarded.shell("bob", "forbidden firm").code


def test_a_system_store_gives_no_code_and_takes_no_exception(guarded):
    guarded.allow(guarded.shell("bob", "forbidden").code)
    tree = guarded.root / "tree"
    guarded.run("install", guarded.artifact(), "-p", "claude", "--scope=system", "--destdir", tree)
    call = shell_call("claude", "forbidden", guarded.project)
    blocked = guarded.execute(f"sh '{tree}/etc/hubbound/run' claude pre_action", "claude", call)
    assert blocked.heard == "that is forbidden"


def test_a_trial_neither_gives_a_code_nor_uses_an_exception(guarded):
    assert "allow" not in guarded.run("test", "guard", "--command", "forbidden")
    guarded.run("doctor")
    assert not list(guarded.state.glob("exception*"))
    guarded.allow(guarded.shell("bob", "forbidden").code)
    guarded.run("test", "guard", "--command", "forbidden", "--expect", "block")
    assert guarded.shell("bob", "forbidden").passes


def test_an_exported_plugin_gives_no_code(world):
    world.run("export", world.artifact(), "--output", "out")
    call = shell_call("claude", "forbidden", world.project)
    blocked = world.execute("sh out/hubbound/run claude pre_action", "claude", call)
    assert blocked.heard == "that is forbidden"


def install_imported(world, config, *providers):
    world.run("import", config, "--output", "imported")
    config.unlink()
    for folder in (world.project / "imported").iterdir():
        world.install(folder, *providers)


def test_an_imported_hook_keeps_its_words_at_home_and_the_user_gets_the_code(world):
    config = settings(world, PreToolUse=[("Bash", {"command": "echo mine >&2; exit 2"})])
    install_imported(world, config, "claude", "bob")
    blocked = world.shell("claude", "ls")
    (entry,) = world.json("log")
    assert blocked.heard == "mine"
    assert blocked.json["systemMessage"].endswith(f"hubbound allow {entry['code']}")
    world.allow(entry["code"])
    passed = world.shell("claude", "ls")
    assert passed.passes and not passed.stderr
    assert world.shell("bob", "ls").code


def test_an_imported_hook_that_a_block_had_spared_has_its_say(world):
    denials = [say({"permissionDecision": "deny", "permissionDecisionReason": w}) for w in "ab"]
    document = {"version": 1, "hooks": {"preToolUse": [{"bash": each} for each in denials]}}
    install_imported(world, world.write(".github/hooks/team.json", json.dumps(document)), "copilot")
    assert world.shell("copilot", "ls").heard == "a"
    code = world.json("log")[-1]["code"]
    world.allow(code)
    assert world.shell("copilot", "ls").heard == "a\nb"
    world.allow(code)
    assert world.shell("copilot", "ls").passes
