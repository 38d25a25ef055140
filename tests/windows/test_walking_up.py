"""Codex may start in a subfolder, so its entry walks up to the store."""

import pytest
import win32security

from tests.windows.samples import REASON, python_artifact


@pytest.fixture
def deep(world):
    (world.project / ".git").mkdir()
    world.install(python_artifact(world), "codex")
    folder = world.project / "a [1]" / "b"
    folder.mkdir(parents=True)
    return folder


def test_it_finds_the_store_but_not_past_the_top_of_a_repository(world, deep):
    assert world.shell("codex", "forbidden é", cwd=deep).reason == REASON
    (deep.parent / ".git").mkdir()
    assert world.shell("codex", "forbidden é", cwd=deep).notice


def test_it_enters_no_folder_of_another_user(world, deep):
    command = world.command("codex")
    if not give_away(deep.parent):
        # Wine knows one owner only, so there the walk is told that it is someone else.
        command = command.replace("${env:USERNAME}", "'Guests'")
    call = {"tool_name": "Bash", "tool_input": {"command": "forbidden é"}}
    reply = world.execute(command, "codex", call, cwd=deep)
    assert reply.notice and not reply.stderr
    assert world.execute(command, "codex", call).reason == REASON


def give_away(folder):
    guests = win32security.ConvertStringSidToSid("S-1-5-32-546")
    owner = win32security.OWNER_SECURITY_INFORMATION
    description = win32security.SECURITY_DESCRIPTOR()
    description.SetSecurityDescriptorOwner(guests, False)
    try:
        win32security.SetFileSecurity(str(folder), owner, description)
    except win32security.error:
        return False
    return win32security.GetFileSecurity(str(folder), owner).GetSecurityDescriptorOwner() == guests


def test_in_a_monorepo_each_entry_finds_its_own_store(world, deep):
    package = world.project / "l'été & co"
    (package / ".hubbound").mkdir(parents=True)
    inner = python_artifact(world, "inner", "print('inner', file=sys.stderr); sys.exit(2)")
    world.install(inner, "codex", cwd=package)
    assert world.shell("codex", "forbidden é", cwd=package).reason == REASON
    command = world.command("codex", config=package / ".codex/hooks.json")
    call = {"tool_name": "Bash", "tool_input": {"command": "ls"}}
    assert world.execute(command, "codex", call, cwd=package).reason == "inner"
