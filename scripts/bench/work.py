"""The work that is measured, for HubBound and for the other tools."""

import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from scripts.bench.measure import SYSTEM_PYTHON, Job
from scripts.bench.transcripts import write_transcript

TOOLS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hubbound-dev"
HUBBOUND = str(TOOLS / "hubbound/bin/hubbound")
_NINE = "--provider=bob,devin,xbot,claude,codex,gemini,copilot,qwen,cursor"
GUARDS = ["block-dangerous-commands", "protect-paths"]
QUICK = "#!/bin/sh\nexit 0\n"
_PATTERNS = (
    *("npm install|i|ci|add", "pip|pip3 install", "git push", "yarn add", "make deploy-*"),
    *("docker compose down", "kubectl delete", "git commit", "terraform apply", "cargo publish"),
)
_AGENTSEAM_MANY = """\
import contextlib
from agentseam import adapters, install
for number in range(100):
    for agent in adapters.ADAPTERS:
        with contextlib.suppress(ValueError, KeyError):  # as its `all` does
            install.install(agent, ["pre_tool"], f"python3 h{number}.py", ".", owner=f"h{number}")
"""
_AGENTSEAM_BUNDLE = """\
import re
from agentseam.bundler import bundle
handler = "def handle(event):\\n    return None\\n"
block = r"(?ms)^# >>> agentseam handler >>>.*?^# <<< agentseam handler <<<"
print(re.sub(block, handler, bundle("claude_code")))
"""


def payload(tool: str, **arguments: str) -> bytes:
    """A call as Claude Code sends it."""
    call = {"session_id": "s", "cwd": "/", "hook_event_name": "PreToolUse", "tool_name": tool}
    return json.dumps({**call, "tool_input": arguments}).encode() + b"\n"


