"""Replay what a real agent has just recorded. A guard must get the events that it got live."""

import json

import pytest

from tests.agents import calls
from tests.agents.calls import call
from tests.agents.recipes import CORE_AGENTS
from tests.agents.stage import Stage
from tests.agents.test_floors import OPTIONS, floor_of, trust_project
from tests.agents.test_mcp import add_server

pytestmark = pytest.mark.agents
AGENTS = [*CORE_AGENTS, "opencode", "pi"]
SEER = '#!/bin/sh\ncat >> "$HOME/events$HUBBOUND_REPLAY.jsonl"\n'
SEARCHES = {
    "claude": "Grep",
    "gemini": "grep_search",
    "copilot": "grep",
    "qwen": "grep_search",
    "opencode": "grep",
    "pi": "grep",
}
# Their searches are not on by default.
WITH_SEARCH = {
    "claude": ["--tools", "Bash,Read,Write,Edit,Grep,Agent"],
    "pi": ["--tools", "bash,read,write,edit,grep"],
}
# The arguments that go on with a session, and those that fork it.
AGAIN = {
    "claude": ["--resume ID", "--resume ID --fork-session"],
    "codex": ["resume ID", "fork ID"],
    "gemini": ["--resume ID"],
    "copilot": ["--resume=ID"],
    "qwen": ["--resume ID", "--resume ID --fork-session"],
    "opencode": ["--session ID", "--session ID --fork"],
    "pi": ["--session ID", "--fork ID"],
}


def watched(root, agent):
    stage = Stage(root, agent, project="l'été $x")
    stage.write("sub/file", "text\n")
    return stage


def install(stage):
    stage.run("install", stage.artifact("seer", SEER), stage.artifact(), "-p", stage.agent)


def events_in(stage, name):
    events = [json.loads(line) for line in (stage.home / name).read_text().splitlines()]
    for event in events:
        native = event.pop("native")
        event["subagent"] = native.get("agent_id")
        if stage.agent == "qwen":  # it makes up an id for its hooks, and does not record it
            event.pop("call_id", None)
    return events


def replay(stage):
    """The report, and the events that were seen live and in the replay, without their payloads."""
    report = stage.json("replay", "seer", "guard")
    assert report["unread"] == report["failures"] == []
    live, replayed = events_in(stage, "events.jsonl"), events_in(stage, "events1.jsonl")
    assert report["calls"] == len(replayed)
    return report, live, replayed


def assert_same(live, replayed):
    """A subagent's calls are replayed after its session's, and sessions side by side."""

    def place(event):
        return event["session_id"], event["subagent"] or "", "by-subagent" in json.dumps(event)

    assert sorted(replayed, key=place) == sorted(live, key=place)


def search(agent, folder):
    if agent == "codex":
        return call("exec_command", cmd="grep -r text .", workdir=folder)
    key = "dir_path" if agent == "gemini" else "path"
    return call(SEARCHES[agent], pattern="text", **{key: folder})


def work(stage):
    agent, note = stage.agent, str(stage.project / "note")
    return [
        calls.shell(agent, f'cd "{stage.home}" && echo one'),
        calls.write(agent, note, "one"),
        calls.read(agent, note),
        calls.edit(agent, note, "one", "two"),
        stage.touch("forbidden"),
    ]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_guard_gets_the_same_events_from_the_transcript(tmp_path, agent):
    stage = watched(tmp_path, agent)
    arguments, steps = [], [*work(stage), search(agent, "sub")]
    # An agent refuses some of these before it asks a hook.
    steps += [
        call("absent"),
        calls.edit(agent, str(stage.project / "note"), "absent", "three"),
        calls.read(agent, "sub/file"),
        calls.read(agent, "@sub/file"),
        calls.read(agent, str(stage.root / "outside")),
    ]
    if agent != "pi":
        arguments, ping = add_server(stage)
        steps += [calls.subagent(agent), calls.by_subagent(stage.touch("by-subagent"))]
        steps += [stage.pause(), ping]
    if agent == "codex":
        steps.append(call("write_stdin", session_id=1, chars="text"))
    steps += [calls.shell(agent, "cd sub"), stage.touch("after")]
    install(stage)
    stage.play(*steps, args=[*arguments, *WITH_SEARCH.get(agent, [])])

    report, live, replayed = replay(stage)
    assert_same(live, replayed)
    lacking = {"codex": {"read", "search"}, "pi": {"mcp", "subagent"}}.get(agent, set())
    kinds = {"shell", "write", "read", "search", "mcp", "subagent"} - lacking
    assert kinds <= {event["tool_kind"] for event in live}
    assert agent == "pi" or "by-subagent" in json.dumps(live)
    assert (report["sessions"], report["stopped"]) == (1, 1)


