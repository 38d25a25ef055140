"""A block stays a block, whatever the call carries and whatever the machine is short of."""

import os
import resource
import shutil
import subprocess
import time

import pytest

from tests.processes import limit, memory_cap
from tests.sizes import only_in_system
from tests.world import LIBRARY, shell_call

ECHOING = '#!/bin/sh\nprintf "%b" "$HUBBOUND_COMMAND" >&2\nexit 2\n'


def test_no_text_of_a_call_passes_for_a_crash(world):
    world.install(world.artifact(script=ECHOING, files={"lib.sh": LIBRARY}), "bob")
    script, broken = world.store / "hooks/guard/hook.sh", world.write("broken.sh", "if\n")
    complaint = subprocess.run(["sh", "-n", broken], capture_output=True, text=True).stderr
    cause = complaint.rpartition(": Syntax")[2].strip()
    for text in (
        f"echo forbidden; : '\n{script.parent}/: syntax error'",
        f"{script}: 2: Syntax{cause}",
        f"{script}: 2: {broken}: Syntax{cause}".replace("e", "\\0145") + "\\c; forbidden",
        f"{script}: 2: .: cannot open {script.parent}/lib.sh: No such fil\\0145",
        f"{script}: 2: .: cannot open {script.parent}/other.sh: No such fil\\0145",
    ):
        assert world.shell("bob", text).status == 2, text


def test_a_hooks_own_talk_of_a_syntax_error_blocks(world):
    script = '#!/bin/sh\necho "$0: syntax error in the file that you write" >&2; exit 2\n'
    world.install(world.artifact(script=script), "bob")
    assert world.shell("bob", "ls").reason.endswith("the file that you write")


@pytest.mark.parametrize("on_error", ["allow", "block"])
@pytest.mark.parametrize(
    ("shell", "path", "text", "cause"),
    [
        ("/bin/sh", "lib.sh", None, "has lost lib.sh"),
        ("/bin/sh", "lib.sh", "<<<<<<< HEAD\n", "syntax error"),
        ("/usr/bin/env bash", "hook.sh", "#!/usr/bin/env bash\nfi\n", "syntax error"),
        ("/bin/sh", "check.py", None, "has lost check.py"),
    ],
)
def test_a_crash_that_can_be_proved_follows_on_error(world, on_error, shell, path, text, cause):
    if "has lost lib" in cause and "dash" not in os.path.realpath(shell):
        pytest.skip("only dash exits with 2 here")
    script = f'#!{shell}\n. "$HUBBOUND_HOOK_DIR/lib.sh"\npython3 "$HUBBOUND_HOOK_DIR/check.py"\n'
    files = {"lib.sh": LIBRARY, "check.py": ""}
    world.install(world.artifact(script=script, files=files, on_error=on_error), "bob")
    file = world.store / "hooks/guard" / path
    file.unlink()
    if text:
        world.write(file, text, mode=0o755)
    reply = world.shell("bob", "ls")
    assert cause in reply.stderr and bool(reply.reason) == (on_error == "block")


def test_what_may_be_either_blocks_and_says_so(world):
    script = '#!/bin/sh\necho "$0: 3: NOT_SET: parameter not set" >&2; exit 2\n'
    world.install(world.artifact(script=script), "bob")
    assert "may have crashed" in world.shell("bob", "ls").reason
    assert "guard blocked and may have crashed" in world.run("doctor")


@pytest.mark.parametrize(
    "script",
    [
        "cat >&2; exit 2",
        "yes | head -c 3000000; echo no >&2; exit 2",
        """printf '{"decision": "block", "reason": "'; tr -dc x; echo '"}'""",
        """echo '{"decision": "block", "reason": "a "quoted" word"}'""",
    ],
    ids=["echoes it", "prints much", "quotes it in JSON", "breaks its JSON"],
)
def test_a_block_survives_a_large_or_awkward_reason(world, script):
    world.install(world.artifact(script=f"#!/bin/sh\n{script}\n"), "bob")
    assert world.shell("bob", "x" * 2_000_000).reason


def test_no_padding_hides_a_command_from_a_guard_that_fails_open(world):
    observer = '#!/bin/sh\n: "$HUBBOUND_COMMAND"\n'
    world.install(world.artifact("observer", observer, needs=[]), "bob")
    assert world.shell("bob", "x" * 200_000).passes
    world.install(world.artifact(), "bob")
    for padding in (" # " + "x" * 200_000, " # \0"):
        assert "HUBBOUND_COMMAND" in world.shell("bob", f"forbidden{padding}").reason
    assert world.shell("bob", "forbidden # \ud83d").reason == "that is forbidden"


