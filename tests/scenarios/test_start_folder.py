"""xbot's files follow its work_dir, which need not be the folder that it starts in."""


def test_xbot_with_a_fixed_work_dir_is_guarded_from_any_folder(world):
    world.install(world.artifact(), "xbot")
    deep = world.write("deep/file", "").parent
    assert "unguarded" in world.run("doctor", cwd=deep)
    assert "unguarded" not in world.run("doctor", cwd=deep, env={"WORK_DIR": str(world.project)})
