"""Declaring for a bot, and claims among people, as the log has them."""

import asyncio
import json
import signal

import pytest

from harness import api
from harness.rules import Seat
from tests.support import log_lines
from tests.web.live import Page, audit, deals_file, ending, notrump_by, play, table

LAYDOWN = "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"


@pytest.mark.slow
def test_declaring_for_a_bot_holds_with_a_clock_resume_verify_and_turns(tmp_path):
    run = tmp_path / "run"
    deals = deals_file(
        tmp_path, ("N", notrump_by("N")), ("N", notrump_by("N").replace("AQ32", "AQ42").replace("K54.Q", "K53.Q"))
    )

    async def sit_down(link, is_late):
        async with Page(link) as page:
            assert (await page.until(lambda state: "turn" in state))["resumed"] is not is_late
            await page.choose("Pass")
            state = await page.until(lambda state: "turn" in state)
            assert not state["resumed"] and len(state["position"]["hands"]["N"]) == 13
            await page.until(lambda state: state["late"] or not is_late)
            await page.play_out()
            await page.until(lambda state: state["review"])
            return page.messages

    with play(run, "--south", "ann=human", "--declare", "--deals", deals, "--move-time", 2) as referee:
        messages = asyncio.run(sit_down(referee.links["S"], is_late=True))
        referee.send_signal(signal.SIGINT)
        assert "ann (South) ran out of time" in ending(referee, 130)[1]
    with table("resume", run, "--no-browser") as referee:
        messages += asyncio.run(sit_down(referee.links["S"], is_late=False))
        assert "starts again" in referee.said
        ending(referee)
    audit(messages, run, "S", stands_in=True)

    [first], logged = log_lines(run, "run"), log_lines(run, "deal")
    assert (first["version"], first["matches"][0]["declares"]) == (2, ["S"])
    assert [fault["seat"] for fault in logged[0]["faults"]] == ["S"]
    for deal in logged:
        assert (deal["declarer"], deal["thinking"]["N"]["actions"], deal["thinking"]["S"]["actions"]) == ("N", 1, 27)
    for deal in api.open_run(run).deals():
        turns = [turn for turn, _ in deal.turns()]
        assert len(turns) == 56 and sum(turn.seat is Seat.NORTH for turn in turns) == 27
    assert api.verify(run).ok
    assert api.replay(run, as_="ann", bot="beginner", progress=False).decisions == 54
    given = api.explain(run, progress=False).matches[0].tricks_given_away
    assert given["ann"]["declarer"] > given["beginner"]["declarer"] == 0

    # Without the log's word for it, the fault would be North's.
    log = run / "log.jsonl"
    del first["matches"][0]["declares"]
    log.write_text("\n".join([json.dumps(first), *log.read_text().splitlines()[1:], ""]))
    assert not api.verify(run).ok


@pytest.mark.parametrize("more", [{}, {"south": "human", "north": "human"}, {"south": "human", "bidding_only": True}])
def test_declaring_needs_a_person_a_bot_and_cards(tmp_path, more):
    with pytest.raises(api.Error, match="--declare needs a human seat opposite a bot"):
        api.play(declare=True, out=tmp_path / "run", **more)


def test_a_claim_plays_every_persons_cards_and_cannot_come_before_the_lead(tmp_path):
    async def sit_down(links):
        async with (
            Page(links["N"]) as north,
            Page(links["E"]) as east,
            Page(links["S"]) as south,
            Page(links["W"]) as west,
        ):
            for page, call in zip((north, east, south, west), ("7S", "Pass", "Pass", "Pass"), strict=True):
                await page.choose(call)
            lead = (await east.until(lambda state: "turn" in state))["turn"]
            assert not lead["mayClaim"]
            await east.send(claim=lead["name"])
            await east.choose()
            await north.choose()
            await west.send(claim=(await west.until(lambda state: "turn" in state))["turn"]["name"])
            await west.until(lambda state: state["turn"]["verdict"] == "refused")
            await west.choose()
            await north.send(claim=(await north.until(lambda state: "turn" in state))["turn"]["name"])
            await asyncio.gather(*(page.until(lambda state: state["review"]) for page in (north, east, south, west)))
            return {"N": north.messages, "E": east.messages, "S": south.messages, "W": west.messages}

    everyone = [word for seat in ("north", "east", "south", "west") for word in (f"--{seat}", "human")]
    with play(tmp_path / "run", *everyone, "--deals", deals_file(tmp_path, ("N", LAYDOWN)), people=4) as referee:
        messages = asyncio.run(sit_down(referee.links))
        ending(referee)
    [deal] = log_lines(tmp_path / "run", "deal")
    assert (deal["tricks"], len(deal["play"]), deal["faults"]) == (13, 52, [])
    assert deal["notes"][0] == {"action": 7, "text": "Claimed the rest."}
    assert any('"claimant": "N"' in message for message in messages["W"])
    assert not any("refused" in message for message in messages["N"])
    for seat, told in messages.items():
        audit(told, tmp_path / "run", seat)
