"""The commands of a shell call, as a hook gets them."""

from __future__ import annotations

from ..event.neutral import command_of
from ..shell.calls import Site, readable
from ..shell.walk import calls_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json
    from ..shell.calls import Call

_NO_COMMANDS = (":", "for", "done", "fi", "case", "esac")
# These do something of their own, besides starting the command that they are given.
_MORE_THAN_WRAPPERS = """
    git find fd ssh vagrant gcloud docker docker-compose kubectl heroku fly
    python node ruby perl php tsx ts-node deno
"""
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")


def commands_of(event: Json) -> list[Json]:
    """Each command with its folder. What cannot be known stands as `$NAME` or `...`."""
    line = command_of(event)
    if not line:
        return []
    calls = calls_in(line, event["shell"], Site(event["project_dir"]), event["cwd"])
    left_out: set[Call] = set()
    for call, following in zip(calls, calls[1:]):
        if not _runs(call, following) or call.program in _MORE_THAN_WRAPPERS.split():
            continue
        # In `npm run build`, the last word is a script's name and no program.
        is_script = call.program in _PACKAGE_MANAGERS and not {"exec", "dlx", "x"} & {*call.args}
        left_out.add(following if is_script else call)
    return [
        {"argv": [readable(word) for word in call.words], "cwd": readable(call.cwd)}
        for call in calls
        if call not in left_out and call.program not in _NO_COMMANDS
    ]


def _runs(call: Call, following: Call) -> bool:
    stage = following.stage
    while stage is not call.stage and stage.outer:
        stage = stage.outer
    return stage is call.stage
