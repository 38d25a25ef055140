"""One way in which an artifact is not as its table in a settings file says."""

from typing import NamedTuple

from hubbound.plan.drift import Drift
from hubbound.settings.file import SettingsFile
from hubbound.store.snapshot import State


class Breach(NamedTuple):
    """`key` is the one in the table that it is about."""

    name: str
    key: str
    detail: str
    #: Fetching what the table names would mend it.
    needs_fetch: bool = False
    #: The next step, where that is not `sync`.
    fix: str = ""
    #: What `sync` does about it, where that is not to install.
    change: str = ""

    def as_repair(self, file: SettingsFile, state: State) -> Drift:
        """It as it is reported once `sync` has mended it."""
        detail = self.change or self.detail.replace("is ", "was ", 1)
        return self._replace(detail=detail).as_drift(file, state)

    def as_drift(self, file: SettingsFile, state: State) -> Drift:
        """It as it is reported."""
        fix = f"run `hubbound sync{state.store.flag}`"
        if file.path != state.settings.path:
            fix = f"make {state.settings.name} agree with {file.name}, then {fix}"
        detail = f"{self.name} {self.detail}"
        if line := file.line_of(f"hooks.{self.name}.{self.key}"):
            detail += f" (line {line})"
        return Drift(file.name, "policy", detail, self.fix or fix)
