"""Check parsed data against a model, listing every problem where msgspec stops at the first."""

import re
from collections.abc import Iterator
from itertools import islice
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from hubbound.errors import HubBoundError, Problem, suggest

T = TypeVar("T")
MAX_PROBLEMS = 1000
# A long list is searched for its problems this many items at a time.
_STRIDE = 100


def convert(data: object, model: type[T], file: str) -> T:
    """`data` as an instance of `model`."""
    try:
        return msgspec.convert(data, model)
    except (msgspec.ValidationError, UnicodeEncodeError):
        raise invalid(file, list(problems_in(data, model, file))) from None


def invalid(subject: str, problems: list[Problem]) -> HubBoundError:
    """The error for something that has problems."""
    count = sum(problem.fatal for problem in problems)
    amount = "1 problem" if count == 1 else f"{count} problems"
    if count > MAX_PROBLEMS:
        amount = f"more than {MAX_PROBLEMS:,} problems"
        problems = [problem for problem in problems if problem.fatal][:MAX_PROBLEMS]
    hint = "fix what is listed, then run the same command again."
    return HubBoundError(f"{subject} has {amount}.", hint, problems)


def problems_in(data: object, model: Any, file: str, key: str = "") -> Iterator[Problem]:
    """The ways in which `data` does not fit `model`, up to one more than `invalid` lists."""
    if error := _mismatch(data, model):
        inner = _inner_problems(data, _plain(model, data), file, key)
        yield from list(islice(inner, MAX_PROBLEMS + 1)) or [
            _problem(data, model, error, file, key)
        ]


def _mismatch(data: object, model: Any) -> str:
    try:
        msgspec.convert(data, model)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        return str(error)
    return ""


def _plain(model: Any, data: object) -> Any:
    """A model without its annotations, and of a union the branch that `data` means."""
    if get_origin(model) is Annotated:
        return _plain(get_args(model)[0], data)
    if get_origin(model) in (Union, UnionType):
        branches = [_plain(branch, data) for branch in get_args(model) if branch is not NoneType]
        lists = [b for b in branches if (get_origin(b) is list) == isinstance(data, list)]
        return (lists or branches)[0]
    return model


def _inner_problems(data: object, model: Any, file: str, key: str) -> Iterator[Problem]:
    origin = get_origin(model)
    arguments = get_args(model)
    if isinstance(data, list) and origin is list:
        for start in range(0, len(data), _STRIDE):
            items = data[start : start + _STRIDE]
            if _mismatch(items, model):
                for index, item in enumerate(items, start):
                    yield from problems_in(item, arguments[0], file, f"{key}[{index}]")
    elif isinstance(data, dict) and origin is dict:
        for name, item in data.items():
            yield from problems_in(name, arguments[0], file, _join(key, name))
            yield from problems_in(item, arguments[1], file, _join(key, name))
    elif isinstance(data, dict) and isinstance(model, type) and issubclass(model, msgspec.Struct):
        fields = {field.encode_name: field for field in msgspec.structs.fields(model)}
        for name, item in data.items():
            if name in fields:
                yield from problems_in(item, fields[name].type, file, _join(key, name))
            else:
                yield Problem(file, _join(key, name), "unknown key", suggest(name, fields))
        for name, field in fields.items():
            if field.required and name not in data:
                fix = f"add it. {_description(field.type)}".strip()
                yield Problem(file, _join(key, name), "this required key is missing", fix)


def _problem(data: object, model: Any, error: str, file: str, key: str) -> Problem:
    plain = _plain(model, data)
    shown = repr(data) if len(repr(data)) < 60 else "this value"
    if get_origin(plain) is Literal:
        fix = suggest(str(data), map(str, get_args(plain)))
        return Problem(file, key, f"{shown} is not allowed", fix)
    expected = error.replace("`", "")
    fix = _description(model) or "correct the value."
    if isinstance(data, str) and _breaks_pattern(data, model):
        return Problem(file, key, f"{shown} does not have the right form", fix)
    return Problem(file, key, f"{shown} is not valid ({expected[:1].lower()}{expected[1:]})", fix)


def _breaks_pattern(text: str, model: Any) -> bool:
    """Whether a text fails its model's regular expression, which is too ugly to show."""
    if isinstance(model, msgspec.Meta):
        return model.pattern is not None and not re.search(model.pattern, text)
    if get_origin(model) in (Annotated, Union, UnionType):
        return any(_breaks_pattern(text, part) for part in get_args(model))
    return False


def _description(model: Any) -> str:
    """The innermost description, which is the one about the value's form."""
    if isinstance(model, msgspec.Meta):
        return model.description or ""
    return next(filter(None, map(_description, get_args(model))), "")


def _join(key: str, name: str) -> str:
    name = name[:200]  # each problem below it repeats it
    return f"{key}.{name}" if key else name
