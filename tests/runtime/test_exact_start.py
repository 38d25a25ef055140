"""An exact hook starts where its agent would start it, and `test` reads it as that agent does."""

from tests.world import shell_call

BARE = """\
#!/usr/bin/env python3
# /// script
# dependencies = []
# ///
import os, sys
print(os.path.basename(os.getcwd()), file=sys.stderr)
sys.exit(2)
"""


def test_a_script_that_runs_in_a_fork_starts_in_the_sessions_folder(world):
    hook = world.artifact("bare", BARE, entrypoint="bare.py", protocol="claude", exact=True)
    world.install(hook, "claude")
    topic = world.write("topic/file", "").parent
    assert world.fire("claude", shell_call("claude", "ls", topic)).reason == "topic"


def test_plain_text_that_is_passed_on_counts_as_context_in_a_case(world):
    start = {"triggers": ("session_start",), "protocol": "claude", "exact": True}
    hook = world.artifact("greeter", "#!/bin/sh\necho hello\n", **start)
    tested = world.json("test", hook, "--expect", "context", "-p", "claude,bob")
    assert [result["text"] for result in tested["results"]] == ["hello", "hello"]
