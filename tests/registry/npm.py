"""Put packages on a static server as an npm registry has them."""

import base64
import hashlib
import io
import json
import tarfile


def publish_to_npm(server, package, files, folder=""):
    """Add a release with its package.json and its other files, and return its integrity."""
    name, version = package["name"], package["version"]
    place = f"{folder}{name}-{version}.tgz"
    archive = server.folder / place
    archive.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(archive, "w:gz") as tar:
        for path, text in {"package.json": json.dumps(package), **files}.items():
            entry = tarfile.TarInfo(f"package/{path}")
            entry.size = len(text)
            tar.addfile(entry, io.BytesIO(text.encode()))
    integrity = "sha512-" + base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode()
    listing = server.folder / name
    versions = json.loads(listing.read_text())["versions"] if listing.exists() else {}
    dist = {"tarball": f"{server.url}/{place}", "integrity": integrity}
    versions[version] = {**package, "dist": dist}
    listing.write_text(json.dumps({"name": name, "versions": versions}))
    return integrity
