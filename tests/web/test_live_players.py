"""What a player expects of the table, in real browsers, on a desktop and on phones."""

import signal

import pytest
from playwright.sync_api import expect

from harness.rules import Card, Contract, Deal, Seat
from harness.solver import tricks_after_each_card
from tests.support import log_lines, write_bot
from tests.web.live import audit, cards, deals_file, ending, play, play_on, playable, table

expect.set_options(timeout=90_000)
pytestmark = pytest.mark.xdist_group("live-players")
slow = pytest.mark.slow
# North opens 1NT. South has a long suit, and they have twelve top tricks.
DEAL = "N:AK2.AK2.J32.5432 43.QJT9.T98.AJT9 QJT98765.3.AK.KQ .87654.Q7654.876"
SMALL, SIDEWAYS = {"width": 320, "height": 568}, {"width": 568, "height": 320}
SCREENS = [
    pytest.param("chromium", {}, id="desktop"),
    pytest.param("chromium", {"viewport": SMALL, "has_touch": True, "is_mobile": True}, id="small", marks=slow),
    pytest.param("chromium", {"viewport": SIDEWAYS, "has_touch": True, "is_mobile": True}, id="sideways", marks=slow),
    pytest.param("firefox", {}, id="firefox", marks=slow),
]
# How many pixels of each, side by side through its top half, a finger would land on.
REACH = """(all) => all.map((each) => {
  const { left, width, top, height } = each.getBoundingClientRect();
  const hits = (_, x) => each.contains(document.elementFromPoint(left + x + 0.5, top + height / 3));
  return Array.from({ length: width }).filter(hits).length;
})"""
# Two taps in one place at one time, of which the second lands when the next turn has come.
DOUBLE_TAP = """async () => {
  const taps = [1, 2].map(() => new MouseEvent("click", { detail: 1, clientX: 5, clientY: 5 }));
  const before = document.body.dataset.turn;
  document.querySelector("[data-card=H2]").dispatchEvent(taps[0]);
  while ([before, ""].includes(document.body.dataset.turn)) await new Promise((wake) => setTimeout(wake, 10));
  document.querySelector("button.bt-card").dispatchEvent(taps[1]);
}"""


def reach(page, selector):
    return page.locator(selector).evaluate_all(REACH)


def is_in_sight(page, *selectors):
    size, boxes = page.viewport_size, [page.locator(each).bounding_box() for each in selectors]
    return page.evaluate("document.documentElement.scrollWidth") <= size["width"] and all(
        box["y"] >= 0 and box["y"] + box["height"] <= size["height"] + 1 for box in boxes
    )


def next_turn(page, action):
    before = page.get_attribute("body", "data-turn")
    action()
    page.wait_for_function("(before) => ![before, ''].includes(document.body.dataset.turn)", arg=before)


def cards_played_at_a_hint(page):
    """The table hears a page in order, so the hint comes after whatever was chosen before it."""
    page.click(".hint")
    expect(page.locator(".hinted")).to_be_visible()
    return 26 - len(cards(page, ":is([data-seat=N], [data-seat=S])"))


