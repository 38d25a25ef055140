"""Find the scripts and programs that a hook needs, and that are not on this machine."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from hubbound.commands.scan.command_line import GIT_TOP, Need, needs_of, needs_of_words
from hubbound.commands.scan.configs import is_without_shell, settings_in
from hubbound.commands.scan.entry import Entry, Source, typed
from hubbound.commands.scan.report import FoundProblem
from hubbound.files.programs import find
from hubbound.files.values import table_at
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.shebang import first_line, interpreter, language
from hubbound.store.scopes import project_place

# What is missing in one of these has not been built or installed yet.
_BUILT = {"node_modules", ".venv", "venv", "vendor", "dist", "build", "target", "out", ".build"}
_CLAUDES = "CLAUDE_PROJECT_DIR"


def search_path(own_files: list[Source], path: str) -> str:
    """The user's PATH, with any that the agent's settings give its hooks."""
    paths = [table_at(settings_in(each.path), "env").get("PATH") for each in own_files]
    return os.pathsep.join([path, *(each for each in paths if isinstance(each, str))])


def needs_of_entry(entry: Entry) -> list[Need]:
    """What a hook's command is sure to need."""
    source, value = entry.source, entry.handler.value
    keys = (source.owner.config.command_key, "command", "exec")
    is_posix = any(map(entry.text, keys)) and value.get("shell") != "powershell"
    if entry.type != "command" or not is_posix:
        return []
    variables = _variables(source)
    for name in table_at(value, "env"):
        variables.pop(name, None)
    if is_without_shell(source, value):
        return needs_of_words(shlex.split(entry.command), variables)
    return needs_of(entry.command, variables)


def _variables(source: Source) -> dict[str, str]:
    adapter = source.adapter
    variables = {"HOME": source.machine.home.as_posix(), "PWD": "."}
    if _lacks_claudes(source):
        variables[_CLAUDES] = ""
    if source.project:
        variables |= dict.fromkeys(adapter.loads.variables or (), source.project.as_posix())
        if top := project_place(source.machine, source.project).git_top:
            variables[GIT_TOP] = top.as_posix()
    if source.plugin:
        names = ["CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT", f"{adapter.name.upper()}_PLUGIN_ROOT"]
        variables |= dict.fromkeys([*names, "extensionPath"], source.plugin.root.as_posix())
    return variables


def _lacks_claudes(source: Source) -> bool:
    """Whether the agent is known not to set the variable that hooks copied from Claude Code use."""
    known = source.adapter.loads.variables
    return known is not None and _CLAUDES not in known and not source.plugin


def _start_folders(entry: Entry) -> list[Path]:
    """The folders in which a hook may start, likeliest first. There is none if that is unknown."""
    source = entry.source
    folders = [source.project] if source.project else []
    if source.plugin:
        folders.append(source.plugin.root)
    if source.loaded.holds == "skills":
        folders.append(source.path.parent)
    elif any(scope.root == ".." for scope in source.adapter.scopes.values()):
        folders.insert(0, source.path.parent)
    elif source.is_settings and (source.adapter.name, source.loaded.scope) == ("cursor", "user"):
        return [source.path.parent]
    given = entry.text("cwd") or entry.text("working_directory")
    if not source.project or any(sign in given for sign in "$~{\0"):
        return []
    return [folder / given for folder in folders]


def missing_parts(entry: Entry, path: str) -> Iterator[FoundProblem]:
    """What a hook lacks. Programs are looked for on `path`."""
    source = entry.source
    knows_path = not WINDOWS and "PATH" not in table_at(entry.handler.value, "env")
    for need in needs_of_entry(entry):
        if "/" in need.word:
            yield from _of_file(entry, need, path if knows_path else "")
        elif knows_path and not find(need.word, {"PATH": path}):
            message = f"a hook runs {need.word}, which is not on PATH"
            yield source.problem("missing_program", message, "install it, or remove the hook")


def _of_file(entry: Entry, need: Need, search: str) -> Iterator[FoundProblem]:
    source = entry.source
    machine = source.machine
    is_absolute = os.path.isabs(need.word)
    paths = [Path(need.word)] if is_absolute else [at / need.word for at in _start_folders(entry)]
    if is_absolute and source.loaded.scope == "system":
        paths.append(machine.system_path(need.word))
    if not paths or (WINDOWS and need.word.startswith("/")):
        return
    found = next(filter(os.path.exists, paths), None)
    path = Path(os.path.normpath(found or paths[0]))
    name = machine.show(path)
    if found is None and not _is_built(path, source):
        message = f"a hook runs {name}, which does not exist"
        fix = "restore that file, correct the path, or remove the hook"
        if is_absolute and _lacks_claudes(source) and _CLAUDES in entry.command:
            message += f", since {source.adapter.title} does not set {_CLAUDES}"
            fix = f'write "$({GIT_TOP})" in its place'
        yield source.problem("missing_script", message, fix)
    elif found and need.is_started and os.path.isfile(found):
        yield from _of_program(source, found, search)


def _of_program(source: Source, path: Path, search: str) -> Iterator[FoundProblem]:
    """What keeps the system from starting a file. Without `search`, PATH is not known."""
    name = source.machine.show(Path(os.path.normpath(path)))
    line = first_line(str(path))
    program = next(iter(interpreter(line)), "")
    # After an option of env, the program's name is hard to tell.
    if program.endswith("/env") and not re.search(rb" -[^S]|PATH=", line):
        program = language(line)
    if not os.access(path, os.X_OK):
        fix = f"run `chmod +x {typed(path, source.machine)}`"
        yield source.problem("not_executable", f"a hook runs {name}, which is not executable", fix)
    elif search and program.isprintable() and program and not find(program, {"PATH": search}):
        message = f"a hook runs {name}, which needs {program}, and that is not installed"
        yield source.problem("missing_program", message, "install it, or remove the hook")


def _is_built(path: Path, source: Source) -> bool:
    for top in (source.plugin and source.plugin.root, source.project):
        if top and path.is_relative_to(top):
            return not _BUILT.isdisjoint(path.relative_to(top).parts[:-1])
    return False
