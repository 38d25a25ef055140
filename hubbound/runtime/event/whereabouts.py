"""Where the files that a call names really are, behind links and other spellings."""

from __future__ import annotations

import os

from ..contract import WINDOWS
from ..paths import absolute, resolved

# No system resolves a longer path, and resolving costs the square of the length.
_MAX_PATH = 4096


def whereabouts(named: list[str], cwd: str, project: str) -> list[str]:
    """Each path made absolute, then where it really is if links or its case hide that."""
    real_project = real_path(project).rstrip("/")
    is_caseless = ignores_case(project)
    found = []
    for path in named:
        spelt = absolute(path, cwd)
        found.append(spelt)
        # Some agents resolve `..` in the text, and others leave it to the system.
        forms = [spelt]
        if ".." in path and not path.startswith("~") and not WINDOWS:
            forms.append(os.path.join(cwd, path))
        for form in forms:
            real = real_path(form)
            if is_caseless:
                real = _as_on_disk(real, real_project)
            if real == real_project or real.startswith(f"{real_project}/"):
                real = absolute(f"{project}/{real[len(real_project) :]}", "/")
            found.append(real)
    return list(dict.fromkeys(found))


def real_path(path: str) -> str:
    """A path without links. One that no file can have stays as it is."""
    if len(path) > _MAX_PATH:
        return path
    try:
        return resolved(path)
    except (OSError, ValueError, RecursionError):
        return path


def ignores_case(project: str) -> bool:
    """Whether the project's disk takes two names that differ by case for one."""
    if WINDOWS:
        return True
    for name in (".hubbound", ".git"):
        if os.path.lexists(f"{project}/{name}"):
            return os.path.lexists(f"{project}/{name.upper()}")
    return project != project.swapcase() and os.path.lexists(project.swapcase())


def folded(text: str) -> str:
    """A name as such a disk compares it."""
    if text.isascii():
        return text.lower()
    import unicodedata

    return unicodedata.normalize("NFC", text).casefold()


def _as_on_disk(path: str, project: str) -> str:
    """A path inside the project, with each name that exists in the case that the disk has."""
    depth = project.count("/") + 1
    parts = path.split("/")
    if len(path) > _MAX_PATH or folded("/".join(parts[:depth])) != folded(project):
        return path
    spelt = project
    for part in parts[depth:]:
        try:
            names = os.listdir(f"{spelt}/")
        except (OSError, ValueError):
            names = []
        if part not in names:
            part = next((name for name in names if folded(name) == folded(part)), part)
        spelt = f"{spelt}/{part}"
    return spelt
