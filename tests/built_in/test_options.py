"""The options of the built-in artifacts, and the versions from before they had any."""

import pytest

from tests.migrate.stored import released_world
from tests.world import shell_call


def test_protect_paths_takes_the_teams_paths_and_exceptions(world):
    words = [
        "deny=/infra/prod/**",
        "deny= *.{tfstate,tfvars}",
        "read_only=vendor\\",
        "allow=.env.test",
    ]
    flags = [part for word in words for part in ("--set", word)]
    world.run("install", "protect-paths", "-p", "claude", *flags)
    world.write("infra/prod/main.tf", "")
    (world.project / "shortcut").symlink_to("infra/prod")

    def reason(tool, path):
        call = shell_call("claude", "", world.project)
        call |= {"tool_name": tool, "tool_input": {"file_path": str(world.project / path)}}
        return world.fire("claude", call).reason

    for path in ("infra/prod/a/b.tf", "shortcut/main.tf", "deep/x.tfstate"):
        assert "option deny" in reason("Read", path)
    assert "option read_only" in reason("Write", "vendor/lib.js")
    assert "option deny" in world.shell("claude", "rm -r infra").reason
    assert not reason("Read", "vendor/lib.js")
    assert not reason("Write", "infra/production.md")
    assert not reason("Read", ".env.test")
    (world.project / ".env.test").symlink_to(".env")
    assert "secrets" in reason("Read", ".env.test")


def test_format_on_edit_leaves_what_is_excluded(world):
    world.write(".venv/bin/tidy", '#!/bin/sh\necho "$1" > "$2"\n', 0o755)
    words = ["--set", "formatters=*.sql=tidy $(id)", "--set", "exclude=vendor"]
    world.run("install", "format-on-edit", "-p", "claude", *words)
    for name, result in {"a b.sql": "$(id)\n", "vendor/x/a.sql": "untidy"}.items():
        path = world.write(name, "untidy")
        call = shell_call("claude", "", world.project)
        call |= {"tool_name": "Write", "tool_input": {"file_path": str(path)}}
        world.fire("claude", call, "post_action")
        assert path.read_text() == result


@pytest.mark.parametrize(
    ("command", "is_blocked"),
    [
        ("config protect-paths --mode observe", True),
        ("config protect-paths 'allow=**'", True),
        ("--json config protect-paths --unset deny", True),
        ("install guard --mode observe", True),
        ("-C 'a b' disable protect-paths", True),
        ("config protect-paths", False),
        ("sync --check", False),
    ],
)
def test_protect_paths_keeps_the_agent_from_weakening_a_guard(world, command, is_blocked):
    world.install("protect-paths", "bob")
    assert ("weaken" in world.shell("bob", f"hubbound {command}").reason) == is_blocked


def test_a_mask_that_is_no_regular_expression_hides_everything_and_says_so(world):
    world.run("install", "audit-log", "-p", "bob", "--set", "mask=acct-[0-9", "--set", "file=log")
    assert "option mask is not valid" in world.shell("bob", "echo acct-123456").stderr
    assert '"command": "***"' in (world.project / "log").read_text()
    assert world.json("log")[0]["answer"] == "error"


def test_a_built_in_from_before_its_options_stays_in_sync_and_is_told_to_upgrade(tmp_path):
    world = released_world(tmp_path)
    world.write(".hubbound/config.toml", "[hooks.git-context]\n")
    world.run("sync", "--check")
    assert "hubbound upgrade git-context" in world.fails("config", "git-context", "commits=1")
    world.write(".hubbound/config.toml", "[hooks.git-context]\noptions = { commits = 1 }\n")
    assert "hubbound upgrade git-context" in world.fails("sync")

    world.write(".hubbound/config.toml", "[hooks.git-context]\n")
    (world.store / "hooks/git-context/context.sh").unlink()
    assert "hubbound upgrade git-context" in world.run("sync", status=1)
    world.run("upgrade", "git-context")
    world.run("config", "git-context", "commits=1")
    world.run("sync", "--check")
