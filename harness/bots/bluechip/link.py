"""The referee's link to an adapter. It takes a client's start off the clock, as any bot's start is."""

import socket

from harness.bots.bluechip import control
from harness.bots.link import GrpcLink, LinkError
from harness.common.text import cut, say
from harness.protocol import bot_pb2 as pb
from harness.protocol import codes


class AdapterLink(GrpcLink):
    """A stream to an adapter, which can also ask for a new client or report that it has lost one."""

    is_adapted = True
    start_duty = "connect and take its seat"

    def __init__(self, address: str, hello: pb.Hello, start_time: float, by_hand: bool) -> None:
        super().__init__(address)
        self._hello, self._by_hand = hello, by_hand
        self._start_time = start_time
        self._ready: bytes | None = None
        self._has_seated = False

    async def ask(self, request: bytes, limit: float | None, tick: float = 0.1) -> bytes:
        if self._ready is None:
            self._ready = await self._ask(request, limit, tick)
            return self._ready
        response = await self._ask(request, limit, tick)
        if response == control.NEEDS_CLIENT and _begins_a_deal(request):
            await self._seat_client(again=self._has_seated)
            return await self._ask(request, limit, tick)
        return response

    async def take_seat(self, again: bool) -> None:
        # Only now that the seat is real, and for all the seats at once.
        if self._by_hand:
            await self._seat_client(again)

    async def _seat_client(self, again: bool) -> None:
        """Has the adapter seat a client, saying where if a person must start it."""
        who = f"{self._hello.team}: {codes.SEAT[self._hello.seat]}"
        if self._by_hand:
            host, _, port = pb.PlayResponse.FromString(self._ready or b"").ready.name.rpartition(":")
            address = f"{socket.gethostname() if host in ('0.0.0.0', '[::]') else host}:{port}"
            connect = "restart and connect" if again else "connect"
            say(f"{who} should {connect} to {address} (waiting up to {self._start_time:g} s)")
        self._has_seated = True
        try:
            await self._ask(pb.PlayRequest(hello=self._hello).SerializeToString(), self._start_time, 0.1)
        except LinkError as error:
            if error.kind != "timeout":
                raise
            late = f"did not {self.start_duty} within {self._start_time:g} s (see --start-time)"
            raise LinkError("crash", late) from None
        if self._by_hand:
            say(f"{who} is seated")

    async def _ask(self, request: bytes, limit: float | None, tick: float) -> bytes:
        response = await super().ask(request, limit, tick)
        if response.startswith(control.CLIENT_LOST):
            self.fail(
                lost := LinkError("crash", cut(response[len(control.CLIENT_LOST) :].decode(errors="replace"), 500))
            )
            raise lost
        return response


def _begins_a_deal(request: bytes) -> bool:
    return any(not update.view.auction for update in pb.PlayRequest.FromString(request).updates.updates)
