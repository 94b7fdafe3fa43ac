"""Stops a bot in pdb, for `replay --pdb`."""

import bdb
import contextlib
import inspect
import io
import os
import pdb
import sys
from collections.abc import Callable, Collection, Iterator
from types import FrameType
from typing import Any

from harness.sdk.bot import Bot
from harness.sdk.turn import Turn


class _Input(io.FileIO):
    """Unbuffered, since the other seats' processes read the same input after this one."""

    def readline(self, size: int | None = -1) -> Any:
        return super().readline(size).decode(errors="replace")


class _Pdb(pdb.Pdb):
    has_quit = False

    def set_quit(self) -> None:
        self.has_quit = True
        super().set_quit()


class Debugger:
    """Stops a bot in pdb at any exception, and at each turn whose deal and action are in `stops`."""

    def __init__(self, stops: Collection[tuple[int, int]], on_quit: Callable[[], object], **streams: Any) -> None:
        self._stops, self._on_quit, self._streams = stops, on_quit, streams

    @classmethod
    def from_words(cls, words: str) -> "Debugger":
        """The descriptors of the author's input and output, and then each stop as DEAL:ACTION."""
        stdin, stdout, *stops = words.split()
        places = {(int(deal), int(action)) for deal, action in (stop.split(":") for stop in stops)}
        output = sys.stdout = open(int(stdout), "w", buffering=1, closefd=False)  # noqa: SIM115
        return cls(places, lambda: os._exit(0), stdin=_Input(int(stdin), closefd=False), stdout=output)

    def watch(self, bot: Bot) -> None:
        for name in ("call", "play", "act"):
            setattr(bot, name, self._around(getattr(bot, name)))

    def _around(self, method: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def plain(given: Any) -> Any:
            with self._watching(method, given):
                return method(given)

        async def awaiting(given: Any) -> Any:
            with self._watching(method, given):
                return await method(given)

        return awaiting if inspect.iscoroutinefunction(method) else plain

    @contextlib.contextmanager
    def _watching(self, method: Callable[[Any], Any], given: Any) -> Iterator[None]:
        debugger = _Pdb(nosigint=True, readrc=False, skip=[__name__, "contextlib"], **self._streams)
        code = getattr(inspect.unwrap(method), "__code__", None)

        def on_entry(frame: FrameType, event: str, _: object) -> Any:
            if frame.f_code is not code:
                return None
            debugger.set_trace(frame)
            return debugger.trace_dispatch

        turns = [given] if isinstance(given, Turn) else given
        if any((turn.deal_id, turn.action_number) in self._stops for turn in turns):
            sys.settrace(on_entry)
        try:
            yield
        except bdb.BdbQuit:
            raise
        except Exception as error:
            sys.settrace(None)
            debugger.message(f"The bot raised {type(error).__name__}: {error}")
            debugger.reset()
            debugger.interaction(None, error.__traceback__)
            raise
        finally:
            sys.settrace(None)
            if debugger.has_quit:
                self._on_quit()
