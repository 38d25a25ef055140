"""The user's files stay theirs, and nothing that arrives by git pull reaches outside the store."""

import json
import shutil
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hubbound import api
from hubbound.files.text import sha256
from tests.sizes import sizes
from tests.teams import forge_receipt, receipt_of, receipt_path, with_keys
from tests.world import GUARD, LIBRARY, PROVIDERS, REPO, World


@pytest.mark.parametrize("path", ["hooks/guard/lib.sh", "run", "dispatcher"])
def test_an_edited_file_is_never_lost_without_force(world, path):
    world.install(world.artifact(), "bob")
    edited = world.store / path
    mine = edited.read_text() + "# mine\n"
    edited.write_text(mine)
    newer = world.artifact(version="1.1.0")
    assert path in world.fails("install", newer) and "--force" in world.fails("upgrade")
    assert "was altered" in world.run("sync", status=1)

    assert f"kept .hubbound/{path}" in world.run("uninstall", "guard")
    assert edited.read_text() == mine and not world.config("bob").exists()
    world.fails("install", newer, "-p", "bob")
    world.run("install", newer, "-p", "bob", "--force")
    assert "# mine" not in edited.read_text()


def test_an_added_file_outlives_an_upgrade_and_an_uninstall_but_not_force(world):
    world.install(world.artifact(), "bob")
    added = world.write(world.store / "hooks/guard/notes/mine.txt", "mine")
    world.fails("install", world.artifact(files={"lib.sh": LIBRARY, "notes/mine.txt": "theirs"}))
    world.install(world.artifact(version="2.0.0"))
    assert world.json("uninstall", "guard")["kept"] == [".hubbound/hooks/guard/notes/mine.txt"]
    assert [path for path in world.project.rglob("*") if path.is_file()] == [added]
    world.install(world.artifact(), "bob")
    world.run("uninstall", "guard", "--force")
    assert not list(world.project.iterdir())


def test_a_file_may_become_a_folder_between_versions_and_back(world):
    for files in ({"data": "x"}, {"data/a": "x"}, {"data": "y"}):
        world.install(world.artifact(files={"lib.sh": LIBRARY, **files}), "bob")
        world.run("sync", "--check")


def test_bytecode_beside_a_hook_is_no_drift_and_goes_with_it(world):
    script = "#!/usr/bin/env python3\nimport helper\n"
    world.install(world.artifact(script=script, entrypoint="a.py", files={"helper.py": ""}), "bob")
    world.shell("bob", "ls")
    assert list(world.store.rglob("__pycache__"))
    world.run("sync", "--check")
    world.run("uninstall", "--all")
    assert not list(world.project.iterdir())


@pytest.mark.parametrize("scope", ["project", "user"])
def test_with_the_store_deleted_uninstall_all_removes_the_registrations(world, scope):
    original = '{\n  "theme": "dark"\n}\n'
    world.write(world.config("claude", scope), original)
    world.install(world.artifact(), "all", scope=scope)
    store = world.store if scope == "project" else world.home / ".local/share/hubbound"
    shutil.rmtree(store)
    world.run("uninstall", "--all", "--scope", scope)
    assert not any(world.entries(provider, scope=scope) for provider in PROVIDERS)
    assert world.config("claude", scope).read_text() == original
    assert not store.exists() and not world.config("copilot", scope).exists()


def test_a_damaged_receipt_stops_only_its_own_artifact(world):
    world.run("install", world.artifact(), "git-context", "-p", "bob")
    receipt_path(world).write_text("{ not json")
    assert "damaged" in world.run("install", "audit-log", "-p", "bob")
    world.run("uninstall", "git-context")
    assert world.shell("bob", "forbidden").reason, "its guard still runs"
    assert [bool(row["problem"]) for row in world.json("list")] == [False, True]
    assert "--force" in world.fails("install", world.artifact(), "-p", "bob")
    assert "kept .hubbound/hooks/guard/hook.sh" in world.run("uninstall", "--all")
    assert not world.config("bob").exists()


