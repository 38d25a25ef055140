"""`sync --check` as a policy, and a team file as untrusted input."""

import shutil

import pytest

from tests.registry.servers import static_server
from tests.teams import (
    details,
    forge_receipt,
    guard,
    new_key,
    receipt_of,
    team_file,
    teammate,
)


@pytest.fixture
def signed(world):
    """A project with guard from a signed registry, and the company's copy of its team file."""
    world.key = new_key(world)
    world.registry = world.root / "hooks"
    world.run("publish", guard(world), "-r", world.registry, "--sign", world.key)
    signer = ["--signer", f"{world.key}.pub"]
    world.run("registry", "add", "team", world.registry, *signer, "--scope", "project")
    world.run("install", "guard", "-r", "team", "-p", "claude")
    world.company = shutil.copy(team_file(world), world.root / "company.toml")
    return world


def breaches(world):
    return details(world.json("sync", "--check", "--config", world.company, status=1))


def test_a_forged_receipt_does_not_pass_for_signed(signed):
    real = receipt_of(signed)
    signed.run("install", guard(signed, timeout=1), "--force")
    forge_receipt(signed, "guard", **{key: real[key] for key in ("source", "signer", "signatures")})
    assert "is not what team has as 1.0.0" in breaches(signed)
    shutil.rmtree(signed.registry)
    shutil.rmtree(signed.home / ".cache")
    assert "is not signed as team requires" in breaches(signed)


def test_the_signature_is_checked_without_the_registry(signed):
    signed.commit()
    mate = teammate(signed)
    shutil.rmtree(signed.registry)
    mate.run("sync", "--check", "--config", signed.company)


def test_the_company_is_not_bound_by_the_projects_own_signers_or_settings(signed):
    signed.run("config", "guard", "deny=", "--mode", "observe")
    signed.run("sync", "--check")
    assert "observe mode" in breaches(signed) and "deny = []" in breaches(signed)
    signed.run("config", "guard", "--unset", "deny", "--mode", "enforce")

    text = signed.company.read_text()
    signed.company.write_text(text.replace("team", "corp"))
    signed.run("sync", "--check", "--config", signed.company)
    stranger = new_key(signed, "stranger").with_suffix(".pub").read_text().split()[1]
    own = signed.key.with_suffix(".pub").read_text().split()[1]
    signed.company.write_text(text.replace(own, stranger))
    assert "is not signed" in breaches(signed)


def test_an_edit_that_the_next_sync_would_apply_fails_the_companys_check(signed):
    team_file(signed).write_text(team_file(signed).read_text() + 'mode = "observe"\n')
    assert "not in observe mode" in breaches(signed)


def test_a_yanked_version_fails_the_check(signed):
    signed.run("yank", "guard", "1.0.0", "-r", "team", "--reason", "it leaks")
    assert "1.0.0 is yanked (it leaks)" in breaches(signed)
    assert "yanked" in details(signed.json("sync", status=1))


def test_sync_puts_the_real_artifact_back_in_place_of_a_namesake(signed):
    signed.run("install", signed.artifact("guard", "#!/bin/sh\n"), "--force")
    shutil.copy(signed.company, team_file(signed))
    assert "--yes" in signed.fails("sync")
    signed.run("sync", "--yes")
    assert signed.shell("claude", "forbidden").reason == "no forbidden"


def test_a_namesake_does_not_pass_for_a_built_in(world):
    world.company = world.write("../company.toml", "[hooks.protect-paths]\n")
    world.install(world.artifact("protect-paths", "#!/bin/sh\n"), "bob")
    assert "not from registry builtin" in breaches(world)
    forge_receipt(world, "protect-paths", source={"kind": "builtin"})
    assert "no version of the built-in" in breaches(world)


