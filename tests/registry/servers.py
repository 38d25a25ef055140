"""Registry servers on loopback, for the tests to publish to and to break."""

import base64
import contextlib
import functools
import http.server
import json
import socket
import subprocess
import threading
import time

PASSWORD = "not-a-secret"


class _Static(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers.get("Authorization")))
        if not (self.server.fault and self.server.fault(self)):
            super().do_GET()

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
def static_server(folder):
    """Serves a folder. Set `fault` to a function that may answer in its place."""
    server = http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(_Static, directory=folder)
    )
    server.seen, server.fault, server.folder = [], None, folder
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()

    def stop():
        server.shutdown()
        server.server_close()

    server.stop = stop
    try:
        yield server
    finally:
        stop()


@contextlib.contextmanager
def oci_server(world, with_password=False):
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
