"""The certificates that other tools take are taken, on every Python, and a hint is true."""

import contextlib
import select
import socket
import subprocess
import sys

import pytest
import truststore

from hubbound.registry import tls
from tests.registry.servers import SmallOci, new_certificate, oci_server, static_server
from tests.world import CACHE, REPO

pytestmark = pytest.mark.system


def openssl(world, command):
    subprocess.run(["openssl", *command.split()], cwd=world.root, check=True, capture_output=True)


def issue(world, name, extensions, issuer=None):
    """NAME.crt, and NAME.pem with its key too."""
    world.write(world.root / "cnf", f"[req]\ndistinguished_name=n\n[n]\n[x]\n{extensions}\n")
    key = f"-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key"
    by = f"-CA {issuer}.crt -CAkey {issuer}.key" if issuer else ""
    openssl(
        world, f"req -x509 {key} -config cnf -extensions x -subj /CN={name} {by} -out {name}.crt"
    )
    parts = [(world.root / f"{name}.{ending}").read_text() for ending in ("key", "crt")]
    return world.write(world.root / f"{name}.pem", "".join(parts))


@pytest.fixture
def certificate(world):
    """A server's, from an authority that strict checking refuses: its CA flag is not critical."""
    issue(world, "root", "basicConstraints=CA:TRUE")
    issue(world, "company", "basicConstraints=CA:TRUE", "root")
    path = issue(world, "server", "subjectAltName=DNS:registry.test,IP:127.0.0.1", "company")
    return world.write(path, path.read_text() + (world.root / "company.crt").read_text())


@pytest.fixture
def secure(world, certificate):
    """A static registry with that certificate."""
    world.run("publish", world.artifact(), "-r", world.root / "served")
    with static_server(world.root / "served", certificate) as server:
        yield server.url.replace("http", "https")


def trusting(world, name="root"):
    return {"SSL_CERT_FILE": str(world.root / f"{name}.crt")}


def hashed_folder(world):
    world.write(world.root / "certs/root.crt", (world.root / "root.crt").read_bytes())
    openssl(world, "rehash certs")
    return str(world.root / "certs")


def test_both_variables_are_trusted_for_a_registry_and_a_zip(world, secure):
    for env in (
        trusting(world),
        trusting(world, "company"),
        {"SSL_CERT_DIR": hashed_folder(world)},
    ):
        world.run("show", "guard", "-r", secure, env=env)
        world.run("show", f"{secure}/archives/guard/guard-1.0.0.zip", env=env)


def test_the_newest_python_gives_the_same_verdicts(world, secure):
    python = CACHE / "python-newest/bin/python3"
    packages = world.root / "packages"
    install = ["uv", "pip", "install", "--python", python, "--target", packages, REPO]
    subprocess.run([sys.executable, "-m", *install], check=True)
    world.env["PYTHONPATH"] = str(packages)
    argv = [python, "-m", "hubbound", "show", "guard", "-r", secure]
    for env, status in ((trusting(world), 0), (trusting(world, "company"), 0), ({}, 1)):
        done = subprocess.run(argv, env=world.env | env, cwd=world.project, capture_output=True)
        assert (done.returncode, b"TLS check" in done.stderr) == (status, bool(status)), done.stderr


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "SSL_CERT_DIR"])
def test_a_variables_authority_is_where_macos_and_windows_look(
    world, certificate, monkeypatch, variable
):
    values = {**trusting(world), "SSL_CERT_DIR": hashed_folder(world)}
    for name in values:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, values[variable])
    context = tls.context_for(tls.Certificates())
    assert type(context) is truststore.SSLContext
    # There truststore hands the system these, and nothing that OpenSSL would load later.
    assert [each["subject"] for each in context._ctx.get_ca_certs()] == [
        ((("commonName", "root"),),)
    ]


def test_a_hint_fits_what_is_set(world, secure, server):
    def hint(url=secure, **env):
        return world.fails("show", "guard", "-r", url, env=env).partition("hint:")[2]

    other = new_certificate(world, "other")
    assert "set SSL_CERT_FILE" in hint()
    assert f"{other}, which SSL_CERT_FILE names" in hint(SSL_CERT_FILE=str(other))
    assert "is not a file" in hint(SSL_CERT_FILE=str(world.root / "absent"))
    assert "openssl rehash" in hint(SSL_CERT_DIR=str(world.root))
    assert "check the address" in hint(secure.replace("127.0.0.1", "localhost"), **trusting(world))
    assert "serves HTTPS" in hint(server.url.replace("http", "https"))


def test_an_https_proxy_is_checked_in_the_same_way(
    world, certificate, secure, test_domain, monkeypatch
):
    def tunnel(request):
        request.send(b"HTTP/1.1 200 OK\r\n\r\n")
        near = request.connection
        port = int(request.path.partition(":")[2])
        with socket.create_connection(("127.0.0.1", port)) as far, contextlib.suppress(OSError):
            while data := (ready := select.select([near, far], [], [])[0][0]).recv(1 << 16):
                (far if ready is near else near).sendall(data)

    url = secure.replace("127.0.0.1", "registry.test")
    with static_server(world.root, certificate) as proxy:
        monkeypatch.setattr(proxy.RequestHandlerClass.func, "do_CONNECT", tunnel, raising=False)
        env = {"HTTPS_PROXY": proxy.url.replace("http", "https")}
        assert "the proxy for" in world.fails("show", "guard", "-r", url, env=env)
        world.run("show", "guard", "-r", url, env=env | trusting(world))
        assert proxy.hung_up.is_set()


def test_dockers_certificates_are_used_and_only_the_registry_sees_the_clients(
    world, certificate, test_domain
):
    client = issue(world, "client", "basicConstraints=CA:TRUE")
    seen_by_tokens = []

    def give_token(request):
        seen_by_tokens.append(request.connection.getpeercert())
        return request.answer(200, b'{"token": "granted"}')

    with (
        static_server(world.root, certificate, client) as server,
        static_server(world.root, certificate, client, needs_client=False) as tokens,
    ):
        tokens.fault = give_token
        challenge = {
            "WWW-Authenticate": f'Bearer realm="https://registry.test:{tokens.server_port}"'
        }
        SmallOci(server).fault = lambda request: (
            not request.headers["Authorization"] and request.answer(401, **challenge)
        )
        host = f"registry.test:{server.server_port}"
        publish = ("publish", world.artifact(), "-r", f"oci://{host}")
        for name, missing in (
            ("root.crt", "its own authority"),
            ("client.cert", "registry.test"),
            ("client.key", "put its key in"),
        ):
            assert missing in world.fails(*publish)
            source = world.root / name.replace(".cert", ".crt")
            world.write(world.home / f".docker/certs.d/{host}/{name}", source.read_bytes())
        world.run(*publish)
    assert seen_by_tokens == [None]


def test_ssl_cert_file_is_trusted_for_a_real_registry(world, certificate):
    with oci_server(world, with_password=True, certificate=certificate) as location:
        assert "SSL_CERT_FILE" in world.fails("publish", world.artifact(), "-r", location)
        world.run("publish", world.artifact(), "-r", location, env=trusting(world))
        world.run("install", "guard", "-r", location, "-p", "bob", env=trusting(world))
