"""`sync --check` passes only if a clone would run what was reviewed."""

import json
import sys

import pytest

from tests.safety import in_project
from tests.teams import teammate
from tests.world import GUARD, LIBRARY


def drift(world):
    found = world.json("sync", "--check", status=1)["drift"]
    return " ".join(f"{each['path']} {each['detail']}" for each in found)


@pytest.mark.parametrize("rule", ["lib.sh", "*.json", ".bob/", ".hubbound/", "run"])
def test_an_ignored_file_fails_it_until_git_has_it(world, rule):
    world.write(".gitignore", f"{rule}\n")
    world.install(world.artifact(), "bob")
    world.commit()
    assert "git ignores" in drift(world)
    world.git("add", "-f", ".")
    world.run("sync", "--check")


def test_a_commit_that_forgot_the_new_files_fails_it(world):
    world.install(world.artifact(), "bob")
    world.commit()
    world.install(world.artifact("other"), "bob")
    world.run("sync", "--check")
    world.git("commit", "-am", "another guard")
    assert "git does not track .hubbound/routes/other, .hubbound/hooks/other" in drift(world)


def test_an_artifacts_git_files_change_no_byte_and_lose_no_file_in_a_clone(world):
    files = {"lib.sh": LIBRARY, ".gitattributes": "* text eol=crlf\n", ".gitignore": "lib.sh\n"}
    folder = world.artifact(files=files)
    world.install(folder, "bob")
    world.commit()
    mate = teammate(world)
    assert mate.shell("bob", "ls").passes and mate.shell("bob", "forbidden").reason
    mate.run("sync", "--check")
    assert world.json("list")[0]["digest"] == world.json("validate", folder)["digest"]
    assert world.json("outdated") == []


@pytest.mark.parametrize("path", ["managed", "hooks/.gitattributes", "hooks/guard/rules/z.txt"])
def test_a_file_that_steers_the_store_or_a_guard_fails_it(world, path):
    world.install(world.artifact(files={"lib.sh": LIBRARY, "rules/a.txt": ""}), "bob")
    world.write(world.store / path, "format=1\n/nonexistent\n")
    assert f"{path} was added" in drift(world)
    assert world.shell("bob", "forbidden").reason == "that is forbidden"
    world.run("sync", "--force")
    world.run("sync", "--check")


def test_any_file_that_is_committed_beside_a_guard_fails_it(world):
    world.install(world.artifact(), "bob")
    world.write(world.store / "hooks/guard/disabled", "")
    world.run("sync", "--check")
    world.commit()
    assert "disabled was added" in drift(world)


@pytest.mark.parametrize(
    ("provider", "key", "value"),
    [
        ("claude", "args", []),
        ("claude", "if", "Bash(never)"),
        ("claude", "once", True),
        ("copilot", "env", {"PATH": "bin"}),
        ("copilot", "powershell", "exit 0"),
        ("codex", "commandWindows", "exit 0"),
    ],
)
def test_a_key_that_steers_the_entry_fails_it(world, provider, key, value):
    world.install(world.artifact(), provider)
    config = json.loads(world.config(provider).read_text())
    ((group,),) = config["hooks"].values()
    group.get("hooks", [group])[0][key] = value
    world.write(world.config(provider), json.dumps(config))
    assert f'"{key}"' in drift(world)


def test_a_path_with_the_projects_own_shell_fails_it(world):
    world.write("bin/sh", "#!/bin/true\n", 0o755)
    world.write(world.config("claude"), '{"env": {"PATH": "bin:/usr/bin:/bin"}}')
    world.install(world.artifact(), "claude")
    assert "bin/sh takes the place" in drift(world)


