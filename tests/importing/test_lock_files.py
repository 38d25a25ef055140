"""A plugin's lock file is taken if `npm ci` takes it, unless a hook would need another source."""

import json
import subprocess

import pytest

from tests.importing.support import settings
from tests.registry.npm import publish_to_npm
from tests.registry.servers import static_server
from tests.world import CACHE

SCRIPT = 'console.error(require("top")); process.exit(2);\n'
SAYS_LEAF = 'module.exports = require("leaf");'
# What the registry has: each release's own keys, and its files.
RELEASES = {
    ("leaf", "1.0.0"): ({}, {"index.js": 'module.exports = "leaf 1";'}),
    ("leaf", "2.0.0"): ({}, {"index.js": 'module.exports = "leaf 2";'}),
    ("foreign", "1.0.0"): ({"os": ["sunos"]}, {}),
    ("top", "1.0.0"): ({"dependencies": {"leaf": "^1"}}, {"index.js": SAYS_LEAF}),
    ("top", "2.0.0"): ({"peerDependencies": {"leaf": "^1"}}, {"index.js": SAYS_LEAF}),
    ("top", "3.0.0"): (
        {"dependencies": {"leaf": "^3"}, "bundleDependencies": ["leaf"]},
        {
            "index.js": SAYS_LEAF,
            "node_modules/leaf/package.json": '{"name": "leaf", "version": "3.0.0"}',
            "node_modules/leaf/index.js": 'module.exports = "leaf 3";',
        },
    ),
    ("top", "4.0.0"): (
        {"dependencies": {"leaf": "^1"}, "optionalDependencies": {"foreign": "1"}},
        {"index.js": SAYS_LEAF},
    ),
}


def project(top="1", options=(), files=None, says="leaf 1", **keys):
    package = {"name": "kit", "dependencies": {"top": top}, **keys}
    return {"package.json": json.dumps(package), **(files or {})}, options, says


VERSION_1 = ["--lockfile-version=1"]
PART = {"parts/one/package.json": '{"name": "one", "dependencies": {"top": "1"}}'}
PROJECTS = {
    "version 1": project(options=VERSION_1, devDependencies={"leaf": "2"}),
    "version 1 with a bundle": project("3", VERSION_1, says="leaf 3"),
    "version 1 with an alias": project("npm:leaf@2", VERSION_1, says="leaf 2"),
    "version 1 with a peer": project("2", VERSION_1),
    "version 1 for another system": project("4", VERSION_1),
    "version 2": project(options=["--lockfile-version=2"]),
    "an alias": project("npm:leaf@2", says="leaf 2"),
    "a peer": project("2"),
    "a peer that does not fit": project(
        files={".npmrc": "legacy-peer-deps=true\n"},
        dependencies={"top": "2", "leaf": "2"},
        says="leaf 2",
    ),
    "a bundle": project("3", says="leaf 3"),
    "for another system": project("4"),
    "for development too": project(devDependencies={"top": "1.0.0"}),
    "a peer for development": project(
        dependencies={}, peerDependencies={"top": "1"}, devDependencies={"top": "1"}
    ),
    "a folder for development": project(
        files={"parts/one/package.json": "{}"}, devDependencies={"one": "file:parts/one"}
    ),
    "an override": project(
        devDependencies={"leaf": "2"}, overrides={"leaf": "$leaf"}, says="leaf 2"
    ),
    "a workspace": project(files=PART, dependencies={}, workspaces=["parts/*"]),
}


def kit(world, files):
    root = world.root / "kit"
    handler = {"command": 'node "${CLAUDE_PLUGIN_ROOT}/check.js"'}
    settings(world, root / "hooks/hooks.json", PreToolUse=[("", handler)])
    for name, text in {"check.js": SCRIPT, **files}.items():
        world.write(root / name, text)
    return root


@pytest.fixture
def npm(world):
    """Runs the real npm in a folder, with a registry on loopback."""
    world.env["PATH"] = f"{CACHE}/node/bin:{world.env['PATH']}"
    with static_server(world.root / "served") as server:
        for (name, version), (keys, files) in RELEASES.items():
            publish_to_npm(server, {"name": name, "version": version, **keys}, files)
        lines = [f"registry={server.url}/", "fetch-retries=0", "audit=false", "fund=false"]
        world.write(world.home / ".npmrc", "\n".join([*lines, "update-notifier=false"]))
        yield lambda folder, *words: subprocess.run(
            ["npm", *words], cwd=folder, env=world.env, check=True
        )


@pytest.mark.system
@pytest.mark.parametrize("case", PROJECTS)
def test_a_lock_file_that_npm_wrote_and_takes_gives_the_hook_its_packages(world, npm, case):
    files, options, says = PROJECTS[case]
    root = kit(world, files)
    npm(root, "install", "--package-lock-only", *options)
    npm(root, "ci", "--dry-run")
    assert "not installed" not in world.run("install", root, "-p", "bob")
    assert world.shell("bob", "ls").reason == says
    world.run("sync", "--check")


@pytest.mark.system
def test_a_shrinkwrap_with_the_entry_of_a_former_workspace_is_taken(world, npm):
    root = kit(world, project()[0])
    npm(root, "install", "--package-lock-only")
    lock = json.loads((root / "package-lock.json").read_text())
    lock["packages"]["parts/former"] = {"name": "former", "extraneous": True}
    world.write(root / "npm-shrinkwrap.json", json.dumps(lock))
    world.write(root / "package-lock.json", "{}")
    npm(root, "ci", "--dry-run")
    world.install(root, "bob")
    assert world.shell("bob", "ls").reason == "leaf 1"


def imported(world, packages, files=None, **keys):
    """The artifact of a plugin that needs top, with some entries in its lock file."""
    lock = {"lockfileVersion": 3, "packages": {"node_modules/top": {"version": "1.0.0"}} | packages}
    given, _, _ = project(files={"package-lock.json": json.dumps(lock), **(files or {})}, **keys)
    return world.json("import", kit(world, given))["artifacts"][0]["path"]


def top_entry(**keys):
    return {"node_modules/top": {"version": "1.0.0", **keys}}


GIT = {"version": "1.0.0", "resolved": "git+ssh://git@example.com/leaf.git#abc"}
LINKED = {"node_modules/one": {"link": True, "resolved": "parts/one"}, "parts/one": {}}


def test_only_the_entries_that_a_hook_can_load_are_judged(world):
    packages = {
        "parts/former": {"name": "@kit/former", "extraneous": True},
        "node_modules/stale": GIT,
        **top_entry(resolved="https://example.com/top/download/top-1.0.0.tgz?cache=0"),
    }
    world.run("validate", imported(world, packages, overrides={"lint": "github:a/b"}))


@pytest.mark.parametrize(
    ("packages", "keys", "reason"),
    [
        (
            top_entry(dependencies={"leaf": "1"}) | {"node_modules/leaf": GIT | {"dev": True}},
            {},
            "takes node_modules/leaf from a URL, a path or git",
        ),
        (top_entry(dependencies={"leaf": "1"}), {}, "lacks leaf"),
        ({}, {"overrides": {"top@1": "https://example.com/top-1.0.0.tgz"}}, "not a version"),
        (LINKED, {"files": {"check.js": 'require("one");'}}, "takes one from a path"),
    ],
)
def test_a_needed_package_that_no_registry_has_is_refused(world, packages, keys, reason):
    assert reason in world.fails("validate", imported(world, packages, **keys))
