"""One bot answering one stream of requests."""

import asyncio
import inspect
import os
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

from harness.common.text import cut, encodable
from harness.protocol import DEBUG_VARIABLE, LONGEST_EXPLANATION, LONGEST_NOTE, codes, wire
from harness.protocol import bot_pb2 as pb
from harness.rules import Call, Card
from harness.rules.meanings import Meaning
from harness.sdk.bot import Action, Bot, Seating, Subscription
from harness.sdk.options import WatchedOptions
from harness.sdk.turn import Turn, Update

# A bot's own sys.exit or cancelled task is its error, like any other.
BOT_ERRORS = (Exception, SystemExit, asyncio.CancelledError)


def _entry(action: pb.Action) -> bytes:
    return pb.Actions(actions=[action]).SerializeToString()


_BARE: dict[object, bytes] = {
    **{call: _entry(pb.Action(call=code)) for call, code in codes.CALL_CODE.items()},
    **{card: _entry(pb.Action(card=code)) for card, code in codes.CARD_CODE.items()},
}


class Stream:
    """One instance of a bot. `answer` takes an encoded request, and gives the encoded response."""

    def __init__(self, make_bot: Callable[[], Bot], is_quiet: bool = False, debugger: Any = None) -> None:
        self._is_quiet = is_quiet
        self._options = WatchedOptions({})
        # The options that the referee believes to be unread.
        self._reported_unread: set[str] = set()
        self._bot = bot = make_bot()
        if debugger is None and DEBUG_VARIABLE in os.environ:
            from harness.sdk.debugger import Debugger

            debugger = Debugger.from_words(os.environ[DEBUG_VARIABLE])
        if debugger is not None:
            debugger.watch(bot)
        self._takes_batches = type(bot).act is not Bot.act
        self._is_async = inspect.iscoroutinefunction(bot.call) or inspect.iscoroutinefunction(bot.play)

    def answer(self, data: bytes) -> bytes:
        request = pb.PlayRequest.FromString(data)
        match request.WhichOneof("kind"):
            case "turns":
                actions = b"".join(self._act(request.turns.turns[:]))
                return wire.field(pb.PlayResponse.ACTIONS_FIELD_NUMBER, actions) + self._options_read()
            case "hello":
                return pb.PlayResponse(ready=self._answer_hello(request.hello)).SerializeToString()
            case "updates":
                return self._deliver_updates(request.updates.updates[:]) + self._options_read()
        return b""

    def _options_read(self) -> bytes:
        """What to append to a response, to report the options that have just been read for the first time."""
        if len(self._reported_unread) == len(self._options.unread):
            return b""
        read = self._reported_unread - self._options.unread
        self._reported_unread -= read
        return pb.PlayResponse(actions=pb.Actions(options_read=sorted(read))).SerializeToString()

    def _answer_hello(self, hello: pb.Hello) -> pb.Ready:
        bot, self._options = self._bot, WatchedOptions(hello.options)
        bot.seating = Seating(
            seat=codes.SEAT.get(hello.seat, Bot.seating.seat),
            format=codes.FORMAT.get(hello.scoring, Bot.seating.format),
            move_time=hello.move_time_ms / 1000 or None,
            team=hello.team,
            opponents=hello.opponents,
            opponents_system=hello.opponents_system,
            options=self._options,
            bidding_only=hello.bidding_only,
        )
        _result(bot.start())
        self._reported_unread = set(self._options.unread)
        listens = type(bot).update is not Bot.update
        subscription: Any = (bot.subscription or (Subscription.DEAL_END if listens else Subscription.NONE)).value
        return pb.Ready(
            name=type(bot).__name__,
            version=encodable(str(bot.version)),
            max_tables=bot.max_tables,
            parallel_turns=bot.parallel_turns or (64 if self._takes_batches else 8 if self._is_async else 1),
            subscription=subscription,
            unread_options=sorted(self._reported_unread),
        )

    def _deliver_updates(self, updates: list[pb.Update]) -> bytes:
        failures = []
        for update in updates:
            try:
                _result(self._bot.update(Update(update)))
            except BOT_ERRORS as error:
                failures.append(self._error_entry(error))
        return wire.field(pb.PlayResponse.ACTIONS_FIELD_NUMBER, failures[0]) if failures else b""

    def _act(self, turns: list[pb.Turn]) -> list[bytes]:
        if self._takes_batches:
            return self._act_as_batch(turns)
        if self._is_async:
            entries: list[bytes] = _result(self._act_concurrently(turns))
            return entries
        call, play = self._bot.call, self._bot.play
        entries = []
        for turn in turns:
            try:
                answer = (call if turn.legal_calls else play)(Turn(turn))
                if (kind := type(answer)) is Card or kind is Call:
                    entries.append(_BARE[answer])
                else:
                    entries.append(_encode(answer if kind is Action else _result(answer)))
            except BOT_ERRORS as error:
                entries.append(self._error_entry(error))
        return entries

    def _act_as_batch(self, turns: list[pb.Turn]) -> list[bytes]:
        try:
            answers = list(_result(self._bot.act([Turn(turn) for turn in turns])))
            if len(answers) != len(turns):
                raise ValueError(f"act() gave {len(answers)} answers for {len(turns)} turns")
            return [_encode(answer) for answer in answers]
        except BOT_ERRORS as error:
            if len(turns) == 1:
                return [self._error_entry(error)]
            # As the referee does: only the guilty turn is charged, or the first if none fails alone.
            failure = self._error_entry(error)
            entries = [self._act_as_batch([turn])[0] for turn in turns]
            if not any(pb.Actions.FromString(entry).actions[0].error for entry in entries):
                entries[0] = failure
            return entries

    async def _act_concurrently(self, turns: list[pb.Turn]) -> list[bytes]:
        # A quick bot is sent more turns than it asked for, and may have a rate limit to keep.
        limit = asyncio.Semaphore(self._bot.parallel_turns or 8)

        async def act(turn: pb.Turn) -> bytes:
            async with limit:
                try:
                    answer = (self._bot.call if turn.legal_calls else self._bot.play)(Turn(turn))
                    return _encode(await answer if inspect.isawaitable(answer) else answer)
                except BOT_ERRORS as error:
                    return self._error_entry(error)

        return await asyncio.gather(*map(act, turns))

    def _error_entry(self, error: BaseException) -> bytes:
        text = bot_traceback(error)
        if not self._is_quiet:
            print(text, file=sys.stderr, flush=True)
        return _entry(pb.Action(error=text))


