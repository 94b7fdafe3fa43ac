"""What a page shows, in the terms of table.js. While a deal lasts it is made from the seat's own view alone."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from harness.rules import Hand, Seat, Trick
from harness.runs.lines import DealRecord
from harness.sdk import Meaning, Update, View
from harness.web.live.french import explanation_in_both

Json = dict[str, Any]

# In beats; a person's pace is the seconds in one.
_ACTION = 1.0
_TRICK = 1.6
_LEAD = 0.6
_CLAIMED = 0.25


@dataclass(frozen=True, slots=True, kw_only=True)
class Scene:
    """One picture of the table.

    `beats` is how long the scene before it stays. `late` is what the referee has just chosen for the person.
    """

    position: Json
    score: Json
    beats: float = 0.0
    late: str | None = None
    result: Json | None = None


def acting(view: View) -> Seat:
    """The hand that is next to call or play."""
    return view.auction.turn if view.contract is None else view.trick.leader.after(len(view.trick))


def chooses_for(view: View, hand: Seat) -> bool:
    is_dummy = view.contract is not None and hand is view.contract.dummy
    return view.seat is (hand.partner if is_dummy else hand)


def scenes_of(update: Update, score: Json, meanings: list[Json]) -> list[Scene]:
    """The table after the latest action; and if that ends a trick, the table again with the trick gathered."""
    position = _position(update, meanings)
    if not update.action_number:
        return [Scene(position=position, score=score)]
    if update.played:
        seat, card = list(update.trick or update.tricks[-1])[-1]
        latest, is_own = str(card), chooses_for(update, seat)
    else:
        seat, call = list(update.auction)[-1]
        latest, is_own = str(call), seat is update.seat
    position["latest"] = {"seat": seat.value, "choice": latest}
    beats = 0.0 if is_own else _TRICK if len(update.played) == 1 else _LEAD if len(update.trick) == 1 else _ACTION
    scene = Scene(position=position, score=score, beats=beats, late=latest if update.fault else None)
    if not update.played or update.trick:
        return [scene]
    *earlier, trick = update.tricks
    lying = position | {
        "turn": None,
        "trick": trick_json(trick),
        "lastTrick": trick_json(earlier[-1]) if earlier else None,
    }
    gathered = [Scene(position=position, score=score, beats=_TRICK)] if len(update.played) < 52 else []
    return [replace(scene, position=lying), *gathered]


def after_claim(scene: Scene, claimant: Seat) -> Scene:
    """The scene as it is shown once a claim is accepted: quickly, since nobody has anything to think about."""
    return replace(scene, position=scene.position | {"claimant": claimant.value}, beats=_CLAIMED)


def final_scene(before: Scene, deal: DealRecord, score: Json, result: Json) -> Scene:
    """All four hands, and partner's explanations, once the deal is in the log."""
    hands = dict(zip(Seat, deal.board.deal, strict=True))
    position = before.position | {
        "hands": {seat.value: as_texts(hand) for seat, hand in hands.items()},
        "points": {seat.value: hand.high_card_points for seat, hand in hands.items()},
        "auction": [
            each | {"explanation": _explained(deal.explanations.get(place), deal.meanings.get(place))}
            for place, each in enumerate(before.position["auction"])
        ],
        "trick": None,
        "lastTrick": before.position.get("trick"),
    }
    if deal.contract is not None and deal.tricks is not None:
        side = deal.contract.declarer.side
        position["tricks"] = {side.value: deal.tricks, side.opponents.value: 13 - deal.tricks}
    return Scene(position=position, score=score, beats=_TRICK, result=result)


def as_texts(choices: Iterable[object]) -> list[str]:
    return [str(choice) for choice in choices]


def _explained(explanation: str | None, meaning: Meaning | None = None) -> Json | None:
    return explanation_in_both(explanation, meaning) if explanation else None


def _position(view: Update, meanings: list[Json]) -> Json:
    contract, explanations, promised = view.contract, view.explanations, view.meanings
    gone = {seat: [card for trick in (*view.tricks, view.trick) for by, card in trick if by is seat] for seat in Seat}
    faced = {view.seat: view.hand}
    if contract is not None and view.played:
        faced[contract.dummy] = view.dummy
    position: Json = {
        "board": view.board,
        "dealer": view.auction.dealer.value,
        "vulnerability": view.vulnerability.value,
        "hands": {seat.value: as_texts(faced[seat]) if seat in faced else 13 - len(gone[seat]) for seat in Seat},
        "points": {seat.value: Hand([*hand, *gone[seat]]).high_card_points for seat, hand in faced.items()},
        "auction": [
            {
                "call": str(call),
                "explanation": _explained(explanations.get(place), promised.get(place)),
                "meaning": meanings[place],
            }
            for place, call in enumerate(view.auction.calls)
        ],
        "turn": acting(view).value if view.score_north_south is None else None,
    }
    if contract is None:
        return position | {"contract": "Pass" if view.auction.is_over else None}
    side = contract.declarer.side
    return position | {
        "contract": str(contract),
        "declarer": contract.declarer.value,
        "trick": trick_json(view.trick),
        "lastTrick": trick_json(view.last_trick) if view.last_trick else None,
        "tricks": {side.value: view.declarer_tricks, side.opponents.value: view.defender_tricks},
    }


def trick_json(trick: Trick) -> Json:
    winner = trick.winner if len(trick) == 4 else None
    cards = [{"seat": seat.value, "card": str(card)} for seat, card in trick]
    return {"cards": cards, "winner": winner and winner.value}
