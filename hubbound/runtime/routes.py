"""Decide which hooks run: by provider and trigger, then by `tools` and `when`."""

from __future__ import annotations

import posix

from . import fastjson
from .event import command_of
from .system import read_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .event import Json

RECEIPT = "hubbound-receipt.json"


def routed_hooks(store: str, provider: str, trigger: str) -> list[Json]:
    """The hooks of one event in name order, each with its artifact's name, folder and digest."""
    try:
        routes = fastjson.loads(read_file(f"{store}/routes.json").decode())
        return _select(routes["artifacts"], store, provider, trigger)
    except (OSError, ValueError, LookupError, TypeError):
        return _from_receipts(store, provider, trigger)


def _select(artifacts: Json, store: str, provider: str, trigger: str) -> list[Json]:
    hooks = []
    for name in sorted(artifacts):
        artifact = artifacts[name]
        if provider not in artifact["providers"]:
            continue
        for hook in artifact["content"]:
            if hook["trigger"] == trigger:
                hook["name"] = name
                hook["digest"] = artifact["digest"]
                hook["folder"] = f"{store}/{artifact.get('under', 'hooks')}/{name}"
                hooks.append(hook)
    return hooks


def _from_receipts(store: str, provider: str, trigger: str) -> list[Json]:
    """The same routes, slowly, for when a merge has broken `routes.json`."""
    try:
        names = sorted(posix.listdir(f"{store}/hooks"))
    except OSError:
        return []
    hooks = []
    for name in names:
        try:
            text = read_file(f"{store}/hooks/{name}/{RECEIPT}").decode()
            receipt, other = map(fastjson.loads, merge_sides(text))
            receipt["providers"] += other["providers"]
            if receipt["name"] == name:
                hooks += _select({name: receipt}, store, provider, trigger)
        except (OSError, ValueError, LookupError, TypeError):
            continue  # a damaged receipt stops only its own artifact
    return hooks


def merge_sides(text: str) -> tuple[str, str]:
    """A file as each branch has it, if git left a conflict in it. Otherwise twice as it is."""
    ours, theirs, part = [], [], ">>>>>>>"
    for line in text.split("\n"):
        if line[:7] in ("<<<<<<<", "|||||||", "=======", ">>>>>>>"):
            part = line[:7]
            continue
        if part in ("<<<<<<<", ">>>>>>>"):
            ours.append(line)
        if part in ("=======", ">>>>>>>"):
            theirs.append(line)
    return "\n".join(ours), "\n".join(theirs)


def wants_tool(hook: Json, event: Json, table: Json) -> bool:
    """Whether the call is of a kind that the hook asked for."""
    tools = hook.get("tools")
    if not tools or "tool_kind" not in event or event["tool_kind"] in tools:
        return True
    return event["tool_kind"] == "mcp" and any(
        _is_server(kind[4:], event, table) for kind in tools if kind.startswith("mcp:")
    )


def _is_server(server: str, event: Json, table: Json) -> bool:
    if event["tool_name"] in table["tools"]:  # one tool that carries the calls to every server
        return bool(event["tool_input"].get("server", server) == server)
    prefix, separator = table["mcp"]["prefix"], table["mcp"]["separator"]
    # Without a separator the name does not hold the server. In doubt, run.
    return not separator or bool(event["tool_name"].startswith(prefix + server + separator))


def meets_when(hook: Json, event: Json) -> bool:
    """Whether any of the hook's `when` globs matches."""
    when = hook.get("when")
    if not when:
        return True
    command = command_of(event)
    if command and any(matches(glob, command) for glob in when.get("command", ())):
        return True
    return any(
        _matches_path(glob, path, event["project_dir"])
        for glob in when.get("paths", ())
        for path in event.get("paths", ())
    )


def _matches_path(glob: str, path: str, project: str) -> bool:
    names = [path]
    if not glob.startswith("/"):
        if path.startswith(project + "/"):
            names = [path[len(project) + 1 :], path[len(project) :]]
        if "/" not in glob:
            names.append(path.rpartition("/")[2])
    return any(matches(form, name) for form in {glob, glob.replace("**/", "")} for name in names)


def matches(glob: str, text: str) -> bool:
    """Whether the whole text matches. `*` crosses slashes and newlines."""
    if "?" in glob or "[" in glob:
        import fnmatch

        return fnmatch.fnmatchcase(text, glob)
    if "*" not in glob:
        return text == glob
    head, *middle, tail = glob.split("*")
    if not text.startswith(head):
        return False
    position = len(head)
    for piece in middle:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text.endswith(tail, position)
