"""Runs a real coding agent against a scripted stand-in for the Messages API.

The agent and the stand-in share a network namespace that has only loopback. The agent gets an
empty environment, a throwaway home and a dummy key, so it can reach no account and no host.
"""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PORT = 8399
URL = f"http://127.0.0.1:{PORT}"
ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && "$@"', "-"]


def run_agent(command, environment, turns, cwd):
    """Each turn is the model's text, or a tool's name and input.

    Returns the agent's `stdout` and `stderr`, and in `heard` what it sent before each turn.
    """
    variables = [f"{name}={value}" for name, value in environment.items()]
    job = {"command": ["env", "-i", *variables, *map(str, command)], "turns": turns}
    done = subprocess.run(
        [*ISOLATED, sys.executable, __file__],
        input=json.dumps(job),
        cwd=cwd,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _texts(value):
    if isinstance(value, dict):
        return _texts(value.get("content") or value.get("text") or "")
    return value if isinstance(value, str) else "\n".join(map(_texts, value))


def _events(turn, number, model):
    if isinstance(turn, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": turn[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn[1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": model}
    stop = {"stop_reason": "end_turn" if isinstance(turn, str) else "tool_use"}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.partition("?")[0].endswith("/messages"):
            self.send_error(404)
            return
        heard, turn = self.server.heard, "(This is not in the script.)"
        # A request without tools is for a side job, such as the session's title.
        if request.get("tools"):
            roles = [message["role"] for message in request["messages"]]
            news = roles[::-1].index("assistant") if "assistant" in roles else len(roles)
            heard.append(_texts(request["messages"][-news:]))
            turn = next(self.server.turns, turn)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in _events(turn, len(heard), request["model"]):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, *arguments):
        """`heard` is the log."""


def _serve_and_run(job):
    server = ThreadingHTTPServer(("127.0.0.1", PORT), _Handler)
    server.turns, server.heard = iter(job["turns"]), []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    done = subprocess.run(
        job["command"], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300
    )
    return {"stdout": done.stdout, "stderr": done.stderr, "heard": server.heard}


if __name__ == "__main__":
    json.dump(_serve_and_run(json.load(sys.stdin)), sys.stdout)
