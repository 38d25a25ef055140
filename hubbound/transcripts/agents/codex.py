"""Codex: a file for each session and subagent, in a folder for each day."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from hubbound.files.values import text_at
from hubbound.machine import Machine
from hubbound.provider.adapter import Adapter
from hubbound.provider.catalog import user_folder
from hubbound.runtime.paths import absolute
from hubbound.simulate.payloads import Json
from hubbound.transcripts.agents.codex_tools import Use, only_use_in, use_in_item, use_of
from hubbound.transcripts.call import Unread
from hubbound.transcripts.folder import Layout, read_folders
from hubbound.transcripts.recorded import Recorded, Result
from hubbound.transcripts.search import Search
from hubbound.transcripts.session import Session
from hubbound.transcripts.values import object_at, objects_at, time_at

_GLOBS = tuple(f"{days}*.jsonl{end}" for days in ("*/*/*/", "") for end in ("", ".zst"))
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_MARKS = tuple(f'"{kind}"'.encode() for kind in (*_CALLS, "CommandExecution", "FileChange"))
_INVALID = ("unsupported call: ", "unsupported custom tool", "failed to parse function arguments")
_STOPPED_SCRIPT = "Script error:\nCommand blocked by PreToolUse hook"
_NO_CALL = "a hook stopped a call in a script, and Codex did not record that call"
_NO_ITEMS = "its calls were made by scripts, and this version of Codex did not record them"


def places(adapter: Adapter, machine: Machine) -> list[Path]:
    return [user_folder(adapter, machine) / name for name in ("sessions", "archived_sessions")]


def read(places: list[Path], search: Search) -> Iterator[Recorded | Unread]:
    return read_folders(places, Layout(_GLOBS, _MARKS, _session_of, _calls_in), search)


def _spawn(meta: Json) -> Json:
    return object_at(meta, "source", "subagent", "thread_spawn")


def _session_of(path: Path, record: Json) -> Session | None:
    meta = object_at(record, "payload")
    if record.get("type") not in ("session_meta", "turn_context") or not text_at(meta, "cwd"):
        return None
    parent = text_at(meta, "parent_thread_id") or text_at(_spawn(meta), "parent_thread_id")
    return Session(
        path=path,
        id=text_at(meta, "id") or path.name.partition(".jsonl")[0],
        folder=text_at(meta, "cwd"),
        began=time_at(record, "timestamp"),
        parent=parent and (text_at(meta, "session_id") or parent),
    )


def _calls_in(session: Session, records: Iterable[Json]) -> Iterator[Recorded | Result | Unread]:
    rollout = _Rollout(session)
    for record in records:
        yield from rollout.calls_in(record)
    if rollout.has_scripts and not rollout.has_items:
        yield Unread(session.path, _NO_ITEMS)


class _Rollout:
    """What the earlier records of a file say about its next call."""

    def __init__(self, session: Session) -> None:
        self.session, self.cwd = session, session.folder
        self.more = {"transcript_path": str(session.path).removesuffix(".zst")}
        self.has_scripts = self.has_items = self.may_patch = False
        self.script = ""
        # Older versions copy a fork's history under new times, but keep the ids of its turns.
        self.turn, self.calls_in_turn = session.id, 0

    def calls_in(self, record: Json) -> Iterator[Recorded | Result | Unread]:
        kind, payload = record.get("type"), object_at(record, "payload")
        if kind == "session_meta":
            self._begin(payload)
        elif kind == "turn_context":
            self.cwd = text_at(payload, "cwd") or self.cwd
            if (turn := text_at(payload, "turn_id")) and turn != self.turn:
                self.turn, self.calls_in_turn = turn, 0
        elif kind == "response_item" and payload.get("type") in _CALLS:
            yield from self._by_model(record, payload)
        elif kind == "response_item" and "output" in payload:
            yield from self._ended(record, payload)
        elif kind == "event_msg" and payload.get("type") == "item_completed":
            yield from self._by_script(record, object_at(payload, "item"))

    def _begin(self, meta: Json) -> None:
        self.turn = text_at(meta, "forked_from_id") or text_at(meta, "id") or self.turn
        if self.session.parent and "agent_id" not in self.more:
            role = text_at(meta, "agent_role") or text_at(_spawn(meta), "agent_role")
            self.more |= {"agent_id": self.session.id, "agent_type": role or "default"}

    def _by_model(self, record: Json, call: Json) -> Iterator[Recorded]:
        self.calls_in_turn += 1
        if call.get("name") == "exec" and "input" in call:
            self.script = text_at(call, "input")
            self.has_scripts |= "tools.exec_command" in self.script
        elif use := use_of(call):
            command = text_at(use.arguments, "command")
            self.may_patch = use.tool == "Bash" and "apply_patch" in command
            identity = [call.get("id") or [self.turn, self.calls_in_turn], call.get("call_id"), use]
            yield self._recorded(record, use, text_at(call, "call_id"), identity)

    def _ended(self, record: Json, output: Json) -> Iterator[Recorded | Result | Unread]:
        call_id = text_at(output, "call_id")
        texts = [text_at(part, "text") for part in objects_at(output, "output")]
        if any(text.startswith(_STOPPED_SCRIPT) for text in texts):
            if use := only_use_in(self.script):
                identity = [output.get("id") or self.turn, call_id, use]
                yield self._recorded(record, use, call_id, identity)
            else:
                yield Unread(self.session.path, _NO_CALL)
        yield Result(call_id, text_at(output, "output").startswith(_INVALID))

    def _by_script(self, record: Json, item: Json) -> Iterator[Recorded | Result]:
        """A call that a script made, or the patch in a shell call, which hooks get by itself."""
        self.has_items = True
        call_id = text_at(item, "id")
        is_in_shell_call = self.may_patch and item.get("type") == "FileChange"
        if (call_id.startswith("exec-") or is_in_shell_call) and (use := use_in_item(item)):
            yield self._recorded(record, use, call_id, [call_id, use])
            yield Result(call_id)

    def _recorded(self, record: Json, use: Use, call_id: str, identity: object) -> Recorded:
        return Recorded(
            session=self.session,
            tool=use.tool,
            arguments=use.arguments,
            time=time_at(record, "payload", "started_at_ms") or time_at(record, "timestamp"),
            call_id=call_id,
            cwd=absolute(use.folder, self.cwd) if use.folder else self.cwd,
            identity=identity,
            more=self.more,
        )
