"""A scripted model on loopback that speaks each agent's wire protocol."""

import json
import threading
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from tests.agents.calls import PROMPT, SUBAGENT_PROMPT, Json

Events = list[tuple[str | None, Any]]
FINAL_TEXT = "HARNESS-DONE"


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


def _gemini(step: Json | None, n: int, tokens: int) -> Events:
    part: Json = {"text": FINAL_TEXT}
    if step:
        part = {"functionCall": {"name": step["name"], "args": step["arguments"]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": 1, "totalTokenCount": tokens + 1}
    return [(None, {"candidates": [candidate], "usageMetadata": usage})]


PROTOCOLS = {
    "/v1/messages": _anthropic,
    "/responses": _responses,
    "/chat/completions": _chat,
    ":streamGenerateContent": _gemini,
}


class FakeModel(ThreadingHTTPServer):
    """Answers each main-loop request with the next step, then with FINAL_TEXT."""

    def __init__(self, steps: Sequence[Json], tokens: int) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.steps = list(steps)
        self.tokens = tokens
        self.requests: list[Json] = []
        self.lock = threading.Lock()

    def reply(self, path: str, body: Json) -> Events | None:
        with self.lock:
            self.requests.append({"path": path, "body": body})
            protocol = next((p for end, p in PROTOCOLS.items() if path.endswith(end)), None)
            if protocol is None:
                return None
            text = json.dumps(body)
            in_subagent = SUBAGENT_PROMPT in text and PROMPT not in text
            scripted = self.steps and body.get("tools") and not in_subagent
            step = self.steps.pop(0) if scripted else None
            return protocol(step, len(self.requests), self.tokens)


class _Handler(BaseHTTPRequestHandler):
    server: FakeModel

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        events = self.server.reply(self.path.partition("?")[0], body)
        if events is None:
            self.send_error(404)
            return
        payload = "".join(
            (f"event: {name}\n" if name else "")
            + f"data: {data if isinstance(data, str) else json.dumps(data)}\n\n"
            for name, data in events
        ).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def do_GET(self) -> None:
        self.send_error(404)

    def log_message(self, *args: Any) -> None:
        pass
