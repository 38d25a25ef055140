"""An artifact in memory, and the one way to build it from untrusted parts."""

import codecs
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from hubbound.artifact.checks import file_problems, hook_problems
from hubbound.artifact.manifest import Manifest, without_allow
from hubbound.artifact.options import declaration_problems
from hubbound.errors import Problem
from hubbound.files.shape import invalid, problems_in
from hubbound.files.text import MB

MAX_BYTES = 100 * MB
MAX_FILES = 10_000
_PROGRAM_MARKS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


class Artifact(msgspec.Struct, frozen=True):
    """A checked manifest, which lists each file, and those files' bytes."""

    manifest: Manifest
    files: dict[str, bytes]
    warnings: list[Problem] = []


def build(
    values: dict[str, Any], files: Mapping[str, bytes], file: str, found: Iterable[Problem] = ()
) -> Artifact:
    """Check a manifest's values against its files. `found` are the problems seen so far."""
    clean = {path: _normalised(path, files[path]) for path in sorted(files)}
    problems = [
        *problems_in(values, Manifest, file),
        *found,
        *file_problems(clean, file),
        *hook_problems(values, clean, file),
    ]
    if any(problem.fatal for problem in problems):
        raise invalid(file, problems)
    manifest = msgspec.convert(values, Manifest)
    if declared := _declaration_problems(manifest, clean, file):
        raise invalid(file, problems + declared)
    # Only for a guard does a stated allow differ from the default.
    hooks = [hook if hook.is_guard else without_allow(hook) for hook in manifest.hooks]
    listed = msgspec.structs.replace(
        manifest.with_hooks(hooks),
        files=list(clean),
        schema="",
        # Sorted, so that the digest outlasts a formatter that sorts a receipt's keys.
        options=dict(sorted(manifest.options.items())),
        requires=dict(sorted(manifest.requires.items())),
    )
    return Artifact(listed, clean, problems)


def _declaration_problems(
    manifest: Manifest, files: Mapping[str, bytes], file: str
) -> list[Problem]:
    problems = list(declaration_problems(manifest.options, file))
    if manifest.requires:
        from hubbound.artifact.requires import constraint_problems

        problems += constraint_problems(manifest.requires, file)
    if manifest.rules:
        from hubbound.artifact.rule_checks import rule_problems

        problems += rule_problems(manifest.rules, file, files)
    return problems


def is_program(data: bytes) -> bool:
    """Whether a file is installed as 0755. Content decides, since modes get lost on the way."""
    return data.startswith(_PROGRAM_MARKS)


def _normalised(path: str, data: bytes) -> bytes:
    """A script without the BOM and the CRLF that would stop it from running."""
    text = data.removeprefix(codecs.BOM_UTF8)
    is_script = text.startswith(b"#!") or path.endswith((".sh", ".bash"))
    if not is_script or b"\0" in text:
        return data
    *lines, last = text.split(b"\r\n")
    return b"\n".join([*(line.rstrip(b"\r") for line in lines), last])
