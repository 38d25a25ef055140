"""The one check that keeps secrets out of shared files. Its findings never repeat the secret."""

import codecs
import re
from bisect import bisect
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

import msgspec
from msgspec.structs import replace

from hubbound.artifact.manifest import Option
from hubbound.artifact.model import Artifact
from hubbound.artifact.rule import Rule
from hubbound.artifact.secret_shapes import kind_of_secret, shapes_in
from hubbound.errors import Problem
from hubbound.files.shape import MAX_PROBLEMS
from hubbound.files.values import as_list

ALLOW_MARK = "hubbound: allow-secret"

_ENV_FILE = r"(?i)(?<!example)(?<!sample)\.env$|(?:^|/)\.env\.(?!example$|sample$|template$)[^/]*$"
_CODE = (".py", ".pyi", ".js", ".cjs", ".mjs", ".ts", ".mts", ".tsx", ".rb", ".go", ".rs")
_KEY_FILES = (".netrc", "_netrc", ".pgpass", ".p12", ".pfx", ".jks", ".kdbx")
_FROM_THE_ENVIRONMENT = "have the hook read it from the environment"
# In an .env file, only a number, a short word or a plain path is known to be harmless.
_HARMLESS = r"[\d.]{0,8}|[A-Za-z][a-z_-]{0,11}|[A-Z_]{1,12}|[~.]{0,2}/[a-z/._-]*"


def secret_problems(artifact: Artifact, is_published: bool = False) -> Iterator[Problem]:
    """The secrets in an artifact. One that is published may have no `.env` file at all."""
    manifest = artifact.manifest
    defaults = {key: option.default for key, option in manifest.options.items()}
    yield from secrets_among("the manifest", manifest.options, defaults)
    options = {key: replace(option, default=None) for key, option in manifest.options.items()}
    for name, rule in manifest.rules.items():
        yield from _secrets_of_rule(name, rule)
    rest = replace(manifest, options=options, rules={})
    yield from secrets_in("the manifest", msgspec.json.format(msgspec.json.encode(rest)))
    for path, data in artifact.files.items():
        if is_published and re.search(_ENV_FILE, path):
            fix = "take it out of files, and read settings from the environment."
            yield Problem(path, "", "an .env file holds secrets", fix)
        else:
            yield from secrets_in(path, data)


def _secrets_of_rule(name: str, rule: Rule) -> Iterator[Problem]:
    # A rule that looks for secrets has made-up ones as its examples.
    checked = replace(rule, examples=None) if rule.content or rule.prompt else rule
    for key, value in msgspec.to_builtins(checked).items():
        text = msgspec.json.format(msgspec.json.encode(value))
        for problem in secrets_in(f"the rule {name}", text):
            yield replace(problem, key=key)


def secrets_in(path: str, data: bytes) -> Iterator[Problem]:
    """The lines of one file that hold a secret."""
    if path.lower().endswith(_KEY_FILES):
        yield Problem(path, "", "such a file holds a password or a key", "take it out of files.")
        return
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", "replace")
    found = shapes_in(text, is_code=path.endswith(_CODE))
    if ".env" in path.lower() and re.search(_ENV_FILE, path):
        found = chain(found, _unknown_settings(text))
    elif _is_only_a_secret(path, text):
        found = chain(found, [(0, "a password or a token")])
    starts: list[int] = []
    kinds: dict[int, str] = {}
    for position, kind in found:
        starts = starts or [0, *(end.end() for end in re.finditer("\n", text)), len(text) + 1]
        number = bisect(starts, position)
        if number not in kinds:
            is_allowed = ALLOW_MARK in text[starts[number - 1] : starts[number]]
            kinds[number] = "" if is_allowed else kind
    fix = f"{_FROM_THE_ENVIRONMENT}, or mark a false alarm with `{ALLOW_MARK}` on its line."
    for number in sorted(filter(kinds.get, kinds))[: MAX_PROBLEMS + 1]:
        yield Problem(path, f"line {number}", f"this looks like {kinds[number]}", fix)


def _is_only_a_secret(path: str, text: str) -> bool:
    """Whether a file is one word under a secret's name, as `api.key` or `token.txt` is."""
    word = text.strip()
    if not re.fullmatch(r"[^\s{\[]\S{5,4000}", word):
        return False
    name = path.rpartition("/")[2].removesuffix(".txt")
    return name.endswith(".key") or bool(kind_of_secret(name, word))


def _unknown_settings(text: str) -> Iterator[tuple[int, str]]:
    for line in re.finditer(r"(?m)^[ \t]*([^\s#].*)", text):
        name, _, value = line[1].removeprefix("export ").partition("=")
        value = value.partition(" #")[0].strip().strip("\"'")
        if kind := kind_of_secret(name, value):
            yield line.start(), kind
        elif not (
            name.strip().isidentifier() and "=" in line[1] and re.fullmatch(_HARMLESS, value)
        ):
            yield line.start(), "a secret, as in any .env file"


def secrets_among(
    file: str, options: Mapping[str, Option], values: Mapping[str, Any]
) -> Iterator[Problem]:
    """The values of options that are secrets. One of an option's own choices is none."""
    for key, value in values.items():
        choices = options[key].choices if key in options else []
        items = as_list(value)
        texts = [item for item in items if isinstance(item, str) and item not in choices]
        if kind := next(filter(None, (kind_of_secret(key, text) for text in texts)), ""):
            fix = f"options are stored in plain files: {_FROM_THE_ENVIRONMENT}."
            yield Problem(file, key, f"this looks like {kind}, which is a secret", fix)
