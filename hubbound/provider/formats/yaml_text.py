"""Edit the block mappings and lists of a YAML file by whole lines, at the parser's positions."""

import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from hubbound.errors import HubBoundError
from hubbound.provider.formats import lines
from hubbound.provider.formats.shared_file import MATCHERS
from hubbound.provider.formats.yaml_parsing import Constructor, nodes_of

KeyPath = tuple[str, ...]
_INDENT = 2
_BLOCK_STYLE = "write it in block style, with one key or item a line"
# After a key: the colon, then perhaps a value that holds nothing, then perhaps a comment.
_EMPTY = r"[ \t]*:((?:[ \t]+(?:~|null|Null|NULL|\[ *\]|\{ *\}))?)(?:[ \t]+#.*|[ \t]*)\r?$"


class Pair(NamedTuple):
    """One key of a mapping, with its value."""

    key: Node
    value: Node


class YamlText:
    """One YAML document."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.text = text
        self.root = nodes_of(text, name)

    def pair(self, path: KeyPath) -> Pair | None:
        """The key and the value at a path."""
        holder = self.root
        if path[:-1]:
            outer = self.pair(path[:-1])
            holder = outer.value if outer else None
        if not isinstance(holder, MappingNode):
            return None
        pairs = [Pair(key, value) for key, value in holder.value if key.value == path[-1]]
        if len(pairs) > 1:
            raise self._refusal(pairs[1].key, f'"{path[-1]}" is there twice', "merge the two")
        return pairs[0] if pairs else None

    def emptiness(self, path: KeyPath) -> str | None:
        """How a key's empty value is written after the colon. None if it is not empty."""
        found = self._empty_value(path)
        return found[1] if found else None

    def respell_empty(self, path: KeyPath, spelling: str) -> None:
        """Write an empty value in another way."""
        found = self._empty_value(path)
        assert found
        self._adopt(self.text[: found.start(1)] + spelling + self.text[found.end(1) :])

    def add_key(self, path: KeyPath) -> None:
        """Add a key without a value."""
        if path[:-1]:
            self._add_under(path[:-1], MappingNode, [f"{path[-1]}:"])
            return
        root = self.root
        if root is None or (root.tag.endswith(":null") and not root.value):
            places, indent = [len(self.text)], 0
        else:
            self._demand_block(root, MappingNode, "the file")
            first = root.value[0][0].start_mark
            places = [len(self.text), lines.line_start(self.text, first.index)]
            indent = first.column
        # At the end it could be past the document's, or change a last value that spans lines.
        before = self.outline()
        for place in places:
            text = lines.insert(self.text, place, [f"{' ' * indent}{path[-1]}:"])
            try:
                edited = YamlText(text, self.name)
            except HubBoundError:
                continue
            if edited.pair(path) and edited.outline(path[-1]) == before:
                self.text, self.root = edited.text, edited.root
                return
        raise self._refusal(root, "the document is laid out in an unusual way", _BLOCK_STYLE)

    def add_item(self, path: KeyPath, item: dict[str, Any]) -> None:
        """Put an item at the front of a list."""
        dumped = yaml.safe_dump([item], sort_keys=False, width=1 << 30)
        self._add_under(path, SequenceNode, dumped.splitlines())

    def remove_key(self, path: KeyPath) -> None:
        """Remove a key without a value."""
        pair = self.pair(path)
        assert pair
        self._remove_lines(pair.key.start_mark.index, [pair.key])

    def change_item(self, item: Node, values: dict[str, Any], own: Collection[str]) -> None:
        """Make an item say this. A key that goes, and is not `own`, becomes a comment."""
        self._demand_block(item, MappingNode, "HubBound's entry")
        self._refuse_added_lines(item, [key.value for key, _ in item.value])
        old = plain_values(item)
        indent = " " * item.start_mark.column
        added = [indent + _pair(key, values[key]) for key in values if key not in old]
        text = lines.insert(self.text, self._end_of(item), added) if added else self.text
        for key, value in reversed(item.value):
            start, end = key.start_mark.index, self._end_of(value)
            line = lines.line_start(text, start)
            if key.value in old and key.value in values:
                if old[key.value] != values[key.value]:
                    end = len(self.text[: value.end_mark.index].rstrip())
                    text = text[:start] + _pair(key.value, values[key.value]) + text[end:]
            elif key.value in old or key.value in MATCHERS:
                kept = [] if key.value in own else lines.as_comments(text[start:end])
                # The item's dash may stand before the key.
                head = text[line:start]
                kept = [head + comment for comment in kept[:1]] + kept[1:] or [head.rstrip()]
                text = lines.remove(text, line, end, list(filter(None, kept)))
        self._adopt(text)

    def remove_item(self, path: KeyPath, item: Node, own: Collection[str]) -> None:
        """Remove an item of a list, which must have only its `own` keys."""
        self._refuse_added_lines(item, own)
        for length in range(1, len(path)):
            self._block_at(path[:length], MappingNode)
        self._block_at(path, SequenceNode)
        dash = re.search(r"(?m)^[ \t]*-\s+\Z", self.text[: item.start_mark.index])
        self._demand_unshared(item, "HubBound's entry")
        if dash is None:
            raise self._refusal(item, "HubBound's entry is laid out oddly", "remove it by hand")
        self._remove_lines(dash.start(), list(_leaves(item)))

    def outline(self, without: str = "") -> list[object]:
        """What the document says, apart from one key at its top."""
        if not isinstance(self.root, MappingNode):
            return []
        seen: dict[int, int] = {}
        pairs = [Pair(key, value) for key, value in self.root.value]
        kept = [pair for pair in pairs if not without or pair.key.value != without]
        return [_outline(node, seen) for pair in kept for node in pair]

    def _end_of(self, node: Node) -> int:
        """Where the line after a node's last value begins."""
        *_, last = node, *_leaves(node)
        return lines.line_end(self.text, len(self.text[: last.end_mark.index].rstrip()))

    def _refuse_added_lines(self, item: Node, own: Collection[str]) -> None:
        """Without the item around it, an indented line would change another, or break the file."""
        seen = set()
        for key, value in item.value:
            # A line that is indented further continues the value above it.
            is_continued = isinstance(value, ScalarNode) and bool(re.match(r"\d+ ", value.value))
            if is_continued and value.end_mark.line > value.start_mark.line:
                line = value.end_mark.line + 1
            elif str(key.value) in seen or key.value not in own:
                line = key.start_mark.line + 1
            else:
                seen.add(str(key.value))
                continue
            raise HubBoundError(
                f"{self.name}, line {line}: this is inside HubBound's entry, and would be lost.",
                "move it to where it belongs, or delete it, then run the same command again.",
            )

    def _empty_value(self, path: KeyPath) -> re.Match[str] | None:
        pair = self.pair(path)
        if pair is None or (pair.value.value and not pair.value.tag.endswith(":null")):
            return None
        found = re.compile(_EMPTY, re.MULTILINE).match(self.text, pair.key.end_mark.index)
        if found is None or pair.value.end_mark.index > found.end():
            return None
        return found

    def _add_under(self, path: KeyPath, kind: type[Node], added: list[str]) -> None:
        pair = self.pair(path)
        assert pair
        key, value = pair
        self._block_at(path[:-1], MappingNode)
        indent = key.start_mark.column + _INDENT
        if self.emptiness(path) != "":
            self._block_at(path, kind)
            indent = value.start_mark.column
        place = lines.line_end(self.text, key.end_mark.index)
        self._adopt(lines.insert(self.text, place, [" " * indent + line for line in added]))

    def _remove_lines(self, first: int, leaves: list[Node]) -> None:
        start = position = lines.line_start(self.text, first)
        between = []
        for leaf in leaves:
            between.append(self.text[position : leaf.start_mark.index])
            position = leaf.end_mark.index
        end = lines.line_end(self.text, len(self.text[:position].rstrip()))
        between.append(self.text[position:end])
        comments = re.findall(r"#[^\r\n]*", "\n".join(between))
        self._adopt(lines.remove(self.text, start, end, comments))

    def _block_at(self, path: KeyPath, kind: type[Node]) -> None:
        if not path:
            self._demand_block(self.root, kind, "the file")
        elif pair := self.pair(path):
            self._demand_block(pair.value, kind, f'"{path[-1]}"')

    def _demand_block(self, node: Any, kind: type[Node], subject: str) -> None:
        self._demand_unshared(node, subject)
        if not isinstance(node, kind):
            shape = "a mapping" if kind is MappingNode else "a list"
            raise self._refusal(node, f"{subject} is not {shape}", "correct it")
        if node.flow_style:  # type: ignore[attr-defined]
            raise self._refusal(node, f"{subject} is in flow style", _BLOCK_STYLE)
        pairs = node.value if kind is MappingNode else []
        merges = [key for key, _ in pairs if key.value == "<<"]
        if merges:
            raise self._refusal(merges[0], f"{subject} has a merge key", "write its keys out")

    def _demand_unshared(self, node: Node, subject: str) -> None:
        """An alias is the node that it names, so that starts with its anchor."""
        if self.text.startswith(("&", "!"), node.start_mark.index):
            problem = f"{subject} has an anchor, an alias or a tag"
            raise self._refusal(node, problem, "write it out without one")

    def _adopt(self, text: str) -> None:
        try:
            self.root = nodes_of(text, self.name)
        except HubBoundError:
            raise self._refusal(self.root, "the layout is unusual", _BLOCK_STYLE) from None
        self.text = text

    def _refusal(self, node: Node | None, problem: str, fix: str) -> HubBoundError:
        position = node.start_mark.index if node else 0
        return lines.refusal(self.name, self.text, position, problem, fix)


