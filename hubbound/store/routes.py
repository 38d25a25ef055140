"""The files that a store derives from its receipts for the dispatcher and the launcher."""

from collections.abc import Collection, Mapping
from contextlib import suppress

import msgspec

from hubbound.artifact.manifest import Hook, Mode, Name, PartName, Value
from hubbound.artifact.options import in_force
from hubbound.provider.adapter import Adapter
from hubbound.provider.runtime_table import runtime_table
from hubbound.runtime.contract import STOP_TRIGGERS
from hubbound.runtime.hooks.packages import routed
from hubbound.store.receipt import Receipt
from hubbound.store.store import PENDING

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
    #: The value in force of each option.
    options: dict[str, Value] = {}
    mode: Mode = "enforce"
    environments: dict[str, str] = {}
    bare: list[str] = []
    parts: list[PartName] = []


class _Routes(msgspec.Struct):
    artifacts: dict[Name, msgspec.Raw]


def route_of(receipt: Receipt) -> Route:
    """A receipt's route."""
    return Route(
        receipt.digest,
        receipt.providers,
        receipt.content,
        options=dict(sorted(in_force(receipt.options, receipt.values).items())),
        mode=receipt.mode,
        environments=routed(msgspec.to_builtins(receipt.environments)),
        bare=receipt.bare,
        parts=receipt.parts,
    )


def hooks_for(routes: Mapping[str, Route], provider: str) -> list[Hook]:
    """Every hook that runs in a provider."""
    holders = [route for route in routes.values() if provider in route.providers]
    return [hook for route in holders for hook in route.content]


def encode_routes(routes: Mapping[str, Route], staged: Collection[str] = ()) -> bytes:
    """One artifact a line. Those in `staged` run from their copy in the pending folder."""
    lines = []
    for name, route in sorted(routes.items()):
        under = f"{PENDING}/hooks" if name in staged else "hooks"
        placed = msgspec.structs.replace(route, under=under)
        lines.append(b'"%s": %s' % (name.encode(), msgspec.json.encode(placed)))
    return b'{"format": 1, "artifacts": {\n' + b",\n".join(lines) + b"\n}}\n"


def decode_routes(data: bytes | None) -> dict[str, Route | None] | None:
    """The artifacts in a file, or None if it is unreadable. An unreadable route is None too."""
    try:
        listed = msgspec.json.decode((data or b"").decode("utf-8-sig"), type=_Routes).artifacts
    except (ValueError, RecursionError):
        return None
    routes: dict[str, Route | None] = dict.fromkeys(listed)
    for name, text in listed.items():
        with suppress(ValueError):
            routes[name] = msgspec.json.decode(text, type=Route)
    return routes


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
    try:
        table = msgspec.json.decode(data.decode("utf-8-sig"), type=dict[str, msgspec.Raw])
        return "events" in table and bool(msgspec.json.decode(table["name"]) == provider)
    except (KeyError, ValueError, RecursionError):
        return False


def encode_fail_closed(
    routes: Mapping[str, Route], adapters: Mapping[str, Adapter], old: bytes | None
) -> bytes | None:
    """For a launcher without Python: `PROVIDER TRIGGER|NAMES|STATUS|REPLY` for each block."""
    names: dict[tuple[str, str], dict[str, None]] = {}
    masked = set()
    for name, route in sorted(routes.items()):
        if route.mode == "observe":
            continue
        for hook in route.content:
            if hook.on_error == "block" and hook.trigger not in STOP_TRIGGERS:
                for provider in route.providers:
                    names.setdefault((provider, hook.trigger), {})[name] = None
                    if "redact" in hook.abilities:
                        masked.add((provider, hook.trigger))
    # For a provider that this HubBound does not know, the wording already there is kept.
    earlier = {}
    for line in (old or b"").decode(errors="replace").splitlines():
        event, _, rest = line.partition("|")
        earlier[event] = rest.partition("|")[2]
    lines = []
    for (provider, trigger), artifacts in sorted(names.items()):
        event = f"{provider} {trigger}"
        reply = earlier.get(event)
        if provider in adapters:
            reply = _block(adapters[provider], trigger, (provider, trigger) in masked)
        if reply:
            lines.append(f"{event}|{' '.join(artifacts)}|{reply}\n")
    if not lines:
        return None
    return "".join(["format=1\n", *lines]).encode()


def _block(adapter: Adapter, trigger: str, withholds: bool) -> str:
    from hubbound.runtime.answers.answer import Answer
    from hubbound.runtime.replies.styles import style_of

    event = adapter.event_for(trigger)
    if event is None:
        return ""
    answer = Answer("", "block", _NO_DISPATCHER)
    if withholds and "redact" in event.can:
        answer = Answer()
        answer.updated_output = _NO_DISPATCHER
    elif "block" not in event.can:
        return ""
    status, stdout, _ = style_of(adapter.reply, {})(answer, trigger, event.name)
    if answer.updated_output and event.redaction:
        from hubbound.runtime.replies.redaction import worded

        status, stdout, _ = worded(answer, {}, runtime_table(adapter))
    return f"{status}|{stdout}"
