"""Look a name up: in the configured registries and the user's own, then among the built-ins."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from hubbound.errors import HubBoundError, closest
from hubbound.machine import Machine
from hubbound.registry.directory import Directory, Known, is_same_place
from hubbound.registry.index import Concealed, Index
from hubbound.registry.locations import is_path
from hubbound.registry.origin import Origin
from hubbound.settings.file import SettingsFile
from hubbound.settings.model import BUILTIN, DEFAULT
from hubbound.settings.shares import refuse_untrusted_share
from hubbound.source.builtin import builtin_names, read_builtin
from hubbound.source.origin import Fetched, fetched, portable, restored


class Lookup:
    """Resolves names for one command."""

    def __init__(self, machine: Machine, base: Path | None, team: SettingsFile | None) -> None:
        self.base = base
        self.directory = Directory(machine, team)

    def fetch(
        self, name: str, constraint: str, registry: str, tied: Origin | None
    ) -> Fetched | None:
        """The best release of a name, if any. An installed artifact stays with its registry."""
        if registry == BUILTIN or (not registry and tied and tied.kind == "builtin"):
            return self._builtin(name, constraint)
        if registry:
            known = self.directory.choose(registry)
        elif tied and tied.kind == "registry":
            known = self.registry_of(tied)
        elif holders := self.holders(name, constraint):
            return self.release(*holders[0], constraint)
        else:
            return self._builtin(name, constraint)
        return self.release(known, self.require_index(known, name, constraint), constraint)

    def not_found(self, name: str) -> HubBoundError:
        """The error for a name that nothing holds."""
        hint = "see what there is with `hubbound search`."
        if close := closest(name, builtin_names()):
            hint = f"did you mean {close}?"
        asked = ", ".join(known.label for known in self.directory.all)
        message = f"{name} was not found as a folder, as a built-in, or in a registry ({asked})."
        return HubBoundError(message, hint)

    def holders(self, name: str, *constraints: str) -> list[tuple[Known, Index]]:
        """The one registry that holds a name, or none.

        One that cannot answer is an error: going on might install a namesake from elsewhere.
        """
        holders: list[tuple[Known, Index]] = []
        for known in self.directory.all:
            try:
                index = self._index_if_held(known, name, constraints)
            except HubBoundError as error:
                if name in builtin_names():
                    error.hint += f" For the built-in {name}, add --registry {BUILTIN}."
                raise
            if index and all(known.location != other.location for other, _ in holders):
                holders.append((known, index))
        if len(holders) > 1:
            labels = [known.label for known, _ in holders]
            raise HubBoundError(
                f"{name} is in more than one registry: {' and '.join(labels)}.",
                f"choose one, as in --registry {labels[0]}.",
            )
        return holders

    def _index_if_held(self, known: Known, name: str, constraints: Sequence[str]) -> Index | None:
        try:
            return known.index(name, constraints)
        except Concealed as error:
            if known.last_known(name).was_held:
                raise
            notice = f"{error.message} Going on as if {known.label} had no {name}."
            self.directory.machine.listener.notify(notice)
            return None

    def registry_of(self, origin: Origin) -> Known:
        """The registry that a receipt names. Its location decides, so no token is lured away."""
        if self.base:
            refuse_untrusted_share(origin.location, self.directory.machine)
        location = origin.location and restored(origin.location, self.base)
        shared = self.directory.shared.get(origin.registry)
        if shared and (not location or is_same_place(shared.location, location)):
            return shared
        if location:
            return self.directory.for_team(self.directory.at(location, origin.registry))
        known = self.directory.named(origin.registry)
        if known is None:
            raise HubBoundError(
                f"the registry {origin.registry} is not set up on this machine.",
                f"add it with `hubbound registry add {origin.registry} LOCATION`.",
            )
        return known

    def require_index(self, known: Known, name: str, *constraints: str) -> Index:
        """An artifact's index in one registry, with the best release for each constraint."""
        index = known.index(name, constraints)
        if index is None:
            status = " (HTTP 404)" if known.kind in ("http", "oci") else ""
            message = f"{name} was not found in the registry {known.label}{status}."
            hint = "check the name with `hubbound search`."
            if known.name == DEFAULT:
                hint += f" Each user has their own {DEFAULT}: a team needs a shared registry."
            raise HubBoundError(message, hint)
        return index

    def release(self, known: Known, index: Index, constraint: str) -> Fetched:
        """The best release in an index, checked against the signers."""
        from hubbound.registry.fetching import fetch_release
        from hubbound.registry.resolver import require_release
        from hubbound.registry.signing import MAX_SIGNATURES

        known = self.directory.for_team(known)
        release = require_release(index, constraint, known.label)
        artifact, signers, unchecked = fetch_release(known, index.name, release)
        # A named folder is at another path on each teammate's machine.
        location = ""
        place = known.location
        if known.name in self.directory.shared:
            place = place.removeprefix("git+").removeprefix("file://")
        if not (known.name and is_path(place)):
            location = portable(known.location, self.base)
        found = fetched(artifact, Origin("registry", location, known.name))
        warnings = [f"{release.version} is {release.yank_note}"] if release.yanked else []
        return replace(
            found,
            constraint=constraint,
            signers=signers,
            unchecked=unchecked,
            signatures=release.signatures[:MAX_SIGNATURES],
            is_vouched=bool(known.signers),
            is_remote=known.is_remote,
            warnings=found.warnings + warnings,
        )

    def _builtin(self, name: str, constraint: str) -> Fetched | None:
        if name not in builtin_names():
            return None
        found = fetched(read_builtin(name), Origin("builtin"))
        version = found.artifact.manifest.version
        if constraint:
            from hubbound.registry.resolver import parse_constraint

            if not parse_constraint(constraint).contains(version):
                message = f"the built-in {name} is {version}, which does not match {constraint}."
                raise HubBoundError(message, "loosen the constraint.")
        return replace(found, constraint=constraint)
