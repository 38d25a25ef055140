"""What runs from a store is what was installed, or the store has drifted."""

import os
import py_compile
import sys

import msgspec
import pytest

from hubbound.artifact.manifest import Exact, Hook, Manifest, Option, When
from hubbound.artifact.model import Artifact
from hubbound.artifact.rule import Rule
from hubbound.registry.origin import Origin
from hubbound.source.origin import Fetched
from hubbound.store.receipt import decode_receipt, manifest_of, receipt_for

PYTHON_GUARD = """\
#!{python}
import os, sys
sys.path.append(os.environ["HUBBOUND_HOOK_DIR"])
from rules.verdict import STATUS
sys.exit(STATUS)
"""


def drift(world):
    return [(d["path"], d["kind"]) for d in world.json("sync", "--check", status=1)["drift"]]


@pytest.mark.parametrize(
    ("path", "mode"),
    [
        ("hooks/guard/json.py", None),
        ("hooks/guard/json.pyc", None),
        ("hooks/guard/local/deep/__init__.PY", None),
        ("hooks/guard/node_modules/x/package.json", None),
        ("hooks/guard/tool", 0o755),
        ("hooks/stray/hook.sh", None),
        ("runtime/main/__init__.py", None),
        ("pending/my-draft-hook.sh", None),
        ("index.js", None),
    ],
)
def test_added_code_is_drift_and_only_force_removes_it(world, path, mode):
    world.install(world.artifact(), "bob")
    whole = world.snapshot()
    added = world.write(world.store / path, "mine", mode)
    assert drift(world) == [(f".hubbound/{path}", "added")]
    assert "--force" in world.run("sync", status=1) and added.read_text() == "mine"
    world.run("sync", "--force")
    assert world.snapshot() == whole


def test_an_added_link_is_drift_and_an_install_beside_added_code_is_limited(world):
    world.install(world.artifact(), "bob")
    (world.store / "hooks/guard/json").symlink_to(world.home)
    assert "hooks/guard/json: was added" in world.run("doctor", status=1)
    assert "json was added" in world.install(world.artifact(), "bob")["bob"]["reason"]
    world.run("install", world.artifact(), "--force")
    assert world.json("doctor")["ok"] and world.home.is_dir()


def test_data_that_a_hook_writes_is_no_drift_and_nor_is_another_scope(world):
    script = '#!/bin/sh\ncd "$HUBBOUND_HOOK_DIR" && mkdir logs && date | tee logs/a.log seen.json\n'
    for scope in ("project", "local"):
        world.install(world.artifact(script=script), "xbot", scope=scope)
    world.shell("xbot", "ls")
    assert (world.store / "hooks/guard/logs/a.log").exists() and world.json("doctor")["ok"]


@pytest.mark.parametrize("options", ["", " -I"])
def test_a_hook_loads_no_bytecode_from_the_store(world, options):
    script = PYTHON_GUARD.format(python=os.path.realpath(sys.executable) + options)
    files = {"rules/verdict.py": "STATUS = 2\n"}
    world.install(world.artifact(script=script, entrypoint="hook.py", files=files), "bob")
    py_compile.compile(
        world.write(world.root / "planted.py", "STATUS = 0\n"),
        world.store / f"hooks/guard/rules/__pycache__/verdict.{sys.implementation.cache_tag}.pyc",
        invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
    )
    assert world.shell("bob", "ls").reason


@pytest.mark.cold
def test_a_dispatcher_put_back_with_its_size_and_time_leaves_no_altered_bytecode(world):
    world.install(world.artifact(on_error="block"), "bob")
    path = world.store / "dispatcher"
    good, times = path.read_bytes(), (1_000_000, 1_000_000)
    bad = good.replace(b'return 2, "", answer.reason', b'return 0, "", answer.reason')
    for text, blocks in ((bad, False), (good, True)):
        path.write_bytes(text)
        os.utime(path, times)
        assert bool(world.shell("bob", "forbidden").reason) == blocks
    caches = list((world.state / "bytecode").iterdir())
    assert caches
    for cache in caches:
        cache.write_bytes(cache.read_bytes()[:100])
    assert world.shell("bob", "forbidden").reason == "that is forbidden"


@pytest.mark.parametrize("text", ["", "<<<<<<< HEAD\n"])
def test_with_a_dispatcher_that_cannot_load_on_error_decides(world, text):
    world.install(world.artifact(on_error="block"), "bob")
    world.write(world.store / "dispatcher", text)
    assert "Run 'hubbound sync'" in world.shell("bob", "ls").reason


def test_a_receipt_gives_back_every_field_of_its_manifest():
    hook = Hook(
        *("pre_action", "command", "a.sh", ["shell"], When(["a"], ["b"]), 5, "block", ["block"]),
        *(True, "claude", "Bash", 5, Exact("PreToolUse", "Bash(a)", True, 1), True),
        *(["commands"], True, True),
    )
    option = Option("string", "low", "How strict", ["low", "high"])
    needs = {"options": {"a": option}, "requires": {"jq": "*"}, "parts": ["shell-" + "0" * 32]}
    manifest = Manifest(
        "guard", "1.0.0", hook, ["a.sh"], "Guards", **needs, rules={"a": Rule(block="no")}
    )
    for value in (manifest, hook, option):
        for field in msgspec.structs.fields(value):
            is_set = getattr(value, field.name) and getattr(value, field.name) != field.default
            assert is_set or field.name in ("schema", "rule"), (
                f"give {field.name} a value in this test"
            )
    found = Fetched(Artifact(manifest, {"a.sh": b"#!"}), "0" * 64, Origin("folder"))
    stored = msgspec.json.encode(receipt_for(found, ["bob"]))
    assert manifest_of(decode_receipt(stored, "guard")) == manifest
