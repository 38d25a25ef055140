import pytest

from tests.registry.servers import oci_server, static_server

_OCI = [pytest.param(kind, marks=pytest.mark.system) for kind in ("oci", "oci with password")]


@pytest.fixture
def server(world):
    with static_server(world.root / "served") as started:
        yield started


@pytest.fixture(params=["folder", "http", "git", *_OCI])
def publish_to(request, world, server):
    """Adds a registry of each kind as `team`, and gives the --registry that publishes to it."""
    if request.param.startswith("oci"):
        with oci_server(world, "password" in request.param) as location:
            world.run("registry", "add", "team", location)
            yield "team"
        return
    if request.param == "git":
        world.git("init", "--bare", world.root / "hooks.git")
    locations = {
        "folder": world.root / "hooks",
        "http": server.url,
        "git": f"file://{world.root}/hooks.git",
    }
    world.run("registry", "add", "team", locations[request.param])
    yield server.folder if request.param == "http" else "team"
