"""The files that a store derives from its receipts for the dispatcher and the launcher."""

from collections.abc import Collection, Mapping

import msgspec

from hubbound.artifact.manifest import Hook, Name
from hubbound.install.receipt import Receipt
from hubbound.install.store import PENDING
from hubbound.provider.adapter import Adapter
from hubbound.provider.table import runtime_table
from hubbound.runtime.answer import Answer
from hubbound.runtime.event import STOP_TRIGGERS
from hubbound.runtime.replies import STYLES

ROUTES = "routes.json"
FAIL_CLOSED = "fail-closed"
_NO_DISPATCHER = (
    "Blocked because HubBound cannot run a hook that fails closed: python3 (3.8 or newer) is not "
    "on the agent's PATH, or the store is damaged. Run 'hubbound doctor'."
)


class Route(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the dispatcher needs of one receipt."""

    digest: str
    providers: list[Name]
    content: list[Hook]
    #: The folder of the store that holds the artifact.
    under: str = "hooks"


class _Routes(msgspec.Struct):
    artifacts: dict[Name, Route]


def route_of(receipt: Receipt) -> Route:
    """A receipt's route."""
    return Route(receipt.digest, receipt.providers, receipt.content)


def encode_routes(routes: Mapping[str, Route], staged: Collection[str] = ()) -> bytes:
    """One artifact a line. Those in `staged` run from their copy in the pending folder."""
    lines = []
    for name, route in sorted(routes.items()):
        under = f"{PENDING}/hooks" if name in staged else "hooks"
        placed = Route(route.digest, route.providers, route.content, under)
        lines.append(b'"%s": %s' % (name.encode(), msgspec.json.encode(placed)))
    return b'{"format": 1, "artifacts": {\n' + b",\n".join(lines) + b"\n}}\n"


def decode_routes(data: bytes | None) -> dict[str, Route]:
    """The routes in a file, or none if it cannot be read."""
    try:
        return msgspec.json.decode(data or b"", type=_Routes).artifacts
    except (msgspec.DecodeError, ValueError, RecursionError):
        return {}


def table_path(provider: str) -> str:
    """Where the dispatcher finds a provider's table."""
    return f"providers/{provider}.json"


def encode_table(adapter: Adapter) -> bytes:
    """A provider's table, one key a line."""
    items = runtime_table(adapter).items()
    lines = [b'"%s": %s' % (key.encode(), msgspec.json.encode(value)) for key, value in items]
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def is_table(data: bytes, provider: str) -> bool:
    """Whether a file is the table of a provider, which may be one that only a teammate knows."""
    return b'\n"name": "%s",\n' % provider.encode("utf-8", "replace") in data


def encode_fail_closed(
    routes: Mapping[str, Route], adapters: Mapping[str, Adapter], old: bytes | None
) -> bytes | None:
    """For a launcher without Python: `PROVIDER TRIGGER|NAMES|STATUS|REPLY` for each block."""
    names: dict[tuple[str, str], dict[str, None]] = {}
    for name, route in sorted(routes.items()):
        for hook in route.content:
            if hook.on_error == "block" and hook.trigger not in STOP_TRIGGERS:
                for provider in route.providers:
                    names.setdefault((provider, hook.trigger), {})[name] = None
    # For a provider that this HubBound does not know, the wording already there is kept.
    fields = (line.split("|", 2) for line in (old or b"").decode(errors="replace").splitlines())
    earlier = {parts[0]: parts[2] for parts in fields if len(parts) == 3}
    lines = []
    for (provider, trigger), artifacts in sorted(names.items()):
        event = f"{provider} {trigger}"
        reply = _block(adapters[provider], trigger) if provider in adapters else earlier.get(event)
        if reply:
            lines.append(f"{event}|{' '.join(artifacts)}|{reply}\n")
    return "".join(["format=1\n", *lines]).encode() if lines else None


def _block(adapter: Adapter, trigger: str) -> str:
    event = adapter.event_for(trigger)
    if event is None or "block" not in event.can:
        return ""
    answer = Answer("", "block", _NO_DISPATCHER)
    status, stdout, _ = STYLES[adapter.reply](answer, trigger, event.name)
    return f"{status}|{stdout}"
