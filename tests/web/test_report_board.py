"""A board's page: whose call or card made its swing, and the replay's controls on a phone."""

import pytest
from playwright.sync_api import expect

from harness import api
from harness.rules import Card
from reference_bots import Beginner, Intermediate
from tests.web.browsers import also_in_firefox
from tests.web.reports import DESKTOP, PHONE, follow, hidden_columns, show, text

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report-board")]
NAME = "<img src=x>"


@pytest.fixture(scope="module")
def explained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("board") / "run"
    run = api.match((NAME, Beginner), ("other", Intermediate), count=6, seed="p", out=folder, progress=False)
    return run, api.explain(run, progress=False)


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=str)
def test_a_board_marks_the_costly_call_and_says_whose_each_card_was(new_page, explained, size):
    (run, found), page = explained, new_page(viewport=size)
    costs = [(name, cost) for name, costs in found.costliest.items() for cost in costs]
    assert {cost.part == "bidding" for _, cost in costs} == {True, False}
    for name, cost in costs:
        page.goto("about:blank")
        show(page, run.folder, f"#unit={cost.unit}&room={cost.room}")
        cause = page.locator(f".split [data-part={cost.part}] .cause", has_text=f"({cost.room} room)")
        expect(cause.locator("bdi")).to_have_text(name)
        if cost.part == "bidding":
            for auction in page.locator(".bt-papers .bt-calls"), page.locator(".records .bt-calls:has([data-mark])"):
                marks = auction.locator(".bt-call").evaluate_all("(all) => all.map((each) => each.dataset.mark)")
                assert [place for place, mark in enumerate(marks) if mark] == [cost.action]
            assert cost.kind in text(page, ".commentary")
        else:
            assert Card.parse(cost.made).symbol.replace("T", "10") in cause.inner_text().replace("\ufe0e", "")
        follow(page, cause.locator(f"a[href$='step={cost.action + 1}']").click, ".now .lost")
        assert hidden_columns(page) == [] and page.locator("img").count() == 0


@also_in_firefox
def test_on_a_phone_the_step_buttons_are_large_and_beside_the_whole_table(new_page, explained):
    page = new_page(viewport={"width": 390, "height": 720})
    show(page, explained[0].folder, "#unit=3&step=22")
    felt = page.locator(".bt-felt").bounding_box()
    for button in page.locator(".steps button").all():
        box = button.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert felt["y"] + felt["height"] <= box["y"] <= 720 - box["height"]
    page.get_by_role("button", name="Forward", exact=True).click()
    assert page.evaluate("[location.hash.split('&').at(-1), scrollY]") == ["step=23", 0]
