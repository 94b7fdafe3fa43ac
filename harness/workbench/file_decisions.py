"""Chooses the decisions of a file that `replay` puts to a bot, and says why a record gives none."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from harness.common.errors import InputError, nearest
from harness.common.text import one_line
from harness.config.options import Options
from harness.formats.game import Game
from harness.referee.replay import Recording
from harness.rules import Call, Format, Seat, Side
from harness.runs.lines import CLOSED, OPEN
from harness.verify.positions import Positions, Record, UnusableRecord, positions_of, read_records, recording_of
from harness.workbench.findings import Deal, FileDeal
from harness.workbench.replayer import ReplayBatch

_MOST_WARNINGS = 10
# What --as may be where it is no name of the file.
_SEATS_BY_WORD = {word.casefold(): {seat} for seat in Seat for word in (seat.name, seat.value)} | {
    side.value.casefold(): {seat for seat in Seat if seat.side is side} for side in Side
}


@dataclass
class RecordSelection:
    """The records that have a decision to ask, grouped so that no process of the bot meets the same cards twice."""

    groups: dict[tuple[int, Format], list[Recording[Deal]]] = field(default_factory=dict)
    records: int = 0
    decisions: int = 0
    skipped: int = 0
    needs_solver: bool = False
    _times_met: Counter[int] = field(default_factory=Counter)

    def add(self, record: Record, positions: Positions, asked: list[int]) -> None:
        game, times_met = record.game, 0
        if len(positions.known) > 1:  # One hand alone has nothing to give away.
            cards = hash(frozenset(positions.board.deal))
            times_met = self._times_met[cards]
            self._times_met[cards] += 1
        deal = FileDeal(
            unit=record.ordinal,
            line=game.line,
            number=record.number,
            room=game.room or OPEN,
            positions=positions,
            is_whole_deal_known=game.deal is not None,
            format=record.format,
            seats=frozenset(filter(None, (positions.choosers[action] for action in asked))),
        )
        group = self.groups.setdefault((times_met, record.format), [])
        group.append(recording_of(record, positions, frozenset(asked), deal))
        has_cards = not isinstance(positions.moves[asked[-1]].choice, Call)
        self.needs_solver |= has_cards and deal.is_whole_deal_known
        self.records += 1
        self.decisions += len(asked)


def sitting_for(recordings: list[Recording[Deal]]) -> ReplayBatch:
    """Seats the bot wherever those records have a decision. It is told nothing of its opponents."""
    deals = [each.source for each in recordings if isinstance(each.source, FileDeal)]
    seats = frozenset[Seat]().union(*(deal.seats for deal in deals))
    return ReplayBatch({seat: () for seat in Seat if seat in seats}, deals[0].format, recordings)


def select(path: Path, player: str | None, options: Options, warn: Callable[[str], None]) -> RecordSelection:
    """Reads the whole file, so that bad input is refused before any bot starts."""
    selection, players = RecordSelection(), _Players(player)
    reasons: list[str] = []
    for record in read_records(path):
        game = record.game
        seats = players.seats_in(game)
        if not seats or options.board not in (None, record.number) or options.room not in (None, game.room):
            continue
        try:
            positions = positions_of(record)
            if asked := _asked(positions, seats, options):
                selection.add(record, positions, asked)
        except UnusableRecord as why:
            selection.skipped += 1
            if len(reasons) < _MOST_WARNINGS:
                reasons.append(one_line(f"{path}, line {game.line}: skipped board {record.number}: {why}."))
    players.refuse_unknown(path)
    if not selection.records:
        message = f"{path} has no decision to replay{_narrowed(player, options)}."
        raise InputError("\n".join([message, *reasons]))
    for reason in reasons:
        warn(reason)
    return selection


def _asked(positions: Positions, seats: set[Seat], options: Options) -> list[int]:
    """The numbers of the actions that the bot is asked for. Raises `UnusableRecord` if the record is at fault."""
    moves, choosers = positions.moves, positions.choosers
    actions = [action for action, seat in enumerate(choosers) if seat]
    if options.bidding_only:
        actions = [action for action in actions if isinstance(moves[action].choice, Call)]
    if not actions:
        raise UnusableRecord("it has no calls" if options.bidding_only else "it has no calls or cards")
    if options.last:
        if positions.is_cut and not options.bidding_only:
            raise UnusableRecord("its last action comes after one that is unknown or illegal")
        actions = actions[-1:]
    actions = [action for action in actions if choosers[action] in seats and options.action in (None, action)]
    asked = [action for action in actions if action in positions.visible]
    if actions and not asked:
        seat = choosers[actions[-1]]
        raise UnusableRecord(f"{'dummy' if seat in positions.known else seat}'s cards are unknown")
    return asked


def _narrowed(player: str | None, options: Options) -> str:
    given = {"as": player, "board": options.board, "room": options.room, "action": options.action}
    flags = [f"--{name} {value}" for name, value in given.items() if value is not None] + ["--last"] * options.last
    return f" with {' '.join(flags)}" if flags else ""


class _Players:
    """Finds the seats of the player or team that --as names, in any letter case."""

    def __init__(self, wanted: str | None) -> None:
        self._wanted = wanted
        self._names: dict[str, None] = {}
        self._is_found = wanted is None
        # The home team of each pair of teams in a stage, as its open room has it.
        self._open_homes: dict[tuple[str, frozenset[str]], str] = {}

    def seats_in(self, game: Game) -> set[Seat]:
        if self._wanted is None:
            return set(Seat)
        wanted = self._wanted.strip().casefold()
        self._names.update(dict.fromkeys(filter(None, [*game.players, *game.teams])))
        seats = {seat for seat, name in zip(Seat, game.players, strict=True) if name and name.casefold() == wanted}
        teams = {side: name for side, name in zip(Side, self._teams_by_side(game), strict=True) if name}
        seats = seats or {seat for seat in Seat if seat.side in teams and teams[seat.side].casefold() == wanted}
        seats = seats or _SEATS_BY_WORD.get(wanted, set())
        self._is_found |= bool(seats)
        return seats

    def _teams_by_side(self, game: Game) -> tuple[str, str]:
        """North-South's team and East-West's. The home team sits North-South in the open room."""
        home, away = game.teams
        match = game.stage, frozenset(game.teams)
        if game.room != CLOSED:
            self._open_homes[match] = home
            return home, away
        # Some programs call each room's own North-South the home team.
        return (home, away) if self._open_homes.get(match) == away else (away, home)

    def refuse_unknown(self, path: Path) -> None:
        if not self._is_found:
            names = list(self._names)
            advice = nearest(str(self._wanted), names) if names else "It has no names: give a seat, such as South."
            raise InputError(f"--as {self._wanted}: {path} has no player or team of that name. {advice:.1000}")
