"""`hubbound test NAME --command` gives the verdict that the agent would get in this project."""

import shutil


def verdict(world, name, *words, **options):
    (result,) = world.json("test", name, *words, "-p", "bob", **options)["results"]
    return result


def test_a_verdict_follows_the_projects_options_and_files_and_changes_nothing(world):
    world.run("install", "protect-paths", "-p", "bob", "--set", "deny=infra/**")
    world.write(".env", "A=1")
    (world.project / "notes.txt").symlink_to(".env")
    folder = world.write("infra/main.tf", "").parent
    before = world.snapshot()
    for command in ("cat notes.txt", "cat main.tf"):
        tried = verdict(world, "protect-paths", "--command", command)
        assert tried["text"] == world.shell("bob", command).reason
    in_folder = verdict(world, "protect-paths", "--command", "cat main.tf", cwd=folder)
    assert in_folder["answer"] == "block"
    assert verdict(world, "protect-paths", "--command", "cat notes.txt")["answer"] == "block"
    assert world.snapshot() == before and len(world.json("log")) == 2


def test_a_built_in_guard_knows_the_real_project_by_its_path(world):
    def answer(path):
        return verdict(world, "block-dangerous-commands", "--command", f"rm -rf '{path}'")["answer"]

    assert [answer(world.project), answer(world.project / "build")] == ["block", "pass"]


def test_a_hook_that_is_no_guard_or_not_installed_stays_in_a_scratch_project(world):
    writer = world.artifact("writer", "#!/bin/sh\necho > written\n", needs=[])
    guard = world.artifact("draft", "#!/bin/sh\necho > written\n")
    world.install(writer, "bob")
    for source in ("writer", guard):
        assert verdict(world, source, "--command", "ls")["result"] == "passed"
    assert not (world.project / "written").exists()


def test_a_folder_that_stands_in_for_the_installed_artifact_is_pointed_out(world):
    world.install(world.artifact(), "bob")
    arguments = ("test", "guard", "--command", "ls", "-p", "bob")
    assert not world.json(*arguments)["warnings"]
    shutil.copytree(world.artifact(), world.project / "guard")
    assert "not the installed guard" in world.run(*arguments)
