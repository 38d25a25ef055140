"""Handlers run natively, and then imported, in the real agent. The model sees the same."""

import json
import re
import shlex
import shutil

import pytest

from tests.agents import calls, cursor_engine
from tests.agents.stage import Stage
from tests.runtime.claudes_conditions import COMMANDS, PATHS, RULES

pytestmark = pytest.mark.agents
WITNESS = """\
#!/usr/bin/env python3
import json, os, sys
text = sys.stdin.read()
payload = json.loads(text)
variables = {k: v for k, v in os.environ.items() if k.endswith(("_PROJECT_DIR", "_ROOT", "LEVEL"))}
variables.pop("HUBBOUND_PROJECT_DIR", None)
varying = "session transcript timestamp prompt_id duration"
shown = {k: k if any(w in k.lower() for w in varying.split()) else v for k, v in payload.items()}
seen = [sys.argv[1:], os.getcwd(), os.environ["PWD"], variables, shown, '": ' in text, "é" in text]
with open(os.environ["HOME"] + "/witnessed", "a") as file:
    file.write(json.dumps(seen, sort_keys=True) + "\\n")
"""


def on(word, action):
    return f"if grep -q {word}; then {action}; fi"


def say(**reply):
    return f"echo '{json.dumps(reply)}'"


def inner(event, **fields):
    return say(hookSpecificOutput={"hookEventName": event, **fields})


def rounds(action):
    return f'echo >> "$HOME/rounds"; [ "$(wc -l < "$HOME/rounds")" -gt 5 ] || {{ {action}; }}'


def claudes_config():
    pre = "PreToolUse"
    witness = {"command": '"$CLAUDE_PROJECT_DIR"/scripts/witness.py one "two words"'}
    masked = {"stdout": "pin ####", "stderr": "", "interrupted": False}
    groups = {
        "SessionStart": [("startup", "echo plain-start"), ("resume", "echo never-resumed")],
        "UserPromptSubmit": [("", inner("UserPromptSubmit", additionalContext="prompt-context"))],
        pre: [
            ("Bash", witness),
            ("Ba.*", witness),
            ("Bash", on("exit-two", "echo by-status >&2; exit 2")),
            ("Bash", on("exit-one", "echo not-a-block >&2; exit 1")),
            (
                "Bash",
                on(
                    "late-deny",
                    inner(pre, permissionDecision="deny", permissionDecisionReason="by-json")
                    + "; exit 1",
                ),
            ),
            ("Bash", on("not-its-word", say(decision="deny", reason="ignored"))),
            ("Bash", on("buried", "echo log; " + say(decision="block", reason="ignored"))),
            ("Bash", on("rewrite", inner(pre, updatedInput={"command": "echo rewritten"}))),
            ("Bash", on("warn", say(systemMessage="only-for-the-user"))),
            ("Bash", on("inform", inner(pre, additionalContext="pre-context"))),
            ("Bash", {"command": on("slow", "sleep 5; exit 2"), "timeout": 1}),
            ("Bash", {"command": "echo no-deploy >&2; exit 2", "if": "Bash(deploy *)"}),
            (
                "Write",
                {
                    "command": "sh",
                    "args": ["-c", 'echo "$0" >&2; exit 2', "no $HOME"],
                    "if": "Write(*.env)",
                },
            ),
            ("Bas", "echo a-prefix-is-no-name >&2; exit 2"),
        ],
        "PostToolUse": [
            ("Bash", on("dummy-pin", inner("PostToolUse", updatedToolOutput=masked))),
            ("Bash", on("scold", "echo scolded-after >&2; exit 2")),
            ("Bash", {"command": on("unheard", "echo unheard-block >&2; exit 2"), "async": True}),
            ("Write", witness),
        ],
        "PostToolUseFailure": [("", inner("PostToolUseFailure", additionalContext="it-failed"))],
        "Stop": [("", rounds(say(decision="block", reason="next-chapter")))],
    }
    return {
        "hooks": {
            event: [{"matcher": matcher, "hooks": [handler(each)]} for matcher, each in listed]
            for event, listed in groups.items()
        }
    }


def handler(given, key="command"):
    if isinstance(given, str):
        given = {key: given}
    return {"type": "command", **given}


