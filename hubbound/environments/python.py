"""Build a virtual environment from wheels, on the first Python that they fit."""

import re
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from hubbound.artifact.dependencies.environment import Environment
from hubbound.artifact.dependencies.pep723 import plain_requirement
from hubbound.artifact.requires import fits
from hubbound.environments.installers import installers_for
from hubbound.environments.interpreters import Python, describe, pythons
from hubbound.environments.inventory import damage_in, take_inventory
from hubbound.environments.needs import installed_in, unmet
from hubbound.environments.pip import Pip
from hubbound.environments.tools import BuildFailed, NoFit, run_tool, variables_of
from hubbound.environments.uv import Uv
from hubbound.environments.wheels import PINS, Wheels, pin_lines, pins_of, refuse_other_bytes
from hubbound.machine import Machine
from hubbound.runtime.packages.builds import PYTHON


def build_python(wanted: Environment, folder: Path, machine: Machine, records: bool) -> Environment:
    """Install the requirements into a new folder, at any exact versions that are recorded.

    With `records`, the result has the versions and the wheels that a receipt is to hold.
    """
    try:  # they may come from a receipt
        for line in wanted.requirements:
            plain_requirement(line)
        pins = pin_lines(pins_of(wanted))
    except ValueError as error:
        raise BuildFailed(str(error), "restore its receipt, or install it again.") from None
    candidates = pythons(machine)
    usual = next(candidates, None)
    if usual is None:
        raise BuildFailed("no Python on this machine starts", "install one.")
    installer, lister = installers_for(usual, folder, machine)
    failures = {}
    for python in chain([usual], candidates):
        if not fits(python.version, wanted.python) or not fits(python.version, installer.pythons):
            continue
        argv = [python.lasting_program, "-I", "-m", "venv", "--clear", "--without-pip", str(folder)]
        run_tool("Python", argv, folder.parent, variables_of(machine))
        (folder / PINS).write_text("\n".join(pins))
        try:
            wheels = installer.install(wanted, python, folder)
            break
        except NoFit as failure:
            failures[python.version] = failure
    else:
        raise _no_python_fits(wanted, installer, failures)
    for requirement in unmet(wanted, installed_in(folder), python):
        hint = f"see whether your {installer.name} settings leave out, override or move packages."
        raise BuildFailed(f"{installer.name} did not install {requirement}", hint)
    if records:
        wanted = _recorded(wanted, wheels, lister, python, folder, machine)
    elif wanted.wheels and (unrecorded := sorted(wheels.keys() - wanted.wheels.keys())):
        machine.listener.notify(f"the receipt has no hash to check {', '.join(unrecorded)} by")
    take_inventory(folder)
    return wanted


def _recorded(
    wanted: Environment,
    wheels: Wheels,
    lister: Uv | None,
    python: Python,
    folder: Path,
    machine: Machine,
) -> Environment:
    versions = {name: package.version for name, package in sorted(installed_in(folder).items())}
    # Another system may need more or fewer packages than the one that chose the versions.
    built = replace(wanted, packages=wanted.packages or versions)
    if lister:
        try:
            wheels = lister.all_wheels(built, python, folder) | wheels
        except BuildFailed as error:
            machine.listener.notify(f"only this platform's hashes are recorded: {error.cause}")
    refuse_other_bytes(wheels, wanted.wheels)
    return replace(built, wheels=dict(sorted(wheels.items())))


def _no_python_fits(
    wanted: Environment, installer: Pip | Uv, failures: dict[str, NoFit]
) -> BuildFailed:
    if not failures:
        hint = f"install such a Python. {installer.name} can build for {installer.pythons}."
        return BuildFailed(f"no Python that fits {wanted.python} was found", hint)
    first = next(iter(failures.values()))
    hint = f"{first.hint} The packages may need another Python than {' or '.join(failures)}."
    return BuildFailed(first.cause, hint)


def fault_of(wanted: Environment, folder: Path, machine: Machine) -> str:
    """What is wrong with a build, or nothing."""
    python = describe(str(folder / PYTHON), machine)
    if python is None:
        return "were built for a Python that is gone"
    if damage := damage_in(folder):
        return damage
    made_for = re.search(rb"(?m)^version = (\d+\.\d+)", (folder / "pyvenv.cfg").read_bytes())
    if not made_for or made_for[1].decode() != python.markers["python_version"]:
        return f"were built for a Python that has changed to {python.version}"
    for requirement in unmet(wanted, installed_in(folder), python):
        return f"do not include {requirement}"
    return ""
