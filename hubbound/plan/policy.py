"""Hold a store to a settings file: its own, or another such as a company's."""

from collections.abc import Iterator

from msgspec.structs import replace

from hubbound.artifact.archive import write_archive
from hubbound.artifact.options import in_force, shown
from hubbound.artifact.requires import fits
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.migrate.recognise import is_released_built_in
from hubbound.plan.options import as_listed
from hubbound.plan.providers import Adapters, listed_providers
from hubbound.plan.rules import deleted_rules, refuse_namesake
from hubbound.provider.finding import Finding, drifted
from hubbound.registry.directory import Known
from hubbound.registry.index import Index, Unreachable
from hubbound.registry.signing import is_signed
from hubbound.settings.file import SettingsFile
from hubbound.source.builtin import builtin_names, read_builtin
from hubbound.source.entries import Entries
from hubbound.store.receipt import Receipt, receipt_for
from hubbound.store.snapshot import MISSING, State

#: Finding a line means parsing the whole file, so only this many keys are given theirs.
_MAX_LINES = 50


class Policy:
    """Compares one store with one file. Only with `asks_registries` is the network used."""

    def __init__(
        self, state: State, adapters: Adapters, file: SettingsFile, asks_registries: bool
    ) -> None:
        self.state = state
        self.adapters = adapters
        self.file = file
        self.entries = Entries(file, state.sources)
        self.asks_registries = asks_registries
        self.notify = state.store.machine.listener.notify
        self._lines: dict[str, int] = {}

    def breaches(self) -> Iterator[Finding]:
        """All that differs. A damaged receipt is left out, since it is drift of its own."""
        installed = self.state.resolved()
        for name in self.file.hooks:
            listed_providers(self.state, self.adapters, name, self.file)  # refuses unknown ones
            refuse_namesake(self.state, self.file, name)
            if name in installed:
                yield from self._of_artifact(installed[name].receipt)
            elif self.state.damaged.get(name, MISSING) == MISSING or name in self.file.rules:
                yield self._wrong_code(name, "", "not installed")
        if self.file is self.state.settings:
            for name in deleted_rules(self.state):
                message = "is installed, but is no rule of this file"
                yield self._for_sync(name, "", message, "is no rule of this file, so it is removed")

    def _of_artifact(self, receipt: Receipt) -> list[Finding]:
        """The breaches of one artifact. Its settings matter only if its code is right."""
        return list(self._of_its_code(receipt)) or list(self._of_its_settings(receipt))

    def _of_its_code(self, receipt: Receipt) -> Iterator[Finding]:
        name = receipt.name
        source = receipt.source
        entry = self.file.hooks[name]
        is_other_file = self.file is not self.state.settings
        if name in self.file.rules:
            wanted_rule = receipt_for(self.entries.fetch(name, None), [])
            if (wanted_rule.digest, wanted_rule.content) != (receipt.digest, receipt.content):
                yield self._wrong_code(name, "", "not as its table says")
        elif not self.entries.is_from(name, source):
            actual, wanted = self.entries.both_sources(name, source)
            key = "source" if entry.source else "registry"
            yield self._wrong_code(name, key, f"from {actual}, not from {wanted}")
        elif not fits(receipt.version, entry.constraint):
            yield self._wrong_code(name, "version", f"{receipt.version}, not {entry.constraint}")
        elif source.kind == "builtin" and not _is_a_built_in(receipt):
            yield self._wrong_code(name, "", "no version of the built-in artifact of that name")
        elif is_other_file and source.kind in ("git", "url"):
            yield from self._at_its_source(receipt)
        elif registry := self.entries.registry_for(name, source):
            yield from self._in_registry(receipt, registry)

    def _at_its_source(self, receipt: Receipt) -> Iterator[Finding]:
        """Fetch the artifact again. For a file from outside, the receipt's word is not enough."""
        name = receipt.name
        try:
            fetched = self.state.sources.again(name, receipt.source, "", as_it_was=True)
        except Unreachable as error:
            self.notify(f"{error.message} Whether {name} is what its source has is not known.")
            return
        except HubBoundError:
            fetched = None
        if fetched is None or not receipt.is_of(fetched):
            message = f"is not what {receipt.source} has"
            yield self._breach(name, "source", message, fix=f"install {name} again from there")

    def _in_registry(self, receipt: Receipt, registry: Known) -> Iterator[Finding]:
        name = receipt.name
        version = receipt.version
        index = self._index(registry, name, version)
        release = index.release(version) if index else None
        if index and (release is None or release.sha256 != receipt.digest):
            yield self._wrong_code(name, "registry", f"not what {registry.label} has as {version}")
            return
        signatures = release.signatures if release else receipt.signatures
        if self._lacks_signature(receipt, signatures, registry):
            yield self._wrong_code(name, "registry", f"not signed as {registry.label} requires")
        elif release and release.yanked:
            fix = f"see what there is instead with `hubbound outdated{self.state.store.flag}`"
            yield self._breach(name, "version", f"{version} is {release.yank_note}", fix)
            yield from self._of_its_settings(receipt)

    def _lacks_signature(self, receipt: Receipt, signatures: list[str], registry: Known) -> bool:
        """Check the signature itself, since anyone can write a signer's name into a receipt."""
        if receipt.signer and not signatures and not self.asks_registries:
            return False  # a receipt need not hold its signatures, and then only the registry knows
        archive = write_archive(self.state.artifact_of(receipt))
        if sha256(archive) != receipt.digest:
            return False  # its files are drift
        return not is_signed(archive, signatures, registry.signer_sets)

    def _index(self, registry: Known, name: str, version: str) -> Index | None:
        if not self.asks_registries:
            return None
        try:
            return registry.index(name, [f"=={version}"])
        except HubBoundError as error:
            self.notify(f"{error.message} Whether {name} is yanked is not known.")
            return None

    def _of_its_settings(self, receipt: Receipt) -> Iterator[Finding]:
        wanted = as_listed(self.state, self.adapters, receipt, self.file)
        if set(wanted.providers) != set(receipt.providers):
            yield self._wrong_providers(receipt, wanted)
        if wanted.mode != receipt.mode:
            yield self._wrong_mode(receipt, wanted)
        if wanted.on_error != receipt.on_error:
            yield self._wrong_on_error(receipt, wanted)
        if wanted.exceptions != receipt.exceptions:
            yield self._wrong_exceptions(receipt, wanted)
        if wanted.order != receipt.order and self.file is self.state.settings:
            repair = "now runs in the order of the file"
            yield self._for_sync(receipt.name, "", "does not run in the order of the file", repair)
        yield from self._wrong_options(receipt, wanted)

    def _wrong_providers(self, receipt: Receipt, wanted: Receipt) -> Finding:
        old = ", ".join(receipt.providers)
        new = ", ".join(wanted.providers)
        message = f"is in {old}, but is listed for {new}"
        repair = f"is now in {new}, and was in {old}"
        return self._for_sync(receipt.name, "providers", message, repair)

    def _wrong_mode(self, receipt: Receipt, wanted: Receipt) -> Finding:
        message = f"is in {receipt.mode} mode, not in {wanted.mode} mode"
        repair = f"is now in {wanted.mode} mode"
        if wanted.mode == "observe":
            repair += ", so it blocks nothing"
        return self._for_sync(receipt.name, "mode", message, repair)

    def _wrong_on_error(self, receipt: Receipt, wanted: Receipt) -> Finding:
        old = _on_error_of(receipt)
        new = _on_error_of(wanted)
        return self._for_sync(receipt.name, "on_error", f"has {old}, not {new}", f"now has {new}")

    def _wrong_exceptions(self, receipt: Receipt, wanted: Receipt) -> Finding:
        old = shown(receipt.exceptions)
        new = shown(wanted.exceptions)
        message = f"has exceptions = {old}, not {new}"
        return self._for_sync(receipt.name, "exceptions", message, f"now has exceptions = {new}")

    def _wrong_options(self, receipt: Receipt, wanted: Receipt) -> Iterator[Finding]:
        actual = in_force(receipt.options, receipt.values)
        for key, value in in_force(receipt.options, wanted.values).items():
            if actual[key] == value:
                continue
            old = shown(actual[key])
            new = shown(value)
            message = f"has the option {key} = {old}, not {new}"
            repair = f"now has the option {key} = {new}, and had {old}"
            yield self._for_sync(receipt.name, f"options.{key}", message, repair)

    def _wrong_code(self, name: str, key: str, what_it_is: str) -> Finding:
        """A breach that `sync` mends by fetching what the table names."""
        repair = "is now as its table says" if name in self.file.rules else f"was {what_it_is}"
        breach = self._for_sync(name, key, f"is {what_it_is}", repair)
        return replace(breach, needs_fetch=True)

    def _for_sync(self, name: str, key: str, message: str, repair: str) -> Finding:
        """A breach that `sync` mends."""
        own_file = self.state.settings
        fix = self.state.store.run_sync
        if self.file.path != own_file.path:
            fix = f"make {own_file.name} agree with {self.file.name}, then {fix}"
        breach = self._breach(name, key, message, fix)
        return replace(breach, repair=self._sentence(name, key, repair))

    def _breach(self, name: str, key: str, message: str, fix: str) -> Finding:
        """A finding about one key in an artifact's table."""
        finding = drifted(self.file.name, "policy", self._sentence(name, key, message), fix)
        return replace(finding, artifact=name)

    def _sentence(self, name: str, key: str, text: str) -> str:
        if name in self.file.hooks and (line := self._line_of(name, key)):
            return f"{name} {text} (line {line})"
        return f"{name} {text}"

    def _line_of(self, name: str, key: str) -> int:
        dotted = f"{self.file.table_of(name)}.{key}"
        if dotted not in self._lines and len(self._lines) < _MAX_LINES:
            self._lines[dotted] = self.file.line_of(dotted)
        return self._lines.get(dotted, 0)


def _on_error_of(receipt: Receipt) -> str:
    return f"on_error = {receipt.on_error}" if receipt.on_error else "its author's on_error"


def _is_a_built_in(receipt: Receipt) -> bool:
    if is_released_built_in(receipt):
        return True
    return receipt.name in builtin_names() and receipt.has_digest_of(read_builtin(receipt.name))
