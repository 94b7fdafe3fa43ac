"""Reads OpenSpiel's bridge trajectories: for each deal, a line with the numbers of its actions."""

import re
from collections.abc import Iterable, Iterator

from harness.formats.game import Game, quoted
from harness.rules import Call, Card, Hand, Rank, Seat, Suit, Vulnerability

TRAJECTORY = re.compile(r"^[ \t\[]*+(?:\d\d?[ \t,]++){51}\d", re.MULTILINE)
_CARDS = [Card(suit, rank) for rank in sorted(Rank) for suit in (Suit.CLUBS, Suit.DIAMONDS, Suit.HEARTS, Suit.SPADES)]
_BIDS = [Call.parse(f"{level}{strain}") for level in range(1, 8) for strain in ("C", "D", "H", "S", "NT")]
_NUMBERED: list[Call | Card] = [*_CARDS, Call.PASS, Call.DOUBLE, Call.REDOUBLE, *_BIDS]
_ACTIONS = {str(number): action for number, action in enumerate(_NUMBERED)}


def read_trajectories(lines: Iterable[str]) -> Iterator[Game]:
    for number, line in enumerate(lines, 1):
        words = line.strip(" \t[],").replace(",", " ").split()
        if words and words[0][0].isdecimal():
            yield _game(number, words)


def _game(line: int, words: list[str]) -> Game:
    game = Game(line, dealer=Seat.NORTH, vulnerability=Vulnerability.NONE, first_caller=Seat.NORTH)
    dealt = [card for word in words[:52] if isinstance(card := _ACTIONS.get(word), Card)]
    if len(set(dealt)) < 52:
        game.refuse_deal("the line does not begin with the 52 cards, numbered 0 to 51")
        return game
    game.set_hands([Hand(dealt[seat::4]) for seat in range(4)], infer=False)
    for word in words[52:]:
        action = _ACTIONS.get(word)
        if isinstance(action, Card):
            game.cards.append(action)
            game.card_lines.append(line)
        elif action and not game.cards:
            game.calls.append(action)
            game.call_lines.append(line)
        else:
            part, wanted = ("play", "a card, 0 to 51") if game.cards else ("auction", "a call, 52 to 89")
            game.add_problem(part, f"{quoted(word)} is not the number of {wanted}")
            break
    return game
