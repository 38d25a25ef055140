"""What, outside the store, keeps a provider from running the registrations in a config."""

from collections.abc import Iterator

from hubbound.errors import HubBoundError
from hubbound.files.jsontext import Document
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.provider.codex import Codex
from hubbound.provider.parser import doubt, rejection
from hubbound.provider.quirk import Quirk
from hubbound.provider.site import Finding, Site, open_config, our_handlers
from hubbound.provider.xbot import Xbot

_QUIRKS = {"": Quirk(), "xbot": Xbot(), "codex": Codex()}


def quirk_of(adapter: Adapter) -> Quirk:
    """The code that an adapter names."""
    return _QUIRKS[adapter.quirk]


def findings(site: Site, before: Document, after: Document, nested: bool) -> Iterator[Finding]:
    """All that is worth knowing about a config. `nested`: the project is not its git top."""
    adapter, ours = site.adapter, our_handlers(site, after)
    yield from quirk_of(adapter).findings(site, before, after)
    if not ours:
        return
    if cause := rejection(site, after):
        message = f"{adapter.title} rejects the whole file: {cause}"
        yield Finding(adapter.name, "fault", message, "remove that")
    elif cause := doubt(site, after):
        message = f"{cause}, which {adapter.title} is not known to accept"
        yield Finding(
            adapter.name, "note", message, "remove it, or see that `hubbound log` shows hooks"
        )
    if nested and site.file.git_top_only:
        message = f"{adapter.title} reads {site.file.file} only at the top of the repository"
        yield Finding(adapter.name, "fault", message, "install from there, or in user scope")
    yield from _off_switches(site, after)
    for trigger, handler in ours:
        # Besides an off switch, keys with which it cannot answer or seldom starts.
        for key in filter(handler.value.get, (adapter.config.handler_off_key, "async", "if")):
            message = f'its entry in {site.name} has "{key}" set'
            yield Finding(adapter.name, "fault", message, "remove that key", trigger)


def _off_switches(site: Site, after: Document) -> Iterator[Finding]:
    adapter, machine = site.adapter, site.machine
    for switch in adapter.off_switches:
        folder = user_folder(adapter, machine) if switch.scope == "user" else machine.project
        own = adapter.scopes.get(switch.scope)
        file = switch.file or (own and own.file)
        if site.scope not in switch.affects or not folder or not file:
            continue
        try:
            document = after if folder / file == site.path else open_config(folder / file, machine)
        except HubBoundError:
            continue  # the agent cannot read a switch from it either
        if document.get(tuple(switch.key)) is switch.value:
            setting = f'"{".".join(switch.key)}": {str(switch.value).lower()}'
            message = f"hooks are switched off by {setting} in {document.name}"
            yield Finding(adapter.name, "fault", message, "remove that setting")
