"""Find the helpers and packages that an artifact's scripts load, and that it lacks."""

import os
import posixpath
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from hubbound.artifact.model import Artifact
from hubbound.artifact.uses import ALLOW_MARK, MAX_ROOTS, Use, uses
from hubbound.errors import Problem

# Well-known modules that are not named like their package.
_PACKAGE_OF = {
    "Crypto": "pycryptodome",
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv",
    "fitz": "pymupdf",
    "google": "protobuf",
    "pkg_resources": "setuptools",
    "sklearn": "scikit-learn",
}


def helper_problems(artifact: Artifact, folder: Path | None) -> Iterator[Problem]:
    """Helpers that are loaded but not listed. `folder` is where the artifact came from."""
    roots = dict.fromkeys(posixpath.dirname(hook.entrypoint) for hook in artifact.manifest.scripts)
    first_roots = list(roots)[:MAX_ROOTS]
    modules = {part.removesuffix(".py") for path in artifact.files for part in path.split("/")}
    modules |= sys.stdlib_module_names
    if artifact.manifest.parts:
        modules.add("hubbound")
    fix = f"add it to files, or mark the line with `{ALLOW_MARK}` in a comment."
    packages = _declared_packages(artifact)
    npm_packages = _npm_packages(artifact)
    for path, data in artifact.files.items():
        nearby = first_roots
        if len(roots) >= MAX_ROOTS:
            nearby = [str(above) for above in Path(path).parents if str(above) in roots] + nearby
        found: list[tuple[Use, Problem]] = []
        for use in uses(path, data, ("", *nearby)):
            if any(candidate in artifact.files for candidate in use.candidates):
                continue
            present = [name for name in use.candidates if folder and os.path.isfile(folder / name)]
            if present or use.certain:
                message = f"it loads {(present or use.candidates)[0]}, which is not in files"
                problem = Problem(path, f"line {use.line}", message, fix, fatal=not use.is_advisory)
            elif use.package and use.package not in npm_packages:
                message = f"it imports {use.package}, which no package.json in files declares"
                advice = "add package.json and package-lock.json to files."
                problem = Problem(path, f"line {use.line}", message, advice, fatal=False)
            elif use.module and use.module not in modules and not _may_provide(packages, use):
                message = f"{use.module} is neither in files nor in Python's standard library"
                advice = f"declare its package in a PEP 723 header, {fix}"
                problem = Problem(path, f"line {use.line}", message, advice, fatal=False)
            else:
                continue
            found.append((use, problem))
        if found:
            from hubbound.artifact.comments import without_comments

            code = without_comments(path, data).encode()
            in_code = {(use.line, use.package) for use in uses(path, code)}
            yield from (problem for use, problem in found if (use.line, use.package) in in_code)


def _declared_packages(artifact: Artifact) -> set[str]:
    """The names in the entrypoints' PEP 723 headers, whoever installs them."""
    names = set()
    for entrypoint in {hook.entrypoint for hook in artifact.manifest.scripts}:
        _, _, rest = artifact.files[entrypoint].partition(b"# /// script")
        header = rest.partition(b"# ///")[0].decode(errors="replace")
        if header:
            names.update(re.findall(r"""[\[,#]\s{0,80}["']([A-Za-z0-9][\w.-]*)""", header))
    return names


def _npm_packages(artifact: Artifact) -> set[str]:
    """Those that it ships, and every name in a package.json of its own."""
    names = set()
    for path, data in artifact.files.items():
        if "node_modules/" in path:
            names.update(re.findall(r"node_modules/((?:@[^/]+/)?[^/]+)", path))
        elif posixpath.basename(path) == "package.json":
            names.update(data.decode(errors="replace").split('"'))
    return names


def _may_provide(packages: set[str], use: Use) -> bool:
    """Only an index could say for sure which modules a package has, so likeness has to do."""
    module = _letters(_PACKAGE_OF.get(use.module, use.module))
    return any(module in name or name in module for name in map(_letters, packages))


def _letters(name: str) -> str:
    return re.sub(r"[-_.]", "", name.lower())
