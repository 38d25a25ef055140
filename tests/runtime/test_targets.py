"""Every call reaches the guard, and the event tells the truth about it."""

import subprocess

import pytest

from tests.runtime.support import REFUSING
from tests.world import RECORDER, World, shell_call


def call(world, provider, tool, folder=None, /, **arguments):
    payload = shell_call(provider, "", folder or world.project)
    if provider == "copilot":
        return {**payload, "toolName": tool, "toolArgs": arguments}
    return {**payload, "tool_name": tool, "tool_input": arguments}


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("targets"))
    triggers = ("pre_action", "post_action")
    world.install(world.artifact("recorder", RECORDER, triggers=triggers), "all")
    return world


def seen(world, provider, tool, trigger="pre_action", **arguments):
    world.fire(provider, call(world, provider, tool, **arguments), trigger)
    (event,) = world.recorded()
    return event


@pytest.mark.parametrize("provider", ["bob", "devin", "xbot", "claude"])
def test_an_unknown_tool_with_a_command_or_a_path_is_not_waved_through(world, provider):
    files = world.artifact("files", REFUSING, tools=["write"], when={"paths": "migrations/*"})
    world.run("install", world.artifact(tools=["shell"]), files, "-p", provider)

    def reason(**arguments):
        return world.fire(provider, call(world, provider, "NewTool", **arguments)).reason

    assert reason(command="echo forbidden") == reason(cmd=["echo", "forbidden"])
    assert reason(command="echo forbidden") == "that is forbidden"
    assert reason(edits=[{"filePath": "migrations/1.sql"}]) == "no"
    assert reason(input="*** Begin Patch\n*** Delete File: migrations/1.sql\n") == "no"
    assert reason(command="ls") == reason(path="a.txt") == reason(text="forbidden") == ""


def test_an_unknown_tool_says_that_its_kind_is_a_guess_and_is_never_approved(recording, world):
    event = seen(recording, "bob", "view_thing", target_file="a.txt")
    assert (event["tool_kind"], event["paths"]) == ("read", [str(recording.project / "a.txt")])
    assert event["possible_kinds"] == ["read", "write", "search"]
    assert seen(recording, "bob", "think", thought="hm")["tool_kind"] == "other"
    world.install(world.answering("kind", {"decision": "approve"}, tools=["shell"]), "claude")
    assert world.fire("claude", call(world, "claude", "NewTool", command="ls")).passes


@pytest.mark.parametrize(
    ("provider", "tool", "key"),
    [
        ("gemini", "run_shell_command", "dir_path"),
        ("qwen", "run_shell_command", "directory"),
        ("bob", "execute_command", "cwd"),
        ("devin", "exec", "workdir"),
    ],
)
def test_a_shell_calls_own_folder_is_the_events_cwd(recording, provider, tool, key):
    event = seen(recording, provider, tool, command="ls", **{key: "a/b"})
    assert event["cwd"] == str(recording.project / "a/b")
    assert event["project_dir"] == str(recording.project)


@pytest.mark.parametrize(
    ("provider", "tool", "key"),
    [
        ("claude", "Grep", "glob"),
        ("xbot", "Grep", "include"),
        ("gemini", "grep_search", "include_pattern"),
        ("devin", "grep", "glob_pattern"),
    ],
)
def test_a_hook_sees_a_searchs_file_filter(recording, provider, tool, key):
    event = seen(recording, provider, tool, pattern="KEY", **{key: ".env*"})
    assert event["tool_input"]["glob"] == ".env*"
    assert event["paths"] == [str(recording.project / ".env*")]


def test_claudes_language_server_only_reads_its_file(recording):
    event = seen(recording, "claude", "LSP", operation="hover", filePath="/usr/lib/a.py")
    assert (event["tool_kind"], event["paths"]) == ("read", ["/usr/lib/a.py"])


