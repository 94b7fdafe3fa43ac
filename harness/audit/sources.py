"""Audits the deals of a run, or of a file of records."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from harness.audit.calls import AuditedDeal, CallIndex, DealLocation
from harness.audit.results import Json, audit_entrant
from harness.common.errors import InputError, nearest
from harness.formats.files import read_games
from harness.formats.game import Game
from harness.rules import Seat
from harness.runs.lines import HUMAN, DealRecord
from harness.runs.state import State

_AS_LOGGED = re.compile(r"N:(?:(?:[AKQJT2-9]*\.){3}[AKQJT2-9]*(?: |$)){4}")


def audit_run(state: State, deals: Iterable[DealRecord], only: str | None = None) -> list[Json]:
    """The audit of each entrant, or `only` of one, over those deals of the run. People are left out."""
    if state.run.compared:
        raise InputError(
            f"{state.log.folder} is a comparison. It keeps only the boards that were bid differently, which are not a "
            "fair sample of a bot's calls. Audit a match instead, or run `check`."
        )
    names = _chosen([name for name, bot in state.bots.items() if bot.spec != HUMAN], only, state.log.folder)
    book = CallIndex()
    # Under --play-only the auctions are given, so no entrant made a call.
    for deal in () if state.run.settings.play_only else deals:
        book.add(_of_run(deal, names))
    return [audit_entrant(book, name).json for name in names]


def audit_file(path: Path, only: str | None = None) -> list[Json]:
    """The audit of each player that the file names, or `only` of one. An unnamed player goes by its seat."""
    book = CallIndex()
    for game in read_games(path):
        if deal := _of_file(game):
            book.add(deal)
    if not book.totals:
        raise InputError(f"{path} has no record with both hands and an auction, so there is nothing to audit.")
    # Many programs save no alerts at all, and their players are not to blame for that.
    has_explanations = any(totals.explained for totals in book.totals.values())
    return [audit_entrant(book, name, has_explanations).json for name in _chosen(list(book.totals), only, path)]


def _chosen(names: list[str], only: str | None, source: Path) -> list[str]:
    if only is not None and only not in names:
        raise InputError(f"--bot: {source} has no bot named '{only}'. {nearest(only, names)}")
    return names if only is None else [only]


def _of_run(deal: DealRecord, names: Collection[str]) -> AuditedDeal:
    return AuditedDeal(
        place=DealLocation(deal.number, deal.room, deal.match, deal.unit, deal.index),
        dealer=deal.dealer,
        players=[name if name in names else None for name in deal.players],
        hands=_hands(deal),
        calls=deal.auction,
        explanations=deal.explanations,
        meanings=deal.meanings,
        imposed=[fault.action for fault in deal.faults],
    )


def _hands(deal: DealRecord) -> list[str]:
    """Cut from the log's own spelling, which is several times quicker than reading the cards."""
    return deal.deal[2:].split() if _AS_LOGGED.fullmatch(deal.deal) else list(map(str, deal.board.deal))


def _of_file(game: Game) -> AuditedDeal | None:
    dealer = game.first_caller or game.dealer
    hands = [str(hand) if len(hand) == 13 else "" for hand in game.hands or ()]
    if dealer is None or not any(hands) or any(problem.rule == "auction" for problem in game.problems):
        return None
    return AuditedDeal(
        place=DealLocation(game.board, game.room, line=game.line),
        dealer=dealer,
        players=[name.strip() or str(seat) for seat, name in zip(Seat, game.players, strict=True)],
        hands=hands,
        calls=game.calls,
        explanations=game.explanations,
    )
