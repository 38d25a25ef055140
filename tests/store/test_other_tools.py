"""The store does not break the project's own checks, and they do not break the store."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.world import CACHE, LIBRARY

UNTIDY = {
    "lib.sh": LIBRARY,
    "test_untidy.py": "import os,sys\nassert  False\n",
    "untidy.js": "var  unused = 'x'\n",
    "untidy.json": '{"a":\n1}',
    "README.md": "* a\n\n```python\nx  = 1\n```\n",
}


@pytest.fixture
def advice(world):
    world.git("init")
    world.write("tools/build.py", "")
    world.write("package.json", "{}\n")
    return world.run("install", world.artifact(files=UNTIDY), "-p", "bob", "-p", "xbot")


def tool(world, *argv):
    env = {**world.env, "PATH": f"{Path(sys.executable).parent}:{CACHE}/node/bin:/usr/bin:/bin"}
    done = subprocess.run(argv, cwd=world.project, env=env, capture_output=True, text=True)
    return done.returncode


def test_a_store_has_few_files_and_no_module_of_hubbounds(world):
    world.install(world.artifact(on_error="block"), "bob", "devin", "xbot")
    paths = [path.relative_to(world.store) for path in world.store.rglob("*") if path.is_file()]
    own = [path for path in paths if path.parts[0] != "hooks"]
    assert len(own) <= 18 and not [path for path in own if path.suffix == ".py"]


def test_ruff_and_pytest_leave_the_store_alone(world, advice):
    before = world.snapshot()
    assert tool(world, "ruff", "check", "--no-cache", ".") == 0
    assert tool(world, "ruff", "format", "--no-cache", ".") == 0
    no_tests = 5
    assert tool(world, "pytest", "-pno:cacheprovider", "--disable-plugin-autoload") == no_tests
    assert world.snapshot() == before


@pytest.mark.system
def test_black_leaves_it_alone_with_the_line_that_install_gives(world, advice):
    line = advice.partition("black, keep it out of the store: add ")[2].partition(" under ")[0]
    world.write("pyproject.toml", f"[tool.black]\n{line}\n")
    assert tool(world, "black", ".") == 0
    world.run("sync", "--check")


@pytest.mark.system
def test_prettier_and_eslint_leave_it_alone(world, advice):
    modules = CACHE / "linters/node_modules"
    assert tool(world, modules / ".bin/prettier", "--check", ".hubbound") == 0
    assert tool(world, modules / ".bin/prettier", "--write", ".") == 0
    world.run("sync", "--check")
    rules = '{ rules: { "no-unused-vars": "error" } }'
    world.write("eslint.config.mjs", f"export default [{rules}];")
    assert tool(world, "node", modules / "eslint/bin/eslint.js", ".") == 0
    assert tool(world, "node", modules / "eslint9/bin/eslint.js", ".") == 1
    line = advice.partition("ESLint 9, keep it out of the store: add ")[2].partition(" to ")[0]
    world.write("eslint.config.mjs", f"export default [{line}, {rules}];")
    assert tool(world, "node", modules / "eslint9/bin/eslint.js", ".") == 0


def test_the_advice_comes_only_for_new_files_that_a_tool_would_take_up(world, advice):
    assert "black" in advice and "ESLint 9" in advice
    assert "black" not in world.run("install", world.artifact(files=UNTIDY))
    assert "black" not in world.run("install", world.artifact("plain"), "-p", "bob")
    world.write("pyproject.toml", '[tool.black]\nforce-exclude = "/[.]hubbound/"\n')
    assert "black" not in world.run("install", "audit-log", "-p", "bob")
    world.run("uninstall", "guard")
    assert not (world.store / "eslint.config.mjs").exists()


@pytest.mark.parametrize(
    "style",
    [
        lambda value: json.dumps(value, sort_keys=True, separators=(",", ":")),
        lambda value: "\ufeff\n" + json.dumps(value, indent="\t").replace("\n", "\r\n"),
    ],
    ids=["packed and sorted", "tabs, CRLF and a BOM"],
)
def test_records_that_are_only_reformatted_are_no_drift(world, style):
    original = world.snapshot()
    world.install(world.artifact(on_error="block"), "bob", "xbot")
    for path in world.store.rglob("*.json"):
        path.write_bytes(style(json.loads(path.read_text())).encode())
    assert world.json("doctor")["ok"] and world.json("sync")["changed"] is False
    assert world.shell("bob", "forbidden").reason == "that is forbidden"
    world.run("install", "git-context", "-p", "bob")
    world.run("uninstall", "--all")
    assert world.snapshot() == original


def test_a_project_without_python_gets_no_advice_about_black(world):
    world.write("src/main.go", "package main\n")
    assert "black" not in world.run("install", "protect-paths", "-p", "bob")
    assert "black" not in world.run("install", "audit-log", "-p", "bob")
