"""One config's handlers, and the agent that its words are for."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hubbound.files.jsontext import Document
from hubbound.files.values import table_at
from hubbound.importing.scripts import Roots
from hubbound.provider.adapter import Adapter
from hubbound.provider.formats.handlers import Handler, handlers
from hubbound.provider.plugin_manifest import Plugin
from hubbound.runtime.imported.claude import EVENTS

# Settings that Codex and Gemini keep among the events.
_NO_EVENTS = ("state", "enabled", "disabled", "notifications")
_HANDLERS_KEYS = {"command", "bash", "powershell", "exec", "prompt", "url"}


class AgentConfig(NamedTuple):
    """Some hooks as one agent reads them."""

    adapter: Adapter
    document: Document
    roots: Roots
    #: The variables with which git is asked about its files.
    env: Mapping[str, str]
    plugin: Plugin | None = None
    #: For a file whose hooks cannot be imported at all: its events, and the reason.
    unread: tuple[str, str] | None = None

    @property
    def has_handlers(self) -> bool:
        """Whether any handler can be read from it."""
        return any(self.handlers())

    def handlers(self) -> Iterator[Handler]:
        """Its handlers. It has none if its hooks are one list, which `unreadable_events` says."""
        if isinstance(self.document.get(("hooks",)), list):
            return iter(())
        return _handlers_in(self.document)

    def unreadable_events(self) -> Iterator[tuple[str, str]]:
        """The events that `handlers` passes over in whole or in part, each with the reason."""
        if self.unread:
            yield self.unread
        events = self.document.get(("hooks",))
        if isinstance(events, list) and events:
            yield "hooks", "import reads hooks that stand under their event, and this is one list"
        if not isinstance(events, dict):
            return
        for event, groups in events.items():
            if event in _NO_EVENTS or not groups:
                continue
            if not isinstance(groups, list) or not all(isinstance(each, dict) for each in groups):
                yield event, "it is not a list of handlers, as the agent expects"


def is_camel_case(event: str) -> bool:
    """Whether an event is spelt as Cursor and Copilot spell their own, like `preToolUse`."""
    return event[:1].islower()


def _handlers_in(document: Document) -> Iterator[Handler]:
    """The handlers of a config, whose events are under `hooks`, or else at the top."""
    if isinstance(document.get(("hooks",)), dict):
        return handlers(document, ("hooks",))
    # At the top, other settings may be lists of objects too.
    return (each for each in handlers(document, ()) if each.value.keys() & _HANDLERS_KEYS)


def provider_by_content(document: Document) -> str:
    """The one agent that a config's words can be for, or nothing."""
    found = list(_handlers_in(document))
    events = {handler.event for handler in found}
    keys = {key for handler in found for key in handler.value}
    if keys & {"bash", "timeoutSec"} or events & {"userPromptSubmitted", "agentStop"}:
        return "copilot"
    if events & {"pre_tool_use", "post_tool_use", "user_prompt_submit", "session_start"}:
        return "openhands"
    if events and all(map(is_camel_case, events)):
        return "cursor"
    if events & {"BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent"}:
        return "gemini"
    if document.get(("enable_command_hooks",)) is not None:
        return "xbot"
    if document.get(("hooks", 0, "action")) or document.get(("then",)):
        return "kiro"
    named = (each for name in table_at(document.value) for each in handlers(document, (name,)))
    if not found and any(each.event in EVENTS.values() for each in named):
        return "antigravity"
    return ""
