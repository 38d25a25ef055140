"""The registered commands keep their form, and work when started as each agent starts them."""

import shutil

import pytest

from tests.provider.agents import FILES, file_of, reason
from tests.world import World


def test_the_registered_commands_keep_their_form(world):
    """A change would void Codex's approvals, and the old form would have to stay ours."""
    world.run("install", world.artifact(), "-p", "claude,codex,bob", "--no-windows")
    world.install(world.artifact(), "bob", scope="user")
    start = '[ -f "$0" ] && command . "$0"; [ -f "$0-failed" ] && . "$0-failed"; '
    shown = r'echo "{\"systemMessage\":\"HubBound is missing: no hook ran\"}"'
    said = "echo HubBound is missing: no hook ran >&2"
    assert world.command("claude") == (
        f"""sh -c '{start}{shown}' "${{CLAUDE_PROJECT_DIR:-.}}/.hubbound/run" claude pre_action"""
    )
    assert world.command("bob", scope="user") == (
        f"""sh -c '{start}{said}' "${{HOME}}/.local/share/hubbound/run" bob pre_action"""
    )
    assert world.command("bob") == (
        f"sh -c '{start}"
        'cd "${0%/.hubbound/*}" && [ -f .git ] && read -r g g <.git && '
        'set -- "${g%/.git/worktrees/*}/.hubbound/run" "$@" && [ -f "$1" ] && exec sh "$@"; '
        f"""{said}' "./.hubbound/run" bob pre_action"""
    )
    assert world.command("codex") == (
        """sh -c 'cd -P -- "$1" || exit 0; d=$PWD f=; while :; do [ -f "$d/$2" ] || """
        '[ -f "$d/$2-failed" ] && { [ -z "$f" ] || [ -e "$d/.git" ]; } && f=$d/$2; '
        '[ -z "$f" ] && [ -f "$d/.git" ] && read -r g g <"$d/.git" && '
        'f=$(cd "$d" && cd "${g%/.git/worktrees/*}" && pwd)/$2; '
        '[ ! -e "$d/.git" ] && d=${d%/*} && [ -O "$d" ] || break; done; '
        """exec sh -c "$0" "${f:-/dev/null}" "$3" "$4"' """
        f"""'{start}{shown}' "." .hubbound/run codex pre_action"""
    )


@pytest.mark.parametrize("scope", ["project", "user"])
def test_a_guard_holds_in_each_and_leaves_no_trace(tmp_path, scope):
    world = World(tmp_path, home='l\'homé $x "y"', project="a $b é")
    providers = [provider for provider in FILES if scope in FILES[provider]]
    before = world.snapshot()
    world.install(world.artifact(tools=["shell"]), *providers, "opencode", "pi", scope=scope)
    installed = world.snapshot()
    world.install(world.artifact(tools=["shell"]), *providers, scope=scope)
    assert world.snapshot() == installed
    world.run("sync", "--check", "--scope", scope)
    files = {provider: file_of(world, provider, scope) for provider in providers}
    for provider, file in files.items():
        assert reason(world, provider, file, "forbidden") == "that is forbidden", provider
        assert reason(world, provider, file, "ls") == ""
    store = world.store if scope == "project" else world.home / ".local/share/hubbound"
    shutil.move(store, tmp_path / "away")
    assert not any(reason(world, *pair, "forbidden") for pair in files.items())
    shutil.move(tmp_path / "away", store)
    world.run("uninstall", "guard", "--scope", scope)
    assert world.snapshot() == before