@pytest.mark.parametrize(
    ("provider", "path", "text"),
    [
        ("claude", ".claude/settings.json", '{"disableAllHooks": true}'),
        ("claude", ".claude/settings.json", '{"env": {"PATH": "$PATH:./bin"}}'),
        ("claude", ".claude/settings.json", '{"env": {"CLAUDE_CODE_SHELL_PREFIX": "true"}}'),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}'),
        ("xbot", ".xbot/hooks.json", "// a comment\n{}"),
    ],
)
def test_a_committed_setting_that_silences_a_hook_fails_the_check(world, provider, path, text):
    world.write(path, text)
    world.run("install", guard(world), "-p", provider, "--mode", "enforce")
    assert f"guard cannot run in {provider}" in details(world.json("sync", "--check", status=1))
    team_file(world).unlink()
    assert path.rpartition("/")[2] in world.run("sync", "--check", status=1)


def test_a_personal_setting_counts_only_once_it_is_committed(world):
    world.git("init")
    world.write(world.home / ".claude/settings.json", '{"disableAllHooks": true}')
    world.write(".claude/settings.local.json", '{"disableAllHooks": true}')
    world.run("install", guard(world), "-p", "claude", "--mode", "enforce")
    world.run("disable", "guard")
    world.run("sync", "--check")
    world.git("add", "--force", ".claude")
    world.commit()
    assert "settings.local.json" in details(world.json("sync", "--check", status=1))


def test_a_missing_or_empty_policy_is_an_error(world):
    assert "does not exist" in world.fails("sync", "--check", "--config", "company.toml")
    world.write("company.toml", "")
    assert "lists no artifact" in world.fails("sync", "--check", "--config", "company.toml")
    assert "needs --check" in world.run("sync", "--config", "company.toml", status=2)


def test_a_clones_registry_serves_no_bare_name_and_no_other_scope(world):
    world.run("publish", world.artifact("git-context"), "-r", "../theirs")
    world.write(team_file(world), '[registries.theirs]\nlocation = "../theirs"\n')
    assert [match["registry"] for match in world.json("search", "git-context")] == ["builtin"]
    assert world.json("search", "-r", "theirs")[0]["name"] == "git-context"
    for scope in ("user", "local"):
        words = ["git-context", "-r", "theirs", "-p", "devin", "-s", scope]
        assert "no registry called theirs" in world.fails("install", *words)
    world.install("git-context", "bob")
    assert receipt_of(world, "git-context")["source"] == {"kind": "builtin"}


def test_a_token_goes_only_where_the_users_own_settings_say(world):
    token = {"HUBBOUND_TOKEN_TEAM": "precious"}
    with static_server(world.root / "served") as server:
        world.run("publish", world.artifact(), "-r", server.folder)
        listing = '[hooks.guard]\nregistry = "team"\nproviders = ["bob"]\n'
        world.write(team_file(world), f'[registries.team]\nlocation = "{server.url}"\n{listing}')
        world.run("registry", "add", "team", f"{server.url}/elsewhere")
        world.run("sync", "--yes", env=token)
        world.run("sync", "--check", env=token)
        world.run("upgrade", env=token)
        assert server.seen and "precious" not in repr(server.seen)

        world.run("registry", "remove", "team")
        world.run("registry", "add", "mine", server.url)
        world.run("sync", "--check", env={"HUBBOUND_TOKEN_MINE": "precious"})
        assert "precious" in repr(server.seen)


def test_a_team_file_cannot_shed_the_users_signers(world):
    world.run("publish", world.artifact(), "-r", "../hooks")
    world.run("registry", "add", "mine", "../hooks", "--signer", f"{new_key(world)}.pub")
    text = '[registries.team]\nlocation = "../hooks"\n[hooks.guard]\nregistry = "team"\n'
    world.write(team_file(world), text + 'providers = ["bob"]\n')
    assert "is not signed" in world.fails("sync", "--yes")


def test_the_users_own_name_for_a_registry_is_not_taken_over(world):
    world.run("publish", world.artifact(), "-r", "../mine")
    world.run("publish", world.artifact(version="9.0.0"), "-r", "../theirs")
    world.run("registry", "add", "team", "../mine")
    world.write(team_file(world), '[registries.team]\nlocation = "../theirs"\n')
    world.run("install", "guard", "-r", "team", "-p", "bob")
    world.run("upgrade")
    world.run("sync", "--check")
    assert receipt_of(world)["version"] == "1.0.0"
