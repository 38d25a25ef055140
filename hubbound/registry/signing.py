"""Sign and verify archives with `ssh-keygen -Y`."""

import re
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


def sign(archive: bytes, key: Path) -> str:
    """A signature of an archive. ssh-keygen asks for any passphrase itself."""
    with temporary_folder("hubbound-") as scratch:
        # It asks on the terminal only if that is its input, so the archive goes in a file.
        message = Path(scratch, "archive")
        message.write_bytes(archive)
        argv = ["ssh-keygen", "-Y", "sign", "-n", NAMESPACE, "-f", str(key), str(message)]
        result = programs.run(argv, stdin=None)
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
            argv = ["ssh-keygen", "-Y", *_check(signature, allowed)]
            result = programs.run([*argv, "-n", NAMESPACE, "-s", str(signature)], stdin=archive)
            fingerprints = re.findall(r"SHA256:\S+", result.stdout.decode(errors="replace"))
            if result.returncode == 0 and fingerprints:
                found.append(fingerprints[-1])
    return found


def is_signed(archive: bytes, signatures: list[str], signer_sets: list[list[str]]) -> bool:
    """Whether someone from each set signed the archive."""
    return all(signers_of(archive, signatures, allowed) for allowed in signer_sets)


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
        argv = ["ssh-keygen", "-Y", "find-principals", "-f", str(signers), "-s", str(signature)]
        names = programs.run(argv).stdout.decode(errors="replace")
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
