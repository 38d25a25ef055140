"""Install an artifact's locked npm packages, with a copy of the artifact beside them.

Node looks for an imported package only in the folders above the script, so the copy is what runs.
"""

import os
import sys
from pathlib import Path

from hubbound.artifact.dependencies.declared import declared_by
from hubbound.artifact.model import MAX_BYTES, Artifact, is_program
from hubbound.environments.tools import BuildFailed, run_tool
from hubbound.files.programs import find
from hubbound.files.text import indented_json, read_bytes
from hubbound.files.transaction import Step, apply
from hubbound.machine import Machine
from hubbound.runtime.packages.builds import COPY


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
    flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"]
    run_tool("npm", [npm, "ci", "--prefix", str(folder), *flags], folder, machine)
    files = artifact.files.items()
    apply([[Step(folder / COPY / path, None, data, is_program(data)) for path, data in files]])
    _link(folder / COPY / project.folder / "node_modules", folder / "node_modules")


def _link(link: Path, target: Path) -> None:
    if sys.platform == "win32":  # a symbolic link would need an administrator
        import _winapi

        _winapi.CreateJunction(str(target), str(link))
    else:
        link.symlink_to(os.path.relpath(target, link.parent))


def is_whole(artifact: Artifact, folder: Path) -> bool:
    """Whether a build still has its packages and an exact copy of the artifact."""
    project = declared_by(artifact).npm
    if project is None:
        return False
    for path, package in project.lock["packages"].items():
        if not package.get("optional") and not (folder / path / "package.json").exists():
            return False
    copy = folder / COPY
    files = artifact.files.items()
    return all(read_bytes(copy / path, MAX_BYTES) == data for path, data in files)
