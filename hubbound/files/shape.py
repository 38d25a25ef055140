"""Check parsed data against a model, listing every problem where msgspec stops at the first."""

from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from hubbound.errors import HubBoundError, Problem, suggest

T = TypeVar("T")


def convert(data: object, model: type[T], file: str) -> T:
    """`data` as an instance of `model`."""
    try:
        return msgspec.convert(data, model)
    except msgspec.ValidationError:
        raise invalid(file, list(problems_in(data, model, file))) from None


def invalid(subject: str, problems: list[Problem]) -> HubBoundError:
    """The error for something that has problems."""
    count = sum(problem.fatal for problem in problems)
    return HubBoundError(
        f"{subject} has {count} problem{'s' * (count != 1)}.",
        "fix what is listed, then run the same command again.",
        problems,
    )


def problems_in(data: object, model: Any, file: str, key: str = "") -> Iterator[Problem]:
    """Every way in which `data` does not fit `model`."""
    try:
        msgspec.convert(data, model)
    except msgspec.ValidationError as error:
        inner = list(_inner_problems(data, _plain(model, data), file, key))
        yield from inner or [_problem(data, model, error, file, key)]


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
    origin, arguments = get_origin(model), get_args(model)
    if isinstance(data, list) and origin is list:
        for index, item in enumerate(data):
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


def _problem(data: object, model: Any, error: Exception, file: str, key: str) -> Problem:
    plain = _plain(model, data)
    shown = repr(data) if len(repr(data)) < 60 else "this value"
    if get_origin(plain) is Literal:
        fix = suggest(str(data), map(str, get_args(plain)))
        return Problem(file, key, f"{shown} is not allowed", fix)
    expected = str(error).replace("`", "")
    fix = _description(model) or "correct the value."
    if " matching regex " in expected:
        return Problem(file, key, f"{shown} does not have the right form", fix)
    return Problem(file, key, f"{shown} is not valid ({expected[:1].lower()}{expected[1:]})", fix)


def _description(model: Any) -> str:
    """The innermost description, which is the one about the value's form."""
    parts = get_args(model)
    found = [p.description if isinstance(p, msgspec.Meta) else _description(p) for p in parts]
    return next((text for text in found if text), "")


def _join(key: str, name: str) -> str:
    return f"{key}.{name}" if key else name
