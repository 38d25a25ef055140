"""A scratch profile and project on Windows, and the shells in which agents run hooks there."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.windows.samples import PROJECT
from tests.world import Reply, World, agents_variables, shell_call

# Written out, not read from the adapters, so that the tests check those too.
SHELLS = {
    "bob": ["cmd"],
    "xbot": ["powershell"],
    "claude": ["powershell"],
    "codex": ["powershell", "cmd"],
    "gemini": ["powershell"],
    "copilot": ["powershell"],
    "qwen": ["cmd", "powershell"],
    "cursor": ["powershell"],
}
POWERSHELL = shutil.which("pwsh") or shutil.which("powershell")
SYSTEM = Path(os.environ["SYSTEMROOT"])
CMD = SYSTEM / "system32/cmd.exe"
_KEPT = ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "OS", "PYTHONPYCACHEPREFIX")
CONSTRAINED = "$ExecutionContext.SessionState.LanguageMode = 'ConstrainedLanguage'; "


class WindowsWorld(World):
    def __init__(self, root, home="my home é", project=PROJECT):
        self.root = Path(root).resolve()
        self.home, self.project = self.root / home, self.root / project
        self.store = self.project / ".hubbound"
        self.state = self.home / ".local/state/hubbound"
        self.seeds_bytecode = False
        temporary = self.root / "temp"
        for folder in (self.home, self.project, temporary):
            folder.mkdir(parents=True, exist_ok=True)
        programs = filter(None, (sys._base_executable, POWERSHELL, shutil.which("node"), CMD))
        self.env = {name: os.environ[name] for name in _KEPT if name in os.environ}
        self.env |= {
            "PATH": os.pathsep.join(map(os.path.dirname, programs)),
            "USERNAME": os.environ["USERNAME"],
            "USERPROFILE": str(self.home),
            "APPDATA": str(self.home / "AppData/Roaming"),
            "LOCALAPPDATA": str(self.root / "local"),
            "TEMP": str(temporary),
            "TMP": str(temporary),
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
            "POWERSHELL_UPDATECHECK": "Off",
        }

    def start(self, *arguments, cwd=None, env=None, **options):
        return subprocess.Popen(
            [sys.executable, "-m", "hubbound", *map(str, arguments)],
            cwd=cwd or self.project,
            env={**self.env, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            **{"encoding": "cp1252", **options},
        )

    def snapshot(self):
        """Every file and folder of the project and home, but for logs and the shells' own."""
        found = {}
        for top in (self.project, self.home):
            for path in top.rglob("*"):
                name = path.relative_to(self.root).as_posix()
                if not re.search(r"/\.cache|/AppData|/\.local(/state.*)?$|events\.jsonl", name):
                    found[name] = path.is_file() and path.read_bytes()
        return found

    def command(self, provider, trigger="pre_action", scope="project", config=None):
        (entry,) = self.entries(provider, trigger, scope, config)
        return entry.get("powershell") or entry.get("commandWindows") or entry["command"]

    def launch(self, command, provider, payload, cwd=None, env=None, shell=None):
        """Start a registered string as the provider does."""
        cwd = cwd or self.project
        if not isinstance(payload, bytes):
            payload = json.dumps(payload, ensure_ascii=False).encode()
        file = self.root / f"payload-{os.urandom(4).hex()}.json"
        file.write_bytes(payload)
        if provider == "cursor":
            command = (
                "$OutputEncoding = [Text.Encoding]::UTF8; "
                f"Get-Content -LiteralPath '{file}' -Raw | & {{ $input | {command} }}"
            )
        argv = [POWERSHELL, "-NoProfile", "-NonInteractive", "-Command", command]
        if shell == "constrained":  # the mode holds for what is parsed after it is set
            argv[-1] = CONSTRAINED + "Invoke-Expression $env:ENTRY"
            env = {**(env or {}), "ENTRY": command}
        if (shell or SHELLS[provider][0]) == "cmd":
            argv = f'"{CMD}" /d /s /c "{command}"'
        with open(os.devnull if provider == "cursor" else file, "rb") as stdin:
            return subprocess.Popen(
                argv,
                cwd=cwd,
                env={**self.env, **agents_variables(provider, cwd), **(env or {})},
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )

    def execute(self, command, provider, payload, **options):
        process = self.launch(command, provider, payload, **options)
        stdout, stderr = process.communicate(timeout=120)
        return Reply(provider, subprocess.CompletedProcess([], process.returncode, stdout, stderr))

    def fire(self, provider, payload, trigger="pre_action", scope="project", **options):
        return self.execute(self.command(provider, trigger, scope), provider, payload, **options)

    def shell(self, provider, command, **options):
        call = shell_call(provider, command, options.get("cwd") or self.project)
        if provider == "copilot":
            call["toolName"] = "powershell"
        return self.fire(provider, call, **options)
