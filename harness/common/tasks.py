"""Runs coroutines concurrently, or from a caller that is not async."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


async def all_of(work: Sequence[Coroutine[Any, Any, object]]) -> None:
    """Runs the coroutines concurrently. If one fails, the others are cancelled and its error is raised as it is."""
    if len(work) == 1:
        await work[0]
        return
    try:
        async with asyncio.TaskGroup() as group:
            for each in work:
                group.create_task(each)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


def run_interruptibly(work: Callable[[], Coroutine[Any, Any, T]]) -> T:
    """Runs the work to its end, for a caller that may be on any thread or have an event loop of its own.

    An interrupt cancels the work, waits for it to clean up, and is raised again.
    """
    runner, has_ended = asyncio.Runner(loop_factory=asyncio.new_event_loop), threading.Event()
    loop = runner.get_loop()
    loop.set_exception_handler(_report)
    task = loop.create_task(work())

    def run() -> None:
        try:
            with runner:
                runner.run(asyncio.wait([task]))
        finally:
            has_ended.set()

    # A sandbox dies with the thread that started it, so one thread does all the work.
    thread = threading.Thread(target=run, name="bridge-harness")
    interrupt = None
    thread.start()
    while not has_ended.is_set():
        try:
            has_ended.wait(0.1)
        except BaseException as error:
            # Once only, or a second Ctrl-C would cut short the clearing up.
            if interrupt is None:
                interrupt = error
                with contextlib.suppress(RuntimeError):  # The loop has just closed.
                    loop.call_soon_threadsafe(task.cancel)
    thread.join()
    if interrupt is not None and task.cancelled():
        raise interrupt
    return task.result()


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    # gRPC wakes every loop of the process for each event, and those that come second find nothing to read.
    if not isinstance(context.get("exception"), BlockingIOError):
        loop.default_exception_handler(context)
