"""Logs made without bots, for tests that need many, or odd ones."""

import random
from itertools import combinations

from harness.config.options import Settings
from harness.rules import Auction, Call, Format, Play
from harness.rules.formats import UnitScore
from harness.runs.lines import BotRecord, DealRecord, GivenBoard, Pairing, Run
from harness.runs.log import encode
from harness.runs.state import State

PLAIN_TEXTS = ("15-17, balanced", "Stayman", "5+ ♥; 100% forcing", "naïve {weak} [two]", "a \\ b", 'the "big" club')


def write_run(folder, format="teams", count=4, names=("alpha", "beta"), texts=PLAIN_TEXTS, seed="1", **settings):
    """Plays a round-robin at random, with all its units interleaved. Gives the deals in the order of a score card."""
    chance = random.Random(seed)
    passing = settings.pop("passing", 0.65)
    run = Run(
        id="test",
        harness="0",
        started="2024-02-29T12:00:00Z",
        command="match" if len(names) == 2 else "tournament",
        format=Format(format),
        seed=seed,
        count=count,
        bots=tuple(BotRecord(name=name, spec="random") for name in names),
        matches=tuple(Pairing(number, number, two * 2) for number, two in enumerate(combinations(names, 2), 1)),
        given=tuple(map(GivenBoard.of, settings.pop("boards", ()))),
        settings=Settings(**settings),
    )
    units = [
        list(_unit(run, pairing, room, unit, chance, texts, passing))
        for pairing in run.matches
        for unit in range(1, count + 1)
        for room in pairing.rooms
    ]
    deals = [deal for unit in units for deal in unit]
    turns = [unit for unit in units for _ in unit]
    chance.shuffle(turns)
    logged = [unit.pop(0) for unit in turns]
    ends = [tally.end for tally in State.of(write_log(folder, run, *logged)).tallies]
    write_log(folder, run, *logged, *ends)
    return deals


def write_log(folder, *lines):
    folder.mkdir(exist_ok=True)
    (folder / "log.jsonl").write_bytes(b"".join(map(encode, lines)))
    return folder


def changed(deal, **changes):
    """The record with other arguments to `DealRecord.of`."""
    kept = "board players auction play contract explanations notes faults round match room unit index tricks score_ns"
    return DealRecord.of(**{name: getattr(deal, name) for name in kept.split()} | changes)


def _unit(run, pairing, room, unit, chance, texts, passing):
    score = UnitScore(run.format)
    while not score.is_over:
        board = run.deals(pairing.round).next_board(unit, score)
        auction = Auction(board.dealer)
        while not auction.is_over:
            calls = auction.legal_calls
            auction.add(Call.PASS if chance.random() < passing else chance.choice(calls[:5]))
        contract, cards, tricks = auction.contract, (), None
        if contract and run.settings.bidding_only:
            from harness.solver import double_dummy_tricks

            tricks = double_dummy_tricks(board.deal, contract.strain, contract.declarer)
        elif contract:
            play = Play(board.deal, contract)
            while not play.is_over:
                play.add(chance.choice(play.legal_cards))
            cards, tricks = play.cards, play.declarer_tricks
        score_ns = score.add(contract, tricks, board.vulnerability)
        yield DealRecord.of(
            round=pairing.round,
            match=pairing.number,
            room=room,
            unit=unit,
            index=score.deals,
            board=board,
            players=pairing.seated(room),
            auction=auction.calls,
            play=cards,
            contract=contract,
            tricks=tricks,
            score_ns=score_ns,
            explanations={place: chance.choice(texts) for place in range(len(auction)) if chance.random() < 0.4},
        )
