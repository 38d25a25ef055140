"""Pack a guard, install it into three agents, see it fire, and remove it without a trace."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from hubbound.machine import Machine
from hubbound.provider.catalog import load_adapters
from hubbound.provider.registration import Registration
from hubbound.simulate.shells import run_entry, windows_shell
from scripts import REPO

GUARD = "block-dangerous-commands"
# Each agent's config as its user left it, and a payload in its form.
AGENTS = {
    "bob": (
        ".bob/settings.json",
        '{\n\t"hooks": {\n\t\t"Stop": [{"hooks": [{"type": '
        '"command", "command": "say done"}]}]\n\t}\n}',
        "PreToolUse-execute_command",
    ),
    "devin": (
        ".devin/hooks.v1.json",
        '{"PreToolUse": [{"matcher": "edit", "hooks": '
        '[{"type": "command", "command": "lint"}]}]}\n',
        "PreToolUse-exec",
    ),
    "xbot": (
        ".xbot/hooks.json",
        '{\r\n    "enable_command_hooks": true,\r\n    "hooks": {\r\n        "AgentError": [\r\n'
        '            {"hooks": [{"type": "command", "command": "notify"}]}\r\n'
        "        ]\r\n    }\r\n}\r\n",
        "PreToolUse",
    ),
}


def hubbound(machine: Machine, *arguments: str) -> None:
    """Show a command, and run it."""
    print(f"\n$ hubbound {' '.join(arguments)}".replace(f"{REPO}{os.sep}", ""), flush=True)
    argv = [sys.executable, "-m", "hubbound", *arguments]
    subprocess.run(argv, cwd=machine.cwd, env=machine.env, check=True)


def is_blocked(machine: Machine, agent: str, command: str) -> bool:
    """Run the string in the agent's config on a payload. `command` is only text in it."""
    file, _, sample = AGENTS[agent]
    config = json.loads((machine.cwd / file).read_text())
    registered = config.get("hooks", config)["PreToolUse"][-1]["hooks"][0]["command"]
    payload = json.loads((REPO / f"tests/payloads/{agent}/{sample}.json").read_text())
    payload["tool_input"]["command"] = command
    entry = Registration("pre_action", "PreToolUse", registered, None, 60)
    env = {**machine.env, "DEVIN_PROJECT_DIR": str(machine.cwd), "XBOT_PROJECT_DIR": "."}
    adapter = load_adapters(machine)[agent]
    done = run_entry(adapter, entry, json.dumps(payload).encode(), machine.cwd, env, 60)
    reason = done.stderr.decode().strip()
    print(f"  {agent:6} {command:34} exit {done.returncode}  {reason or 'passes'}")
    return done.returncode == 2


def contents(folder: Path) -> dict[Path, bytes | None]:
    """Every file and folder."""
    return {path: path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


def main(scratch: Path) -> int:
    """Exit 1 unless everything goes as it is told."""
    machine = Machine.scratch(scratch / "home", scratch / "my project")
    for folder in (machine.home, machine.cwd / ".git"):
        folder.mkdir(parents=True)
    for file, text, _ in AGENTS.values():
        (machine.cwd / file).parent.mkdir()
        (machine.cwd / file).write_bytes(text.encode())
    before = contents(machine.cwd)
    print("A scratch project in which Bob, Devin and xbot already have the user's own hooks.")

    hubbound(machine, "pack", str(REPO / "artifacts" / GUARD), "--output", "..")
    archive = next(scratch.glob("*.zip"))
    hubbound(machine, "install", f"../{archive.name}", *(f"--provider={agent}" for agent in AGENTS))
    print("\nEach registered command, on its agent's payload:")
    tries = ("sudo git push origin main -f", "git commit -m 'no git push -f'")
    agents = list(AGENTS)
    if sys.platform == "win32":  # Devin needs Git Bash there
        adapters = load_adapters(machine)
        agents = [agent for agent in agents if windows_shell(adapters[agent], machine.env)]
    answers = [[is_blocked(machine, agent, command) for command in tries] for agent in agents]
    hubbound(machine, "log")
    hubbound(machine, "uninstall", GUARD)

    after = contents(machine.cwd)
    differing = [path for path in {*before, *after} if before.get(path, 0) != after.get(path, 0)]
    if differing:
        print(f"\nDiffers: {differing}")
        return 1
    print("\nNo byte differs from before the install.")
    if any(answer != [True, False] for answer in answers):
        return 1
    return 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="hubbound-demo-") as folder:
        sys.exit(main(Path(folder).resolve()))
