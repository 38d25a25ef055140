"""A Node hook's locked packages."""

import json
import subprocess

import pytest

from tests.registry.npm import publish_to_npm
from tests.registry.servers import static_server
from tests.teams import forge_receipt, receipt_of, teammate
from tests.world import CACHE

SCRIPT = """\
#!/usr/bin/env node
import verdicts from "verdicts";
console.error(`no, says verdicts ${verdicts.version}`);
process.exit(2);
"""
ELSEWHERE = "https://packages.example.com/verdicts/-/verdicts-1.0.0.tgz"


def node_guard(world, wanted="^1.0.0", **locked):
    root = {"dependencies": {"verdicts": wanted}, "devDependencies": {"lint": "github:a/b"}}
    packages = {
        "": root,
        "node_modules/verdicts": {"version": "1.0.0", "resolved": ELSEWHERE, **locked},
        "node_modules/lint": {"version": "1.0.0", "resolved": "git+ssh://a/b", "dev": True},
    }
    files = {
        "package.json": json.dumps({**root, "scripts": {"prepare": 'touch "$HOME/ran"'}}),
        "package-lock.json": json.dumps({"lockfileVersion": 3, "packages": packages}),
        ".npmrc": "registry=http://127.0.0.1:1/\n",
    }
    return world.artifact("policy", SCRIPT, entrypoint="hook.mjs", files=files, on_error="block")


def publish_package(server, package="verdicts", code='exports.version = "1.0.0";', **keys):
    """Put a package on a server as an npm registry has it, and return its integrity."""
    manifest = {"name": package, "version": "1.0.0", "scripts": {"install": 'touch "$HOME/ran"'}}
    return publish_to_npm(server, manifest | keys, {"index.js": code}, "files/-/")


@pytest.mark.system
def test_locked_packages_come_from_the_users_registry_and_no_script_runs(world):
    world.env["PATH"] = f"{CACHE}/node/bin:{world.env['PATH']}"
    world.write(".npmrc", "registry=http://127.0.0.1:1/\n")
    with static_server(world.root / "served") as server:
        integrity = publish_package(server)
        settings = f"registry={server.url}/\nfetch-retries=0\ncache={world.root}/npm\n"
        world.write(world.home / ".npmrc", settings)
        altered = node_guard(world, integrity="sha512-" + "A" * 86 + "==")
        assert "other bytes than the hook's lock file" in world.fails(
            "install", altered, "-p", "bob"
        )
        folder = node_guard(world, integrity=integrity, hasInstallScript=True)
        world.install(folder, "bob")
        assert world.shell("bob", "ls").reason == "no, says verdicts 1.0.0"
        assert "says verdicts 1.0.0" in world.run("test", folder, "-p", "bob", "--command", "ls")
        assert receipt_of(world, "policy")["environments"][0]["packages"] == {"verdicts": "1.0.0"}
        assert not (world.home / "ran").exists() and not list(world.project.rglob("node_modules"))

        world.commit()
        mate = teammate(world)
        mate.env["PATH"] = world.env["PATH"]
        mate.write(mate.home / ".npmrc", settings)
        assert "hubbound sync" in mate.shell("bob", "ls").reason
        mate.write(".hubbound/hooks/policy/hook.mjs", "#!/usr/bin/env node\n")
        mate.run("sync", status=1)
        assert "hubbound sync" in mate.shell("bob", "ls").reason
        mate.run("sync", "--force")
        assert mate.shell("bob", "ls").reason == "no, says verdicts 1.0.0"


@pytest.fixture
def registry(world):
    """A registry that only npm's global settings name."""
    world.env["PATH"] = f"{CACHE}/node/bin:{world.env['PATH']}"
    world.env["PREFIX"] = str(world.root / "prefix")  # in place of Node's own folder
    with static_server(world.root / "served") as server:
        world.write("../prefix/etc/npmrc", f"registry={server.url}/\nfetch-retries=0\n")
        world.env |= {"npm_config_https_proxy": server.url, "npm_config_noproxy": "127.0.0.1"}
        yield server


def locked_by_npm(world, *flags):
    """A guard whose lock file npm has made."""
    folder = node_guard(world)
    (folder / "package.json").write_text('{"dependencies": {"verdicts": "1"}}')
    (folder / ".npmrc").write_text("")
    (folder / "package-lock.json").unlink()
    argv = ["npm", "install", "--package-lock-only", "--no-audit", "--no-update-notifier", *flags]
    subprocess.run(argv, cwd=folder, env=world.env, check=True, capture_output=True)
    return folder


