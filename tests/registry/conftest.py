import socket

import pytest

from hubbound.registry import deadline
from tests.registry.servers import SmallOci, oci_server, static_server

_OCI = [pytest.param(kind, marks=pytest.mark.system) for kind in ("oci", "oci with password")]


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds of each pause between attempts, of which none is sat through."""
    asked = []
    monkeypatch.setattr(deadline.Deadline, "sleep", lambda _, seconds: asked.append(seconds))
    return asked


@pytest.fixture
def test_domain(monkeypatch):
    """Makes registry.test a name for this machine that HubBound does not take for loopback."""
    look_up = socket.getaddrinfo

    def on_loopback(host, *rest):
        assert host in ("registry.test", "127.0.0.1")
        return look_up("127.0.0.1", *rest)

    monkeypatch.setattr(socket, "getaddrinfo", on_loopback)


@pytest.fixture
def oci(world, server):
    """A small OCI registry, added as `team`, that holds guard 1.0.0."""
    registry = SmallOci(server)
    settings = f'[registries.team]\nlocation = "{registry.location}"\n'
    world.write(world.home / ".config/hubbound/config.toml", settings)
    world.run("publish", world.artifact(), "-r", "team")
    server.seen.clear()
    return registry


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
