"""Read the `*** Begin Patch` text with which some agents edit several files in one call."""

from __future__ import annotations

# Without their spaces, of which some agents take any number.
_HEADERS = {
    "***AddFile:": "add",
    "***UpdateFile:": "update",
    "***DeleteFile:": "delete",
    "***Moveto:": "move",
    "***MoveFile:": "move",
}


class Change:
    """What a patch does to one file."""

    def __init__(self, action: str, path: str) -> None:
        self.action = action
        self.path = path
        self.added: list[str] = []
        self.removed: list[str] = []


def read_patch(text: str) -> list[Change]:
    """Every file that a patch names, in order. A move names two."""
    changes: list[Change] = []
    # Not splitlines(): a form feed or U+2028 ends no line for the agent.
    for line in text.split("\n"):
        # The agent trims a header, so an indented one counts. In doubt, name the file.
        header, colon, path = line.strip().partition(":")
        action = _HEADERS.get("".join(header.split()) + colon)
        if action == "move" and "File" in header:
            changes += [Change(action, end.strip()) for end in path.split("->", 1)]
        elif action and path.strip():
            changes.append(Change(action, path.strip()))
        elif changes and line[:1] in ("+", "-"):
            lines = changes[-1].added if line[0] == "+" else changes[-1].removed
            lines.append(line[1:].rstrip("\r") + "\n")
    return changes
