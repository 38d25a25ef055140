"""A project's files and variables get no more from the user on Windows than elsewhere."""

from tests.windows.samples import python_artifact

REFUSING = "print('no', file=sys.stderr); sys.exit(2)"


def test_a_profile_in_the_project_gets_no_state(world):
    world.install(python_artifact(world, "guard", REFUSING), "bob")
    before = set(world.project.rglob("*"))
    assert world.shell("bob", "dir", env={"USERPROFILE": str(world.project / "p")}).reason == "no"
    assert set(world.project.rglob("*")) == before


def test_a_managed_file_does_not_steer_a_projects_store(world):
    world.install(python_artifact(world, "guard", REFUSING), "bob")
    world.write(world.store / "managed", "format=1\nC:\\nowhere\n")
    assert world.shell("bob", "dir").reason == "no"


def test_a_users_hook_runs_the_projects_programs_only_with_trust(world):
    guard = python_artifact(world, "guard", REFUSING, runs_project_code=True)
    world.install(guard, "bob", scope="user")
    assert "hubbound trust" in world.shell("bob", "dir", scope="user").reason
    world.run("trust", str(world.project).upper())
    assert world.shell("bob", "dir", scope="user").reason == "no"


def test_a_share_that_the_team_file_names_needs_trust(world):
    world.write(world.store / "config.toml", "[registries.team]\nlocation = '\\\\localhost\\a'\n")
    assert "hubbound trust" in world.fails("sync", "--check")
    world.run("trust")
    world.run("sync", "--check")
