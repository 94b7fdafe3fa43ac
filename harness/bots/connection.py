"""A bot that has started and answered Hello."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass

from google.protobuf.message import DecodeError

from harness.bots.entrant import Entrant
from harness.bots.launcher import LaunchedProgram, Launcher
from harness.bots.link import Link, LinkError
from harness.bots.stopwatch import Stopwatch
from harness.bots.version_guard import VersionGuard
from harness.common.errors import StartError
from harness.common.text import encodable
from harness.config.options import Settings
from harness.protocol import bot_pb2 as pb
from harness.protocol import codes
from harness.rules import Format, Seat

# A bot at an address should be listening already, and a wrong address should not cost a minute.
DIAL_TIME = 5.0


def hello(entrant: Entrant, seat: Seat, opponents: Sequence[Entrant], format: Format, settings: Settings) -> pb.Hello:
    return pb.Hello(
        seat=codes.SEAT_CODE[seat],
        scoring=codes.FORMAT_CODE[format],
        move_time_ms=round(1000 * (settings.move_time or 0)),
        team=encodable(entrant.team or entrant.name),
        opponents=encodable(" and ".join(dict.fromkeys(each.name for each in opponents))),
        opponents_system=encodable(" / ".join(dict.fromkeys(each.system for each in opponents if each.system))),
        options={encodable(key): encodable(value) for key, value in entrant.options.items()},
        bidding_only=settings.bidding_only,
    )


@dataclass(slots=True)
class Connection:
    """A bot in a seat: its process, its stream, and what it answered to Hello.

    `launched` is None for a bot with no process. `seconds` is how long it took to be ready.
    """

    entrant: Entrant
    launched: LaunchedProgram | None
    link: Link
    hello: pb.Hello
    ready: pb.Ready
    seconds: float
    # The cards that its process has met; none while its stream has had nothing but Hello.
    met: frozenset[int] = frozenset()
    # The bytes that its process holds as it waits for another match; 0 unless it is fit to.
    memory: int = 0
    is_stopped: bool = False

    async def take_seat(self, again: bool) -> None:
        try:
            await self.link.take_seat(again)
        except BaseException as error:
            await self.abort()
            raise (StartError(f"{self.entrant.name} {error}.") if isinstance(error, LinkError) else error) from None

    async def close(self) -> None:
        """Ends the stream and then the process, giving each a moment. A slower bot closes in the background."""
        await self.link.close()
        if self.launched:
            self.launched.process.stop(exit_time := self.launched.program.exit_time)
            await self.launched.process.wait(exit_time / 4)

    async def abort(self) -> None:
        self.is_stopped = True
        self.link.fail(LinkError("crash", "was stopped"))
        if self.launched:
            await self.launched.process.kill()
        await self.link.close()

    async def explain(self, failure: LinkError) -> str:
        """What happened, by the process's end if that is what broke the stream."""
        if failure.kind == "crash" and self.launched and await self.launched.process.wait(0.25):
            return self.launched.process.describe_end()
        return str(failure)


async def start(
    launcher: Launcher,
    entrant: Entrant,
    hello: pb.Hello,
    start_time: float,
    dial_time: float | None = None,
    guard: VersionGuard | None = None,
) -> Connection:
    """Starts a process of the bot, or dials it. `dial_time` is a shorter limit for the latter. Raises `StartError`."""
    listener = guard and guard.before_start(entrant)
    launched = entrant.endpoint.launch(launcher, entrant.name)
    if launched and listener:
        launched.process.output.on_file_opened = listener
    return await greet(entrant, launched, hello, start_time, None if launched else dial_time)


async def greet(
    entrant: Entrant,
    launched: LaunchedProgram | None,
    hello: pb.Hello,
    start_time: float,
    dial_time: float | None = None,
) -> Connection:
    """Opens a stream and says Hello. On failure it kills the process and raises `StartError`."""
    began, waited = time.monotonic(), None
    link = entrant.endpoint.link(launched, hello, start_time)
    connection = Connection(entrant, launched, link, hello, pb.Ready(), 0.0)
    if launched:
        launched.process.ended.add_done_callback(lambda _: link.fail(LinkError("crash", "exited")))
    try:
        waited = await _connect(link, launched, min(start_time, dial_time or start_time))
        connection.ready = await _say_hello(link, hello, start_time, waited)
    except LinkError as failure:
        why = await connection.explain(failure)
        has_ended = launched is not None and launched.process.ended.done()
        await connection.abort()
        if launched is None:
            error = StartError(f"{entrant.name} did not start: at {entrant.endpoint.spec} it {why.rstrip()}.")
        else:
            advice = entrant.endpoint.advice_when_late if failure.kind == "timeout" else ""
            error = launched.error("did not start", f"it {why}", advice)
        error.has_listened = waited is not None and not has_ended and not link.is_adapted
        raise error from None
    except asyncio.CancelledError:
        await connection.abort()
        raise
    connection.seconds = time.monotonic() - began
    return connection


async def _connect(link: Link, launched: LaunchedProgram | None, limit: float) -> float:
    expired = asyncio.get_running_loop().create_future()
    stopwatch = Stopwatch(lambda: expired.set_result(None))
    stopwatch.start(limit, 0.1)
    connecting = asyncio.create_task(link.connect())
    ends = [launched.process.ended] if launched else []
    try:
        done, _ = await asyncio.wait([connecting, expired, *ends], return_when=asyncio.FIRST_COMPLETED)
    finally:
        connecting.cancel()
        seconds = stopwatch.stop()
    if connecting in done:
        connecting.result()
        return seconds
    if expired not in done:
        raise LinkError("crash", "exited")
    if launched:
        raise LinkError("timeout", f"did not {link.start_duty} within {limit:g} s (see --start-time)")
    raise LinkError("timeout", f"could not be reached within {limit:g} s ({await link.why_unreachable()})")


async def _say_hello(link: Link, hello: pb.Hello, start_time: float, waited: float) -> pb.Ready:
    request = pb.PlayRequest(hello=hello).SerializeToString(deterministic=True)
    try:
        response = pb.PlayResponse.FromString(await link.ask(request, start_time - waited))
    except LinkError as failure:
        if failure.kind == "timeout":
            duty = link.start_duty if link.is_adapted else "answer Hello"
            raise LinkError("timeout", f"did not {duty} within {start_time:g} s (see --start-time)") from None
        raise
    except DecodeError:
        raise LinkError("malformed", "answered Hello with bytes that are not a PlayResponse") from None
    if not response.HasField("ready"):
        raise LinkError("malformed", "answered Hello with something other than Ready")
    return response.ready
