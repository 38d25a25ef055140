"""notify, with a stand-in for the desktop and a terminal of the test's own."""

import fcntl
import os
import pty
import termios

from tests.rules.support import has_programs, runs, start_failing
from tests.session import Session
from tests.world import World


def test_it_uses_whichever_triggers_an_agent_has(world):
    outcome = world.json("install", "notify", "--provider=bob,devin,xbot,claude,qwen")
    statuses = outcome["artifacts"][0]["statuses"]
    assert {status["status"] for status in statuses} == {"installed"}
    has_programs(world, "notify-send")
    for provider in ("bob", "xbot", "qwen"):
        agent = Session(world, provider)
        assert not agent.stop() and agent.reply.passes and not agent.reply.stderr
    for provider in ("devin", "claude"):
        agent = Session(world, provider)
        agent.shell("s3cr3t", "permission_request")
        assert agent.reply.passes
    Session(world).send("notification", "Stop", notification_type="permission_prompt")
    Session(world).send("notification", "Stop", notification_type="auth_success")
    assert [run[-1] for run in runs(world)] == [
        "bob has finished in my project",
        "xbot has finished in my project",
        "qwen has finished in my project",
        "devin is waiting for you in my project",
        "claude is waiting for you in my project",
    ]


def test_without_a_desktop_it_rings_the_terminal_or_else_leaves_a_message(tmp_path):
    world = World(tmp_path, project="a\x1b]0;b\x07")
    world.install("notify", "claude")
    has_programs(world, "notify-send")
    start_failing(world)
    agent = Session(world, start_new_session=True)
    agent.stop()
    assert agent.reply.notice == "claude has finished in a ]0;b "

    screen, terminal = pty.openpty()
    agent.options["preexec_fn"] = lambda: fcntl.ioctl(terminal, termios.TIOCSCTTY, 0)
    agent.stop()
    assert agent.reply.passes
    assert os.read(screen, 1000) == b"\x1b]9;claude has finished in a ]0;b \a\a"
    os.close(screen)
    os.close(terminal)
