"""What the shells of Windows call things, and how to tell that a script is meant for one."""

from __future__ import annotations

from .calls import program_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Call
    from .syntax import Command

_CMD_DELETERS = ("rd", "rmdir", "del", "erase")
_PATH_STARTS = (".\\", "..\\", "~\\", "$home\\", "$env:")
_POWERSHELL = {
    "remove-item": "rm ri del erase rd rmdir",
    "get-content": "cat gc type",
    "get-childitem": "ls dir gci",
    "get-item": "gi",
    "get-location": "gl pwd",
    "set-location": "sl",
    "copy-item": "cp copy cpi",
    "move-item": "mv move mi",
    "rename-item": "ren rni",
    "new-item": "ni",
    "add-content": "ac",
    "select-string": "sls",
    "select-object": "select",
    "sort-object": "sort",
    "where-object": "where ?",
    "foreach-object": "%",
    "measure-object": "measure",
    "format-table": "ft",
    "format-list": "fl",
    "write-output": "echo write",
    "invoke-expression": "iex",
    "invoke-webrequest": "iwr",
    "invoke-restmethod": "irm",
    "start-process": "start saps",
}
_CMDLETS = {alias: name for name, aliases in _POWERSHELL.items() for alias in aliases.split()}
_CMD = {"type": "cat", "find": "findstr", "copy": "cp", "move": "mv", "ren": "mv", "rmdir": "rd"}


def windows_program(call: Call) -> str:
    """The program behind one of PowerShell's aliases or cmd's own commands."""
    if call.dialect == "cmd":
        return _CMD.get(call.program, call.program)
    name = call.words[0].lower()
    if name in _CMD_DELETERS and call.has_switch("/s", "/q"):
        return _CMD.get(name, name)
    if name == "rm" and any(word.lower() in ("-rf", "-fr", "--recursive") for word in call.args):
        return name
    return _CMDLETS.get(name, call.program)


def meant_dialect(script: list[Command]) -> str:
    """The other shell that a script for sh seems to be written for, if any."""
    for command in script:
        if command.spelt and (dialect := _dialect_of(command.spelt)):
            return dialect
        if dialect := meant_dialect(command.body):
            return dialect
    return ""


def _dialect_of(spelt: list[str]) -> str:
    first = spelt[1] if spelt[0] == "{" and spelt[1:] else spelt[0]
    verb, _, noun = first.partition("-")
    if verb.isalpha() and verb[0].isupper() and noun.isalnum():
        return "powershell"
    if program_of(spelt[0]) in ("cmd", "powershell") and "\\" in "".join(spelt):
        return "powershell"
    words = [word.lower().strip('"') for word in spelt]
    if words[0] in _CMD_DELETERS and "/s" in words:
        return "cmd"
    for word in words:
        if word.startswith("%") and word.count("%") == 2:
            name, _, rest = word[1:].partition("%")
            if len(name) > 2 and name.isidentifier() and rest[:1] in ("", "\\"):
                return "cmd"
        if word.startswith(_PATH_STARTS) or (word[0:1].isalpha() and word[1:3] == ":\\"):
            return "powershell"
    if words[0] in ("gc", "gci", "ri", "iex") or words[0].startswith(("[system.", "[io.", "[env")):
        return "powershell"
    if words[0] == "type" and words[-1].startswith("."):
        return "powershell"
    return ""