@pytest.mark.parametrize("path", ["../../../victim", "{project}/victim", "a/../../../../victim"])
def test_a_receipt_a_journal_or_a_note_cannot_reach_outside_the_store(world, path):
    world.install(world.artifact(), "bob")
    victim, path = world.write("victim", LIBRARY), path.format(project=world.project)
    empty = world.root / "empty"
    empty.mkdir()
    files = receipt_of(world)["files"]
    forge_receipt(world, files={**files, path: files["lib.sh"]})
    world.write(
        world.store / "pending/journal.json",
        json.dumps(
            {"files": {"guard": {path: [files["lib.sh"]]}}, "folders": ["../empty", str(empty)]}
        ),
    )
    record = json.loads((world.store / "store.json").read_text())
    record["files"] |= dict.fromkeys(["../victim", str(victim)], files["lib.sh"])
    world.write(world.store / "store.json", json.dumps(record))
    with open(world.store / "created.jsonl", "a") as notes:
        notes.write(
            '{"folder":"../empty"}\n{"provider":"bob","file":"victim","mark":{"path":[]}}\n'
        )
    world.run("sync", "--force", status=1)
    world.run("uninstall", "--all", "--force")
    assert victim.read_text() == LIBRARY and empty.is_dir()


def test_a_source_in_a_receipt_is_never_an_option_for_git(world):
    world.install(world.artifact(), "bob")
    (world.store / "hooks/guard/lib.sh").unlink()
    repository = world.write(world.root / "repository/file", "").parent
    world.commit(repository)
    option = f"--upload-pack=touch {world.root}/pwned"
    for source in (
        {"location": option},
        {"location": f"file://{repository}", "commit": option},
        {"location": f"ext::sh -c touch% {world.root}/pwned"},
    ):
        forge_receipt(world, source={"kind": "git", **source})
        assert "cannot be restored" in world.run("sync", status=1)
    assert not (world.root / "pwned").exists()


@pytest.mark.parametrize(
    "link",
    [
        ".bob",
        ".bob/settings.json",
        ".hubbound",
        ".hubbound/hooks",
        ".hubbound/hooks/guard",
        ".hubbound/runtime",
        ".hubbound/pending",
        ".hubbound/routes",
        ".hubbound/store.json",
    ],
)
def test_a_link_out_of_the_project_is_refused(world, link):
    outside = world.home / "outside"
    outside.mkdir()
    (world.project / link).parent.mkdir(parents=True, exist_ok=True)
    (world.project / link).symlink_to(outside / "file" if link.endswith(".json") else outside)
    assert "link" in world.fails("install", world.artifact(), "-p", "bob", "--force")


def test_names_and_descriptions_stay_text(world):
    entrypoint = "a b $(touch pwned); 'x'.sh"
    folder = world.artifact(
        script=GUARD + "# \x1b[2J\n", files={"lib.sh": LIBRARY}, entrypoint=entrypoint
    )
    with_keys(folder, description="\x1b]0;x\x07[red]a\nb\u202e")
    world.run("publish", folder)
    output = (
        world.run("install", folder, "-p", "bob", "--dry-run")
        + world.run("search")
        + world.run("show", folder)
    )
    assert "\x1b" not in output and "\u202e" not in output and "\\x1b]0;x\\x07[red]a\\nb" in output
    world.install(folder, "bob")
    assert world.shell("bob", "forbidden").reason and not (world.project / "pwned").exists()


ARTIFACTS = {
    "one": ("pre_action",),
    "two": ("pre_action", "agent_stop"),
    "three": ("session_start",),
}
SOME = ["claude", "devin", "cursor"]
_actions = st.tuples(
    st.sampled_from(["install", "install", "uninstall", "edit", "reformat"]),
    st.sampled_from(list(ARTIFACTS)),
    st.sampled_from(SOME),
)


def edit(world, provider, command, indent):
    config = world.config(provider)
    document = json.loads(config.read_text()) if config.exists() else {}
    if command:
        events = document if provider == "devin" else document.setdefault("hooks", {})
        groups = events.setdefault("preToolUse" if provider == "cursor" else "PreToolUse", [])
        if provider == "cursor":
            groups.append({"command": command})
        elif groups and indent:
            groups[0]["hooks"].append({"type": "command", "command": command})
        else:
            groups.append({"hooks": [{"type": "command", "command": command}]})
    world.write(config, json.dumps(document, indent=indent))


