"""The environment that a hook starts with."""

from __future__ import annotations

import os

from ..contract import BYTECODE
from ..event.neutral import command_of
from ..files import names_in
from ..host import host
from ..state import data_folder, session_folder
from .bytecode import remove_bytecode
from .options import PREFIX, option_variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..fastjson import Json

#: A line for each hook that is running around this process, with its session's folder.
_STARTED_BY = "HUBBOUND_STARTED_BY"


def shared_variables(event: Json) -> tuple[dict[str, str], list[str]]:
    """The variables that all hooks share, and the names of those too unwieldy to set."""
    values = {
        "HUBBOUND_TRIGGER": event["trigger"],
        "HUBBOUND_PROVIDER": event["provider"],
        "HUBBOUND_PROJECT_DIR": event["project_dir"],
        "HUBBOUND_TOOL_KIND": event.get("tool_kind", ""),
        "HUBBOUND_COMMAND": command_of(event),
        "HUBBOUND_SHELL": event.get("shell", ""),
        # One a line cannot hold a name with a line break, any more than a NUL.
        "HUBBOUND_PATHS": "\n".join(path.replace("\n", "\0") for path in event.get("paths", ())),
        "HUBBOUND_PROMPT": event.get("prompt", ""),
        "PWD": event["project_dir"],
    }
    # An outer hook may have started this agent, and its options are no other hook's.
    env = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
    # The event is UTF-8 in every locale, and so are the names of files in it.
    env.setdefault("PYTHONUTF8", "1")
    unset = []
    for name, value in values.items():
        try:
            data = os.fsencode(value)
        except UnicodeEncodeError:  # half a character, which the agent would replace as well
            data = value.encode("utf-8", "replace")
        if b"\0" in data or len(name) + 1 + len(data) > host.MAX_VARIABLE:
            env.pop(name, None)  # an outer agent may have set it
            unset.append(name)
        else:
            env[name] = os.fsdecode(data)
    return env, unset


def own_variables(hook: Json, state: str, event: Json) -> dict[str, str]:
    """The variables that differ from hook to hook."""
    data = data_folder(state, hook["name"])
    own = {"HUBBOUND_HOOK_DIR": hook["folder"], "HUBBOUND_DATA_DIR": data}
    own["HUBBOUND_SESSION_DIR"] = session = session_folder(state, event, hook["name"])
    mark = f"{os.path.basename(session)} {_identity(hook)}"
    own[_STARTED_BY] = f"{os.environ.get(_STARTED_BY, '')}{mark}\n"
    own.update(option_variables(hook.get("options", {})))
    if "managed" not in hook and not remove_bytecode(hook["folder"]):
        own["PYTHONPYCACHEPREFIX"] = f"{state}/{BYTECODE}/hooks"
    return own


def has_started_the_agent(hook: Json, state: str, event: Json) -> bool:
    """A project's settings can set the variable, but cannot know the folder of a real session."""
    for line in os.environ.get(_STARTED_BY, "").splitlines():
        folder, _, identity = line.partition(" ")
        if identity == _identity(hook):
            sessions = os.path.dirname(session_folder(state, event, hook["name"]))
            if folder in names_in(sessions):
                return True
    return False


def _identity(hook: Json) -> str:
    return f"{hook['name']} {hook['trigger']} {hook['entrypoint'] or hook['rule']['name']}"


def is_read_by(hook: Json, name: str) -> bool:
    """Whether any file of a hook's artifact names a variable."""
    for folder, _, files in os.walk(hook["folder"]):
        for file in files:
            try:
                with open(f"{folder}/{file}", "rb") as opened:
                    if name.encode() in opened.read(1024 * 1024):
                        return True
            except OSError:
                continue
    return False
