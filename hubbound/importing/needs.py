"""What a hook relies on, as far as the words in its scripts show."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hubbound.artifact.manifest import Hook
from hubbound.importing.remarks import Remarks
from hubbound.provider.adapter import Adapter
from hubbound.runtime.imported.dialects import MCP_OUTPUT

_ABILITIES = {
    "context": r"additionalContext|additional_context",
    "rewrite": r"updatedInput|updated_input|modifiedArgs",
    "redact": r"updatedToolOutput|updatedMCPToolOutput|modifiedResult",
    "message": r"systemMessage|type\W{1,8}progress",
}
# In these agents a block after a call takes the place of the output.
_BLOCKS_THAT_REDACT = {
    "codex": r"decision|stopReason|exit\W+2",
    "gemini": r"decision|exit\W+2",
    "copilot": r"decision\W{1,8}block",
    "qwen": r"stopReason",
}
_ENDS_THE_TURN = (
    r"continue(?:\W{1,6}[fF]alse|:!1)"
    r"|(?s:continue\W{0,3}[:=].{0,200}stopReason|stopReason.{0,200}continue\W{0,3}[:=])"
)
_USES = {
    "transcript": (r"transcript_path|transcriptPath", "it reads the transcript or its path"),
    "env_file": (r"CLAUDE_ENV_FILE", "it uses CLAUDE_ENV_FILE"),
    "ending": (_ENDS_THE_TURN, "it may end the turn"),
}
_ASKS_FOR_THE_BACKGROUND = (
    r"""["']async\\?["']\s*(?::|=>?)\s*\$?[tT]rue"""
    r"|\{\s*async\s*[:=]\s*\$?true\s*(?:\}|[,;]\s*asyncTimeout)"
)
# A list of all processes has their parents too, and does not depend on the hook's.
_PARENT_PROCESS = "|".join(
    [
        r"(?:(?<!\\)\$\{?|\(\([^()\n]{0,80}|(?i:env)\w*\W{1,3})PPID\b",
        r"[gG]etppid|\b(?:[pP]rocess|Deno)(?:\.|\[['\"])ppid\b",
        r"\{[\w\s,]{0,80}\bppid\b[\w\s,:]{0,80}\}[^\n]{0,20}process",
        r"\bps\b(?!\W{1,6}(?:[eA]|ax|aux))[^\n]{0,60}\bppid\b",
        r"/proc/(?:self|\$\$)/stat(?:us)?\b",
        r"\b(?:psutil\.|Get-)Process\b[^\n]{0,40}\.(?:[pP]arents?|ppid)\b",
        r"(?i:\$pid\b)[^\n]{0,80}ParentProcessId",
    ]
)
# A printed sentence in which nothing is filled in.
_MESSAGE = (
    r"(?:\b(?:echo|printf|puts|warn|die) |\b(?:print|write|log|error|exit)\()"
    r"""(?:'[^'\n]*+'|"(?:[^"$`{\\\n]|\\.|(?!))*+")"""
)
_CANNOT_END_THE_TURN = ("cursor", "copilot")
# What Cursor sends to its events for one kind of tool, and not to the event for all of them.
_ONLY_PER_TOOL = {
    "beforeShellExecution": r"\bsandbox\b",
    "afterFileEdit": r"\bold_string\b|\bnew_string\b",
    "beforeMCPExecution": r"\bmcp_server_\w+",
    "afterMCPExecution": r"\bmcp_server_\w+",
}
# A file in a folder such as .claude/hooks, as a path or as the arguments of a join.
_IN_HOOKS_FOLDER = r"""(?<!\w)\.(?!git\b)\w+["'/, )]{1,6}hooks["'/, )]{1,6}([\w.*$-]+)"""


