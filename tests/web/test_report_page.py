"""The report's results and replays, in a browser."""

import shutil

import pytest

from harness import api
from harness.rules import Format, Play, Seat, Side
from harness.rules.formats import UnitScore
from harness.runs.state import State
from harness.solver import double_dummy_cards, tricks_after_each_card
from harness.stats.results import result_json
from tests.bots.classes import BEGINNER, seats
from tests.formats.runs import write_run
from tests.support import ROOT, command, log_lines
from tests.web.browsers import also_in_firefox
from tests.web.reports import DESKTOP, HTML, PHONE, edit, follow, hidden_columns, show, text

# One worker has them all, and so starts one browser.
pytestmark = pytest.mark.xdist_group("report-page")


def cards(page, selector):
    return page.locator(f"{selector} [data-card]").evaluate_all("(all) => all.map((card) => card.dataset.card)")


def open_hands(page):
    return {seat for seat in "NESW" if cards(page, f"[data-seat={seat}]")}


@also_in_firefox
@pytest.mark.slow
def test_a_deal_replays_as_the_rules_play_it_and_nothing_is_fetched(page, tmp_path):
    deal = write_run(tmp_path, count=2)[0]
    show(page, tmp_path)
    follow(page, page.locator("section:has(h2:text-is('Boards')) tbody tr").first.click, ".bt-felt")
    assert page.locator(".records .bt-auction").count() == 2
    play = Play(deal.board.deal, deal.contract)
    for count, card in enumerate(deal.play, 1):
        page.keyboard.press("ArrowRight")
        play.add(card)
        if count % 7 and count < 52:
            continue
        for seat in Seat:
            assert set(cards(page, f"[data-seat={seat.value}]")) == set(map(str, play.hand(seat)))
        first = (count - 1) // 4 * 4
        assert cards(page, ".bt-trick") == list(map(str, deal.play[first:count]))
        assert cards(page, ".bt-last") == list(map(str, deal.play[first - 4 : first]))
        won = text(page, f".bt-tricks [data-side={deal.contract.declarer.side.value}]")
        assert won.split()[-1] == str(play.declarer_tricks)

    page.get_by_role("button", name="Forward", exact=True).click()
    assert f"+{abs(deal.score_ns):,}" in text(page, ".bt-message")
    assert len(cards(page, ".bt-seat")) == 52
    page.get_by_role("button", name="To the start").click()
    page.keyboard.press("Shift+ArrowRight")
    assert "End of the auction" in text(page, ".now")
    follow(page, page.get_by_role("button", name="Play", exact=True).click, ".bt-trick .bt-at-top")
    follow(page, lambda: page.keyboard.press("r"), ".room-tab[aria-current]:has-text('Closed')")
    assert "beta" in text(page, "[data-seat=N]")
    follow(page, lambda: page.keyboard.press("]"), "h1:text-is('Board 2')")
    assert set(page.requests) <= {(tmp_path / "report.html").as_uri()}


def test_a_seat_sees_its_own_cards_and_notes_and_then_dummy(page, tmp_path):
    deal = write_run(tmp_path, count=1)[0]
    leader, lead = deal.contract.declarer.left, len(deal.auction)

    def add_notes(lines):
        for line in lines[1:3]:
            line["notes"] = [{"action": lead, "text": "my lead"}, {"action": lead + 1, "text": "from dummy"}]

    edit(tmp_path, add_notes)
    show(page, tmp_path, "#match=1&unit=1")
    assert "my lead" in text(page, ".commentary") and "from dummy" in text(page, ".commentary")
    page.keyboard.press(leader.value.lower())
    assert page.locator(".bt-bottom").get_attribute("data-seat") == leader.value
    assert open_hands(page) == {leader.value}
    page.keyboard.press("Shift+ArrowRight")
    assert open_hands(page) == {leader.value, deal.contract.dummy.value}
    assert "my lead" in text(page, ".commentary") and "from dummy" not in text(page, ".commentary")
    page.get_by_role("button", name=f"Seen from {deal.contract.declarer}").click()
    assert "my lead" not in text(page, ".commentary") and "from dummy" in text(page, ".commentary")


