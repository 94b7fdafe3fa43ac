"""Replays a record's calls and cards through the rules, and carries on past an illegal one where it can."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from harness.formats.game import NO_CARDS, Game, Problem
from harness.rules import Auction, Card, Contract, IllegalCall, Play, Seat, Trick
from harness.rules.calls import PASS
from harness.rules.play import packed_of

_LONGEST_AUCTION = 319


def replay_auction(game: Game, problems: list[Problem]) -> Auction | None:
    """The auction, if it is legal and has ended."""
    auction = Auction(game.first_caller or Seat.NORTH)
    is_legal = True
    for place, call in enumerate(game.calls[: _LONGEST_AUCTION + 1]):
        try:
            auction.add(call)
        except IllegalCall as error:
            if auction.is_over and not is_legal:  # It may be our stand-in for the illegal call that ended it.
                break
            is_legal = False
            who = auction.turn if game.first_caller else "a player"
            problems.append(Problem(game.call_lines[place], error.rule, f"call {place + 1}: {who} {error}"))
            if call.is_bid and not auction.is_over:
                auction = Auction(auction.turn, [call])
            elif not auction.is_over:
                auction.add(PASS)
            if auction.is_over:
                break
    return auction if is_legal and auction.is_over else None


@dataclass(slots=True)
class PlayedCards:
    """The cards in the order played, as far as that is known, and the tricks that declarer won and lost with them."""

    cards: Sequence[Card] = field(default_factory=list)
    won: int = 0
    lost: int = 0
    # The place of the first recorded card in a trick whose leader is unknown.
    lost_track: int | None = None


def replay_play(game: Game, contract: Contract, problems: list[Problem]) -> PlayedCards:
    if game.deal and len(game.cards) > 0:
        play = Play(game.deal, contract)
        if _play_known_cards(game, play) and len(cards := play.cards) == len(game.cards) - game.cards.count(None):
            return PlayedCards(cards, play.declarer_tricks, play.defender_tricks)
    return _IrregularPlay(game, contract, problems).run()


def _play_known_cards(game: Game, play: Play) -> bool:
    """Plays up to the first unknown card, and says whether all before it were legal."""
    cards, first, add = game.cards, game.first_column, packed_of(play).add
    for start in range(0, len(cards), 4):
        row = cards[start : start + 4]
        if first:
            row += [None] * (4 - len(row))
            lead = (play.turn.index - first.index) % 4
            row = row[lead:] + row[:lead]
        for card in row:
            if card is None:
                return True
            if not add(card.index + 1):
                return False
    return True


class _IrregularPlay:
    """Checks a play that has an illegal card, an unknown card or an unknown hand, none of which `Play` accepts."""

    def __init__(self, game: Game, contract: Contract, problems: list[Problem]) -> None:
        self.game, self.contract, self.problems = game, contract, problems
        self.dealt = dict(zip(Seat, game.hands or (NO_CARDS,) * 4, strict=True))
        self.played: set[Card] = set()
        # Once a card of theirs is unknown or wrong, nobody can say that these could have followed suit.
        self.uncertain_seats: set[Seat] = set()

    def run(self) -> PlayedCards:
        game, played, order = self.game, PlayedCards(), list[Card]()
        leader: Seat | None = self.contract.declarer.left
        for start in range(0, min(52, len(game.cards)), 4):
            first = game.first_column or leader
            if leader is None and played.lost_track is None:
                played.lost_track = next((at for at, card in enumerate(game.cards[start:52], start) if card), None)
            if first is None:
                break
            cards: list[Card] = []
            is_sound = leader is not None
            for seat in ((leader or first).after(step) for step in range(4)):
                place = start + (seat.index - first.index) % 4
                card = game.cards[place] if place < len(game.cards) else None
                if card and self._is_held(place, seat, card):
                    self._check_suit(place, seat, card, cards[0] if cards else None)
                    cards += [card] if is_sound else []
                else:
                    self.uncertain_seats.add(seat)
                    is_sound = False
            order += cards
            leader = Trick(leader, tuple(cards), self.contract.trump).winner if leader and is_sound else None
            if leader:
                played.won += leader.side is self.contract.declarer.side
                played.lost += leader.side is not self.contract.declarer.side
        for place, card in enumerate(game.cards[52:], 52):
            if card:
                self._report(place, "play-over", f"{card.symbol} is played after the last trick")
                break
        played.cards = order
        return played

    def _is_held(self, place: int, seat: Seat, card: Card) -> bool:
        holder = next((each for each, hand in self.dealt.items() if card in hand), None)
        if card in self.played:
            why = "which has already been played"
        elif holder is seat or (holder is None and not self.dealt[seat]):
            self.played.add(card)
            return True
        else:
            why = f"which is {holder}'s card" if holder else "which it does not hold"
        self._report(place, "card-not-held", f"{seat} played {card.symbol}, {why}")
        return False

    def _check_suit(self, place: int, seat: Seat, card: Card, led: Card | None) -> None:
        if led and card.suit is not led.suit and seat not in self.uncertain_seats:
            held = [each.symbol for each in self.dealt[seat] if each.suit is led.suit and each not in self.played]
            if held:
                position = f"{led.suit} were led and it holds {' '.join(reversed(held))}"
                self._report(place, "revoke", f"{seat} played {card.symbol}, but {position}")

    def _report(self, place: int, rule: str, message: str) -> None:
        self.problems.append(Problem(self.game.card_lines[place], rule, f"trick {place // 4 + 1}: {message}"))