@pytest.mark.parametrize("agent", AGENTS)
def test_a_call_counts_once_after_its_session_was_resumed_and_forked(tmp_path, agent):
    stage = watched(tmp_path, agent)
    install(stage)
    # In most of them the model gives this call the same id each time.
    stage.play(stage.touch("file"))
    session = events_in(stage, "events.jsonl")[0]["session_id"]
    options = {"env": {"COPILOT_ALLOW_ALL": "true"}, "trust": False} if agent == "copilot" else {}
    for words in AGAIN[agent]:
        arguments = words.replace("ID", session).split()
        if agent == "codex":
            arguments, options = [*arguments, calls.PROMPT], {"without": [calls.PROMPT]}
        steps = [stage.touch("file")]
        if agent == "qwen":  # it refuses that call as a repetition
            steps.append(stage.touch(f"file-{len(arguments)}"))
        stage.play(*steps, args=arguments, **options)

    report, live, replayed = replay(stage)
    assert_same(live, replayed)
    assert (report["calls"], report["sessions"]) == (1 + len(AGAIN[agent]), len(AGAIN[agent]))


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_call_counts_once_after_compaction(tmp_path, agent):
    stage = watched(tmp_path, agent)
    install(stage)
    if agent == "codex":
        stage.play(stage.touch("one"), stage.touch("two"), tokens=990_000)
    else:
        stage.play(stage.touch("one"))
        stage.play(args=["--continue", "/compact"], without=[calls.PROMPT])
        stage.play(stage.touch("two"), args=["--continue"])
    _, live, replayed = replay(stage)
    assert_same(live, replayed)
    assert len(live) == 2
    with open(live[0]["transcript_path"]) as file:
        assert any('"compact_boundary"' in line or '"compacted"' in line for line in file)


def test_the_calls_that_the_scripts_of_codex_make_are_replayed(tmp_path):
    stage = watched(tmp_path, "codex")
    arguments, _ = add_server(stage)
    install(stage)

    def script(*lines):
        return {"name": "exec", "input": "".join(f"await tools.{line};\n" for line in lines)}

    note = str(stage.project / "note")
    patches = [calls.write("codex", note, "one"), calls.edit("codex", note, "one", "two")]
    task = {"task_name": "task", "message": calls.SUBAGENT_PROMPT, "fork_turns": "none"}
    stage.play(
        script('exec_command({cmd: "ls", workdir: "sub"})', 'exec_command({cmd: "fal" + "se"})'),
        script(*(f"apply_patch({json.dumps(patch['input'].strip())})" for patch in patches)),
        script('exec_command({cmd: "touch forbidden", workdir: "sub"})'),
        {**call("spawn_agent", **task), "namespace": "collaboration"},
        calls.by_subagent(script('exec_command({cmd: "touch by-subagent"})')),
        stage.pause(),
        script("mcp__demo__ping({to: 1})"),
        args=[*arguments, "-m", "gpt-6-sol"],
        without=["-m", "gpt-5.5"],
    )

    report, live, replayed = replay(stage)
    for event in live + replayed:
        if "forbidden" in json.dumps(event):  # Codex records only the script, with the script's id
            del event["call_id"]
    assert_same(live, replayed)
    assert (report["calls"], report["stopped"]) == (9, 1)


@pytest.mark.parametrize("agent", CORE_AGENTS)
def test_the_transcripts_of_the_oldest_version_are_replayed(tmp_path, agent):
    stage = watched(tmp_path, agent)
    trust_project(stage)
    install(stage)
    steps = work(stage)
    if agent in ("copilot", "qwen"):
        steps += [calls.subagent(agent), calls.by_subagent(stage.touch("by-subagent"))]
    stage.play(*steps, binary=floor_of(agent), **OPTIONS.get(agent, {}))
    report, live, replayed = replay(stage)
    assert_same(live, replayed)
    assert (report["calls"], report["stopped"]) == (len(steps), 1)