def _pair(key: str, value: object) -> str:
    return yaml.safe_dump({key: value}, width=1 << 30).rstrip("\n")


def plain_values(node: Node) -> dict[str, Any]:
    """The members of a mapping that are texts, numbers or the like."""
    if not isinstance(node, MappingNode):
        return {}
    loader = Constructor()
    values = {}
    for key, value in node.value:
        if isinstance(key, ScalarNode) and isinstance(value, ScalarNode):
            try:
                values[key.value] = loader.construct_object(value)
            except yaml.YAMLError:
                values[key.value] = value.value
    return values


def _children(node: Node) -> list[Node]:
    if isinstance(node, MappingNode):
        return [part for pair in node.value for part in pair]
    return list(node.value)


def _leaves(node: Node) -> Iterator[Node]:
    """The parts of a node that a # inside of is no comment, in the order of the text."""
    if isinstance(node, ScalarNode) or node.flow_style:  # type: ignore[attr-defined]
        yield node
        return
    for child in _children(node):
        if child.start_mark.index >= node.start_mark.index and child is not node:  # no alias
            yield from _leaves(child)


def _outline(node: Node, seen: dict[int, int]) -> object:
    """An alias is given as a number, so that no file can make this grow or loop."""
    if id(node) in seen:
        return seen[id(node)]
    seen[id(node)] = len(seen)
    if isinstance(node, ScalarNode):
        return node.tag, node.value
    return node.tag, [_outline(child, seen) for child in _children(node)]
