"""The reports of `compare` and `tune`, in a browser."""

import pytest

from harness import api
from reference_bots import Beginner
from tests.bots.classes import Meek
from tests.compare.bots import Light, Planted
from tests.web.reports import DESKTOP, HTML, PHONE, follow, hidden_columns, show, text

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report-page")]


def test_a_comparison_opens_on_its_calls_and_leads_to_both_versions_of_a_board(new_page, here):
    run = api.compare((HTML, Light), Beginner, against=("them", Beginner), cards=Beginner, count=24, seed=2)
    page = new_page(viewport=PHONE)
    show(page, run)
    assert page.locator("h2").all_inner_texts()[1:3] == ["Calls that lost most", "Calls that won most"]
    assert f"{HTML} v Beginner, both against them, 24 boards ({run.differing} differ)" in text(page)
    worst = run.by_call[0]
    assert f"{worst.boards} −{-worst.margin}" in text(page, ".calls tbody tr")
    assert f"{2 * run.differing} boards" in text(page, ".found")
    assert hidden_columns(page) == []

    follow(page, page.locator(".calls tbody a").first.click, ".unit-head")
    board = text(page, "h1")
    assert HTML in page.title()
    follow(page, page.get_by_text("As Beginner bid it").click, f"a:has-text('As {HTML[:9]}')")
    assert text(page, "h1") == board and page.title().endswith("Beginner v them")


def test_a_tuning_plots_each_option(new_page, here):
    run = api.tune(Planted, {"x": (6, 7), "dice": [HTML, "b"]}, cards=Meek, count=200, seed=1)
    page = new_page(viewport=DESKTOP)
    show(page, run)
    assert text(page, "h2").startswith("Best setting: x=7 dice=")
    assert page.locator(".effect figcaption").all_inner_texts() == ["x", "dice"]
    dots = page.locator(".effect").first.locator(".dot")
    places = {dot.get_attribute("title"): dot.bounding_box() for dot in dots.all()}
    sixes, sevens = ([box for title, box in places.items() if title.startswith(f"x={x}")] for x in (6, 7))
    assert len(sixes) == len(sevens) == 2
    assert max(box["x"] for box in sixes) < min(box["x"] for box in sevens)
    best = page.locator(".effect .dot.best").first.bounding_box()
    assert best["y"] < max(box["y"] for box in sixes)
