"""Sign and verify archives with `ssh-keygen -Y`."""

import os
import re
import subprocess
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files import programs
from hubbound.files.temporary import temporary_folder
from hubbound.files.text import read_bytes
from hubbound.settings.model import KEY, OPTIONS, PRINCIPALS

NAMESPACE = "hubbound"
MAX_SIGNATURES = 20
# `??` reads a lone word before the key as options if it can, so that no limit is ever dropped.
_LINE = rf"(?:({PRINCIPALS})\s+)??(?:({OPTIONS})\s+)?({KEY})(?:\s.*)?"
# An older ssh-keygen has no status for what it does not know, only these words.
_TOO_OLD = rb"(?im)^usage:|option\W+Y\b|^unsupported operation"


class NoKeygen(HubBoundError):
    """This machine has no ssh-keygen that can make or check a signature."""


def sign(archive: bytes, key: Path) -> str:
    """A signature of an archive. ssh-keygen asks for any passphrase itself."""
    with temporary_folder("hubbound-") as scratch:
        # It asks on the terminal only if that is its input, so the archive goes in a file.
        message = Path(scratch, "archive")
        message.write_bytes(archive)
        result = _keygen(["sign", "-n", NAMESPACE, "-f", str(key), str(message)], stdin=None)
        if result.returncode:
            raise HubBoundError(
                f"cannot sign with {key}: {programs.complaint(result)}.",
                "name an SSH private key, or a public one that is loaded in your ssh-agent.",
            )
        return message.with_suffix(".sig").read_text()


def signers_of(archive: bytes, signatures: list[str], allowed: list[str]) -> list[str]:
    """The fingerprints of the keys that signed the archive: only of `allowed`, if any are."""
    if not signatures:
        return []
    found = []
    with temporary_folder("hubbound-") as scratch:
        signature = Path(scratch, "signature")
        for text in signatures[:MAX_SIGNATURES]:
            signature.write_bytes(text.encode())
            check = _check(signature, allowed)
            result = _keygen([*check, "-n", NAMESPACE, "-s", str(signature)], stdin=archive)
            fingerprints = re.findall(r"SHA256:\S+", result.stdout.decode(errors="replace"))
            if result.returncode == 0 and fingerprints:
                found.append(fingerprints[-1])
    return found


def is_signed(archive: bytes, signatures: list[str], signer_sets: list[list[str]]) -> bool:
    """Whether someone from each set signed the archive."""
    return all(signers_of(archive, signatures, allowed) for allowed in signer_sets)


def _keygen(arguments: list[str], stdin: bytes | None) -> subprocess.CompletedProcess[bytes]:
    hint = "install OpenSSH 8.2 or newer, and put its ssh-keygen first on PATH."
    program = programs.find("ssh-keygen", os.environ)
    if not program:
        raise NoKeygen("ssh-keygen is not installed.", hint)
    result = programs.run([program, "-Y", *arguments], stdin=stdin)
    if result.returncode and re.search(_TOO_OLD, result.stderr):
        raise NoKeygen(f"{program} is too old to know `-Y {arguments[0]}`.", hint)
    return result


def _check(signature: Path, allowed: list[str]) -> list[str]:
    """The words that make ssh-keygen check a signature. It enforces each signer's options."""
    if not allowed:
        return ["check-novalidate"]
    signers = signature.with_name("signers")
    lines = [f"* {signer}" if re.match(KEY, signer) else signer for signer in allowed]
    signers.write_bytes("\n".join([*lines, ""]).encode())
    identity = "publisher"
    if not all(line.startswith("* ") and not _is_authority(line) for line in lines):
        # A certificate is good only for the names in it.
        found = _keygen(["find-principals", "-f", str(signers), "-s", str(signature)], stdin=b"")
        names = found.stdout.decode(errors="replace")
        identity = names.partition("\n")[0] or identity
    return ["verify", "-f", str(signers), "-I", identity]


def read_signers(path: Path) -> list[str]:
    """The signers in a `.pub` file or an allowed-signers file, without their comments."""
    text = (read_bytes(path) or b"").decode("utf-8-sig", errors="replace")
    hint = "name the signer's .pub file, or an allowed-signers file."
    if "PRIVATE KEY-----" in text:
        raise HubBoundError(f"{path} is a private key.", hint)
    signers = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith("#") or "AAAA" not in line:
            continue
        parts = re.fullmatch(_LINE, line)
        if parts is None:
            raise HubBoundError(f"{path}, line {number}: this is not a signer.", hint)
        signers.append(_signer(*parts.groups("")))
    if not signers:
        raise HubBoundError(f"{path} holds no SSH public key.", hint)
    return signers


def _signer(principals: str, options: str, key: str) -> str:
    key = " ".join(key.split())
    if not options:
        return key
    if not principals or not _is_authority(options):
        principals = "*"
    return f"{principals} {options} {key}"


def _is_authority(options: str) -> bool:
    return "cert-authority" in options.lower()
