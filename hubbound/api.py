"""HubBound as a library: one function for each command, returning plain results.

Nothing here prints. Failures raise `HubBoundError`. Every function takes an optional `Machine`,
which says where the home and the project are, and who answers questions.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from hubbound.errors import HubBoundError
from hubbound.machine import Listener, Machine

if TYPE_CHECKING:
    from hubbound.commands.allow import allow
    from hubbound.commands.config import config
    from hubbound.commands.disable import disable, enable
    from hubbound.commands.doctor.command import doctor
    from hubbound.commands.export import export
    from hubbound.commands.import_hooks import import_hooks
    from hubbound.commands.init.command import init
    from hubbound.commands.install.command import install
    from hubbound.commands.list_installed import list_installed
    from hubbound.commands.log import log, log_summary
    from hubbound.commands.providers import providers
    from hubbound.commands.publish import pack, publish, validate
    from hubbound.commands.registry import add_registry, list_registries, remove_registry
    from hubbound.commands.replay.command import replay
    from hubbound.commands.rule import rule
    from hubbound.commands.search import search
    from hubbound.commands.show import show
    from hubbound.commands.sync.command import sync
    from hubbound.commands.test.cases import Case
    from hubbound.commands.test.command import run_cases
    from hubbound.commands.trust import trust
    from hubbound.commands.uninstall import uninstall
    from hubbound.commands.upgrade import outdated, upgrade
    from hubbound.commands.yank import yank

__all__ = [
    "Case",
    "HubBoundError",
    "Listener",
    "Machine",
    "add_registry",
    "allow",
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
    "replay",
    "rule",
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

# Each module is loaded when one of its names is first used, so a command pays for no other.
_MODULES = {
    "Case": "test.cases",
    "add_registry": "registry",
    "allow": "allow",
    "config": "config",
    "disable": "disable",
    "doctor": "doctor.command",
    "enable": "disable",
    "export": "export",
    "import_hooks": "import_hooks",
    "init": "init.command",
    "install": "install.command",
    "list_installed": "list_installed",
    "list_registries": "registry",
    "log": "log",
    "log_summary": "log",
    "outdated": "upgrade",
    "pack": "publish",
    "providers": "providers",
    "publish": "publish",
    "remove_registry": "registry",
    "replay": "replay.command",
    "rule": "rule",
    "run_cases": "test.command",
    "search": "search",
    "show": "show",
    "sync": "sync.command",
    "trust": "trust",
    "uninstall": "uninstall",
    "upgrade": "upgrade",
    "validate": "publish",
    "yank": "yank",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"hubbound.commands.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULES})
