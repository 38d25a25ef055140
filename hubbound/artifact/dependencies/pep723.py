"""Read the header in which a Python script declares its packages, as PEP 723 defines it."""

import math
import re
from contextlib import suppress
from datetime import datetime

import tomli
from packaging.requirements import InvalidRequirement, Requirement

from hubbound.artifact.dependencies.environment import Environment
from hubbound.artifact.requires import is_constraint
from hubbound.files.text import first_line
from hubbound.files.values import table_at
from hubbound.runtime.shebang import language

# pip and uv take a name with one of these endings for a file.
_ARCHIVE = r"(?i)\.(whl|zip|tar|tgz|tbz2?|txz|tlz|gz|bz2|xz|lz|lzma|zst|egg)$"
_MOMENT = r"(\d{4}-\d\d-\d\d)([T ][\d:.]+(Z|[+-]\d\d:\d\d))?"
_AGE = r"(?i)(?:PT?)?(\d{1,4}) ?(h|hours?|d|days?|w|weeks?)"
_HOURS = {"h": 1, "d": 24, "w": 7 * 24}


def read_header(entrypoint: str, script: bytes) -> Environment | None:
    """What a Python script declares. Raises ValueError with what is wrong with its header."""
    program = re.fullmatch(r"python(3\.\d+)?[\d.]*", language(first_line(script)))
    if program is None:
        return None  # such as uv, which reads the header itself
    text = _block(script.decode(errors="replace"))
    if text is None:
        return None
    try:
        header = tomli.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"its header is not valid TOML ({error})") from None
    if unknown := header.keys() - {"dependencies", "requires-python", "tool"}:
        raise ValueError(f"its header has the unknown key {min(unknown)}")
    uv = table_at(header, "tool", "uv")
    # Ignoring a key that says where packages come from would install a namesake.
    if unknown := uv.keys() - {"exclude-newer"}:
        raise ValueError(f"its header sets tool.uv.{min(unknown)}")
    exclude_newer = _exclude_newer(uv.get("exclude-newer"))
    requirements = header.get("dependencies", [])
    if not isinstance(requirements, list):
        raise ValueError("the dependencies in its header are not a list")
    python = header.get("requires-python", "")
    if not isinstance(python, str) or not is_constraint(python):
        raise ValueError("the requires-python in its header is not a version constraint")
    if requirements and program[1] and not python:
        python = f"=={program[1]}.*"
    requirements = sorted(map(plain_requirement, requirements))
    return Environment("python", entrypoint, requirements, python, exclude_newer)


def is_bare(script: bytes) -> bool:
    """Whether a script for the usual Python says, by an empty list, that it needs no package."""
    if first_line(script).split() != [b"#!/usr/bin/env", b"python3"]:
        return False
    return tomli.loads(_block(script.decode(errors="replace")) or "").get("dependencies") == []


def plain_requirement(given: object) -> str:
    """A name, with any extras, versions and markers. Raises ValueError for anything else."""
    refusal = ValueError(f"the dependency {str(given)[:200]!r} is not a name with versions")
    if not isinstance(given, str) or not given.isprintable():
        raise refusal
    try:
        requirement = Requirement(given)
    except (InvalidRequirement, RecursionError):
        raise refusal from None
    is_arbitrary = any(specifier.operator == "===" for specifier in requirement.specifier)
    without_markers = given.partition(";")[0].strip()
    is_archive = re.search(_ARCHIVE, requirement.name) or re.search(_ARCHIVE, without_markers)
    if requirement.url or is_arbitrary or is_archive:
        raise refusal
    return given.strip()


def _block(script: str) -> str | None:
    """The text between `# /// script` and the last `# ///` of that comment."""
    lines = [line.rstrip() for line in script.split("\n")]
    if "# /// script" not in lines:
        return None
    if lines.count("# /// script") > 1:
        raise ValueError("it has two `# /// script` headers")
    inside = []
    for line in lines[lines.index("# /// script") + 1 :]:
        if line != "#" and not line.startswith("# "):
            break
        inside.append(line[2:])
    ends = [number for number, line in enumerate(inside) if line == "///"]
    if not ends:
        raise ValueError("its header is not closed by `# ///`, or has a line without `# `")
    return "\n".join(inside[: ends[-1]])


def _exclude_newer(given: object) -> str:
    """A moment or an age, as both uv and pip read it. A date counts to its end, in UTC."""
    text = str(given or "")
    if age := re.fullmatch(_AGE, text):
        hours = int(age[1]) * _HOURS[age[2][0].lower()]
        return f"P{math.ceil(hours / 24)}D"
    if moment := re.fullmatch(_MOMENT, text):
        with suppress(ValueError):
            return datetime.fromisoformat(text if moment[2] else f"{text}T23:59:59Z").isoformat()
    if text:
        raise ValueError(
            "the exclude-newer in its header is not a date, a time with a zone or an age"
        )
    return ""
