"""What Docker has stored for an OCI registry: its login and its certificates."""

import base64
import os
from pathlib import Path
from typing import NamedTuple

import msgspec

from hubbound.errors import HubBoundError
from hubbound.files import programs
from hubbound.files.text import read_bytes
from hubbound.machine import Machine
from hubbound.registry.tls import Certificates, ClientCertificate
from hubbound.runtime.contract import WINDOWS

VARIABLE = "DOCKER_AUTH_CONFIG"
HUB = "registry-1.docker.io"
_HUB_NAMES = ("docker.io", "index.docker.io", HUB)
_HUB_KEY = "https://index.docker.io/v1/"
# The credential helpers' protocol has no status for this, only these words.
_NOT_FOUND = b"credentials not found"


class Login(NamedTuple):
    """One of: a user and a password, a token to trade for access, or the access token itself."""

    user: str = ""
    password: str = ""
    identity_token: str = ""
    registry_token: str = ""


class _Stored(msgspec.Struct):
    auth: str = ""
    username: str = ""
    password: str = ""
    identitytoken: str = ""
    registrytoken: str = ""


class _Config(msgspec.Struct, rename="camel"):
    auths: dict[str, _Stored | None] | None = None
    creds_store: str | None = None
    cred_helpers: dict[str, str] | None = None


class _Helped(msgspec.Struct, rename="pascal"):
    username: str = ""
    secret: str = ""


def server_of(host: str) -> str:
    """The host that answers for a registry's name."""
    return HUB if host in _HUB_NAMES else host


def certificates_for(host: str, machine: Machine) -> Certificates:
    """The authorities and the first client certificate in this registry's `certs.d` folders."""
    authorities = []
    clients = []
    for folder in filter(os.path.isdir, _certificate_folders(host, machine)):
        authorities += sorted(folder.glob("*.crt"))
        clients += sorted(folder.glob("*.cert"))
    if not clients:
        return Certificates(authorities)
    client = ClientCertificate(
        clients[0], clients[0].with_suffix(".key"), f"https://{server_of(host)}"
    )
    return Certificates(authorities, client)


def _certificate_folders(host: str, machine: Machine) -> list[Path]:
    """Those of Docker Desktop, of rootless Docker and of the system's daemon."""
    if WINDOWS:
        return [_folder(machine) / "certs.d" / host.replace(":", "")]  # no name may have a colon
    rootless = machine.path(machine.env.get("XDG_CONFIG_HOME") or "~/.config") / "docker"
    return [top / "certs.d" / host for top in (_folder(machine), rootless, Path("/etc/docker"))]


def login_in_variable(host: str, machine: Machine) -> Login | None:
    """The login that Docker takes first. Like Docker, go on without a variable that is wrong."""
    try:
        config = msgspec.json.decode(machine.env.get(VARIABLE, "").strip() or "{}", type=_Config)
        return _from_config(config.auths or {}, _key_of(host))
    except (msgspec.DecodeError, ValueError, RecursionError):
        machine.listener.notify(f"{VARIABLE} is not a valid Docker config, so it is not used")
        return None


def stored_login(host: str, machine: Machine) -> Login | None:
    """The login from the registry's own helper, else the general one, else the config itself."""
    path = _folder(machine) / "config.json"
    key = _key_of(host)
    try:
        text = (read_bytes(path) or b"").decode("utf-8-sig").strip()
        config = msgspec.json.decode(text or "{}", type=_Config)
        if helper := (config.cred_helpers or {}).get(key, config.creds_store):
            return _from_helper(f"docker-credential-{helper}", key, machine)
        return _from_config(config.auths or {}, key)
    except (msgspec.DecodeError, ValueError, RecursionError):
        hint = f"check {machine.show(path)}, or sign in with `docker login {host}`."
        raise HubBoundError(f"the credentials for {host} cannot be read.", hint) from None


def _key_of(host: str) -> str:
    return _HUB_KEY if host == HUB else host


def _folder(machine: Machine) -> Path:
    return machine.path(machine.env.get("DOCKER_CONFIG") or "~/.docker")


def _from_helper(program: str, key: str, machine: Machine) -> Login | None:
    if not programs.find(program, machine.env):
        raise HubBoundError(
            f"{program} is not installed, and Docker's config.json names it for {key}.",
            "put it on PATH, or take it out of credsStore or credHelpers there.",
        )
    result = programs.run([program, "get"], stdin=key.encode(), env=machine.env)
    if result.returncode == 0:
        found = msgspec.json.decode(result.stdout, type=_Helped)
        if found.username == "<token>":
            return Login(identity_token=found.secret)
        return Login(found.username, found.secret) if found.secret else None
    if _NOT_FOUND in result.stdout + result.stderr:
        return None
    result.stderr = result.stderr or result.stdout  # where helpers complain
    message = f"{program} gave no login for {key}: {programs.complaint(result)}."
    raise HubBoundError(message, f"sign in with `docker login {key}`.")


def _from_config(auths: dict[str, _Stored | None], key: str) -> Login | None:
    same_host = (stored for other, stored in auths.items() if _host_of(other) == _host_of(key))
    stored = auths.get(key) or next(same_host, None)
    if stored is None:
        return None
    login = Login(stored.username, stored.password, stored.identitytoken, stored.registrytoken)
    if stored.auth:
        user, password = base64.b64decode(stored.auth).decode().split(":", 1)
        login = login._replace(user=user, password=password)
    return login if any(login) else None


def _host_of(key: str) -> str:
    """A login's key may be a whole URL."""
    return server_of(key.removeprefix("https://").removeprefix("http://").partition("/")[0])