def write_call(size: int) -> bytes:
    """A write of source code of about this many bytes."""
    line = '    print("the quick brown fox", jumps)  # over the dog\n'
    return payload("Write", file_path="a.py", content=line * (size // (len(line) + 3)))


SHELL_CALL = payload("Bash", command="git status --short")


class Bench:
    """Makes jobs, each in a scratch home and git project of its own."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._count = 0

    def folder(self) -> Path:
        """A new, empty folder."""
        self._count += 1
        folder = self.root / str(self._count)
        folder.mkdir()
        return folder

    def job(
        self,
        *argv: str | Path,
        stdin: bytes = b"",
        files: dict[str, str] | None = None,
        fresh: bool = False,
    ) -> Job:
        """A command. With `fresh`, every run starts from the same project and home."""
        folder = self.folder()
        project = folder / "project"
        env = {"HOME": str(folder / "home"), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
        env |= {"CLAUDE_PROJECT_DIR": str(project), "APM_E2E_TESTS": "1"}

        def reset() -> None:
            shutil.rmtree(folder)
            (folder / "home").mkdir(parents=True)
            Job(["git", "init", "--template=", str(project)], folder, env).run()
            _write(project, files or {})

        reset()
        job = Job(list(map(str, argv)), project, env, stdin)
        if fresh:
            job.reset = reset
        return job

    def artifact(
        self, script: str = QUICK, tools: Sequence[str] = (), extra: dict[str, str] | None = None
    ) -> Path:
        """An artifact with one sh hook."""
        folder = self.folder()
        files = {"hook.sh": script, **(extra or {})}
        hook = {
            "trigger": "pre_action",
            "hook_category": "command",
            "entrypoint": "hook.sh",
            "tools": tools,
        }
        manifest = {
            "name": f"hook{folder.name}",
            "version": "1.0.0",
            "content": hook,
            "files": list(files),
        }
        _write(folder, {**files, "hubbound.json": json.dumps(manifest)})
        return folder

    def install(self, artifacts: Sequence[Path | str], files: dict[str, str] | None = None) -> Job:
        """Installing into the first nine providers."""
        return self.job(HUBBOUND, "install", *artifacts, _NINE, files=files, fresh=True)

    def config_life(self, provider: str, path: str, text: str) -> dict[str, Job]:
        """The commands that meet an agent's config, which is at `path` in the home."""
        artifact = self.artifact()
        install: list[str | Path] = ["install", artifact, f"--provider={provider}"]

        def job(*arguments: str | Path) -> Job:
            made = self.job(HUBBOUND, *arguments, "--scope=user", fresh=True)
            clear = made.reset

            def reset() -> None:
                clear()
                _write(Path(made.env["HOME"]), {path: text})
                if arguments[0] != "install":
                    Job([HUBBOUND, *map(str, install), "--scope=user"], made.cwd, made.env).run()

            made.reset = reset
            return made

        return {
            "install": job(*install),
            "uninstall": job("uninstall", "--all"),
            "sync": job("sync"),
            "doctor": job("doctor"),
            "list": job("list"),
        }

    def event(self, artifacts: Sequence[Path | str], stdin: bytes = SHELL_CALL) -> Job:
        """One event through the string in Claude's config, with logging on."""
        install = self.install(artifacts)
        install.run()
        command = _command_in(install.cwd / ".claude/settings.json")
        stdin = stdin.replace(b'"/"', json.dumps(str(install.cwd)).encode(), 1)
        return Job(["sh", "-c", command], install.cwd, install.env, stdin)

    def masking_event(self) -> Job:
        """The same after a call, for `mask-secrets` in a project with a secret file."""
        call = json.loads(SHELL_CALL) | {"hook_event_name": "PostToolUse"}
        call["tool_response"] = {"stdout": "a line of the output\n" * 500, "stderr": ""}
        job = self.event(["mask-secrets"], json.dumps(call).encode())
        _write(job.cwd, {".env": "PORT=3000\nMAIL_PASSWORD=k3j4h5g6f7d8\n"})
        return job

    def event_with_rules(self, count: int, artifacts: Sequence[str] = ()) -> Job:
        """The same for rules about commands. A fifth are about git, and none matches."""
        job = self.event([*artifacts, self.artifact()])
        patterns = [f"{_PATTERNS[at % len(_PATTERNS)]}|word{at}" for at in range(count)]
        table = '[rules.rule{}]\ncommand = "{}"\nblock = "This project does that in another way."\n'
        tables = [table.format(*each) for each in enumerate(patterns)]
        _write(job.cwd, {".hubbound/config.toml": "\n".join(tables)})
        Job([HUBBOUND, "sync"], job.cwd, job.env).run()
        (placeholder,) = job.cwd.glob(".hubbound/hooks/hook*")
        Job([HUBBOUND, "uninstall", placeholder.name], job.cwd, job.env).run()
        return job

    def event_with_options(self) -> Job:
        """The same for one hook that has an option of each type."""
        folder = self.artifact()
        values = {"string": "low", "number": 5, "boolean": True, "list": ["infra/prod/**"] * 10}
        manifest = json.loads((folder / "hubbound.json").read_text())
        manifest["options"] = {kind: {"type": kind, "default": values[kind]} for kind in values}
        _write(folder, {"hubbound.json": json.dumps(manifest)})
        return self.event([folder])

    def event_behind_wrapper(self) -> Job:
        """The same, where `python3` is a wrapper that takes 95 ms."""
        job = self.event([self.artifact()])
        shims = self.folder()
        _write(shims, {"python3": f'#!/bin/sh\nsleep 0.095\nexec {SYSTEM_PYTHON} "$@"\n'})
        job.env["PATH"] = f"{shims}:{job.env['PATH']}"
        return job

    def system_event(self, is_compiled: bool) -> Job:
        """The same for one hook in a system store. A staged one has no bytecode at first."""
        tree = self.folder()
        scope = ("--provider=claude", "--scope=system", "--destdir", tree)
        install = self.job(HUBBOUND, "install", self.artifact(), *scope)
        install.run()
        if is_compiled:
            self.job(tree / "etc/hubbound/run", "--compile").run()
        config = tree / "etc/claude-code/managed-settings.d/hubbound.json"
        command = _command_in(config).replace("/etc/", f"{tree}/etc/")
        return Job(["sh", "-c", command], install.cwd, install.env, SHELL_CALL)

    def replay(self, calls: int, sessions: int) -> Job:
        """Both guards on Claude's transcripts, in a project with a secret and uncommitted work."""
        files = {f"src/m{number}.py": "x = 1\n" * 100 for number in range(100)}
        files |= {".gitignore": ".env\n", ".env": "MAIL_PASSWORD=k3j4h5g6f7d8\n"}
        job = self.job(HUBBOUND, "replay", *GUARDS, files=files)
        git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com"]
        for arguments in (["add", "."], ["commit", "-m", "start"]):
            Job([*git, *arguments], job.cwd, job.env).run()
        _write(job.cwd, {"src/m0.py": "x = 2\n"})
        for session in range(sessions):
            path = Path(job.env["HOME"], f".claude/projects/project/{session}.jsonl")
            write_transcript(path, job.cwd, range(session, calls, sessions))
        return job

    def safety_net_event(self) -> Job:
        """cc-safety-net, on the same call as HubBound's guards."""
        program = TOOLS / "safety-net/node_modules/.bin/cc-safety-net"
        job = self.job(TOOLS / "node/bin/node", program, "hook", "--claude-code")
        job.stdin = SHELL_CALL.replace(b'"/"', json.dumps(str(job.cwd)).encode())
        return job

    def bare_hooks(self, script: str, count: int) -> Job:
        """Hooks started one after another by the agent itself, which is all that apm sets up."""
        command = "; ".join(["./hook.sh"] * count)
        return self.job("sh", "-c", command, stdin=SHELL_CALL, files={"hook.sh": script})

    def python(self, tool: str) -> Job:
        """The floor for a tool: its own Python, doing nothing."""
        return self.job(TOOLS / tool / "bin/python", "-c", "pass")

    def apm_install(self, count: int) -> Job:
        """apm into the four of our providers that it was measured with."""
        packages = [self.folder() for _ in range(count)]
        handler = {"type": "command", "command": "${PLUGIN_ROOT}/hook.sh"}
        hooks = json.dumps({"hooks": {"PreToolUse": [{"hooks": [handler]}]}})
        for package in packages:
            about = f"name: hook{package.name}\nversion: 1.0.0\ndescription: A hook\n"
            _write(package, {"apm.yml": about, ".apm/hooks/hooks.json": hooks, "hook.sh": QUICK})
        targets = "claude,codex,gemini,copilot"
        return self.job(TOOLS / "apm/bin/apm", "install", *packages, "-t", targets, fresh=True)

    def agentseam_install(self, many: bool) -> Job:
        """agentseam into all its agents. Its command takes one hook, so 100 use its API."""
        folder = TOOLS / "agentseam/bin"
        if many:
            return self.job(folder / "python", "-c", _AGENTSEAM_MANY, fresh=True)
        arguments = ("install", "all", "python3 handler.py", "--events", "pre_tool", "--repo", ".")
        return self.job(folder / "agentseam", *arguments, fresh=True)

    def agentseam_event(self, stdin: bytes = SHELL_CALL, count: int = 1) -> Job:
        """Its bundled runtime with a handler that does nothing. It runs no sh hooks."""
        source = self.job(TOOLS / "agentseam/bin/python", "-c", _AGENTSEAM_BUNDLE).run()[1].decode()
        command = "; ".join(["python3 handler.py < call.json"] * count)
        return self.job(
            "sh", "-c", command, files={"handler.py": source, "call.json": stdin.decode()}
        )


def _command_in(config: Path) -> str:
    groups, *_ = json.loads(config.read_text())["hooks"].values()
    return str(groups[0]["hooks"][0]["command"])


def _write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755 if text.startswith("#!") else 0o644)
