"""Install wheels with uv, which can also list those of the other platforms."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote, urlsplit

import msgspec

from hubbound.artifact.dependencies.environment import Environment
from hubbound.artifact.requires import fits
from hubbound.environments.interpreters import Python
from hubbound.environments.needs import installed_in
from hubbound.environments.tools import NoFit, run_tool
from hubbound.environments.wheels import PINS, Wheels, pin_lines, refuse_other_bytes
from hubbound.runtime.packages.builds import PYTHON

#: The first that writes a pylock.toml.
UV_VERSIONS = ">=0.6.15"
_OLDEST_MINOR = 8


class _Wheel(msgspec.Struct):
    name: str = ""
    url: str = ""
    path: str = ""
    hashes: dict[str, str] = {}

    @property
    def file(self) -> str:
        return self.name or Path(self.path or unquote(urlsplit(self.url).path)).name


class _Package(msgspec.Struct):
    name: str
    version: str = ""
    wheels: list[_Wheel] = []


class _Lock(msgspec.Struct):
    packages: list[_Package] = []


class Uv:
    """The user's uv, with the user's settings."""

    name = "uv"
    pythons = f">=3.{_OLDEST_MINOR}"

    def __init__(self, program: str, env: Mapping[str, str], no_index: bool) -> None:
        self._program = program
        self._env = env
        self._flags = ["--only-binary", ":all:", "--no-python-downloads"]
        if no_index:
            self._flags.append("--no-index")

    def install(self, wanted: Environment, python: Python, folder: Path) -> Wheels:
        """Fill an empty environment, and return the wheels that it was free to choose from."""
        flags = ["--no-universal", "--deps", "--python-version", python.version]
        if wanted.exclude_newer and not wanted.packages:
            flags.append(f"--exclude-newer={wanted.exclude_newer}")
        packages = self._resolve(wanted.requirements, flags, python, folder)
        offered = _hashes(packages, wanted.wheels)
        refuse_other_bytes(offered, wanted.wheels)
        lines = []
        for package in packages:
            digests = _hashes([package], wanted.wheels).values()
            checks = [f"--hash=sha256:{digest}" for digest in digests]
            lines.append(" ".join([f"{package.name}=={package.version}", *checks]))
        (folder / "chosen.txt").write_text("\n".join(lines), encoding="utf-8")
        # uv would compile with the environment's own Python, which runs the packages' .pth files.
        flags = ["--no-deps", "--verify-hashes", "--no-compile-bytecode", "--link-mode", "copy"]
        self._run(["install", "--python", str(folder / PYTHON), *flags, "-r", "chosen.txt"], folder)
        return offered

    def all_wheels(self, built: Environment, python: Python, folder: Path) -> Wheels:
        """The wheels of a build's versions, for every platform and Python that they run on."""
        pins = pin_lines(built.packages)
        (folder / PINS).write_text("\n".join(pins))
        flags = ["--universal", "--python-version", _oldest_python(built, python, folder)]
        if built.exclude_newer:
            flags.append(f"--exclude-newer={built.exclude_newer}")
        try:  # with the dependencies come the packages that only another system needs
            packages = self._resolve(built.requirements, [*flags, "--deps"], python, folder)
        except NoFit:
            packages = self._resolve(pins, [*flags, "--no-deps"], python, folder)
        return _hashes(packages, {})

    def _resolve(
        self, requirements: list[str], flags: list[str], python: Python, folder: Path
    ) -> list[_Package]:
        (folder / "wanted.txt").write_text("\n".join(requirements), encoding="utf-8")
        lock = folder / "pylock.toml"
        argv = ["compile", "--python", python.program, "--constraint", PINS, "--generate-hashes"]
        self._run([*argv, *flags, "--output-file", lock.name, "wanted.txt"], folder)
        packages = msgspec.toml.decode(lock.read_bytes(), type=_Lock).packages
        lock.unlink()  # uv would prefer its versions the next time
        return packages

    def _run(self, arguments: list[str], folder: Path) -> None:
        # uv would otherwise look in the folders above, and the cache may lie inside a project.
        (folder / "uv.toml").touch()
        run_tool("uv", [self._program, "pip", *arguments, *self._flags], folder, self._env)


def _hashes(packages: list[_Package], recorded: Mapping[str, str]) -> Wheels:
    """A wheel that is listed without a hash is held to the recorded one."""
    wheels = (wheel for package in packages for wheel in package.wheels)
    hashes = {each.file: each.hashes.get("sha256") or recorded.get(each.file) for each in wheels}
    return {file: digest for file, digest in hashes.items() if digest}


def _oldest_python(built: Environment, python: Python, folder: Path) -> str:
    packages = installed_in(folder).values()
    constraints = [built.python]
    for package in packages:
        constraints += package.metadata.get_all("Requires-Python") or []
    minor = int(python.version.split(".")[1])
    for version in [f"3.{each}.0" for each in range(_OLDEST_MINOR, minor + 1)]:
        if all(fits(version, constraint) for constraint in constraints):
            return version
    return python.version
