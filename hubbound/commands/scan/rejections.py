"""Ask the checks of an install whether an agent loads one of its own configs."""

from hubbound.commands.scan.entry import Source
from hubbound.commands.scan.events import fix_for_event
from hubbound.commands.scan.report import FoundProblem
from hubbound.files.jsontext import Document
from hubbound.files.text import read_bytes
from hubbound.provider.checks.strictness import rejection, side_effects
from hubbound.provider.editing import quirk_of
from hubbound.provider.formats.handlers import Handler

_UNKNOWN_EVENT = 'the unknown event "'


def rejection_of(
    source: Source, value: object, document: Document | None, handlers: list[Handler]
) -> FoundProblem | None:
    """Why the agent takes no hook at all from a file."""
    # Each config of Goose's is a plugin's.
    if not source.is_settings and source.adapter.quirk != "goose":
        return None
    if source.loaded.glob and not isinstance(value, dict):
        return None  # a glob came upon data of some other kind
    message = next(iter(_messages(source, document)), "")
    if not message:
        return None
    event = message.partition(_UNKNOWN_EVENT)[2].removesuffix('"')
    if event == "hooks":
        return source.problem("rejected", message, 'move the events out of "hooks", to the top')
    if event:
        return source.problem("unknown_event", message, fix_for_event(source.adapter, event))
    is_grouped = any(each.path != each.group_path for each in handlers)
    if is_grouped and source.adapter.config.layout == "flat" and "a handler without" in message:
        return source.problem("rejected", message, 'take each handler out of its inner "hooks"')
    return source.problem("rejected", message, "correct or remove that")


def _messages(source: Source, document: Document | None) -> list[str]:
    config = source.config
    if config.facts.format == "toml":
        from hubbound.provider.checks.toml_list import toml_findings

        return [each.message for each in toml_findings(config, read_bytes(source.path) or b"")]
    if document is None:
        return []
    quirk = quirk_of(source.adapter)
    findings = []
    if source.adapter.quirk == "openhands":
        config = list(quirk.shares(config, []))[-1].file
        findings = list(quirk.findings(config, document, document))
    if cause := rejection(config, document):
        return [f"{source.adapter.title} rejects the whole file: {cause}"]
    return [each.message for each in findings]


def side_effects_of(source: Source, document: Document) -> list[FoundProblem]:
    """The harm that an entry does to others although the agent loads its file."""
    findings = side_effects(source.config, document)
    return [source.problem("malformed", each.message, each.fix) for each in findings]
