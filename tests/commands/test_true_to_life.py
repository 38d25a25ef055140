"""`test` plays a session as an agent would, and `init` gives an editor what it needs."""

import json
import subprocess
import sys

import jsonschema
import pytest

from tests.session import Session
from tests.world import RECORDER, REPO, payload

THREE = "--provider=claude,codex,gemini"
COUNTING = """\
#!/bin/sh
cat "$HUBBOUND_DATA_DIR/seed" >> "$HUBBOUND_SESSION_DIR/count"
echo "count $(cat "$HUBBOUND_SESSION_DIR/count") $(cat a.txt)"
"""
STEPS = """\
[[case]]
files = { "$HUBBOUND_DATA_DIR/seed" = "x" }
leaves = { "a.txt" = "two" }
steps = [
    { path = "a.txt", content = "one", expect = "context", contains = "count x one" },
    { trigger = "pre_action", path = "a.txt", input = { old_string = "one", new_string = "two" } },
    { command = "ls", expect = "context", contains = "%s" },
]
"""
OUTCOME = """\
#!/usr/bin/env python3
import json, sys
event = json.load(sys.stdin)
print("ended", event["succeeded"], event["exit_code"])
"""


def results(world, *arguments, status=0):
    return world.json("test", *arguments, status=status)["results"]


def test_steps_share_a_session_a_data_folder_and_the_files_that_they_write(world):
    def artifact(last):
        files = {"cases.toml": STEPS % last}
        return world.artifact("steps", COUNTING, triggers=("post_action",), files=files)

    assert {each["result"] for each in results(world, artifact("count xx two"), THREE)} == {
        "passed"
    }
    (failed,) = results(world, artifact("count xxx"), "-p", "bob", status=1)
    assert failed["detail"] == "step 3: the answer lacks 'count xxx'"


def test_after_a_tried_write_the_hook_finds_the_file(world):
    script = '#!/bin/sh\ngrep -q hello "$HUBBOUND_PATHS" || exit 2\n'
    hook = world.artifact("lint", script, triggers=("post_action",), tools=["write"])
    world.run("test", hook, "--path", "a.py", "--content", "hello", "--expect", "pass", THREE)


def test_a_blocked_write_makes_no_file(world):
    cases = '[[case]]\npath = "{}"\ncontent = "x"\nexpect = "{}"\nleaves = {{ "{}" = "x" }}\n'
    text = cases.format("fine", "pass", "fine") + cases.format("forbidden", "block", "forbidden")
    folder = world.artifact()
    world.write(folder / "cases.toml", text)
    outcomes = results(world, folder, "-p", "bob", status=1)
    assert [each["result"] for each in outcomes] == ["passed", "failed"]


def test_a_write_that_is_tried_in_the_real_project_changes_nothing(world):
    world.install(world.artifact(), "bob")
    before = world.snapshot()
    world.run("test", "guard", "--path", "new.txt", "--content", "x", "-p", "bob")
    assert world.snapshot() == before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('command = "ls"\nsteps = [{ expect = "pass" }]', "move it into a step"),
        ('steps = [{ command = "ls" }]', "this key is missing"),
        ('steps = [{ expect = "pass", files = { "../x" = "" } }]', "steps[0]"),
    ],
)
def test_a_mistake_in_the_steps_is_named(world, text, message):
    folder = world.artifact()
    world.write(folder / "cases.toml", f"[[case]]\n{text}\n")
    assert message in world.fails("test", folder)


def test_there_is_a_transcript_just_where_the_agent_sends_one(world):
    script = (
        "#!/usr/bin/env python3\nimport json, sys\n"
        "path = json.load(sys.stdin).get('transcript_path')\n"
        "lines = [json.loads(line) for line in open(path)] if path else []\n"
        "sys.stderr.write(f'{len(lines)} lines'); sys.exit(2)\n"
    )
    hook = world.artifact("reader", script, triggers=("pre_action", "agent_stop"))
    providers = "--provider=claude,codex,copilot,devin"
    for trigger, counts in {"pre_action": "1100", "agent_stop": "2220"}.items():
        heard = {
            r["provider"]: r["text"] for r in results(world, hook, "--trigger", trigger, providers)
        }
        assert "".join(heard[name][0] for name in sorted(heard)) == counts


