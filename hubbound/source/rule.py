"""A rule of a settings file as an artifact, which has no files."""

from msgspec.structs import replace

from hubbound.artifact.manifest import Manifest
from hubbound.artifact.model import Artifact
from hubbound.artifact.rule import NO_VERSION, Rule, plain_rule
from hubbound.registry.origin import Origin
from hubbound.runtime.rules.lines import FILES
from hubbound.source.origin import Fetched, fetched

_TOO_EARLY = (
    "its command sees each file before the change; to check what is written, "
    'give it on = "post_action"'
)


def fetched_rule(name: str, rule: Rule) -> Fetched:
    """The rule has been checked with its file."""
    manifest = Manifest(name, NO_VERSION, rules={name: plain_rule(rule)})
    found = fetched(Artifact(manifest, {}), Origin("rule"))
    is_a_check = any(FILES in line for line in rule.run) and not rule.command and not rule.tools
    return (
        replace(found, warnings=[_TOO_EARLY]) if is_a_check and rule.on == "pre_action" else found
    )
