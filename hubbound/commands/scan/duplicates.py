"""Find the hooks that fire twice for one event."""

import re
from collections.abc import Hashable, Iterator

from hubbound.artifact.masking import masked
from hubbound.commands.scan.entry import Entry
from hubbound.commands.scan.events import trigger_of
from hubbound.commands.scan.report import FoundProblem
from hubbound.provider.adapter import Adapter
from hubbound.provider.plugin_marks import artifact_name
from hubbound.provider.quirks.xbot import is_always_loaded_twice

_ANY = ("", "*", ".*")
# Each hook is compared with this many others of the same command.
_MOST = 20


def duplicates(entries: list[Entry], claude: Adapter) -> Iterator[FoundProblem]:
    """Those among one agent's hooks. Several agents also take Claude Code's names for events."""
    alike: dict[Hashable, list[Entry]] = {}
    for entry in entries:
        # A skill's hooks last only as long as it is in use.
        if entry.off or entry.source.loaded.holds == "skills":
            continue
        event = trigger_of(entry.event, entry.source.owner, claude) or entry.event
        earlier = alike.setdefault((event, _identity(entry)), [])
        if first := next((each for each in earlier[:_MOST] if _both_fire(each, entry)), None):
            yield _problem(first, entry)
        earlier.append(entry)
    yield from _loaded_twice(entries)
    yield from _imported_plugins(entries)


def _identity(entry: Entry) -> Hashable:
    if entry.receipt:
        return entry.receipt.name
    plugin = entry.source.plugin
    own_folder = plugin.root if plugin and "PLUGIN_ROOT" in entry.command else None
    variables = entry.handler.value.get("env")
    conditions = (entry.text("if"), bool(entry.handler.group.get("commandRegex")) and id(entry))
    settings = (conditions, entry.text("cwd"), id(variables) if variables else 0)
    return entry.type, entry.command, entry.source.project, own_folder, settings


def _both_fire(one: Entry, other: Entry) -> bool:
    adapter = one.source.adapter
    if one.receipt:
        # Two copies of an entry, as in a worktree and in its main checkout, are one command.
        scopes = {entry.source.loaded.scope for entry in (one, other)}
        is_copy = bool(one.store and other.store) and len(scopes) == 1
        return one.source.path != other.source.path and (adapter.loads.repeats or not is_copy)
    if one.type != "command" or not _overlap(one.matcher, other.matcher, adapter):
        return False
    key = adapter.config.name_key
    return one.text(key) != other.text(key) if key else adapter.loads.repeats


def _overlap(one: str, other: str, adapter: Adapter) -> bool:
    """Whether two matchers surely both take some call."""
    if one == other or (one in _ANY and other in _ANY):
        return True
    tools = {name.lower() for name in adapter.tools}
    first, second = (tools if each in _ANY else _names(each) for each in (one, other))
    return not first.isdisjoint(second)


def _names(matcher: str) -> set[str]:
    return set(matcher.lower().split("|")) if re.fullmatch(r"[\w|]+", matcher) else set()


def _problem(first: Entry, second: Entry) -> FoundProblem:
    source = second.source
    title = source.adapter.title
    if first.source.path == source.path:
        places = f"{source.name} has it twice"
    else:
        places = f"it is in {first.source.name} and in {source.name}"
    if second.receipt is None:
        # Between backticks a secret would pass for a command, which is never masked.
        message = f"{title} runs the {second.event} hook `{masked(second.command)}` twice: {places}"
        fix = "remove one of them"
        if first.source.is_borrowed != source.is_borrowed:
            own = source if first.source.is_borrowed else first.source
            fix = f"remove it from {own.name}, since {title} reads the other file too"
        return source.problem("duplicate", message, fix)
    name = second.receipt.name
    fix = _uninstall(second) or _uninstall(first) or "remove one of them"
    return source.problem("duplicate", f"{title} runs {name} twice: {places}", fix)


def _uninstall(entry: Entry) -> str:
    """How to remove an installed hook, if it is the user's to remove."""
    if entry.receipt is None or entry.store is None or entry.store.is_managed:
        return ""
    provider = entry.source.owner.name
    return f"run `hubbound uninstall {entry.receipt.name} --provider {provider}{entry.store.flag}`"


def _loaded_twice(entries: list[Entry]) -> Iterator[FoundProblem]:
    for source in {each.source.path: each.source for each in entries if not each.off}.values():
        if source.adapter.quirk == "xbot" and is_always_loaded_twice(source.config):
            message = f"xbot loads {source.name} twice, since its work_dir is the home folder"
            yield source.problem("duplicate", message, "move its hooks to hooks.local.json")


def _imported_plugins(entries: list[Entry]) -> Iterator[FoundProblem]:
    """The artifacts that were imported from a plugin which is still on."""
    running = [each for each in entries if not each.off]
    plugins = {
        each.source.plugin.name for each in running if each.source.plugin and not each.receipt
    }
    names = {artifact_name(name): name for name in plugins}
    for entry in running:
        receipt = entry.receipt
        if receipt and receipt.name in names and any(hook.is_imported for hook in receipt.content):
            title = entry.source.adapter.title
            message = (
                f"{title} runs {receipt.name} twice: it is also the plugin {names[receipt.name]}"
            )
            yield entry.source.problem("duplicate", message, _uninstall(entry) or "remove one")
