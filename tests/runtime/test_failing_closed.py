"""A guard that cannot judge a call blocks it."""

import json
import zipfile

import pytest

from tests.world import RECORDER, payload, shell_call

FAILURES = {
    "crash": "#!/usr/bin/env python3\nraise KeyError('cmd')\n",
    "slow": "#!/bin/sh\nsleep 5\n",
    "no program": "#!/bin/sh\nset -e\nnot-installed-here\n",
    "no interpreter": "#!/usr/bin/env not-installed-here\n",
}
FAILING = "#!/bin/sh\nexit 1\n"


def receipt_of(world):
    return json.loads((world.store / "hooks/guard/hubbound-receipt.json").read_text())


@pytest.mark.parametrize("script", FAILURES.values(), ids=FAILURES)
def test_a_guard_that_says_nothing_blocks_when_it_fails_and_install_says_so(world, script):
    output = world.run("install", world.artifact(script=script, timeout=0.3), "-p", "bob")
    assert "on_error defaults to block" in output and '"needs": []' in output
    assert "Blocked because the hook guard" in world.shell("bob", "ls").reason
    assert world.shell("bob", "ls", env=world.without_python()).status == 2
    assert receipt_of(world)["content"][0]["on_error"] == "block"
    assert len(world.json("log", "--answer", "block")) == 2
    world.run("sync", "--check")


@pytest.mark.parametrize(
    ("hook", "on_error"),
    [
        ({}, "block"),
        ({"needs": ["block"], "triggers": ["prompt_submit"]}, "block"),
        ({"needs": ["block"], "triggers": ["permission_request"]}, "block"),
        ({"on_error": "allow"}, "allow"),
        ({"needs": []}, "allow"),
        ({"needs": ["context"]}, "allow"),
        ({"background": True}, "allow"),
        ({"protocol": "claude"}, "allow"),
        ({"triggers": ["prompt_submit"]}, "allow"),
        ({"triggers": ["post_action"], "needs": ["block"]}, "allow"),
    ],
)
def test_only_a_guard_has_the_new_default(world, hook, on_error):
    folder = world.artifact(script=FAILING, **hook)
    assert world.json("show", folder)["manifest"]["content"]["on_error"] == on_error
    output = world.run("install", folder, "-p", "claude")
    assert ("on_error defaults" in output) == (on_error == "block")
    assert ("Blocked because" in (world.store / "routes/guard").read_text()) == (
        on_error == "block"
    )


@pytest.mark.parametrize(("needs", "is_kept"), [(["block"], True), ([], False)])
def test_an_archive_keeps_a_stated_allow_only_for_a_guard(world, needs, is_kept):
    packed = world.json("pack", world.artifact(script=FAILING, on_error="allow", needs=needs))
    with zipfile.ZipFile(packed["path"]) as archive:
        assert (b"on_error" in archive.read("hubbound.json")) == is_kept
    world.install(packed["path"], "bob")
    assert world.shell("bob", "ls").passes


def test_adding_allow_to_the_source_is_a_change(world):
    world.install(world.artifact(script=FAILING), "bob")
    world.artifact(script=FAILING, on_error="allow")
    assert "on_error changes from block to allow" in world.run("upgrade")
    assert world.shell("bob", "ls").passes


@pytest.mark.parametrize(
    ("stated", "override"), [({}, "allow"), ({"on_error": "allow"}, "block")], ids=str
)
def test_the_team_file_overrides_the_author_through_upgrades(world, stated, override):
    world.run("install", world.artifact(script=FAILING, **stated), "-p", "bob", "--mode", "enforce")
    team = world.store / "config.toml"
    original = team.read_text()
    team.write_text(f'{original}on_error = "{override}"\n')
    assert "on_error" in world.run("sync", "--check", status=1)
    world.run("sync")
    world.artifact(script=FAILING, version="1.1.0", **stated)
    for command in ("upgrade", "config guard --mode enforce", "sync --check"):
        world.run(*command.split())
        assert world.shell("bob", "ls").passes == (override == "allow")
    team.write_text(original)
    world.run("sync")
    assert world.shell("bob", "ls").passes == (override == "block")


def test_a_receipt_that_was_edited_to_fail_open_is_drift(world):
    world.install(world.artifact(), "bob")
    receipt = receipt_of(world)
    receipt["content"][0]["on_error"] = "allow"
    world.write(world.store / "hooks/guard/hubbound-receipt.json", json.dumps(receipt))
    world.run("sync", status=1)
    assert "receipt was edited" in world.run("sync", "--check", status=1)


@pytest.mark.parametrize("tool", ["write", "read_file", "run_terminal_command", "a_new_tool"])
@pytest.mark.parametrize("entry", ["grok", "claude"])
def test_a_call_that_grok_cut_short_is_blocked_by_a_guard_and_seen_by_an_observer(
    world, entry, tool
):
    when = {"paths": ["locked*"], "command": ["*locked*"]}
    guard = world.artifact(tools=["write", "read", "shell"], when=when, on_error="allow")
    world.run("install", guard, world.artifact("recorder", RECORDER, needs=[]), "-p", entry)
    cut = json.dumps({"content": "x" * 140_000, "file_path": "locked"})[:131_072]
    call = payload("grok", "PreToolUse-write", world.project)
    call |= {"tool_name": tool, "tool_input": cut, "toolInput": cut, "toolInputTruncated": True}
    config = world.project / ".grok/hooks/hubbound.json" if entry == "grok" else None
    env = {"GROK_WORKSPACE_ROOT": str(world.project)}
    assert "cut short" in world.fire(entry, call, config=config, env=env).reason
    assert world.recorded()[0]["truncated"] is True


def test_a_guard_for_other_tools_lets_a_cut_call_pass(world):
    world.install(world.artifact(tools=["shell"]), "claude")
    call = payload("claude", "PreToolUse-Write", world.project)
    assert world.fire("claude", {**call, "tool_input": '{"content": "xx'}).passes


def test_a_call_that_is_nested_too_deeply_to_read_hides_nothing(world):
    world.install(world.artifact(on_error="allow"), "bob")
    text = json.dumps({**shell_call("bob", "forbidden", world.project), "pad": "@"})
    padded = text.replace('"@"', "[" * 100_000 + "]" * 100_000)
    assert "nested too deeply" in world.fire("bob", padded.encode()).reason


def test_an_older_guard_takes_the_default_though_git_converted_its_source(world):
    folder = world.artifact(script=FAILING, files={"rules.txt": "one\ntwo\n"})
    world.install(folder, "bob")
    receipt = receipt_of(world)
    del receipt["stated_on_error"], receipt["content"][0]["on_error"]
    world.write(world.store / "hooks/guard/hubbound-receipt.json", json.dumps(receipt))
    world.run("sync")
    assert world.shell("bob", "ls").passes
    (folder / "rules.txt").write_bytes(b"one\r\ntwo\r\n")
    world.run("upgrade")
    assert not world.shell("bob", "ls").passes