def _encode(answer: object) -> bytes:
    action = answer if isinstance(answer, Action) else None
    choice = action.choice if action else answer
    if not isinstance(choice, (Call, Card)):
        raise TypeError(f"the bot answered {choice!r}, where it needs a Call or a Card, such as Call.parse('1NT')")
    if action is None:
        return _BARE[choice]
    if not isinstance(action.meaning, Meaning | None):
        raise TypeError(f"a meaning is a Meaning, such as Meaning(points=(15, 17)), not {action.meaning!r:.80}")
    explanation, note = action.explanation[:LONGEST_EXPLANATION], action.note[:LONGEST_NOTE]
    return _encode_action(
        choice, explanation, note, action.meaning, _encode_usage(action.usage) if action.usage else b""
    )


def _encode_usage(usage: Mapping[str, float]) -> bytes:
    try:
        amounts = {encodable(key): float(amount) for key, amount in usage.items()}
    except (AttributeError, TypeError, ValueError):
        raise TypeError(f'usage has a number for each name, as in {{"tokens": 812}}, not {usage!r:.80}') from None
    return pb.Action(usage=amounts).SerializeToString(deterministic=True)


@lru_cache(maxsize=1024)
def _encode_action(choice: Call | Card, explanation: str, note: str, meaning: Meaning | None, usage: bytes) -> bytes:
    """An encoded `Actions` that holds one action. It is cached, because most bots repeat a few explanations."""
    words = pb.Action(explanation=cut(explanation, LONGEST_EXPLANATION), note=cut(note, LONGEST_NOTE))
    details = words.SerializeToString() + (_encode_meaning(meaning) if meaning else b"") + usage
    # A bare entry is a byte of tag, a byte of length, and the action.
    return wire.field(pb.Actions.ACTIONS_FIELD_NUMBER, _BARE[choice][2:] + details)


@lru_cache(maxsize=1024)
def _encode_meaning(meaning: Meaning) -> bytes:
    return pb.Action(meaning=codes.meaning_message(meaning)).SerializeToString()


def bot_traceback(error: BaseException) -> str:
    """The traceback from the bot's own first frame, cut at the front because its end says most."""
    frames = error.__traceback__
    ours = (os.path.dirname(__file__), os.path.dirname(asyncio.__file__), "<frozen importlib")
    while frames is not None and frames.tb_frame.f_code.co_filename.startswith(ours):
        frames = frames.tb_next
    text = "".join(traceback.format_exception(type(error), error, frames))
    return cut(text[::-1], LONGEST_NOTE)[::-1]


class _EventLoop:
    """The one event loop of a process, shared because a remote model's client is tied to the loop that first used it.

    Its thread starts on first use, and ends when every `hold` has had its `release`.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._running: tuple[threading.Thread, ThreadPoolExecutor] | None = None
        self._holders = 0

    def get(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            loop = self._loop = self._loop or asyncio.new_event_loop()
            if self._running is None and not loop.is_running():
                self._running = threading.Thread(target=loop.run_forever, daemon=True), ThreadPoolExecutor()
                loop.set_default_executor(self._running[1])
                self._running[0].start()
            return loop

    def hold(self) -> None:
        with self._lock:
            self._holders += 1

    def release(self) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders and self._running and self._loop:
                (thread, executor), self._running = self._running, None
                asyncio.run_coroutine_threadsafe(self._stop(), self._loop)
                executor.shutdown(wait=False)
                thread.join(2)

    @staticmethod
    async def _stop() -> None:
        if tasks := [task for task in asyncio.all_tasks() - {asyncio.current_task()} if task.cancel()]:
            await asyncio.wait(tasks, timeout=1)
        asyncio.get_running_loop().stop()


EVENT_LOOP = _EventLoop()


def _result(value: Any) -> Any:
    """The value, awaited if it needs to be."""
    if not inspect.isawaitable(value):
        return value

    async def wait(awaitable: Awaitable[Any]) -> tuple[Any, BaseException | None]:
        try:
            return await awaitable, None
        except BOT_ERRORS as error:  # SystemExit would stop the loop.
            return None, error

    result, error = asyncio.run_coroutine_threadsafe(wait(value), EVENT_LOOP.get()).result()
    if error is not None:
        raise error
    return result
