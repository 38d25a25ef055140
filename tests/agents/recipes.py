"""How to start each agent offline against the scripted model."""

import json
from collections.abc import Mapping
from pathlib import Path

from tests.agents.more_recipes import DUMMY_KEY, MORE_AGENTS, more_recipe, name_the_model

AGENTS = ("claude", "codex", "gemini", "copilot", "qwen")

_QUIET = {
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False},
}
# Settings that go in a file: (variable that moves it, path under HOME, content).
USER_SETTINGS = {
    "gemini": (
        "GEMINI_CLI_HOME",
        ".gemini/settings.json",
        {**_QUIET, "security": {"auth": {"selectedType": "gemini-api-key"}}},
    ),
    "qwen": ("QWEN_HOME", ".qwen/settings.json", _QUIET),
}


def prepare_home(agent: str, home: str | Path, env: Mapping[str, str] | None = None) -> None:
    """Add USER_SETTINGS to the agent's user settings, unless they are there already."""
    name_the_model(agent, home, env or {})
    if agent not in USER_SETTINGS:
        return
    variable, relative, wanted = USER_SETTINGS[agent]
    path = Path(home, relative)
    if moved := (env or {}).get(variable):
        path = Path(moved, path.name)
        if agent == "gemini":
            path = Path(moved, relative)
    text = "{}"
    if path.exists():
        text = path.read_text(encoding="utf-8")
    if "usageStatisticsEnabled" not in text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({**wanted, **json.loads(text)}, indent=2) + "\n")


def recipe(
    agent: str, url: str, prompt: str, approve: bool, trust: bool
) -> tuple[list[str], dict[str, str]]:
    """Return (arguments, environment) that point `agent` at the fake model."""

    def flags(wanted: bool, *words: str) -> list[str]:
        return list(words) if wanted else []

    if agent in MORE_AGENTS:
        return more_recipe(agent, prompt, trust)
    if agent == "claude":
        return [
            "-p",
            prompt,
            "--permission-mode",
            "manual",
            *flags(approve, "--allowedTools", "Bash,Read,Write,Edit,Agent"),
        ], {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
    if agent == "codex":
        settings = [
            'model_provider="fake"',
            f'model_providers.fake={{name="fake",base_url="{url}/v1",'
            'env_key="FAKE_API_KEY",wire_api="responses"}',
            "analytics.enabled=false",
            "feedback.enabled=false",
            "check_for_update_on_startup=false",
            "features.plugins=false",
        ]
        return [
            "exec",
            "--skip-git-repo-check",
            "-m",
            "gpt-5.5",
            *(word for setting in settings for word in ("-c", setting)),
            *flags(approve, "-s", "danger-full-access"),
            *flags(trust, "--trust", "--dangerously-bypass-hook-trust"),
            prompt,
        ], {"FAKE_API_KEY": DUMMY_KEY}
    if agent == "gemini":
        return ["-p", prompt, "-m", "gemini-2.5-flash", *flags(approve, "--yolo")], {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": DUMMY_KEY,
            "GEMINI_CLI_NO_RELAUNCH": "true",
            **({"GEMINI_CLI_TRUST_WORKSPACE": "true"} if trust else {}),
        }
    if agent == "copilot":
        return [
            "-p",
            prompt,
            *flags(approve, "--allow-all-tools"),
            *flags(trust, "--trust-folder"),
        ], {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
            "COPILOT_MODEL": "fake-model",
        }
    if agent == "qwen":
        return [
            prompt,
            "--auth-type",
            "openai",
            "--approval-mode",
            "yolo" if approve else "default",
        ], {
            "OPENAI_BASE_URL": f"{url}/v1",
            "OPENAI_API_KEY": DUMMY_KEY,
            "OPENAI_MODEL": "fake-model",
        }
    raise ValueError(f"unknown agent {agent!r}; choose from {', '.join(AGENTS)}")
