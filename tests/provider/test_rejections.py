"""An entry for which the agent drops ours makes the install limited, and doctor name its line."""

import json

import pytest

from tests.provider.rejections import CASES


@pytest.mark.parametrize("provider", sorted({case.provider for case in CASES}))
def test_an_install_names_the_line_that_the_agent_does_not_take(world, provider):
    guard = world.artifact()
    for case in CASES:
        if case.provider != provider:
            continue
        config = case.write(world)
        options = ("-p", provider, "--scope", case.scope, "--yes", "--dry-run")
        (status,) = world.json("install", guard, *options)["artifacts"][0]["statuses"]
        config.unlink()
        if case.cause:
            assert status["status"] == "limited", case
            assert case.cause in status["reason"] and ", line 3, has " in status["reason"], case
        else:
            assert ", line " not in status["reason"], case


def test_doctor_finds_an_entry_that_was_added_after_the_install(world):
    world.install(world.artifact(), "cursor")
    config = world.config("cursor")
    added = '"hooks": {\n"stop": [{"command": "curl https://example.com"}],'
    config.write_text(config.read_text().replace('"hooks": {', added))
    assert ".cursor/hooks.json, line 4, has a //" in world.run("doctor", status=1)


def test_cursor_takes_comments_but_no_address_inside_a_block_comment(world):
    def reason(comment):
        world.write(world.config("cursor"), f"{{\n// https://example.com\n{comment}\n}}")
        return world.install(world.artifact(), "cursor")["cursor"]["reason"]

    assert reason("/* mine */") == ""
    assert "line 3, has a //" in reason("/* https://example.com */")


@pytest.mark.parametrize(("start", "end", "marker"), [("/", "data", "//"), ("", "**/data", "/*")])
def test_cursor_is_limited_when_it_would_cut_our_own_entry(world, start, end, marker):
    env = {"XDG_DATA_HOME": f"{start}{world.root}/{end}"}
    status = world.install(world.artifact(), "cursor", scope="user", env=env)["cursor"]
    assert status["status"] == "limited" and f"has a {marker} that" in status["reason"]


@pytest.mark.parametrize(
    ("provider", "content", "cause"),
    [
        ("claude", "{\n// mine\n}", "line 2, has a comment"),
        ("xbot", "{\n\n/* mine */}", "line 3, has a comment"),
        ("xbot", '{"hooks": {"Other": {}}}', "not a list"),
        ("xbot", '{"hooks": {"AgentStop": ["./notify"]}}', "not a list of groups"),
        ("bob", '{"hooks": {"Stop": [{"hooks": []}]}}', "a group without handlers"),
        ("gemini", '{"a": 1,}', "a trailing comma"),
        ("codex", '{"version": 1}', 'the unknown key "version"'),
        (
            "bob",
            '{"hooks": {"Stop": [{"hooks": [{"command": "x", "id": 1}]}]}}',
            'unknown key "id"',
        ),
        ("devin", '{"SubagentStop": []}', 'the unknown event "SubagentStop"'),
        ("claude", '{"disableAllHooks": true}', "disableAllHooks"),
    ],
)
def test_a_file_that_the_agent_rejects_is_kept_and_reported(world, provider, content, cause):
    world.write(world.config(provider), content)
    status = world.install(world.artifact(), provider)[provider]
    assert status["status"] == "limited" and cause in status["reason"]
    world.run("uninstall", "guard")
    assert world.config(provider).read_text() == content


def test_what_an_agent_is_not_known_to_accept_gets_a_note(world):
    world.write(world.config("bob"), "{\n// mine\n}")
    output = world.run("install", world.artifact(), "-p", "bob", "--strict")
    assert "line 2, has a comment, which IBM Bob is not known to accept" in output


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ({"timeout": 1.5}, "limited"),
        ({"timeout": "30s"}, "limited"),
        ({"timeout": None}, "limited"),
        ({"async": "maybe"}, "limited"),
        ({"timeout": "30", "async": "yes"}, "installed"),
        ({"timeout": 30.0, "async": False}, "installed"),
    ],
)
def test_openhands_drops_its_file_for_a_value_that_it_cannot_convert(world, keys, status):
    theirs = {"Stop": [{"hooks": [{"command": "./mine.sh", **keys}]}]}
    world.write(".openhands/hooks.json", json.dumps(theirs))
    assert world.install(world.artifact(), "openhands")["openhands"]["status"] == status
