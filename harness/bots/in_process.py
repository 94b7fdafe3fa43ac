"""Bots that answer in the referee's own process: a class that a caller gave, and a person at the table."""

import asyncio
import contextlib
import ctypes
import hashlib
import inspect
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from queue import SimpleQueue
from types import CodeType
from typing import Any, Self
from weakref import WeakValueDictionary

from harness.bots.entrant import Endpoint
from harness.bots.link import Link, LinkError
from harness.common.errors import InputError
from harness.runs.lines import HUMAN
from harness.sdk import Bot
from harness.sdk.stream import BOT_ERRORS, EVENT_LOOP, Stream, bot_traceback

CLASS = "class:"
# Seconds for a bot that is stopped in mid-turn to notice.
_STOP_TIME = 1.0
_entered: WeakValueDictionary[str, type[Bot]] = WeakValueDictionary()


@dataclass(frozen=True, kw_only=True)
class InProcess(Endpoint):
    """A class that was given to the API. It runs on threads of the referee's own process."""

    bot: type[Bot]
    trusted: bool = True
    is_local: bool = True
    stops: Sequence[tuple[int, int]] | None = None

    @classmethod
    def of(cls, bot: type[Bot]) -> "InProcess":
        endpoint = cls(spec=f"{CLASS}{bot.__module__}:{bot.__qualname__}", bot=bot)
        _entered[endpoint.facts()["fingerprint"]] = bot
        return endpoint

    @classmethod
    def named(cls, spec: str, fingerprint: str | None = None) -> "InProcess":
        """A logged class, if this process has it already. Nothing is imported on a log's word."""
        module, _, name = spec.removeprefix(CLASS).partition(":")
        found = vars(sys.modules[module]).get(name) if module in sys.modules else None
        found = _entered.get(fingerprint or "") or found
        if not (isinstance(found, type) and issubclass(found, Bot)):
            raise InputError(
                f"{name} is a Python class, which only the program that defines it can seat. "
                f"There, call harness.api.resume(folder, bots=[{name.rpartition('.')[2]}])."
            )
        return cls.of(found)

    def link(self, *_: object) -> Link:
        debugger = None
        if self.stops is not None:
            from harness.sdk.debugger import Debugger

            debugger = Debugger(self.stops, _quit)
        # Its tracebacks are in the log and among the faults shown, so they are not printed too.
        return _ThreadLink(partial(Stream, self.bot, is_quiet=True, debugger=debugger))

    def debugged(self, descriptors: str, stops: Sequence[tuple[int, int]]) -> Self:
        return replace(self, stops=stops)

    def facts(self) -> dict[str, Any]:
        # Of its code, since a class from a notebook has no file.
        parts = [_essence(vars(base)) for base in self.bot.__mro__ if base not in Bot.__mro__]
        return {"fingerprint": hashlib.sha256(repr([self.bot.__qualname__, parts]).encode()).hexdigest()}


def _quit() -> None:
    raise KeyboardInterrupt


def _essence(value: Any) -> Any:
    value = getattr(value, "__func__", value)
    if inspect.isfunction(value):
        value = value.__code__
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, [*map(_essence, value.co_consts)]
    if isinstance(value, type(vars(Bot))):
        return {name: _essence(each) for name, each in value.items() if name == "__init__" or name[:2] != "__"}
    return value if isinstance(value, str | int | float) else None


class _Stopped(BaseException):
    """Raised in a bot's thread, which is as near as Python comes to killing it."""


class _ThreadLink(Link):
    """One instance of the class, on a thread of its own."""

    def __init__(self, begin: Callable[[], Stream]) -> None:
        super().__init__()
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, args=(begin, asyncio.get_running_loop()), daemon=True)
        self._is_thinking = self._requests_ended = False
        EVENT_LOOP.hold()
        self._thread.start()

    async def _write(self, request: bytes) -> None:
        self._requests.put(request)

    async def close(self, seconds: float = 0.25) -> bool:
        if self._requests_ended:
            return True
        self._requests_ended = True
        self.fail(LinkError("crash", "had its stream closed"))
        self._requests.put(None)
        if self._is_thinking:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(_Stopped)
            )
        EVENT_LOOP.release()
        await asyncio.to_thread(self._thread.join, _STOP_TIME)
        return True

    def _serve(self, begin: Callable[[], Stream], loop: asyncio.AbstractEventLoop) -> None:
        with contextlib.suppress(_Stopped, RuntimeError):  # The loop may have closed before a slow answer.
            try:
                for response in self._responses(begin):
                    loop.call_soon_threadsafe(self._hear, response)
            except (*BOT_ERRORS, KeyboardInterrupt) as error:
                loop.call_soon_threadsafe(self.fail, LinkError("crash", f"raised an error:\n{bot_traceback(error)}"))

    def _responses(self, begin: Callable[[], Stream]) -> Iterator[bytes]:
        stream = None
        for request in iter(self._requests.get, None):
            self._is_thinking = True
            try:
                stream = stream or begin()
                response = stream.answer(request)
            finally:
                self._is_thinking = False
            yield response


@dataclass(frozen=True, kw_only=True)
class Person(Endpoint):
    """A person at the table in the browser. `answer` takes an encoded request, and gives the response."""

    answer: Callable[[bytes], Awaitable[bytes]]
    spec: str = HUMAN
    is_local: bool = True
    is_person: bool = True

    def link(self, *_: object) -> Link:
        return _TaskLink(self.answer)


class _TaskLink(Link):
    """A link whose answers come from a coroutine."""

    def __init__(self, answer: Callable[[bytes], Awaitable[bytes]]) -> None:
        super().__init__()
        self._answer = answer

    async def _write(self, request: bytes) -> None:
        self._call = asyncio.ensure_future(self._answer(request))
        self._call.add_done_callback(self._answered)

    def _answered(self, task: asyncio.Future[bytes]) -> None:
        if not task.cancelled():
            error = task.exception()
            self.fail(LinkError("crash", f"failed: {error!r}")) if error else self._hear(task.result())
