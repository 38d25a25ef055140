"""How to start each agent offline against the scripted model."""

import json

from tests.agents.calls import PROMPT
from tests.agents.homes import API, DUMMY_KEY, FOLDERS

AGENTS = tuple(FOLDERS)
#: These can also be started with nothing approved, and with the model at any address.
CORE_AGENTS = ("claude", "codex", "gemini", "copilot", "qwen")
OTHER_AGENTS = tuple(agent for agent in AGENTS if agent not in CORE_AGENTS)


def _opencode(prefix):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "models": {"fake-model": {}, "gpt-5.4": {}},
        "options": {"baseURL": API, "apiKey": DUMMY_KEY},
    }
    config = {"provider": {"fake": provider}, "model": "fake/fake-model", "snapshot": False}
    return {
        f"{prefix}_CONFIG_CONTENT": json.dumps(config),
        f"{prefix}_DISABLE_AUTOUPDATE": "1",
        f"{prefix}_DISABLE_MODELS_FETCH": "1",
        # It installs a package in each config folder. Offline, the retries take over a minute.
        "npm_config_offline": "true",
    }


# The words before the prompt, with every tool approved.
_ARGUMENTS = {
    "cline": "--act --auto-approve true",
    "droid": "exec -m custom:fake-model --auto high",
    "goose": "run -t",
    "grok": "-m fake --always-approve -p",
    "hermes": "chat -Q --provider custom -m fake-model -t terminal,file --yolo -q",
    "kilo": "run --title scripted --auto",
    "kimi": "-p",
    "opencode": "run --title scripted --auto",
    "openhands": "--headless --override-with-envs -t",
    "pi": "-p --model fake/fake-model",
    "vibe": "--auto-approve -p",
}
# The test plays a user who trusts the folder, or consents to the hooks.
_TRUST_FLAGS = {"grok": "--trust", "hermes": "--accept-hooks", "pi": "--approve", "vibe": "--trust"}
_VARIABLES = {
    "cline": {"CLINE_SESSION_BACKEND_MODE": "local", "CLINE_NO_AUTO_UPDATE": "1"},
    "droid": {"FACTORY_DROID_AUTO_UPDATE_ENABLED": "false"},
    "goose": {
        "GOOSE_PROVIDER": "openai",
        "GOOSE_MODEL": "fake-model",
        "GOOSE_MODE": "auto",
        "GOOSE_DISABLE_KEYRING": "1",
        "GOOSE_TELEMETRY_OFF": "1",
        "OPENAI_HOST": API.removesuffix("/v1"),
        "OPENAI_API_KEY": DUMMY_KEY,
    },
    "grok": {"FAKE_API_KEY": DUMMY_KEY, "GROK_DISABLE_AUTOUPDATER": "1"},
    "hermes": {"CUSTOM_BASE_URL": API, "OPENAI_BASE_URL": API, "OPENAI_API_KEY": DUMMY_KEY},
    "kilo": _opencode("KILO"),
    "kimi": {
        "KIMI_MODEL_NAME": "fake-model",
        "KIMI_MODEL_PROVIDER_TYPE": "openai",
        "KIMI_MODEL_BASE_URL": API,
        "KIMI_MODEL_API_KEY": DUMMY_KEY,
        "KIMI_DISABLE_TELEMETRY": "1",
        "KIMI_CODE_NO_AUTO_UPDATE": "1",
    },
    "opencode": _opencode("OPENCODE"),
    "openhands": {
        "LLM_BASE_URL": API,
        "LLM_API_KEY": DUMMY_KEY,
        "LLM_MODEL": "openai/fake-model",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    },
    "pi": {"PI_OFFLINE": "1"},
    "vibe": {"FAKE_API_KEY": DUMMY_KEY},
}


def recipe(agent: str, url: str, approve: bool, trust: bool) -> tuple[list[str], dict[str, str]]:
    """Return (arguments, environment) that point `agent` at the fake model."""

    def flags(wanted: bool, *words: str) -> list[str]:
        return list(words) if wanted else []

    if agent == "claude":
        return [
            "-p",
            PROMPT,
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
            PROMPT,
        ], {"FAKE_API_KEY": DUMMY_KEY}
    if agent == "gemini":
        return ["-p", PROMPT, "-m", "gemini-2.5-flash", *flags(approve, "--yolo")], {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": DUMMY_KEY,
            "GEMINI_CLI_NO_RELAUNCH": "true",
            **({"GEMINI_CLI_TRUST_WORKSPACE": "true"} if trust else {}),
        }
    if agent == "copilot":
        return [
            "-p",
            PROMPT,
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
            PROMPT,
            "--auth-type",
            "openai",
            "--approval-mode",
            "yolo" if approve else "default",
        ], {
            "OPENAI_BASE_URL": f"{url}/v1",
            "OPENAI_API_KEY": DUMMY_KEY,
            "OPENAI_MODEL": "fake-model",
        }
    arguments = [*_ARGUMENTS[agent].split(), PROMPT]
    if trust and agent in _TRUST_FLAGS:
        arguments.append(_TRUST_FLAGS[agent])
    return arguments, _VARIABLES[agent]
