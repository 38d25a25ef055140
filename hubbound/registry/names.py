"""Look a name up: in the configured registries and the user's own, then among the built-ins."""

from msgspec.structs import replace

from hubbound.errors import HubBoundError, suggest
from hubbound.registry.builtin import builtin_names
from hubbound.registry.directory import Directory, Known
from hubbound.registry.index import Index
from hubbound.registry.origin import Fetched, Origin, is_path
from hubbound.registry.settings import BUILTIN, DEFAULT
from hubbound.registry.sources import Sources, fetch_builtin, fetched


class Names:
    """Resolves names for one command."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.directory = Directory(sources.machine)

    def fetch(self, name: str, constraint: str, registry: str, tied: Origin | None) -> Fetched:
        """The best release of a name. An installed artifact stays with its registry."""
        if registry == BUILTIN or (not registry and tied and tied.kind == "builtin"):
            return self._builtin(name, constraint)
        if registry or (tied and tied.kind == "registry"):
            known = (
                self.registry_of(tied) if tied and not registry else self.directory.choose(registry)
            )
            return self._release(known, self.require_index(known, name), constraint)
        if holders := self.holders(name):
            return self._release(*holders[0], constraint)
        if tied and not constraint and name not in builtin_names():
            return self.sources.again(name, tied, "")
        return self._builtin(name, constraint)

    def holders(self, name: str) -> list[tuple[Known, Index]]:
        """The one registry that holds a name, or none.

        One that cannot answer is an error: going on might install a namesake from elsewhere.
        """
        holders: list[tuple[Known, Index]] = []
        for known in self.directory.all:
            try:
                index = known.index(name)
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

    def registry_of(self, origin: Origin) -> Known:
        """The registry that a receipt names. Its location decides, so no token is lured away."""
        if origin.location:
            return self.directory.at(self.sources.restored(origin.location), origin.registry)
        known = self.directory.named(origin.registry)
        if known is None:
            raise HubBoundError(
                f"the registry {origin.registry} is not set up on this machine.",
                f"add it with `hubbound registry add {origin.registry} LOCATION`.",
            )
        return known

    def require_index(self, known: Known, name: str) -> Index:
        """An artifact's index in one registry."""
        index = known.index(name)
        if index is None:
            status = " (HTTP 404)" if known.kind in ("http", "oci") else ""
            message = f"{name} was not found in the registry {known.label}{status}."
            hint = "check the name with `hubbound search`."
            if known.name == DEFAULT:
                hint += f" Each user has their own {DEFAULT}: a team needs a shared registry."
            raise HubBoundError(message, hint)
        return index

    def _release(self, known: Known, index: Index, constraint: str) -> Fetched:
        from hubbound.registry.resolver import fetch_release, require_release

        release = require_release(known, index, constraint)
        artifact, signers = fetch_release(known, index.name, release)
        # A named folder is at another path on each teammate's machine.
        location = (
            "" if known.name and is_path(known.location) else self.sources.portable(known.location)
        )
        found = fetched(artifact, Origin("registry", location, known.name))
        warnings = [f"{release.version} is yanked"] if release.yanked else []
        return replace(
            found,
            constraint=constraint,
            signers=signers,
            is_vouched=bool(known.signers),
            is_remote=known.is_remote,
            warnings=warnings,
        )

    def _builtin(self, name: str, constraint: str) -> Fetched:
        found = fetch_builtin(name)
        if found is None:
            close = suggest(name, builtin_names())
            hint = close if close.endswith("?") else "see what there is with `hubbound search`."
            asked = ", ".join(known.label for known in self.directory.all)
            raise HubBoundError(
                f"{name} was not found as a folder, as a built-in, or in a registry ({asked}).",
                hint,
            )
        version = found.artifact.manifest.version
        if constraint:
            from hubbound.registry.resolver import parse_constraint

            if not parse_constraint(constraint).contains(version):
                message = f"the built-in {name} is {version}, which does not match {constraint}."
                raise HubBoundError(message, "loosen the constraint.")
        return replace(found, constraint=constraint)
