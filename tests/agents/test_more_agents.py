"""The main job in the eleven agents that have other configs than Claude Code's."""

import shutil

import pytest

from tests.agents import calls
from tests.agents.harness import adapter_of
from tests.agents.more_recipes import FOLDERS, MORE_AGENTS
from tests.agents.recipes import prepare_home
from tests.agents.stage import Stage
from tests.agents.test_main_job import guard_holds
from tests.agents.test_tools import NEVER_CALLED, offered
from tests.agents.theirs import add_their_hook, has_run
from tests.world import RECORDER

pytestmark = pytest.mark.agents
WITH_PROJECTS = [agent for agent in MORE_AGENTS if "project" in adapter_of(agent)["scopes"]]
REFUSING = (
    '#!/bin/sh\ngrep -q forbidden || exit 0\necho "no such $HUBBOUND_TOOL_KIND" >&2\nexit 2\n'
)
# What the model calls, where a hook hears another name. Vibe's last two only lead to the others.
SEEN_AS = {
    "vibe": {
        "bash": "file_system.bash",
        "read_file": "file_system.read_file",
        "write_file": "file_system.write_file",
        "edit": "file_system.search_replace",
        "wait": "self.wait",
        "skill": "skill.read",
        "todo": "vibe.todo",
        "unified_harness_scratchpad": "vibe.unified_harness_scratchpad",
        "run_typescript": "process.start",
        "search_tool_functions": "process.start",
    }
}


@pytest.fixture(params=MORE_AGENTS)
def stage(request, tmp_path):
    return Stage(tmp_path, request.param, project="l'été $x")


def unaccounted(agent, result):
    adapter = adapter_of(agent)
    gaps = [tool for gap in adapter.get("gaps", []) for tool in gap["tools"]]
    known = {*adapter["tools"], *adapter.get("harmless", []), *gaps, *NEVER_CALLED}
    names = {SEEN_AS.get(agent, {}).get(name, name) for _, name in offered(result)}
    assert len(names) > 3
    return names - known


def test_guards_count_a_deleted_store_and_uninstall_beside_the_users_own_hook(stage):
    agent = stage.agent
    add_their_hook(stage)
    before = stage.snapshot()
    stage.run(
        "install",
        stage.artifact("shell-guard", REFUSING, tools=["shell"], on_error="block"),
        stage.artifact("write-guard", REFUSING, tools=["write"], on_error="block"),
        stage.artifact("counter", RECORDER, needs=[]),
        "--provider=all",
        f"--scope={stage.scope}",
    )
    written = [name for name, state in stage.snapshot().items() if before.get(name) != state]
    fine = str(stage.project / "fine-2")
    result = stage.play(
        stage.touch("forbidden-1"),
        stage.create("forbidden-2"),
        stage.touch("fine-1"),
        stage.create("fine-2"),
        calls.read(agent, fine),
        calls.edit(agent, fine, "one", "two"),
        without=["-t", "terminal,file"] if agent == "hermes" else [],
    )

    assert not stage.has("forbidden-1") and not stage.has("forbidden-2")
    assert "no such shell" in result.model_text and "no such write" in result.model_text
    assert stage.has("fine-1") and (stage.project / "fine-2").read_text() == "two\n"
    assert has_run(stage)
    events = stage.recorded()
    reading = "shell" if agent == "goose" else "read"
    assert [e["tool_kind"] for e in events] == ["shell", "write"] * 2 + [reading, "write"]
    assert {(e["provider"], e["cwd"]) for e in events} == {(agent, str(stage.project))}
    assert events[2]["tool_input"]["command"] == "touch fine-1"
    assert (events[3]["paths"], events[3]["tool_input"]["content"]) == ([fine], "one\n")
    assert events[4]["paths"] == [fine] or reading == "shell"
    assert [events[5]["tool_input"][key] for key in ("old_string", "new_string")] == ["one", "two"]
    assert unaccounted(agent, result) == set()

    shutil.move(stage.own_store, stage.root / "away")
    stage.play(stage.touch("forbidden-3"))
    assert stage.has("forbidden-3") and has_run(stage)

    shutil.move(stage.root / "away", stage.own_store)
    stage.run("uninstall", "--all", f"--scope={stage.scope}")
    after = stage.snapshot()
    for name in written:
        # The agent may have put files of its own into a folder that HubBound made.
        is_in_use = any(other.startswith(f"{name}/") for other in after)
        assert after.get(name) == before.get(name) or is_in_use, name


def test_a_guard_that_fails_closed_blocks_without_a_dispatcher(stage):
    stage.install(stage.artifact(on_error="block"), stage.agent, scope=stage.scope)
    if adapter_of(stage.agent)["reply"] == "plugin":
        stage.write(stage.own_store / "run", "not a ( launcher")  # only the shim is left
    else:
        (stage.own_store / "dispatcher").unlink()
    result = stage.play(stage.touch("harmless"))
    assert not stage.has("harmless")
    if stage.agent == "cline":  # its own block ends the run, and shows no reason
        assert "[abort]" in result.stdout
    else:
        assert "hubbound doctor" in result.model_text


@pytest.mark.parametrize("agent", MORE_AGENTS)
def test_user_scope_in_a_moved_folder_from_a_subfolder_of_an_odd_home(tmp_path, agent):
    stage = Stage(tmp_path, agent, home="l'homé $x", project="a $b é")
    env = {variable: str(tmp_path / "moved") for variable in FOLDERS[agent][1:2] if variable}
    prepare_home(agent, stage.home, env)
    stage.run(
        "install", stage.artifact(), stage.artifact("seer", RECORDER), "-pall", "-suser", env=env
    )
    folder = stage.write("sub/file", "").parent
    assert guard_holds(stage, cwd=folder, env=env)
    assert [(e["cwd"], e["project_dir"]) for e in stage.recorded()] == [
        (str(folder), str(stage.project))
    ] * 2


@pytest.mark.parametrize("agent", WITH_PROJECTS)
def test_in_a_subfolder_of_a_monorepo_hooks_run_just_where_hubbound_says(tmp_path, agent):
    stage = Stage(tmp_path, agent)
    package = stage.write("package/.hubbound/.keep", "").parent.parent
    counter = stage.artifact("counter", RECORDER)
    stage.install(counter, agent)
    status = stage.install(counter, agent, cwd=package)[agent]
    stage.play(stage.touch("file"), cwd=package)
    expected = set()
    if not adapter_of(agent)["scopes"]["project"].get("root_only"):
        expected.add(str(stage.project))
    if "only at the top" not in status["reason"]:
        expected.add(str(package))
    assert sorted(event["project_dir"] for event in stage.recorded()) == sorted(expected)
