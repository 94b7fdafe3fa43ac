"""From a folder of zips to a published site."""

import io
import json
import shutil
import zipfile

import pytest

from harness import api
from harness.bots.confinement.builds import build_cache
from tests.organising.test_intake import zipped
from tests.support import cli, launch, log_lines, wait_for

BOT = """
from harness.sdk import Action
from reference_bots import Random

class Mine(Random):
    def call(self, turn):
        print("printed-by-NAME", flush=True)
        if turn.action_number == 1:
            raise ValueError("raised-by-NAME")
        return Action(super().call(turn), "told-by-NAME", "noted-by-NAME")
"""


def everything(folder):
    """Each file's bytes by its path, with what is in the zips."""
    found = {}
    for path in (path for path in folder.rglob("*") if path.is_file()):
        found[str(path.relative_to(folder))] = data = path.read_bytes()
        if path.suffix == ".zip":
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                found[str(path.relative_to(folder))] = b"\n".join(map(archive.read, archive.namelist()))
    return found


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("competition")
    (sent := folder / "sent").mkdir()
    zipped(sent / "ann.zip", {"ann/bot.py": BOT.replace("NAME", "ann")})
    (sent / "bob.py").write_text(BOT.replace("NAME", "bob"))
    zipped(sent / "bomb.zip", {"../x.py": ""})
    from reference_bots import Beginner, Random

    options = {"ann": {"key": "option-of-ann"}, "bob": {"key": "option-of-bob"}}
    run = api.tournament([Beginner], entries=sent, count=2, options=options, out=folder / "run", jobs=1, progress=False)
    shutil.rmtree(sent)
    api.amend(run, reason="Late <b>", enter=("cat", Random), progress=False)
    api.amend(run, reason="Rude", penalty=("bob", 2), progress=False)
    return api.resume(run, progress=False)


@pytest.mark.slow
def test_a_finished_site_verifies_and_holds_nothing_private(finished, tmp_path):
    first = log_lines(finished.folder)[0]
    assert [each["name"] for each in first["left_out"]] == ["bomb"] and len(finished.matches) == 6
    site = api.publish(finished, tmp_path)
    proof = api.verify(site / "log.jsonl", seed_hash=api.verify(finished).seed_hash)
    assert proof.ok and proof.standings == finished.standings and "penalty 2" in (site / "index.html").read_text()
    assert "Late &lt;b&gt;" in (site / "index.html").read_text()
    files = everything(tmp_path)
    for name, data in files.items():
        for owner in ("ann", "bob"):
            for what in ("printed-by", "raised-by", "noted-by", "option-of"):
                assert (f"{what}-{owner}".encode() in data) == (name == f"private/{owner}.zip"), (name, what, owner)
        assert name.startswith("private") or not any(
            word in data for word in (str(finished.folder.parent).encode(), b"class:reference_bots")
        )
    assert b"told-by-ann" in files["private/bob.zip"] and first["seed"].encode() not in files["private/bob.zip"]

    own, whole = api.explain(tmp_path / "private/ann.zip", bot="ann"), api.explain(finished, bot="ann")
    assert own.bot == whole.bot and len(own.matches) == 3
    again = api.replay(tmp_path / "private/ann.zip", "ann", bot=finished.folder / "entries/ann")
    assert again.decisions > 100 and again.changed == []
    for refused in (api.resume, api.verify, lambda run: api.replay(run, "bob", bot="random")):
        with pytest.raises(api.Error, match="copy"):
            refused(tmp_path / "private/ann.zip")


@pytest.mark.parametrize("same_deals", [False, True])
@pytest.mark.slow
def test_no_byte_that_is_published_in_mid_run_gives_away_a_deal_to_come(tmp_path, same_deals):
    from reference_bots import Random

    bots, run = [(name, Random) for name in "abcd"], tmp_path / "run"
    api.tournament(bots, count=2, knockout=2, same_deals=same_deals, out=run, progress=False)
    api.publish(run, tmp_path / "site")
    api.amend(run, reason="Mended", replace=("a", Random), progress=False)
    api.resume(run, progress=False)
    lines = log_lines(run)
    seeds = [line["seed"] for line in lines if line.get("seed")]
    assert len(seeds) == 2 - same_deals
    shown = 0
    for kept in range(1, len(lines) - 1, 4):
        (run / "log.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines[:kept]) + '{"type":"de')
        if api.open_run(run).is_finished:
            continue
        api.publish(run, tmp_path / "site")
        ruling = next((at for at, line in enumerate(lines) if line["type"] == "ruling" and at >= kept), len(lines))
        hands = {hand for line in lines[kept:ruling] if line["type"] == "deal" for hand in line["deal"][2:].split()}
        spelt = [*seeds, *hands, *("".join(s + r for s, r in zip("SHDC", h.split("."), strict=True)) for h in hands)]
        files = everything(tmp_path / "site")
        assert "public/log.jsonl" not in files and "private/d.zip" in files
        assert not [(name, word) for name, data in files.items() for word in spelt if word.encode() in data]
        shown += b"[Deal " in files["public/deals.pbn"]
    assert bool(shown) != same_deals


@pytest.mark.slow
def test_a_field_is_checked_side_by_side_with_reports_to_send_back(tmp_path):
    (sent := tmp_path / "sent").mkdir()
    (sent / "good.py").write_text("from reference_bots import Random\n")
    (sent / "buggy.py").write_text(BOT)
    zipped(sent / "unbuilt.zip", {"bot.toml": 'name = "good"\nbuild = ["false"]\ncommand = ["x"]'})
    (sent / "junk.zip").write_text("no zip")
    done = cli(
        "check", "--entries", "sent", "--case", "over-a-bid", "--json", "--out", "reports", cwd=tmp_path, status=1
    )
    found = {bot["bot"]: [case["status"] for case in bot["cases"]] for bot in json.loads(done.stdout)["bots"]}
    assert found == {"buggy": ["fail"], "good": ["pass"], "junk": ["fail"], "unbuilt": ["fail"]}
    reports = {path.stem: path.read_text() for path in (tmp_path / "reports").iterdir()}
    assert reports.keys() == found.keys() and "raised-by" in reports["buggy"] and "did not build" in reports["unbuilt"]
    assert not any("bridge-entries" in text or str(tmp_path) in text for text in reports.values())


@pytest.mark.slow
def test_a_killed_check_leaves_no_unpacked_entry_and_no_cache(tmp_path, monkeypatch, left_running):
    for folder in (sent := tmp_path / "sent", temporary := tmp_path / "tmp"):
        folder.mkdir()
    zipped(sent / "slow.zip", {"bot.toml": 'build = ["sh", "-c", "touch begun; sleep 600"]\ncommand = ["x"]'})
    monkeypatch.setenv("TMPDIR", str(temporary))
    with launch("check", "--entries", sent, cwd=tmp_path) as check:
        [begun] = wait_for(lambda: list(temporary.glob("*/slow/begun")))
        (cache := build_cache(begun.parent)).mkdir(parents=True, exist_ok=True)
        check.kill()
    wait_for(lambda: not left_running())
    assert not cache.exists() and not list(temporary.iterdir())
