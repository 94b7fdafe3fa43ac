"""Claims, clocks and reloads at the table, and what a phone has in sight, in real browsers."""

import socket
import sys

import pytest
from playwright.sync_api import expect

from tests.support import log_lines
from tests.web.live import PLAY_ON, RESULT, deals_file, ending, notrump_by, play, play_on

expect.set_options(timeout=90_000)
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("live-endings")]
PHONE = {"viewport": {"width": 390, "height": 720}, "is_mobile": True}
MAY_CLAIM = "[data-phase=play] .claim:enabled"
SOUTH_HAS_THE_SPADES = "N:.AKQ432.5432.432 .JT98.AKQ.AKQJT9 AKQJT98765432... .765.JT9876.8765"
# The command, in which a claim or a hint uses up the person's clock. A claim then gets no verdict until a file exists.
SLOW_COMMAND = """
import os, threading, time
from harness.bots.stopwatch import Stopwatch
from harness.cli import main
from harness.web.live.claims import Claim
from harness.web.live.systems import Systems

time_is_up, real_count = threading.Event(), Stopwatch._count

def count(self):
    if time_is_up.is_set() and (self._limit or 0) >= 900:
        time_is_up.clear()
        self._counted += 1000
    return real_count(self)

def card(self, turn):
    time_is_up.set()
    while not os.path.exists({verdict!r}):
        time.sleep(0.05)
    return turn.legal_cards[0]

Stopwatch._count, Claim.card, Systems.hint = count, card, lambda self, turn: time_is_up.set()
main()
"""
# Waits until the page has stored itself for a reload. To stop the table sooner would log an error.
IS_KEPT = "navigator.serviceWorker.ready.then(() => {})"
# Asks for a hint, and returns what is on the screen at the moment when the notice of a time-out appears.
AT_A_TIME_OUT = """() => new Promise((resolve) => new MutationObserver(() => {
  const late = document.querySelector(".late");
  const each = (selector, measure) => [...document.querySelectorAll(selector)].map(measure);
  if (late) resolve({
    text: late.textContent,
    header: document.querySelector("header").offsetHeight,
    top: document.querySelector(".bt-bottom").getBoundingClientRect().top,
    bottom: late.getBoundingClientRect().bottom,
    calls: each(".bt-pad button.bt-call", (call) => Math.min(call.offsetWidth, call.offsetHeight)),
    labels: each(".bt-bar small", (label) => parseFloat(getComputedStyle(label).fontSize)),
  });
}).observe(document.body, { childList: true, subtree: true }) ?? document.querySelector(".hint").click())"""


def is_wholly_in_sight(page, selector):
    """Between the header, which stays at the top, and the foot of the screen."""
    box, header = page.locator(selector).bounding_box(), page.locator("header").bounding_box()
    return header["height"] - 1 <= box["y"] <= page.viewport_size["height"] - box["height"] + 1


@pytest.mark.parametrize(
    ("browser_name", "host", "screen"),
    [("chromium", "127.0.0.2", {}), ("chromium", "::1", PHONE), ("firefox", "localhost", {})],
    ids=["desktop", "phone", "firefox"],
)
def test_a_defender_claims_at_another_address_and_both_tabs_keep_the_result(tmp_path, sit, host, screen):
    try:
        socket.create_server((host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError:
        host = "localhost"  # This machine has no such loopback address.
    seats = ["--south", "Ann=human", "--east", "Bob=human", "--host", host]
    with play(tmp_path / "run", *seats, "--deals", deals_file(tmp_path, ("E", SOUTH_HAS_THE_SPADES)), people=2) as run:
        assert host in run.links["S"]
        ann = sit(run.links["S"], **screen)
        bob = ann.context.new_page()
        bob.set_default_timeout(90_000)
        bob.goto(run.links["E"])
        bob.click("[data-key=level-7]")
        bob.evaluate(f"void ({PLAY_ON})(['{RESULT}', '7NT'])")
        play_on(ann, until=MAY_CLAIM)
        ann.evaluate("document.querySelector('.claim').click()")
        for page in ann, bob:
            expect(page.locator(".review")).to_be_enabled()
        ending(run)
    [deal] = log_lines(tmp_path / "run", "deal")
    assert (deal["declarer"], deal["tricks"], len(deal["play"]), deal["faults"]) == ("E", 0, 52, [])
    for page, totals in (ann, f"We {deal['score_ns']}They 0"), (bob, f"We 0They {deal['score_ns']}"):
        page.reload()
        expect(page.locator(".totals")).to_have_text(totals)
        expect(page.locator(".claimed")).to_have_text("South claimed the last 12 tricks")


@pytest.fixture
def verdict(tmp_path, monkeypatch):
    """Makes the table `SLOW_COMMAND`, and gives the file that lets a claim be judged."""
    path = tmp_path / "verdict"
    monkeypatch.setattr("tests.support.COMMAND", (sys.executable, "-c", SLOW_COMMAND.format(verdict=str(path))))
    return path


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_the_clock_runs_out_during_a_claim_and_play_goes_on(tmp_path, sit, verdict, screen):
    options = ["--south", "human", "--move-time", 900, "--deals", deals_file(tmp_path, ("E", notrump_by("E")))]
    with play(tmp_path / "run", *options) as run:
        try:
            page = sit(run.links["S"], **screen)
            play_on(page, until=MAY_CLAIM)
            claimed_at = int(page.get_attribute("body", "data-turn").split(".")[1])
            page.click(".claim")
            expect(page.locator(".late")).to_contain_text("the referee played for you")
            # The claim is still being judged, and must not hold up the next cards.
            play_on(page)
        finally:
            verdict.touch()
        ending(run)
    [deal] = log_lines(tmp_path / "run", "deal")
    assert [(fault["kind"], fault["action"]) for fault in deal["faults"]] == [("timeout", claimed_at)]
    assert page.locator(".claimed").count() == 0 and "Claimed" not in str(deal["notes"])


@pytest.mark.parametrize("size", [(390, 720), (320, 568)], ids=str)
def test_a_phone_shows_a_time_out_and_has_calls_and_labels_of_a_usable_size(tmp_path, sit, verdict, size):
    options = ["--south", "human", "--move-time", 900, "--robots", "intermediate", "--seed", "t1"]
    with play(tmp_path / "run", *options) as run:
        page = sit(run.links["S"], pace=1.5, **PHONE | {"viewport": {"width": size[0], "height": size[1]}})
        expect(page.locator(".status")).to_have_text("Your call")
        seen = page.evaluate(AT_A_TIME_OUT)
        page.evaluate(IS_KEPT)
    assert seen["text"] == "Time ran out, so the referee passed for you."
    assert seen["header"] <= seen["top"] and seen["bottom"] <= size[1]
    assert min(seen["calls"]) >= 40 and min(seen["labels"]) >= 12


def test_turning_the_phone_after_a_hint_keeps_dummy_in_sight(tmp_path, sit):
    with play(
        tmp_path / "run", "--south", "human", "--declare", "--deals", deals_file(tmp_path, ("N", notrump_by("N")))
    ) as run:
        page = sit(run.links["S"], **PHONE | {"viewport": {"width": 320, "height": 568}})
        play_on(page, until="button.bt-card")
        page.click(".hint")
        page.wait_for_function("() => scrollY > 0")
        page.set_viewport_size({"width": 568, "height": 320})
        page.wait_for_function("() => scrollY === 0")
        assert all(is_wholly_in_sight(page, each) for each in (".bt-top", ".bt-bottom", ".hinted"))
        page.evaluate(IS_KEPT)
