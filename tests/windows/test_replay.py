"""`replay` on Windows' paths. Every command is text in a transcript: none is ever run."""

from tests.replay.support import GUARDS, worked


def test_guards_and_rules_judge_the_calls_in_a_file_and_in_a_database(world):
    world.write(".env", "A=1\n")
    world.run("rule", "use-pnpm", "--command", "npm i", "--block", "Use pnpm.", "-p", "bob")
    read = {"name": "Read", "arguments": {"file_path": str(world.project / ".env")}}
    worked(world, read, "ls")
    worked(world, "npm i", "rd /s /q .git", agent="bob", folder=str(world.project).upper())
    found = world.json("replay", *GUARDS, "use-pnpm")
    assert (found["calls"], found["failures"], found["unread"]) == (4, [], [])
    assert [(each["rule"], each["call"]) for each in found["objections"]] == [
        ("use-pnpm", "npm i"),
        ("fs.delete-git", "rd /s /q .git"),
        ("secret.read", "Read .env"),
    ]
