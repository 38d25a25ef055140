"""Sign and verify archives with `ssh-keygen -Y`."""

import re
import tempfile
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files import programs
from hubbound.files.text import read_bytes

NAMESPACE = "hubbound"
KEY_PATTERN = r"(?:ssh|ecdsa|sk)-[\w@.-]+ AAAA[A-Za-z0-9+/]+=*"


def sign(archive: bytes, key: Path) -> str:
    """A signature of an archive. ssh-keygen asks for any passphrase itself."""
    result = programs.run(
        ["ssh-keygen", "-Y", "sign", "-n", NAMESPACE, "-f", str(key)], stdin=archive
    )
    if result.returncode:
        raise HubBoundError(
            f"cannot sign with {key}: {programs.complaint(result)}.",
            "name an SSH private key, or a public one that is loaded in your ssh-agent.",
        )
    return result.stdout.decode()


def signers_of(archive: bytes, signatures: list[str], allowed: list[str]) -> list[str]:
    """The fingerprints of the keys that signed the archive: only of `allowed`, if any are."""
    found = []
    with tempfile.TemporaryDirectory(prefix="hubbound-") as scratch:
        signers, signature = Path(scratch, "signers"), Path(scratch, "signature")
        signers.write_text("".join(f"publisher {key}\n" for key in allowed))
        action = (
            ["verify", "-f", str(signers), "-I", "publisher"] if allowed else ["check-novalidate"]
        )
        for text in signatures[:20]:
            signature.write_bytes(text.encode())
            argv = ["ssh-keygen", "-Y", *action, "-n", NAMESPACE, "-s", str(signature)]
            result = programs.run(argv, stdin=archive)
            fingerprint = re.search(r"SHA256:\S+", result.stdout.decode(errors="replace"))
            if result.returncode == 0 and fingerprint:
                found.append(fingerprint[0])
    return found


def read_public_keys(path: Path) -> list[str]:
    """The keys in a `.pub` file, without their comments."""
    text = (read_bytes(path) or b"").decode(errors="replace")
    keys = re.findall(KEY_PATTERN, text)
    if not keys:
        what = "is a private key" if "PRIVATE KEY" in text else "holds no SSH public key"
        raise HubBoundError(f"{path} {what}.", "name the signer's .pub file.")
    return keys
