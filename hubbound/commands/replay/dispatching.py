"""A script that gives one store's guards each call on its standard input: STORE STATE PROJECT.

It takes the dispatcher's own steps from the store, so a guard gets the event that it would get
from the agent. It leaves out what acts on an answer: the reply, the log and the exceptions.
Starting the dispatcher anew for each call would double the time.
"""

from __future__ import annotations

import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hubbound.runtime.answers.answer import Answer
    from hubbound.runtime.fastjson import Json

_TRIGGER = "pre_action"


def load_dispatcher(store: str, state: str) -> None:
    """Make `hubbound.runtime` the store's own, as the launcher does."""
    with open(f"{store}/dispatcher", "rb") as file:
        text = file.read()
    loader = sys.modules["__main__"] = type(sys)("__main__")
    exec(text.partition(b"\n### module ")[0], vars(loader))
    loader.Core(text, f"{state}/bytecode/{loader.key_of(text)}", True, None)
    if sys.platform == "win32":
        from hubbound.runtime.parts import require

        require(store, "windows")


def load_for_guards(store: str) -> None:
    """Load once what each forked guard would otherwise load anew."""
    from hubbound.runtime.files import names_in
    from hubbound.runtime.parts import importer_of

    for part in filter(None, (importer_of(store, name) for name in names_in(f"{store}/parts"))):
        vars(part)["code_of"] = {name: part.code_of(name) for name in part.names}.__getitem__
    for name in ("fnmatch", "itertools", "subprocess"):
        __import__(name)
    del sys.modules["threading"]  # a guard in which it is loaded takes the slow way to its end


def serve(store: str, state: str, project: str) -> None:
    """For each line with a call, write a line with its event and the answers."""
    from hubbound.runtime.files import read_json
    from hubbound.runtime.parts import require
    from hubbound.runtime.routes import routed_hooks, routes_in
    from hubbound.runtime.turns import parts_for

    routes = routes_in(store)
    for line in sys.stdin.buffer:
        call = json.loads(line)
        provider = call["provider"]
        hooks = routed_hooks(routes, provider, _TRIGGER)
        for kind in parts_for(hooks):
            require(store, kind)
        table = read_json(f"{store}/providers/{provider}.json")  # anew, since an event changes it
        hooks = [hook for hook in hooks if hook["name"] not in call["without"]]
        os.environ.update(call["variables"])
        judged = _judged(call, hooks, table, store, state, project)
        for name in call["variables"]:
            del os.environ[name]
        sys.stdout.write(json.dumps(judged) + "\n")
        sys.stdout.flush()


def _judged(call: Json, hooks: list[Json], table: Json, store: str, state: str, root: str) -> Json:
    from hubbound.runtime.answers.merge import merge
    from hubbound.runtime.event.reader import Reader
    from hubbound.runtime.hooks.clock import deadline_for
    from hubbound.runtime.hooks.matching import wants_tool
    from hubbound.runtime.turns import answers_of

    reader = Reader(state, store, _TRIGGER, root, root)
    try:
        event = reader.event(table, call["payload"])
    except (OSError, ValueError, OverflowError, RecursionError):
        return {"event": None, "answers": []}
    hooks = [hook for hook in hooks if wants_tool(hook, event, table)]
    setting = event, table, state, store, root, [state]
    answers = answers_of(hooks, deadline_for(hooks, table, {}), setting)
    merge(answers, _TRIGGER, table, state)  # which marks what this agent would take as a block
    if reader.folder:  # the later calls were made where this one really led
        reader.folder.keep(call["was_stopped"])
    telling = [_told(each) for each in answers if each.error or _decision(each)]
    shown = {key: event[key] for key in event if telling and key != "native"}
    return {"event": shown, "answers": telling}


def _decision(answer: Answer) -> str:
    if answer.decision in ("block", "ask"):
        return answer.decision
    return "block" if answer.has_blocked else ""


def _told(answer: Answer) -> Json:
    return {
        "hook": answer.name,
        "decision": _decision(answer),
        "rule": answer.rule,
        "reason": answer.reason,
        "error": answer.error,
        "error_output": answer.error_output.replace(f"{answer.folder}/", ""),
    }


if __name__ == "__main__":
    load_dispatcher(sys.argv[1], sys.argv[2])
    if sys.platform != "win32":  # nothing is forked there
        load_for_guards(sys.argv[1])
    serve(*sys.argv[1:])
