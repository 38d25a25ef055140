"""Choose the code that edits a config: its format with its checks, and its provider's quirk.

Each is imported only when an adapter names it, so that no agent slows the commands for another.
"""

from collections.abc import Sequence
from importlib import import_module

from msgspec.structs import replace

from hubbound.errors import HubBoundError
from hubbound.files.text import read_bytes
from hubbound.provider.adapter import Adapter
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding
from hubbound.provider.formats.protocol import ConfigFormat, Mark, Rewritten
from hubbound.provider.formats.quirk import Quirk
from hubbound.provider.registration import Registration

FORMATS = {
    "json": "jsonc.Jsonc",
    "toml": "toml_list.TomlList",
    "yaml": "yaml_file.YamlFile",
    "plugin": "plugin.Plugin",
    "scripts": "scripts.Scripts",
}
QUIRKS = {
    "": "formats.quirk.Quirk",
    "codex": "quirks.codex.Codex",
    "droid": "quirks.droid.Droid",
    "goose": "quirks.goose.Goose",
    "grok": "quirks.trust.Grok",
    "hermes": "quirks.hermes.Hermes",
    "openhands": "quirks.openhands.OpenHands",
    "pi": "quirks.trust.Pi",
    "vibe": "quirks.trust.Vibe",
    "xbot": "quirks.xbot.Xbot",
}
_LANGUAGES = {".toml": "toml", ".yaml": "yaml", ".yml": "yaml"}


def format_of(config_file: ConfigFile) -> ConfigFormat:
    """The format that the adapter names."""
    named = _class(f"formats.{FORMATS[config_file.facts.format]}")
    made: ConfigFormat = named(quirk_of(config_file.adapter))
    return made


def rewrite_and_check(
    file: ConfigFile,
    data: bytes | None,
    wanted: Sequence[Registration],
    marks: Sequence[Mark],
    guess: bool,
) -> Rewritten:
    """Rewrite a config, and say whether the agent will run what it then holds."""
    rewritten = format_of(file).rewrite(file, data, wanted, marks, guess)
    return replace(rewritten, findings=_findings(file, rewritten, has_entries=bool(wanted)))


def _findings(file: ConfigFile, rewritten: Rewritten, has_entries: bool) -> list[Finding]:
    if rewritten.documents:
        from hubbound.provider.checks.json_file import json_findings

        before, after = rewritten.documents
        return json_findings(file, quirk_of(file.adapter), before, after)
    if file.facts.format == "toml" and has_entries:
        from hubbound.provider.checks.toml_list import toml_findings

        return toml_findings(file, rewritten.data or b"")
    if file.facts.format == "yaml" and has_entries:
        from hubbound.provider.checks.yaml_file import yaml_findings

        return yaml_findings(file, rewritten.data or b"")
    return []


def quirk_of(adapter: Adapter) -> Quirk:
    """The code that an adapter names."""
    made: Quirk = _class(QUIRKS[adapter.quirk])()
    return made


def _class(name: str) -> type:
    module, _, member = name.rpartition(".")
    found: type = getattr(import_module(f"hubbound.provider.{module}"), member)
    return found


def registered_in(config_file: ConfigFile) -> list[Registration]:
    """HubBound's entries on disk, in all the files that a config is spread over."""
    form = format_of(config_file)
    entries = []
    for file, _ in form.shares(config_file, []):
        entries += form.registered(file, read_bytes(file.path))
    return entries


def refuse_wrong_format(config_file: ConfigFile) -> None:
    """Refuse to put JSON into a file whose name says that it holds something else."""
    language = _LANGUAGES.get(config_file.path.suffix.lower())
    if language and config_file.facts.format == "json":
        raise HubBoundError(
            f"{config_file.name} is a {language.upper()} file, and its adapter takes it for JSON.",
            f'set format = "{language}" for that scope in the adapter of '
            f"{config_file.adapter.name}, or leave it out.",
        )
