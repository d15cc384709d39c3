"""The far side of the Messages API, on loopback. It turns down what the real one turns down, and fails on request."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-ant-for-the-tests-0123456789"
_ALWAYS_THINKING = ("sonnet-5-6", "opus-5-6", "fable-5-2")
_PARAMETERS = {"model", "max_tokens", "system", "messages", "tools", "stream", "thinking", "output_config"}


class Fault(NamedTuple):
    """An HTTP status, or in mid-stream one of: overload, drop, early_end, stall. Or silence before any header."""

    kind: int | str
    retry_after: str = ""


class Says(NamedTuple):
    blocks: list
    stop_reason: str


def _unmarked(value):
    if isinstance(value, dict):
        return {key: _unmarked(entry) for key, entry in value.items() if key != "cache_control"}
    return [_unmarked(entry) for entry in value] if isinstance(value, list) else value


def _signature(body, earlier):
    prefix = _unmarked([body["model"], body.get("system"), body.get("tools"), earlier])
    return hashlib.sha256(json.dumps(prefix, sort_keys=True).encode()).hexdigest()


def objection(body):
    messages, open_calls = body["messages"], []
    if unknown := set(body) - _PARAMETERS:
        return f"not permitted: {unknown}"
    if body.get("thinking", {}).get("type", "adaptive") != "adaptive" and body["model"].endswith(_ALWAYS_THINKING):
        return "thinking cannot be turned off"
    if messages[0]["role"] != "user" or messages[-1]["role"] != "user":
        return "a conversation starts and ends with the user"
    if json.dumps(body).count('"cache_control"') > 4:
        return "too many cache marks"
    if (shape := body.get("output_config", {}).get("format")) and shape["schema"].get("additionalProperties", True):
        return "additionalProperties must be false"
    for at, message in enumerate(messages):
        blocks = message["content"]
        if not blocks or any(block["type"] == "text" and not block["text"].strip() for block in blocks):
            return "empty content"
        results = [block.get("tool_use_id") for block in blocks if block["type"] == "tool_result"]
        if results != open_calls or [block.get("tool_use_id") for block in blocks[: len(results)]] != results:
            return "each tool_use needs its tool_result first in the next message"
        open_calls = [block["id"] for block in blocks if block["type"] == "tool_use"]
        if any(b["type"] == "thinking" and b["signature"] != _signature(body, messages[:at]) for b in blocks):
            return "the prefix of a thinking block was changed"
    return None


class MessagesServer(ThreadingHTTPServer):
    """`script` holds texts, tool calls, lists of calls, `Says`, `Fault`s, and functions from the request to those."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.headers, self.paths, self.objections = [], [], [], [], []
        self.stalled, self.released = threading.Event(), threading.Event()
        self.input_tokens = 1000

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()
        assert not self.objections


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.close_connection = True
        server.requests.append(body)
        server.headers.append({name.lower(): value for name, value in self.headers.items()})
        server.paths.append(self.path)
        if KEY not in str(self.headers):
            return self._refuse(Fault(401))
        if "/model/" not in self.path and (why := objection(body)):
            server.objections.append(why)
            return self._refuse(Fault(400), why)
        step = server.script.pop(0)
        step = step(body) if callable(step) else step
        if isinstance(step, Fault):
            return self._refuse(step) if isinstance(step.kind, int) else self._break(body, step.kind)
        if isinstance(step, str):
            step = Says([{"type": "text", "text": step}], "end_turn")
        elif not isinstance(step, Says):
            step = Says(step if isinstance(step, list) else [step], "tool_use")
        self._begin(body)
        thought = {"type": "thinking", "thinking": "Hm.", "signature": _signature(body, body["messages"])}
        for index, block in enumerate([thought, *step.blocks]):
            self._block(index, block)
        self._event("message_delta", delta={"stop_reason": step.stop_reason}, usage={"output_tokens": 100})
        self._event("message_stop")
        return self.wfile.write(b"0\r\n\r\n")

    def _refuse(self, fault, why="as scripted"):
        data = json.dumps({"type": "error", "error": {"type": "error", "message": why}}).encode()
        self.send_response(fault.kind)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        if fault.retry_after:
            self.send_header("retry-after", fault.retry_after)
        self.end_headers()
        self.wfile.write(data)

    def _break(self, body, kind):
        if kind != "silence":
            self._begin(body)
            self._block(0, {"type": "text", "text": "Half a"})
        if kind in ("stall", "silence"):
            self.server.stalled.set()
            self.server.released.wait()
        elif kind != "drop":
            if kind == "overload":
                self._event("error", error={"type": "overloaded_error", "message": "Overloaded"})
            self.wfile.write(b"0\r\n\r\n")

    def _begin(self, body):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        usage = {"input_tokens": self.server.input_tokens, "output_tokens": 1}
        message = {"id": "msg", "type": "message", "role": "assistant", "content": [], "usage": usage}
        self._event("message_start", message=message | {"model": body.get("model", "")})

    def _block(self, index, block):
        if block["type"] == "tool_use":
            start = block | {"id": f"toolu_{len(self.server.requests)}_{index}", "input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        else:
            fields = [name for name in block if name != "type"]
            start = block | dict.fromkeys(fields, "")
            deltas = [{"type": f"{name}_delta", name: block[name]} for name in fields]
        self._event("content_block_start", index=index, content_block=start)
        for delta in deltas:
            self._event("content_block_delta", index=index, delta=delta)
        self._event("content_block_stop", index=index)

    def _event(self, kind, **data):
        chunk = f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n".encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
