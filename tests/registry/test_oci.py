"""An OCI registry is used as Docker uses it."""

import base64
import json
from urllib.parse import parse_qs

import pytest

from tests.registry.servers import static_server

GOOD = base64.b64encode("ci:pä:ss".encode()).decode()
STALE = base64.b64encode(b"ci:stale").decode()


def docker_config(world, folder=None, **config):
    world.write((folder or world.home / ".docker") / "config.json", json.dumps(config))


def helper(world, name, output, status=0):
    script = f"#!/bin/sh\ncat > \"$HOME/.cache/asked\"\necho '{output}'\nexit {status}\n"
    (world.home / ".cache").mkdir(exist_ok=True)
    world.write(world.bin / f"docker-credential-{name}", script, 0o755)


def challenge(request, header):
    return request.answer(401, **{"WWW-Authenticate": header})


def needs_password(request):
    return request.headers["Authorization"] != f"Basic {GOOD}" and challenge(request, "Basic")


def needs_token(oci, accepts):
    """A fault that asks for a token, and gives one to the requests that `accepts` likes."""

    def fault(request):
        if request.path.startswith("/token"):
            if accepts(request):
                return request.answer(200, b'{"access_token": "granted"}')
            return request.answer(401, b'{"details": "wrong login"}')
        header = f'Bearer realm="{oci.server.url}/token",service="s",scope="repository:x:pull,push"'
        return request.headers["Authorization"] != "Bearer granted" and challenge(request, header)

    return fault


def test_docker_config_wins_over_a_stale_home_login_and_netrc(world, oci):
    oci.fault = needs_password
    docker_config(world, auths={oci.host: {"auth": STALE}})
    docker_config(world, world.root / "ci", auths={oci.host: {"auth": GOOD}})
    world.write(world.home / ".netrc", "machine 127.0.0.1 login ci password other\n", 0o600)
    world.run("show", "guard", env={"DOCKER_CONFIG": str(world.root / "ci")})
    assert f"Basic {STALE}" not in [credential for _, credential in oci.server.seen]
    assert "docker login" in world.fails("show", "guard")


def test_docker_auth_config_comes_first_for_the_registries_that_it_names(world, oci):
    def variable(host, auth):
        return {"DOCKER_AUTH_CONFIG": json.dumps({"auths": {host: {"auth": auth}}})}

    oci.fault = needs_password
    docker_config(world, credHelpers={oci.host: "absent"})
    world.run("show", "guard", env=variable(oci.host, GOOD))
    docker_config(world, auths={oci.host: {"auth": GOOD}})
    output = world.fails("show", "guard", env=variable(oci.host, STALE))
    assert "the login in DOCKER_AUTH_CONFIG" in output and "docker login" not in output
    world.run("show", "guard", env=variable("other.test", STALE))
    output = world.run("show", "guard", env=variable(oci.host, "s3cr3t"))
    assert "DOCKER_AUTH_CONFIG is not a valid" in output and "s3cr3t" not in output


def test_a_login_keyed_by_url_buys_a_token(world, oci):
    oci.fault = needs_token(
        oci, lambda request: request.headers["Authorization"] == f"Basic {GOOD}"
    )
    assert "wrong login" in world.fails("show", "guard")
    docker_config(world, auths={f"https://{oci.host}/v1/": {"auth": GOOD}})
    world.run("publish", world.artifact(version="1.1.0"), "-r", "team")
    asked = "/token?scope=repository%3Ax%3Apull%2Cpush&service=s"
    assert (asked, f"Basic {GOOD}") in oci.server.seen


@pytest.mark.parametrize("kept_in", ["config", "helper"])
def test_an_identity_token_is_traded_for_access(world, oci, kept_in):
    def has_token(request):
        form = parse_qs(request.body.decode())
        return (form["grant_type"], form["refresh_token"]) == (["refresh_token"], ["id"])

    oci.fault = needs_token(oci, has_token)
    docker_config(world, auths={oci.host: {"auth": STALE, "identitytoken": "id"}})
    if kept_in == "helper":
        helper(world, "cloud", '{"Username": "<token>", "Secret": "id"}')
        docker_config(world, credsStore="cloud")
    world.run("show", "guard")


def test_a_registrys_own_credential_helper_comes_first(world, oci):
    oci.fault = needs_password
    helper(world, "own", '{"Username": "ci", "Secret": "pä:ss"}')
    stale = {oci.host: {"auth": STALE}}
    docker_config(world, auths=stale, credsStore="absent", credHelpers={oci.host: "own"})
    world.run("show", "guard")
    assert (world.home / ".cache/asked").read_text() == oci.host


