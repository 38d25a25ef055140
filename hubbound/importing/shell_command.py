"""A handler's command, and the script that runs it from the artifact's folder."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hubbound.artifact.model import is_program
from hubbound.artifact.secret_shapes import kind_of_secret
from hubbound.files.text import first_line
from hubbound.files.values import table_at
from hubbound.importing.agent_config import AgentConfig
from hubbound.importing.plugin_options import variable_of
from hubbound.importing.remarks import Remarks, Untranslatable
from hubbound.importing.script_text import code_in_command, code_of
from hubbound.importing.scripts import Reference
from hubbound.runtime.imported.dialects import DIALECTS
from hubbound.runtime.shebang import interpreter, language

_USER_CONFIG = r"\$\{user_config\.(?P<key>[^}]+)\}"
_BASH_ONLY_SYNTAX = (
    r"\[\[|<<<|&>|<\(|\bsource |pipefail|\$'|\[ [^]\n]{0,200} == |\$\{\w+(?:/|,|\^|:\d)|\w=\("
)
_AGENTS_THAT_FILL_IN = ("gemini", "qwen")
_SETTINGS_VARIABLE = (
    r"\$(?:(?P<bare>[A-Za-z_]\w*)|\{(?P<braced>[A-Za-z_]\w*)(?::-(?P<default>[^}]*))?\})"
)
_GEMINI_WORDS = {
    "${extensionPath}": "${CLAUDE_PLUGIN_ROOT}",
    "${workspacePath}": "${GEMINI_PROJECT_DIR}",
    "${pathSeparator}": "/",
    "${/}": "/",
}


class Command(NamedTuple):
    """A shell line, and what its handler sets up for it."""

    line: str
    #: Where it starts, from the project root or the home folder, if its handler says.
    folder: str = ""
    #: Each name with its value as a word of the shell.
    variables: tuple[tuple[str, str], ...] = ()
    #: Whether it fails where that folder is missing.
    needs_folder: bool = True


def written_command(native: Mapping[str, Any], key: str) -> str:
    """The command as its config has it."""
    command = native.get(key) or native.get("command") or native.get("exec")
    return command.strip() if isinstance(command, str) else ""


def command_of(native: Mapping[str, Any], config: AgentConfig, remarks: Remarks) -> Command:
    """A handler's command. Raises Untranslatable if sh cannot run it."""
    line = written_command(native, config.adapter.config.command_key)
    if not line:
        raise Untranslatable("it has no command for Linux or macOS")
    if native.get("shell") == "powershell":
        raise Untranslatable("its command is for PowerShell, which import cannot read")
    arguments = native.get("args")
    if "exec" in native or (isinstance(arguments, list) and config.adapter.name == "claude"):
        words = [line, *arguments] if isinstance(arguments, list) else [line]
        line = " ".join(_quoted_argument(str(word), config) for word in words)
    elif re.search(_USER_CONFIG, line):
        raise Untranslatable("Claude Code never runs it: only args may hold ${user_config.KEY}")
    for word, replacement in _GEMINI_WORDS.items():
        line = line.replace(word, replacement)
    line = _with_quoted_folders(line)
    if config.adapter.name in _AGENTS_THAT_FILL_IN and (name := _variable_in_single_quotes(line)):
        loss = f"{config.adapter.title} filled in {name} between single quotes, and no shell does"
        remarks.losses.append(loss)
    if "\0" in line:
        raise Untranslatable("its command holds a NUL")
    folder = native.get("cwd") or native.get("working_directory") or ""
    if config.adapter.name == "cursor" and config.roots.project is None and not config.plugin:
        folder = "~/.cursor"
    variables = tuple(_variables(native.get("env"), config, remarks))
    if folder in (".", "./"):
        folder = ""
    return Command(line, str(folder), variables)


def _variables(env: object, config: AgentConfig, remarks: Remarks) -> Iterator[tuple[str, str]]:
    for name, value in table_at(env).items():
        text = value if isinstance(value, str) else json.dumps(value)
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or "\0" in text:
            raise Untranslatable(f"no shell can set its variable {name}")
        if kind := kind_of_secret(name, text):
            advice = "so it is not copied: set it in the agent's environment"
            remarks.losses.append(f"its variable {name} looks like {kind}, {advice}")
        elif config.adapter.name in _AGENTS_THAT_FILL_IN:
            yield name, _filled_in(text)
        else:
            yield name, shlex.quote(text)


def _filled_in(text: str) -> str:
    """A shell word that fills in variables as Gemini and Qwen do: one that is not set stays."""
    pieces = []
    done = 0
    for found in re.finditer(_SETTINGS_VARIABLE, text, re.ASCII):
        name = found["bare"] or found["braced"]
        if found["default"] is None:
            fallback = "-" + shlex.quote(found.group())
        else:
            fallback = ":-" + shlex.quote(found["default"])
        pieces += [shlex.quote(text[done : found.start()]), f"${{{name}{fallback}}}"]
        done = found.end()
    return "".join([*pieces, shlex.quote(text[done:])])


