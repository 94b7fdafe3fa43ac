"""One stream to a bot: a request, then exactly one response."""

import asyncio
import os
from typing import Any

from harness.bots.stopwatch import Stopwatch
from harness.protocol import METHOD, SERVICE

LARGEST_RESPONSE = 16 << 20


class LinkError(Exception):
    """A stream has failed for good. `kind` is the kind of fault; the message completes "The bot ..."."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind


class Link:
    """One stream to a bot. A subclass writes requests in its own way, and calls `_hear` with each response."""

    # What listens is an adapter of ours, and says nothing of the bot.
    is_adapted = False
    # What a process must do to have started.
    start_duty = "listen on BRIDGE_BOT_ADDRESS"

    def __init__(self) -> None:
        self._call: Any = None
        self._waiter: asyncio.Future[bytes | None] | None = None
        self._stopwatch = Stopwatch(lambda: self.fail(LinkError("timeout", f"did not answer in {self._limit:g} s")))
        self._limit: float | None = None
        # Set as soon as the stream fails, even while nothing is being asked.
        self.failure: LinkError | None = None
        # How long the latest request was waited for, whether or not it was answered.
        self.waited = 0.0

    async def connect(self) -> None:
        """Waits, without limit, until the bot listens, and opens the stream."""

    async def why_unreachable(self) -> str:
        return ""

    async def take_seat(self, again: bool) -> None:
        """Called once the stream is for a real seat, and no mere try-out. Raises `LinkError`."""

    async def ask(self, request: bytes, limit: float | None, tick: float = 0.1) -> bytes:
        """Raises `LinkError`."""
        if self.failure is not None:
            self.waited = 0.0
            raise self.failure
        waiter = self._waiter = asyncio.get_running_loop().create_future()
        self._limit = limit
        self._stopwatch.start(limit, tick)
        try:
            await self._write(request)
            response: bytes | None = await waiter
        finally:
            self.waited = self._stopwatch.stop()
            self._waiter = None
        if response is None:
            assert self.failure is not None
            raise self.failure
        return response

    def fail(self, failure: LinkError) -> None:
        self.failure = self.failure or failure
        if self._call is not None:
            self._call.cancel()
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(None)

    async def close(self, seconds: float = 0.25) -> bool:
        """Closes the referee's side, and says whether the bot then ended the stream within that time."""
        self.fail(LinkError("crash", "had its stream closed"))
        return True

    async def _write(self, request: bytes) -> None:
        raise NotImplementedError

    def _hear(self, response: bytes) -> None:
        if self._waiter is None or self._waiter.done():
            self.fail(LinkError("malformed", "sent a response that nothing had asked for"))
        else:
            self._waiter.set_result(response)


class GrpcLink(Link):
    """A stream to a bot's gRPC server."""

    def __init__(self, address: str, tls: bool = False) -> None:
        import grpc

        super().__init__()
        options: list[tuple[str, Any]] = [
            ("grpc.max_receive_message_length", LARGEST_RESPONSE),
            # Each seat has its own connection, so that one seat's trouble is not another's.
            ("grpc.use_local_subchannel_pool", 1),
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 100),
            ("grpc.enable_retries", 0),
        ]
        if address.startswith("unix:"):
            # Rust's tonic refuses a socket's path as an authority.
            options.append(("grpc.default_authority", "localhost"))
        if address.startswith(("unix:", "127.", "localhost:", "[::1]:")):
            options.append(("grpc.enable_http_proxy", 0))
        self._address = address
        self._channel: Any = (
            grpc.aio.secure_channel(address, grpc.ssl_channel_credentials(), options)
            if tls
            else grpc.aio.insecure_channel(address, options)
        )
        self._reader: asyncio.Task[None] | None = None
        self._write_errors = (grpc.RpcError, grpc.aio.BaseError, asyncio.InvalidStateError, asyncio.CancelledError)

    async def connect(self) -> None:
        # Looking for the socket is quicker than gRPC's shortest pause between attempts.
        while self._address.startswith("unix:") and not os.path.exists(self._address[5:]):
            await asyncio.sleep(0.01)
        await self._channel.channel_ready()
        self._call = self._channel.stream_stream(f"/{SERVICE}/{METHOD}")()
        self._reader = asyncio.create_task(self._read())

    async def why_unreachable(self) -> str:
        """gRPC's own account of a connection that cannot be made."""
        return str(await self._channel.stream_stream(f"/{SERVICE}/{METHOD}")(timeout=1).details())

    async def close(self, seconds: float = 0.25) -> bool:
        ended = False
        try:
            if self._reader is not None and self.failure is None:
                closing = asyncio.ensure_future(self._call.done_writing())
                ended = bool((await asyncio.wait([self._reader], timeout=seconds))[0])
                closing.cancel()
                await asyncio.gather(closing, return_exceptions=True)
        finally:
            await super().close()
            # gRPC keeps a thread for as long as anything refers to a channel or a call.
            channel, self._channel, self._call, self._reader = self._channel, None, None, None
            if channel is not None:
                await channel.close()
        return ended

    async def _write(self, request: bytes) -> None:
        # The reader says why a write fails. gRPC confuses its call's cancelling with this task's, both ways.
        try:  # noqa: SIM105 (`suppress` takes a microsecond)
            await self._call.write(request)
        except self._write_errors:
            pass
        if (task := asyncio.current_task()) is not None and task.cancelling():
            raise asyncio.CancelledError

    async def _read(self) -> None:
        import grpc

        # Always listening, so that a second answer or a crash is known before the next request.
        try:
            while self.failure is None and (response := await self._call.read()) is not grpc.aio.EOF:
                self._hear(response)
                await asyncio.sleep(0)  # The next bot can be thinking while the next read is set up.
            self.fail(LinkError("crash", "ended its stream"))
        except grpc.aio.AioRpcError as error:
            if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED and "larger than" in str(error.details()):
                self.fail(LinkError("malformed", f"sent or refused too large a message ({error.details()!s:.200})"))
            else:
                self.fail(LinkError("crash", f"broke its stream ({error.code().name}: {error.details()!s:.500})"))
