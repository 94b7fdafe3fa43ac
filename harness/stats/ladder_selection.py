"""Chooses which boards of which runs count toward a ladder."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from harness.common.errors import InputError
from harness.common.text import plural
from harness.rules import Format
from harness.runs.lines import CLOSED, BotRecord, DealRecord
from harness.runs.log import LOG_NAME, Log
from harness.runs.state import State
from harness.runs.tally import Tally
from harness.stats.ladder_fit import Meetings
from harness.stats.ladder_versions import Version, Versions


class LadderMargins:
    """The margins that count toward one of the two ladders: with card play, or bidding only."""

    def __init__(self) -> None:
        self.versions = Versions()
        # For each match: home, away, and its boards' keys and margins.
        self._matches: list[tuple[Version, Version, list[int], Sequence[int]]] = []

    def add(self, home: Version, away: Version, boards: Iterable[int], margins: Sequence[int]) -> None:
        self._matches.append((home, away, list(boards), margins))

    def meetings(self, names: Mapping[Version, str]) -> tuple[Meetings, int]:
        """Each pair's margins, under these names, and the number of repeats.

        A board that two bots played more than once counts once, at its mean margin.
        """
        totals: defaultdict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        times: defaultdict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        for home_version, away_version, boards, margins in self._matches:
            home, away = names[home_version], names[away_version]
            # As when a bot has played its own latest commit.
            if home == away:
                continue
            pair, sign = ((home, away), 1) if home < away else ((away, home), -1)
            times[pair].update(boards)
            for board, margin in zip(boards, margins, strict=True):
                totals[pair][board] += sign * margin
        meetings = {
            pair: {board: totals[pair][board] / count for board, count in counts.items()}
            for pair, counts in sorted(times.items())
        }
        return meetings, sum(counts.total() - len(counts) for counts in times.values())


class BoardSelection:
    """Reads runs into the two ladders' margins, with `notes` on whatever does not count.

    `verify` is called for each run, and raises if it is not sound.
    """

    def __init__(self, paths: Sequence[Path], include_house: bool, verify: Callable[[Path], None]) -> None:
        self.with_play, self.bidding_only = LadderMargins(), LadderMargins()
        self._include_house = include_house
        # For each note, the runs that it applies to.
        self._notes: dict[str, list[Path]] = defaultdict(list)
        logs = [_open(path) for path in paths]
        for path in dict.fromkeys(map(_shown_path, logs)):
            verify(path)
        for log in self._distinct(logs):
            self._add_run(log)

    @property
    def notes(self) -> list[str]:
        return [f"{note}: {listed([str(run) for run in runs])}." for note, runs in self._notes.items()]

    def _note(self, log: Log, note: str) -> None:
        if _shown_path(log) not in self._notes[note]:
            self._notes[note].append(_shown_path(log))

    def _distinct(self, logs: list[Log]) -> Iterable[Log]:
        kept: dict[str, Log] = {}
        # Of a run's copies, the longest has got furthest.
        for log in sorted(logs, key=lambda log: -log.path.stat().st_size):
            if kept.setdefault(log.run.id, log) is not log:
                self._note(log, "A run given more than once counts once")
        return sorted(kept.values(), key=lambda log: (log.run.started, log.run.id))

    def _add_run(self, log: Log) -> None:
        run = log.run
        if run.is_one_table or any(CLOSED not in match.rooms for match in run.matches):
            self._note(log, "Tables from `play` never count")
        elif run.compared:
            self._note(log, "Runs of `compare` and `tune` are left out, as their logs lack the boards that tied")
        elif run.settings.play_only:
            self._note(log, "Runs of --play-only are left out")
        elif run.format is not Format.TEAMS:
            self._note(log, "Single deals and rubbers are left out, as they are not scored in IMPs")
        else:
            state = State.of(log.path)
            if state.rulings:
                self._note(log, "Matches that a ruling voided are left out, and penalties change no rating")
            for tally in state.counting:
                self._add_match(state, tally)

    def _add_match(self, state: State, tally: Tally) -> None:
        log = state.log
        home, away = (_first_entry(tally.bots, name) for name in (tally.pairing.home, tally.pairing.away))
        if _is_same(home, away):
            return self._note(log, "A bot's matches against itself are left out")
        if (home.house or away.house) and not self._include_house:
            return self._note(log, "Matches against house robots are practice, and count only with --include-house")
        if tally.end is None:
            self._note(log, "An unfinished run counts up to where it stopped")
        elif tally.end.forfeits:
            self._note(log, "A forfeited match counts up to the forfeit, without its penalty")
        # After a forfeit the referee may have played on in the bot's seats, which says nothing about the bot.
        if units := min([tally.units, *filter(None, tally.forfeited_at)]):
            results = self.bidding_only if log.run.settings.bidding_only else self.with_play
            boards = map(_board_key, log.deals_at(tally.places(unit)[0] for unit in range(1, units + 1)))
            home_version, away_version = (results.versions.of(bot, state, _shown_path(log)) for bot in (home, away))
            results.add(home_version, away_version, boards, tally.margins[:units])


def listed(items: Sequence[str], most: int = 5) -> str:
    """Such as "a, b and c". A long list ends with the number of others."""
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


def _shown_path(log: Log) -> Path:
    return log.folder if log.path.name == LOG_NAME else log.path


def _board_key(board: DealRecord) -> int:
    """A number that is the same for the same board, whether it came from a seed or a file, and whatever its number."""
    text = f"{board.dealer.value} {board.vulnerability.value} {board.deal}"
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


def _is_same(one: BotRecord, other: BotRecord) -> bool:
    # Not by fingerprint: two copies of a script may load different weights from their own folders.
    return _identity(one) == _identity(other)


def _identity(bot: BotRecord) -> object:
    # A published log has no specs.
    return bot.spec or bot.name, bot.folder, bot.options, {role: _identity(part) for role, part in bot.roles.items()}


def _first_entry(bots: Mapping[str, BotRecord], name: str) -> BotRecord:
    """The bot of that name, where `mybot-2` is `mybot` if that was merely entered twice."""
    first = bots.get(re.sub(r"-\d+$", "", name))
    return first if first is not None and _is_same(bots[name], first) else bots[name]
