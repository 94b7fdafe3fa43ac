"""A position as a bridge diagram in plain text. It shows only what the bot could see."""

from itertools import zip_longest

from harness.check.positions import Position
from harness.common.text import one_line
from harness.rules import Hand, Play, Seat, Side, Vulnerability
from harness.rules.cards import SPADES_FIRST

_COLUMNS = (Seat.WEST, Seat.NORTH, Seat.EAST, Seat.SOUTH)
_WIDTH = 20
_MOST_ROUNDS = 6
_VULNERABLE = {
    Vulnerability.NONE: "Nobody",
    Vulnerability.NORTH_SOUTH: "North-South",
    Vulnerability.EAST_WEST: "East-West",
    Vulnerability.BOTH: "Both sides",
}


def diagram(position: Position) -> str:
    board, play = position.board, position.play
    lines = [f"Board {board.number}. {board.dealer} deals. {_VULNERABLE[board.vulnerability]} vulnerable."]
    if rubber := position.rubber:
        lines += [f"{side}: games {rubber[side].games}, part-score {rubber[side].part_score}." for side in Side]
    if play:
        won = f"Declarer has won {play.declarer_tricks}, the defenders {play.defender_tricks}."
        lines.append(f"{play.contract.symbol} by {play.contract.declarer}, trick {len(play.tricks) + 1}. {won}")
    lines += ["", *_compass(position, play), "", *_auction(position)]
    return "\n".join(line.rstrip() for line in lines)


def legal(position: Position) -> str:
    """The legal calls or cards in the position, as text."""
    if play := position.play:
        return " ".join(card.symbol for card in reversed(play.legal_cards))
    calls = position.auction.legal_calls
    bids = [call.symbol for call in calls if call.is_bid]
    others = [call.symbol for call in calls if not call.is_bid]
    return ", ".join(others + (bids if len(bids) < 4 else [f"any bid from {bids[0]} to {bids[-1]}"]))


def _compass(position: Position, play: Play | None) -> list[str]:
    seat = position.chooser
    if play is None:
        return _hand(f"{seat} (the bot)", position.board.deal[seat])
    blocks = {each: [str(each)] for each in Seat}
    blocks[seat] = _hand(f"{seat} (the bot)", play.hand(seat))
    if position.cards:
        blocks[play.contract.dummy] = _hand(f"{play.contract.dummy} (dummy)", play.hand(play.contract.dummy))
    cards = {each: card.symbol for each, card in play.trick} | {play.turn: "?"}
    north, east, south, west = (cards.get(each, "") for each in Seat)
    trick = ["┌──────────┐", f"│{north:^10}│", f"│ {west:<4}{east:>4} │", f"│{south:^10}│", "└──────────┘"]
    middle = zip_longest(*(_centred(each) for each in (blocks[Seat.WEST], trick, blocks[Seat.EAST])), fillvalue="")
    return [
        *(" " * _WIDTH + line for line in blocks[Seat.NORTH]),
        *(f"{left:<{_WIDTH}}{centre:<16}{right}" for left, centre, right in middle),
        *(" " * _WIDTH + line for line in blocks[Seat.SOUTH]),
    ]


def _centred(lines: list[str]) -> list[str]:
    return [""] * ((5 - len(lines)) // 2) + lines


def _hand(title: str, hand: Hand) -> list[str]:
    holdings = ("".join(str(card.rank) for card in reversed(hand[suit])) or "—" for suit in SPADES_FIRST)
    return [title, *(f"{suit.symbol} {holding}" for suit, holding in zip(SPADES_FIRST, holdings, strict=True))]


def _auction(position: Position) -> list[str]:
    auction, side = position.auction, position.chooser.side
    told = {
        place: text for place, text in position.explanations.items() if auction.dealer.after(place).side is not side
    }
    cells = [""] * _COLUMNS.index(auction.dealer)
    cells += [call.symbol + "*" * (place in told) for place, call in enumerate(auction.calls)]
    cells += [] if auction.is_over else ["?"]
    rounds = ["".join(f"{cell:<7}" for cell in cells[start : start + 4]) for start in range(0, len(cells), 4)]
    if len(rounds) > _MOST_ROUNDS:
        rounds = [f"({len(rounds) - _MOST_ROUNDS + 1} earlier rounds)", *rounds[1 - _MOST_ROUNDS :]]
    notes = [f"* {auction.calls[place].symbol}: {one_line(text)}" for place, text in told.items()]
    return ["".join(f"{seat!s:<7}" for seat in _COLUMNS), *rounds, *notes]
