"""Which hooks start, and how they run together."""

import json
import os

from tests.world import RECORDER, eventually, shell_call


def test_twelve_hooks_on_one_xbot_event_run_side_by_side(world):
    # Each waits for all the others, so one after another they would time out.
    script = (
        '#!/bin/sh\ntouch "$HOME/at/$$"\n'
        'until [ "$(ls "$HOME/at" | wc -l)" -ge 12 ]; do sleep 0.05; done\n'
    )
    (world.home / "at").mkdir()
    world.run(
        "install",
        *(world.artifact(f"hook{n}", script, on_error="block", timeout=30) for n in range(12)),
        "-p",
        "xbot",
    )
    assert world.shell("xbot", "ls").passes
    assert len(os.listdir(world.home / "at")) == 12


def test_a_background_hook_outlives_the_answer_which_it_cannot_change(world):
    script = '#!/bin/sh\nuntil [ -e "$HOME/go" ]; do sleep 0.05; done\ncat > "$HOME/done"; exit 2\n'
    world.install(world.artifact("later", script, background=True, timeout=30), "bob")
    assert world.shell("bob", "ls").passes
    (world.home / "go").touch()
    assert eventually(lambda: "background" in world.run("log"))
    assert json.loads((world.home / "done").read_text())["tool_input"] == {"command": "ls"}


def test_tools_and_when_choose_the_hooks(world):
    hooks = {
        "commits": {"when": {"command": "*git commit*"}},
        "python": {"when": {"paths": ["src/**/*.py", ".env"]}},
        "tests": {"when": {"paths": "*project*"}},
        "docs": {"when": {"paths": ["docs/", "{a,b}/*.{md,rst}"]}},
        "github": {"tools": ["mcp:github"]},
        "reads": {"tools": ["read"]},
    }
    script = '#!/bin/sh\necho "\\"${HUBBOUND_HOOK_DIR##*/}\\"" >> "$HOME/events.jsonl"\n'
    world.run(
        "install",
        *(world.artifact(name, script, **hook) for name, hook in hooks.items()),
        "-p",
        "xbot",
    )

    def started(tool, **arguments):
        world.fire(
            "xbot",
            {**shell_call("xbot", "", world.project), "tool_name": tool, "tool_input": arguments},
        )
        return sorted(world.recorded())

    assert started("Shell", command="cd x\ngit commit -m 'a\nb'") == ["commits"]
    assert started("Shell", command="git status") == started("FileCreate", path="a.py") == []
    assert started("FileCreate", path="src/a.py") == ["python"]
    assert started("FileCreate", path="deep/.env") == ["python"]
    assert started("FileCreate", path="docs/x/y") == ["docs"]
    assert started("FileCreate", path="b/c.md") == ["docs"]
    assert started("Read", path="src/x/y.py") == ["python", "reads"]
    assert started("mcp_github_create_issue") == ["github"] and started("mcp_gitlab_x") == []


def test_a_hook_runs_only_in_the_providers_that_it_was_installed_for(world):
    world.install(world.artifact("only-bob", RECORDER), "bob")
    world.install(world.artifact(), "devin")
    assert world.shell("devin", "ls").passes and world.recorded() == []


def test_a_glob_with_braces_inside_braces_matches_each_of_its_names(world):
    world.install(world.artifact("recorder", RECORDER, when={"paths": "{a,b/{c,d}}.txt"}), "xbot")
    for name in ("a.txt", "b/c.txt", "b/d.txt", "b.txt"):
        call = {"tool_name": "FileCreate", "tool_input": {"path": name}}
        world.fire("xbot", {**shell_call("xbot", "", world.project), **call})
    seen = [event["tool_input"]["path"] for event in world.recorded()]
    assert seen == ["a.txt", "b/c.txt", "b/d.txt"]
