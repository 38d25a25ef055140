"""A team adopts a shared hook without forking it."""

import shutil

import pytest

from tests.teams import (
    details,
    new_key,
    python_guard,
    receipt_of,
    team_file,
    teammate,
)

AGENTS = ("bob", "devin", "xbot")
BLOCKED = "no terraform destroy, says verdicts 1.0"


@pytest.mark.system
def test_a_team_adopts_a_signed_hook_with_an_option_and_a_package(world, index, builder):
    index.add("wording", "2.0")
    index.add("verdicts", "1.0", requires=["wording"])
    key = new_key(world)
    registry = world.root / "hooks.git"
    world.git("init", "--bare", registry)
    world.write(".bob/settings.json", '{\r\n\t"theme": "dark"\r\n}')
    world.commit()
    before = world.snapshot()

    # The author publishes.
    author = teammate(world, "author", clone=False)
    author.run("publish", python_guard(author, on_error="block"), "-r", registry, "--sign", key)

    # The team sets the option and observes.
    world.run("registry", "add", "team", registry, "--signer", f"{key}.pub", "--scope", "project")
    chosen = [word for agent in AGENTS for word in ("-p", agent)]
    settings = ["--set", "deny+=terraform destroy", "--mode", "observe"]
    output = world.run("install", "policy>=1,<2", "-r", "team", *chosen, *settings)
    assert "packages: verdicts 1.0, wording 2.0" in output and "observe mode" in output
    assert world.shell("bob", "terraform destroy").passes
    (entry,) = world.json("log", "-p", "bob")
    assert (entry["answer"], entry["notes"]) == ("block", ["observed"])

    # Then it enforces.
    world.run("config", "policy", "--mode", "enforce")
    assert world.shell("bob", "terraform destroy").reason == BLOCKED
    world.commit()
    company = shutil.copy(team_file(world), world.root / "company.toml")

    # A teammate gets the same versions, although newer ones are out.
    index.add("verdicts", "1.5", requires=["wording"])
    mate = teammate(world)
    index.serve(mate)
    mate.run("sync", "--check")
    assert "hubbound sync" in mate.shell("devin", "ls").reason
    mate.run("sync")
    for agent in AGENTS:
        assert mate.shell(agent, "terraform destroy").reason == BLOCKED
        assert mate.shell(agent, "terraform plan").passes
    assert mate.git("status", "--porcelain") == ""

    # The option survives an upgrade.
    newer = python_guard(author, version="1.1.0", on_error="block")
    author.run("publish", newer, "-r", registry, "--sign", key)
    assert "1.1.0 (was 1.0.0)" in mate.run("upgrade")
    assert mate.shell("xbot", "terraform destroy").reason == BLOCKED
    assert receipt_of(mate, "policy")["values"] == {"deny": ["forbidden", "terraform destroy"]}
    mate.run("sync", "--check", "--config", company)

    # The company's check fails without the hook, and with an unsigned namesake.
    mate.run("uninstall", "policy")
    mate.run("sync", "--check")
    assert "not installed" in details(mate.json("sync", "--check", "--config", company, status=1))
    namesake = mate.artifact("policy", "#!/bin/sh\n", version="1.1.0")
    mate.run("install", namesake, *chosen)
    outcome = mate.json("sync", "--check", "--config", company, status=1)
    assert "not from registry team" in details(outcome)

    # Nothing is left.
    world.run("uninstall", "policy")
    world.run("registry", "remove", "team", "--scope", "project")
    assert world.snapshot() == before
