"""How an agent starts its hooks on Windows, and the commands that serve it there.

docs/reference/formats.md explains the strings. None of the Windows code has a double quote, since
Node escapes one in a way that cmd does not read.
"""

import re
from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from hubbound.artifact.vocabulary import Model

Shell = Literal["sh", "powershell", "cmd"]
_ENDINGS = "'.cmd','-failed.cmd'"
# In a shared string, sh sees the text between PowerShell's single quotes as unquoted.
_ACTIVE = r"[^\w ./:@+,=-]"
# Grok skips a command that has `$name` for a variable which is not set, and Gemini and Qwen fill
# one in that is. They all leave a name with a scope alone.
_EXIT = "exit ${global:LASTEXITCODE}"
# Constrained language mode forbids .NET's own types. BA stands for the administrators.
_IS_OWN = (
    "($a=Get-Acl -LiteralPath $d)-and"
    "($a.Owner.Split([char]92)[-1] -eq ${env:USERNAME} -or $a.Sddl.StartsWith('O:BA'))"
)


class Windows(Model, frozen=True):
    """An agent on native Windows. An adapter without this table has no entry that runs there."""

    shells: Annotated[
        list[Shell], Meta(min_length=1, description="Those that may run an entry, likeliest first.")
    ]
    key: Annotated[str, Meta(description="A handler's own key for its Windows command.")] = ""
    piped: Annotated[bool, Meta(description="PowerShell may pipe the payload to it.")] = False
    starts_in_root: Annotated[
        bool, Meta(description="Hooks start in the folder that the scope's root names.")
    ] = False
    tool_shell: Annotated[
        Shell | Literal["comspec"],
        Meta(description="What runs its shell tool's commands. With comspec, the variables say."),
    ] = "powershell"
    app_data: Annotated[str, Meta(description="Its user folder, if that is in APPDATA.")] = ""
    evidence: Annotated[
        Literal["wine", "shell", "untried"],
        Meta(description="What ran: the agent under Wine, its entry in such a shell, or nothing."),
    ] = "untried"
    note: str = ""


class StorePath(NamedTuple):
    """The way to a store on Windows."""

    #: The variable that names the folder to start from, or nothing for the current one.
    variable: str
    #: The store, from there.
    store: str
    #: For a walk up: the store, from the top of its repository.
    from_top: str = ""
    #: At that top another entry answers.
    is_for_subfolders: bool = False

    @property
    def is_absolute(self) -> bool:
        """Whether the store is named from its drive."""
        return self.store[1:2] == ":"


class Code(Struct, frozen=True):
    """What starts a store's launcher in each shell."""

    cmd: str
    powershell: str


#: Makes it from a route, the provider and trigger, whether the payload is piped, and a notice.
Writer = Callable[[StorePath, str, bool, str], Code]


def command_for(windows: Windows, code: Code, posix: str = "") -> str:
    """One string for the agent's shells on Windows and, if `posix` is given, for sh as well.

    `set` is harmless in all three. To sh the Windows code is its quoted argument, while
    PowerShell pairs the quotes the other way, and cmd skips all that follows `rem`.
    """
    cmd = code.cmd if "cmd" in windows.shells else ""
    powershell = code.powershell if "powershell" in windows.shells else ""
    parts = [part for part in (cmd, powershell, posix) if part]
    if len(parts) == 1 and not (powershell and windows.piped):
        return parts[0]
    command = "set hb"
    if cmd:
        command += f"='&{cmd}&rem '"
    if not posix:
        return f"{command}\\;{powershell}"
    if powershell:
        command += f"\\'';{powershell};'\\'"
    return f"{command};exec {posix}"


def every_command(code: Code, is_piped: bool, posix: str) -> set[str]:
    """What `command_for` gives for any agent, so an entry stays ours if its adapter changes."""
    choices: list[list[Shell]] = [["cmd"], ["powershell"], ["cmd", "powershell"]]
    agents = [Windows(shells, piped=is_piped) for shells in choices]
    return {command_for(agent, code, tail) for agent in agents for tail in (posix, "")}


