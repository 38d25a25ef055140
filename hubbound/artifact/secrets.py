"""Find credentials in an artifact before it is shared. Findings never repeat the secret."""

import io
import re
from collections.abc import Iterator

import msgspec

from hubbound.artifact.model import Artifact
from hubbound.errors import Problem

ALLOW_MARK = "hubbound: allow-secret"
_KINDS = {
    "a private key": rb"-----BEGIN (?:[A-Z0-9]+ )*PRIVATE KEY(?: BLOCK)?-----",
    "a GitHub token": rb"\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})",
    "a GitLab token": rb"\bglpat-[\w-]{20,}",
    "an AWS access key": rb"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    "a Slack token": rb"\bxox[abeprs]-[A-Za-z0-9-]{10,}",
    "a Slack webhook": rb"hooks\.slack\.com/services/T\w+/B\w+/\w{20,}",
    "an API key": rb"\bsk-(?=(?:ant|proj)-[\w-]{20}|[A-Za-z0-9]{32})[A-Za-z_-]{0,200}+[0-9]",
    "a Stripe key": rb"\b[sr]k_live_[A-Za-z0-9]{16,}",
    "a Google API key": rb"\bAIza[\w-]{35}",
    "a package registry token": rb"\bnpm_[A-Za-z0-9]{36}|\bpypi-Ag[\w-]{50,}|\bhf_[A-Za-z0-9]{34}",
    # One try for each run of letters and dashes, however many times it holds eyJ.
    "a signed web token": rb"(?<![\w-])(?>[\w-]*?\beyJ)[\w-]{10,2000}+\.eyJ[\w-]{10,}+\.[\w-]{10}",
    "a password in a URL": rb"://[^\s/:@$]{1,100}:[^\s/@$%{<*]{6,200}@",
    "a token": rb"(?i:token|secret|password|api_?key|access_key)[\"']?\s{0,3}[=:]\s{0,3}[\"']?"
    rb"(?=[A-Za-z/+]{0,200}[0-9])(?=[0-9/+]{0,200}[A-Za-z])[A-Za-z0-9/+]{24,}",
}
_ENV_FILE = re.compile(
    r"(?<!example)(?<!sample)\.env$|(?:^|/)\.env\.(?!example$|sample$|template$)[^/]*$",
    re.IGNORECASE,
)


def secret_problems(artifact: Artifact) -> Iterator[Problem]:
    """Tokens, private keys and `.env` files."""
    manifest = msgspec.json.format(msgspec.json.encode(artifact.manifest))
    for path, data in {"the manifest": manifest, **artifact.files}.items():
        if _ENV_FILE.search(path):
            fix = "take it out of files, and read settings from the environment."
            yield Problem(path, "", "an .env file holds secrets", fix)
        else:
            yield from _in_file(path, data)


def kind_of_secret(text: str) -> str:
    """What kind of secret a text seems to hold, or nothing."""
    data = text.encode(errors="replace")
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, data)), "")


def _in_file(path: str, data: bytes) -> Iterator[Problem]:
    suspects = {kind: re.compile(text) for kind, text in _KINDS.items() if re.search(text, data)}
    if not suspects:
        return
    for number, line in enumerate(io.BytesIO(data), start=1):
        kinds = [kind for kind, pattern in suspects.items() if pattern.search(line)]
        if kinds and ALLOW_MARK.encode() not in line:
            fix = f"read it from the environment, or mark a false alarm with `# {ALLOW_MARK}`."
            yield Problem(path, f"line {number}", f"this looks like {kinds[0]}", fix)
