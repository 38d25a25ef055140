"""Join the modules of `runtime` into the one `dispatcher` file, in the order for reading them."""

from pathlib import Path

from hubbound import runtime
from hubbound.runtime.loader import HEADING

#: The steps of every event, each with its modules.
USUAL = {
    "Direct the event": "__init__ main",
    "Find the hooks that are installed and not disabled": "routes state",
    "Turn the agent's payload into the neutral event": "payload event targets",
    "Choose the hooks that match, and prepare their input": (
        "hooks matching variables options shebang bytecode"
    ),
    "Run them within the agent's time": "process clock host host_posix",
    "Read their answers, reply, and log": "ending answer wording replies log",
    "Help all of these": "contract paths files fastjson",
}
#: When the other modules are loaded.
ON_DEMAND = {
    "A call names files, or is a patch": "whereabouts filters patch",
    "A tool is unknown, keeps its arguments in lists, or moves the agent's folder": (
        "guess gather trail"
    ),
    "The payload is large": "large",
    "A hook has `when`": "when",
    "A Python hook declares that it needs no packages, as the guards do": "bare bare_modules",
    "A hook has packages, or has lost its executable mode": "environments helpers",
    "A hook of the user or the system runs the project's programs": "trust",
    "A hook is in ask or observe mode": "modes",
    "A hook has something to say": "reading merge contexts rewrite redaction",
    "A hook blocks, fails, or names its own folder on stderr": "crash masking secrets record",
    "The event is a stop, or may be a stop's echo": "stops",
    "The agent has a reply style that `replies` lacks": "other_replies",
    "The store is in system scope": "managed",
    "The system is Windows, where these replace the POSIX host": (
        "host_windows windows_api windows_paths windows_programs"
    ),
    "A hook was written for Claude Code": "claude",
    "A hook has `exact`": (
        "exact exact_payloads exact_replies conditions subcommands verbatim dialects"
    ),
}
_SOURCE = Path(runtime.__file__).parent


def dispatcher() -> bytes:
    """A table of contents, the loader, and then each part with its modules."""
    contents = ["# HubBound's dispatcher. After the loader it has these parts."]
    pieces = [source("loader.py")]
    number = 0
    for kind, parts in (("Loaded for every event", USUAL), ("Loaded on demand", ON_DEMAND)):
        contents += ["#", f"# {kind}:"]
        for title, modules in parts.items():
            number += 1
            contents.append(f"# {number:3}. {title}")
            pieces.append(f"\n\n### part {number}. {kind}: {title}\n".encode())
            pieces += map(_module, modules.split())
    return "\n".join([*contents, "", ""]).encode() + b"".join(pieces)


def _module(name: str) -> bytes:
    dotted = f"runtime.{name}".removesuffix(".__init__")
    return HEADING + f"{dotted}\n".encode() + source(f"{name}.py")


def source(name: str) -> bytes:
    """A file of `runtime`. It has the same bytes even in a checkout with other line endings."""
    with open(f"{_SOURCE}/{name}", "rb", buffering=0) as file:
        return file.readall().replace(b"\r\n", b"\n")
