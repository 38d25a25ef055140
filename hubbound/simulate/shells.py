"""Run a registered command in the shell that its agent would use."""

import subprocess
from pathlib import Path

from hubbound.errors import HubBoundError
from hubbound.files import programs
from hubbound.provider.adapter import Adapter
from hubbound.provider.registration import Registration
from hubbound.runtime.contract import WINDOWS
from hubbound.runtime.windows.programs import without_colours


def run_entry(
    adapter: Adapter,
    entry: Registration,
    stdin: bytes,
    folder: Path,
    env: dict[str, str],
    timeout: float,
) -> subprocess.CompletedProcess[bytes]:
    """Its status and output."""
    argv: list[str] | str = ["/bin/sh", "-c", entry.command]
    if WINDOWS:
        argv = _on_windows(adapter, entry.windows or entry.command, env)
    result = programs.run(argv, cwd=folder, stdin=stdin, env=env, timeout=timeout)
    if WINDOWS:
        result.stderr = without_colours(result.stderr)
    return result


def windows_shell(adapter: Adapter, env: dict[str, str]) -> str:
    """The first of an agent's shells that this Windows machine has, or nothing."""
    shells = adapter.windows.shells if adapter.windows else []
    return next((shell for shell in shells if programs.find(shell, env)), "")


def _on_windows(adapter: Adapter, command: str, env: dict[str, str]) -> list[str] | str:
    shell = windows_shell(adapter, env)
    if not shell:
        message = f"there is no shell here in which {adapter.title} is known to run it."
        raise HubBoundError(message, "see the page on Windows in the manual.")
    program = programs.find(shell, env)
    if shell == "cmd":  # it has its own rules for quotes
        return f'"{program}" /d /s /c "{command}"'
    if shell == "powershell":
        return [program, "-NoProfile", "-NonInteractive", "-Command", command]
    return [program, "-c", command]
