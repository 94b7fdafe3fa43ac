"""Solves on every core. As a program it answers questions, one to a line."""

import contextlib
import subprocess
import sys
from collections.abc import Collection, Iterator
from select import select
from typing import IO

from harness.common import machine
from harness.common.errors import UserError
from harness.solver import cache
from harness.solver.dds import require_solver
from harness.solver.questions import Question

# Fewer questions than this are answered before other processes would have started.
_FEW = 8


def answers(questions: Collection[Question]) -> Iterator[tuple[Question, str]]:
    """In any order. Those that the user's cache has come first, and the others go into it."""
    known = cache.recall(question.key for question in questions)
    yield from ((question, known[question.key]) for question in questions if question.key in known)
    if unknown := [question for question in questions if question.key not in known]:
        require_solver()
        for question, answer in _solved(unknown):
            cache.keep(question.key, answer)
            yield question, answer


def _solved(questions: Collection[Question]) -> Iterator[tuple[Question, str]]:
    """Plain processes, because multiprocessing would import the caller's script again."""
    if (workers := min(machine.cores(), len(questions) // _FEW + 1)) == 1:
        yield from ((question, question.answer()) for question in questions)
        return
    with contextlib.ExitStack() as stack:
        idle: list[subprocess.Popen[str]] = []
        busy: dict[IO[str] | None, tuple[subprocess.Popen[str], Question]] = {}
        for _ in range(workers):
            command, pipe = [sys.executable, "-P", "-u", "-m", "harness.solver.pool"], subprocess.PIPE
            # In a session apart, since Ctrl-C is for this process alone to act on.
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1, start_new_session=True)
            idle.append(stack.enter_context(process))
            stack.callback(process.kill)
        remaining = iter(questions)
        while True:
            while idle and (question := next(remaining, None)):
                print("|".join(question), file=(process := idle.pop()).stdin)
                busy[process.stdout] = process, question
            if not busy:
                return
            for output in select([*filter(None, busy)], [], [])[0]:
                process, question = busy.pop(output)
                if not (answer := output.readline().strip()):
                    raise UserError(
                        "A double-dummy solver's process ended unexpectedly. The machine may be out of memory."
                    )
                idle.append(process)
                yield question, answer


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError):
        for line in sys.stdin:
            print(Question(*line.rstrip("\n").split("|")).answer())
