"""No way of writing a search's filter hides a name in it from the guards."""

import pytest

from tests.world import RECORDER, shell_call


def search(world, glob):
    call = {**shell_call("claude", "", world.project), "tool_name": "Grep"}
    return world.fire("claude", {**call, "tool_input": {"pattern": ".", "glob": glob}})


def options(count):
    return ",".join(f"a{number}" for number in range(count))


def test_braces_are_written_out_at_any_depth(world):
    world.install(world.artifact("recorder", RECORDER), "claude")
    search(world, "{src,lib/{a,b}}/*.{py,c} !x docs")
    folders = ("src", "lib/a", "lib/b")
    names = {f"{folder}/*.{ending}" for folder in folders for ending in ("py", "c")} | {"docs"}
    assert set(world.recorded()[0]["paths"]) == {str(world.project / name) for name in names}


def test_a_secret_is_found_among_any_braces(world):
    world.install("protect-paths", "claude")
    for glob in ("{.env,{a,b}}", "{a,{b,.env}}", ".{e{nv,x},y}", f".{{env,{options(300)}}}"):
        assert "secret.read" in search(world, glob).reason, glob
    assert search(world, f"*.{{py,{{ts,{options(300)}}}}}").passes


@pytest.mark.parametrize(
    "glob", ["{a,b}" * 30, f"{{{options(1500)}}}", "x " * 12_000, "{" * 5000], ids=range(4)
)
def test_a_filter_past_the_limits_is_blocked_by_a_guard_and_by_no_observer(world, glob):
    world.install(world.artifact("observer", RECORDER, needs=[]), "claude")
    assert search(world, glob).passes
    world.install(world.artifact(), "claude")
    assert "stands for too many names" in search(world, glob).reason
