"""A scripted model on loopback that speaks each agent's wire protocol."""

import json
import threading
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from tests.agents.calls import PROMPT, SUBAGENT_PROMPT, Json

Events = list[tuple[str | None, Any]]
FINAL_TEXT = "HARNESS-DONE"
#: A step after which the model's API refuses every request.
REFUSAL = {"error": {"type": "invalid_request_error", "message": "HARNESS-REFUSAL"}}


def _anthropic(step: Json | None, n: int, tokens: int) -> Events:
    if step:
        block = {"type": "tool_use", "id": f"toolu_{n}", "name": step["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["arguments"])}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": FINAL_TEXT}
    usage = {"input_tokens": tokens, "output_tokens": 1}
    message = {
        "id": f"msg_{n}",
        "type": "message",
        "role": "assistant",
        "model": "fake",
        "content": [],
        "usage": usage,
    }
    stop = {"stop_reason": "tool_use" if step else "end_turn"}
    events = [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]
    return [(event["type"], event) for event in events]


def _responses(step: Json | None, n: int, tokens: int) -> Events:
    if not step:
        item = {
            "type": "message",
            "role": "assistant",
            "id": f"msg_{n}",
            "content": [{"type": "output_text", "text": FINAL_TEXT}],
        }
    elif step["name"] == "tool_search":
        item = {
            "type": "tool_search_call",
            "call_id": f"call_{n}",
            "execution": "client",
            "arguments": step["arguments"],
        }
    elif "input" in step:
        item = {"type": "custom_tool_call", "call_id": f"call_{n}", **step}
    else:
        item = {
            "type": "function_call",
            "call_id": f"call_{n}",
            **step,
            "arguments": json.dumps(step["arguments"]),
        }
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    events = [
        {"type": "response.created", "response": {"id": f"resp_{n}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{n}", "usage": usage}},
    ]
    return [(event["type"], event) for event in events]


def _chat(step: Json | None, n: int, tokens: int) -> Events:
    delta: Json = {"role": "assistant", "content": None if step else FINAL_TEXT}
    if step:
        function = {"name": step["name"], "arguments": json.dumps(step["arguments"])}
        delta["tool_calls"] = [
            {"index": 0, "id": f"call_{n}", "type": "function", "function": function}
        ]
    head = {"id": f"chat_{n}", "object": "chat.completion.chunk", "created": 0, "model": "fake"}
    last = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if step else "stop"}
    usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
    return [
        (None, {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}),
        (None, {**head, "choices": [last], "usage": usage}),
        (None, "[DONE]"),
    ]


def _whole_chat(events: Events) -> Json:
    """The same reply, for a request that did not ask for a stream."""
    first, last = events[0][1], events[1][1]
    choice = {
        "index": 0,
        "message": first["choices"][0]["delta"],
        "finish_reason": last["choices"][0]["finish_reason"],
    }
    return {**last, "object": "chat.completion", "choices": [choice]}


def _gemini(step: Json | None, n: int, tokens: int) -> Events:
    part: Json = {"text": FINAL_TEXT}
    if step:
        part = {"functionCall": {"name": step["name"], "args": step["arguments"]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": 1, "totalTokenCount": tokens + 1}
    return [(None, {"candidates": [candidate], "usageMetadata": usage})]


def _stream(events: Events) -> str:
    text = ""
    for name, data in events:
        if name:
            text += f"event: {name}\n"
        if not isinstance(data, str):
            data = json.dumps(data)
        text += f"data: {data}\n\n"
    return text


PROTOCOLS = {
    "/v1/messages": _anthropic,
    "/responses": _responses,
    "/chat/completions": _chat,
    ":streamGenerateContent": _gemini,
}


class FakeModel(ThreadingHTTPServer):
    """Answers each main-loop request with the next step, then with FINAL_TEXT."""

    def __init__(self, steps: Sequence[Json], tokens: int, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.steps = [step for step in steps if "by_subagent" not in step]
        self.subagent_steps = [step["by_subagent"] for step in steps if "by_subagent" in step]
        self.tokens = tokens
        self.requests: list[Json] = []
        self.lock = threading.Lock()

    def reply(self, path: str, body: Json) -> Events | Json | None:
        with self.lock:
            self.requests.append({"path": path, "body": body})
            protocol = next((p for end, p in PROTOCOLS.items() if path.endswith(end)), None)
            if protocol is None:
                return None
            if self.steps[:1] == [REFUSAL]:
                return REFUSAL
            text = json.dumps(body)
            in_subagent = SUBAGENT_PROMPT in text and PROMPT not in text
            # Grok asks for a title first, and offers one tool for it.
            for_title = len(body.get("tools") or ()) == 1 and '"session_title"' in text
            steps = self.subagent_steps if in_subagent else self.steps
            # Codex offers the tools of its newer models in the conversation.
            has_tools = body.get("tools") or '"additional_tools"' in text
            step = steps.pop(0) if steps and has_tools and not for_title else None
            return protocol(step, len(self.requests), self.tokens)


class _Handler(BaseHTTPRequestHandler):
    server: FakeModel

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        events = self.server.reply(self.path.partition("?")[0], body)
        if events is None:
            self.send_error(404)
            return
        if isinstance(events, dict):
            self._send(400, "application/json", json.dumps(events).encode())
            return
        if self.path.endswith("/chat/completions") and not body.get("stream"):
            self._send(200, "application/json", json.dumps(_whole_chat(events)).encode())
            return
        self._send(200, "text/event-stream", _stream(events).encode())

    def _send(self, status: int, kind: str, payload: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def do_GET(self) -> None:
        self.send_error(404)

    def log_message(self, *args: Any) -> None:
        pass
