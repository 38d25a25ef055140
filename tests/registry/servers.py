"""Registry servers on loopback, for the tests to publish to and to break."""

import base64
import contextlib
import functools
import http.server
import json
import socket
import ssl
import subprocess
import threading
import time
from urllib.parse import parse_qs

PASSWORD = "not-a-secret"


class _Static(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers.get("Authorization")))
        if not (self.server.fault and self.server.fault(self)):
            super().do_GET()

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    do_PUT = do_POST

    def send(self, start, again=b"", pause=0.0):
        """Send raw bytes, then repeat others until the client hangs up."""
        with contextlib.suppress(OSError):
            self.wfile.write(start)
            while again:
                self.wfile.write(again)
                time.sleep(pause)
        self.server.hung_up.set()
        return True

    def answer(self, status, body=b"", length=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": length or len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
        return True

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def static_server(folder, certificate=None):
    """Serves a folder. Set `fault` to a function that may answer in its place."""
    server = http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(_Static, directory=folder)
    )
    server.seen, server.fault, server.folder = [], None, folder
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.hung_up = threading.Event()
    if certificate:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        server.socket = context.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()

    def stop():
        server.shutdown()
        server.server_close()

    server.stop = stop
    try:
        yield server
    finally:
        stop()


class SmallOci:
    """Makes a static server an OCI registry. Set `fault` to a function that may answer first."""

    def __init__(self, server):
        self.server = server
        self.host = f"127.0.0.1:{server.server_port}"
        self.location = f"oci://{self.host}/team"
        self.stored = {}
        self.fault = None
        server.fault = self._answer

    def _answer(self, request):
        if self.fault and self.fault(request):
            return True
        path, _, query = request.path.partition("?")
        if request.command == "POST":
            return request.answer(202, Location=f"/uploads?to={path.removesuffix('uploads/')}")
        if request.command == "PUT":
            if path == "/uploads":
                path = parse_qs(query)["to"][0] + parse_qs(query)["digest"][0]
            self.stored[path] = request.body
            return request.answer(201)
        start = path.replace("/tags/list", "/manifests/")
        if path in self.stored:
            return request.answer(200, self.stored[path])
        if tags := [each.removeprefix(start) for each in self.stored if each.startswith(start)]:
            return request.answer(200, json.dumps({"tags": tags}).encode())
        return request.answer(404)


def new_certificate(world):
    """One file with a key and its certificate, for loopback and for registry.test."""
    path = world.root / "server.pem"
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
        "-addext subjectAltName=DNS:registry.test,IP:127.0.0.1 -keyout - -out -"
    )
    return world.write(
        path, subprocess.run(command.split(), check=True, capture_output=True).stdout
    )


@contextlib.contextmanager
def oci_server(world, with_password=False, certificate=None):
    """Debian's docker-registry. Yields its location; a password is put in Docker's config."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = free.getsockname()
    host = f"127.0.0.1:{address[1]}"
    config = {
        "version": 0.1,
        "http": {"addr": host},
        "storage": {"filesystem": {"rootdirectory": str(world.root / "oci")}},
    }
    if certificate:
        config["http"]["tls"] = {"certificate": str(certificate), "key": str(certificate)}
    if with_password:
        subprocess.run(
            ["htpasswd", "-Bbc", world.root / "users", "ci", PASSWORD],
            check=True,
            capture_output=True,
        )
        config["auth"] = {"htpasswd": {"realm": "test", "path": str(world.root / "users")}}
        auth = base64.b64encode(f"ci:{PASSWORD}".encode()).decode()
        world.write(
            world.home / ".docker/config.json", json.dumps({"auths": {host: {"auth": auth}}})
        )
    argv = ["docker-registry", "serve", world.write(world.root / "oci.yml", json.dumps(config))]
    with subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(400):
                with contextlib.suppress(OSError), socket.create_connection(address):
                    break
                time.sleep(0.05)
            yield f"oci://{host}/team/hooks"
        finally:
            process.kill()
