"""The event's and the reply's types, in the languages that a new hook can have."""

import json
import textwrap
from typing import NamedTuple

from msgspec import inspect

from hubbound.commands.init.protocol import Command, Event, Reply

_MODELS = {"Command": Command, "HookEvent": Event, "Reply": Reply}
_WIDTH = 88


class _Spelling(NamedTuple):
    plain: dict[type, str]
    list_of: str
    table: str
    literals: str
    between_literals: str


_PYTHON = _Spelling(
    {inspect.StrType: "str", inspect.IntType: "int", inspect.FloatType: "float"}
    | {inspect.BoolType: "bool", inspect.NoneType: "None", inspect.AnyType: "Any"},
    list_of="list[{}]",
    table="dict[str, Any]",
    literals="Literal[{}]",
    between_literals=", ",
)
_TYPESCRIPT = _Spelling(
    {inspect.StrType: "string", inspect.IntType: "number", inspect.FloatType: "number"}
    | {inspect.BoolType: "boolean", inspect.NoneType: "null", inspect.AnyType: "any"},
    list_of="Array<{}>",
    table="Record<string, any>",
    literals="{}",
    between_literals=" | ",
)


def python_types() -> str:
    """Typed dictionaries, to stand in a block that only a type checker reads."""
    classes = []
    for name, model in _MODELS.items():
        lines = [f"    class {name}(TypedDict, total=False):"]
        for field in _fields(model):
            text = f"{field.name}: {_spelt(field.type, _PYTHON)}"
            lines += _wrapped(text, "        ")
        classes.append("\n".join(lines))
    return "\n\n".join(classes)


def typescript_types() -> str:
    """Interfaces."""
    interfaces = []
    for name, model in _MODELS.items():
        members = [line for member in _members(model) for line in _wrapped(member, "  ")]
        interfaces.append("\n".join([f"interface {name} {{", *members, "}"]))
    return "\n\n".join(interfaces)


def jsdoc_types() -> str:
    """The same as comments, for JavaScript."""
    comments = []
    for name, model in _MODELS.items():
        members = [line for member in _members(model) for line in _wrapped(member, " *   ")]
        comments.append("\n".join(["/**", " * @typedef {{", *members, f" * }}}} {name}", " */"]))
    return "\n\n".join(comments)


def _members(model: type) -> list[str]:
    return [
        f"{field.name}{'' if field.required else '?'}: {_spelt(field.type, _TYPESCRIPT)};"
        for field in _fields(model)
    ]


def _fields(model: type) -> tuple[inspect.Field, ...]:
    info = inspect.type_info(model)
    assert isinstance(info, inspect.StructType)
    return info.fields


def _spelt(info: inspect.Type, spelling: _Spelling) -> str:
    match info:
        case inspect.Metadata():
            return _spelt(info.type, spelling)
        case inspect.UnionType():
            return " | ".join(dict.fromkeys(_spelt(each, spelling) for each in info.types))
        case inspect.LiteralType():
            words = spelling.between_literals.join(map(json.dumps, info.values))
            return spelling.literals.format(words)
        case inspect.ListType():
            return spelling.list_of.format(_spelt(info.item_type, spelling))
        case inspect.DictType():  # what an option or an argument holds depends on its name
            return spelling.table
        case inspect.StructType():
            return info.cls.__name__
    return spelling.plain[type(info)]


def _wrapped(text: str, indent: str) -> list[str]:
    """Only a list of literals is this long, and each language lets that run over lines."""
    return textwrap.wrap(text, _WIDTH, initial_indent=indent, subsequent_indent=f"{indent}    ")
