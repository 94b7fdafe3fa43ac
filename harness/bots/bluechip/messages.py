"""The lines that a client is sent as a deal goes on. They all come from the seat's own view."""

from dataclasses import dataclass

from harness.bots.bluechip import lines
from harness.bots.bluechip.lines import Ready
from harness.rules import Call, Card, Seat
from harness.sdk import Update, View


@dataclass(frozen=True, slots=True)
class Message:
    """A line for the client. `answers` is the request that it must wait for, if there is one."""

    line: str
    answers: Ready | None = None


def latest(view: View) -> tuple[Seat, Call | Card]:
    """The last action, and the hand that made it."""
    if view.played:
        return list(view.trick or view.tricks[-1])[-1]
    return list(view.auction)[-1]


def chooser(view: View, hand: Seat) -> Seat:
    """Who decides for that hand: once the play is on, declarer does for dummy."""
    return hand.partner if view.played and view.contract and hand is view.contract.dummy else hand


def on_turn(view: View) -> Seat:
    return view.trick.leader.after(len(view.trick)) if view.contract else view.auction.turn


def is_asked_next(update: Update) -> bool:
    return update.score_north_south is None and chooser(update, on_turn(update)) is update.seat


def messages_for(update: Update, alerts: bool, is_asked: bool) -> list[Message]:
    """The lines for a deal's start, or for its latest action."""
    seat, contract = update.seat, update.contract
    if update.action_number == 0:
        return [
            Message(lines.START_OF_BOARD),
            Message(lines.board(update.board, update.auction.dealer, update.vulnerability), Ready("deal")),
            Message(lines.cards(seat, update.hand), Ready("cards")),
        ]
    found = []
    hand, choice = latest(update)
    if chooser(update, hand) is not seat:
        if isinstance(choice, Card):
            found.append(Message(lines.plays(hand, choice), Ready("card", hand)))
        else:
            explanation = update.explanations.get(update.action_number - 1, "") if alerts else ""
            found.append(Message(lines.calls(hand, choice, explanation), Ready("bid", hand)))
    if contract and len(update.played) == 1 and seat is not contract.dummy:
        found.append(Message(lines.cards("Dummy", update.dummy), Ready("dummy")))
    if contract and not update.trick and is_asked:
        found.append(Message(lines.to_lead(seat if on_turn(update) is seat else "Dummy")))
    return found
