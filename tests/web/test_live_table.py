"""The live table as its page meets it, without a browser: its guards, its clock, its waiting and its command."""

import asyncio
import http.client
import json
import os
import signal
import socket
import sys
import time
from ipaddress import ip_address
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from harness.web.live.server import SeatLinks
from harness.web.live.table import LiveTable
from tests.support import command, log_lines, wait_for
from tests.web.live import PASSED_OUT, Page, audit, deals_file, ending, notrump_by, play, table

EVERYONE = [word for seat in ("north", "east", "south", "west") for word in (f"--{seat}", "human")]


def get(link, path=None, **headers):
    parts = urlsplit(link)
    connection = http.client.HTTPConnection(parts.netloc, timeout=60)
    connection.request("GET", path or f"/?{parts.query}", headers=headers)
    with connection.getresponse() as response:
        connection.close()
        return response.status


@pytest.mark.slow
def test_guards_bad_messages_and_resume_with_four_people(tmp_path):
    run, deals = tmp_path / "run", deals_file(tmp_path, ("N", notrump_by("N")), ("N", PASSED_OUT))

    async def first_deal(links):
        async with Page(links["N"]) as north, Page(links["E"]) as east, Page(links["S"]) as south:
            assert "position" not in await north.until(lambda state: state.get("awaited") == ["W"])
            async with Page(links["W"]) as west:
                name = (await north.until(lambda state: "turn" in state))["turn"]["name"]
                await east.send(choose="7NT", turn=name)
                for text in ("", "[" * 1000, "null", '{"pace": NaN}', '{"pace": "0"}', '{"hint": []}', '{"next": 1}'):
                    await north.line.send_str(text)
                for choice, turn in (("X", name), ("SA", name), (["7NT"], name), ("7NT", "1.1")):
                    await north.send(choose=choice, turn=turn)
                await north.choose("1NT")
                await north.send(choose="7NT", turn=name)
                pages = {"N": north, "E": east, "S": south, "W": west}
                await asyncio.gather(*(page.play_out() for page in pages.values()))
                return pages

    async def second_deal(link):
        async with Page(link) as page:
            state = await page.until(lambda state: "position" in state)
            await page.play_out()
            return state

    async def everyone(links):
        return await asyncio.gather(*map(second_deal, links.values()))

    with play(run, *EVERYONE, "--deals", deals, "--format", "teams", people=4) as referee:
        link = referee.links["N"]
        parts = urlsplit(link)
        assert parts.hostname == "127.0.0.1" and len(set(referee.links.values())) == 4
        assert get(link) == get(link, Origin=f"http://{parts.netloc}") == get(link, "/live/main.js") == 200
        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        upgrade["Sec-WebSocket-Key"] = "A" * 22 + "=="
        for path in ("/", "/socket"):
            for query in ("", "?token=", f"?{parts.query[:-1]}", "?token=%C3%A9%FF"):
                assert get(link, path + query, **upgrade) == 403
            for headers in ({"Origin": "http://other.test"}, {"Origin": "null"}, {"Host": "other.test"}):
                assert get(link, f"{path}?{parts.query}", **upgrade, **headers) == 403
        assert get(link, "/report.js") == get(link, "/../live/server.py") == 404
        with socket.create_connection((parts.hostname, parts.port)) as not_http:
            not_http.sendall(b"\x16\x03\x01\x02\x00\x01\r\n\r\n")
            not_http.recv(100)

        pages = asyncio.run(first_deal(referee.links))
        referee.send_signal(signal.SIGINT)
        ending(referee, 130)
    [deal] = log_lines(run, "deal")
    assert deal["auction"] == ["1NT", "Pass", "Pass", "Pass"] and deal["faults"] == []
    assert list(deal["players"].values()) == ["human", "human-2", "human-3", "human-4"]
    for seat, page in pages.items():
        audit(page.messages, run, seat)
    with pytest.raises(AssertionError):
        audit([each.replace('"hands"', '"leak": "SA", "hands"') for each in pages["E"].messages], run, "E")

    with table("resume", run, "--port", parts.port, "--jobs", 2, "--json", people=4) as referee:
        assert get(link) == 403
        states = asyncio.run(everyone(referee.links))
        totals = json.loads(ending(referee)[0])["totals"]
    assert states[0]["position"]["board"] == 2 and states[0]["score"]["totals"] == totals
    assert totals["NS"] - totals["EW"] == deal["score_ns"]
    assert "http://" not in command("resume", run).stderr


@pytest.mark.slow
def test_the_referee_plays_for_somebody_who_is_always_late(tmp_path):
    async def watch(link):
        async with Page(link) as page:
            await page.until(lambda state: state.get("result"))
            return page.messages

    deals = deals_file(tmp_path, ("E", notrump_by("E")))
    options = ["--deals", deals, "--format", "teams", "--move-time", 0.3, "--max-faults", 1]
    with play(tmp_path / "run", "--south", "ann=human", *options) as referee:
        messages = asyncio.run(watch(referee.links["S"]))
        assert "ann (South) ran out of time" in ending(referee)[1]
    [deal], [end] = log_lines(tmp_path / "run", "deal"), log_lines(tmp_path / "run", "match_end")
    late = [fault for fault in deal["faults"] if fault["seat"] == "S"]
    assert len(late) == deal["thinking"]["S"]["actions"] and {fault["kind"] for fault in late} == {"timeout"}
    assert end["reason"] == "complete" and not end["forfeits"]
    told = {json.loads(message)["state"].get("late") for message in messages}
    assert told - {None} == {(deal["auction"] + deal["play"])[fault["action"]] for fault in late}
    audit(messages, tmp_path / "run", "S")


