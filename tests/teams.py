"""Artifacts with options, signed registries, teammates and a package index."""

import json
import subprocess
import zipfile

from tests.world import World

DENY = {"deny": {"type": "list", "default": ["forbidden"], "description": "Words to refuse"}}
LISTING_GUARD = """\
#!/bin/sh
while IFS= read -r word; do
    [ -n "$word" ] || continue
    case $HUBBOUND_COMMAND in *"$word"*) echo "no $word" >&2; exit 2 ;; esac
done <<END
$HUBBOUND_OPTION_DENY
END
"""


def with_keys(folder, **keys):
    """Add keys at the top of an artifact's manifest."""
    manifest = folder / "hubbound.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | keys))
    return folder


def guard(world, version="1.0.0", options=DENY, **hook):
    """A guard that refuses the words in its option `deny`."""
    folder = world.artifact("guard", LISTING_GUARD, version=version, **hook)
    return with_keys(folder, options=options)


def python_guard(world, dependencies=("verdicts>=1",), version="1.0.0", header="", **hook):
    """The same in Python, naming in its reason the version of the package that it imports."""
    script = f"""\
#!/usr/bin/env python3
# /// script
# dependencies = {json.dumps(list(dependencies))}
{header or "#"}
# ///
import json, sys
import verdicts

event = json.load(sys.stdin)
for word in event["options"]["deny"]:
    if word in event["tool_input"]["command"]:
        print(f"no {{word}}, says verdicts {{verdicts.VERSION}}", file=sys.stderr)
        sys.exit(2)
"""
    folder = world.artifact("policy", script, version=version, entrypoint="hook.py", **hook)
    return with_keys(folder, options=DENY)


def team_file(world):
    return world.store / "config.toml"


def receipt_path(world, name="guard"):
    return world.store / "hooks" / name / "hubbound-receipt.json"


def receipt_of(world, name="guard"):
    return json.loads(receipt_path(world, name).read_text())


def forge_receipt(world, name="guard", **keys):
    receipt_path(world, name).write_text(json.dumps(receipt_of(world, name) | keys))


def new_key(world, name="release"):
    path = world.root / name
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return path


def teammate(world, name="mate", clone=True):
    """Another home, with a clone of the project or an empty one."""
    mate = World(world.root, f"{name} home", f"{name} project")
    if clone:
        world.git("clone", world.project, mate.project)
    return mate


def details(outcome):
    return " | ".join(drift["detail"] for drift in outcome["drift"])


class PackageIndex:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def serve(self, world, url=None):
        url = url or self.folder.as_uri()
        # The machine's own pip settings may name more indexes, and these outrank them.
        pip = f"[global]\nindex-url = {url}\nextra-index-url = {url}\nfind-links = {url}\n"
        world.write(world.home / ".config/pip/pip.conf", pip)
        world.write(world.home / ".config/uv/uv.toml", f'index-url = "{url}"\n')

    def add(
        self, name, version, requires=(), files=None, tag="py3-none-any", python=">=3", extras=()
    ):
        """Add a wheel, or replace it. Returns its path."""
        info = f"{name}-{version}.dist-info"
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        metadata += f"Requires-Python: {python}\n"
        metadata += "".join(f"Provides-Extra: {extra}\n" for extra in extras)
        content = {
            f"{name}.py": f"VERSION = {version!r}\n",
            f"{info}/METADATA": metadata + "".join(f"Requires-Dist: {r}\n" for r in requires),
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            **(files or {}),
        }
        content[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*content, f"{info}/RECORD"])
        file = self.place(name, f"{name}-{version}-{tag}.whl")
        with zipfile.ZipFile(file, "w") as wheel:
            for path, text in content.items():
                wheel.writestr(path, text)
        return file

    def place(self, name, file):
        """Where to write a file that the index then lists."""
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        with (folder / "index.html").open("a") as page:
            page.write(f'<a href="{file}">{file}</a>\n')
        return folder / file
