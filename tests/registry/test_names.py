"""Which registry and which version a name means, at an install and at an upgrade."""

from tests.registry.releases import release


def test_publish_and_install_by_name_need_no_set_up(world):
    world.run("publish", release(world, "1.0.0"))
    world.install("guard", "bob")
    assert world.shell("bob", "ls").reason == "from 1.0.0"
    assert str(world.root) not in (world.store / "hooks/guard/hubbound-receipt.json").read_text()


def test_a_name_in_two_registries_needs_a_choice_and_then_stays_tied(world):
    for name, version in (("one", "1.0.0"), ("two", "5.0.0")):
        world.run("registry", "add", name, world.root / name)
        world.run("publish", release(world, version), "-r", name)
    assert "--registry one" in world.fails("install", "guard", "-p", "bob")
    world.run("install", "guard", "-r", "one", "-p", "bob")
    world.run("install", "guard", "-p", "devin")
    assert "up to date" in world.run("upgrade")
    assert world.shell("devin", "ls").reason == "from 1.0.0"


def test_adding_a_provider_keeps_the_constraint_and_installing_again_says_that_it_goes(world):
    for version in ("1.0.0", "2.0.0"):
        world.run("publish", release(world, version))
    world.install("guard>=1,<2", "bob")
    world.install("guard", "devin")
    world.run("upgrade")
    assert {world.shell(name, "ls").reason for name in ("bob", "devin")} == {"from 1.0.0"}
    assert "constraint changes from >=1,<2 to none" in world.run("install", "guard", "-p", "bob")
    assert world.shell("devin", "ls").reason == "from 2.0.0"


def test_a_folder_that_takes_a_registrys_place_is_pointed_out(world):
    folder = world.artifact()
    world.run("publish", folder)
    assert "the source changes" not in world.run("install", "guard", "-p", "bob")
    folder.rename(world.project / "guard")
    assert "the source changes" in world.run("install", "guard")


def test_an_upgrade_says_which_providers_it_leaves(world):
    world.run("publish", release(world, "1.0.0"))
    world.install("guard", "bob", "claude")
    world.run("publish", release(world, "2.0.0", triggers=("subagent_start",)))
    assert "it leaves bob" in world.run("upgrade")


def test_an_upgrade_calls_out_a_changed_trigger_and_category(world):
    world.run("publish", release(world, "1.0.0"))
    world.install("guard", "bob")
    world.run(
        "publish", release(world, "2.0.0", triggers=("prompt_submit",), hook_category="audit")
    )
    output = world.run("upgrade", "guard")
    assert "trigger changes from pre_action to prompt_submit" in output
    assert "hook_category changes" in output
    assert not world.entries("bob") and world.entries("bob", "prompt_submit")


def test_show_says_what_an_artifact_would_do_and_installs_nothing(world):
    before = world.snapshot()
    output = world.run("show", "git-context")
    assert "Installing it would give:\n  installed" in output
    assert "context.py on session_start" in output and "xbot cannot take context" in output
    assert world.snapshot() == before
