"""HubBound as a library: one function for each command, returning plain results.

Nothing here prints. Failures raise `HubBoundError`. Every function takes an optional `Machine`,
which says where the home and the project are, and who answers questions.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hubbound.api.authoring import Created, Imported, Tested, import_hooks, init, run_cases
    from hubbound.api.configuring import config
    from hubbound.api.diagnosing import doctor, log, log_summary
    from hubbound.api.exporting import Exported, export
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
    from hubbound.api.trusting import Trusted, trust
    from hubbound.api.uninstalling import uninstall
    from hubbound.api.upgrading import Outdated, outdated, upgrade
    from hubbound.artifact.manifest import Exact, Hook, Manifest, Mode, Option, When
    from hubbound.authoring.cases import Case
    from hubbound.authoring.importing import Left
    from hubbound.authoring.trial import Result
    from hubbound.health.doctor import Diagnosis, Fired, Probed, Report
    from hubbound.install.configuring import Configured, Setting
    from hubbound.install.drift import Drift
    from hubbound.provider.adapter import Event, Evidence, Scope, Sign
    from hubbound.provider.status import Status
    from hubbound.registry.origin import Origin
    from hubbound.store.log import LogEntry
    from hubbound.store.summary import Summary, Tally

from hubbound.errors import HubBoundError, Problem
from hubbound.machine import Listener, Machine

__all__ = [
    "ArtifactOutcome",
    "Case",
    "Checked",
    "Configured",
    "Created",
    "Diagnosis",
    "Drift",
    "Event",
    "Evidence",
    "Exact",
    "Exported",
    "Fired",
    "Hook",
    "HubBoundError",
    "Imported",
    "Left",
    "Listed",
    "Listener",
    "LogEntry",
    "Machine",
    "Manifest",
    "Match",
    "Mode",
    "Option",
    "Origin",
    "Outcome",
    "Outdated",
    "Probed",
    "Problem",
    "ProviderInfo",
    "RegistryInfo",
    "Report",
    "Result",
    "Scope",
    "Setting",
    "Shown",
    "Sign",
    "Status",
    "Summary",
    "Tally",
    "Tested",
    "Trusted",
    "When",
    "Yanked",
    "add_registry",
    "config",
    "disable",
    "doctor",
    "enable",
    "export",
    "import_hooks",
    "init",
    "install",
    "list_installed",
    "list_registries",
    "log",
    "log_summary",
    "outdated",
    "pack",
    "providers",
    "publish",
    "remove_registry",
    "run_cases",
    "search",
    "show",
    "sync",
    "trust",
    "uninstall",
    "upgrade",
    "validate",
    "yank",
]

# Each module is loaded when one of its names is first used, so an install pays for nothing else.
_NAMES = {
    "api.authoring": "Created Imported Tested import_hooks init run_cases",
    "api.configuring": "config",
    "api.diagnosing": "doctor log log_summary",
    "api.exporting": "Exported export",
    "api.inspecting": "Listed ProviderInfo Shown disable enable list_installed providers show",
    "api.installing": "install",
    "api.publishing": "Checked Yanked pack publish validate yank",
    "api.registries": "Match RegistryInfo add_registry list_registries remove_registry search",
    "api.syncing": "sync",
    "api.trusting": "Trusted trust",
    "api.uninstalling": "uninstall",
    "api.upgrading": "Outdated outdated upgrade",
    "artifact.manifest": "Exact Hook Manifest Mode Option When",
    "authoring.cases": "Case",
    "authoring.importing": "Left",
    "authoring.trial": "Result",
    "health.doctor": "Diagnosis Fired Probed Report",
    "store.log": "LogEntry",
    "store.summary": "Summary Tally",
    "install.configuring": "Configured Setting",
    "install.drift": "Drift",
    "install.outcome": "ArtifactOutcome Outcome",
    "provider.adapter": "Event Evidence Scope Sign",
    "provider.status": "Status",
    "registry.origin": "Origin",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"hubbound.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULES})
