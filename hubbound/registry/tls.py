"""Which servers are trusted, and the certificate that is shown to one."""

import os
import ssl
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import truststore

from hubbound.errors import HubBoundError

_FILE_VARIABLE = "SSL_CERT_FILE"
_FOLDER_VARIABLE = "SSL_CERT_DIR"
# The names that `openssl rehash` gives. OpenSSL reads no others in a folder.
_HASHED_NAME = "[0-9a-f]" * 8 + ".[0-9]*"
# OpenSSL's codes for a certificate that is not yet valid, has expired, or is for another host.
_OWNERS_FAULTS = (9, 10, 62, 64)


class ClientCertificate(NamedTuple):
    """A certificate with its key, and the address of the only server that may see it."""

    certificate: Path
    key: Path
    server: str


class Certificates(NamedTuple):
    """What one registry has beside the system's authorities."""

    authorities: Sequence[Path] = ()
    client: ClientCertificate | None = None


def context_for(certificates: Certificates) -> ssl.SSLContext:
    """A context that gives the same verdict on every Python, which their defaults do not."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.hostname_checks_common_name = False
    context.post_handshake_auth = True
    # On macOS and Windows truststore reads no variable, and sees only files that are loaded.
    for path in _named_by_variables():
        with suppress(OSError):  # as in OpenSSL; a check that then fails names the variable
            context.load_verify_locations(path)
    for path in certificates.authorities:
        try:
            context.load_verify_locations(path)
        except OSError:
            raise HubBoundError(f"{path} holds no certificate.", "correct or remove it.") from None
    if certificates.client:
        _load_client(context, certificates.client)
    return context


def _named_by_variables() -> list[Path]:
    paths = []
    if file := os.environ.get(_FILE_VARIABLE):
        paths.append(Path(file))
    for folder in filter(os.path.isdir, os.environ.get(_FOLDER_VARIABLE, "").split(os.pathsep)):
        paths += Path(folder).glob(_HASHED_NAME)
    return paths


def _load_client(context: ssl.SSLContext, client: ClientCertificate) -> None:
    try:
        # Without a password, OpenSSL would ask for one on the terminal.
        context.load_cert_chain(client.certificate, client.key, password="")
    except OSError:
        raise HubBoundError(
            f"the client certificate {client.certificate} cannot be used.",
            f"put its key in {client.key}, with no passphrase, and check that you can read both.",
        ) from None


def failed_check(subject: str, cause: BaseException) -> HubBoundError:
    """The error for a TLS connection that one side refused."""
    said = getattr(cause, "verify_message", "") or str(cause)
    return HubBoundError(f"{subject} failed the TLS check: {said.rstrip('.'):.300}.", _hint(cause))


def _hint(cause: BaseException) -> str:
    if not isinstance(cause, ssl.SSLCertVerificationError):
        return (
            "check that the address serves HTTPS, and whether it wants a client certificate. "
            "An OCI registry gets client.cert and client.key from ~/.docker/certs.d/HOST."
        )
    if getattr(cause, "verify_code", 0) in _OWNERS_FAULTS:
        return "check the address and this machine's clock, or tell the server's owner."
    start = "if your company has its own authority, add it to the system's certificates"
    if file := os.environ.get(_FILE_VARIABLE):
        if not os.path.isfile(file):
            return f"{_FILE_VARIABLE} names {file}, which is not a file: correct that."
        return f"{start}, or in PEM form to {file}, which {_FILE_VARIABLE} names."
    if folder := os.environ.get(_FOLDER_VARIABLE):
        return f"{start}, or to {folder}, which {_FOLDER_VARIABLE} names, and run `openssl rehash`."
    return f"{start}, or set {_FILE_VARIABLE} to its file."
