"""Tells, when a run is resumed, whether its bots are still those that it played with."""

from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from harness.bots.endpoints import Program
from harness.bots.entrant import Entrant
from harness.bots.fingerprint import digest_of, fingerprint, listing, stamp_of
from harness.runs.lines import BotChanged, BotLoaded, BotRecord, now
from harness.runs.state import State


def has_changed(state: State, logged: BotRecord, entrant: Entrant) -> bool:
    """Whether any file that the log has a hash of is different now."""
    latest, program = _latest(state, logged), entrant.endpoint
    if logged.house:
        return False  # Another release's house robots have other files, and make the same choices.
    if not isinstance(program, Program):
        return program.facts().get("fingerprint") != latest.fingerprint
    files = listing(program.words, [*program.files, *(program.folder / path for path in latest.uses or ())])
    loaded = state.loaded.get(logged.name, {})
    return fingerprint(files, {}) != latest.fingerprint or any(
        digest_of(program.folder / path).hex() != digest for path, digest in loaded.items()
    )


def news_of(state: State, logged: BotRecord, entrant: Entrant, was_changed: bool) -> BotChanged | BotLoaded | None:
    """The line that brings the log up to date with a bot that has been built and started again.

    `was_changed` is `has_changed` before the build. A run begun on a cluster has the hashes of a bot that is not
    built, and any other run those of one that is, so a bot that agrees at either moment is the same.
    """
    latest, program = _latest(state, logged), entrant.endpoint
    unknown: dict[str, str] = {}
    is_changed = was_changed and has_changed(state, logged, entrant)
    if isinstance(program, Program) and program.version:
        is_changed |= (program.version.packages or {}) != (latest.packages or {})
        covered = {program.folder / path for path in (*(latest.uses or ()), *state.loaded.get(logged.name, ()))}
        for name, digest in program.version.used.items():
            if covered.isdisjoint((path := program.folder / name, *path.parents)):
                unknown[name] = digest.hex()
                is_changed |= _is_newer(path, latest.time)
    if is_changed:
        record = entrant.record()
        return BotChanged(logged.name, record.fingerprint, now(), record.uses, record.packages)
    return BotLoaded(logged.name, unknown) if unknown else None


def _latest(state: State, bot: BotRecord) -> BotChanged:
    """The version that last played, and since when."""
    if changes := [change for change in state.changes if change.name == bot.name]:
        last = changes[-1]
        return replace(last, uses=bot.uses) if last.uses is None else last
    entered = [ruling.time for ruling in state.rulings if ruling.bot and bot in ruling.bot.parts]
    return BotChanged(bot.name, bot.fingerprint, [state.run.started, *entered][-1], bot.uses, bot.packages)


def _is_newer(path: Path, logged_time: str) -> bool:
    try:
        # The log's times are cut to the second.
        since_ns = (datetime.fromisoformat(logged_time).timestamp() + 1) * 1e9
    except ValueError:
        return False
    return (stamp := stamp_of(path)) is not None and stamp.modified_ns > since_ns