@pytest.mark.parametrize(("browser_name", "screen"), SCREENS)
@pytest.mark.slow
def test_meanings_declaring_a_claim_and_the_review(tmp_path, sit, browser_name, screen):
    run, is_touch = tmp_path / "run", bool(screen)
    options = ["--south", "human", "--declare", "--deals", deals_file(tmp_path, ("N", DEAL)), "--move-time", 900]
    with table("play", "--no-browser", "--out", run, *options) as referee:
        page = sit(referee.links["S"], **screen)
        status, meaning = page.locator(".status"), page.locator(".meaning")
        press, point = (page.tap, page.tap) if is_touch else (page.click, page.hover)

        expect(status).to_have_text("Your call")
        assert is_in_sight(page, ".clock", ".bt-bottom", ".box")
        for place, text in enumerate(["N 1NT Opening: 15-17 HCP, balanced", "E Pass 0-15 HCP"]):
            press(f"[data-key=call-{place}]:visible >> nth=0")
            expect(meaning).to_have_text(text)
        point("[data-call='2H']")
        expect(meaning).to_have_text("2♥\ufe0e Transfer to spades: 5+ spades")
        press("[data-key=level-7]")
        point("[data-call='7C']")
        expect(meaning).to_contain_text("Not in the system")
        point(".pass")
        assert page.locator(".bt-aside .bt-call").all_inner_texts() == ["1NT", "Pass", "?"]
        press(".confirm" if is_touch else ".pass")

        expect(status).to_have_text("Play from your hand (dummy)")
        assert len(cards(page, "[data-seat=N]")) == 13 and playable(page) == {"H3"}
        assert is_in_sight(page, ".clock", ".bt-top", ".bt-bottom", ".claim")
        assert min(reach(page, ".bt-seat [data-card]")) >= 39
        press(".claim")
        expect(page.locator(".verdict")).to_contain_text("Claim refused")
        expect(page.locator(".claim")).to_be_disabled()

        press(".open-help")
        expect(page.locator("dialog")).to_contain_text("Honours do not count")
        expect(page.locator("dialog")).to_contain_text("When it runs out")
        page.check("[name=playLoneCards]")
        expect(status).to_have_text("Play from North’s hand")
        page.uncheck("[name=playLoneCards]")
        press("dialog button")

        # Ducking costs a trick.
        if is_touch or browser_name == "firefox":  # Its driver cannot count clicks.
            page.evaluate(DOUBLE_TAP)
        else:
            next_turn(page, lambda: page.click("[data-card=H2]", position={"x": 9, "y": 20}))
            page.hover("[data-card=DK]", position={"x": 9, "y": 20})
            page.mouse.down(click_count=2)
            page.mouse.up(click_count=2)
        assert cards_played_at_a_hint(page) == 2

        press(".bt-last button")
        assert cards(page, ".bt-again") == cards(page, ".bt-last") and len(cards(page, ".bt-again")) == 4
        assert page.locator(".bt-again .bt-card").first.bounding_box()["width"] >= 40
        press(".bt-last button")

        for card in ("CK", "HA", "HK", "CQ", "SA", "S5"):
            next_turn(page, lambda card=card: page.press(f"button[data-card={card}]", "Enter"))
        press(".claim")
        expect(status).to_contain_text("last deal")
        expect(page.locator(".review")).to_be_enabled()
        ending(referee)

    [deal] = log_lines(run, "deal")
    assert (deal["contract"], deal["declarer"], len(deal["play"]), deal["faults"]) == ("1NT", "N", 52, [])
    assert "Claimed the rest." in [note["text"] for note in deal["notes"]]
    if browser_name == "chromium":
        audit(page.messages, run, "S", stands_in=True)

    # The command has ended.
    page.reload()
    expect(page.locator(".totals")).to_have_text(f"We {deal['score_ns']}They 0")
    assert page.locator(".trouble").inner_text() == ""
    press(".review")
    expect(page.locator(".par tr").first).to_contain_text("We +990")
    totals = tricks_after_each_card(
        Deal.parse(DEAL), Contract.parse("1NT", Seat.NORTH), [*map(Card.parse, deal["play"])]
    )
    costly = [place for place in range(52) if totals[place] != totals[place + 1]]
    assert costly and page.locator(".slip").count() == len(costly)
    press(".slip >> nth=0")
    assert page.get_attribute(".bt-trick [data-mark=error]", "data-card") == deal["play"][costly[0]]
    assert page.locator(".bt-seat [data-mark=hint]").count() > 0
    assert len(cards(page, ".bt-seat")) == 51 - costly[0]
    page.keyboard.press("ArrowLeft")
    assert len(cards(page, ".bt-seat")) == 52 - costly[0]


@pytest.mark.parametrize(("browser_name", "screen"), SCREENS[1:])
def test_french_a_bots_text_and_a_resumed_deal(tmp_path, sit, screen):
    marked_up = "<img src=x onerror=alert(1)> & Opening"
    stranger = write_bot(
        tmp_path / "stranger.py",
        f"""
        from harness.sdk import Action

        class Stranger(Bot):
            def call(self, turn):
                return Action(Call.PASS, {marked_up!r})

            def play(self, turn):
                return turn.legal_cards[0]
        """,
    )
    run, deals = tmp_path / "run", deals_file(tmp_path, ("W", DEAL))
    with play(
        run,
        "--west",
        "human",
        "--north",
        "intermediate",
        "--east",
        "intermediate",
        "--south",
        stranger,
        "--deals",
        deals,
    ) as referee:
        referee.send_signal(signal.SIGINT)
        ending(referee, 130)
    with table("resume", run, "--no-browser") as referee:
        page = sit(referee.links["W"], locale="fr-FR", **screen)
        expect(page.locator(".status")).to_have_text("À vous de parler")
        expect(page.locator(".resumed")).to_contain_text("recommence avec les mêmes cartes")
        assert is_in_sight(page, ".resumed", ".bt-bottom", ".box")
        assert page.locator(".resumed").bounding_box()["y"] >= page.locator("header").bounding_box()["height"]
        page.click("[data-key=level-2]")
        next_turn(page, lambda: page.keyboard.press("p"))
        expect(page.locator(".bt-explanations span:not(b *)")).to_have_text(
            ["Ouverture : 15-17 H, main régulière", marked_up]
        )
        page.click("[data-key=call-3]:visible >> nth=0")
        expect(page.locator(".meaning")).to_have_text(f"S Passe {marked_up}")
        expect(page.locator(".bt-sheet th")).to_have_text(["Nous (E-O)", "Eux (N-S)"])
        expect(page.locator(".systems")).to_contain_text("Majeure cinquième")
        expect(page.locator("[data-seat=E] .bt-player")).to_have_text("intermédiaire")
        expect(page.locator("[data-card=DQ] b")).to_have_text("D")
        page.keyboard.press("?")
        expect(page.locator(".hinted")).to_contain_text("choisirait Passe. Rien à ajouter. Vous avez 2 H.")

        expect(page.locator(".resumed")).to_be_hidden()
        # P is spades only straight after a level has been typed.
        next_turn(page, lambda: page.keyboard.type("2p"))
        play_on(page)
        assert page.locator("img").count() == 0
        ending(referee)
    assert log_lines(run, "deal")[0]["auction"][:5:4] == ["Pass", "2S"]
