"""Read a manifest's text, and bring the ways people spell its values to one form."""

import itertools
import re
from collections.abc import Callable, Iterator
from typing import Any, get_args

import msgspec

from hubbound.artifact.rule import GLOB_KEYS, Exemplified
from hubbound.artifact.vocabulary import TRIGGERS
from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.files.text import MAX_TEXT, MB, RETRY, decode_strictly, parse_toml
from hubbound.files.values import as_list

_TRIGGERS = {trigger.replace("_", ""): trigger for trigger in TRIGGERS}
_MAX_CHOICES = 200
_MAX_DEPTH = 8
_BRACES = r"\{([^{},]*,[^{}]*)\}"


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
    try:
        msgspec.json.encode(values)
    except UnicodeEncodeError:
        raise HubBoundError(f"{file} has a \\u escape that is half a character.", RETRY) from None
    values = _without_nulls(values)
    _tidy_texts(values, name=str.strip, version=str.strip)
    _tidy_lists(values, files=_path)
    content = values.get("content")
    if isinstance(content, list):
        values["content"] = [_hook(hook) for hook in content]
    elif isinstance(content, dict):
        values["content"] = _hook(content)
    _expand_braces([(when, "paths") for when in _whens(values.get("content"))], file, _glob)
    return with_tidy_rules(values, file)


def with_tidy_rules(values: dict[str, Any], file: str) -> dict[str, Any]:
    """A manifest's or a settings file's values, with each of its rules in one form."""
    if not isinstance(values.get("rules"), dict):
        return values
    rules = {name: _rule(rule) for name, rule in values["rules"].items()}
    tables = [rule for rule in rules.values() if isinstance(rule, dict)]
    _expand_braces([(rule, key) for rule in tables for key in GLOB_KEYS], file, _rules_glob)
    return {**values, "rules": rules}


def listed_files(values: dict[str, Any]) -> Iterator[tuple[int, str]]:
    """The texts under `files`, with their indexes. Anything else is left for the checks."""
    if isinstance(values.get("files"), list):
        for index, item in enumerate(values["files"]):
            if isinstance(item, str):
                yield index, item


def _hook(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    hook = _without_nulls(values)
    _tidy_texts(
        hook,
        trigger=_trigger,
        hook_category=_word,
        entrypoint=_path,
        on_error=_word,
        protocol=_word,
    )
    _tidy_lists(hook, tools=_tool, needs=_word, wants=_word)
    # Only for Claude Code's protocol is there an older way, which stays the default.
    is_implied = hook.get("protocol", "hubbound") not in ("hubbound", "claude")
    if hook.get("exact", is_implied) is True:
        hook["exact"] = {}
    elif hook.get("exact") is False and not is_implied:
        del hook["exact"]
    if isinstance(hook.get("when"), dict):
        hook["when"] = _when(hook["when"])
    return hook


def _rule(values: Any) -> Any:
    if not isinstance(values, dict):
        return values
    rule = _without_nulls(values)
    _tidy_texts(rule, on=_trigger, on_error=_word, mode=_word)
    _tidy_texts(rule, **dict.fromkeys(("block", "ask", "say", "say_output"), _text))
    _tidy_lists(rule, command=_text, run=_text, tools=_tool, content=str, prompt=str, providers=str)
    _tidy_lists(rule, **dict.fromkeys(GLOB_KEYS, _rules_glob))
    if isinstance(rule.get("examples"), dict):
        rule["examples"] = examples = _without_nulls(rule["examples"])
        _tidy_lists(examples, match=str, skip=str)
        # The order of the keys is lost from here on. Examples are seldom for content or a branch.
        usual = [key for key in get_args(Exemplified)[:-2] if key in rule]
        written = [key for key in rule if key in usual]
        if written[:1] != usual[:1]:
            examples.setdefault("of", written[0])
    return rule


def _text(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _rules_glob(text: str) -> str:
    mark = "!" if text.strip().startswith("!") else ""
    without_spaces = re.sub(r"\{[^{}]*\}", lambda inner: re.sub(r", +", ",", inner[0]), text)
    glob = without_spaces.strip().removeprefix("!")
    # Without its ./, such a glob would fit in any folder.
    start = "./" if re.match(r"\.[/\\](?:\*|[^/\\]*$)", glob) else ""
    return mark + start + _glob(glob)


def _when(values: dict[str, Any]) -> dict[str, Any]:
    when = _without_nulls(values)
    _tidy_lists(when, command=str, paths=_glob)
    return when


def _without_nulls(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _tidy_texts(values: dict[str, Any], **rules: Callable[[str], str]) -> None:
    """Apply each key's rule to its value. One of the wrong type is left for the checks."""
    for key, rule in rules.items():
        if isinstance(values.get(key), str):
            values[key] = rule(values[key])


def _tidy_lists(values: dict[str, Any], **rules: Callable[[str], str]) -> None:
    """Apply each key's rule to the texts in its list. A lone text counts as a list of one."""
    for key, rule in rules.items():
        items = values.get(key)
        if isinstance(items, str):
            items = [items]
        if isinstance(items, list):
            values[key] = [rule(item) if isinstance(item, str) else item for item in items]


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
    if path.startswith("/"):
        return "/" + "/".join(parts)
    return "/".join(parts)


def _glob(text: str) -> str:
    glob = text.replace("\\", "/").removeprefix("./")
    return f"{glob}*" if glob.endswith("/") else glob


def _expand_braces(
    places: list[tuple[dict[str, Any], str]], file: str, tidy: Callable[[str], str]
) -> None:
    """Write `*.{py,js}` as the globs that it stands for, since the dispatcher knows no braces."""
    room = MAX_TEXT
    for table, key in places:
        if not isinstance(table.get(key), list):
            continue
        globs = []
        for glob in itertools.chain.from_iterable(map(_without_braces, table[key])):
            globs.append(tidy(glob) if isinstance(glob, str) else glob)
            room -= len(str(glob)) + len('"",')
            if room < 0:
                message = f"{file} is over {MAX_TEXT // MB} MB once its braces are written out."
                raise HubBoundError(message, "use * in place of some of them.")
        table[key] = globs


def _whens(content: Any) -> Iterator[dict[str, Any]]:
    for hook in as_list(content):
        match hook:
            case {"when": dict()}:
                yield hook["when"]


def _without_braces(glob: Any) -> Iterator[Any]:
    if not isinstance(glob, str):
        yield glob
        return
    for count, choice in enumerate(_choices(glob, _MAX_DEPTH), 1):
        if count > _MAX_CHOICES:
            raise _too_many(glob)
        yield choice


def _choices(glob: str, depth: int) -> Iterator[str]:
    """Write out the innermost braces, and then those that were around them."""
    pieces = re.split(_BRACES, glob)
    if len(pieces) == 1:
        yield glob
        return
    choices = [[piece] for piece in pieces]
    choices[1::2] = [piece.split(",") for piece in pieces[1::2]]
    count = 1
    for choice in choices:
        count *= len(choice)
        if count > _MAX_CHOICES or not depth:
            raise _too_many(glob)
    for chosen in itertools.product(*choices):
        yield from _choices("".join(chosen), depth - 1)


def _too_many(glob: str) -> HubBoundError:
    message = f"the glob {glob[:60]} stands for more than {_MAX_CHOICES} others."
    return HubBoundError(message, "use * in place of some of its braces.")
