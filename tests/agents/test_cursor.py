"""HubBound's entries in the hook engine of Cursor's SDK. Its agent loop is not run."""

import json
import random
import re
import subprocess

import pytest

from hubbound.provider.checks.regexes import is_js_regex
from tests.agents.adapters import known_tools
from tests.agents.cursor_engine import job, play
from tests.agents.harness import binary_of
from tests.provider.rejections import CASES
from tests.world import CACHE, RECORDER, World

pytestmark = pytest.mark.agents


@pytest.mark.parametrize("scope", ["project", "user"])
def test_the_engine_loads_our_entry_and_obeys_a_block_a_pass_and_a_rewrite(world, scope):
    rewrite = {"updated_input": {"command": "echo rewritten"}}
    late = {"decision": "block", "reason": "mend it" + "!" * 11_000}
    for artifact in (
        world.artifact(),
        world.answering("rewriter", rewrite, when={"command": ["*original*"]}),
        world.answering("late", late, triggers=("post_action",)),
    ):
        assert world.install(artifact, "cursor", scope=scope)["cursor"]["status"] == "installed"
    calls = [("Shell", {"command": f"echo {word}"}) for word in ("forbidden", "fine", "original")]
    for result in play(world, job(world, *calls), job(world, *calls, stdin=False)):
        blocked, passed, rewritten = result["calls"]
        assert blocked["ran"] is None and "that is forbidden" in blocked["told"]
        assert passed["ran"]["command"] == "echo fine" and "mend it" in passed["told"]
        assert rewritten["ran"]["command"] == "echo rewritten"


def test_the_engines_tools_arrive_with_their_kind_paths_and_folder(world):
    world.install(world.artifact("recorder", RECORDER), "cursor")
    path = str(world.project / "a")
    calls = [
        ("List", {"path": path}),
        ("ReadLints", {"path": path}),
        ("FetchMcpResource", {"server": "s", "uri": "x:y", "downloadPath": "a"}),
        ("FetchMcpResource", {"server": "s", "uri": "x:y"}),
        ("Grep", {"pattern": "x", "glob": "a"}),
        ("WriteShellStdin", {"shellId": 1, "chars": "typed"}),
        ("Shell", {"command": "ls", "workingDirectory": path}),
    ]
    play(world, job(world, *calls))
    *events, typing, shell = world.recorded()
    assert [event["tool_kind"] for event in events] == ["read", "read", "write", "other", "search"]
    assert [event["paths"] for event in events] == [[path], [path], [path], [], [path]]
    assert "typed" not in json.dumps(typing)
    assert shell["cwd"] == path


def test_the_adapter_accounts_for_every_tool_that_the_engine_wraps():
    source = binary_of("cursor").with_name("931.js").read_text()
    names = set()
    for name in re.findall(r'toolName:("\w+"|\w+),(?:getToolCallId:\w+,)?createToolInput', source):
        if not name.startswith('"'):
            name = re.search(rf'\b{name}=("\w+")', source)[1]
        names.add(name.strip('"'))
    assert len(names) > 10 and names <= known_tools("cursor")


def test_a_file_is_called_rejected_exactly_when_the_engine_drops_our_entry(tmp_path):
    texts = [
        "\ufeff{}",
        '{"a": 1,}',
        '{"version": 0}',
        '{"version": 2.0}',
        '{"hooks": {"Stop": []}}',
        "{ // https://example.com\n/* mine */}",
        "{ /* https://example.com */\n}",
        '{"hooks": {"preToolUse": [{"command": "ls /*"}], "stop": [{"command": "ls */"}]}}',
    ]
    trials = []
    for number, case in enumerate([*(c for c in CASES if c.provider == "cursor"), *texts]):
        world = World(tmp_path / str(number))
        if isinstance(case, str):
            scope = "project"
            world.write(world.config("cursor"), case)
        else:
            scope = case.scope
            case.write(world)
        status = world.install(world.artifact(), "cursor", scope=scope)["cursor"]
        trials.append((case, job(world, ("Shell", {"command": "forbidden"})), status["status"]))
    results = play(world, *(trial for _, trial, _ in trials))
    for (case, _, status), result in zip(trials, results, strict=True):
        assert (result["calls"][0]["ran"] is None) == (status == "installed"), case


def test_matchers_are_judged_as_javascript_does():
    pieces = [*"ab()[]|*+?^$.-\\{}", "{2}", "{2,1}", "(?:", "(?i)", "(?<=", "(?!", "\\b", "\\d"]
    choose = random.Random(1)
    texts = ["".join(choose.choices(pieces, k=choose.randint(2, 6))) for _ in range(5000)]
    script = """console.log(JSON.stringify(JSON.parse(fs.readFileSync(0)).map((text) => {
        try { return Boolean(new RegExp(text)); } catch { return false; } })))"""
    output = subprocess.check_output(
        [CACHE / "node/bin/node", "-e", script], input=json.dumps(texts), text=True, env={}
    )
    verdicts = zip(texts, json.loads(output), strict=True)
    assert [text for text, is_valid in verdicts if is_js_regex(text) != is_valid] == []
