"""The programs that a manifest requires."""

import pytest

from tests.teams import with_keys


@pytest.mark.parametrize(
    ("wanted", "printed", "said"),
    [
        ("*", None, "needs tool, which is not on PATH"),
        (">=22", "v20.11.1", "needs tool >=22, and this machine has 20.11.1"),
        (">=22", "usage: tool", "does not tell its version"),
    ],
)
def test_a_required_program_that_is_missing_or_old_makes_it_limited(world, wanted, printed, said):
    if printed:
        world.write(world.bin / "tool", f"#!/bin/sh\necho '{printed}'\n", 0o755)
    status = world.install(with_keys(world.artifact(), requires={"tool": wanted}), "bob")["bob"]
    assert status["status"] == "limited" and said in status["reason"]
    assert said in world.run("doctor", status=1)


def test_a_required_program_in_its_range_is_no_obstacle(world):
    world.write(world.bin / "tool", "#!/bin/sh\necho 'tool-1.7.1'\n", 0o755)
    folder = with_keys(world.artifact(), requires={"tool": ">=1.6,<2"})
    assert world.install(folder, "bob")["bob"]["status"] == "installed"
    world.run("doctor")
