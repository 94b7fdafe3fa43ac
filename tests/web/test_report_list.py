"""Finding a deal in the report: the list, the charts that lead to it, and the files beside a long run's page."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from harness import api
from harness.rules import imps
from harness.web import report_files, selection
from tests.formats.runs import write_run
from tests.support import log_lines
from tests.web.browsers import also_in_firefox
from tests.web.reports import DESKTOP, HTML, PHONE, edit, follow, hidden_columns, show, text

pytestmark = pytest.mark.xdist_group("report-list")
NAMES = (HTML, "b" * 70, "c")
at_both_sizes = pytest.mark.parametrize("size", [DESKTOP, pytest.param(PHONE, marks=pytest.mark.slow)], ids=str)


@pytest.fixture(scope="module")
def tournament(tmp_path_factory):
    """Its page holds six of its 120 boards, and files hold them all."""
    write_run(folder := tmp_path_factory.mktemp("run"), count=40, names=NAMES, passing=0.55, texts=[HTML])

    def add_faults(lines):
        for line in lines[1:240:9]:
            line["faults"] = [{"seat": "E", "kind": "timeout", "action": 2, "detail": "late"}]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(selection, "MOST_DEALS", 12)
        patch.setattr(report_files, "FILE_BYTES", 30_000)
        # First, because a log with made-up faults does not verify.
        api.publish(folder, folder / "site")
        edit(folder, add_faults)
        api.report(folder)
    return folder


def boards_of(folder):
    """By match and unit, the open room's line and the closed room's."""
    deals = sorted(log_lines(folder, "deal"), key=lambda deal: (deal["match"], deal["unit"], deal["room"] != "open"))
    return {(one["match"], one["unit"]): (one, other) for one, other in zip(deals[::2], deals[1::2], strict=True)}


def gain(rooms, name=None):
    margin = imps(rooms[0]["score_ns"] - rooms[1]["score_ns"])
    return margin if name in (None, rooms[0]["players"]["N"]) else -margin


def listed(page):
    page.locator(".list").wait_for()
    links = page.locator(".list td.unit a").evaluate_all("(all) => all.map((link) => link.hash)")
    return [tuple(int(part.partition("=")[2]) for part in link.split("&")) for link in links]


def open_list(new_page, url, size=DESKTOP):
    page = new_page(viewport=size)
    page.goto(url)
    page.locator(".list").wait_for()
    if size is PHONE:
        page.locator(".list summary").click()
    return page


@at_both_sizes
@pytest.mark.slow
def test_filters_combine_and_columns_sort(new_page, tournament, size):
    page, boards = open_list(new_page, (tournament / "report.html").as_uri(), size), boards_of(tournament)
    assert listed(page) == list(boards)[:50] and hidden_columns(page) == []
    page.get_by_role("button", name="Last page").click()
    assert listed(page) == list(boards)[100:]

    def choose(fits, **menus):
        for name, label in menus.items():
            page.locator(f"select[name={name}]").select_option(label=label)
        wanted = [key for key, rooms in boards.items() if fits(rooms)]
        assert wanted and listed(page) == wanted[:50]
        assert text(page, ".found").startswith(f"{len(wanted)} of 120 boards")
        return wanted

    def has(rooms, fits):
        return any(deal["declarer"] and fits(deal) for deal in rooms)

    def is_doubled_two(deal):
        return deal["contract"][0] == "2" and "X" in deal["contract"]

    def is_made_notrump(deal):
        return "NT" in deal["contract"] and deal["tricks"] >= 6 + int(deal["contract"][0])

    def is_at_fault(deal):
        return deal["faults"] and deal["players"]["E"] == NAMES[1]

    def meets(rooms):
        return NAMES[1] in rooms[0]["players"].values()

    choose(lambda rooms: has(rooms, lambda deal: deal["contract"][0] == "2"), level="level 2")
    choose(lambda rooms: has(rooms, is_doubled_two), doubled="doubled or redoubled")
    choose(lambda rooms: meets(rooms) and has(rooms, is_doubled_two), bot=NAMES[1])
    choose(
        lambda rooms: has(rooms, lambda deal: is_doubled_two(deal) and deal["players"][deal["declarer"]] == NAMES[1]),
        declarer=NAMES[1],
    )
    page.get_by_role("button", name="Clear filters").click()
    choose(lambda rooms: has(rooms, is_made_notrump), strain="notrump", result="made")
    page.get_by_role("button", name="Clear filters").click()
    choose(lambda rooms: any(map(is_at_fault, rooms)), bot=NAMES[1], faults=NAMES[1])
    page.get_by_label("IMPs, at least").press_sequentially("10")
    worst = choose(lambda rooms: meets(rooms) and gain(rooms, NAMES[1]) <= -10, faults="any", swing="its opponent")
    assert f"−{-sum(gain(boards[key], NAMES[1]) for key in worst)} IMPs for bbb" in text(page, ".found")
    for sign in (-1, 1):
        page.locator(".list").get_by_role("button", name="IMPs").click()
        assert listed(page) == sorted(worst, key=lambda key: sign * abs(gain(boards[key])))
    assert page.locator("img").count() == 0


@at_both_sizes
@pytest.mark.slow
def test_back_returns_to_the_same_place_in_the_list(new_page, tournament, size):
    page = open_list(new_page, (tournament / "report.html").as_uri(), size)
    page.locator("select[name=swing]").select_option(label="either side")
    page.locator(".list").get_by_role("button", name="IMPs").click()
    page.get_by_role("button", name="Next page").click()
    rows, row = listed(page), page.locator(".list tr.linked").nth(30)
    row.scroll_into_view_if_needed()
    place = "[location.hash, scrollY]"
    before = page.evaluate(place)
    assert before[0] == "#swing=either&sort=-swing&page=2" and before[1] > 1000

    follow(page, row.click, ".bt-felt")
    follow(page, lambda: page.keyboard.press("]"), "nav :text('82 of')")
    follow(page, lambda: page.keyboard.press("r"), ".room-tab[aria-current]:has-text('Closed')")
    page.keyboard.press("ArrowRight")
    assert page.evaluate("location.hash").startswith("#match={}&unit={}&".format(*rows[31]))
    follow(page, lambda: page.evaluate("history.back()"), ".seen")
    assert page.evaluate(place) == before and listed(page) == rows

    # With the page loaded afresh in between, too.
    follow(page, page.locator(".list tr.linked").nth(20).click, ".bt-felt")
    follow(page, page.reload, ".bt-felt")
    follow(page, lambda: page.evaluate("history.back()"), ".seen")
    assert listed(page) == rows
    expect(page.locator(".list tr.linked").nth(20)).to_be_in_viewport()


@pytest.fixture
def site(tournament):
    handler = partial(SimpleHTTPRequestHandler, directory=tournament / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/public/report.html"
        server.shutdown()


@pytest.mark.slow
@also_in_firefox
def test_any_board_of_a_long_run_opens_from_a_file_and_from_a_host(new_page, tournament, site):
    boards = boards_of(tournament)
    for url, size in ((site, PHONE), ((tournament / "report.html").as_uri(), DESKTOP)):
        page = open_list(new_page, url, size)
        box = page.get_by_label("Go to board")
        box.fill("41")
        follow(page, lambda box=box: box.press("Enter"), ".go :text('No board 41')")
        box.fill("27")
        box.press("Enter")
        assert listed(page) == [(1, 27), (2, 27), (3, 27)]
        page.evaluate("location.hash = 'match=2'")
        page.locator(".match").wait_for()
        box.fill("33")
        follow(page, lambda box=box: box.press("Enter"), "h1:text-is('Board 33')")
        assert HTML in text(page, ".records") and page.locator("img").count() == 0
        assert all(each.startswith(url.removesuffix(".html")) or each == "data:," for each in page.requests)

    seen = page.evaluate(
        """async (keys) => {
            const seen = [];
            for (const [match, unit] of keys) {
                const main = document.querySelector("main");
                location.replace(`#match=${match}&unit=${unit}&step=0`);
                while (main.isConnected) await new Promise((done) => setTimeout(done));
                seen.push([...document.querySelectorAll("[data-seat=N] [data-card]")].map((card) => card.dataset.card));
            }
            return seen;
        }""",
        keys := [list(key) for key in boards if key[0] == 3 and key[1] > 20],
    )
    for key, cards in zip(keys, seen, strict=True):
        north = boards[tuple(key)][0]["deal"][2:].split()[0].split(".")
        assert set(cards) == {suit + rank for suit, ranks in zip("SHDC", north, strict=True) for rank in ranks}


@pytest.mark.slow
def test_a_page_without_its_files_says_what_it_lacks(new_page, tournament, tmp_path):
    shutil.copy(tournament / "report.html", tmp_path)
    page = open_list(new_page, (tmp_path / "report.html").as_uri())
    assert "holds 6 of 120 boards" in text(page, ".notice")
    held = listed(page)
    follow(page, page.locator(".list tr.linked").first.click, ".bt-felt")
    page.evaluate("(unit) => location.hash = `match=1&unit=${unit}`", max(set(range(1, 41)) - {u for _, u in held}))
    expect(page.locator("main > .notice")).to_contain_text("report-deals")
    page.evaluate("location.hash = 'match=1&unit=41&level=<b>&part=constructor&sort=x&page=-1&least=z'")
    expect(page.locator("main > .notice")).to_contain_text("No such board")
    assert listed(page) == [key for key in held if key[0] == 1]
    page.errors[:] = [error for error in page.errors if "ERR_FILE_NOT_FOUND" not in error]


@pytest.mark.slow
def test_each_figure_of_the_chart_is_explains_and_lists_its_boards(new_page, tmp_path):
    write_run(tmp_path, count=6, names=NAMES[:2])
    [match] = api.explain(tmp_path)["matches"]
    page = new_page()

    def signed(number):
        return f"{number:+}".replace("-", "−").replace("+0", "0")

    def boards_behind(link):
        follow(page, link.click, ".chip")
        expect(page.locator(".found")).to_be_in_viewport()
        found, given = text(page, ".found"), page.locator(".list .given").all_inner_texts()
        assert hidden_columns(page) == []
        page.evaluate("history.back()")
        expect(page.locator(".chip")).to_have_count(0)
        return found, [each.split("·") for each in given]

    show(page, tmp_path)
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size)
        for part, figures in match["parts"].items():
            line = page.locator(f"[data-part={part}]")
            assert line.locator(".net").inner_text() == signed(figures["total"])
            assert f"· {signed(figures['total'])} IMPs in the" in boards_behind(line)[0]
    kinds, calls = page.locator(".opposed").all()
    for chart, swings in ((kinds, match["bidding_by_kind"]), (calls, match["bidding_by_first_call"])):
        for team, sign, key in ((0, 1, "won"), (1, -1, "lost")):
            links = chart.locator(f".half.team-{team}[href]").all()
            assert sorted(int(link.inner_text()) for link in links) == sorted(s[key] for s in swings.values() if s[key])
            for link in links:
                assert f"· {signed(sign * int(link.inner_text()))} IMPs" in boards_behind(link)[0]
    for row, part in zip(page.locator(".play-rates tbody tr").all(), match["play"].values(), strict=True):
        for team, rate in enumerate((part["home"], part["away"])):
            cell = row.locator("td").nth(team + 1)
            if rate["tricks"]:
                assert cell.inner_text() == f"{rate['tricks'] / rate['contracts']:.2f} in {rate['contracts']}"
                assert sum(int(pair[team]) for pair in boards_behind(cell.locator("a"))[1]) == rate["tricks"]
    assert page.locator(".whisker").count() == page.locator("[data-part=bidding] .whisker").count() == 1
    assert page.locator("img").count() == 0
    for _ in range(2):
        page.locator("[data-part=lead]").click()
        expect(page.locator(".chip")).to_be_in_viewport()


# For each result in sight, whether its score is below its contract.
ARE_STACKED = """(all) => all.map((each) => each.offsetTop > each.previousElementSibling.offsetTop + 10)"""
# The part of a heading that is not cut off.
IN_SIGHT = """(heading) => [...heading.textContent].filter((_, place) => {
  const letter = new Range();
  letter.setStart(heading.firstChild, place);
  letter.setEnd(heading.firstChild, place + 1);
  return letter.getBoundingClientRect().right <= heading.getBoundingClientRect().right;
}).join("")"""


@pytest.mark.slow
def test_a_list_with_every_column_fits_each_screen_and_its_rows_are_alike(page, tmp_path):
    write_run(tmp_path, count=4, names=NAMES, passing=0.8)

    def add_faults(lines):
        for line in lines:
            if line["type"] == "deal":
                line["faults"] = [{"seat": "E", "kind": "timeout", "action": 2, "detail": "late"}]

    edit(tmp_path, add_faults)
    api.report(tmp_path, analyse=True)
    for address in ("#run", "#match=3&part=bidding", "#match=3"):
        page.goto("about:blank")
        show(page, tmp_path, address)
        for width in (320, 360, 640, 844, 1024, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert hidden_columns(page) == [], (address, width)
            assert len(set(page.locator(".list .score:visible").evaluate_all(ARE_STACKED))) == 1, (address, width)
    assert "first call" in page.locator("h3", has_text="first call").evaluate(IN_SIGHT)


def test_a_match_that_is_solved_here_and_there_has_no_chart_but_can_be_filtered(page, tmp_path):
    write_run(tmp_path, count=3, passing=0.8)
    api.report(tmp_path, board=2, analyse=True)
    show(page, tmp_path, "#given=either")
    assert listed(page) == [(1, 2)] and page.locator(".chart").count() == 0


@also_in_firefox
@at_both_sizes
@pytest.mark.slow
def test_list_leads_to_the_board_that_was_being_read(new_page, tournament, size):
    page = open_list(new_page, (tournament / "report.html").as_uri() + "#sort=-swing&page=2", size)

    def back_to_the_list(page_number):
        board = page.evaluate("location.hash").split("&room")[0]
        follow(page, page.get_by_title("Back to the list").click, ".seen")
        assert page.evaluate("location.hash") == f"#sort=-swing&page={page_number}"
        expect(page.locator(f".seen a[href='{board}']")).to_be_in_viewport()

    follow(page, page.locator(".list tr.linked").last.click, ".bt-felt")
    follow(page, lambda: page.keyboard.press("]"), "nav :text('101 of')")
    back_to_the_list(3)
    follow(page, page.locator(".list tr.linked").last.click, ".bt-felt")
    follow(page, page.reload, ".bt-felt")
    back_to_the_list(3)


@pytest.mark.slow
def test_list_leads_to_the_right_page_from_a_link_to_a_board(page, tmp_path):
    write_run(tmp_path, count=60, names=NAMES[:2], passing=0.9)
    show(page, tmp_path, "#unit=57")
    follow(page, page.get_by_title("Back to the list").click, ".seen")
    assert listed(page)[0] == (1, 51)
    expect(page.locator(".seen")).to_be_in_viewport()
