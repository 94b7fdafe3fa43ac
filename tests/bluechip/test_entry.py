import pytest

from harness import api
from harness.bots.specs import parse_bot
from harness.common.errors import InputError
from harness.events.plan import plan_match
from tests.bluechip.helpers import manifest, scripted


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"protocol": "blue chip"}, "Did you mean 'bluechip'"),
        ({"protocol": "grpc", "command": ["x"], "timing": False}, "'timing' is only for a bot with protocol"),
        ({"command": ["x", "{host}"]}, "needs {port}"),
        ({"command": []}, "'command' must be"),
        ({"command": ["x", "{port}"], "port": 2000}, "'port' is for a client with no 'command'"),
        ({"build": ["make"]}, "'build' has no effect without a 'command'"),
        ({"port": 65533}, "'port' must be"),
        ({"port": "2000"}, "'port' must be"),
        ({"host": ""}, "'host' must be"),
        ({"timing": "no"}, "'timing' must be true or false"),
        ({"lead_pause": -1}, "'lead-pause' must be"),
        ({"alert": True}, "Did you mean 'alerts'"),
    ],
)
def test_a_wrong_manifest_is_explained(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        parse_bot(str(manifest(tmp_path, **keys)))


def test_only_a_client_started_by_hand_is_trusted(tmp_path):
    assert parse_bot(str(manifest(tmp_path / "a"))).record().trusted
    assert not parse_bot(str(scripted(tmp_path / "b"))).record().trusted


@pytest.mark.parametrize(
    ("keys", "options", "warning"),
    [
        ({}, {}, None),
        ({}, {"format": "rubber"}, "has no part-scores"),
        ({}, {"option": ("chip.timing=false",)}, "cannot send --option"),
        ({}, {"bidding_only": True}, "is started again after each contract"),
        ({"skips-play": True}, {"bidding_only": True}, None),
    ],
)
def test_warnings(tmp_path, keys, options, warning):
    warned = []
    plan_match([scripted(tmp_path / "chip", **keys), "beginner"], options, None, warned.append)
    assert [warning in each and each.startswith("chip ") for each in warned] == ([True] if warning else [])


def test_a_client_that_skips_the_play_is_refused_where_it_would_be_asked_for_cards(here):
    bot = manifest(here / "chip", command=["never-started", "{port}"], **{"skips-play": True})
    with pytest.raises(api.Error, match="chip has skips-play"):
        api.match(bot, "random")
    run = api.tournament([bot, "random", "beginner"], count=1, jobs=1, skip_broken=True, progress=False)
    assert sorted(each.name for each in run.standings) == ["beginner", "random"]
