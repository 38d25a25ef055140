"""Hermes starts a command without a shell, and only once the user has consented to it.

HubBound reads consents, and never writes one.
"""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from hubbound.errors import HubBoundError
from hubbound.files.text import decode_strictly, read_bytes
from hubbound.provider.config_file import ConfigFile, Share
from hubbound.provider.finding import Finding
from hubbound.provider.formats.handlers import readable_config
from hubbound.provider.formats.quirk import Quirk
from hubbound.provider.formats.yaml_parsing import load
from hubbound.provider.launcher import Launcher, launcher_at, literal_path
from hubbound.provider.registration import Registration

_YES = ("1", "true", "yes", "on")


class Hermes(Quirk):
    """See the module's description."""

    def shares(self, config_file: ConfigFile, wanted: list[Registration]) -> Iterator[Share]:
        usual = config_file.launcher
        literal = launcher_at(config_file.adapter, [literal_path(config_file.store)])
        assert usual.earlier and literal.earlier
        earlier = _with_literal(config_file, usual.earlier, literal.earlier)
        launcher = _with_literal(config_file, usual, literal)._replace(earlier=earlier)
        entries = [
            replace(
                entry, command=(earlier if entry.is_earlier else launcher).command(entry.trigger)
            )
            for entry in wanted
        ]
        yield Share(replace(config_file, launcher=launcher), entries)

    def surroundings(
        self, config_file: ConfigFile, wanted: list[Registration]
    ) -> Iterator[Finding]:
        name = config_file.adapter.name
        machine = config_file.machine
        folder = config_file.path.parent
        profile = (read_bytes(folder / "active_profile") or b"").decode(errors="replace").strip()
        if profile not in ("", "default"):
            message = f"Hermes uses the profile {profile}, which has a config of its own"
            fix = f"install again with HERMES_HOME={machine.show(folder / 'profiles' / profile)}"
            yield Finding(name, "fault", message, fix)
        if _is_on(config_file, "HERMES_SAFE_MODE"):
            places = ["your shell", *map(machine.show, _env_files(config_file))]
            fix = f"unset it in {' and in '.join(places)}"
            yield Finding(name, "fault", "HERMES_SAFE_MODE switches hooks off", fix)
        yield from _overridden(config_file, wanted)
        if _accepts_all(config_file):
            return
        allowlist = readable_config(folder / "shell-hooks-allowlist.json", machine)
        approvals = allowlist.get(("approvals",))
        consents = []
        if isinstance(approvals, list):
            consents = [(a.get("event"), a.get("command")) for a in approvals if type(a) is dict]
        for entry in wanted:
            if (entry.event, _filled(config_file, entry.command)) not in consents:
                fix = "start `hermes` in a terminal and allow the hook"
                yield Finding(name, "waiting", "Hermes has no consent for it", fix, entry.trigger)


def _with_literal(config_file: ConfigFile, usual: Launcher, literal: Launcher) -> Launcher:
    """When Hermes saves its config, it may write a command as it has filled it in."""
    filled = [_filled(config_file, start) for start in usual.starts]
    starts = (*usual.starts, *filled, *literal.starts)
    if not _names(filled[0], str(config_file.store / "run")):
        starts = (*literal.starts, *starts)
    return usual._replace(starts=starts)


def _filled(config_file: ConfigFile, command: str) -> str:
    """A command as Hermes has it after reading its config."""
    env = config_file.machine.env
    return re.sub(r"\$\{([^}]+)\}", lambda found: env.get(found[1], found[0]), command)


def _names(command: str, path: str) -> bool:
    try:
        return path in shlex.split(command)
    except ValueError:
        return False


def _managed_folder(config_file: ConfigFile) -> Path:
    """Where an administrator keeps a config and a .env, whose keys win over the user's."""
    return Path(config_file.machine.env.get("HERMES_MANAGED_DIR", "").strip() or "/etc/hermes")


def _settings(path: Path, name: str) -> dict[str, Any]:
    """A config's values. Hermes ignores one that it cannot load."""
    try:
        values = load(decode_strictly(path.read_bytes(), name), name).values
    except (OSError, RecursionError, HubBoundError):
        return {}
    return values if isinstance(values, dict) else {}


def _overridden(config_file: ConfigFile, wanted: list[Registration]) -> Iterator[Finding]:
    path = _managed_folder(config_file) / "config.yaml"
    hooks = _settings(path, str(path)).get("hooks")
    if hooks is None:
        return
    for entry in wanted:
        if not isinstance(hooks, dict) or entry.event in hooks:
            message = f"{path} replaces the user's hooks for {entry.event}"
            fix = "ask the machine's administrator to remove that"
            yield Finding(config_file.adapter.name, "fault", message, fix, entry.trigger)


def _accepts_all(config_file: ConfigFile) -> bool:
    if _is_on(config_file, "HERMES_ACCEPT_HOOKS"):
        return True
    managed = _managed_folder(config_file) / "config.yaml"
    settings = _settings(config_file.path, config_file.name) | _settings(managed, str(managed))
    return _is_yes(settings.get("hooks_auto_accept"))


def _env_files(config_file: ConfigFile) -> list[Path]:
    paths = [config_file.path.with_name(".env"), _managed_folder(config_file) / ".env"]
    return [path for path in paths if os.access(path, os.R_OK)]


def _is_on(config_file: ConfigFile, variable: str) -> bool:
    """A switch in the environment, which the .env files override."""
    data = b"\n".join(read_bytes(path) or b"" for path in _env_files(config_file))
    text = data.decode(errors="replace")
    values = re.findall(rf"""(?m)^[ \t]*(?:export[ \t]+)?{variable}[ \t]*=[ \t]*["']?(\w*)""", text)
    if values:
        return _is_yes(values[-1])
    return _is_yes(config_file.machine.env.get(variable))


def _is_yes(value: object) -> bool:
    return value is True or (isinstance(value, str) and value.strip().lower() in _YES)
