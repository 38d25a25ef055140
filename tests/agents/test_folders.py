"""Hooks run from moved user folders, from subfolders and in monorepos, just where HubBound says."""

import pytest

from tests.agents.adapters import adapter_of
from tests.agents.homes import FOLDERS, prepare_home
from tests.agents.recipes import AGENTS, OTHER_AGENTS
from tests.agents.stage import Stage
from tests.world import RECORDER

pytestmark = pytest.mark.agents
WITH_PROJECTS = [agent for agent in OTHER_AGENTS if "project" in adapter_of(agent)["scopes"]]


def trusting_the_root(agent):
    """Copilot's flag trusts only the folder that it starts in."""
    return {"env": {"COPILOT_ALLOW_ALL": "true"}, "trust": agent != "copilot"}


@pytest.mark.parametrize("agent", AGENTS)
def test_user_scope_in_a_moved_folder_from_a_subfolder_of_an_odd_home(tmp_path, agent):
    stage = Stage(tmp_path, agent, home="l'homé $x", project="a $b é")
    _, variable, _ = FOLDERS[agent]
    env = {}
    if variable:
        env[variable] = str(tmp_path / "moved")
    prepare_home(agent, stage.home, env)
    stage.run(
        "install", stage.artifact(), stage.artifact("seer", RECORDER), "-pall", "-suser", env=env
    )
    folder = stage.write("sub/file", "").parent
    assert stage.guard_holds(cwd=folder, env=env)
    seen = [(event["cwd"], event["project_dir"]) for event in stage.recorded()]
    assert seen == [(str(folder), str(stage.project))] * 2


@pytest.mark.parametrize(
    ("agent", "scope"),
    [("codex", "project"), ("claude", "local"), ("copilot", "project"), ("copilot", "local")],
)
def test_agents_that_load_the_root_config_from_a_subfolder(tmp_path, agent, scope):
    stage = Stage(tmp_path, agent)
    stage.install(stage.artifact(), "all", scope=scope)
    assert stage.guard_holds(cwd=stage.write("sub/file", "").parent, **trusting_the_root(agent))


@pytest.mark.parametrize(
    ("agent", "scope"), [("codex", "project"), ("claude", "local"), ("copilot", "project")]
)
def test_in_a_monorepo_each_store_that_the_agent_loads_runs_once(tmp_path, agent, scope):
    stage = Stage(tmp_path, agent)
    package = stage.write("package/.hubbound/.keep", "").parent.parent
    script = '#!/bin/sh\necho "\\"${HUBBOUND_PROJECT_DIR##*/}\\"" >> "$HOME/events.jsonl"\n'
    counter = stage.artifact("counter", script)
    stage.install(counter, agent, scope=scope)
    status = stage.install(counter, agent, scope=scope, cwd=package)[agent]
    stage.play(stage.touch("file"), cwd=package, **trusting_the_root(agent))
    is_unread = "only at the top" in status["reason"]
    expected = ["my project", "package"]
    if is_unread:
        expected.remove("package")
    assert sorted(stage.recorded()) == expected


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


def test_goose_runs_the_projects_plugin_and_the_users(tmp_path):
    stage = Stage(tmp_path, "goose")
    for scope in ("user", "project"):
        stage.install(stage.artifact("counter", RECORDER), "goose", scope=scope)
    stage.play(stage.touch("file"))
    assert len(stage.recorded()) == 2
