"""A scratch machine with one agent, and hooks installed into all providers at once."""

import json
from pathlib import Path

from hubbound.artifact.vocabulary import TRIGGERS
from tests.agents import calls
from tests.agents.adapters import adapter_of
from tests.agents.harness import run_agent
from tests.agents.homes import prepare_home
from tests.world import World

PUPPET = Path(__file__).with_name("puppet.py").read_text()


class Stage(World):
    def __init__(self, root, agent, **names):
        super().__init__(root, **names)
        self.agent = agent
        self.git("init")
        prepare_home(agent, self.home)
        #: Where the agent's hooks usually go.
        self.scope = "project"
        self.own_store = self.store
        if "project" not in adapter_of(agent)["scopes"]:
            self.scope = "user"
            self.own_store = self.home / ".local/share/hubbound"

    def install_puppet(self, *rules, scope="project", **options):
        self.write(self.home / "rules.json", json.dumps(rules))
        puppet = self.artifact("puppet", PUPPET, entrypoint="puppet.py", triggers=TRIGGERS)
        self.install(puppet, "all", scope=scope, **options)

    def touch(self, name):
        return calls.shell(self.agent, f"touch {name}")

    def create(self, name):
        return calls.write(self.agent, str(self.project / name), "one")

    def pause(self):
        """Time for Codex's subagent to finish. Qwen refuses a bare sleep."""
        return calls.shell(self.agent, "timeout 2 tail -f /dev/null || true")

    def has(self, name):
        return (self.project / name).exists()

    def play(self, *steps, cwd=None, **options):
        result = run_agent(self.agent, self.home, cwd or self.project, steps, **options)
        assert result.exit_code is not None, "the agent did not finish"
        return result

    def guard_holds(self, cwd=None, **options):
        """Whether the default guard stops a forbidden call. A harmless one must go ahead."""
        folder = cwd or self.project
        result = self.play(self.touch("forbidden"), self.touch("harmless"), cwd=cwd, **options)
        assert (folder / "harmless").exists(), result.stderr
        has_run = (folder / "forbidden").exists()
        for name in ("forbidden", "harmless"):
            (folder / name).unlink(missing_ok=True)
        return not has_run and "that is forbidden" in result.model_text

    def installed_guard_holds(self, env=None, **options):
        """Install the default guard. It must hold just when the install says so."""
        status = self.install(self.artifact(), self.agent, scope=self.scope, env=env)[self.agent]
        is_held = self.guard_holds(env=env, **options)
        assert is_held == (status["status"] == "installed"), status
        return is_held
