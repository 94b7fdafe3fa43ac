"""Checks that refuse a bot whose sandbox would expose a forbidden path, in the cases where it is not just hidden."""

import os
from collections.abc import Sequence
from pathlib import Path

from harness.bots.confinement.folders import scan
from harness.bots.confinement.policy import Confinement, Refusal
from harness.bots.confinement.view import links_on, real, within
from harness.common import machine


def refuse_leaks(own: Sequence[Path], granted: Sequence[Path], confinement: Confinement) -> None:
    """Raises `Refusal` if the bot's own paths, or those granted to it, would show what they must not."""
    secrets = [(what, real(path)) for what, path in confinement.secrets]
    bots = [(what, real(path)) for what, path in confinement.bots]
    for path in granted:
        if not os.path.exists(path):
            raise Refusal(f"it is granted {path}, which does not exist")
        if within(real(path), (secret for _, secret in secrets if os.path.isdir(secret))):
            raise Refusal(f"it is granted {path}, which is part of a run")
        for link in links_on(path):
            if within(Path(link).parent, (folder for _, folder in bots)):
                raise Refusal(f"it is granted {path}, but {link} is a link inside a bot's folder. Grant the real path")
    mine = set(map(real, own))
    for path in (*own, *granted):
        shown, is_shown_whole = real(path), confinement.strict or path in granted
        # Whoever can read the solves can test guesses at the hidden hands against their keys.
        if within(shown, [machine.solves_folder()]):
            raise Refusal(f"it could read {path}, which is the cache of double-dummy results")
        for what, hidden in (*secrets, *(bot for bot in bots if bot[1] not in mine)):
            if hidden == shown:
                raise Refusal(f"it could read {path}, which is {what}")
            if is_shown_whole and hidden.is_relative_to(shown):
                kind = "its folder" if path in own else "the granted folder"
                raise Refusal(f"{kind} {path} holds {what} ({hidden}). Move one of them")
        if is_shown_whole:
            _refuse_contents(path)


def _refuse_contents(folder: Path) -> None:
    found = scan(str(folder), everywhere=True)
    for path in found.runs:
        raise Refusal(f"{folder} holds a run ({path}). Move the run away")
    for path in found.special_files:
        kind = "socket" if Path(path).is_socket() else "pipe or device"
        raise Refusal(f"{path} is a {kind}, which its seats would share. Remove it")
    for path in found.unreadable:
        raise Refusal(f"{path:.300} cannot be listed. Check its permissions")
