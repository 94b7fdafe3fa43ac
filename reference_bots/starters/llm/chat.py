"""A client for a chat-completions endpoint. It limits its requests in flight, and retries when the server is busy."""

import contextlib
import fcntl
import hashlib
import http.client
import json
import random
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import NamedTuple

# How often a request is sent again where the server does not say how long to wait.
RETRIES = 6
LONGEST_RESPONSE = 8 << 20


class ChatError(Exception):
    """The server gave no answer. The message never holds the key."""


class Busy(ChatError):
    """A failure that may pass. `seconds` is the wait that the server asked for, if it did."""

    def __init__(self, message: str, seconds: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds


class Reply(NamedTuple):
    text: str
    reasoning: str
    usage: dict[str, float]


class Chat:
    """`fields` go into every request, beside its messages."""

    def __init__(self, url: str, key: str, fields: dict, most_requests: int) -> None:
        self.key, self.fields, self.most_requests = key.strip(), fields, most_requests
        if not (self.key.isascii() and self.key.isprintable()):
            raise SystemExit("The key has a line break or another character that a key cannot have.")
        parts = urllib.parse.urlsplit(url)
        if parts.password or (self.key and self.key in urllib.parse.unquote(parts.query)):
            raise SystemExit("The url is written to the log, so it must not hold a password or the key.")
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise SystemExit("The url must begin with http:// or https://, as in http://127.0.0.1:8000/v1")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self.url = parts._replace(path=path).geturl()
        is_local = parts.hostname in ("localhost", "127.0.0.1", "::1")
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if is_local else None))
        # Each seat is a process of its own, so they share the limit through locks on these files.
        self.slots = Path.home() / ".cache" / "bridge-harness-llm" / hashlib.sha256(self.url.encode()).hexdigest()[:16]
        self.slots.mkdir(parents=True, exist_ok=True)

    def ask(self, messages: list[dict[str, str]], deadline: float) -> Reply:
        """Raises `ChatError` if there is no answer by the deadline, a time of `time.monotonic`."""
        failures = 0
        # The slot is kept during a wait, so that no other seat presses a server that has asked for a pause.
        with self.slot(deadline):
            while True:
                try:
                    return self.send(messages, deadline)
                except Busy as busy:
                    failures += not busy.seconds
                    wait = busy.seconds or random.uniform(0.2, 0.3) * 2**failures
                    if failures > RETRIES or time.monotonic() + wait >= deadline:
                        raise ChatError(f"Gave up. {busy}") from None
                time.sleep(wait)

    @contextlib.contextmanager
    def slot(self, deadline: float) -> Iterator[None]:
        """Waits for one of the slots. The system frees it if this process dies."""
        while time.monotonic() < deadline:
            for number in range(self.most_requests):
                with open(self.slots / str(number), "a") as file:
                    try:
                        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    except BlockingIOError:
                        continue
                    yield
                    return
            time.sleep(random.uniform(0.005, 0.03))
        raise ChatError("The turn's time ran out while other requests were in flight. Raise the option 'requests'.")

    def send(self, messages: list[dict[str, str]], deadline: float) -> Reply:
        body = json.dumps({**self.fields, "messages": messages}).encode()
        request = urllib.request.Request(self.url, body, {"Content-Type": "application/json", "User-Agent": "mybot"})
        if self.key:  # Unredirected, so that it goes to no other address.
            request.add_unredirected_header("Authorization", f"Bearer {self.key}")
        try:
            with self.opener.open(request, timeout=max(0.01, deadline - time.monotonic())) as response:
                return self.read(response.read(LONGEST_RESPONSE))
        except urllib.error.HTTPError as error:
            with error:
                message = f"The server answered {error.code}: {self.excerpt(error.read(LONGEST_RESPONSE))}"
            if error.code in (408, 429) or error.code >= 500:
                raise Busy(message, seconds_asked_for(error.headers.get("Retry-After", ""))) from None
            raise ChatError(message) from None
        except (OSError, http.client.HTTPException) as error:
            raise Busy(self.hidden(f"There was no answer from {self.url}: {error}")) from None

    def read(self, body: bytes) -> Reply:
        try:
            response = json.loads(body)
            message, counts = response["choices"][0]["message"], response.get("usage") or {}
            text = message.get("content") or ""
            if isinstance(text, list):
                text = "".join(part.get("text") or "" for part in text)
            # Some servers give the reasoning apart, and others leave it in the text, between tags.
            thoughts, _, text = text.rpartition("</think>")
            reasoning = message.get("reasoning_content") or message.get("reasoning") or thoughts
            usage = {name: float(counts.get(name) or 0) for name in ("prompt_tokens", "completion_tokens")}
            usage["tokens"] = float(counts.get("total_tokens") or sum(usage.values()))
            return Reply(text, str(reasoning), usage)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Busy(f"The server's answer is not a chat completion: {self.excerpt(body)}") from None

    def excerpt(self, body: bytes) -> str:
        return self.hidden(body.decode(errors="replace"))[:500]

    def hidden(self, text: str) -> str:
        """The text without the key, which a server may quote as it is, or in JSON's or a URL's escapes."""
        in_json = json.dumps(self.key)[1:-1]
        for spelling in (self.key, in_json, in_json.replace("/", "\\/"), urllib.parse.quote(self.key, safe="")):
            text = text.replace(spelling, "[key]") if spelling else text
        return text


def seconds_asked_for(retry_after: str) -> float | None:
    """Reads a Retry-After header, which is a number of seconds or a date."""
    with contextlib.suppress(ValueError):
        return max(0.0, float(retry_after))
    with contextlib.suppress(ValueError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
