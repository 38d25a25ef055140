"""Work out hubbound/migrate/released.json from the pinned stores."""

import json
import tarfile
from pathlib import Path

from hubbound.artifact.manifest import version_key
from hubbound.files.text import fingerprint, indented_json
from hubbound.migrate.released import ReleasedProvider, ReleasedVersion, script_fingerprint
from hubbound.provider.adapter import Scope
from hubbound.provider.formats.own_file import text_of
from hubbound.runtime.contract import RECEIPT
from scripts import REPO

PINNED = REPO / "tests/released"
STORES: dict[Scope, str] = {
    "project": "project/.hubbound",
    "local": "project/.hubbound/local",
    "user": "home/.local/share/hubbound",
    "system": "tree/etc/hubbound",
}


def released_json() -> str:
    """What every pinned release wrote."""
    archives = {path.parent.name: path for path in PINNED.glob("*/stored.tar.gz")}
    versions = sorted(archives, key=version_key)
    return indented_json({version: _release(archives[version]) for version in versions}).decode()


def _release(archive: Path) -> ReleasedVersion:
    stored = {}
    with tarfile.open(archive) as tar:
        for entry in tar:
            if file := tar.extractfile(entry):
                stored[entry.name] = file.read()
    files = {}
    for scope, store in STORES.items():
        if f"{store}/store.json" not in stored:  # 0.1.0 has no system scope
            continue
        paths = json.loads(stored[f"{store}/store.json"])["files"]
        files[scope] = {path: fingerprint(path, stored[f"{store}/{path}"]) for path in paths}
    providers = {}
    for path, data in stored.items():
        if path.rpartition("/providers/")[0] in STORES.values():
            table = json.loads(data)
            tools = {name: tool["kind"] for name, tool in table["tools"].items()}
            provider = ReleasedProvider(fingerprint(path, data), list(table["events"]), tools)
            providers[table["name"]] = provider
    receipts = [json.loads(data) for path, data in stored.items() if path.endswith(RECEIPT)]
    built_in = [receipt for receipt in receipts if receipt["source"]["kind"] == "builtin"]
    digests = {receipt["name"]: receipt["digest"] for receipt in built_in}
    scripts = [text_of(data) for path, data in stored.items() if path.endswith("/hubbound.js")]
    return ReleasedVersion(files, providers, digests, sorted(set(map(script_fingerprint, scripts))))
