"""The port to which a seat's client connects."""

import contextlib
import re
import select
import shlex
import socket
import threading
import time
from collections.abc import Sequence

from harness.bots.bluechip import lines
from harness.bots.bluechip.client import Client
from harness.bots.bluechip.line_socket import ClientLost, Disconnected, LineSocket, trace
from harness.bots.bluechip.session import ProtocolError, Session
from harness.bots.bluechip.switches import Switches
from harness.rules import Seat

# North's, as with the Blue Chip table manager itself.
_USUAL_PORT = 2000
_MOST_CALLERS = 16


class Listener:
    """Accepts a seat's client, and starts and stops it if it has a command.

    `command` is empty for a client that is started by hand. Raises `ClientLost` if it cannot listen.
    """

    def __init__(self, command: Sequence[str], switches: Switches, seat: Seat, team: str, opponents: str) -> None:
        self._command, self._seat = command, seat
        self._team, self._opponents = lines.team_name(team), lines.team_name(opponents)
        self._client: Client | None = None
        self._cleanup: threading.Thread | None = None
        ports = [0] if command else [switches.port + seat.index] if switches.port else [_USUAL_PORT + seat.index, 0]
        self._socket = _listen(switches.host, ports)
        self._host, self._port = self._socket.getsockname()[:2]

    @property
    def address(self) -> str:
        return f"[{self._host}]:{self._port}" if ":" in self._host else f"{self._host}:{self._port}"

    def admit(self) -> Session:
        """Starts the client if it has a command, and waits until it is seated. Raises `ClientLost`."""
        client = self._client = self._start() if self._command else None
        callers: list[LineSocket] = []
        try:
            while True:
                # Read before the connections are, so that a client's last words come before its end.
                has_ended = client is not None and client.has_ended()
                for waiting in self._waiting(callers):
                    if session := self._answer(waiting, callers):
                        return session
                if client and has_ended:
                    raise ClientLost(f"{client.ending()} before it had taken its seat")
        finally:
            for caller in callers:
                caller.close()

    def explain(self, lost: ClientLost) -> str:
        """What happened, by the client's exit if that is what closed its connection."""
        client = self._client
        return client.ending() if client and isinstance(lost, Disconnected) and client.has_ended(0.1) else str(lost)

    def stop_client(self, seconds: float = 0) -> None:
        """Gives the client that long to exit by itself, and then asks it to."""
        if (client := self._client) is not None:
            client.has_ended(seconds)
            self._client = None
            client.terminate()
            # In the background, since the seat may be on its clock.
            self._cleanup = threading.Thread(target=client.clean_up)
            self._cleanup.start()

    def wait_for_cleanup(self) -> None:
        if self._cleanup is not None:
            self._cleanup.join()

    def close(self) -> None:
        self._socket.close()

    def _start(self) -> Client:
        self.wait_for_cleanup()
        # What the last client left in the queue is not the new one's doing.
        while select.select([self._socket], [], [], 0)[0]:
            with contextlib.suppress(OSError):
                self._socket.accept()[0].close()
        values = {"host": self._host, "port": self._port, "seat": self._seat, "team": self._team}
        values["seat_letter"] = self._seat.value
        words = [
            re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], found[0])), word) for word in self._command
        ]
        trace(f"Starting {shlex.join(words)}")
        try:
            return Client(words)
        except OSError as error:
            missing = isinstance(error, FileNotFoundError) and "/" not in words[0]
            why = "which is not installed, or is not on the PATH" if missing else f"which cannot run ({error.strerror})"
            raise ClientLost(f"needs '{words[0]}', {why}") from None

    def _waiting(self, callers: list[LineSocket]) -> list[LineSocket]:
        """Those that have sent something. A silent one keeps no other out."""
        watched: list[socket.socket | LineSocket] = [self._socket, *callers]
        try:
            ready = select.select(watched, [], [], 0.05)[0]
        except (OSError, ValueError):
            raise ClientLost("was stopped") from None
        if self._socket in ready:
            with contextlib.suppress(OSError):
                callers.append(LineSocket(self._socket.accept()[0]))
            if len(callers) > _MOST_CALLERS:
                callers.pop(0).close()
        return [caller for caller in callers if caller in ready]

    def _answer(self, connection: LineSocket, callers: list[LineSocket]) -> Session | None:
        heard = None
        try:
            while not isinstance(heard, lines.SeatRequest):
                if (line := connection.receive(time.monotonic())) is None:
                    return None
                heard = lines.read(line)
            if refusal := self._refusal(heard):
                connection.send(f"Error: this connection {refusal}")
                raise ClientLost(refusal)
            session = Session(connection, self._seat)
            session.sit_down(heard.team or self._team, self._opponents)
        except (ClientLost, ProtocolError) as error:
            why = self.explain(error) if isinstance(error, ClientLost) else "called or played before any deal"
            if self._command and isinstance(heard, lines.SeatRequest):
                raise ClientLost(why) from None
            # Whoever starts a client by hand can try again.
            trace(f"A client {why}.")
            callers.remove(connection)
            connection.close()
            return None
        callers.remove(connection)
        return session

    def _refusal(self, heard: lines.SeatRequest) -> str:
        if heard.seat not in (None, self._seat):
            return f"asked for {heard.seat}, but port {self._port} is {self._seat}'s"
        if heard.version < 18:
            return f"asked for protocol version {heard.version}, but the table speaks version 18"
        return ""


def _listen(host: str, ports: Sequence[int]) -> socket.socket:
    """On the first of those ports that is free."""
    for port in ports:
        try:
            listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except (OSError, TypeError, UnicodeError) as error:
            why = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        else:
            listener.setblocking(False)
            return listener
    raise ClientLost(f"cannot be given port {ports[0]} on {host} ({why}): change 'host' or 'port' in its bot.toml")
