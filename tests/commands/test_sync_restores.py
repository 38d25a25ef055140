"""`sync` puts back what the receipts name, and nothing else."""


def test_sync_restores_files_modes_and_registrations_and_check_only_looks(world):
    world.run("install", world.artifact(), "git-context", "-p", "bob", "-p", "devin")
    whole = world.snapshot()
    (world.store / "hooks/guard/lib.sh").unlink()
    (world.store / "hooks/git-context/context.py").unlink()
    (world.store / "hooks/guard/hook.sh").chmod(0o644)
    (world.store / "dispatcher").unlink()
    world.config("devin").unlink()
    broken = world.snapshot()
    drift = world.json("sync", "--check", status=1)["drift"]
    assert {each["kind"] for each in drift} == {"missing", "mode", "registration"}
    assert world.snapshot() == broken
    world.run("sync")
    assert world.snapshot() == whole
    assert "in sync" in world.run("sync", "--check")


def test_sync_restores_only_the_bytes_that_the_receipt_names(world):
    world.install(world.artifact(), "bob")
    (world.store / "hooks/guard/lib.sh").unlink()
    world.artifact(files={"lib.sh": "swapped\n"})
    assert "by digest" in world.run("sync", status=1)
    assert not (world.store / "hooks/guard/lib.sh").exists()


def test_sync_with_force_puts_an_edited_file_back(world):
    world.install("git-context", "bob")
    whole = world.snapshot()
    (world.store / "hooks/git-context/context.py").write_text("mine")
    world.run("sync", "--force")
    assert world.snapshot() == whole