def test_a_filter_that_selects_a_guarded_file_is_blocked(world):
    world.install("protect-paths", "xbot")
    world.install(world.artifact(script=REFUSING, when={"paths": "config/keys.yml"}), "xbot")

    def is_blocked(include):
        return bool(world.fire("xbot", call(world, "xbot", "Grep", include=include)).reason)

    assert all(map(is_blocked, [".env*", "**/.e?v", "*.{py,pem}", "*.py, id_*", "key*.yml"]))
    assert not any(map(is_blocked, ["*.json", "*.{py,ts}", "!.env"]))


def test_paths_follow_xbots_cd_once_for_all_stores_and_not_if_it_is_blocked(world):
    for folder in (world.home / ".ssh", world.project / "a/a/closed"):
        folder.mkdir(parents=True)
    world.install(world.artifact("recorder", RECORDER, tools=["read"]), "xbot")
    world.install(world.artifact(script=REFUSING, when={"paths": "*closed"}), "xbot", scope="user")

    def read_after(folder):
        for scope in ("user", "project"):
            world.fire("xbot", call(world, "xbot", "Cd", path=folder), scope=scope)
        return seen(world, "xbot", "Read", path="config")["paths"]

    assert read_after("a") == [str(world.project / "a/config")]
    assert read_after("a") == [str(world.project / "a/a/config")]
    assert read_after("closed") == read_after("absent") == [str(world.project / "a/a/config")]
    assert read_after("~/.ssh") == [str(world.home / ".ssh/config")]
    other = {**call(world, "xbot", "Read", path="x"), "session_id": f"{world.project}:other"}
    world.fire("xbot", other)
    assert world.recorded()[0]["paths"] == [str(world.project / "x")]


def guard_migrations(world):
    guard = world.artifact(script=REFUSING, tools=["write"], when={"paths": "migrations/*"})
    world.install(guard, "claude")

    def is_blocked(path, cwd=None):
        payload = call(world, "claude", "Write", cwd, file_path=str(path), content="x")
        return bool(world.fire("claude", payload, cwd=cwd).reason)

    return is_blocked


def test_paths_match_through_links(world):
    is_blocked = guard_migrations(world)
    link = world.root / "link"
    link.symlink_to(world.project)
    world.write("db/changes/deep/0.sql", "")
    (world.project / "migrations").symlink_to("db/changes")
    (world.project / "alias").symlink_to("migrations/deep")
    for project in (world.project, link):
        for base in (world.project, link):
            assert is_blocked(base / "migrations/1.sql", cwd=project)
    assert all(map(is_blocked, ["alias/1.sql", "alias/../1.sql", "db/changes/1.sql"]))
    assert not is_blocked("db/1.sql") and not is_blocked(link / "src/a.py")


def test_case_counts_only_where_the_disk_has_it(world):
    is_blocked = guard_migrations(world)
    if not (world.project / ".HUBBOUND").exists():
        assert not is_blocked("Migrations/1.sql")
        (world.project / ".HUBBOUND").symlink_to(".hubbound")  # as such a disk would show it
    assert is_blocked("Migrations/1.sql") and not is_blocked("Other/1.sql")


@pytest.mark.system
def test_paths_match_on_a_disk_that_really_ignores_case(world):
    world.install(world.artifact(script=REFUSING, when={"paths": "migrations/*"}), "bob")
    world.install(world.artifact("recorder", RECORDER), "bob")
    world.write("migrations/0.sql", "")
    source = world.project.rename(world.root / "source")
    image = world.write(world.root / "disk", bytes(8 << 20))
    subprocess.run(["mkntfs", "--fast", "--force", image], check=True, capture_output=True)
    world.project.mkdir()
    command = world.command("bob", config=source / ".bob/settings.json")
    mounted = f"""lowntfs-3g -o ignore_case "$DISK" "$PWD" && cd "$PWD" && cp -R "$SOURCE/." .
        {command}; status=$?; umount -l "$PWD"; exit $status"""
    env = {"DISK": str(image), "SOURCE": str(source), "MOUNTED": mounted}
    payload = call(world, "bob", "write_file", path="Migrations/1.sql")
    assert world.execute('unshare -m sh -c "$MOUNTED"', "bob", payload, env=env).reason == "no"
    assert str(world.project / "migrations/1.sql") in world.recorded()[0]["paths"]
