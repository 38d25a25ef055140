"""What an import says about a handler: how its hook differs, or why it has none."""

import msgspec


class Untranslatable(Exception):
    """Why a handler cannot become a hook."""


class Remarks(msgspec.Struct):
    """How a hook differs from the handler that it was made from."""

    #: What it no longer does, even in its own agent.
    losses: list[str] = []
    #: What is worth knowing, and leaves it whole in its own agent.
    notes: list[str] = []
