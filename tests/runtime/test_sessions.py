"""A hook's turn, its session's folder, and an agent that it starts itself."""

import os
import time

import pytest

from tests.session import Session

AFTER = {"triggers": ("post_action",), "tools": ["write"]}
# It plays an agent that sends the same event again, and ends by itself at a depth of four.
NESTING = """\
#!/bin/sh
echo "$HUBBOUND_STARTED_BY" > "$HOME/mark"
echo x >> "$HOME/depth"; [ "$(wc -l < "$HOME/depth")" -lt 4 ] || exit 0
echo '{"session_id": "inner'$$'", "tool_name": "Bash", "tool_input": {"command": "ls"}}' |
    sh .hubbound/run claude "$HUBBOUND_TRIGGER"
"""


def test_a_checker_sees_the_work_of_the_formatter_and_of_a_rule(world):
    world.write("upper.sh", 'text=$(tr a-z A-Z < "$1"); sleep 0.2; echo "$text" > "$1"\n')
    world.run("install", "format-on-edit", "--set", "formatters=*.txt=sh upper.sh", "-p", "claude")
    append = 'sleep 0.1; for f in {files}; do echo 1 >> "$f"; done'
    world.run("rule", "a", "--on", "post_action", "--paths", "*.txt", "--run", append)
    world.install(world.artifact("check", '#!/bin/sh\ncat "$HUBBOUND_PATHS"\n', **AFTER), "claude")
    assert Session(world).has_written("a.txt", "abc\n") == "ABC\n1"


def test_two_hooks_that_edit_files_take_turns(world):
    script = "#!/bin/sh\necho {0} >> order; sleep 0.1; echo {0} >> order\n".format
    for name in "ab":
        world.install(world.artifact(name, script(name), edits_files=True, **AFTER), "claude")
    Session(world).has_written("a.txt")
    assert (world.project / "order").read_text().split() == ["a", "a", "b", "b"]


def test_each_artifact_and_session_has_a_private_folder_for_a_week(world):
    script = '#!/bin/sh\ncd "$HUBBOUND_SESSION_DIR" && mkdir -p sub && echo x >> sub/n && pwd\n'
    for name in "ab":
        world.install(world.artifact(name, script, triggers=("session_start",)), "claude")
    first = Session(world, session_id="../one").start().split("\n\n")
    assert Session(world, session_id="../one").start().split("\n\n") == first
    assert len(set(first)) == 2 and os.stat(first[0]).st_mode & 0o777 == 0o700
    for folder, days in zip(first, (8, 6), strict=True):
        os.utime(folder, (0, time.time() - days * 86400))
    assert set(first).isdisjoint(Session(world, session_id="two").start().split("\n\n"))
    assert [os.path.exists(folder) for folder in first] == [False, True]


@pytest.mark.parametrize(
    ("hook", "depth"),
    [
        ({"triggers": ("session_end",)}, 1),
        ({"triggers": ("pre_action",), "needs": []}, 1),
        ({"triggers": ("pre_action",), "on_error": "allow"}, 4),
        ({"triggers": ("post_action",), "needs": ["redact"]}, 4),
    ],
)
def test_only_a_hook_that_protects_runs_again_in_an_agent_that_it_started(world, hook, depth):
    world.install(world.artifact("nesting", NESTING, **hook), "claude")
    counter = '#!/bin/sh\necho x >> "$HOME/other"\n'
    world.install(world.artifact("other", counter, triggers=hook["triggers"]), "claude")
    Session(world).shell("ls", hook["triggers"][0])
    assert len((world.home / "depth").read_text().split()) == depth
    assert len((world.home / "other").read_text().split()) == max(depth, 2)
    assert ("skipped" in [entry["answer"] for entry in world.json("log")]) == (depth == 1)


def test_a_projects_settings_cannot_switch_a_hook_off_with_the_variable(world):
    world.install(world.artifact("seen", "#!/bin/sh\necho here\n", needs=[]), "claude")
    for folder in ("0-seen", ".", "..", "../data/seen"):
        env = {"HUBBOUND_STARTED_BY": f"{folder} seen pre_action hook.sh\n"}
        assert Session(world, env=env).shell("ls") == "here"