def copilots_config():
    witness = {"bash": "./witness.py", "cwd": "scripts", "env": {"LEVEL": "$HOME hard"}}
    hooks = {
        "sessionStart": [say(additionalContext="start-context"), "echo plain-is-ignored"],
        "userPromptSubmitted": [say(additionalContext="prompt-context")],
        "preToolUse": [
            on("late-deny", say(permissionDecision="deny", permissionDecisionReason="by-json")),
            on("rewrite", say(modifiedArgs={"command": "echo rewritten", "description": "new"})),
            witness,
            on("exit-one", "exit 1"),
            on("exit-two", "exit 2"),
            on("not-its-word", inner("PreToolUse", permissionDecision="deny")),
            on("buried", "echo log; " + say(permissionDecision="deny")),
            on("warn", say(type="progress", message="only-for-the-user")),
            on("inform", say(additionalContext="pre-context")),
            {"bash": on("slow", "sleep 5; exit 2"), "timeoutSec": 1},
            {"bash": "exit 1", "matcher": "bas"},
            {"exec": "grep", "args": ["-qv", "[.]env"], "matcher": "create"},
        ],
        "PreToolUse": [
            {"bash": "scripts/witness.py pascal", "matcher": "Write"},
            on(
                "deploy",
                inner(
                    "PreToolUse", permissionDecision="deny", permissionDecisionReason="no-deploy"
                ),
            ),
        ],
        "postToolUse": [
            on(
                "dummy-pin",
                say(modifiedResult={"resultType": "success", "textResultForLlm": "pin ####"}),
            ),
            on("scold", say(decision="block", reason="scolded-after")),
            {"bash": "scripts/witness.py after", "matcher": "create"},
        ],
        "agentStop": [rounds(say(decision="block", reason="next-chapter"))],
    }
    listed = {event: [handler(each, "bash") for each in hooks[event]] for event in hooks}
    return {"version": 1, "hooks": listed}


def grouped_config(before, after):
    """The same handlers for the agents that group them as Claude Code does, each read its way."""
    deny = {"permissionDecision": "deny", "permissionDecisionReason": "by-json"}
    groups = {
        "SessionStart": ["echo plain-start"],
        before: [
            "scripts/witness.py",
            on("exit-two", "echo by-status >&2; exit 2"),
            on("exit-one", "echo not-a-block >&2; exit 1"),
            on("late-deny", inner(before, **deny)),
            on("not-its-word", say(decision="deny", reason="by-word")),
            on("buried", "exit 2"),
            on("rewrite", inner(before, tool_input={"command": "echo rewritten"})),
            on("warn", "echo three >&2; exit 3"),
        ],
        after: [
            on("inform", inner(after, additionalContext="post-context")),
            on("scold", say(decision="block", reason="scolded-after")),
            on("slow", say(**{"continue": before == "BeforeTool", "stopReason": "replaced"})),
        ],
    }
    return {"hooks": {e: [{"hooks": list(map(handler, groups[e]))}] for e in groups}}


CONFIGS = {
    "claude": (".claude/settings.json", claudes_config),
    "copilot": (".github/hooks/team.json", copilots_config),
}
WORDS = "exit-two exit-one late-deny not-its-word buried rewrite warn inform slow scold"


def carry_over(world, agent, config):
    made = world.json("import", config, "--output", world.root / "out")
    assert made["skipped"] == [] and all(artifact["whole"] for artifact in made["artifacts"])
    config.unlink()
    world.run("install", *(world.root / "out").iterdir(), "-p", agent, "--strict")


def conversation(stage, result):
    """All that the model got in its last request, without what names a run or a command."""
    messages = result.requests[-1]["body"]["messages"]
    text = json.dumps(
        [each for each in messages if each["role"] != "system" or stage.agent == "claude"]
    )
    for varying, constant in [
        (r"(hook error: )\[.*?\]: ", r"\1"),
        (
            r'(hook blocking error from command: ).*?\\": (?:\[.*?\]: )?(?=next-|scolded-)',
            r"\1",
        ),
        (r"(Denied by preToolUse hook)(?: from .*?errored\)|: hook exited with code 2)", r"\1"),
        (r'(Denied by preToolUse hook): Stopped by the hook [^"]*', r"\1"),
        (r"<current_datetime>.*?</current_datetime>|<total_tokens>.*?</total_tokens>", ""),
    ]:
        text = re.sub(varying, constant, text)
    return re.sub(r"(\\n)+", " ", text).replace(' "', '"').split('{"role"')


