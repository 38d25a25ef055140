"""An answer means the same in every provider."""

import pytest

from tests.processes import has_ended
from tests.sizes import only_in_system
from tests.world import PROVIDERS, World, eventually, payload, say, shell_call

# Each test writes what this hook does.
OBEDIENT = '#!/bin/sh\n. "$HOME/behaviour"\n'


@pytest.fixture(scope="module", params=["allow", "block"])
def obedient(request, tmp_path_factory):
    world = World(tmp_path_factory.mktemp("answers"))
    world.install(world.artifact("obedient", OBEDIENT, on_error=request.param, timeout=1), "all")
    world.on_error = request.param
    return world


def behave(world, script, provider="bob"):
    world.write(world.home / "behaviour", script)
    return world.shell(provider, "ls")


@pytest.mark.parametrize(
    "provider",
    [
        "bob",
        "devin",
        "xbot",
        "cursor",
        "copilot",
        *only_in_system("claude", "codex", "gemini", "qwen"),
    ],
)
def test_a_block_a_pass_and_a_crash_mean_the_same_in_each_provider(obedient, provider):
    assert behave(obedient, "echo no >&2; exit 2", provider).reason == "no"
    assert behave(obedient, say({"decision": "block", "reason": "no"}), provider).reason == "no"
    assert "gave no reason" in behave(obedient, "exit 2", provider).reason
    assert behave(obedient, "", provider).passes
    logged = behave(obedient, "echo checking", provider)
    if provider in ("claude", "codex", "copilot"):  # they take plain text as context
        assert not logged.reason and '"additionalContext": "checking"' in logged.stdout
    else:
        assert logged.passes
    assert "allow" not in logged.stdout
    assert bool(behave(obedient, "exit 3", provider).reason) == (obedient.on_error == "block")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo boom >&2; exit 1", "exited with status 1"),
        ("<<<<<<< HEAD\n=======\n>>>>>>> other", "merge conflict"),
        ("kill -9 $$", "killed by signal 9"),
        ("sleep 60", "timed out after 1 s"),
        ("yes", "printed more than 1 MB"),
        ("echo '{\"decision\": '", "broken JSON"),
        (say({"decision": "deny"}), "unknown decision"),
        (say({"descision": "block"}), "should be decision"),
        (say({"context": 3}), "wrong type"),
        (say({"hookSpecificOutput": {}}), "Claude's format"),
        ("echo checking; " + say({"decision": "block"}), "text before its JSON"),
        ("echo checking; " + say({"x": {"permissionDecision": "deny"}}), "text before its JSON"),
        (say({"block": True, "reason": "no"}), "unknown way"),
        (say({"continue": False}), "unknown way"),
        (say({"permission": "deny"}), "unknown way"),
    ],
)
def test_an_error_follows_on_error(obedient, script, cause):
    reply = behave(obedient, script)
    assert cause in reply.stderr and reply.status == (2 if obedient.on_error == "block" else 0)


@pytest.mark.parametrize(
    "unreadable", [b"", b"[]", b'{"tool_name": "exec', b"{}", b"[" * 100_000], ids=range(5)
)
def test_unreadable_input_follows_on_error(obedient, unreadable):
    reply = obedient.fire("bob", unreadable)
    assert "cannot be read" in reply.stderr and bool(reply.reason) == (obedient.on_error == "block")


def test_a_hook_that_reports_another_files_syntax_error_blocks(obedient):
    obedient.write("broken.sh", "if")
    assert behave(obedient, "sh -n broken.sh || exit 2").reason.startswith("broken.sh")


def test_a_reply_with_nothing_to_act_on_passes_and_is_logged_as_discarded(obedient):
    assert behave(obedient, say({"branch": "main", "block": False})).passes
    assert "discarded" in obedient.run("log").splitlines()[-1]


ALLOW = {"hookSpecificOutput": {"decision": {"behavior": "allow"}}}


@pytest.mark.parametrize(
    ("script", "hook"),
    [
        (f"! grep -q 'md\"' || {say(ALLOW)}", {"protocol": "claude"}),
        (say(ALLOW), {"protocol": "claude", "matcher": "Edit"}),
        (say({"decision": "approve"}), {"when": {"paths": ["*.md"]}}),
    ],
)
def test_approving_one_file_of_a_patch_does_not_approve_the_others(world, script, hook):
    hook = {**hook, "triggers": ("permission_request",)}
    world.install(world.artifact("docs", f"#!/bin/sh\n{script}\n", **hook), "codex")

    def reply_to(*headers):
        patch = "\n".join(f"*** {line}" for line in ("Begin Patch", *headers, "End Patch"))
        call = {**shell_call("codex", patch, world.project), "tool_name": "apply_patch"}
        return world.fire("codex", call, "permission_request")

    assert "allow" in reply_to("Update File: a.md", "Update File: b.md").stdout
    assert reply_to("Update File: a.md", "Delete File: main.py").passes
    assert "only some of the files" in world.run("log")