@pytest.mark.system
@pytest.mark.parametrize(
    "settings",
    [
        "legacy-peer-deps=true\nomit[]=optional\nomit[]=peer\nos=aix\ncpu=s390x",
        "dry-run=true\npackage-lock=false\ninstall-strategy=linked\nglobal=true",
        "package-lock-only=true\nlocation=global\nworkspaces=true",
    ],
)
def test_npms_settings_name_the_registry_and_leave_out_no_package(world, registry, settings):
    needs = {"peerDependencies": {"peer": "1"}, "optionalDependencies": {"here": "1", "far": "1"}}
    publish_package(registry, code='require("peer"); module.exports = require("here");', **needs)
    publish_package(registry, "peer")
    publish_package(registry, "here", os=["!aix"], cpu=["!s390x"])
    publish_package(registry, "far", os=["aix"])
    folder = locked_by_npm(world)
    world.write(world.home / ".npmrc", settings)
    world.install(folder, "bob")
    assert world.shell("bob", "ls").reason == "no, says verdicts 1.0.0"
    assert world.json("sync")["changed"] is False


@pytest.mark.system
def test_a_lock_file_without_its_peers_is_built_and_a_lost_file_comes_back(world, registry):
    publish_package(registry, peerDependencies={"peer": "1"})
    publish_package(registry, "peer")
    world.install(locked_by_npm(world, "--legacy-peer-deps"), "bob")
    next((world.home / ".cache/hubbound").glob("*/*/node_modules/verdicts/index.js")).unlink()
    assert "have lost node_modules/verdicts/index.js" in world.run("doctor", status=1)
    world.run("sync")
    assert world.shell("bob", "ls").reason == "no, says verdicts 1.0.0"


@pytest.mark.system
def test_a_receipt_may_record_a_package_that_no_script_loads_as_0_2_0_did(world, registry):
    publish_package(registry)
    world.install(locked_by_npm(world), "bob")
    (environment,) = receipt_of(world, "policy")["environments"]
    environment["packages"]["unused"] = "1.0.0"
    forge_receipt(world, "policy", environments=[environment])
    world.run("sync")
    world.run("sync", "--check")
    assert world.shell("bob", "ls").reason == "no, says verdicts 1.0.0"


@pytest.mark.parametrize(
    "change",
    [
        {"wanted": "github:someone/verdicts"},
        {"wanted": "someone/verdicts"},
        {"wanted": "file:../verdicts"},
        {"wanted": ".."},
        {"wanted": "verdicts.tgz"},
        {"resolved": "git+ssh://git@example.com/verdicts.git#abc"},
        {"resolved": "https://example.com/some.tgz"},
        {"link": True},
        {"version": "file:../verdicts"},
        {"dependencies": {"deeper": "https://example.com/deeper.tgz"}},
    ],
)
def test_only_names_and_versions_are_accepted(world, change):
    folder = node_guard(world, **change)
    for command in (["validate"], ["install", "-p", "bob"]):
        assert "only names and versions" in world.fails(*command, folder)


def test_packages_without_a_lock_file_get_a_warning(world):
    files = {"package.json": '{"dependencies": {"verdicts": "1"}}'}
    folder = world.artifact("policy", SCRIPT, entrypoint="hook.mjs", files=files)
    assert "no lock file" in world.run("validate", folder)
    status = world.install(folder, "bob")["bob"]
    assert status["status"] == "limited" and "has no package-lock.json" in status["reason"]
    assert "it loads verdicts" in world.run("doctor")


def test_a_package_that_only_a_comment_loads_needs_no_lock_file(world):
    files = {"package.json": '{"dependencies": {"verdicts": "1"}}'}
    files["old.js"] = '/*\nconst verdicts = require("verdicts");\n*/\n'
    folder = world.artifact("policy", "#!/bin/sh\n", files=files)
    assert world.install(folder, "bob")["bob"]["status"] == "installed"


def test_a_package_that_nothing_declares_gets_a_warning(world):
    script = SCRIPT + 'require("fs/promises"); require("node:test"); require("@acme/x/deep");\n'
    folder = world.artifact("policy", script, entrypoint="hook.mjs", files={})
    warnings = world.json("validate", folder)["warnings"]
    assert [each["message"].split()[2] for each in warnings] == ["verdicts,", "@acme/x,"]
    assert "it imports verdicts" in world.run("install", folder, "-p", "bob")


def test_a_lock_file_that_lacks_a_dependency_is_refused(world):
    folder = node_guard(world)
    (folder / "package.json").write_text('{"dependencies": {"verdicts": "1", "newer": "1"}}')
    assert "package-lock.json lacks newer" in world.fails("validate", folder)
