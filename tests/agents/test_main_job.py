"""Guards, context and counting in the real agents, with all providers installed at once."""

import shutil

import pytest

from tests.agents import calls
from tests.agents.adapters import adapter_of, known_tools
from tests.agents.offers import NEVER_CALLED, offered
from tests.agents.recipes import CORE_AGENTS, OTHER_AGENTS
from tests.agents.stage import Stage
from tests.agents.theirs import add_their_hook, has_run
from tests.world import RECORDER

pytestmark = pytest.mark.agents
KEEP_WORKING = """\
#!/bin/sh
grep -q '"stop_hook_active": true' && exit 0
echo 'one more thing' >&2
exit 2
"""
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


@pytest.fixture
def stage(request, tmp_path):
    return Stage(tmp_path, request.param, project="l'été $x")


def unaccounted(agent, result):
    names = {SEEN_AS.get(agent, {}).get(name, name) for _, name in offered(result)}
    assert len(names) > 3
    return names - known_tools(agent) - NEVER_CALLED


@pytest.mark.parametrize("stage", CORE_AGENTS, indirect=True)
def test_guards_context_stop_and_count(stage):
    watched = ("pre_action", "prompt_submit", "agent_stop")
    stage.run(
        "install",
        stage.artifact("shell-guard", tools=["shell"], on_error="block"),
        stage.artifact("write-guard", tools=["write"], on_error="block"),
        stage.artifact(
            "greeter",
            "#!/bin/sh\necho heard-$HUBBOUND_TRIGGER\n",
            triggers=("session_start", "prompt_submit"),
        ),
        stage.artifact("finisher", KEEP_WORKING, triggers=("agent_stop",)),
        stage.artifact("counter", RECORDER, triggers=watched, needs=[]),
        "--provider=all",
    )
    steps = [
        stage.touch("forbidden-1"),
        stage.create("forbidden-2"),
        stage.touch("fine-1"),
        stage.create("fine-2"),
        calls.subagent(stage.agent),
        stage.pause(),
    ]
    result = stage.play(*steps)

    assert not stage.has("forbidden-1") and not stage.has("forbidden-2")
    assert stage.has("fine-1") and stage.has("fine-2")
    for words in (
        "that is forbidden",
        "heard-session_start",
        "heard-prompt_submit",
        "one more thing",
    ):
        assert words in result.model_text
    events = stage.recorded()
    assert {event["provider"] for event in events} == {stage.agent}
    of = {trigger: [e for e in events if e["trigger"] == trigger] for trigger in watched}
    kinds = [event["tool_kind"] for event in of["pre_action"]]
    assert kinds == ["shell", "write", "shell", "write", "subagent", "shell"]
    assert of["pre_action"][3]["paths"] == [str(stage.project / "fine-2")]
    assert [e["prompt"] for e in of["prompt_submit"]] == [calls.PROMPT]
    assert [e["stop_hook_active"] for e in of["agent_stop"]] == [False, True]


@pytest.mark.parametrize("stage", CORE_AGENTS, indirect=True)
def test_the_agent_works_with_the_store_deleted_and_after_uninstall(stage):
    guard = stage.artifact(on_error="block", triggers=("pre_action", "agent_stop"))
    stage.run("install", guard, "-p", "all")
    shutil.move(stage.store, stage.root / "away")
    stage.play(stage.touch("forbidden-1"))
    shutil.move(stage.root / "away", stage.store)
    stage.run("uninstall", "guard")
    stage.play(stage.touch("forbidden-2"))
    assert stage.has("forbidden-1") and stage.has("forbidden-2")


@pytest.mark.parametrize("stage", OTHER_AGENTS, indirect=True)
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
    if reading == "read":
        assert events[4]["paths"] == [fine]
    assert [events[5]["tool_input"][key] for key in ("old_string", "new_string")] == ["one", "two"]
    assert unaccounted(agent, result) == set()

    shutil.move(stage.own_store, stage.root / "away")
    stage.play(stage.touch("forbidden-3"))
    assert stage.has("forbidden-3") and has_run(stage)

    shutil.move(stage.root / "away", stage.own_store)
    stage.run("uninstall", "--all", f"--scope={stage.scope}")
    after = stage.snapshot()
    assert written
    for name in written:
        # The agent may have put files of its own into a folder that HubBound made.
        is_in_use = any(other.startswith(f"{name}/") for other in after)
        if not is_in_use:
            assert after.get(name) == before.get(name), name


@pytest.mark.parametrize("stage", OTHER_AGENTS, indirect=True)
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