def test_no_command_makes_a_glob_backtrack(world):
    world.install(world.artifact(when={"command": ["*a?" * 14 + "*b", "[!x]or[a-c]idde?"]}), "bob")
    assert world.shell("bob", "a" * 300).passes and world.shell("bob", "forbidden").reason


def test_short_of_descriptors_hooks_wait_their_turn(world):
    others = [world.artifact(f"a{number}", "#!/bin/sh\nsleep 0.02\n") for number in range(12)]
    world.run("install", world.artifact(), *others, "-p", "bob")
    few = limit(resource.RLIMIT_NOFILE, 20)
    assert world.shell("bob", "forbidden", preexec_fn=few).reason == "that is forbidden"
    assert world.shell("bob", "ls", preexec_fn=few).passes
    assert not [entry for entry in world.json("log") if entry["error"]]


def test_descriptors_that_the_agent_leaks_do_not_matter(world):
    world.install(world.artifact(), "bob")

    def leak():
        resource.setrlimit(resource.RLIMIT_NOFILE, (2048, 2048))
        for number in range(3, 1100):
            os.dup2(2, number)

    reply = world.shell("bob", "forbidden", preexec_fn=leak, close_fds=False)
    assert reply.reason == "that is forbidden"


def test_short_of_memory_a_guard_answers_or_blocks(world):
    world.install(world.artifact(), "bob")
    little = memory_cap(60)
    assert world.shell("bob", "forbidden", preexec_fn=little).reason == "that is forbidden"
    assert world.shell("bob", "ls", preexec_fn=little).passes
    large = {**shell_call("bob", "forbidden", world.project), "pad": "x" * 30_000_000}
    assert "out of memory" in world.fire("bob", large, preexec_fn=little).reason


@pytest.mark.system
def test_in_another_locale_the_answer_is_the_same(tmp_path, world):
    locale = "en_US.ISO-8859-1"
    subprocess.run(["localedef", "-i", "en_US", "-f", "ISO-8859-1", tmp_path / locale], check=True)
    script = "#!/usr/bin/env python3\nimport json, os, sys\n"
    script += 'assert os.path.isdir(json.load(sys.stdin)["cwd"])\nprint("→")\n'
    python = world.artifact("python", script, on_error="block")
    world.project = shutil.move(world.project, tmp_path / "café")
    world.run("install", world.artifact(on_error="block"), python, "-p", "bob")
    env = {"LOCPATH": str(tmp_path), "LANG": locale}
    assert world.shell("bob", "ls", env=env).passes
    assert world.shell("bob", "forbidden é", env=env).reason == "that is forbidden"


@pytest.mark.parametrize(
    "zone", [("-03:30", -12_600), *only_in_system(("Z", 0), ("+05:30", 19_800))], ids=str
)
def test_a_hook_gets_only_what_is_left_of_xbots_shared_minute(world, zone):
    hanging = world.artifact(script="#!/bin/sh\nsleep 100\n", timeout=57, on_error="block")
    world.install(hanging, "xbot")
    name, offset = zone
    began = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(time.time() + offset - 56)) + name
    call = {**shell_call("xbot", "ls", world.project), "timestamp": began}
    reason = world.fire("xbot", call, env={"TZ": "EST5EDT"}).reason
    assert float(reason.partition("timed out after ")[2].split()[0]) <= 1


@pytest.mark.parametrize("test", ['-n "$a"]]; then :; fi #', "$a -foo b", "$a == b c", "-n"])
@pytest.mark.parametrize("on_error", ["allow", "block"])
def test_a_syntax_error_after_which_bash_exits_with_zero_follows_on_error(world, test, on_error):
    script = f"#!/usr/bin/env bash\n[[ {test} ]]\nexit 2\n"
    world.install(world.artifact(script=script, on_error=on_error), "bob", force=True)
    reply = world.shell("bob", "ls")
    assert "has a syntax error" in reply.stderr and bool(reply.reason) == (on_error == "block")
    assert world.shell("bob", reply.stderr).status == reply.status


@pytest.mark.parametrize("status", [0, 2])
def test_a_shells_warning_changes_no_answer(world, status):
    script = f"#!/usr/bin/env bash\nexit {status} <<END\n"
    world.install(world.artifact("conditional", script), "bob")
    assert world.shell("bob", "ls").status == status
    assert world.json("log")[-1]["error"] == ""
