"""The agent may not weaken a guard with `hubbound`. Every command here is text for a parser."""

import itertools

import click
import pytest

from hubbound.cli.root import hubbound
from tests.built_in.guards import shell_rules

GUARD = "block-dangerous-commands"


@pytest.mark.parametrize(
    ("action", "parts"),
    [
        ("disable", ["protect-paths", "-s user", "--json"]),
        ("uninstall", ["--all", "-pclaude", "-C ."]),
        ("config", [GUARD, "--mode=ask", "--scope local"]),
        ("config", [GUARD, "--set off+=git", "--json"]),
        ("config", ["protect-paths", "--unset deny", "-s project"]),
        ("install", ["team-guard", "--mode observe", "-yp claude"]),
        ("install", [f"{GUARD}==1.0.0", "--registry old", "-y"]),
        ("uninstall", [GUARD, "-s system", "--destdir /"]),
        ("registry remove", ["team", "--scope project"]),
    ],
)
def test_a_command_that_weakens_a_guard_is_refused_in_any_order(world, action, parts):
    for order in itertools.permutations(parts):
        command = f"hubbound --json {action} {' '.join(order)}"
        assert shell_rules(command, world.project) == ["hooks.weaken"], command
        assert not shell_rules(f"{command} --help", world.project)


def test_a_new_artifact_may_be_installed_but_none_over_one_that_is_there(world):
    command = f"hubbound install {world.artifact('lint')}"
    assert not shell_rules(command, world.project)
    world.install(world.artifact("lint"), "bob")
    assert shell_rules(command, world.project) == ["hooks.weaken"]


def real_options(*names):
    context = click.Context(hubbound)
    commands = [hubbound, *(hubbound.get_command(context, name) for name in names)]
    parameters = [each for command in commands for each in command.params]
    return [each for each in parameters if isinstance(each, click.Option)]


def short_switches():
    options = real_options("install", "uninstall", "config", "disable")
    flags = {flag for each in options if each.is_flag for flag in each.opts}
    return sorted(flag[1] for flag in flags if len(flag) == 2)


def valued_options(action):
    return sorted({flag for each in real_options(action) if not each.is_flag for flag in each.opts})


@pytest.mark.parametrize("action", ["install", "uninstall", "config", "disable"])
def test_the_value_of_a_real_option_is_never_taken_for_an_option(world, action):
    words = {"config": "protect-paths --mode observe"}.get(action, "protect-paths")
    assert valued_options(action)
    for option in valued_options(action):
        command = f"hubbound {action} {words} {option} --dry-run"
        assert shell_rules(command, world.project) == ["hooks.weaken"], command


@pytest.mark.parametrize("letters", [*short_switches(), "".join(short_switches())])
def test_a_cluster_of_the_real_short_switches_hides_no_weakening(world, letters):
    for words in (f"-{letters}C . disable protect-paths", f"install -{letters}s user acme"):
        assert shell_rules(f"hubbound {words}", world.project) == ["hooks.weaken"], words
    assert shell_rules(f"hubbound install -{letters}p bob git-context", world.project) == []


@pytest.mark.parametrize("scope", ["--scope User", "--scope=SYSTEM", "-sUser"])
def test_an_install_into_another_scope_is_refused_in_any_case(world, scope):
    assert shell_rules(f"hubbound install acme {scope}", world.project) == ["hooks.weaken"]
