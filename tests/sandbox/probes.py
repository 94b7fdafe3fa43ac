"""Runs small scripts as bots, through the real launcher, inside the sandbox and outside it."""

import asyncio
import json
import textwrap
from dataclasses import replace

from harness.bots.launcher import Launcher
from harness.bots.specs import parse_bot
from harness.config.options import Settings
from harness.events.confining import confined

PRELUDE = """\
import json, os, socket, sys, time
from pathlib import Path

def can(action, *arguments):
    try:
        action(*arguments)
    except OSError:
        return False
    return True

def readable(*paths):
    return [can(Path(path).read_bytes) for path in paths]

def dial(address):
    with socket.socket(socket.AF_UNIX if isinstance(address, str) else socket.AF_INET) as line:
        line.connect(address)

def tell(value):
    # In one write, so that no reader sees half of it.
    os.write(1, f"TOLD {json.dumps(value)}".encode() + os.linesep.encode())
"""


def folder_bot(folder, source="", manifest="", command=("{python}", "-S", "main.py")):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "main.py").write_text(PRELUDE + textwrap.dedent(source))
    (folder / "bot.toml").write_text(f"command = {json.dumps(command)}\n{manifest}\n")
    return parse_bot(str(folder))


def inside(entrant, *others, run="/nowhere/run", deals=None, event_file=None, online=False, strict=True, **grants):
    """The entrant as --sandbox confines it or, unless `strict`, as a run with no option does."""
    field = {each.name: each for each in (replace(entrant, grants=grants), *others)}
    settings = Settings(sandbox=True, sandbox_by_default=not strict, online_builds=online)
    return confined(field, settings, run, deals, event_file)[entrant.name]


def altered(entrant, kind=None, **changes):
    """The entrant with other fields in its program."""
    return replace(entrant, endpoint=(kind or type(entrant.endpoint))(**vars(entrant.endpoint) | changes))


def launch(launcher, entrant):
    return entrant.endpoint.launch(launcher, entrant.name)


async def told(process):
    """What the script passed to `tell`."""
    async with asyncio.timeout(60):
        while "TOLD" not in process.output.last_lines():
            assert not process.ended.done(), process.output.last_lines()
            await asyncio.sleep(0.01)
    return json.loads(process.output.last_lines().partition("TOLD")[2].splitlines()[0])


def with_launcher(work):
    async def main():
        async with Launcher() as launcher:
            return await work(launcher)

    return asyncio.run(main())


def ask(entrant):
    async def work(launcher):
        await entrant.endpoint.prepare(launcher, entrant.name)
        return await told(launch(launcher, entrant).process)

    return with_launcher(work)


def end_of(entrant):
    async def work(launcher):
        process = launch(launcher, entrant).process
        assert await process.wait(60)
        return process.describe_end()

    return with_launcher(work)
