"""EPBot bids, and the house robot `intermediate` plays the cards."""

from dataclasses import replace
from pathlib import Path

from epbot import LIBRARY_NAME, MOST_CALLS, EPBot, read_card

from harness.rules import Call
from harness.sdk import Action, Turn, serve
from reference_bots import Intermediate

FOLDER = Path(__file__).parent


class MyBot(Intermediate):
    def start(self) -> None:
        library, card = FOLDER / LIBRARY_NAME, FOLDER / self.seating.options["card"]
        for path in (library, card):
            if not path.is_file():
                raise FileNotFoundError(f"copy {path.name} into the bot's folder; its README.md says where to get it")
        self._epbot = EPBot(library, read_card(card))

    def call(self, turn: Turn) -> Call | Action:
        if len(turn.auction) >= MOST_CALLS:
            return Call.PASS
        side = turn.auction.dealer.side
        call, name, meaning = self._epbot.decide(
            turn.hand, turn.auction.calls, side in turn.vulnerability, side.opponents in turn.vulnerability
        )
        ranges = str(replace(meaning, artificial=False, forcing=False))
        return Action(call, ": ".join(filter(None, (name, ranges))), meaning=meaning)


if __name__ == "__main__":
    serve(MyBot)