def played(root, agent, imported):
    stage = Stage(root, agent)
    name, build = CONFIGS[agent]
    config = stage.write(name, json.dumps(build()))
    stage.write("scripts/witness.py", WITNESS, mode=0o755)
    stage.write("pin", "dummy-pin")
    stage.write(".git/info/exclude", "*\n")  # the model is shown what git does not track
    if imported:
        carry_over(stage, agent, config)
    commands = [f"echo ran {word} é" for word in WORDS.split()]
    commands += ["cat pin", "true\ndeploy live", "cd scripts", "false"]
    steps = [calls.shell(agent, command) for command in commands]
    result = stage.play(*steps, stage.create("a.env"), stage.create("a.txt"))
    witnessed = (stage.home / "witnessed").read_text().replace(str(stage.root), "")
    return conversation(stage, result), witnessed.splitlines()


@pytest.mark.parametrize("agent", CONFIGS)
def test_the_model_and_the_scripts_see_the_same_with_and_without_hubbound(tmp_path, agent):
    # In the same place, since the model is told where it is.
    native, natively_witnessed = played(tmp_path / "run", agent, imported=False)
    shutil.rmtree(tmp_path / "run")
    imported, witnessed = played(tmp_path / "run", agent, imported=True)
    assert imported == native
    assert witnessed == natively_witnessed and len(witnessed) > 10
    text = "\n".join(imported)
    for heard in ("by-json", "rewritten", "pre-context", "pin ####", "no-deploy", "scolded-after"):
        assert heard in text
    assert "dummy-pin" not in text and "only-for-the-user" not in text
    assert text.count("next-chapter") >= 5


def test_the_table_of_conditions_is_what_claude_code_does(tmp_path):
    stage = Stage(tmp_path, "claude")
    record = 'printf "%s\\t%s\\n" {} "$(cat)" >> "$HOME/hits"'
    hooks = [handler({"command": record.format(key), "if": rule}) for key, rule in RULES.items()]
    hooks.append(handler("exit 2"))  # so no command is ever run
    stage.write(".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [{"hooks": hooks}]}}))
    stage.play(*(calls.shell("claude", line) for line in COMMANDS), *map(stage.create, PATHS))
    hits = dict.fromkeys([*COMMANDS, *PATHS], "")
    for line in sorted((stage.home / "hits").read_text().splitlines()):
        key, payload = line.split("\t", 1)
        given = json.loads(payload)["tool_input"]
        hits[given.get("command") or given["file_path"].removeprefix(f"{stage.project}/")] += key
    assert hits == COMMANDS | PATHS


@pytest.mark.parametrize(
    ("agent", "before", "after"),
    [
        ("codex", "PreToolUse", "PostToolUse"),
        ("gemini", "BeforeTool", "AfterTool"),
        ("qwen", "PreToolUse", "PostToolUse"),
    ],
)
def test_the_other_agents_run_and_block_the_same_calls(tmp_path, agent, before, after):
    told = "plain-start by-status not-a-block by-json by-word three post-context scolded replaced"
    outcomes = []
    for imported in (False, True):
        stage = Stage(tmp_path / str(imported), agent)
        stage.write("scripts/witness.py", WITNESS, mode=0o755)
        values = grouped_config(before, after)
        config = stage.write(stage.config(agent), json.dumps(values))
        if imported:
            stage.run("import", config, "--output", stage.root / "out")
            config.unlink()
            stage.run("install", *(stage.root / "out").iterdir(), "-p", agent)
        text = stage.play(*(stage.touch(word) for word in WORDS.split())).model_text
        # Some agents quote the command of a hook that blocks.
        text = re.sub(r"if grep.*?; fi", "", text)
        ran = [word for word in WORDS.split() if stage.has(word)]
        outcomes.append((ran, [word for word in told.split() if re.search(rf"\b{word}\b", text)]))
    assert outcomes[1] == outcomes[0] and "by-status" in outcomes[0][1]


def test_cursors_engine_blocks_the_same_commands(world):
    deny = say(permission="deny", user_message="by-json")
    commands = [on("late-deny", deny), on("exit-two", "exit 2"), on("buried", "echo text")]
    hooks = [{"command": f"sh -c {shlex.quote(command)}"} for command in commands]
    hooks += [{"command": "exit 1", "matcher": "slow", "failClosed": True}, {"command": "exit 1"}]
    values = {"version": 1, "hooks": {"beforeShellExecution": hooks}}
    config = world.write(".cursor/hooks.json", json.dumps(values))
    asked = cursor_engine.job(
        world, *(("Shell", {"command": f"echo {word}"}) for word in WORDS.split())
    )

    def blocked():
        (result,) = cursor_engine.play(world, asked)
        return [call["ran"] is None for call in result["calls"]]

    natively = blocked()
    carry_over(world, "cursor", config)
    assert blocked() == natively and sum(natively) == 4
