"""Hold a store to a settings file: its own, or another such as a company's."""

from collections.abc import Iterator

from hubbound.artifact.archive import write_archive
from hubbound.artifact.options import in_force, shown
from hubbound.artifact.requires import fits
from hubbound.errors import HubBoundError
from hubbound.files.text import sha256
from hubbound.migrate.released import releases
from hubbound.plan.breach import Breach
from hubbound.plan.goal import settled
from hubbound.plan.options import as_listed
from hubbound.plan.providers import Adapters, listed_providers
from hubbound.registry.directory import Known
from hubbound.registry.index import Index, Unreachable
from hubbound.registry.signing import is_signed
from hubbound.settings.file import SettingsFile
from hubbound.source.builtin import builtin_names, read_builtin
from hubbound.source.entries import Entries
from hubbound.store.receipt import Receipt
from hubbound.store.snapshot import MISSING, State


class Policy:
    """One file against one store. Only with `asks_registries` is the network used."""

    def __init__(
        self, state: State, adapters: Adapters, file: SettingsFile, asks_registries: bool
    ) -> None:
        self.state = state
        self.adapters = adapters
        self.file = file
        self.entries = Entries(file, state.sources)
        self.asks_registries = asks_registries

    def breaches(self) -> Iterator[Breach]:
        """All that differs. A damaged receipt is drift of its own."""
        installed = settled(self.state)
        for name in self.file.hooks:
            listed_providers(self.state, self.adapters, name, self.file)  # refuses unknown ones
            if name in installed:
                receipt = installed[name].receipt
                yield from list(self._of_its_code(receipt)) or self._of_its_settings(receipt)
            elif self.state.damaged.get(name, MISSING) == MISSING:
                yield Breach(name, "", "is not installed", needs_fetch=True)

    def _of_its_code(self, receipt: Receipt) -> Iterator[Breach]:
        name = receipt.name
        entry = self.file.hooks[name]
        if not self.entries.is_from(name, receipt.source):
            actual, wanted = self.entries.both_sources(name, receipt.source)
            key = "source" if entry.source else "registry"
            yield Breach(name, key, f"is from {actual}, not from {wanted}", True)
        elif not fits(receipt.version, entry.constraint):
            yield Breach(name, "version", f"is {receipt.version}, not {entry.constraint}", True)
        elif receipt.source.kind == "builtin" and not _is_a_built_in(receipt):
            yield Breach(name, "", "is no version of the built-in artifact of that name", True)
        elif self.file is not self.state.settings and receipt.source.kind in ("git", "url"):
            yield from self._at_its_source(receipt)
        elif known := self.entries.registry_for(name, receipt.source):
            yield from self._in_registry(receipt, known)

    def _at_its_source(self, receipt: Receipt) -> Iterator[Breach]:
        """Against a file from outside, the receipt's word for its source is not enough."""
        name = receipt.name
        try:
            found = self.state.sources.again(name, receipt.source, "", as_it_was=True)
        except Unreachable as error:
            notice = f"{error.message} Whether {name} is what its source has is not known."
            self.state.store.machine.listener.notify(notice)
            return
        except HubBoundError:
            found = None
        if found is None or not receipt.is_of(found):
            fix = f"install {name} again from there"
            yield Breach(name, "source", f"is not what {receipt.source} has", fix=fix)

    def _in_registry(self, receipt: Receipt, known: Known) -> Iterator[Breach]:
        """Anyone can write a signer's name into a receipt, so the signature itself is checked."""
        name = receipt.name
        index = self._index(known, name)
        release = index.release(receipt.version) if index else None
        if index and (release is None or release.sha256 != receipt.digest):
            yield Breach(
                name, "registry", f"is not what {known.label} has as {receipt.version}", True
            )
            return
        signatures = release.signatures if release else receipt.signatures
        # A receipt from 0.1.0 holds no signature, so only its registry can say.
        can_tell = self.asks_registries or signatures or not receipt.signer
        archive = write_archive(self.state.artifact_of(receipt))
        is_intact = sha256(archive) == receipt.digest  # otherwise its files are drift
        if can_tell and is_intact and not is_signed(archive, signatures, known.signer_sets):
            yield Breach(name, "registry", f"is not signed as {known.label} requires", True)
        elif release and release.yanked:
            fix = f"see what there is instead with `hubbound outdated{self.state.store.flag}`"
            yield Breach(name, "version", f"{receipt.version} is {release.yank_note}", False, fix)
            yield from self._of_its_settings(receipt)

    def _index(self, known: Known, name: str) -> Index | None:
        if not self.asks_registries:
            return None
        try:
            return known.index(name)
        except HubBoundError as error:
            notice = f"{error.message} Whether {name} is yanked is not known."
            self.state.store.machine.listener.notify(notice)
            return None

    def _of_its_settings(self, receipt: Receipt) -> Iterator[Breach]:
        name = receipt.name
        wanted = as_listed(self.state, self.adapters, receipt, self.file)
        if set(wanted.providers) != set(receipt.providers):
            old = ", ".join(receipt.providers)
            new = ", ".join(wanted.providers)
            change = f"is now in {new}, and was in {old}"
            yield Breach(name, "providers", f"is in {old}, not in {new}", change=change)
        if wanted.mode != receipt.mode:
            detail = f"is in {receipt.mode} mode, not in {wanted.mode} mode"
            change = f"is now in {wanted.mode} mode"
            if wanted.mode == "observe":
                change += ", so it blocks nothing"
            yield Breach(name, "mode", detail, change=change)
        if wanted.on_error != receipt.on_error:
            old, new = map(_on_error_of, (receipt, wanted))
            yield Breach(name, "on_error", f"has {old}, not {new}", change=f"now has {new}")
        actual = in_force(receipt.options, receipt.values)
        for key, value in in_force(receipt.options, wanted.values).items():
            if actual[key] != value:
                detail = f"has the option {key} = {shown(actual[key])}, not {shown(value)}"
                change = f"now has the option {key} = {shown(value)}, and had {shown(actual[key])}"
                yield Breach(name, f"options.{key}", detail, change=change)


def _on_error_of(receipt: Receipt) -> str:
    return f"on_error = {receipt.on_error}" if receipt.on_error else "its author's on_error"


def _is_a_built_in(receipt: Receipt) -> bool:
    name = receipt.name
    digests = [release.artifacts.get(name) for release in releases().values()]
    if name in builtin_names():
        digests.append(sha256(write_archive(read_builtin(name))))
    return receipt.digest in digests
