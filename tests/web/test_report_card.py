"""A bot's convention card in the report, in a browser."""

import pytest

from harness import api
from harness.sdk import Action
from harness.web import report_audits
from tests.audit import bidders
from tests.web.reports import DESKTOP, HTML, PHONE, follow, hidden_columns, show, text

pytestmark = pytest.mark.xdist_group("report-page")


class Liar(bidders.WeakNotrump):
    stayman = Action(bidders.TWO_CLUBS, HTML)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("card")
    api.match(("liar", Liar), ("honest", bidders.Honest), count=80, seed="card", out=out, progress=False)
    return out


@pytest.mark.parametrize("screen", [DESKTOP, pytest.param(PHONE, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_a_finding_leads_to_the_card_and_a_line_to_its_board(page, folder, screen):
    page.set_viewport_size(screen)
    show(page, folder)
    follow(page, page.locator(".notice a", has_text="liar").click, ".convention-card")
    assert 'An opening 1NT was explained as "15-17 HCP"' in text(page, ".findings")
    assert HTML in text(page, ".card-section:has(h2:text-is('Responses'))")
    line = page.locator(".card-line:has(.badge.fault)")
    assert "10–13" in line.locator(".points").inner_text()
    line.locator("summary").click()
    assert hidden_columns(page) == []
    link = line.locator("a").first
    board = link.locator(".where-held").inner_text()
    follow(page, link.click, ".bt-felt")
    assert board in text(page, "h1") and "15-17 HCP" in text(page)


def test_a_long_runs_card_says_how_much_of_it_was_audited(page, folder, monkeypatch):
    monkeypatch.setattr(report_audits, "_MOST_DEALS", 20)
    show(page, folder, "#card=2")
    assert "from the first 10 boards" in text(page) and page.locator(".findings").count() == 0
