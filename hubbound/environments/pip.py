"""Install wheels with pip. They are downloaded and checked first, so nothing unchecked runs."""

import hashlib
import os
from importlib import metadata
from pathlib import Path

from packaging.utils import canonicalize_name

from hubbound.artifact.dependencies.environment import Environment
from hubbound.environments.indexes import PIP
from hubbound.environments.interpreters import Python
from hubbound.environments.needs import SITE_PACKAGES, packages_in, unmet
from hubbound.environments.tools import URL_DEPENDENCY, run_tool, variables_of
from hubbound.environments.wheels import PINS, Wheels, pin_lines, pins_of, refuse_other_bytes
from hubbound.files.paths import remove_tree
from hubbound.machine import Machine
from hubbound.runtime.packages.builds import PYTHON

# These would change which packages are downloaded, and for which Python.
_IGNORED = (
    *("PIP_NO_DEPS", "PIP_NO_DEPENDENCIES", "PIP_ONLY_DEPS", "PIP_ONLY_DEPENDENCIES"),
    *("PIP_REQUIREMENT", "PIP_REQUIREMENTS_FROM_SCRIPT", "PIP_GROUP", "PIP_EDITABLE"),
    *("PIP_PLATFORM", "PIP_PYTHON_VERSION", "PIP_IMPLEMENTATION", "PIP_ABI"),
    *("PIP_IGNORE_REQUIRES_PYTHON", "PIP_QUIET"),
)
# pip builds a source package that a wheel names by a URL, even with --only-binary. As a .pth file
# in the environment, this line ends every Python that pip starts there.
_NO_BUILDS = (
    "import os; pid = str(os.getpid()); os.environ.setdefault('HUBBOUND_PIP', pid) == pid "
    f"or (os.write(2, b'it {URL_DEPENDENCY}'), os._exit(1))"
)


class Pip:
    """HubBound's own pip, with the user's settings."""

    name = "pip"

    def __init__(self, settings: dict[str, str], machine: Machine) -> None:
        self.pythons = metadata.metadata("pip")["Requires-Python"]
        self._cwd = machine.cwd  # where a relative path in the settings leads from
        env = variables_of(machine).items()
        self._bare = {key: value for key, value in env if not key.upper().startswith("PIP_")}
        self._bare["PIP_CONFIG_FILE"] = os.devnull
        kept = {key: value for key, value in settings.items() if key not in _IGNORED}
        self._env = kept | self._bare

    def install(self, wanted: Environment, python: Python, folder: Path) -> Wheels:
        """Fill an empty environment, and return the wheels that went into it."""
        pins = pins_of(wanted)
        wheels: Wheels = {}
        no_builds = next(folder.glob(SITE_PACKAGES)) / "no-builds.pth"
        no_builds.write_text(_NO_BUILDS)
        # A wheel names what pip fetches next, so a recorded one is checked before it is believed.
        while missing := _missing(wanted, python, folder):
            recorded = {name: pins.pop(name) for name in missing if name in pins}
            if not recorded:
                wheels = self._download(_resolving(wanted, folder), wanted, folder)
                break
            wheels = self._download(["--no-deps", "--", *pin_lines(recorded)], wanted, folder)
        no_builds.unlink()
        if wheels:
            files = [f"wheels/{file}" for file in wheels]
            argv = [*_pip_in(folder), "install", "--no-index", "--no-deps", *files]
            run_tool("pip", argv, folder, self._bare)
        remove_tree(folder / "wheels")
        return wheels

    def _download(self, arguments: list[str], wanted: Environment, folder: Path) -> Wheels:
        argv = [*_pip_in(folder), "download", "--only-binary", ":all:", "--no-build-isolation"]
        argv += ["--dest", str(folder / "wheels"), "-vv", *arguments]
        run_tool("pip", argv, self._cwd if self._cwd.is_dir() else folder, self._env)
        wheels = {}
        for path in folder.glob("wheels/*.whl"):
            with path.open("rb") as file:
                wheels[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
        refuse_other_bytes(wheels, wanted.wheels)
        return wheels


def _pip_in(folder: Path) -> list[str]:
    return [*PIP, "--python", str(folder / PYTHON)]


def _resolving(wanted: Environment, folder: Path) -> list[str]:
    arguments = ["--constraint", str(folder / PINS), "--", *wanted.requirements]
    if wanted.exclude_newer and not wanted.packages:
        return [f"--uploaded-prior-to={wanted.exclude_newer}", *arguments]
    return arguments


def _missing(wanted: Environment, python: Python, folder: Path) -> list[str]:
    downloaded = packages_in(folder.glob("wheels/*.whl"))
    return [canonicalize_name(each.name) for each in unmet(wanted, downloaded, python)]
