"""How to start the agents whose hooks are not shaped like Claude Code's, or came later."""

import json
from pathlib import Path

DUMMY_KEY = "dummy-key-not-a-secret"
# Each run has a network namespace of its own, so a settings file can name a fixed port.
PORT = 18080
API = f"http://127.0.0.1:{PORT}/v1"

_VIBE = f"""\
active_model = "fake"
enable_telemetry = false
enable_update_checks = false
enable_auto_update = false

[[providers]]
name = "fake"
api_base = "{API}"
api_key_env_var = "FAKE_API_KEY"

[[models]]
name = "fake-model"
provider = "fake"
alias = "fake"
"""
_GROK = f"""\
[model.fake]
model = "fake-model"
base_url = "{API}"
env_key = "FAKE_API_KEY"
"""
_ACCESS = {"baseUrl": API, "apiKey": DUMMY_KEY}
_PI = {"api": "openai-completions", "models": [{"id": "fake-model"}], **_ACCESS}
_DROID = {
    "model": "fake-model",
    "id": "custom:fake-model",
    "provider": "generic-chat-completion-api",
    **_ACCESS,
}
_CLINE = {
    "updatedAt": "2026-01-01T00:00:00.000Z",
    "settings": {"provider": "openai-compatible", "model": "fake-model", **_ACCESS},
}
# The file in the agent's user folder that names the model. None of them holds hooks.
_MODEL_FILES = {
    "pi": ("models.json", json.dumps({"providers": {"fake": _PI}})),
    "droid": ("settings.local.json", json.dumps({"customModels": [_DROID]})),
    "grok": ("config.toml", _GROK),
    "vibe": ("config.toml", _VIBE),
    "cline": (
        "data/settings/providers.json",
        json.dumps(
            {
                "version": 1,
                "lastUsedProvider": "openai-compatible",
                "providers": {"openai-compatible": _CLINE},
            }
        ),
    ),
}
#: The user folder under the home folder, the variable that moves it, and its place under that.
FOLDERS = {
    "cline": (".cline", "CLINE_DIR", ""),
    "droid": (".factory", "FACTORY_HOME_OVERRIDE", ".factory"),
    "goose": (".agents/plugins", "GOOSE_PATH_ROOT", ".agents/plugins"),
    "grok": (".grok", "GROK_HOME", ""),
    "hermes": (".hermes", "HERMES_HOME", ""),
    "kilo": (".config/kilo", "XDG_CONFIG_HOME", "kilo"),
    "kimi": (".kimi-code", "KIMI_CODE_HOME", ""),
    "opencode": (".config/opencode", "XDG_CONFIG_HOME", "opencode"),
    "openhands": (".openhands", "", ""),
    "pi": (".pi/agent", "PI_CODING_AGENT_DIR", ""),
    "vibe": (".vibe", "VIBE_HOME", ""),
}
MORE_AGENTS = tuple(FOLDERS)


def name_the_model(agent, home, env):
    if agent not in _MODEL_FILES:
        return
    default, variable, inside = FOLDERS[agent]
    folder = Path(home, default)
    if variable in env:
        folder = Path(env[variable], inside)
    name, text = _MODEL_FILES[agent]
    if not (folder / name).exists():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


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
TRUST_FLAGS = {"grok": "--trust", "hermes": "--accept-hooks", "pi": "--approve", "vibe": "--trust"}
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


def more_recipe(agent, prompt, trust):
    arguments = [*_ARGUMENTS[agent].split(), prompt]
    if trust and agent in TRUST_FLAGS:
        arguments.append(TRUST_FLAGS[agent])
    return arguments, _VARIABLES[agent]
