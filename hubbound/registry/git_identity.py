"""Give a temporary clone the name and address that git has for the user where they work."""

import os
from collections.abc import Sequence
from pathlib import Path

from hubbound.registry.checkout import Checkout

_FALLBACK = {"user.name": "HubBound", "user.email": "hubbound@localhost"}
_KEYS = r"^(user|author|committer)\.(name|email)$"


def adopt_identity(checkout: Checkout, folders: Sequence[Path]) -> bool:
    """Set who commits, and say whether that is the user.

    An identity for one place, as by `includeIf`, wins over the general one. The clone's own comes
    first, since that goes by the registry's address, and then that of each folder in turn.
    """
    general = _identity(checkout, f"--git-dir={os.devnull}")
    identities = (_identity(checkout, "-C", str(each)) for each in (checkout.root, *folders))
    _set(checkout, next((each for each in identities if each and each != general), {}))
    is_known = checkout.attempt("var", "GIT_COMMITTER_IDENT").returncode == 0
    if not is_known:
        _set(checkout, _FALLBACK)
    return is_known


def _identity(checkout: Checkout, *place: str) -> dict[str, str]:
    found = checkout.attempt(*place, "config", "--null", "--get-regexp", _KEYS)
    entries = filter(None, os.fsdecode(found.stdout).split("\0"))
    return dict(entry.partition("\n")[::2] for entry in entries)


def _set(checkout: Checkout, identity: dict[str, str]) -> None:
    for key, value in identity.items():
        checkout.git("config", "--", key, value)
