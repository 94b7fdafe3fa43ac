"""People at the table, in a real browser."""

import json
import signal
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from harness import api
from tests.support import log_lines, write_bot
from tests.web.live import (
    PASSED_OUT,
    PLAY_ON,
    RESULT,
    audit,
    cards,
    deals_file,
    ending,
    hands_of,
    notrump_by,
    play,
    play_on,
    playable,
)

expect.set_options(timeout=90_000)
pytestmark = pytest.mark.xdist_group("live-page")
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.mark.slow
def test_a_deal_as_declarer_as_defender_and_as_dummy(tmp_path, sit):
    deals = deals_file(tmp_path, ("S", notrump_by("S")), ("E", notrump_by("E")), ("N", notrump_by("N")))
    with play(tmp_path / "run", "--south", "human", "--deals", deals, "--json") as referee:
        page = sit(referee.links["S"])
        status = page.locator(".status")

        expect(status).to_have_text("Your call")
        assert " ".join(cards(page, "[data-seat=S]")) == "SA SQ S3 S2 HK HJ H4 CJ C3 C2 DK DQ D5"
        expect(page.locator("[data-seat=S] .bt-plate")).to_contain_text("Dealer · 16 HCP")
        expect(page.locator(".double")).to_be_disabled()
        page.click(".hint")
        expect(page.locator(".hinted")).to_have_text("The beginner robot would choose 1NT. 15-17 points, balanced.")
        page.click("[data-call='1NT']")

        # A reload in mid-trick.
        expect(status).to_have_text("Play from dummy")
        [lead] = cards(page, ".bt-trick")
        dummy = set(cards(page, "[data-seat=N]"))
        assert len(dummy) == 13 and playable(page) == {card for card in dummy if card[0] == lead[0]}
        before = page.locator(".bt-felt").inner_text()
        page.reload()
        expect(status).to_have_text("Play from dummy")
        assert page.locator(".bt-felt").inner_text() == before
        page.locator("button.bt-card").first.click(position={"x": 10, "y": 20})
        expect(status).to_have_text("Your turn")
        assert len(cards(page, ".bt-trick")) == 3 and playable(page) < set(cards(page, "[data-seat=S]"))
        play_on(page)
        assert len(cards(page, ".bt-seat")) == 52
        [first] = log_lines(tmp_path / "run", "deal")
        expect(page.locator(".lines li").last).to_contain_text(f"+{abs(first['score_ns'])}")

        # By keyboard.
        page.locator(".next").press("Enter")
        expect(status).to_have_text("Your call")
        expect(page.locator(".bt-explanations")).to_contain_text("15-17 points, balanced")
        expect(page.locator(".level:enabled").first).to_have_text("2")
        page.keyboard.type("1sp")  # 1♠ is too low, and must not become 2♠.
        expect(status).to_have_text("Your opening lead")
        assert cards(page, "[data-seat=W]") == [] and len(playable(page)) == 13
        page.keyboard.press("d")
        page.keyboard.press("ArrowLeft")
        chosen = page.evaluate("document.activeElement.dataset.card")
        page.keyboard.press("Enter")
        expect(page.locator("[data-seat=W] [data-card]").first).to_be_visible()
        play_on(page)

        page.click(".next")
        expect(status).to_have_text("Your call")
        page.click(".pass")
        expect(status).to_contain_text("last deal")
        printed, _ = ending(referee)
        assert len(cards(page, ".bt-seat")) == 52 and page.locator(".trouble").inner_text() == ""

    logged = log_lines(tmp_path / "run", "deal")
    assert [(deal["contract"], deal["declarer"], deal["faults"]) for deal in logged] == [
        ("1NT", by, []) for by in "SEN"
    ]
    assert logged[1]["play"][0] == chosen == "D4"
    assert [note["action"] for note in logged[0]["notes"]] == [0]
    totals = json.loads(printed)["totals"]
    assert page.locator(".totals b").all_inner_texts() == [str(totals["NS"]), str(totals["EW"])]
    states = [json.loads(message)["state"] for message in page.messages]
    assert not any("turn" in state for state in states if state.get("position", {}).get("declarer") == "N")
    audit(page.messages, tmp_path / "run", "S")
    assert {urlsplit(request).netloc for request in page.requests if request[:5] != "data:"} == {
        urlsplit(referee.links["S"]).netloc
    }
    assert api.verify(tmp_path / "run").ok


