"""The user's settings file, which names their registries."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

from msgspec import Meta

from hubbound.artifact.manifest import END, Model
from hubbound.errors import HubBoundError, suggest
from hubbound.files.lock import locked
from hubbound.files.shape import convert
from hubbound.files.text import decode_strictly, parse_toml, read_bytes
from hubbound.files.transaction import write_file
from hubbound.machine import Machine
from hubbound.registry.signing import KEY_PATTERN

DEFAULT, BUILTIN = "default", "builtin"
_NAME = "[A-Za-z0-9][A-Za-z0-9_-]*"
_Key = Annotated[
    str, Meta(pattern=f"^{KEY_PATTERN}(?: .*)?{END}", description="Give an SSH public key.")
]


class Entry(Model, frozen=True):
    """One configured registry. With `signers`, it accepts only what they signed."""

    location: str
    signers: list[_Key] = []


class Settings(Model, frozen=True):
    """config.toml in the user's HubBound config folder."""

    format: Literal[1] = 1
    registries: dict[Annotated[str, Meta(pattern=f"^{_NAME}{END}")], Entry] = {}


def token_variable(name: str) -> str:
    """The environment variable that holds a registry's token."""
    return "HUBBOUND_TOKEN_" + name.upper().replace("-", "_")


def read_settings(machine: Machine) -> Settings:
    """The user's settings, or the defaults."""
    path = machine.config / "config.toml"
    name = machine.show(path)
    return convert(parse_toml(read_bytes(path) or b"", name), Settings, name)


def add_registry(machine: Machine, name: str, entry: Entry) -> None:
    """Add a registry, or set the signers of one that has this name and location."""
    if not re.fullmatch(_NAME, name) or name.lower() in (DEFAULT, BUILTIN):
        hint = f"use letters, digits, - and _, and neither {DEFAULT} nor {BUILTIN}."
        raise HubBoundError(f"{name} cannot be a registry's name.", hint)

    def add(document: Any, settings: Settings) -> None:
        import tomlkit

        for other, known in settings.registries.items():
            is_same = other == name and known.location == entry.location
            if token_variable(other) == token_variable(name) and not is_same:
                hint = f"choose another name, or run `hubbound registry remove {other}` first."
                raise HubBoundError(f"there is already a registry called {other}.", hint)
        if "format" not in document:
            document["format"] = 1
        registries = document.setdefault("registries", tomlkit.table(is_super_table=True))
        if name not in registries:
            registries[name] = {"location": entry.location}
        if entry.signers:
            registries[name]["signers"] = entry.signers

    _edit(machine, add)


def remove_registry(machine: Machine, name: str) -> None:
    """Remove a registry. Comments in its table stay, as they may introduce the next one."""

    def remove(document: Any, settings: Settings) -> str:
        import tomlkit
        from tomlkit.items import Comment, Table

        if name not in settings.registries:
            hint = suggest(name, settings.registries) or "see `hubbound registry list`."
            raise HubBoundError(f"there is no registry called {name}.", hint)
        table = document["registries"][name]
        if not isinstance(table, Table):
            del document["registries"][name]
            return tomlkit.dumps(document)
        kept = [item.as_string() for _, item in table.value.body if isinstance(item, Comment)]
        before = tomlkit.dumps(document)
        del document["registries"][name]
        after = tomlkit.dumps(document)
        gap = next(
            (i for i, pair in enumerate(zip(before, after, strict=False)) if pair[0] != pair[1]),
            len(after),
        )
        gap = after.rfind("\n", 0, gap) + 1
        text = after[:gap] + "".join(kept) + after[gap:]
        return text if before.endswith("\n\n") else re.sub(r"\n\n\Z", "\n", text)

    _edit(machine, remove)


def _edit(machine: Machine, change: Callable[[Any, Settings], str | None]) -> None:
    import tomlkit.exceptions

    path = machine.config / "config.toml"
    machine.config.mkdir(parents=True, exist_ok=True)
    with locked(machine.config, machine.state / "locks", machine.listener.notify):
        settings, data = read_settings(machine), read_bytes(path) or b""
        # tomlkit would add LF lines to a CRLF file.
        is_crlf = data.count(b"\r\n") == data.count(b"\n") > 0
        text = decode_strictly(data, str(path))
        try:
            document = tomlkit.parse(text.replace("\r\n", "\n") if is_crlf else text)
        except tomlkit.exceptions.TOMLKitError as error:  # it may know an older TOML than tomli
            message = f"{machine.show(path)} cannot be edited: {error}. Nothing was changed."
            raise HubBoundError(message, "make the change by hand.") from None
        changed = change(document, settings)
        text = tomlkit.dumps(document) if changed is None else changed
        bom = b"\xef\xbb\xbf" if data.startswith(b"\xef\xbb\xbf") else b""
        write_file(path, bom + (text.replace("\n", "\r\n") if is_crlf else text).encode())
