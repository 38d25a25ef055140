"""Each agent's user folder, and the settings that it needs there to run offline."""

import json
from pathlib import Path

DUMMY_KEY = "dummy-key-not-a-secret"
# Each run has a network namespace of its own, so a settings file can name a fixed port.
PORT = 18080
API = f"http://127.0.0.1:{PORT}/v1"

#: The user folder under the home folder, the variable that moves it, and its place under that.
FOLDERS = {
    "claude": (".claude", "CLAUDE_CONFIG_DIR", ""),
    "codex": (".codex", "CODEX_HOME", ""),
    "gemini": (".gemini", "GEMINI_CLI_HOME", ".gemini"),
    "copilot": (".copilot", "COPILOT_HOME", ""),
    "qwen": (".qwen", "QWEN_HOME", ""),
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
_QUIET = {
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False},
}
# These go into a settings.json that holds hooks too.
_SETTINGS = {
    "gemini": {**_QUIET, "security": {"auth": {"selectedType": "gemini-api-key"}}},
    "qwen": _QUIET,
}


def prepare_home(agent, home, env=None):
    """Give the agent's user folder its settings, unless they are there already."""
    default, variable, inside = FOLDERS[agent]
    folder = Path(home, default)
    if env and variable in env:
        folder = Path(env[variable], inside)
    if agent in _MODEL_FILES:
        name, text = _MODEL_FILES[agent]
        if not (folder / name).exists():
            _write(folder / name, text)
    if agent in _SETTINGS:
        _add_settings(folder / "settings.json", _SETTINGS[agent])


def _add_settings(path, wanted):
    text = "{}"
    if path.exists():
        text = path.read_text(encoding="utf-8")
    if "usageStatisticsEnabled" not in text:
        _write(path, json.dumps({**wanted, **json.loads(text)}, indent=2) + "\n")


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
