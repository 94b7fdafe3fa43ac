"""Verifies a file of deals, and adds up its two-room matches."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from sys import intern
from typing import Any

from harness.common.errors import InputError
from harness.common.text import plural
from harness.formats.files import WHAT_IS_READ, read_games
from harness.formats.game import Game, Problem
from harness.rules import imps
from harness.runs.lines import CLOSED, OPEN
from harness.verify.game import Verdict, verify_game
from harness.verify.remarks import add_remarks

_NOT_IMPS = ("mp", "matchpoint", "bam", "rubber", "chicago", "totalpoints")
_MOST_EARLY = 1000


@dataclass(slots=True)
class _Match:
    home: str
    away: str
    boards: int = 0
    home_imps: int = 0
    away_imps: int = 0


class FileVerifier:
    """The verifier of a file. Iterating gives a verdict on each record, and after that the matches are known."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._matches: dict[tuple[str, str, str], _Match] = {}
        # The score and the North-South pair of each table that waits for its other room.
        self._waiting: dict[int, tuple[int, str]] = {}

    def __iter__(self) -> Iterator[Verdict]:
        # What is found before the first deal waits for it, since a file with none is refused.
        early: list[Verdict] | None = []
        other_scores: dict[str, int] = {}
        for game in read_games(self.path):
            verdict = verify_game(game)
            add_remarks(game, verdict)
            other_scores = game.other_scores | other_scores
            if game.deal and verdict.score_ns is not None and not game.scoring.startswith(_NOT_IMPS):
                self._score_against_other_room(game, verdict.score_ns)
            if early is not None and (game.hands is not None or game.calls or len(early) == _MOST_EARLY):
                yield from early
                early = None
            if game.hands is not None or game.calls or verdict.problems or verdict.remarks:
                if early is None:
                    yield verdict
                else:
                    early.append(verdict)
        if early is not None:
            causes = (
                f" Line {line}: {text}." for each in early for line, rule, text in each.problems if rule == "syntax"
            )
            why = f"{WHAT_IS_READ}.{next(causes, '')}"
            raise InputError(f"{self.path} is not a run's log, and has no deal to verify: {why}")
        if other_scores:
            line = min(other_scores.values())
            message = f"the file's {', '.join(sorted(other_scores))} tags were not checked"
            yield Verdict(line, remarks=[Problem(line, "unchecked", message)])

    def _score_against_other_room(self, game: Game, score: int) -> None:
        room, teams = game.room, game.teams
        if room is None:
            if not all(teams) or teams[0] == teams[1]:
                return
            # With no rooms named, the two tables name each other: each has its own North-South as the home team.
            room, teams = (OPEN, teams) if teams[0] < teams[1] else (CLOSED, (teams[1], teams[0]))
        board = game.stage, frozenset(teams), game.board, game.deal
        north, _, south, _ = game.players
        pair = north if north == south else " & ".join(filter(None, (north, south)))
        other = self._waiting.pop(hash((board, room != OPEN)), None)
        if other is None:
            self._waiting[hash((board, room == OPEN))] = score, intern(teams[room != OPEN] or pair)
            return
        here = score, teams[room != OPEN] or pair
        (open_score, home), (closed_score, away) = (here, other) if room == OPEN else (other, here)
        if home == away and all(teams):  # Each room has called its own North-South the home team.
            away = teams[teams[0] == home]
        home, away = home or "Home", away or "Away"
        match = self._matches.get((game.stage, away, home))
        swing = imps(open_score - closed_score) * (-1 if match and home != away else 1)
        match = match or self._matches.setdefault((game.stage, home, away), _Match(home, away))
        match.boards += 1
        match.home_imps += max(0, swing)
        match.away_imps += max(0, -swing)

    def summary(self) -> list[str]:
        return [
            f"{match.home} v {match.away}: {match.home_imps}-{match.away_imps} IMPs "
            f"over {plural(match.boards, 'board')}"
            for match in self._matches.values()
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "matches": [
                {
                    "home": match.home,
                    "away": match.away,
                    "units": match.boards,
                    "imps": [match.home_imps, match.away_imps],
                    "margin": match.home_imps - match.away_imps,
                }
                for match in self._matches.values()
            ]
        }
