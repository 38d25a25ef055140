"""`sync` never takes a guard away because it cannot read or see something."""

import shutil

import pytest

from tests.world import GUARD, LIBRARY, REPO

RECEIPT = "hooks/guard/hubbound-receipt.json"


def lose(world, *paths):
    for number, path in enumerate(paths):
        shutil.move(world.store / path, world.root / f"lost-{number}")


@pytest.fixture
def guarded(world):
    world.run("install", world.artifact(), "git-context", "-p", "bob")
    return world


@pytest.mark.parametrize("lost", [RECEIPT, "hooks/guard"])
def test_a_routed_artifact_without_its_receipt_stays_until_it_is_uninstalled(guarded, lost):
    lose(guarded, lost)
    before = guarded.snapshot()
    assert "hubbound uninstall guard" in guarded.run("sync", "--force", status=1)
    assert guarded.snapshot() == before
    guarded.run("uninstall", "git-context")
    assert guarded.entries("bob") and guarded.json("list")[0]["problem"] == "it is missing"
    if lost == RECEIPT:
        assert guarded.shell("bob", "forbidden").reason == "that is forbidden"
    guarded.run("uninstall", "guard")
    assert not guarded.config("bob").exists()


def test_installing_it_again_mends_a_missing_receipt(guarded):
    whole = guarded.snapshot()
    lose(guarded, RECEIPT)
    guarded.run("install", guarded.artifact())
    assert guarded.snapshot() == whole


@pytest.mark.parametrize(
    "lost",
    [["."], [RECEIPT, "routes/guard"], ["hooks/guard", "routes"], ["hooks", "routes"]],
)
def test_it_stops_where_it_cannot_see_what_a_registration_is_for(guarded, lost):
    lose(guarded, *lost)
    output = guarded.fails("sync", "--force")
    assert "would take the" in output and "is missing" in output and "uninstall" in output


@pytest.mark.parametrize("routes", ["broken", "newer"])
def test_no_command_rewrites_routes_that_it_cannot_read(guarded, routes):
    """A key of a later release makes the receipt and the route unreadable, and the guard runs."""
    for path in (RECEIPT, "routes/guard"):
        text = (guarded.store / path).read_text()
        hook = '"entrypoint": "hook.sh"' if path == RECEIPT else '"entrypoint":"hook.sh"'
        guarded.write(guarded.store / path, text.replace(hook, f'{hook}, "later": 1'))
    if routes == "broken":
        guarded.write(guarded.store / "routes/guard", "{")
    for command in (["sync"], ["install", "audit-log", "-p", "bob"], ["uninstall", "git-context"]):
        assert "could switch it off" in guarded.fails(*command)
    assert guarded.shell("bob", "forbidden").reason == "that is forbidden"


def test_an_adapter_that_lacks_an_event_does_not_unregister_it(guarded):
    lines = (REPO / "adapters/bob.toml").read_text().splitlines()
    text = "\n".join(line for line in lines if not line.startswith("pre_action"))
    guarded.write(guarded.home / ".config/hubbound/adapters/bob.toml", text)
    assert "adapter for bob lacks pre_action" in guarded.fails("sync")


@pytest.mark.parametrize(
    "alike", ["", "# the same in each\n" * 20], ids=["receipts", "scripts too"]
)
def test_two_branches_each_replace_an_artifact_and_both_guards_stay(world, alike):
    def install(name):
        files = {"lib.sh": LIBRARY.replace("that", name)}
        script = GUARD.replace("forbidden", f"{name}!") + alike
        world.install(world.artifact(name, script, files=files, on_error="block"), "claude")
        world.commit()

    install("old")
    world.git("branch", "other")
    for branch, name in (("main", "aa"), ("other", "bb")):
        world.git("checkout", branch)
        world.run("uninstall", "old")
        install(name)
    # Git takes each new artifact for the old one, renamed.
    assert "rename/rename" in world.git("merge", "-X", "find-renames=20%", "main", check=False)

    assert all(world.shell("claude", f"{name}!").reason for name in ("aa", "bb"))
    world.run("sync")
    assert {path.name for path in world.store.glob("routes/*")} == {"aa", "bb"}
    for name in ("aa", "bb"):
        assert world.shell("claude", f"{name}!").reason == f"{name} is forbidden"
    assert world.shell("claude", "ls").passes and world.json("doctor")["ok"]


def test_what_one_branch_uninstalled_is_gone_after_the_merge(guarded):
    guarded.commit()
    guarded.git("checkout", "-b", "other")
    guarded.install(guarded.artifact("guard2", "#!/bin/sh\n"), "bob")
    guarded.commit()
    guarded.git("checkout", "main")
    guarded.run("uninstall", "guard")
    guarded.commit()
    guarded.git("merge", "other", check=False)
    guarded.run("sync")
    assert [row["name"] for row in guarded.json("list")] == ["git-context", "guard2"]