@pytest.mark.slow
def test_html_from_a_bot_is_text_and_does_not_widen_a_phone(new_page, tmp_path):
    write_run(tmp_path, count=2, names=(HTML, "__proto__", "w" * 80), texts=[HTML + "explained"])

    def add_text(lines):
        lines[0]["bots"][0] |= {"spec": HTML + "spec", "system": HTML + "system", "options": {HTML: "option"}}
        for line in (line for line in lines if line["type"] == "deal"):
            line["notes"] = [{"action": 0, "text": HTML + "noted\u202e"}]
            line["faults"] = [{"seat": "N", "kind": "error", "action": 1, "detail": HTML + "fault", "attempted": HTML}]
            line["faults"].append({"seat": "E", "kind": HTML, "detail": f"one\n{HTML}traced\nthree \udc80"})

    edit(tmp_path, add_text)
    page = new_page(viewport=PHONE, color_scheme="dark")
    for address, words in (
        ("#run", ("spec", "system", "=option", "fault", "traced")),
        ("#match=2", (" v www",)),
        ("#match=2&unit=1", ("explained", "noted\\u202e", "fault", "traced")),
    ):
        page.goto("about:blank")
        show(page, tmp_path, address)
        shown = text(page)
        assert [word for word in words if HTML + word not in shown] == []
        assert page.locator("img").count() == 0
        assert hidden_columns(page) == []


@pytest.mark.slow
def test_a_tournament_shows_the_results_of_json_and_how_its_bots_were_confined(page, tmp_path):
    write_run(tmp_path, count=5, names=("a", "b", "c"), sandbox=True)

    def grant(lines):
        lines[0]["bots"][0]["trusted"] = True
        lines[0]["bots"][1]["grants"] = {"read": ["/models"], "env": ["TOKEN"], "network": True, "memory": 2 << 30}

    edit(tmp_path, grant)
    result = result_json(State.of(tmp_path))
    show(page, tmp_path)
    rows = page.locator("section:has(h2:text-is('Standings')) tbody tr").all_inner_texts()
    shown = [row.replace("trusted", "").split()[1:3] for row in rows]
    assert shown == [[row["name"], f"{row['score']:.2f}"] for row in result["standings"]]
    assert page.locator("a.win, a.loss").count() == 2 * sum(bool(match["margin"]) for match in result["matches"])
    assert "Sandboxed" in text(page, ".title")
    one, two, three = page.locator(".entrant").all_inner_texts()
    assert "trusted" in one and "nothing granted" in three
    assert "reading /models; the variables TOKEN; the network. Its memory was capped at 2,048 MiB" in two

    follow(page, page.locator(".tile").first.click, "figcaption")
    low, high = (f"{5 * end:+.0f}".replace("-", "−") for end in result["matches"][0]["interval"])
    assert text(page, "figcaption").endswith(f"95% interval {low} to {high}")


@pytest.mark.slow
def test_a_rubber_has_its_score_sheet_which_says_what_each_entry_is_for(new_page, tmp_path):
    page = new_page(viewport=PHONE)
    deals = [deal for deal in write_run(tmp_path, format="rubber", count=1) if deal.room == "open"]
    score = UnitScore(Format.RUBBER)
    for deal in deals:
        score.add(deal.contract, deal.tricks, deal.board.vulnerability)
    totals = f"Total {score.rubber[Side.NORTH_SOUTH].total} Total {score.rubber[Side.EAST_WEST].total}"
    show(page, tmp_path, "#match=1&unit=1")
    assert text(page, ".records .bt-sheet tfoot") == totals
    made = [
        f"Contract deal {deal.index}: {deal.bid[0]}"
        for deal in deals
        if deal.contract and deal.tricks >= deal.contract.tricks_needed
    ]
    below = page.locator(".records .bt-sheet").first.locator(".bt-below .bt-entry").all_inner_texts()
    assert sorted(" ".join(each.split())[: len(made[0])] for each in below) == sorted(x[: len(made[0])] for x in made)
    assert f"{'-'.join(score.rubber.winner.value)} won in {len(deals)} deals" in text(page, ".room-tab")
    assert text(page, ".replay .bt-sheet tfoot") == "Total 0 Total 0"
    show(page, tmp_path, f"#match=1&unit=1&deal={len(deals)}&step=999")
    page.locator(".bt-message").wait_for()
    assert text(page, ".replay .bt-sheet tfoot") == totals
    assert "Rubber" in text(page, ".replay .bt-above") and "Contract" not in text(page, ".replay .bt-above")


@pytest.mark.parametrize("deals", [0, 1])
@pytest.mark.slow
def test_a_run_that_has_hardly_begun(page, tmp_path, deals):
    write_run(tmp_path, count=1)
    edit(tmp_path, lambda lines: lines[: 1 + deals])
    show(page, tmp_path, "#match=1&unit=1")
    assert ("Not played" if deals else "Unfinished") in text(page)
    assert page.locator(".bt-felt").count() == deals


