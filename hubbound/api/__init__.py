"""HubBound as a library: one function for each command, returning plain results.

Nothing here prints. Failures raise `HubBoundError`. Every function takes an optional `Machine`,
which says where the home and the project are, and who answers questions.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hubbound.api.authoring import Created, Imported, Tested, import_hooks, init, run_cases
    from hubbound.api.diagnosing import doctor, log
    from hubbound.api.inspecting import (
        Listed,
        ProviderInfo,
        Shown,
        disable,
        enable,
        list_installed,
        providers,
        show,
    )
    from hubbound.api.installing import install
    from hubbound.api.publishing import Checked, Yanked, pack, publish, validate, yank
    from hubbound.api.registries import (
        Match,
        RegistryInfo,
        add_registry,
        list_registries,
        remove_registry,
        search,
    )
    from hubbound.api.results import ArtifactOutcome, Outcome
    from hubbound.api.syncing import sync
    from hubbound.api.uninstalling import uninstall
    from hubbound.api.upgrading import Outdated, outdated, upgrade
    from hubbound.authoring.cases import Case
    from hubbound.health.doctor import Report
    from hubbound.install.log import LogEntry

from hubbound.errors import HubBoundError, Problem
from hubbound.machine import Listener, Machine

__all__ = [
    "ArtifactOutcome",
    "Case",
    "Checked",
    "Created",
    "HubBoundError",
    "Imported",
    "Listed",
    "Listener",
    "LogEntry",
    "Machine",
    "Match",
    "Outcome",
    "Outdated",
    "Problem",
    "ProviderInfo",
    "RegistryInfo",
    "Report",
    "Shown",
    "Tested",
    "Yanked",
    "add_registry",
    "disable",
    "doctor",
    "enable",
    "import_hooks",
    "init",
    "install",
    "list_installed",
    "list_registries",
    "log",
    "outdated",
    "pack",
    "providers",
    "publish",
    "remove_registry",
    "run_cases",
    "search",
    "show",
    "sync",
    "uninstall",
    "upgrade",
    "validate",
    "yank",
]

# Loaded in this order until one has the name, so that an install pays for nothing else.
_MODULES = (
    "installing",
    "uninstalling",
    "syncing",
    "inspecting",
    "diagnosing",
    "upgrading",
    "publishing",
    "registries",
    "authoring",
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module in _MODULES if name in __all__ else ():
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
