"""A rule of a settings file as an artifact, which has no files."""

from hubbound.artifact.manifest import Manifest
from hubbound.artifact.model import Artifact
from hubbound.artifact.rule import NO_VERSION, Rule, plain_rule
from hubbound.registry.origin import Origin
from hubbound.source.origin import Fetched, fetched


def fetched_rule(name: str, rule: Rule) -> Fetched:
    """The rule has been checked with its file."""
    manifest = Manifest(name, NO_VERSION, rules={name: plain_rule(rule)})
    return fetched(Artifact(manifest, {}), Origin("rule"))