@pytest.mark.slow
def test_two_people_one_of_them_in_french_on_a_phone(tmp_path, sit):
    marked_up = "<i>Ann</i> &amp; co"
    deals = deals_file(tmp_path, ("W", notrump_by("W")), ("W", PASSED_OUT))
    seats = ["--south", f"{marked_up}=human", "--west", "human"]
    with play(tmp_path / "run", *seats, "--deals", deals, "--format", "teams", people=2) as referee:
        west = sit(referee.links["W"], locale="fr-CA", **PHONE)
        expect(west.locator(".bt-message")).to_have_text("On attend Sud")
        south = sit(referee.links["S"])
        expect(south.locator(".status")).to_have_text("West to call")
        expect(south.locator(".box button:enabled")).to_have_count(0)
        expect(west.locator("[data-seat=S] .bt-player")).to_have_text(marked_up)
        expect(west.locator("[data-card=HK]")).to_have_attribute("aria-label", "roi de cœur")
        # Every card shows its suit, and the page does not scroll sideways.
        for symbol in west.locator(".bt-bottom .bt-card").all_inner_texts():
            assert set(symbol) & set("♠♥♦♣")
        assert west.evaluate("document.documentElement.scrollWidth") == 360
        west.tap(".open-help")
        expect(west.locator("dialog")).to_contain_text("as 4, roi 3, dame 2, valet 1")
        west.tap("dialog button")
        west.get_by_role("button", name="1 sans-atout").tap()
        west.tap(".confirm")

        south.evaluate(f"(given) => void ({PLAY_ON})(given)", [RESULT, "Pass"])
        expect(west.locator(".status")).to_have_text("Jouez du mort")
        west.locator("button.bt-card").first.tap(position={"x": 10, "y": 20})
        expect(west.locator(".status")).to_have_text("À vous de jouer")
        play_on(west)
        south.click(".next")
        expect(south.locator(".status")).to_have_text("Waiting for West")
        assert len(cards(south, ".bt-seat")) == 52
        west.tap(".next")
        west.tap(".pass")
        west.locator(".confirm").click()
        south.click(".pass")
        expect(south.locator(".bt-message")).to_have_text("Passed out")
        expect(west.locator(".status")).to_contain_text("dernière donne")
        ending(referee)
    audit(south.messages, tmp_path / "run", "S")
    audit(west.messages, tmp_path / "run", "W")


@pytest.mark.slow
def test_a_rubber_to_its_end(tmp_path, sit):
    # To keep it short, North raises South to game and the defenders give away what tricks they can.
    kind = write_bot(
        tmp_path / "kind.py",
        """
        class Kind(Bot):
            def call(self, turn):
                is_raise = turn.seat is Seat.NORTH and turn.auction.last_bid is Call.parse("1NT")
                return Call.parse("3NT") if is_raise else Call.PASS

            def play(self, turn):
                losers = [card for card in turn.legal_cards if not turn.trick.would_win(card)]
                by_rank = sorted(losers or turn.legal_cards, key=lambda card: card.rank)
                return by_rank[-1] if losers else by_rank[0]
        """,
    )
    seats = ["--south", "human", "--north", kind, "--east", kind, "--west", kind]
    with play(tmp_path / "run", *seats, "--format", "rubber", "--seed", "a short rubber", "--json") as referee:
        page = sit(referee.links["S"])
        play_on(page, until=".lines h2", call="1NT")
        [rubber] = json.loads(ending(referee)[0])["rubbers"]
    winner = {"NS": "We", "EW": "They"}[rubber["winner"]]
    expect(page.locator(".lines h2")).to_have_text(f"{winner} win the rubber")
    assert page.locator(".bt-sheet tfoot span").all_inner_texts() == [str(rubber["totals"][s]) for s in ("NS", "EW")]
    expect(page.locator(".bt-above .bt-fresh", has_text="Rubber")).to_have_count(1)
    assert page.locator(".bt-below .bt-entry").count() >= 2
    audit(page.messages, tmp_path / "run", "S")


@pytest.mark.slow
def test_a_pass_out_a_dropped_connection_a_wrong_token_and_a_stop(tmp_path, new_page):
    deals = deals_file(tmp_path, ("S", PASSED_OUT))
    with play(tmp_path / "run", "--south", "human", "--deals", deals) as referee:
        link, page = referee.links["S"], new_page()
        page.set_default_timeout(90_000)
        assert page.goto(link[:-1]).status == 403
        expect(page.locator("body")).to_contain_text("not the link of a seat")
        page.errors.clear()

        page.add_init_script("WebSocket = class extends WebSocket { constructor(u) { super(u); window.line = this } }")
        page.goto(link)
        expect(page.locator(".status")).to_have_text("Your call")
        page.evaluate("line.close()")
        page.wait_for_function("() => line.readyState === WebSocket.OPEN")
        page.click(".pass")
        expect(page.locator(".status")).to_have_text("Passed out. The cards are dealt again.")
        assert set(cards(page, "[data-seat=E]")) == hands_of({"deal": PASSED_OUT})["E"]
        expect(page.locator(".bt-board")).to_contain_text("Dealer W")

        referee.send_signal(signal.SIGINT)
        expect(page.locator(".trouble")).to_contain_text("has been stopped")
        assert "bridge-harness resume" in ending(referee, 130)[1]


@pytest.mark.slow
def test_a_late_player_sees_the_clock_and_what_was_played(tmp_path, sit):
    deals = deals_file(tmp_path, ("E", notrump_by("E")))
    with play(tmp_path / "run", "--south", "human", "--deals", deals, "--move-time", 4) as referee:
        page = sit(referee.links["S"])
        expect(page.locator(".clock")).to_contain_text("0:0")
        expect(page.locator(".late")).to_contain_text("the referee played for you: ♣")
        assert "C4" not in cards(page, "[data-seat=S]")
