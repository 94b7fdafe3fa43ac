"""The published site, as a spectator meets it: in a browser, from a plain static server, under a sub-path."""

import functools
import re
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from harness import api
from harness.rules import imps
from harness.sdk import Action
from reference_bots import Beginner, Intermediate, Random
from tests.support import log_lines, write_lines
from tests.web.browsers import also_in_firefox
from tests.web.reports import DESKTOP, HTML, PHONE, follow, hidden_columns, text

pytestmark = [pytest.mark.xdist_group("site"), pytest.mark.slow]
QUIET = {"progress": False}
# A name has at most 64 characters.
ODD = "<img src=x onerror=alert(1)>&amp;#=?"


class Wordy(Beginner):
    def call(self, turn):
        return Action(super().call(turn).choice, HTML, "a private note")


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Publishes a run under a name, and gives the site's address."""
    root = tmp_path_factory.mktemp("www")
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def publish(run, name, **keywords):
            api.publish(run, root / "events" / name, **keywords)
            return f"http://127.0.0.1:{server.server_port}/events/{name}/public/"

        publish.folder = root / "events"
        yield publish
        server.shutdown()


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    """A Swiss of five, with byes and a penalty, and then a knockout whose final is replayed."""
    folder = tmp_path_factory.mktemp("runs") / "cup"
    bots = {"ann": Intermediate, "bob": Beginner, ODD: Wordy, "dee": Random, "eve": Random}
    api.tournament(bots, swiss=2, knockout=4, count=4, seed="the site's seed", out=folder, jobs=1, **QUIET)
    lines = log_lines(folder)
    write_lines(folder, lines[: [line["type"] for line in lines].index("round")])
    api.amend(folder, penalty=("bob", 2), reason=HTML, **QUIET)
    final = api.resume(folder, bots=[Wordy], **QUIET).matches[-1]
    api.amend(folder, replace=(final.home, bots[final.home]), reason="Mended", **QUIET)
    return api.resume(folder, bots=[Wordy], **QUIET)


@pytest.fixture(scope="module")
def site(cup, served):
    return served(cup, "finished", title=f"Spring Cup {HTML}")


def card(page, title):
    return page.locator(f"section.card:has(> h2:text('{title}'))").first


def assert_fit_for_a_spectator(page):
    shown = text(page, "body")
    assert not re.search(r"bridge-harness [a-z]|--[a-z]+|\d{4}-\d\d-\d\dT|undefined|NaN", shown.replace(HTML, "")), (
        shown
    )
    assert page.locator("img").count() == 0 and "a private note" not in page.content()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@also_in_firefox
@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_from_the_winner_to_a_board(new_page, cup, site, size):
    page, final = new_page(viewport=size), cup.matches[-1]
    page.goto(site)
    loser = ({final.home, final.away} - {cup.winner}).pop()
    assert text(page, ".banner h2") == f"{cup.winner} wins" and page.title() == f"Spring Cup {HTML}"
    assert f"Beat {loser} in the final by {abs(final.margin)} IMP" in text(page, ".banner")
    parts = [page.locator(".banner"), card(page, "Knockout"), card(page, "Standings")]
    tops = [part.bounding_box()["y"] for part in parts]
    assert tops == sorted(tops) and tops[1] < size["height"]
    assert card(page, "Standings").locator("td.name bdi").all_inner_texts() == [row.name for row in cup.standings]
    assert hidden_columns(page) == []
    assert_fit_for_a_spectator(page)

    follow(page, page.locator(".stage:last-child .tie").click, ".title :text('Final')")
    assert text(page, "h1") == f"{final.home} v {final.away}"
    assert_fit_for_a_spectator(page)
    follow(page, page.locator(".scoreline a", has_text=cup.winner).click, ".boards tr.linked")
    assert "Winner of the event" in text(page, ".title") and card(page, "Convention card").is_visible()
    assert hidden_columns(page) == []
    assert_fit_for_a_spectator(page)
    follow(page, card(page, "Best boards").locator("tbody a").first.click, ".bt-felt")
    assert_fit_for_a_spectator(page)
    follow(page, page.locator(".brand").click, ".banner")
    assert all(address.startswith((site, "data:")) for address in page.requests)


def test_every_name_and_cell_leads_to_its_own_page(page, cup, site):
    page.goto(site)
    links = "(all) => all.map((link) => [link.href, link.innerText])"
    entrants = card(page, "Standings").locator("td.name a").evaluate_all(links)
    cells = page.locator(".cross a, a.tie").evaluate_all(links)
    reached = []
    for address, _ in cells:
        page.goto(address)
        page.locator(f".title:has-text('Match {address.rpartition('=')[2]} ·')").wait_for()
        reached.append(text(page, "h1"))
    # A match of the Swiss has a cell in each of its entrants' rows.
    due = [f"{each.home} v {each.away}" for each in cup.matches for _ in range(1 + (each.stage == "swiss"))]
    assert sorted(reached) == sorted(due)

    rows = cup.rows()
    for address, name in entrants:
        page.goto(address)
        page.locator("h1", has=page.get_by_text(name, exact=True)).wait_for()
        page.locator(".boards .card").first.wait_for()
        own = [each for each in cup.matches if name in (each.home, each.away)]
        assert card(page, "Matches").locator("td.name a").all_inner_texts() == [
            each.away if each.home == name else each.home for each in own
        ]
        gains = board_gains(rows, name)
        for title, sign in (("Best", 1), ("Worst", -1)):
            shown = card(page, f"{title} boards").locator("td.number").all_inner_texts()
            biggest = sorted((sign * gain for gain in gains if sign * gain > 0), reverse=True)[:5]
            assert [sign * int(each.replace("−", "-")) for each in shown] == biggest
        assert_fit_for_a_spectator(page)


