"""A chat-completions server on loopback that is slow, limits rates and talks nonsense."""

import json
import re
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test/0123456789"
TOKENS = 100
PAUSE = 0.05


class ChatServer(ThreadingHTTPServer):
    """`troubles` is a cycle of what to do with each new question: "ok", "429", "503", "junk", "illegal" or "mute"."""

    request_queue_size = 64

    def __init__(self, *troubles):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.troubles, self.counts, self.lock = troubles or ("ok",), Counter(), threading.Lock()
        self.in_flight = self.most_in_flight = 0
        # When each request that was refused may come again.
        self.not_before = {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        with server.lock:
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
        time.sleep(0.003)
        with server.lock:
            status, headers, answer = self._answer(body)
            server.in_flight -= 1
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.encode())

    def _answer(self, body):
        server, request, given = self.server, json.loads(body), self.headers["Authorization"]
        if self.path != "/v1/chat/completions" or given != f"Bearer {KEY}" or request["model"] != "tiny":
            return 401, {}, json.dumps({"error": f"Incorrect key: {given}"})
        if body in server.not_before:
            trouble = "ok"
            server.counts["too early"] += time.monotonic() < server.not_before.pop(body)
        elif len(request["messages"]) > 2 and "mute" not in server.troubles:
            trouble = "ok"
            server.counts["corrected"] += "Choose from" in request["messages"][-1]["content"]
        else:
            trouble = server.troubles[server.counts["questions"] % len(server.troubles)]
            server.counts["questions"] += 1
        server.counts[trouble] += 1
        if trouble in ("429", "503", "junk"):
            server.not_before[body] = time.monotonic() + PAUSE
            return (200, {}, "<html>") if trouble == "junk" else (int(trouble), {"Retry-After": str(PAUSE)}, KEY)
        choices = re.search("Choose from: (.*)", request["messages"][1]["content"])[1].split()
        text = {"ok": f"Answer: {choices[0]}", "illegal": "Answer: XX", "mute": "Lovely weather."}[trouble]
        server.counts["tokens"] += TOKENS
        message = {"content": text, "reasoning_content": f"I was sent {KEY}, and thought hard."}
        usage = {"prompt_tokens": TOKENS - 10, "completion_tokens": 10, "total_tokens": TOKENS}
        return 200, {}, json.dumps({"choices": [{"message": message}], "usage": usage})

    def log_message(self, *_):
        pass
