"""What an agent's administrator has set that silences hooks, or keeps users from doing so."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.files.text import decode, parse_toml, read_bytes
from hubbound.files.values import value_at
from hubbound.provider.adapter import OffSwitch
from hubbound.provider.catalog import system_folder
from hubbound.provider.config_file import ConfigFile
from hubbound.provider.finding import Finding


def silencing(config: ConfigFile) -> Iterator[Finding]:
    """The managed settings under which a config's hooks do not run."""
    adapter = config.adapter
    folder = system_folder(adapter, config.machine)
    if folder is None or not folder.is_dir():
        return
    for switch in adapter.off_switches:
        if switch.scope != "system" or config.scope not in switch.affects:
            continue
        try:
            path, value = _in_force(switch, folder, config)
        except HubBoundError as error:
            message = f"{adapter.title} may not start, or not obey its administrator: {error.cause}"
            yield Finding(adapter.name, "note", message.rstrip("."), "ask them to mend that file")
            continue
        is_listed = isinstance(value, list) and switch.or_lists in value
        if value is switch.value or is_listed:
            setting = f'"{".".join(switch.key)}": {json.dumps(value, default=str)}'
            message = f"the administrator has switched these hooks off with {setting} in {path}"
            fix = "ask them to remove that setting"
            if "system" not in switch.affects:
                fix += ", or to install the hooks with --scope system"
            yield Finding(adapter.name, "fault", message, fix, file=path)


def is_pinned(config: ConfigFile, key: Sequence[str]) -> bool:
    """Whether a managed setting outranks what users and projects write under a key."""
    adapter = config.adapter
    folder = system_folder(adapter, config.machine)
    pin = adapter.system.pin if adapter.system else None
    if folder is None or not pin or pin.key != list(key):
        return False
    path = folder / (pin.toml or adapter.scopes["system"].file)
    try:
        return _value(path, pin.key) is pin.value
    except HubBoundError:
        return False


def _in_force(switch: OffSwitch, folder: Path, config: ConfigFile) -> tuple[Path, object]:
    """The managed file that decides a switch, and its value. Of several, the last counts."""
    main_file = folder / (switch.file or config.adapter.scopes["system"].file)
    paths = [main_file]
    if switch.drop_ins:
        paths += sorted(folder.glob(switch.drop_ins))
    for path in reversed(paths):
        if (value := _value(path, switch.key)) is not None:
            return path, value
    return main_file, None


def _value(path: Path, key: list[str]) -> object:
    data = read_bytes(path) or b""
    name = str(path)
    if path.suffix == ".toml":
        return value_at(parse_toml(data, name), key)
    return Document(decode(data, name), name).get(tuple(key))