@pytest.mark.parametrize(
    ("output", "status", "message"),
    [
        ("credentials not found in native keychain", 1, "HTTP 401"),
        ("the keychain is locked", 1, "the keychain is locked"),
        ("no JSON", 0, "cannot be read"),
    ],
)
def test_a_helper_without_a_login_is_reported(world, oci, output, status, message):
    oci.fault = needs_password
    helper(world, "store", output, status)
    docker_config(world, credsStore="store")
    assert message in world.fails("show", "guard")


def test_a_server_that_the_registry_redirects_to_gets_no_login(world, oci):
    docker_config(world, auths={oci.host: {"auth": GOOD}})
    with static_server(world.root) as storage:
        storage.fault = lambda request: challenge(request, f'Bearer realm="{storage.url}/token"')
        oci.fault = lambda request: (
            needs_password(request) or request.answer(307, Location=storage.url)
        )
        assert "HTTP 401" in world.fails("show", "guard")
    assert storage.seen == [("/", None)]


def test_a_login_goes_to_no_unencrypted_token_server(world, oci, test_domain):
    realm = f"http://registry.test:{oci.server.server_port}/token"
    oci.fault = lambda request: challenge(request, f'Bearer realm="{realm}"')
    for login in ({"auth": GOOD}, {"identitytoken": "id"}):
        docker_config(world, auths={oci.host: login})
        assert "unencrypted" in world.fails("show", "guard")


def test_an_upload_outside_v2_keeps_the_login(world, oci):
    oci.fault = needs_password
    docker_config(world, auths={oci.host: {"username": "ci", "password": "pä:ss"}})
    world.run("publish", world.artifact(version="1.1.0"), "-r", "team")
    assert world.json("show", "guard")["manifest"]["version"] == "1.1.0"


def test_a_refusal_of_an_unknown_repository_stops_neither_installs_nor_a_first_publish(world, oci):
    def conceal(request):
        repository = request.path.removesuffix("tags/list")
        is_known = any(path.startswith(repository) for path in oci.stored)
        return request.path.endswith("tags/list") and not is_known and request.answer(403)

    oci.fault = conceal
    assert "as if team had no git-context" in world.run("install", "git-context", "-p", "bob")
    world.run("publish", world.artifact("other"), "-r", "team")
    world.run("show", "other")
    oci.stored.clear()
    assert "HTTP 403" in world.fails("show", "other")


def test_an_archive_that_the_registry_loses_is_not_called_published(world, oci):
    oci.fault = lambda request: "blobs/sha256" in request.path and request.answer(404)
    assert "does not serve it" in world.fails("publish", world.artifact(), "-r", "team")


def test_another_kind_of_image_is_neither_offered_nor_overwritten(world, oci):
    oci.stored["/v2/team/guard/manifests/2.0.0"] = b"{}"
    assert world.json("show", "guard")["manifest"]["version"] == "1.0.0"
    assert "other bytes" in world.fails("publish", world.artifact(version="2.0.0"), "-r", "team")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"status": 200, "body": b"{}", "Link": '<list>; rel="next"'}, "does not end"),
        ({"status": 200, "body": b"{}", "Link": '<file:///x>; rel="next"'}, "to file"),
        ({"status": 401, "WWW-Authenticate": "Bearer x"}, "not from where"),
        ({"status": 401, "WWW-Authenticate": 'Bearer realm="http://["'}, "not a URL"),
        ({"status": 401, "WWW-Authenticate": "Negotiate"}, "HTTP 401"),
        ({"status": 400, "body": b'{"errors": [7]}'}, "HTTP 400"),
    ],
    ids=range(6),
)
def test_a_malformed_answer_gets_a_message(world, oci, answer, message):
    oci.fault = lambda request: request.answer(**answer)
    assert message in world.fails("show", "guard")


@pytest.mark.system
def test_a_proxy_is_used(world, server, test_domain, monkeypatch):
    def connect(request):
        server.seen.append((request.path, request.headers["Proxy-Authorization"]))
        request.answer(407)

    monkeypatch.setattr(server.RequestHandlerClass.func, "do_CONNECT", connect, raising=False)
    env = {"HTTPS_PROXY": server.url.replace("//", "//ci:stale@")}
    output = world.fails("show", "guard", "-r", "oci://registry.test/team", env=env)
    assert "through the proxy" in output and "407" in output
    assert server.seen[0] == ("registry.test:443", f"Basic {STALE}")