def _variable_in_single_quotes(line: str) -> str:
    """The first name in capitals that is a variable but for the single quotes around it."""
    code = code_in_command(line)
    for quoted in re.findall(r"""'([^']*+)'|"(?:[^"\\]|\\.|(?!))*+"|\\.""", code):
        if found := re.search(r"\$\{?(?!NF\b)(?P<name>[A-Z][A-Z0-9_]+)\b", quoted):
            return found["name"]
    return ""


def _with_quoted_folders(line: str) -> str:
    """A line with its folder variables in quotes, since an artifact's folder may have a space."""
    if re.search(r"\$\(|`|<<", line):  # quotes may nest there
        return line
    name = r"\w*(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA)"
    pieces = rf"""'[^']*+'|"(?:[^"\\]|\\.|(?!))*+"|\\.|(?P<unquoted>\$\{{{name}\}}|\${name}\b)"""

    def quoted(piece: re.Match[str]) -> str:
        return f'"{piece.group()}"' if piece["unquoted"] else piece.group()

    return re.sub(pieces, quoted, line)


def _quoted_argument(word: str, config: AgentConfig) -> str:
    """An argument as a shell word, in which only the agent's own ${NAMES} are filled in."""
    if config.plugin:
        word = re.sub(_USER_CONFIG, lambda found: f"${{{variable_of(found['key'])}}}", word)
    own = r"\$\{\w*(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA|PLUGIN_OPTION_\w+)\}"
    return re.sub(own, "'\"\\g<0>\"'", shlex.quote(word))


def only_starts_a_script(
    command: Command, found: list[Reference], files: Mapping[Path, bytes]
) -> bool:
    """Whether the command only starts a script, which can then be the entrypoint itself."""
    if len(found) != 1 or command.folder or command.variables:
        return False
    (script,) = found
    runner = command.line[: script.start].strip()
    arguments = command.line[script.end :].strip()
    if arguments:
        return False
    line = first_line(files[script.path])
    if not runner:
        return bool(language(line))
    # Started through an interpreter, a script does without the path and options in its first line.
    if interpreter(line) == ["/bin/sh"]:
        return runner == "sh"
    return interpreter(line) == ["/usr/bin/env", runner]


def _needs_a_shell(script: Reference, data: bytes) -> bool:
    return script.is_run_directly and not is_program(data)


class Wrapper(NamedTuple):
    """A script that runs a command from the artifact's folder."""

    shell: str
    #: The lines that set the command's variables and its folder.
    setup: list[str]
    #: The command, naming the copies of its scripts.
    line: str

    def encode(self, preamble: list[str]) -> bytes:
        """The script's bytes, with some lines that come before all else."""
        lines = [f"#!{self.shell}", *preamble, *self.setup, self.line]
        return "".join(f"{line}\n" for line in lines).encode("utf-8", "replace")


def wrapper_for(
    command: Command, found: list[Reference], files: Mapping[Path, bytes], top: Path, protocol: str
) -> Wrapper:
    """The script that runs a command. `top` is where the artifact's files were."""

    def moved(path: Path) -> str:
        return f'"$HUBBOUND_HOOK_DIR"/{shlex.quote(path.relative_to(top).as_posix())}'

    shell = DIALECTS[protocol].shell
    # A file without a #! line is run by the shell that starts it.
    plain = [script for script in found if _needs_a_shell(script, files[script.path])]
    texts = [code_of(script.path, files[script.path]) for script in plain]
    # On macOS and Windows, sh is bash.
    if re.search(_BASH_ONLY_SYNTAX, "\n".join([code_in_command(command.line), *texts])):
        shell = "/usr/bin/env bash"
    words = {script.entered_at: moved(script.path.parent) for script in found if script.entered_at}
    for script in found:
        runner = f"{shell} " if script in plain else ""
        words[script.start, script.end] = runner + moved(script.path)
    return Wrapper(shell, _setup_of(command), _replaced(command.line, words))


def _replaced(line: str, words: Mapping[tuple[int, int], str]) -> str:
    """A line with other words between some of its positions."""
    pieces = []
    done = 0
    for (start, end), word in sorted(words.items()):
        pieces += [line[done:start], word]
        done = end
    return "".join([*pieces, line[done:]])


def _setup_of(command: Command) -> list[str]:
    lines = [f"{name}={word}; export {name}" for name, word in command.variables]
    if command.folder.startswith("~/"):
        in_home = command.folder.removeprefix("~/")
        lines.append(f"cd ~/{shlex.quote(in_home)} 2>/dev/null")
    elif command.folder:
        otherwise = "|| exit 1" if command.needs_folder else "2>/dev/null"
        lines.append(f"cd -- {shlex.quote(command.folder)} {otherwise}")
    return lines
