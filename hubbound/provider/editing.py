"""Choose the code that edits a config: its format with its checks, and its provider's quirk.

Each is imported only when an adapter names it, so that no agent slows the commands for another.
"""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from msgspec.structs import replace

from hubbound.errors import HubBoundError
from hubbound.files.text import read_bytes
from hubbound.provider.adapter import Adapter
from hubbound.provider.config_file import ConfigFile, Share
from hubbound.provider.finding import Finding
from hubbound.provider.formats.protocol import SHIM_SUFFIX, ConfigFormat, Mark, Rewritten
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


class CheckedFormat:
    """A `ConfigFormat` whose rewrites also say whether the agent will run what they wrote."""

    def __init__(self, form: ConfigFormat) -> None:
        self._form = form

    def shares(self, file: ConfigFile, wanted: list[Registration]) -> Iterator[Share]:
        return self._form.shares(file, wanted)

    def origin(self, file: ConfigFile, share: Path) -> Path:
        return self._form.origin(file, share)

    def may_hold_ours(self, data: bytes) -> bool:
        return self._form.may_hold_ours(data)

    def registered(self, file: ConfigFile, data: bytes | None) -> list[Registration]:
        return self._form.registered(file, data)

    def rewrite(
        self,
        file: ConfigFile,
        data: bytes | None,
        wanted: Sequence[Registration],
        marks: Sequence[Mark],
        guess: bool,
    ) -> Rewritten:
        rewritten = self._form.rewrite(file, data, wanted, marks, guess)
        findings = _findings(file, data or b"", rewritten.data or b"", has_entries=bool(wanted))
        return replace(rewritten, findings=findings)


def format_of(config_file: ConfigFile) -> ConfigFormat:
    """The format that the adapter names, with its checks."""
    named = _class(f"formats.{FORMATS[config_file.facts.format]}")
    return CheckedFormat(named(quirk_of(config_file.adapter)))


def _findings(file: ConfigFile, before: bytes, after: bytes, has_entries: bool) -> list[Finding]:
    """What the checks of a file's format say about a change to it."""
    form = file.facts.format
    if form == "json" or (form == "plugin" and file.path.suffix != SHIM_SUFFIX):
        from hubbound.provider.checks.json_file import json_findings

        return json_findings(file, quirk_of(file.adapter), before, after)
    if form == "toml" and has_entries:
        from hubbound.provider.checks.toml_list import toml_findings

        return toml_findings(file, after)
    if form == "yaml" and has_entries:
        from hubbound.provider.checks.yaml_file import yaml_findings

        return yaml_findings(file, after)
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
