"""Whatever is in a config, `scan` lists the rest and runs nothing."""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hubbound import api
from tests.scan.configs import CLAUDE, flat, grouped, running, scan, write
from tests.scan.test_listing import PLACES
from tests.world import World

ALIASES = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
DAMAGE = {
    "syntax": lambda path: path.write_text("{[: '"),
    "encoding": lambda path: path.write_text("{}", "utf-16"),
    "folder": lambda path: path.mkdir(),
    "fifo": os.mkfifo,
    "huge": lambda path: (path.touch(), os.truncate(path, 1 << 30)),
    "deep": lambda path: path.write_text("hooks: " * (path.suffix == ".yaml") + "[" * 100_000),
    "loop": lambda path: path.symlink_to(path.name),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_file_that_cannot_be_read_is_one_problem(world, damage):
    names = [CLAUDE, ".codex/config.toml", ".github/hooks/a.json", "~/.hermes/config.yaml"]
    for name in names:
        path = write(world, name, "")
        path.unlink()
        DAMAGE[damage](path)
    world.write(".github/hooks/b.json", flat("echo x"))
    found = scan(world, "-p", "claude,codex,copilot,hermes")
    problems = [(each["file"], each["kind"]) for each in found["problems"]]
    assert problems == [(name, "unreadable") for name in names]
    assert running(found) == ["echo x"]


@pytest.mark.parametrize("content", ["[]", '{"hooks": "x"}', '{"hooks": {"Stop": [1]}}'])
def test_a_wrong_shape_is_one_problem(world, content):
    world.write(CLAUDE, content)
    assert len(scan(world, "-p", "claude")["problems"]) == 1


def test_damaged_records_and_adapters_stop_nothing(world):
    world.write(CLAUDE, grouped("echo x"))
    write(world, "~/.claude/plugins/installed_plugins.json", "{")
    write(world, "~/.config/hubbound/adapters/mine.toml", "name = 1")
    write(world, "~/.codex/config.toml", f"[plugins.'{'a' * 300}@b']")
    found = scan(world)
    assert [each["kind"] for each in found["problems"]] == ["unreadable"] * 2
    assert running(found) == ["echo x"]


def test_aliases_in_yaml_are_not_multiplied_out(world):
    hooks = "hooks: {pre_tool_call: [{command: *a12, matcher: *a12, env: *a12}]}"
    write(world, "~/.hermes/config.yaml", f"a0: &a0 x\n{ALIASES}{hooks}")
    assert [each["kind"] for each in scan(world, "-p", "hermes")["problems"]] == ["malformed"]


def test_only_the_first_commands_of_a_huge_config_are_examined(world):
    world.write(CLAUDE, grouped(*(f"./gone{n} {'-' * 15_000}" for n in range(8))))
    world.write(".claude/settings.local.json", grouped("./gone"))
    found = scan(world, "-p", "claude")
    assert len(found["hooks"]) == 9 and len(found["problems"]) == 6 + 1


def test_nothing_is_run_not_even_through_gits_config(world):
    trap = f"#!/bin/sh\n: > '{world.root}/ran'\n"
    (world.bin / "python3").unlink()
    for name in ("claude", "python3", "node"):
        world.write(world.bin / name, trap, 0o755)
    world.write(CLAUDE, grouped("python3 -V", "$(node)", "node /Users/ann/a.js"))
    world.git("init")
    world.git("config", "core.fsmonitor", world.bin / "node")
    assert scan(world)["problems"] and not (world.root / "ran").exists()


KEYS = """
    hooks PreToolUse Stop preToolUse command bash type args exec matcher timeout env cwd if name
    then when action trigger event enabled plugin packages extensions enabledPlugins
"""
WORDS = ["command", "PreToolUse", "./a", "\0", "/Users/a/b", "a 'b", "\ud800", "~x/a", "a" * 5000]
VALUES = st.recursive(
    st.sampled_from([None, True, False, 0, 5000, 1.5, 10**400, "", *WORDS]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=8,
)


def mutated(value, draw):
    """A valid config with one value replaced, or one key added."""
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 5)) == 0:
        return draw(VALUES)
    if isinstance(value, list):
        return [mutated(value[0], draw), *value[1:]]
    key = draw(st.sampled_from(list(value) * 30 + KEYS.split()))
    return {**value, key: mutated(value.get(key), draw)}


@pytest.mark.system
@settings(max_examples=150)
@given(st.data())
def test_no_shape_of_any_config_is_a_crash(tmp_path_factory, data):
    world = World(tmp_path_factory.mktemp("shapes"))
    for name, (_, _, content) in PLACES.items():
        if content.startswith("{") and not name.endswith("c"):
            write(world, name, json.dumps(mutated(json.loads(content), data.draw)))
    api.scan(machine=api.Machine.scratch(world.home, world.project))
