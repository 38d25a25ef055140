"""Hand an artifact's options to its hooks, as data."""

from __future__ import annotations

from ..fastjson import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json
    from ..process import Pieces

PREFIX = "HUBBOUND_OPTION_"


def variable_for(key: str) -> str:
    """The environment variable that holds an option."""
    return PREFIX + key.upper().replace("-", "_")


def option_variables(options: Json) -> dict[str, str]:
    """Text as it is, a list one item a line, and the rest as in JSON."""
    variables = {}
    for key, value in options.items():
        if isinstance(value, list):
            value = "\n".join(value)
        elif not isinstance(value, str):
            value = dumps(value)
        variables[variable_for(key)] = value
    return variables


def with_fields(event: Pieces, fields: Json) -> Pieces:
    """An encoded event with more fields put in front, so that the rest is not encoded again."""
    head = f"{dumps(fields)[:-1]}, ".encode()
    return [head, memoryview(event[0])[1:], *event[1:]]
