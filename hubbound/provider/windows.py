"""How an agent starts its hooks on Windows, and the commands that serve it there.

docs/reference/formats.md explains the strings. None of the Windows code has a double quote, since
Node escapes one in a way that cmd does not read.
"""

import re
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from hubbound.artifact.manifest import Model

Shell = Literal["sh", "powershell", "cmd"]
LAUNCHER = "run.cmd"
# In a shared string, sh sees the text between PowerShell's single quotes as unquoted.
_ACTIVE = r"[^\w ./:@+,=-]"
# Grok skips a command that has `$name` for a variable which is not set, and Gemini and Qwen fill
# one in that is. They all leave a name with a scope alone.
_EXIT = "exit ${global:LASTEXITCODE}"
_OWNER = "[Security.AccessControl.DirectorySecurity]::new($d,'Owner').GetOwner($me.User.GetType())"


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

    @property
    def is_absolute(self) -> bool:
        """Whether the store is named from its drive."""
        return self.store[1:2] == ":"


def command_for(windows: Windows, route: StorePath, words: str, posix: str = "") -> str:
    """One string for the agent's shells on Windows and, if `posix` is given, for sh as well.

    `set` is harmless in all three. To sh the Windows code is its quoted argument, while
    PowerShell pairs the quotes the other way, and cmd skips all that follows `rem`.
    """
    cmd = powershell = ""
    if "cmd" in windows.shells:
        cmd = _cmd(route, words)
    if "powershell" in windows.shells:
        powershell = _powershell(route, words, windows.piped)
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


def every_command(route: StorePath, words: str, posix: str) -> set[str]:
    """What `command_for` gives for any agent, so an entry stays ours if its adapter changes."""
    choices: list[list[Shell]] = [["cmd"], ["powershell"], ["cmd", "powershell"]]
    return {
        command_for(Windows(shells, piped=piped), way, words, tail)
        for shells in choices
        for piped in (False, True)
        for way in (route, route._replace(variable=""))
        for tail in (posix, "")
    }


def is_windows_launcher(command: str) -> bool:
    """Whether a command starts the Windows launcher of some store."""
    starts = ("set hb", "if(", "(if exist ", "2>nul pushd ", "$me=")
    return command.startswith(starts) and "hubbound" in command and LAUNCHER in command


def _cmd(route: StorePath, words: str) -> str:
    """Cmd cannot walk up. Nor can it hold a name with a space without quotes, but `pushd` can."""
    store = route.store.replace("/", "\\")
    if not route.variable and not route.is_absolute:
        return f"(if exist {store}\\{LAUNCHER} {store}\\{LAUNCHER} {words})&exit 0"
    if route.variable:
        store = f"%{route.variable}:&=^&%\\{store}"
    return f"2>nul pushd {store}||exit 0&(if exist {LAUNCHER} .\\{LAUNCHER} {words})&exit 0"


def _powershell(route: StorePath, words: str, is_piped: bool) -> str:
    if route.from_top:
        return _walk(route, _call("$f", words, is_piped))
    if not route.variable:
        file = f"{route.store}/{LAUNCHER}"
        if route.is_absolute:
            file = _text(file)
        return f"if(Test-Path {file}){{{_call(file, words, is_piped)}}};exit"
    # Without the first test, an unset variable would mean the top of the drive.
    root = f"${{env:{route.variable}}}"
    test = f"Test-Path -LiteralPath(${{local:f}}={root}+{_text(f'/{route.store}/{LAUNCHER}')})"
    return f"if({root} -and({test})){{{_call('${local:f}', words, is_piped)}}};exit"


def _walk(route: StorePath, call: str) -> str:
    """As in sh: never past the git top or into another user's folder, and one at the top wins."""
    start = "$PWD.ProviderPath"
    if route.variable:
        start = f"${{env:{route.variable}}}"
    launcher = _text(f"/{route.from_top}/{LAUNCHER}")
    return (
        f"$me=[Security.Principal.WindowsIdentity]::GetCurrent();$f=$null;$d={start};"
        f"if($d){{do{{$g=Test-Path -LiteralPath($d+'/.git');$r=$d+{launcher};"
        "if(($g -or !$f)-and(Test-Path -LiteralPath $r)){$f=$r};$d=Split-Path $d}"
        f"while(!$g -and $d -and {_OWNER} -in $me.User,$me.Owner)}};"
        f"if($f){{{call}}};exit"
    )


def _call(file: str, words: str, is_piped: bool) -> str:
    """PowerShell would turn exit 2 into 1. A payload that was piped to `set` is in its variable."""
    call = f"& {file} {words}"
    if is_piped:
        call = f"if(${{hb\\}}){{${{hb\\}}|{call}}}else{{{call}}}"
    return f"{call};{_EXIT}"


def _text(text: str) -> str:
    """A PowerShell string that means nothing to sh or cmd."""
    return "'" + re.sub(_ACTIVE, lambda found: f"'+{_character(found[0])}+'", text) + "'"


def _character(character: str) -> str:
    return f"[char]::ConvertFromUtf32({ord(character)})"
