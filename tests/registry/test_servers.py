"""No reply of a web server, however slow or malformed, crashes or hangs a command."""

import gzip

import pytest

from hubbound.registry import deadline, web
from tests.registry.servers import static_server

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"


@pytest.fixture(params=["http", "oci"])
def location(request, server):
    return server.url.replace("http", request.param)


@pytest.fixture
def served(world, server):
    world.run("publish", world.artifact(), "-r", server.folder)
    return server


@pytest.mark.parametrize(
    ("start", "again"),
    [
        (OK + b"X-Slow: ", b"x"),
        (b"", b"HTTP/1.1 100 Continue\r\n\r\n"),
        (OK + b"\r\n", b" "),
        (CHUNKED + b"1;", b"x"),
    ],
    ids=["headers", "continue", "body", "chunk size"],
)
@pytest.mark.system
def test_a_drip_is_announced_and_cut_off(world, server, location, monkeypatch, start, again):
    monkeypatch.setattr(web, "STEP_SECONDS", 0.2)
    monkeypatch.setattr(deadline, "QUIET_SECONDS", 0.01)
    server.fault = lambda request: request.send(start, again, pause=0.01)
    output = world.fails("show", "guard", "-r", location)
    assert "still waiting for" in output and "is too slow" in output
    assert server.hung_up.wait(20)


def test_one_deadline_covers_redirects_and_retries(world, server, location, monkeypatch):
    monkeypatch.undo()  # this pause is real
    monkeypatch.setattr(deadline, "MAX_SECONDS", 0.2)

    def redirect_then_stall(request):
        if request.path != "/busy":
            return request.answer(302, Location="/busy")
        return request.answer(503, **{"Retry-After": 20})

    server.fault = redirect_then_stall
    assert "is too slow" in world.fails("show", "guard", "-r", location)
    assert len(server.seen) <= 2


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (b"", "cannot reach"),
        (b"SSH-2.0-OpenSSH\r\n", "not valid HTTP"),
        (OK + b"X: y\r\n" * 200, "not valid HTTP"),
        (OK + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\n{}", "not valid HTTP"),
        (CHUNKED + b"zz\r\n", "garbled"),
        (CHUNKED + b"-1\r\n{}", "garbled"),
        (CHUNKED + b"f" * 40 + b"\r\n{}", "garbled"),
        (OK + b"Content-Encoding: gzip\r\n\r\nplain", "garbled"),
        (OK + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(bytes(11 << 20), 1), "limit"),
        (OK + b"\r\n" + b'{"x":' + b"[" * 100_000, "registry"),
        (OK + b'\r\n{"tags": ["\xff"], "name": "\xff"}', "registry"),
        (OK + b'\r\n{"tags": 7}', "registry"),
        (b"HTTP/1.1 302 Found\r\nLocation: http://[\r\n\r\n", "not a URL"),
        (b"HTTP/1.1 302 Found\r\nLocation: //127.0.0.1:99999\r\n\r\n", "not a URL"),
        (b"HTTP/1.1 302 Found\r\n\r\n", "HTTP 302"),
        (b"HTTP/1.1 503 Busy\r\nRetry-After: soon\r\n\r\n", "HTTP 503"),
        (b"HTTP/1.1 429 Busy\r\nRetry-After: 21600\r\n\r\n", "asks for a wait of over 30 s"),
    ],
    ids=range(17),
)
def test_a_malformed_reply_gets_a_message(world, server, location, reply, message):
    server.fault = lambda request: request.send(reply)
    assert message in world.fails("show", "guard", "-r", location)


def test_an_endless_body_stops_at_the_limit(world, server, location):
    server.fault = lambda request: request.send(OK + b"\r\n", bytes(1 << 20))
    assert "over the limit of 10 MB" in world.fails("show", "guard", "-r", location)


def test_403_for_an_unknown_name_lets_other_installs_go_on(world, served):
    world.run("registry", "add", "bucket", served.url)
    served.fault = lambda request: "git-context" in request.path and request.answer(403)
    world.install("git-context", "bob")
    assert world.json("list")[0]["source"]["kind"] == "builtin"


@pytest.mark.parametrize("refused", ["/", "/index/"])
def test_403_for_everything_or_for_a_listed_name_installs_no_namesake(world, served, refused):
    world.run("publish", world.artifact("git-context"), "-r", served.folder)
    world.run("registry", "add", "bucket", served.url)
    served.fault = lambda request: request.path.startswith(refused) and request.answer(403)
    assert "HUBBOUND_TOKEN_BUCKET" in world.fails("install", "git-context", "-p", "bob")


def test_a_stray_file_among_the_indexes_does_not_spoil_the_list(world, served):
    world.write(served.folder / "index/guard (copy).json", "{}")
    world.run("publish", world.artifact("other"), "-r", served.folder)
    assert [row["name"] for row in world.json("search", "-r", served.url)] == ["guard", "other"]


@pytest.mark.parametrize(
    ("exempt", "is_proxied"),
    [("registry.test:{}", False), ("*.test", False), ("registry.test:1", True)],
)
def test_no_proxy_takes_a_port_and_a_wildcard(world, served, test_domain, exempt, is_proxied):
    port = served.server_port
    with static_server(world.root) as proxy:
        env = {"HTTP_PROXY": proxy.url, "NO_PROXY": exempt.format(port)}
        url = f"http://registry.test:{port}"
        world.run("show", "guard", "-r", url, env=env, status=int(is_proxied))
    assert bool(proxy.seen) == is_proxied


@pytest.mark.parametrize("scheme", ["https", "oci"])
@pytest.mark.parametrize("variable", ["HTTPS_PROXY", "ALL_PROXY"])
def test_a_socks_proxy_is_named(world, test_domain, scheme, variable):
    env = {variable: "socks5://me:s3cr3t@127.0.0.1:1"}
    output = world.fails("show", "guard", "-r", f"{scheme}://registry.test", env=env)
    assert f"{variable} names a socks5 proxy" in output and "s3cr3t" not in output
