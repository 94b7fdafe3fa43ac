"""Signs the bots that this user entered on this machine, so that `replay` never runs a stranger's command unasked."""

import contextlib
import hmac
import os
import secrets
import tempfile
from collections.abc import Iterable
from pathlib import Path

import msgspec

from harness.common import machine
from harness.runs.files import SIGNATURES
from harness.runs.lines import BotRecord
from harness.runs.log import Log


def sign(log: Log, bots: Iterable[BotRecord]) -> None:
    """Records the bots' signatures in the run's folder. If this fails, `replay` just needs to be given --bot."""
    with contextlib.suppress(OSError, RuntimeError):
        if not (path := _key_path()).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent) as draft, contextlib.suppress(FileExistsError):
                os.write(draft.fileno(), secrets.token_bytes(32))
                os.link(draft.name, path)
        with (log.folder / SIGNATURES).open("ab") as file:
            file.writelines(_signature(log, bot) + b"\n" for bot in bots)


def is_signed(log: Log, bot: BotRecord) -> bool:
    with contextlib.suppress(OSError, RuntimeError), (log.folder / SIGNATURES).open("rb") as file:
        return _signature(log, bot) in file.read(1 << 20).split()
    return False


def _key_path() -> Path:
    return machine.state_folder() / "key"


def _signature(log: Log, bot: BotRecord) -> bytes:
    parts = [(part.spec, part.folder, msgspec.to_builtins([part.options, part.grants])) for part in bot.parts]
    text = ascii([log.run.id, os.path.realpath(log.absolute.parent), log.run.settings.sandbox, parts])
    return hmac.digest(_key_path().read_bytes(), text.encode(), "sha256").hex().encode()