@pytest.mark.slow
def test_no_waiting_is_on_a_persons_clock(tmp_path):
    async def dawdle(link):
        async with Page(link, pace=2) as page:
            await page.until(lambda state: "position" in state)
            began = time.monotonic()
            await page.until(lambda state: "turn" in state)
            assert time.monotonic() - began > 3 and len(page.state["position"]["auction"]) == 3
            await page.send(pace=0)
            await page.play_out()
            await asyncio.sleep(3.5)
            await page.ask_for_next()
            await page.play_out()

    deals = deals_file(tmp_path, ("W", PASSED_OUT), ("S", notrump_by("N")))
    options = ["--deals", deals, "--format", "teams", "--move-time", 3]
    with play(tmp_path / "run", "--south", "human", *options) as referee:
        time.sleep(3.5)
        asyncio.run(dawdle(referee.links["S"]))
        ending(referee)
    assert "S" not in [fault["seat"] for deal in log_lines(tmp_path / "run", "deal") for fault in deal["faults"]]


@pytest.mark.slow
def test_with_no_clock_the_table_waits_for_ever_and_stands_still_unwatched(tmp_path):
    async def come_and_go(link):
        async with Page(link, pace=0.5) as page:
            await page.until(lambda state: "turn" in state)
            await asyncio.sleep(5.5)
            await page.choose("Pass")
            await page.until(lambda state: state["position"].get("trick", {}).get("cards"))
        await asyncio.sleep(5)
        async with Page(link, pace=0.5) as page:
            assert (await page.until(lambda state: state))["position"]["lastTrick"] is None
            await page.send(pace=0)
            await page.play_out()

    deals = deals_file(tmp_path, ("N", notrump_by("N")))
    with play(tmp_path / "run", "--south", "human", "--deals", deals, "--hang-time", 5) as referee:
        asyncio.run(come_and_go(referee.links["S"]))
        ending(referee)
    assert log_lines(tmp_path / "run", "deal")[0]["faults"] == []


@pytest.mark.slow
def test_on_a_clock_somebody_who_has_left_holds_nobody_up(tmp_path):
    async def stay(links):
        async with Page(links["S"]) as south:
            async with Page(links["N"]) as north:
                await north.until(lambda state: "position" in state)
            await south.play_out()
            await south.ask_for_next()
            assert (south.state["position"]["dealer"], south.state["away"]) == ("E", ["N"])

    deals = deals_file(tmp_path, ("N", PASSED_OUT))
    seats = ["--south", "human", "--north", "human"]
    with play(tmp_path / "run", *seats, "--deals", deals, "--move-time", 2, people=2) as referee:
        asyncio.run(stay(referee.links))


@pytest.mark.slow
def test_a_lone_persons_link_is_opened_and_nothing_is_left_behind(tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f"#!{sys.executable}\nimport sys\nprint('noise')\nopen({str(opened)!r}, 'w').write(sys.argv[1])")
    browser.chmod(0o700)
    arguments = ["play", "--west", "human", "--host", "localhost", "--out", tmp_path / "run", "--json"]
    with table(*arguments, env=os.environ | {"BROWSER": str(browser)}) as referee:
        link = wait_for(lambda: opened.exists() and opened.read_text())
        assert link == referee.links["W"] and link.startswith("http://localhost:") and get(link) == 200
        referee.send_signal(signal.SIGTERM)
        assert ending(referee, 130)[0] == ""
    [run] = log_lines(tmp_path / "run")
    assert [bot["spec"] for bot in run["bots"]] == ["intermediate", "human"] and run["format"] == "single"
    assert link.partition("=")[2] not in json.dumps(run)


def test_a_port_in_use_is_refused_before_any_run(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = command("play", "--south", "human", "--port", port, "--out", tmp_path / "run", status=2).stderr
    assert f"port {port}: Address already in use. Choose another" in said and not (tmp_path / "run").exists()


def test_an_open_table_answers_to_any_name_but_no_other_origin():
    site, person = SeatLinks("0.0.0.0", ip_address("0.0.0.0"), 80), SimpleNamespace(token="t")
    assert site.admits("den.test:80", "http://den.test:80") and not site.admits("den.test:80", "http://den.test:81")
    assert site.link(person) == f"http://{socket.gethostname()}:80/?token=t"
    assert site.link(person, from_here=True) == "http://127.0.0.1:80/?token=t"
    six = SeatLinks("::1", ip_address("::1"), 80)
    assert six.link(person) == "http://[::1]:80/?token=t" and six.admits("[::1]:80", None)


@pytest.mark.parametrize(
    ("text", "name"),
    [("human", "human"), ("Ann=human", "Ann"), ("./human", None), ("cmd:bot --as=human", None), ("human=random", None)],
)
def test_naming_a_person(text, name):
    assert getattr(LiveTable().entrant(text), "name", None) == name
