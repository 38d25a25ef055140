"""`scan` on Windows' paths, with entries that run there."""

import json


def test_installed_hooks_are_listed_and_only_a_missing_script_is_a_problem(world):
    world.run("install", "protect-paths", "-p", "claude", "-p", "bob")
    world.run("rule", "mine", "--command", "make", "--block", "No.", "-p", "bob", "-s", "user")
    found = world.json("scan")
    assert {(hook["provider"], hook["scope"], hook["name"]) for hook in found["hooks"]} == {
        ("bob", "project", "protect-paths"),
        ("bob", "user", "mine"),
        ("claude", "project", "protect-paths"),
    }
    world.write("tools/here.js", "")
    handlers = [{"command": f"node tools/{name}.js"} for name in ("here", "gone")]
    world.write(".cursor/hooks.json", json.dumps({"version": 1, "hooks": {"stop": handlers}}))
    (problem,) = world.json("scan", status=1)["problems"]
    assert (problem["kind"], problem["file"]) == ("missing_script", ".cursor/hooks.json")
    assert "gone.js" in problem["message"]
