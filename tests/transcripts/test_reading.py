"""Which calls are read, for every agent."""

import os
import shutil
import time

import pytest

from hubbound.transcripts.reading import PROVIDERS, places
from tests.transcripts.past import Past
from tests.transcripts.writers import WRITERS


@pytest.fixture(params=PROVIDERS)
def past(tmp_path, request):
    return Past(tmp_path, request.param)


def test_every_reader_has_a_writer():
    assert sorted(WRITERS) == sorted(PROVIDERS)


def test_calls_come_in_order_as_shell_events(past):
    assert list(past.found()) == []
    past.session(past.shell("one", time=1_700_000_000), "two \ud83d \0")
    past.session("three", name="two")
    assert past.commands() == ["one", "two \ud83d \0", "three"]
    assert {(each["tool_kind"], each["cwd"]) for each in past.events()} == {
        ("shell", str(past.project))
    }
    first, second, third = past.calls()
    assert first.time == 1_700_000_000 and first.session == second.session != third.session
    assert past.unread() == []


def test_a_session_belongs_to_the_project_by_its_folder(past):
    tree, link = past.root / "worktree", past.root / "link"
    link.symlink_to(past.project)
    folders = {
        "deleted": past.project / "deleted",
        "tree": tree,
        "link": link,
        "sibling": f"{past.project}-2",
        "above": past.root,
    }
    if past.agent != "gemini":  # it gives each project a name of its own
        folders["slug"] = past.root / "l'été/app"
    for name, folder in folders.items():
        past.session(name, folder=folder, name=name)
    assert sorted(past.commands(folders=[past.project, tree])) == ["deleted", "link", "tree"]
    assert sorted(past.commands(folders=[link])) == ["deleted", "link"]


def test_of_another_folders_session_only_the_calls_made_in_the_project_count(past):
    inside = past.shell("inside")
    inside["arguments"]["workdir"] = str(past.project)
    past.session("outside", inside, "outside again", folder=past.root / "other")
    assert past.commands() == ["inside"]


@pytest.mark.parametrize("agent", ["claude", "codex", "copilot", "qwen"])
def test_a_call_has_the_folder_that_its_session_had_moved_to(tmp_path, agent):
    past = Past(tmp_path, agent)
    past.session(past.shell("left", cwd="/elsewhere"))
    past.session("no", past.shell("came", cwd=str(past.project)), folder="/other", name="two")
    seen = {event["tool_input"]["command"]: event["cwd"] for event in past.events()}
    assert seen == {"left": "/elsewhere", "came": str(past.project)}


def test_since_goes_by_the_time_of_each_call_and_skips_old_files(past):
    now = time.time()
    path = past.session(past.shell("old", time=now - 1000), "new")
    assert past.commands(since=now - 100) == ["new"]
    path.write_text("damaged\n")
    os.utime(path, (now - 1000, now - 1000))
    assert list(past.found(since=now - 100)) == []


def test_calls_that_share_an_id_all_count(past):
    calls = [past.shell(command, id="call_1") for command in ("one", "two", "one")]
    past.session(*calls)
    past.session(*calls, name="two")
    assert past.commands() == ["one", "two", "one"] * 2


@pytest.mark.parametrize("agent", sorted({*PROVIDERS} - {"bob", "xbot"}))
def test_a_forks_copy_of_a_call_does_not_count(tmp_path, agent):
    past = Past(tmp_path, agent)
    first = past.shell("one", time=1_700_000_000, uuid="first")
    past.session(first)
    past.session(first, "two", name="fork")
    assert past.commands() == ["one", "two"]


@pytest.mark.parametrize(
    ("agent", "variable", "usual"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", ".claude"),
        ("codex", "CODEX_HOME", ".codex"),
        ("gemini", "GEMINI_CLI_HOME", ""),
        ("copilot", "COPILOT_HOME", ".copilot"),
        ("qwen", "QWEN_HOME", ".qwen"),
        ("qwen", "QWEN_RUNTIME_DIR", ".qwen"),
        ("pi", "PI_CODING_AGENT_DIR", ".pi/agent"),
        ("pi", "PI_CODING_AGENT_SESSION_DIR", ".pi/agent/sessions/*"),
        ("opencode", "XDG_DATA_HOME", ".local/share"),
        ("opencode", "OPENCODE_DB", ".local/share/opencode/opencode.db"),
        ("devin", "XDG_DATA_HOME", ".local/share"),
        ("xbot", "XBOT_HOME", ".xbot"),
    ],
)
def test_an_agents_variable_moves_its_transcripts(tmp_path, agent, variable, usual):
    past = Past(tmp_path, agent)
    past.session("one")
    moved = past.root / "moved"
    shutil.move(next(past.home.glob(usual)) if usual else past.home, moved)
    assert past.commands() == []
    past.machine.env[variable] = str(moved)
    assert past.commands() == ["one"]
    assert places(past.adapter, past.machine)[0].is_relative_to(moved)


def test_a_call_that_is_nested_too_deeply_is_named(past):
    deep = []
    for _ in range(300):
        deep = [deep]
    path = past.session("one", {"name": "deep", "arguments": {"deep": deep}}, "two")
    assert past.commands() == ["one", "two"]
    assert past.unread() == [(path, "a call in it is nested too deeply")]
