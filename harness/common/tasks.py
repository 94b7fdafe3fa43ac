"""Running coroutines side by side."""

import asyncio
from collections.abc import Coroutine, Sequence
from typing import Any


async def all_of(work: Sequence[Coroutine[Any, Any, object]]) -> None:
    """Runs them side by side. If one fails, the others are cancelled and its error is raised as it is."""
    if len(work) == 1:
        await work[0]
        return
    try:
        async with asyncio.TaskGroup() as group:
            for each in work:
                group.create_task(each)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