def is_windows_launcher(command: str) -> bool:
    """Whether a command starts the Windows launcher of some store."""
    starts = ("set hb", "if(", "(if exist ", "2>nul pushd ", "$me=", "$f=$null;", "foreach(")
    return command.startswith(starts) and "hubbound" in command and ".cmd" in command


def windows_code(route: StorePath, words: str, is_piped: bool, notice: str) -> Code:
    """Each starts `run.cmd`, or else `run-failed.cmd`, neither of which comes back."""
    if route.from_top:
        powershell = _walk(route, powershell_call("$f", words, is_piped))
    else:
        powershell = _direct(route, powershell_call("${local:f}", words, is_piped))
    if notice and route.variable:  # without it, some other agent is running this entry
        notice = f"if(${{env:{route.variable}}}){{{notice}}};"
    return Code(_cmd(route, words), f"{powershell};{notice}exit")


def _cmd(route: StorePath, words: str) -> str:
    """Cmd cannot walk up. Nor can it hold a name with a space without quotes, but `pushd` can."""
    store = route.store.replace("/", "\\")
    entering = ""
    if route.variable:
        store = f"%{route.variable}:&=^&%\\{store}"
    if route.variable or route.is_absolute:
        entering = f"2>nul pushd {store}||exit 0&"
        store = "."
    files = [f"{store}\\run.cmd", f"{store}\\run-failed.cmd"]
    return entering + "".join(f"(if exist {file} {file} {words})&" for file in files) + "exit 0"


def _direct(route: StorePath, call: str) -> str:
    root = f"${{env:{route.variable}}}"
    launcher = powershell_text(f"{route.store}/run")
    if route.variable:
        launcher = f"{root}+{powershell_text(f'/{route.store}/run')}"
    test = f"Test-Path -LiteralPath(${{local:f}}={launcher}+${{local:e}})"
    if route.variable:  # an unset variable would mean the top of the drive
        test = f"{root} -and({test})"
    return f"foreach(${{local:e}} in {_ENDINGS}){{if({test}){{{call}}}}}"


def _walk(route: StorePath, call: str) -> str:
    """As in sh: up to the git top, where a store wins, and from there to the main checkout."""
    start = f"${{env:{route.variable}}}" if route.variable else "$PWD.ProviderPath"
    launcher = powershell_text(f"/{route.from_top}/run")
    is_there = f"Test-Path -LiteralPath($r=$t+{launcher}+$e)"
    look = f"foreach($e in {_ENDINGS}){{if({is_there}){{$f=$r;break}}}}"
    is_top = "$g=Test-Path -LiteralPath($d+'/.git')"
    skip = f"if($f -and $g -and $t -eq {start}){{exit}};" if route.is_for_subfolders else ""
    main = "((Get-Content -LiteralPath $r -Encoding UTF8).Substring(8)-split'/.git/worktrees/')[0]"
    return (
        f"$f=$null;$d={start};if($d){{do{{{is_top};$t=$d;if($g -or !$f){{{look}}};"
        f"$d=Split-Path $d}}while(!$g -and $d -and{_IS_OWN});{skip}"
        f"if(!$f -and(Test-Path -PathType Leaf -LiteralPath($r=$t+'/.git'))){{$t={main};{look}}}}};"
        f"if($f){{{call}}}"
    )


def powershell_call(file: str, words: str, is_piped: bool) -> str:
    """PowerShell would turn exit 2 into 1. A payload that was piped to `set` is in its variable."""
    call = f"& {file} {words}"
    if is_piped:
        call = f"if(${{hb\\}}){{${{hb\\}}|{call}}}else{{{call}}}"
    return f"{call};{_EXIT}"


def powershell_text(text: str) -> str:
    """A PowerShell string that means nothing to sh or cmd."""
    return "'" + re.sub(_ACTIVE, lambda found: f"'+{_character(found[0])}+'", text) + "'"


def _character(character: str) -> str:
    return f"[char]::ConvertFromUtf32({ord(character)})"