def assert_in_step(world, machine, held, foreign):
    for provider in SOME:
        needed = {trigger for name, each in held if each == provider for trigger in ARTIFACTS[name]}
        for trigger in ("pre_action", "agent_stop", "session_start"):
            assert len(world.entries(provider, trigger)) == int(trigger in needed)
        for command in foreign[provider]:
            assert f'"{command}"' in world.config(provider).read_text()
    rows = api.list_installed(machine=machine)
    assert {(row.name, provider) for row in rows for provider in row.providers} == held


def play(world, actions):
    machine = api.Machine.scratch(world.home, world.project)
    held = set()
    foreign = {provider: [] for provider in SOME}
    for number, (action, name, provider) in enumerate(actions):
        indent = number % 3 or None
        if action == "install":
            folder = world.artifact(name, triggers=ARTIFACTS[name])
            api.install(folder, providers=[provider], machine=machine)
            held.add((name, provider))
        elif action == "uninstall" and (name, provider) in held:
            api.uninstall(name, providers=[provider], machine=machine)
            held.remove((name, provider))
        elif action == "edit":
            command = f"theirs-{number}"
            foreign[provider].append(command)
            edit(world, provider, command, indent)
        elif action == "reformat":
            edit(world, provider, None, indent)
        assert_in_step(world, machine, held, foreign)


@pytest.mark.parametrize("examples", sizes(10, 40))
def test_foreign_content_survives_and_registrations_follow_the_receipts(examples):
    @settings(max_examples=examples)
    @given(st.lists(_actions, min_size=3, max_size=10))
    def holds(actions):
        with tempfile.TemporaryDirectory() as root:
            play(World(root), actions)

    holds()


def test_a_copy_of_an_artifacts_folder_is_the_users(world):
    world.install(world.artifact(), "bob")
    shutil.copytree(world.store / "hooks/guard", world.store / "hooks/guard.bak")
    world.run("uninstall", "--all")
    assert receipt_path(world, "guard.bak").exists()
    world.run("uninstall", "--all", "--force")
    assert not list(world.project.iterdir())


def test_a_receipt_that_was_edited_to_fit_other_code_is_drift(world):
    world.install(world.artifact(), "bob")
    (world.store / "hooks/guard/lib.sh").write_bytes(b"")
    files = {**receipt_of(world)["files"], "lib.sh": sha256(b"")}
    forge_receipt(world, files=files)
    assert "digest" in world.run("sync", "--check", status=1)


def test_a_name_on_the_command_line_is_never_a_path(world):
    victim = world.write("src/main.py", "mine")
    (world.store / "pending").mkdir(parents=True)
    (world.store / "hooks").mkdir()
    world.run("uninstall", "../../src", "--force")
    assert victim.read_text() == "mine"


@pytest.mark.parametrize(
    "path",
    [
        "notes.json",
        "providers/notes.json",
        "runtime/notes.txt",
        "pending/draft.txt",
        "pending/hooks/guard/draft.txt",
    ],
)
def test_a_file_added_among_hubbounds_own_outlives_every_command(world, path):
    world.install(world.artifact(), "bob")
    mine = world.write(world.store / path, '{"name": "notes"}')
    world.install(world.artifact(version="1.1.0"), "bob", "devin")
    world.run("sync")
    world.run("uninstall", "--all")
    assert [file for file in world.store.rglob("*") if file.is_file()] == [mine]
    assert mine.read_text() == '{"name": "notes"}'


@pytest.mark.parametrize("ending", ["toml", "yaml"])
def test_a_config_in_a_format_that_cannot_be_edited_is_refused(world, ending):
    adapter = (REPO / "adapters/bob.toml").read_text().replace("settings.json", f"hooks.{ending}")
    world.write(world.home / ".config/hubbound/adapters/bob.toml", adapter)
    assert f"is a {ending.upper()} file" in world.fails("install", "git-context", "-p", "bob")


def test_a_file_beside_the_artifacts_is_neither_removed_nor_said_to_be(world):
    world.install(world.artifact(), "bob")
    notes = world.write(".hubbound/hooks/notes.txt", "mine")
    removed = world.json("uninstall", "--all", "--force")["artifacts"]
    assert [each["name"] for each in removed] == ["guard"]
    assert notes.read_text() == "mine"
