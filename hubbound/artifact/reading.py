"""Read a manifest's text, and bring the ways people spell its values to one form."""

import itertools
import math
import re
from typing import Any

from hubbound.artifact.manifest import TRIGGERS
from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.files.text import RETRY, decode_strictly, parse_toml

_TRIGGERS = {trigger.replace("_", ""): trigger for trigger in TRIGGERS}
_MAX_CHOICES = 200


def read_manifest(data: bytes, file: str) -> dict[str, Any]:
    """The tidied values of a manifest, not yet checked."""
    if file.endswith(".toml"):
        values = parse_toml(data, file)
    else:
        document = Document(decode_strictly(data, file), file)
        document.refuse_repeats()
        values = document.value
    if not isinstance(values, dict):
        raise HubBoundError(f"{file} must hold one object: name, version, content, files.", RETRY)
    if re.search("[\ud800-\udfff]", "".join(_texts(values))):
        raise HubBoundError(f"{file} has a \\u escape that is half a character.", RETRY)
    values = _tidy(values, name=str.strip, version=str.strip, files=_Each(_path))
    content = values.get("content")
    if isinstance(content, list | dict):
        values["content"] = (
            list(map(_hook, content)) if isinstance(content, list) else _hook(content)
        )
    return values


def _hook(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    hook = _tidy(
        values,
        trigger=_trigger,
        hook_category=_word,
        entrypoint=_path,
        on_error=_word,
        protocol=_word,
        tools=_Each(_tool),
        needs=_Each(_word),
    )
    if isinstance(hook.get("when"), dict):
        hook["when"] = _tidy(hook["when"], command=_Each(str), paths=_Each(_glob))
        if isinstance(paths := hook["when"].get("paths"), list):
            hook["when"]["paths"] = [glob for item in paths for glob in _without_braces(item)]
    return hook


def _tidy(values: dict[str, Any], **rules: Any) -> dict[str, Any]:
    """Apply each key's rule to a value that is text, or a list for the keys that take lists."""
    tidy = {key: value for key, value in values.items() if value is not None}
    for key, rule in rules.items():
        value = tidy.get(key)
        if isinstance(value, str) or (isinstance(value, list) and isinstance(rule, _Each)):
            tidy[key] = rule(value)
    return tidy


class _Each:
    """A rule for every item of a list. A lone string counts as a list of one."""

    def __init__(self, rule: Any) -> None:
        self.rule = rule

    def __call__(self, value: str | list[Any]) -> list[Any]:
        items = [value] if isinstance(value, str) else value
        return [self.rule(item) if isinstance(item, str) else item for item in items]


def _word(text: str) -> str:
    return text.strip().lower()


def _trigger(text: str) -> str:
    return _TRIGGERS.get(re.sub(r"[\s_-]", "", text).lower(), text.strip())


def _tool(text: str) -> str:
    kind, colon, server = text.strip().partition(":")
    return kind.lower() + colon + server


def _path(text: str) -> str:
    path = text.strip().replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    return "/" * path.startswith("/") + "/".join(parts)


def _glob(text: str) -> str:
    glob = text.replace("\\", "/").removeprefix("./")
    return f"{glob}*" if glob.endswith("/") else glob


def _without_braces(glob: Any) -> list[Any]:
    """`*.{py,js}` as the globs that it stands for, since the dispatcher knows no braces."""
    if not isinstance(glob, str):
        return [glob]
    # The choices stand at the odd places.
    pieces = re.split(r"\{([^{},]*(?:,[^{},]*)+)\}", glob)
    choices = [piece.split(",") if at % 2 else [piece] for at, piece in enumerate(pieces)]
    if math.prod(map(len, choices)) > _MAX_CHOICES:
        message = f"the glob {glob[:60]} stands for more than {_MAX_CHOICES} others."
        raise HubBoundError(message, "use * in place of some of its braces.")
    return [_glob("".join(chosen)) for chosen in itertools.product(*choices)]


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    return [value] if isinstance(value, str) else []
