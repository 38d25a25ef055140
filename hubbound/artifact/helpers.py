"""Find the files that a script sources or imports, by reading it: sh, Python and Node."""

import posixpath
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hubbound.artifact.model import Artifact
from hubbound.errors import Problem
from hubbound.files.text import first_line
from hubbound.runtime.system import SHELLS, language

ALLOW_MARK = "hubbound: allow-missing"
_LANGUAGES = {
    ".sh": "sh",
    ".bash": "sh",
    ".py": "python",
    ".js": "node",
    ".cjs": "node",
    ".mjs": "node",
}
_SOURCED = r"(?:^|[;&|({]|\bthen|\bdo|\belse)\s*(?:\.|source)\s+((?:\$\([^\n]*\)|[^\s;&|])+)"
_SHELL_PATH = r"(\$\(.*\)|`.*`|\$\{[^}]*\}|\$\w+|\.)/([\w./ -]+)"
_PYTHON_IMPORT = r"\s*(?:from\s+([\w.]+)\s+)?import\s+\(?([\w., ]*)"
_NODE_IMPORT = r"""(?:\brequire\s*\(|\bimport\s*\(?|\bfrom)\s*['"](\.\.?/[^'"]*)['"]"""
_NODE_JOINED = r"""\bjoin\(\s*__dirname\s*((?:,\s*['"][^'"]+['"]\s*)+)\)"""


class Use(NamedTuple):
    """A line that needs one of some files, given relative to the script's top folder."""

    line: int
    candidates: list[str]
    #: False when the line may just as well mean an installed package or a file of the project.
    certain: bool
    module: str = ""


def uses(path: str, data: bytes, roots: tuple[str, ...] = ()) -> Iterator[Use]:
    """What a script loads. Python also looks for modules in `roots`."""
    program = language(first_line(data))
    kind = "sh" if program in SHELLS else program.rstrip("0123456789.")
    kind = kind or _LANGUAGES.get(posixpath.splitext(path)[1], "")
    reader = {"sh": _shell, "python": _python, "node": _node}.get(kind)
    if reader is None:
        return
    folder = posixpath.dirname(path)
    for number, line in enumerate(data.decode(errors="replace").split("\n"), start=1):
        if (
            len(line) < 1000
            and ALLOW_MARK not in line
            and not line.lstrip().startswith(("#", "//"))
        ):
            for candidates, certain, module in reader(line, (folder, *roots)):
                yield Use(number, list(map(posixpath.normpath, candidates)), certain, module)


def helper_problems(artifact: Artifact, folder: Path | None) -> Iterator[Problem]:
    """Helpers that are loaded but not listed. `folder` is where the artifact came from."""
    roots = ("", *(posixpath.dirname(hook.entrypoint) for hook in artifact.manifest.hooks))
    for path, data in artifact.files.items():
        for use in uses(path, data, roots):
            if any(candidate in artifact.files for candidate in use.candidates):
                continue
            present = [name for name in use.candidates if folder and (folder / name).is_file()]
            fix = f"add it to files, or mark the line with `{ALLOW_MARK}` in a comment."
            if present or use.certain:
                message = f"it loads {(present or use.candidates)[0]}, which is not in files"
                yield Problem(path, f"line {use.line}", message, fix)
            elif use.module and not _provides(artifact, use.module):
                message = f"{use.module} is neither in files nor in Python's standard library"
                yield Problem(path, f"line {use.line}", message, fix, fatal=False)


def _provides(artifact: Artifact, module: str) -> bool:
    names = {part.removesuffix(".py") for path in artifact.files for part in path.split("/")}
    return module in names or module in sys.stdlib_module_names


_Found = Iterator[tuple[list[str], bool, str]]


def _shell(line: str, roots: tuple[str, ...]) -> _Found:
    if "." not in line and "source" not in line:
        return
    for word in re.findall(_SOURCED, line):
        bare = word.replace('"', "").replace("'", "")
        match = re.fullmatch(_SHELL_PATH, bare)
        base, name = match.groups() if match else (".", bare)
        if (
            "$" in name
            or name.startswith(("/", "~"))
            or re.search("HOME|PROJECT_DIR|DATA_DIR", base)
        ):
            continue
        from_top = "HUBBOUND_HOOK_DIR" in base or "PLUGIN_ROOT" in base
        beside = re.search(r"\$\{?0|BASH_SOURCE", base) is not None
        candidates = [name] if from_top else [posixpath.join(root, name) for root in roots]
        optional = re.search(r"-[fer] ", line) is not None
        yield candidates, (from_top or beside) and not optional, ""


def _python(line: str, roots: tuple[str, ...]) -> _Found:
    match = re.match(_PYTHON_IMPORT, line) if "import" in line else None
    if not match:
        return
    source = match[1] or ""
    names = [name.split()[0] for name in match[2].split(",") if name.strip()]
    dots = len(source) - len(source.lstrip("."))
    if dots:
        roots = (posixpath.join(roots[0], *[".."] * (dots - 1)),)
    package = source.lstrip(".")

    def files(module: str) -> list[str]:
        stems = [posixpath.join(root, *module.split(".")) for root in roots]
        return [stem + ending for stem in stems for ending in (".py", "/__init__.py")]

    if package:
        yield files(package), bool(dots), "" if dots else package.partition(".")[0]
    for name in names:
        module = f"{package}.{name}".lstrip(".")
        yield files(module), False, "" if source else name.partition(".")[0]


def _node(line: str, roots: tuple[str, ...]) -> _Found:
    if line.lstrip().startswith(("*", "/*")):
        return
    for name in re.findall(_NODE_IMPORT, line):
        stem = posixpath.join(roots[0], name)
        endings = ("", ".js", ".cjs", ".mjs", ".json", "/index.js")
        yield [stem + ending for ending in endings], True, ""
    for arguments in re.findall(_NODE_JOINED, line):
        yield [posixpath.join(roots[0], *re.findall(r"""['"]([^'"]+)['"]""", arguments))], False, ""
