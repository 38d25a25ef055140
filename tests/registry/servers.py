"""Registry servers on loopback, for the tests to publish to and to break."""

import base64
import contextlib
import functools
import hashlib
import http.server
import json
import socket
import ssl
import subprocess
import threading
import time
import uuid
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
    do_HEAD = do_GET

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
        if self.command != "HEAD":
            self.wfile.write(body)
        return True

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def static_server(folder, certificate=None, client_authority=None, needs_client=True):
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
        if client_authority:
            context.load_verify_locations(client_authority)
            context.verify_mode = ssl.CERT_REQUIRED if needs_client else ssl.CERT_OPTIONAL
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
        #: The method and path of each request.
        self.asked = []
        self._uploads = []
        server.fault = self._answer

    def pulls(self):
        """The tags whose manifests were got since the last call."""
        asked, self.asked = self.asked, []
        paths = [path for method, path in asked if method == "GET" and "/manifests/" in path]
        return [path.rpartition("/")[2] for path in paths]

    def take(self, request):
        """Do what a PUT asks, and give its status. An upload's address ends with its PUT."""
        path, _, query = request.path.partition("?")
        if path == "/uploads":
            terms = {name: values[0] for name, values in parse_qs(query).items()}
            if terms["id"] not in self._uploads:
                return 404
            self._uploads.remove(terms["id"])
            path = terms["to"] + terms["digest"]
        self.stored[path] = request.body
        return 201

    def _answer(self, request):
        path = request.path.partition("?")[0]
        self.asked.append((request.command, path))
        if self.fault and self.fault(request):
            return True
        if request.command == "POST":
            self._uploads.append(upload := uuid.uuid4().hex)
            blobs = path.removesuffix("uploads/")
            return request.answer(202, Location=f"/uploads?id={upload}&to={blobs}")
        if request.command == "PUT":
            return request.answer(self.take(request))
        if path in self.stored:
            digest = f"sha256:{hashlib.sha256(self.stored[path]).hexdigest()}"
            return request.answer(200, self.stored[path], **{"Docker-Content-Digest": digest})
        if path == "/v2/_catalog":
            names = ["/".join(each.split("/")[2:-2]) for each in self.stored]
            return request.answer(200, json.dumps({"repositories": names}).encode())
        start = path.replace("/tags/list", "/manifests/")
        if tags := [each.removeprefix(start) for each in self.stored if each.startswith(start)]:
            return request.answer(200, json.dumps({"tags": tags}).encode())
        return request.answer(404)


def new_certificate(world, name="server"):
    """One file with a key and its certificate, for loopback and for registry.test."""
    path = world.root / f"{name}.pem"
    command = (
        f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} "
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
