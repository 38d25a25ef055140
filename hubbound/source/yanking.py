"""Find the release that the user wants to yank."""

from hubbound.errors import HubBoundError
from hubbound.registry.directory import Known
from hubbound.settings.model import DEFAULT
from hubbound.source.fetch import parse_requirement
from hubbound.source.lookup import Lookup


def name_and_version(given: str, version: str) -> tuple[str, str]:
    """Read `NAME VERSION` or `NAME==VERSION`."""
    name, constraint = parse_requirement(given) or ("", "")
    version = version or constraint.removeprefix("==")
    if not name or not version[:1].isdigit():
        hint = "write `hubbound yank NAME 1.2.0`."
        raise HubBoundError("yank needs a name and one version.", hint)
    return name, version


def registry_holding(names: Lookup, name: str, registry: str) -> Known:
    """The registry that the user named, or else the one that holds the artifact."""
    if not registry and (holders := names.holders(name)):
        return holders[0][0]
    known = names.directory.choose(registry or DEFAULT)
    names.require_index(known, name)
    return known
