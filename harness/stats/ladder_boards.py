"""Which boards of which runs count toward a ladder."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from harness.common.errors import InputError
from harness.common.text import plural
from harness.rules import Format
from harness.runs.lines import CLOSED, BotRecord, DealRecord, Pairing
from harness.runs.log import LOG_NAME, Log
from harness.runs.state import State


class Boards:
    """The results of one kind of run: with card play, or bidding only."""

    def __init__(self) -> None:
        # For each name, the first run in which each of its versions played.
        self.versions: dict[str, dict[str, Path]] = defaultdict(dict)
        self.repeats = 0
        self._totals: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        self._times: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)

    def add(self, home: str, away: str, boards: Iterable[int], margins: Iterable[int]) -> None:
        pair, sign = ((home, away), 1) if home < away else ((away, home), -1)
        totals, times = self._totals[pair], self._times[pair]
        for board, margin in zip(boards, margins, strict=True):
            self.repeats += board in times
            totals[board] += sign * margin
            times[board] += 1

    def meetings(self) -> dict[tuple[str, str], dict[int, float]]:
        """A board that two bots played more than once counts once, at its mean margin."""
        return {
            pair: {board: self._totals[pair][board] / count for board, count in times.items()}
            for pair, times in sorted(self._times.items())
        }


class Selection:
    """The boards that count, and `notes` on whatever does not."""

    def __init__(self, paths: Sequence[Path], include_house: bool) -> None:
        self.played, self.bid = Boards(), Boards()
        self._include_house = include_house
        # For each reason, the runs that it touches.
        self._remarks: dict[str, list[Path]] = defaultdict(list)
        for log in self._distinct([_open(path) for path in paths]):
            self._add(log)

    @property
    def notes(self) -> list[str]:
        return [f"{remark}: {listed([str(run) for run in runs])}." for remark, runs in self._remarks.items()]

    def _remark(self, log: Log, remark: str) -> None:
        if _place(log) not in self._remarks[remark]:
            self._remarks[remark].append(_place(log))

    def _distinct(self, logs: list[Log]) -> Iterable[Log]:
        kept: dict[str, Log] = {}
        # Of a run's copies, the longest has got furthest.
        for log in sorted(logs, key=lambda log: -log.path.stat().st_size):
            if kept.setdefault(log.run.id, log) is not log:
                self._remark(log, "A run given more than once counts once")
        return sorted(kept.values(), key=lambda log: (log.run.started, log.run.id))

    def _add(self, log: Log) -> None:
        run = log.run
        if run.is_one_table or any(CLOSED not in match.rooms for match in run.matches):
            self._remark(log, "Tables from `play` never count")
        elif run.settings.play_only:
            self._remark(log, "Runs of --play-only are left out")
        elif run.format is not Format.TEAMS:
            self._remark(log, "Single deals and rubbers are left out, as they are not scored in IMPs")
        else:
            state = State.of(log.path)
            bots = _without_twins(state.bots)
            if state.rulings:
                self._remark(log, "Matches that a ruling voided are left out, and penalties change no rating")
            self._read(state, [each.pairing for each in state.counting if self._counts(log, each.pairing, bots)], bots)

    def _counts(self, log: Log, match: Pairing, bots: dict[str, BotRecord]) -> bool:
        home, away = bots[match.home], bots[match.away]
        if _is_same(home, away):
            self._remark(log, "A bot's matches against itself are left out")
            return False
        if (home.house or away.house) and not self._include_house:
            self._remark(log, "Matches against house robots are practice, and count only with --include-house")
            return False
        return True

    def _read(self, state: State, matches: list[Pairing], bots: dict[str, BotRecord]) -> None:
        log = state.log
        boards = self.bid if log.run.settings.bidding_only else self.played
        for match in matches:
            tally, home, away = state.tallies[match.number - 1], bots[match.home], bots[match.away]
            if tally.end is None:
                self._remark(log, "An unfinished run counts as far as it has got")
            elif tally.end.forfeits:
                self._remark(log, "A forfeited match counts for the boards that were played, without its penalty")
            if tally.units:
                played = map(_key, state.log.deals_at(tally.places(unit)[0] for unit in range(1, tally.units + 1)))
                boards.add(home.name, away.name, played, tally.margins)
                for bot in (home, away):
                    later = [change.fingerprint for change in state.changes if change.name == bot.name]
                    for fingerprint in (bot.fingerprint, *later):
                        version = json.dumps(
                            [fingerprint, [(part.fingerprint, part.options) for part in bot.parts][1:], bot.options],
                            sort_keys=True,
                        )
                        boards.versions[bot.name].setdefault(version, _place(log))


def listed(items: Sequence[str], most: int = 5) -> str:
    if len(items) > most + 1:
        items = [*items[:most], plural(len(items) - most, "other")]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _open(path: Path) -> Log:
    try:
        return Log(path)
    except InputError:
        if any(path.glob(f"*/{LOG_NAME}")):
            raise InputError(f"{path} is not a run, but it holds some. Give them as {path / '*'}") from None
        raise


def _place(log: Log) -> Path:
    return log.folder if log.path.name == LOG_NAME else log.path


def _key(board: DealRecord) -> int:
    """The same for the same board, whether it came from a seed or a file, and whatever its number."""
    text = f"{board.dealer.value} {board.vulnerability.value} {board.deal}"
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def _is_same(one: BotRecord, other: BotRecord) -> bool:
    # Not by fingerprint: two copies of a script may load different weights from their own folders.
    return _identity(one) == _identity(other)


def _identity(bot: BotRecord) -> object:
    # A published log has no specs.
    return bot.spec or bot.name, bot.folder, bot.options, {role: _identity(part) for role, part in bot.roles.items()}


def _without_twins(bots: dict[str, BotRecord]) -> dict[str, BotRecord]:
    """The run's bots by name, where `mybot-2` is `mybot` if that was merely entered twice."""
    named = dict(bots)
    for bot in bots.values():
        twin = named.get(re.sub(r"-\d+$", "", bot.name))
        if twin is not None and _is_same(bot, twin):
            named[bot.name] = twin
    return named
