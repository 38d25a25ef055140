"""Ask the checks of an install whether an agent loads one of its own configs."""

from hubbound.commands.scan.entry import Source
from hubbound.commands.scan.events import fix_for_event
from hubbound.commands.scan.report import FoundProblem, Kind
from hubbound.files.jsontext import Document
from hubbound.files.text import read_bytes
from hubbound.provider.checks.strictness import rejection, side_effects
from hubbound.provider.editing import quirk_of

_FIX = "correct or remove that"
_UNKNOWN_EVENT = 'the unknown event "'


def rejection_of(source: Source, value: object, document: Document | None) -> FoundProblem | None:
    """Why the agent takes no hook at all from a file."""
    if source.loaded.glob and not isinstance(value, dict):
        return None  # a glob came upon data of some other kind
    message = next(iter(_messages(source, document)), "")
    if not message:
        return None
    kind: Kind = "rejected"
    fix = _FIX
    if event := message.partition(_UNKNOWN_EVENT)[2].removesuffix('"'):
        kind = "unknown_event"
        fix = fix_for_event(source.adapter, event)
    return source.problem(kind, message, fix)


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