@pytest.mark.parametrize(
    "providers", ["claude,codex,gemini,devin", pytest.param("all", marks=pytest.mark.system)]
)
def test_an_exit_code_arrives_in_each_agents_own_way(world, providers):
    hook = world.artifact("ended", OUTCOME, triggers=("post_action",), needs=["outcome"])
    for code, words in {0: "ended True", 3: "ended False"}.items():
        outcomes = results(world, hook, "--command", "make", "--exit-code", code, "-p", providers)
        heard = {each["provider"]: each["text"] for each in outcomes if each["text"]}
        assert all(text.startswith(words) for text in heard.values())
        assert heard["gemini"] == f"{words} {code}" and "devin" in heard
        assert "codex" not in heard and ("claude" in heard) == (code == 0)


def test_a_saved_event_runs_again_without_touching_the_real_project(world):
    world.install(world.artifact("saver", RECORDER, triggers=("post_action",)), "bob")
    Session(world, "bob").has_written("src/a.py", "saved text")
    script = '#!/bin/sh\ncat "$HUBBOUND_PATHS"; echo edited > "$HUBBOUND_PATHS"\n'
    hook = world.artifact("editor", script, triggers=("post_action",))
    (result,) = results(world, hook, "--event", world.home / "events.jsonl", "--expect", "context")
    assert (result["provider"], result["text"]) == ("bob", "saved text")
    assert (world.project / "src/a.py").read_text() == "saved text"


def test_an_agents_own_payload_runs_too(world):
    call = payload("gemini", "BeforeTool-run_shell_command", "/home/user/project")
    call["tool_input"]["command"] = "forbidden"
    world.write("call.json", "\ufeff" + json.dumps(call, indent=2).replace("\n", "\r\n"))
    (result,) = results(world, world.artifact(), "--event", "call.json")
    assert (result["provider"], result["answer"]) == ("gemini", "block")
    for text, message in {
        "{": "not one JSON object",
        "{}": "--provider",
        "[]": "not a JSON",
    }.items():
        world.write("call.json", text)
        assert message in world.fails("test", world.artifact(), "--event", "call.json")


@pytest.mark.parametrize(
    ("script", "entrypoint", "site"),
    [
        ("#!/usr/bin/env python3\n\n{}['error']\n", "hook.py", "(KeyError in hook.py, line 3)"),
        ("#!/bin/sh\n\nno-such-program\n", "hook.sh", "(in hook.sh, line 3)"),
    ],
)
def test_a_crash_in_the_log_keeps_its_type_file_and_line(world, script, entrypoint, site):
    world.install(world.artifact("crash", script, entrypoint=entrypoint), "claude")
    for command in ("KeyError in hook.py hook.sh line 3 s3cr3t", "s3cr3t" * 20_000):
        Session(world).shell(command)
    errors = [entry["error"] for entry in world.json("log")]
    assert [site in error and "s3cr3t" not in error for error in errors] == [True, True]


@pytest.mark.parametrize("language", ["python", "node", "typescript"])
def test_init_names_its_schema_and_has_every_field_in_its_types(world, language):
    world.run("init", "new", "--language", language)
    folder = world.project / "new"
    manifest = json.loads((folder / "hubbound.json").read_text())
    jsonschema.validate(manifest, json.loads((folder / manifest["$schema"]).read_text()))
    script = (folder / manifest["content"]["entrypoint"]).read_text()
    for name in ("Event", "Reply"):
        schema = json.loads((REPO / f"schemas/{name.lower()}.schema.json").read_text())
        fields = schema["$defs"][name]["properties"]
        assert [key for key in fields if f" {key}:" not in script.replace("?:", ":")] == []


@pytest.mark.system
@pytest.mark.parametrize("trigger", ["pre_action", "agent_stop", "session_start", "session_end"])
def test_a_new_python_hook_passes_a_strict_type_check(world, trigger):
    world.run("init", "new", "--language", "python", "--trigger", trigger)
    argv = [sys.executable, "-m", "mypy", "--strict", "new/hook.py"]
    done = subprocess.run(argv, cwd=world.project, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
