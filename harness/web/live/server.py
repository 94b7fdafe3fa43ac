"""The table's web server: the page, its files, and a WebSocket for each open page."""

import asyncio
import contextlib
import ipaddress
import json
import logging
import socket
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

from aiohttp import WSMsgType, web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from harness.common.errors import InputError
from harness.web.live.person import Person
from harness.web.live.table import LiveTable

_STATIC = Path(__file__).parent.with_name("static")
_FILES = [
    path.relative_to(_STATIC).as_posix()
    for each in ("table*.*", "live-keeper.js", "live/*.css", "live/*.js")
    for path in _STATIC.glob(each)
]
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_WRONG_TOKEN = (
    "This is not the link of a seat at this table. Use the whole link that bridge-harness printed.\n\n"
    "Ce lien ne mène à aucune place de cette table. Utilisez le lien entier que bridge-harness a affiché.\n"
)
# Seconds between signs of life, in both directions.
_HEARTBEAT = 10.0


@dataclass(frozen=True, slots=True)
class SeatLinks:
    """Makes the URL of each person's seat. `host` is as the user gave it, and `address` is what it resolved to."""

    host: str
    address: ipaddress.IPv4Address | ipaddress.IPv6Address
    port: int

    def link(self, person: Person, from_here: bool = False) -> str:
        host = self.host
        if self.address.is_unspecified:
            loopback = "127.0.0.1" if self.address.version == 4 else "::1"
            host = loopback if from_here else socket.gethostname()
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/?token={person.token}"

    def admits(self, host: str, origin: str | None) -> bool:
        """Whether a request with those headers can be from the table's own page."""
        if origin not in (None, f"http://{host}", f"https://{host}"):
            return False
        # Another site can point its own name at loopback, and would then pass for the same origin.
        name = (host[1:].partition("]") if host.startswith("[") else host.partition(":"))[0].lower()
        return not self.address.is_loopback or name in ("localhost", "127.0.0.1", "::1", self.host.lower())


@contextlib.asynccontextmanager
async def serve_pages(table: LiveTable, host: str, port: int) -> AsyncIterator[SeatLinks]:
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        links = SeatLinks(host, ipaddress.ip_address(address), port)
        runner = web.AppRunner(_application(table, links), access_log=None, logger=_logger(), shutdown_timeout=2)
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            yield links
        finally:
            table.close()
            await runner.cleanup()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM), key=lambda each: each[0])
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        why = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        where = f"{host!r:.80}" + (f", port {port}" if port else "")
        raise InputError(f"The table cannot listen on {where}: {why}. Choose another --host or --port.") from None


def _logger() -> logging.Logger:
    # A request that is not HTTP, as from a browser trying https, is no bug of ours and needs no traceback.
    logger = logging.Logger(__name__)
    logger.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))
    logger.setLevel(logging.WARNING)
    return logger


def _application(table: LiveTable, links: SeatLinks) -> web.Application:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not links.admits(request.headers.get("Host", ""), request.headers.get("Origin")):
            raise web.HTTPForbidden(text="The table answers only its own page, at the link that was printed.\n")
        return await handler(request)

    def person_of(request: web.Request) -> Person:
        if (person := table.person_with(request.query.get("token", ""))) is None:
            raise web.HTTPForbidden(text=_WRONG_TOKEN, headers=_HEADERS)
        return person

    async def page(request: web.Request) -> web.Response:
        person_of(request)
        return _file("live.html")

    async def static(request: web.Request) -> web.Response:
        return _file(request.path[1:])

    async def connection(request: web.Request) -> web.WebSocketResponse:
        person = person_of(request)
        websocket = web.WebSocketResponse(timeout=1, heartbeat=2 * _HEARTBEAT, max_msg_size=1024, compress=False)
        await websocket.prepare(request)
        await _serve_socket(table, person, websocket)
        return websocket

    application = web.Application(middlewares=[guard])
    files = [web.get(f"/{name}", static) for name in _FILES]
    application.add_routes([web.get("/", page), web.get("/socket", connection), *files])
    return application


def _file(name: str) -> web.Response:
    path = _STATIC / name
    return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8", headers=_HEADERS)


async def _serve_socket(table: LiveTable, person: Person, websocket: web.WebSocketResponse) -> None:
    person.arrive()
    sending = asyncio.create_task(_send_states(table, person, websocket))
    try:
        async for message in websocket:
            if message.type is WSMsgType.TEXT:
                await person.handle(_parsed(message.data))
        if table.is_closed:
            await sending
    finally:
        sending.cancel()
        person.leave()


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


async def _send_states(table: LiveTable, person: Person, websocket: web.WebSocketResponse) -> None:
    """Sends the whole state at each change, so a page that is slow, or comes back, has missed nothing."""
    sent, due = None, 0.0
    with contextlib.suppress(ConnectionError):
        while True:
            state = table.state(person)
            if state != sent or time.monotonic() >= due:
                sent, due = state, time.monotonic() + _HEARTBEAT
                await websocket.send_json({"state": state, "thinking": person.seconds_thinking})
                if (state.get("result") or {}).get("isLast") and state["review"]:
                    person.has_seen_the_end = True
                    table.changes.announce()
            elif table.is_closed:
                await websocket.close()
                return
            else:
                await table.changes.next(due - time.monotonic())
