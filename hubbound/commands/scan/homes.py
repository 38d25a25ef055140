"""Find a path in one person's home folder in a file that teammates get too."""

import re

from hubbound.artifact.masking import masked
from hubbound.commands.scan.entry import Entry, Source
from hubbound.commands.scan.report import FoundProblem
from hubbound.files.git import ask_git, ignored_in

_HOME = (
    r"(?i)(?<![\w./\\~$})-])(?<![\w})][\"'])"
    r"(?:/(?-i:home|Users)/|(?:[a-z]:|/mnt/[a-z]|/[a-z])[/\\]+Users[/\\]+)"
    r"(?P<user>\w[\w.@-]*(?: \w[\w.-]*)?(?=[/\\])|\w[\w.@-]*)"
)
# After one of these, a path may be in a container or on another machine.
_ELSEWHERE = r"\b(?:(?:docker|podman|kubectl|devcontainer)(?:[ -]compose)? (?:exec|run)|ssh) .*"
# These are the same for everybody, in a container, in a cloud session or in a package manager.
_SHARED = """
    runner runneradmin vscode linuxbrew node codespace codespaces gitpod coder ubuntu user app
    appuser circleci jenkins vagrant jovyan ec2-user agent claude sandbox devcontainer shared public
    default
"""
# The keys of a handler that hold a path, besides the command for this system.
_KEYS = ("cwd", "working_directory", "bash", "powershell", "commandWindows", "windows", "osx")


def home_in(entry: Entry) -> str:
    """The home folder that a hook names, or nothing."""
    if entry.type not in ("command", "package") or entry.source.loaded.scope == "user":
        return ""
    text = re.sub(_ELSEWHERE, "", "\n".join([entry.command, *map(entry.text, _KEYS)]))
    for found in re.finditer(_HOME, text):
        if found["user"].lower() not in _SHARED.split():
            return found[0] if found[0] in masked(text) else ""
    own = entry.source.machine.home
    is_personal = own.name.lower() not in (*_SHARED.split(), "root", "")
    is_named = re.search(rf"(?<![\w./}}-]){re.escape(own.as_posix())}/", text)
    return own.as_posix() if is_personal and is_named else ""


def is_committed(source: Source) -> bool:
    """Whether clones of the project get a file, or will once it is added."""
    if source.loaded.scope not in ("project", "local"):
        return False
    folder, name, env = source.path.parent, source.path.name, source.machine.env
    if ask_git(folder, env, "--literal-pathspecs", "ls-files", "-z", "--", name):
        return True
    return source.loaded.scope == "project" and not ignored_in(folder, env, [name])


def home_problem(source: Source, home: str, import_command: str) -> FoundProblem:
    """The problem of a committed file that names a home folder."""
    message = f"{source.name} is shared through git, but names {home}, which is one person's home"
    variables = source.adapter.loads.variables
    root = f"${variables[0]}" if variables else "$(git rev-parse --show-toplevel)"
    fix = f'start the path with "{root}" if it is in the project, or else with "$HOME"'
    if import_command:
        fix += f"; or run `{import_command}`, which copies the script into an artifact"
    return source.problem("home_path", message, fix)
