"""Install an artifact's locked npm packages, with a copy of the artifact beside them.

Node looks for an imported package only in the folders above the script, so the copy is what runs.
"""

import os
import sys
from pathlib import Path

from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.dependencies.npm_lock import NpmProject
from hubbound.artifact.model import MAX_BYTES, Artifact, is_program
from hubbound.environments.inventory import INVENTORY, damage_in, take_inventory
from hubbound.environments.tools import BuildFailed, run_tool, variables_of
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
    *("--include=prod", "--include=optional", "--bin-links"),
    *("--no-dry-run", "--no-package-lock-only", "--package-lock"),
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
    run_tool("npm", [npm, "ci", *_FLAGS], folder, variables_of(machine))
    if name := _missing(project, folder):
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
    if name := _missing(project, folder):
        return f"do not include {name}"
    has_inventory = (folder / INVENTORY).exists()  # the builds of 0.2.0 have none
    if has_inventory and (damage := damage_in(folder)):
        return damage
    for path, data in artifact.files.items():
        if read_bytes(folder / COPY / path, MAX_BYTES) != data:
            return f"have a changed copy of {path}"
    return ""


def _missing(project: NpmProject, folder: Path) -> str:
    """A locked package that the hook needs on every system and that a build lacks, or nothing."""
    for place, package in project.lock["packages"].items():
        if not package.get("optional") and not (folder / place / "package.json").exists():
            return place.removeprefix("node_modules/") or "package.json"
    return ""
