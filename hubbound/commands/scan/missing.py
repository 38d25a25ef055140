"""Find the scripts and programs that a hook needs, and that are not on this machine."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hubbound.artifact.masking import masked
from hubbound.commands.scan.command_line import GIT_TOP, Need, needs_of, needs_of_words
from hubbound.commands.scan.configs import is_without_shell
from hubbound.commands.scan.entry import Entry, Source, typed
from hubbound.commands.scan.homes import is_committed
from hubbound.commands.scan.report import FoundProblem
from hubbound.errors import HubBoundError
from hubbound.files.git import ignored_in
from hubbound.files.programs import find
from hubbound.files.text import read_bytes
from hubbound.files.values import table_at
from hubbound.machine import Machine
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.shebang import first_line, interpreter, language
from hubbound.store.scopes import project_place

# What is missing in one of these has not been built or installed yet.
_BUILT = "node_modules .venv venv .tox vendor dist build target out .build .git"
# An agent is often started with one of these on PATH, as `uv run` and direnv put it there.
_ENVIRONMENTS = (".venv/bin", "venv/bin")
_PACKAGES = "node_modules/.bin"
# VS Code's names for the project, in a handler's folder.
_WORKSPACE = r"^\$\{workspace(?:Root|Folder)\}"
_INSTALL = "install it, or remove the hook"
_CLAUDES = "CLAUDE_PROJECT_DIR"


def search_path(environments: list[dict[str, str]], machine: Machine) -> str:
    """The user's PATH, with what the agent's settings and the project may add to it."""
    paths = [each.get("PATH", "") for each in (machine.env, *environments)]
    if machine.project:
        paths += [str(machine.project / folder) for folder in _ENVIRONMENTS]
    return os.pathsep.join(paths)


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
        needs = needs_of_words(shlex.split(entry.command), variables)
    else:
        needs = needs_of(entry.command, variables)
    # In a message, a secret would lack the name before it that gives it away.
    shown = masked(entry.command)
    if shown == entry.command:
        return needs
    public = set(needs_of(shown, variables))
    return [need for need in needs if need in public or need.word in shown]


def _variables(source: Source) -> dict[str, str]:
    adapter = source.adapter
    variables = {"HOME": source.machine.home.as_posix(), "PWD": "."}
    if user := source.machine.env.get("USER"):
        variables["USER"] = user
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
    given = re.sub(_WORKSPACE, ".", entry.text("cwd") or entry.text("working_directory"))
    if not source.project or any(sign in given for sign in "$~{\0"):
        return []
    return [folder / given for folder in folders]


def missing_parts(entries: list[Entry], search: str) -> Iterator[FoundProblem]:
    """What one agent's hooks lack. Programs are looked for on the PATH `search`."""
    absent: dict[Path, list[tuple[Entry, Path]]] = {}
    for entry in entries:
        source = entry.source
        knows_path = not WINDOWS and "PATH" not in table_at(entry.handler.value, "env")
        for need in needs_of_entry(entry):
            if "/" not in need.word:
                if knows_path and not find(need.word, {"PATH": search}):
                    yield _missing_program(source, need.word)
            elif paths := _candidates(entry, need):
                found = next(filter(os.path.exists, paths), None)
                if found is None:
                    path = Path(os.path.normpath(paths[0]))
                    absent.setdefault(source.path, []).append((entry, path))
                elif _is_split(entry, need):
                    message = f"a hook has ${_CLAUDES} unquoted, and the project's path has a space"
                    yield source.problem("missing_script", message, f'write "${_CLAUDES}"')
                elif need.is_started and os.path.isfile(found):
                    yield from _of_program(source, found, search if knows_path else "")
    for pairs in absent.values():
        built = _built(pairs[0][0].source, [path for _, path in pairs])
        yield from (_missing_script(entry, path) for entry, path in pairs if path not in built)


def _is_split(entry: Entry, need: Need) -> bool:
    """Whether the shell cuts a script's path in two. Other agents quote the variable themselves."""
    source = entry.source
    project = source.project.as_posix() if source.project else ""
    is_exposed = source.adapter.name == "claude" and not is_without_shell(
        source, entry.handler.value
    )
    if not is_exposed or " " not in project or not need.word.startswith(f"{project}/"):
        return False
    unquoted = re.sub(r"\"[^\"]*\"|'[^']*'", "''", entry.command)
    rest = re.escape(need.word.removeprefix(project))
    return bool(re.search(rf"(?<!\S)\$\{{?{_CLAUDES}\}}?{rest}", unquoted))


def _candidates(entry: Entry, need: Need) -> list[Path]:
    """The files that a path may mean. There is none if that cannot be told."""
    if WINDOWS and need.word.startswith("/"):
        return []
    if not os.path.isabs(need.word):
        return [folder / need.word for folder in _start_folders(entry)]
    if entry.source.loaded.scope == "system":
        return [Path(need.word), entry.source.machine.system_path(need.word)]
    return [Path(need.word)]


def _missing_program(source: Source, name: str) -> FoundProblem:
    fix = _INSTALL
    if source.project and os.path.exists(source.project / _PACKAGES / name):
        fix = f"start it as `npx {name}`, since no agent puts {_PACKAGES} on PATH"
    return source.problem("missing_program", f"a hook runs {name}, which is not on PATH", fix)


def _missing_script(entry: Entry, path: Path) -> FoundProblem:
    source = entry.source
    message = f"a hook runs {source.machine.show(path)}, which does not exist"
    fix = "restore that file, correct the path, or remove the hook"
    is_from_root = source.project and not path.is_relative_to(source.project)
    if is_from_root and _lacks_claudes(source) and _CLAUDES in entry.command:
        message += f", since {source.adapter.title} does not set {_CLAUDES}"
        fix = f'write "$({GIT_TOP})" in its place'
    elif source.project and _is_in_empty_submodule(path, source.project):
        fix = "run `git submodule update --init`"
    return source.problem("missing_script", message, fix)


def _is_in_empty_submodule(path: Path, project: Path) -> bool:
    with suppress(HubBoundError, OSError):
        text = (read_bytes(project / ".gitmodules") or b"").decode(errors="replace")
        folders = {project / name for name in re.findall(r"(?m)^[ \t]*path *= *(.*\S)", text)}
        return any(not os.path.exists(each / ".git") for each in folders & set(path.parents))
    return False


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
    elif search and re.fullmatch(rb"#! *(?:/usr/bin/env +)?\S+\r\n", line):
        message = f"a hook runs {name}, whose #! line ends in CR LF and so names no program"
        yield source.problem("missing_program", message, "save it with LF line endings")
    elif search and program.isprintable() and program and not find(program, {"PATH": search}):
        message = f"a hook runs {name}, which needs {program}, and that is not installed"
        yield source.problem("missing_program", message, _INSTALL)


def _built(source: Source, paths: list[Path]) -> set[Path]:
    """Those of some missing files that a build or a package manager has yet to make."""
    top = source.plugin.root if source.plugin else source.project
    if top is None:
        return set()
    inside = {path.relative_to(top).as_posix() for path in paths if path.is_relative_to(top)}
    built = {name for name in inside if set(_BUILT.split()) & set(name.split("/")[:-1])}
    # A file that clones get can name one that they do not only if something makes it.
    rest = [name for name in inside - built if name.isprintable()]
    if rest and is_committed(source):
        built.update(ignored_in(top, source.machine.env, rest) or ())
    return {top / name for name in built}