@pytest.mark.slow
def test_analysis_marks_the_cards_that_cost_a_trick_and_values_every_legal_one(page, tmp_path):
    deal = write_run(tmp_path, count=1)[0]
    assert "Solving" in command("report", tmp_path, "--analyse").stderr
    assert "Solving" not in command("report", tmp_path, "--analyse").stderr
    page.goto((tmp_path / "report.html").as_uri())
    assert "from 2 deals solved double dummy" in text(page)
    follow(page, page.locator("tr.linked").first.click, ".par")
    page.locator(".commentary button:has(.lost)").first.click()
    assert "Gives away" in text(page, ".now")
    totals = tricks_after_each_card(deal.board.deal, deal.contract, deal.play)
    costly = [str(card) for place, card in enumerate(deal.play) if totals[place] != totals[place + 1]]
    assert page.locator(".bt-trick [data-mark=error]").get_attribute("data-card") == costly[0]
    assert page.locator(".record").first.locator(".marked").count() == len(costly)

    def values_at(count):
        play = Play(deal.board.deal, deal.contract, deal.play[:count])
        won = sum(trick.winner.side is play.turn.side for trick in play.tricks if len(trick) == 4)
        to_come = double_dummy_cards({seat: play.hand(seat) for seat in Seat}, play.trick)
        return {str(card): won + tricks for card, tricks in to_come.items()}

    on_cards = "(all) => Object.fromEntries(all.map((value) => [value.parentNode.dataset.card, +value.textContent]))"
    in_caption = """(all) =>
        Object.fromEntries(all.map((card) => [card.dataset.choice, parseInt(card.parentNode.innerText)]))"""
    count = deal.cards.index(costly[0]) + 1
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size)
        before, after = values_at(count - 1), values_at(count)
        assert page.locator("[data-choice]").evaluate_all(in_caption) == before
        assert page.locator(".bt-card .value:visible").evaluate_all(on_cards) == after
        best = {card for card in after if after[card] == max(after.values())}
        assert set(page.locator(".bt-card .best").evaluate_all(on_cards)) == best
        page.get_by_role("button", name="Forward a trick").click()
        count += 4 - count % 4
    # They would show a closed hand's cards.
    page.keyboard.press("Home")
    page.keyboard.press("Shift+ArrowRight")
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name=f"Seen from {deal.contract.declarer}").click()
    assert page.locator("[data-choice]").count() == 0 < page.locator(".bt-card .value").count()
    page.get_by_role("button", name="Values").click()
    assert page.locator(".value").count() == 0


def test_a_bidding_only_run_replays_its_auctions(page, tmp_path):
    write_run(tmp_path, count=1, bidding_only=True)
    show(page, tmp_path, "#match=1&unit=1")
    page.keyboard.press("ArrowRight")
    assert "double dummy" in text(page, ".bt-message")


@pytest.mark.slow
def test_one_table_of_real_bots(page, tmp_path):
    result = api.play(**seats(BEGINNER, north="random"), count=3, seed=1, out=tmp_path / "run").to_json()
    show(page, tmp_path / "run")
    assert text(page, ".lead b") == f"{abs(result['totals']['NS'] - result['totals']['EW']):,}"
    actions = sum(deal["thinking"]["N"]["actions"] for deal in log_lines(tmp_path / "run", "deal"))
    assert text(page, "section:has(h2:text('thinking')) tr:has-text('random')").startswith(f"random none {actions} ")
    follow(page, page.locator("tr.linked").first.click, ".bt-felt")
    assert page.locator(".room-tab").count() == 1


@also_in_firefox
@pytest.mark.slow
def test_the_address_follows_the_replay(new_page, tmp_path):
    write_run(tmp_path, format="rubber", count=1)
    page, other = new_page(viewport=DESKTOP), new_page(viewport=PHONE)
    show(page, tmp_path, "#match=1&unit=1&step=0")
    page.keyboard.press("e")
    follow(page, lambda: page.keyboard.press("r"), ".room-tab[aria-current]:has-text('Closed')")
    follow(page, lambda: page.keyboard.press("."), "h2:has-text('Deal 2 of')")
    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert page.evaluate("location.hash") == "#match=1&unit=1&room=closed&deal=2&step=3&seat=E"
    other.goto(page.evaluate("location.href"))
    assert text(other, ".now") == text(page, ".now")
    assert cards(other, ".bt-felt") == cards(page, ".bt-felt") and open_hands(other) == {"E"}


