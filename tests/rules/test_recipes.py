"""Each recipe of the manual does what its heading says."""

import re
import tomllib

from tests.rules.support import has_programs, runs, start_failing, sync_rules
from tests.session import Session
from tests.world import REPO

KEY = "AKIA" + "A" * 16


def test_every_recipe_acts(world):
    page = (REPO / "docs/recipes.md").read_text()
    text = "\n".join(re.findall(r"(?ms)^```toml\n(.*?)^```$", page))
    has_programs(world, "npx", "ruff", "make", "paplay")
    world.write("migrations/1.sql", "")
    world.write("NOTES.md", "our notes")
    sync_rules(world, text)
    world.commit()
    agent = Session(world)

    assert agent.start() == agent.start() == "our notes"
    assert runs(world) == [["make", "setup"]]
    assert "holds a key" in agent.prompt(f"use {KEY}")
    assert "RELEASING.md" in agent.prompt("Release it")
    assert "uv add" in agent.shell("pip3 install x")
    assert "production" in agent.shell("make deploy-eu")
    assert "branch first" in agent.shell("git commit")
    assert "customers" in agent.shell("head exports/a.csv")
    assert "never change" in agent.write("migrations/1.sql")
    assert "breakpoint" in agent.write("a.py", "breakpoint()")
    assert "environment" in agent.write("a.md", KEY)
    assert "make generate" in agent.has_written("a.proto") and not agent.has_written("b.proto")
    assert not agent.has_written("a.py") and not agent.has_written("src/api/a.ts")
    assert not agent.shell("git push")
    assert "CHANGELOG.md" in agent.stop()
    assert [" ".join(run) for run in runs(world)] == [
        "ruff check a.py",
        "npx prettier --write src/api/a.ts",
        "make test",
        "npx tsc --noEmit",
        "paplay done.wav",
    ]
    start_failing(world)
    assert "Rule lint" in agent.has_written("a.py") and "Rule tests-before" in agent.shell(
        "git push"
    )
    assert "Rule types" in agent.stop() and "sound" not in agent.stop()
    assert {entry["rule"] for entry in world.json("log")} == tomllib.loads(text)["rules"].keys()
