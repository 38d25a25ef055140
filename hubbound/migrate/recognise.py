"""Tell what an earlier release wrote from what somebody has altered."""

from collections.abc import Iterator

from msgspec.structs import replace

from hubbound import __version__
from hubbound.artifact.manifest import Hook
from hubbound.files.text import fingerprint, read_bytes
from hubbound.migrate import old_runtime
from hubbound.migrate.released import releases
from hubbound.provider.adapter import Adapter, Tool
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.editing import format_of
from hubbound.provider.registration import Registration, wanted_registrations
from hubbound.runtime.contract import MANAGED
from hubbound.store.added import code_in
from hubbound.store.other_tools import ESLINT_FILE
from hubbound.store.receipt import Receipt
from hubbound.store.routes import table_path
from hubbound.store.runtime_files import known_files
from hubbound.store.snapshot import State
from hubbound.store.store import PENDING


def intact_release(state: State) -> str:
    """The earlier version whose runtime the store has, just as that release wrote it, if any."""
    if state.record is None or state.record.runtime == __version__:
        return ""
    version = state.record.runtime
    written = _files_of(state, version)
    if not written:
        return ""
    # The releases were pinned on Linux, without JavaScript. These two files depend on that.
    for path, data in known_files(state.store.rules).items():
        if path in (MANAGED, ESLINT_FILE) and state.file(path):
            written[path] = fingerprint(path, data)
    for path, digest in written.items():
        if _fingerprint_of(state, path) != digest:
            return ""
    return version


def has_only_modules_of(state: State, version: str) -> bool:
    """Whether a release wrote every module that its launcher could load from the store."""
    written = _files_of(state, version)
    for folder in old_runtime.FOLDERS:
        if any(path not in written for path in code_in(state, folder)):
            return False
    return True


def is_released_file(state: State, path: str) -> bool:
    """Whether a file of the runtime is as an earlier release wrote it, or as a move left it."""
    if state.data(path) == old_runtime.BRIDGE:
        return True
    digest = _fingerprint_of(state, path)
    original = path.removeprefix(f"{PENDING}/")
    return any(_files_of(state, version).get(original) == digest for version in releases())


def is_released_built_in(receipt: Receipt) -> bool:
    """Whether an earlier release came with this very artifact."""
    digests = [release.artifacts.get(receipt.name) for release in releases().values()]
    return receipt.digest in digests


def releases_of_table(state: State, provider: str) -> list[str]:
    """The earlier releases that wrote a provider's table as it is in the store."""
    digest = _fingerprint_of(state, table_path(provider))
    versions = []
    for version, release in releases().items():
        released = release.providers.get(provider)
        if released and released.table == digest:
            versions.append(version)
    return versions


def released_entries(state: State, file: ConfigFile, hooks: list[Hook]) -> list[Registration]:
    """The entries in a config, if they are just what 0.1.0 wrote for these hooks."""
    data = read_bytes(state.store.real(file.path))
    present = format_of(file).registered(file, data)
    for adapter in _adapters_in_0_1(file.adapter):
        entries = wanted_registrations(adapter, file.launcher.plain, hooks, only_known_tools=True)
        if len(entries) == len(present) and all(entry in present for entry in entries):
            return entries
    return []


def _adapters_in_0_1(adapter: Adapter) -> Iterator[Adapter]:
    """The adapters that 0.1.0 may have used: the user's own, or the one that it came with."""
    yield adapter
    released = releases()["0.1.0"].providers.get(adapter.name)
    if released:
        events = {
            trigger: event
            for trigger, event in adapter.events.items()
            if trigger in released.triggers
        }
        tools = {name: Tool(kind) for name, kind in released.tools.items()}
        yield replace(adapter, events=events, tools=tools)


def _files_of(state: State, version: str) -> dict[str, str]:
    """The fingerprints of the runtime that a release wrote in the store's scope."""
    release = releases().get(version)
    if release is None:
        return {}
    return dict(release.files.get(state.store.scope, {}))


def _fingerprint_of(state: State, path: str) -> str:
    return fingerprint(path, state.data(path) or b"")