def board_gains(rows, name):
    """An entrant's IMPs on each of its boards, from the two rooms' scores."""
    points = {}
    for row in rows:
        if name in (row["north"], row["east"]):
            key = row["match"], row["board"]
            points[key] = points.get(key, 0) + (row["score_ns"] if row["north"] == name else -row["score_ns"])
    return list(map(imps, points.values()))


def test_rulings_byes_times_and_downloads(new_page, cup, site):
    page = new_page(timezone_id="Europe/Paris")
    page.goto(site)
    penalty, replacement = (" ".join(each.split()) for each in page.locator(".rulings li").all_inner_texts())
    assert "bob lost 2 victory points as a penalty" in penalty and f"Reason: {HTML}" in penalty
    assert re.search(r"\d+ [A-Z][a-z]+ \d{4} at \d\d:\d\d CES?T", penalty)
    assert f"The new bot replays its knockout match against {cup.matches[-1].away} on new deals" in replacement
    assert text(page).count("bye, worth 12 VP") == 4  # Two byes, in the standings and among the matches.

    def download(link):
        with page.expect_download() as started:
            link.click()
        return started.value

    files = {each.suggested_filename: each for each in map(download, page.locator(".downloads a").all())}
    assert sorted(name.rpartition(".")[2] for name in files) == ["csv", "jsonl", "pbn"]
    assert all(re.fullmatch(r"Spring-Cup-[\w-]+\.\w+", name) for name in files)
    assert api.verify(next(each.path() for name, each in files.items() if name.endswith("jsonl"))).ok
    follow(page, page.locator("a.fixture").first.click, ".download")
    assert download(page.locator(".download")).path().read_text().startswith("vg|Spring Cup")
    page.goto(site)
    follow(page, page.get_by_role("link", name="The detailed report").click, "h2:text('Faults and thinking times')")
    assert_fit_for_a_spectator(page)


def test_without_javascript_the_result_is_still_there(new_page, cup, site):
    page = new_page(java_script_enabled=False)
    page.goto(site)
    shown = page.locator("noscript").text_content()
    assert shown.index("wins.") < shown.index("Knockout") < shown.index("Standings")
    assert page.locator("noscript table").first.is_visible() and page.locator("img").count() == 0


def test_in_mid_run_it_says_what_is_finished_under_way_and_still_to_come(new_page, served, tmp_path):
    bots = dict.fromkeys("abcd", Random)
    run = api.tournament(bots, knockout=2, count=3, seed="s", out=tmp_path / "league", jobs=1, **QUIET)
    first, *rest = log_lines(run)
    played = {1: 3, 2: 1}
    deals = [line for line in rest if line["type"] == "deal" and line["unit"] <= played.get(line["match"], 0)]
    write_lines(run, [first, *deals])
    page = new_page(viewport=PHONE)
    page.goto(served(run, "going"))
    assert text(page, "h1") == "league" and "Still to be paired: Final" in text(page, ".banner")
    assert text(page, ".counts") == "1 match finished 1 match under way 4 matches still to come"
    assert "1 of 3 boards played" in text(page, "a.fixture") and hidden_columns(page) == []
    assert_fit_for_a_spectator(page)
    follow(page, page.locator("a.fixture:has-text(' VP')").click, ":text('shown once every match')")
    assert "Finished" in text(page, ".match") and text(page, ".lead b") == str(abs(run.matches[0].margin))
    assert_fit_for_a_spectator(page)


def test_an_entrants_report_has_the_true_standings(page, cup, site, served, tmp_path):
    def standings_and_bracket():
        return [card(page, title).locator(".scroll, .bracket").inner_text() for title in ("Standings", "Knockout")]

    page.goto(site)
    true = standings_and_bracket()
    with zipfile.ZipFile(served.folder / "finished/private/eve.zip") as archive:
        archive.extractall(tmp_path)
    page.goto(api.report(tmp_path).as_uri())
    assert standings_and_bracket() == true and "voided" not in text(page, ".tiles")
    rivals = page.locator("a.tile", has_not_text="eve")
    follow(page, rivals.first.click, ":text('This copy holds only the boards of eve')")


@pytest.mark.parametrize(
    ("bots", "headline"), [((Random, Beginner), "b wins"), ((Beginner, Beginner), "a and b")], ids=["won", "tied"]
)
def test_the_site_of_one_match(page, served, tmp_path, bots, headline):
    run = api.match(("a", bots[0]), ("b", bots[1]), count=4, seed="s", out=tmp_path / "duel", jobs=1, **QUIET)
    page.goto(served(run, headline.replace(" ", "-")))
    assert text(page, ".banner h2") == headline
    follow(page, page.locator("tr.linked").first.click, ".bt-felt")
    assert_fit_for_a_spectator(page)