@pytest.mark.slow
def test_the_address_catches_up_with_a_key_that_is_held_down(page, tmp_path):
    write_run(tmp_path, count=1)
    show(page, tmp_path, "#match=1&unit=1")
    page.evaluate("""() => {
        const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
        for (let count = 0; count < 110; count++) ["Home", "ArrowRight"].forEach(press);
        ["ArrowRight", "ArrowRight"].forEach(press);
    }""")
    for _ in range(300):
        if page.evaluate("location.hash").endswith("step=3"):
            return
        page.wait_for_timeout(100)
    pytest.fail(page.url)


@pytest.mark.slow
def test_faults_stand_in_the_order_of_play_and_a_traceback_keeps_its_lines(page, tmp_path):
    write_run(tmp_path, count=2)
    traceback = 'Traceback:\n  File "bot.py", line 4\n    fail()\nValueError: no bid\nin this hand'

    def add_faults(lines):
        for line in lines[1:5]:
            charged = (("W", 3), ("S", None), ("N", 1))
            line["faults"] = [{"seat": s, "kind": "error", "action": a, "detail": traceback} for s, a in charged]

    edit(tmp_path, add_faults)
    show(page, tmp_path)
    page.get_by_role("button", name="Show more").click()
    assert page.locator(".faults a").all_inner_texts() == [
        f"Board {board}, {room} room, {seat}"
        for board in (1, 2)
        for room in ("open", "closed")
        for seat in ("North", "West", "South")
    ]
    assert text(page, ".what-fault").startswith("error ValueError: no bid Traceback:")
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size)
        assert page.locator(".traceback").first.inner_text() == traceback
    follow(page, page.locator(".faults a").nth(4).click, ".now .traceback")
    assert page.evaluate("location.hash") == "#match=1&unit=1&room=closed&step=4"
    assert page.locator(".now .traceback").inner_text() == traceback


def test_the_standings_leave_out_the_faults_of_a_knockout(page, tmp_path):
    shutil.copytree(ROOT / "tests" / "fixtures" / "version-2" / "swiss", run := tmp_path / "run")

    def add_faults(lines):
        for line in lines:
            if line["type"] == "deal":
                line["faults"] = [{"seat": "N", "kind": "timeout", "action": None, "detail": "late"}]

    edit(run, add_faults)
    show(page, run)
    faults = [row["faults"] for row in result_json(State.of(run))["standings"]]
    shown = page.locator("section:has(h2:text('Standings')) td:last-child").all_inner_texts()
    assert shown == [str(count) for count in faults] and 0 < sum(faults) < len(log_lines(run, "deal"))


def test_on_a_sideways_phone_the_buttons_stay_in_sight_of_the_cards(new_page, tmp_path):
    write_run(tmp_path, count=1)
    page = new_page(viewport={"width": 568, "height": 320})
    show(page, tmp_path, "#match=1&unit=1")
    page.locator(".bt-top").evaluate("(hand) => hand.scrollIntoView()")
    box = page.locator(".transport").bounding_box()
    assert box["y"] + box["height"] <= 320 and hidden_columns(page) == []


@pytest.mark.slow
def test_stages_and_rulings_are_shown_as_json_has_them(new_page, tmp_path):
    page = new_page(viewport=PHONE)
    for name in ("swiss", "round-robin"):
        shutil.copytree(ROOT / "tests" / "fixtures" / "version-2" / name, tmp_path / name)
    state = State.of(tmp_path / "swiss")
    result = result_json(state)
    show(page, tmp_path / "swiss")
    assert text(page, ".stage:last-child .through bdi") == result["winner"]
    swiss = [match for match in result["matches"] if match["stage"] == "swiss"]
    assert page.locator(".cross a").count() == 2 * len(swiss)
    assert page.locator("tr:has(.cross :text-is('bye')) .name bdi").all_inner_texts() == [
        row["name"] for row in result["standings"] if row["name"] in state.byes
    ]
    follow(page, page.locator(".stage:last-child .tie").click, ".title :text('Final')")
    assert hidden_columns(page) == []

    show(page, tmp_path / "round-robin")
    assert page.locator(".rulings .badge").all_inner_texts() == ["Late entry", "Replacement", "Withdrawal", "Penalty"]
    follow(page, page.locator(".rulings p:has-text('Voided') a").first.click, ".match :text('voided by a ruling')")
    assert page.locator("tr.linked").count() == 0 and "partnered by beginner" in text(page, ".scoreline")