def add_needs(hook: dict[str, Any], text: str, adapter: Adapter) -> None:
    """Give a hook the `needs` by which an install tells where it falls short."""
    event = adapter.event_for(hook["trigger"])
    if event is None or hook.get("background"):
        return
    usual = Hook(hook["trigger"], "", "").abilities
    named = [need for need, words in _ABILITIES.items() if re.search(words, text)]
    wanted = [*usual, *named]
    if adapter.name in _BLOCKS_THAT_REDACT and re.search(_BLOCKS_THAT_REDACT[adapter.name], text):
        wanted.append("redact")
    if hook["trigger"] == "permission_request" and re.search(r"allow|approve", text):
        wanted.append("approve")
    needs = [need for need in dict.fromkeys(wanted) if need in event.can]
    if adapter.name == "cursor" and event.name == "postToolUse" and MCP_OUTPUT in text:
        needs.append("redact")
    if needs != usual:
        hook["needs"] = needs


def add_uses(
    hook: dict[str, Any], native: dict[str, Any], text: str, adapter: Adapter, remarks: Remarks
) -> None:
    """Record what only the hook's own agent offers, and what not even that offers any more."""
    if "exact" not in hook:
        return
    uses = []
    for use, (words, remark) in _USES.items():
        if use == "ending" and adapter.name in _CANNOT_END_THE_TURN:
            continue
        if re.search(words, text):
            uses.append(use)
            remarks.notes.append(f"{remark}, which works only in {adapter.title}")
    speaks = re.search(f"{_ABILITIES['context']}|systemMessage", text) and adapter.name != "xbot"
    can_be_heard = hook["trigger"] != "session_end"
    if hook.get("background") and can_be_heard and (native.get("asyncRewake") is True or speaks):
        uses.append("late_answer")
        remarks.losses.append("it runs in the background, and its answer no longer comes later")
    if uses:
        hook["exact"]["uses"] = uses
    is_waited_for = adapter.name == "claude" and not hook.get("background")
    if is_waited_for and re.search(_ASKS_FOR_THE_BACKGROUND, text):
        remarks.losses.append("it asks to go on in the background, and the agent now waits for it")
    event = hook["exact"].get("event", "")
    if event in _ONLY_PER_TOOL and (found := re.search(_ONLY_PER_TOOL[event], text)):
        remarks.losses.append(f"it reads {found.group()}, which Cursor sends only to {event}")
    if event.startswith("before") and re.search(r"""permission\W{1,8}ask""", text):
        remarks.losses.append("its questions become blocks, since Cursor's preToolUse cannot ask")


def note_ties_to_agent(line: str, scripts: Mapping[Path, str], remarks: Remarks) -> None:
    """Remark on a command or a script that would find the dispatcher where it seeks the agent."""
    texts = {"its command": line, **{path.name: code for path, code in scripts.items()}}
    for name, code in texts.items():
        if re.search(_PARENT_PROCESS, re.sub(_MESSAGE, "", code)):
            change = "the hook still runs, but as a child of HubBound and not of the agent"
            remarks.losses.append(f"{name} looks at its parent process: {change}")


def note_ties_to_project(
    line: str, code: str, own: list[str], env: object, remarks: Remarks
) -> None:
    """Remark on what a script loses by leaving its project.

    `own` are the names of the handler's scripts, and `env` is that key of the config.
    """
    # A script's own path is most often in its instructions for use.
    names_others = any(name not in own for name in re.findall(_IN_HOOKS_FOLDER, code))
    names_folder = re.search(r"(?:PROJECT_DIR|HOME|~)\W{0,4}/?\.\w+/hooks(?!/\w)", code)
    if names_others or names_folder or re.search(r"(?<!\w)\.\w+/hooks\b", line):
        remarks.losses.append("it names files in the agent's own hooks folder: keep them there")
    if isinstance(env, dict):
        for name in dict.fromkeys(re.findall(r"\w+", f"{line}\n{code}")):
            if name in env:
                note = f"it reads {name} from the config's env, which other agents do not set"
                remarks.notes.append(note)