@pytest.mark.parametrize(
    ("name", "target", "is_real"),
    [
        ("sh", "/bin/true", False),
        ("python3", "/bin/true", False),
        ("sh", "../tools/dash", False),
        ("sh", "/bin/sh", True),
        ("python3", sys.executable, True),
    ],
    ids=["sh-true", "python3-true", "own-dash", "sh", "python3"],
)
def test_a_link_on_that_path_must_lead_to_the_machines_interpreter(world, name, target, is_real):
    world.write("tools/dash", "#!/bin/true\n", 0o755)
    (world.project / "bin").mkdir()
    (world.project / "bin" / name).symlink_to(target)
    world.write(world.config("claude"), '{"env": {"PATH": "bin:/usr/bin:/bin"}}')
    world.install(world.artifact(), "claude")
    output = world.run("sync", "--check", status=0 if is_real else 1)
    assert (f"bin/{name} takes the place" in output) != is_real


def test_handlers_that_take_all_of_xbots_slots_fail_it(world):
    handlers = [{"type": "command", "command": f"true {n}", "timeout": 1} for n in range(4)]
    hooks = {"enable_command_hooks": True, "hooks": {"PreToolUse": [{"hooks": handlers}]}}
    world.write(world.config("xbot"), json.dumps(hooks))
    world.install(world.artifact(), "xbot")
    assert "slots" in drift(world)


@pytest.mark.parametrize("has_team_file", [False, True])
def test_an_edited_source_fails_it_and_sync_takes_the_change_with_a_yes(world, has_team_file):
    folder = in_project(world, world.artifact())
    world.install(folder, "bob")
    if has_team_file:
        world.run("config", "guard", "--mode", "enforce")
    world.commit()
    world.write(folder / "hook.sh", GUARD.replace("forbidden", "banned"))
    assert "hooks/guard differs from the copy" in drift(world)
    assert "hooks/guard: differs" in world.run("doctor", status=1)
    (world.store / "run").unlink()
    assert "--yes" in world.run("sync", status=1)
    assert world.shell("bob", "forbidden").reason
    assert "*banned*" in world.run("sync", "--dry-run")
    world.run("sync", "--yes")
    assert world.shell("bob", "banned").reason
    world.run("sync", "--check")
    world.write(folder / "hubbound.json", "{")
    assert "cannot be installed" in drift(world)


def test_a_source_that_git_converted_or_that_lies_outside_does_not_fail_it(world):
    folder = in_project(world, world.artifact(files={"lib.sh": LIBRARY, "a.txt": "a\n"}))
    world.run("install", folder, world.artifact("outside"), "-p", "bob")
    world.write(folder / "a.txt", "a\r\n")
    world.artifact("outside", "#!/bin/sh\n")
    world.run("sync", "--check")
    assert [row["name"] for row in world.json("outdated")] == ["outside"]


def test_against_a_companys_file_a_receipt_cannot_claim_another_source(world):
    folder = world.artifact()
    world.commit(folder)
    company = world.write(world.root / "c.toml", f'[hooks.guard]\nsource = "git+{folder}"\n')
    world.install(f"git+{folder}", "bob")
    world.run("sync", "--check", "--config", company)
    path = world.store / "hooks/guard/hubbound-receipt.json"
    source = json.loads(path.read_text())["source"]
    world.write(folder / "hook.sh", "#!/bin/sh\n")
    world.install(folder, "bob")
    path.write_text(json.dumps({**json.loads(path.read_text()), "source": source}))
    assert "is not what" in world.run("sync", "--check", "--config", company, status=1)


@pytest.mark.parametrize("command", ["install git-context", "uninstall guard"])
def test_a_dry_run_fails_as_the_real_one_does_for_a_read_only_config(world, command):
    world.install(world.artifact(), "claude", scope="user")
    frozen = world.config("claude", "user").rename(world.root / "frozen.json")
    frozen.chmod(0o444)
    world.config("claude", "user").symlink_to(frozen)
    words = [*command.split(), "--scope", "user", "-p", "claude"]
    assert world.fails(*words, "--dry-run") == world.fails(*words)


@pytest.mark.parametrize("path", [".hubbound/hooks", ".hubbound/dispatcher/mine", ".hubbound"])
def test_a_dry_run_fails_for_something_in_the_way(world, path):
    world.write(path, "mine")
    words = ["install", world.artifact(), "-p", "bob"]
    assert "in its way" in world.fails(*words, "--dry-run")
    world.fails(*words)
