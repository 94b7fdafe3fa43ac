"""The robots answer legally in positions that they would never have reached themselves."""

import hashlib
from random import Random

import pytest

from harness.rules import Auction, Call, Card, Deal, Hand, Play, Rank, Rubber, RubberSide, Seat, Suit
from harness.sdk import Action, Turn
from reference_bots.beginner import Beginner
from reference_bots.expert import Expert
from reference_bots.intermediate import Intermediate
from reference_bots.master import Master


class Hasty(Expert):
    samples = 1


class HastyMaster(Master):
    samples = 1


def wild_deal(random):
    """Ordinary deals, and freaks from a pack that is barely shuffled."""
    mixing = random.choice([8, 30, 1000, 1000])
    pack = sorted(
        (Card(suit, rank) for suit in Suit for rank in Rank), key=lambda card: card.index + mixing * random.random()
    )
    hands = [Hand(pack[start : start + 13]) for start in range(0, 52, 13)]
    random.shuffle(hands)
    return Deal(*hands)


def play_wildly(bot, seed):
    """The bot is asked at every turn, and overruled at some. Gives all that it chose and said."""
    random, said = Random(seed), []

    def choice(answer):
        action = answer if isinstance(answer, Action) else Action(answer)
        said.append(f"{action.choice}|{action.explanation}|{action.note}")
        return action.choice

    deal, auction = wild_deal(random), Auction(random.choice(list(Seat)))
    sides = [RubberSide(random.randrange(2), random.choice([0, 20, 40, 60, 90])) for _ in range(2)]
    table = {"dealer": auction.dealer, "rubber": random.choice([None, Rubber(*sides)]), "seed": seed}
    while not auction.is_over:
        call = choice(bot.call(Turn.parse(str(deal[auction.turn]), str(auction), **table)))
        assert call in auction.legal_calls
        auction.add(
            random.choice(auction.legal_calls[: random.choice([2, 6, 6, 38])]) if random.random() < 0.3 else call
        )
    if (contract := auction.contract) is not None:
        play = Play(deal, contract)
        while not play.is_over:
            hand = deal[contract.declarer if play.turn is contract.dummy else play.turn]
            played = " ".join(map(str, play.cards))
            card = choice(
                bot.play(Turn.parse(str(hand), str(auction), dummy=str(deal[contract.dummy]), played=played, **table))
            )
            assert card in play.legal_cards
            play.add(random.choice(play.legal_cards) if random.random() < 0.3 else card)
    return "\n".join(said)


@pytest.mark.parametrize(
    ("bot", "deals", "released"),
    [
        (Beginner, 20, "90e119b79d36181a"),
        (Intermediate, 15, "7378f1f69e2c7474"),
        (Hasty, 2, "980fe92cabe05588"),
        pytest.param(Intermediate, 225, "a7b7973086afdd23", marks=pytest.mark.slow),
        pytest.param(Hasty, 6, "a2d5b027aefc2ff9", marks=pytest.mark.slow),
    ],
)
def test_wild_deals(bot, deals, released):
    """People publish figures against these robots, so each choice and word is pinned to the first release's."""
    said = "".join(play_wildly(bot(), 1000 * deals + seed) for seed in range(deals))
    assert hashlib.sha256(said.encode()).hexdigest()[:16] == released


@pytest.mark.parametrize("deals", [2, pytest.param(8, marks=pytest.mark.slow)])
def test_the_master_is_legal_and_repeatable_on_wild_deals(deals):
    """It may improve, so its choices are not pinned. `play_wildly` checks that each is legal."""
    said = [play_wildly(HastyMaster(), 1000 * deals + seed) for seed in range(deals)]
    assert play_wildly(HastyMaster(), 1000 * deals) == said[0]


@pytest.mark.parametrize("bot", [Beginner, Intermediate, Hasty, Master])
def test_the_longest_auction(bot):
    bids = Auction(Seat.NORTH).legal_calls[1:]
    turn = Turn.parse("AQ432.K32.K32.32", "P P P " + " ".join(f"{bid} P P X P P XX P P" for bid in bids))
    answer = bot().call(turn)
    assert getattr(answer, "choice", answer) is Call.PASS