def test_a_value_that_no_variable_can_hold_is_never_cut(obedient):
    obedient.write(obedient.home / "behaviour", 'echo "${HUBBOUND_COMMAND-unset}" >&2; exit 2')
    for command in ("x" * 200_000, "a\0b"):
        reason = obedient.shell("bob", command, env={"HUBBOUND_COMMAND": "inherited"}).reason
        if obedient.on_error == "allow":
            assert reason == "unset"
        else:
            assert "HUBBOUND_COMMAND" in reason


def test_a_child_that_holds_the_output_does_not_hold_the_answer(obedient):
    assert behave(obedient, "sleep 5 & echo no >&2; exit 2").reason == "no"


def test_a_hook_need_not_read_a_large_event(obedient):
    obedient.write(obedient.home / "behaviour", "")
    large = {**shell_call("bob", "ls", obedient.project), "pad": "x" * 3_000_000}
    assert obedient.fire("bob", large).passes


@pytest.mark.system
def test_a_timeout_ends_the_hooks_children_too(obedient):
    behave(obedient, 'sleep 60 & echo $! > "$HOME/pid"; wait')
    pid = int((obedient.home / "pid").read_text())
    assert eventually(lambda: has_ended(pid))


def test_ask_is_worded_or_becomes_a_block_that_says_so(obedient):
    def ask(provider):
        return behave(obedient, say({"decision": "ask", "reason": "sure?"}), provider)

    for provider in ("claude", "qwen"):
        assert ask(provider).specific["permissionDecision"] == "ask"
    assert ask("gemini").json["decision"] == ask("copilot").json["permissionDecision"] == "ask"
    for provider in ("bob", "devin", "xbot", "codex", "cursor"):
        assert "cannot ask. sure?" in ask(provider).reason


def test_approve_is_worded_or_dropped(obedient):
    def approve(provider):
        return behave(obedient, say({"decision": "approve"}), provider)

    assert approve("claude").specific["permissionDecision"] == "allow"
    assert approve("copilot").json["permissionDecision"] == "allow"
    assert all(approve(provider).passes for provider in set(PROVIDERS) - {"claude", "copilot"})


def test_a_rewrite_is_laid_over_the_native_input(obedient):
    def rewrite(provider):
        return behave(obedient, say({"updated_input": {"command": "pwd"}}), provider)

    whole = {"command": "pwd", "description": "scripted"}
    assert rewrite("claude").specific == {"hookEventName": "PreToolUse", "updatedInput": whole}
    assert rewrite("gemini").specific["tool_input"] == whole
    assert rewrite("copilot").json["modifiedArgs"] == whole
    assert rewrite("xbot").json == {"updatedInput": {"command": "pwd"}}
    for provider in ("bob", "devin", "codex"):
        assert rewrite(provider).specific["updatedInput"]["command"] == "pwd"
    assert rewrite("cursor").json["updated_input"]["command"] == "pwd"
    assert "cannot do that" in rewrite("qwen").reason

    obedient.write(
        obedient.home / "behaviour", say({"updated_input": {"file_path": "b", "content": "two"}})
    )
    create = obedient.fire("copilot", payload("copilot", "preToolUse-create", obedient.project))
    assert create.json == {"modifiedArgs": {"path": "b", "file_text": "two"}}
    patch = payload("codex", "PreToolUse-apply_patch", obedient.project)
    assert "patch" in obedient.fire("codex", patch).reason


def test_answers_merge_in_name_order(world):
    def merged(**replies):
        world.run("uninstall", "--all")
        world.run(
            "install", *(world.answering(n, reply) for n, reply in replies.items()), "-p", "claude"
        )
        return world.shell("claude", "ls")

    approve, ask = {"decision": "approve"}, {"decision": "ask", "reason": "?"}
    one, other = ({"updated_input": {"command": word}} for word in ("one", "other"))
    blocks = {name: {"decision": "block", "reason": name} for name in "dc"}
    assert merged(a=approve, b=ask, **blocks).reason == "c\nd"
    asked = merged(b={**approve, "context": "second"}, a={**ask, "context": "first"}).specific
    assert (asked["permissionDecision"], asked["additionalContext"]) == ("ask", "first\n\nsecond")
    assert "differently" in merged(a=one, b=other).reason
    assert "permissionDecision" not in merged(a=one, b=one, c=approve).specific
