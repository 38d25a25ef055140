"""Install an artifact's locked npm packages, with a copy of the artifact beside them.

Node looks for an imported package only in the folders above the script, so the copy is what runs.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.model import MAX_BYTES, Artifact, is_program
from hubbound.environments.inventory import INVENTORY, lost_file, take_inventory
from hubbound.environments.tools import BuildFailed, NoFit, run_tool, variables_of
from hubbound.files.programs import find
from hubbound.files.text import indented_json, read_bytes
from hubbound.files.transaction import Step, apply
from hubbound.machine import Machine
from hubbound.runtime.packages.builds import COPY

_FLAGS = (
    *("--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"),
    # The cache may lie inside a project. `--prefix` would also hide the global npmrc.
    "--workspaces=false",
    # These outrank any setting that would leave out a locked package, or put it elsewhere.
    *("--include=prod", "--include=optional", "--include=peer", "--no-strict-peer-deps"),
    *("--no-dry-run", "--no-package-lock-only", "--package-lock", "--bin-links"),
    *("--no-global", "--location=project", "--install-strategy=hoisted"),
    *("--os=null", "--cpu=null", "--libc=null"),
)


def build_node(artifact: Artifact, folder: Path, machine: Machine) -> None:
    """Run `npm ci` in a new folder, with no install script."""
    project = declared_by(artifact).npm
    if project is None:
        raise BuildFailed("it has no lock file that is accepted", "install it again.")
    npm = find("npm", machine.env)
    if not npm:
        raise BuildFailed("npm is not on PATH", "install Node.js with npm.")
    (folder / "package.json").write_bytes(indented_json(project.manifest))
    (folder / "package-lock.json").write_bytes(indented_json(project.lock))
    try:
        run_tool(
            "npm", [npm, "ci", *_FLAGS, "--no-legacy-peer-deps"], folder, variables_of(machine)
        )
    except NoFit:  # a lock file does not say that it was made with this setting
        run_tool("npm", [npm, "ci", *_FLAGS, "--legacy-peer-deps"], folder, variables_of(machine))
    for name in _missing(project.lock["packages"], folder):
        hint = "see whether your npm settings leave out or move packages."
        raise BuildFailed(f"npm did not install {name}", hint)
    take_inventory(folder)
    files = artifact.files.items()
    apply([[Step(folder / COPY / path, None, data, is_program(data)) for path, data in files]])
    _link(folder / COPY / project.folder / "node_modules", folder / "node_modules")


def _link(link: Path, target: Path) -> None:
    if sys.platform == "win32":  # a symbolic link would need an administrator
        import _winapi

        _winapi.CreateJunction(str(target), str(link))
    else:
        link.symlink_to(os.path.relpath(target, link.parent))


def fault_of(artifact: Artifact, folder: Path) -> str:
    """What is wrong with a build, or nothing."""
    project = declared_by(artifact).npm
    if project is None:
        return "have no lock file that is accepted"
    for name in _missing(project.lock["packages"], folder):
        return f"do not include {name}"
    lost = lost_file(folder)
    if lost and lost != INVENTORY:  # the builds of 0.2.0 have none
        return f"have lost {lost}"
    for path, data in artifact.files.items():
        if read_bytes(folder / COPY / path, MAX_BYTES) != data:
            return f"have a changed copy of {path}"
    return ""


def _missing(locked: dict[str, Any], folder: Path) -> Iterator[str]:
    """The locked packages that the hook needs on every system, and that a build lacks."""
    places = [""]
    for place in places:
        package = locked[place]
        if not (folder / place / "package.json").exists():
            yield place.removeprefix("node_modules/")
        for name in [
            *(package.get("dependencies") or ()),
            *(package.get("peerDependencies") or ()),
        ]:
            found = _place_of(name, place, locked)
            if found and found not in places and not _is_optional(locked[found]):
                places.append(found)


def _place_of(name: str, start: str, locked: dict[str, Any]) -> str:
    """Where Node finds a package from another one."""
    above = f"/{start}".split("/node_modules/")[1:]
    for depth in range(len(above), -1, -1):
        place = "node_modules/" + "/node_modules/".join([*above[:depth], name])
        if place in locked:
            return place
    return ""


def _is_optional(package: dict[str, Any]) -> bool:
    return bool(package.get("optional") or package.get("devOptional"))
