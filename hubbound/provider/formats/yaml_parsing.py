"""Parse YAML with libyaml, as Hermes does. A command asks for one text often, so results are kept.

They are shared, and nobody may change them.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import yaml
from yaml import Node

from hubbound.errors import HubBoundError
from hubbound.files.text import MAX_DEPTH, RETRY, conflict_line, line_of, too_deep
from hubbound.provider.formats.lines import BOM


class Loaded(NamedTuple):
    """A document's values, or else the line of one that a safe loader refuses, and the cause."""

    values: Any
    flaw: tuple[int, str] | None = None


class Constructor(yaml.constructor.SafeConstructor):
    """Gives a place to the errors that PyYAML raises without one, as for a date like 2026-13-01."""

    def construct_object(self, node: Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, LookupError, AttributeError):
            kind = node.tag.rpartition(":")[2]
            problem = f"this is not a valid {kind}"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None


class _Composer(yaml.CSafeLoader):
    """Counts the levels, since the compiled code would go on until its stack overflows."""

    depth = 0

    def descend_resolver(self, current_node: Node | None, current_index: object) -> None:
        if self.depth > MAX_DEPTH:
            raise RecursionError
        self.depth += 1

    def ascend_resolver(self) -> None:
        self.depth -= 1


@lru_cache(maxsize=2)
def nodes_of(text: str, name: str) -> Node | None:
    """The top node of a document, unless it is empty. Messages call its file `name`."""
    return _compose(text, name)


@lru_cache(maxsize=2)
def load(text: str, name: str) -> Loaded:
    """What a safe loader makes of a document."""
    # Loading flattens merge keys in place, so it gets nodes of its own.
    root = _compose(text, name)
    try:
        return Loaded(root and Constructor().construct_document(root))
    except yaml.MarkedYAMLError as error:
        position = error.problem_mark.index if error.problem_mark else 0
        return Loaded(None, (line_of(text, position), str(error.problem)))


def _compose(text: str, name: str) -> Node | None:
    # libyaml does not count a first BOM in its positions, so that must not be one of the text's.
    data = BOM + text.encode()
    try:
        root: Node | None = yaml.compose(data, _Composer)
    except RecursionError:
        raise too_deep(name) from None
    except yaml.YAMLError as error:
        if "nesting depth" in str(error):  # libyaml reads ahead, and has a limit of its own
            raise too_deep(name) from None
        if line := conflict_line(text):
            message = f"{name}, line {line}: this is an unresolved merge conflict."
            raise HubBoundError(message, RETRY) from None
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
            line = line_of(text, error.problem_mark.index)
            cause = ", ".join(filter(None, (error.context, error.problem)))
        else:
            line = data.count(b"\n", 0, getattr(error, "position", 0)) + 1
            cause = "it has a control character"
        message = f"{name}, line {line}: this is not valid YAML: {cause}."
        raise HubBoundError(message, RETRY) from None
    return root
