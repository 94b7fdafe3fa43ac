import io
import json

import pytest

from harness.common.errors import InputError
from harness.verify.output import open_verifier, write_json, write_text
from tests.formats.samples import DEAL, HANDS, LIN, OTHER_DEAL, PBN, edited, saved


def verify(folder, text):
    out = io.StringIO()
    write_json(open_verifier(saved(folder, text)), out)
    return json.loads(out.getvalue())


def found(folder, text, kind="problems"):
    [deal] = verify(folder, text)["deals"]
    return [(each["line"], each["rule"]) for each in deal[kind]]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (("Pass 3H", "Pass 2C"), [(17, "insufficient-bid")]),
        (("Pass 3H", "Pass X"), [(17, "illegal-double")]),
        (("X Pass", "XX Pass"), [(18, "illegal-redouble")]),
        (("X Pass Pass Pass", "X Pass Pass Pass 5D"), [(18, "auction-over")]),
        (("1D Pass", "1D XX", "Pass 3H", "Pass 2C"), [(16, "illegal-redouble"), (17, "insufficient-bid")]),
        (("Pass 3H", "Pass 8H"), [(17, "auction")]),
        (('[Dealer "N"]', '[Dealer "E"]'), [(15, "auction")]),
        (("SK S2", "SK D2"), [(21, "revoke")]),
        (("SK S2", "SK D2", "C3 CA", "D5 CA"), [(21, "revoke"), (23, "revoke")]),
        (("SK S2", "SK SQ"), [(21, "card-not-held")]),
        (("C3 CA", "SK CA"), [(23, "card-not-held")]),
        (("C3 CA C2 C4", "D5 CA - -"), [(23, "revoke")]),
        (("C3 CA C2 C4", "- CA D9 -"), [(23, "revoke")]),
        (("C3 CA", "C1 CA"), [(23, "play")]),
        (('"4HX"', '"4H"', "NS 200", "NS 100"), [(12, "contract")]),
        (('[Declarer "W"]', '[Declarer "E"]'), [(11, "declarer")]),
        (('"9"', '"2"', "NS 200", "NS 2300"), [(13, "result")]),
        (('"9"', '"14"'), [(13, "result")]),
        (('"9"', '"EW 9 NS 3"'), [(13, "result")]),
        (("NS 200", "NS 100"), [(14, "score")]),
        (("NS 200", "EW 200"), [(14, "score")]),
        (("NS 200", "200"), [(14, "score")]),
        (("KQT", "AQT"), [(10, "deal")]),
    ],
)
def test_a_pbn_problem_has_its_line_and_rule(tmp_path, changes, expected):
    assert found(tmp_path, edited(PBN, *changes)) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (("mb|3H", "mb|2C"), [(5, "insufficient-bid")]),
        (("pc|H2", "pc|D5"), [(7, "revoke")]),
        (("pc|H2", "pc|H4"), [(7, "card-not-held")]),
        (("4HWx-1", "4HW-1"), [(2, "contract")]),
        (("4HWx-1", "4HWx="), [(2, "result")]),
        (("4HWx-1", "", "mc|9", "mc|2"), [(8, "claim")]),
    ],
)
def test_a_lin_problem_has_its_line_and_rule(tmp_path, changes, expected):
    assert found(tmp_path, edited(LIN, *changes)) == expected


def test_a_problem_names_its_board_line_and_rule(tmp_path):
    out = io.StringIO()
    path = saved(tmp_path, edited(PBN, "SK S2", "SK D2"))
    assert write_text(open_verifier(path), out) == 1
    assert out.getvalue().splitlines() == [
        f"{path}, line 21 (board 7): trick 1: East played ♦2, but spades were led and it holds ♠9 ♠5 ♠2 [revoke]",
        "Checked 1 deal: 1 problem.",
    ]


def test_an_unfinished_record_is_no_error_and_tells_what_it_can(tmp_path):
    start = f'[Dealer "N"][Vulnerable "None"][Deal "{DEAL}"]\n'
    endings = ["", '[Auction "N"]\n1D Pass *', '[Auction "N"]\n1D X 1NT AP', '[Auction "N"]\nAP']
    result = verify(tmp_path, "\n\n".join(start + ending for ending in endings))
    assert result["ok"]
    assert [
        [deal[key] for key in ("board", "contract", "declarer", "tricks", "score_ns")] for deal in result["deals"]
    ] == [
        [None, None, None, None, None],
        [None, None, None, None, None],
        [None, "1NT", "S", None, None],
        [None, "Pass", None, None, 0],
    ]


def test_the_last_trick_and_a_card_after_it(tmp_path):
    rows = "\n".join(f"H{rank} D{rank} C{rank} S{rank}" for rank in "23456789TJQKA")
    text = f'[Deal "{OTHER_DEAL}"][Vulnerable "All"][Auction "N"]\n7S AP\n[Play "E"]\n{rows}\n'
    [deal] = verify(tmp_path, text)["deals"]
    assert (deal["tricks"], deal["score_ns"], deal["problems"]) == (13, 2210, [])
    assert found(tmp_path, text + "H2") == [(17, "play-over")]
    assert found(tmp_path, text + '[Result "12"]') == [(17, "result")]


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        (("SK S2", "SK ^R D2"), "revoke"),
        (("Pass 3H", "Pass ^I 2C"), "auction"),
        (('"9"', '"^2"', "NS 200", "NS 2300"), "result"),
        ((HANDS[1], "-", HANDS[3], "-"), "partial-deal"),
    ],
)
def test_what_the_file_itself_explains_is_a_remark(tmp_path, changes, rule):
    text = edited(PBN, *changes)
    assert found(tmp_path, text) == []
    assert [each for _, each in found(tmp_path, text, "remarks")] == [rule]


def test_a_record_without_a_deal_is_checked_but_not_listed(tmp_path):
    result = verify(tmp_path, PBN + '\n[Board "8"]\n[Auction "N"]\n1S 1C AP')
    assert (len(result["deals"]), result["ok"]) == (1, False)
    assert [each["rule"] for each in result["problems"]] == ["insufficient-bid"]


@pytest.mark.parametrize(
    ("tags", "rules"),
    [
        ('[Score "EW 530"][ScoreRubber "500/30"]', []),
        ('[Score "EW 80"]', ["score"]),
        ('[ScoreRubber "EW 700/30"]', ["rubber-score"]),
        ('[Vulnerable "EW"]', ["vulnerability"]),
        ('[Score "EW 680"][ScoreRubber "EW 650/30"]', []),  # With honours.
    ],
)
def test_a_rubber_is_scored_from_its_history(tmp_path, tags, rules):
    history = '[ScoreRubberHistory "NS 0 0 / 100 0 0 EW 0 0 / 0 120 70"]'
    text = f'[Deal "{OTHER_DEAL}"][Contract "1H"][Declarer "E"][Result "7"]{history}{tags}'
    assert [rule for _, rule in found(tmp_path, text)] == rules


def two_rooms(open_tags, closed_tags):
    made = edited(PBN, '"9"', '"10"', "NS 200", "EW 790")
    return f"{closed_tags}\n{PBN}\n{open_tags}\n{made}"


@pytest.mark.parametrize(
    ("open_tags", "closed_tags"),
    [
        ('[Room "Open"][HomeTeam "A"][VisitTeam "B"]', '[Room "Closed"][HomeTeam "#"][VisitTeam "#"]'),
        ('[Room "Open"][HomeTeam "A"][VisitTeam "B"]', '[Room "Closed"][HomeTeam "B"][VisitTeam "A"]'),
        ('[HomeTeam "A"][VisitTeam "B"]', '[HomeTeam "B"][VisitTeam "A"]'),
        ('[Room "Open"][North "A"][South "A"]', '[Room "Closed"][North "B"][South "B"]'),
    ],
)
def test_two_rooms_make_a_match(tmp_path, open_tags, closed_tags):
    header = '[HomeTeam "A"][VisitTeam "B"]\n\n'
    [match] = verify(tmp_path, header + two_rooms(open_tags, closed_tags))["matches"]
    assert match == {"home": "A", "away": "B", "units": 1, "imps": [0, 14], "margin": -14}


def test_tables_of_a_pairs_event_make_no_match(tmp_path):
    assert verify(tmp_path, two_rooms("", ""))["matches"] == []


def test_a_file_without_records_is_refused_before_any_output(tmp_path):
    out = io.StringIO()
    with pytest.raises(InputError, match="has no deal"):
        write_json(open_verifier(saved(tmp_path, "Dear all, {")), out)
    assert out.getvalue() == ""


def test_a_file_has_no_seed(tmp_path):
    with pytest.raises(InputError, match="--seed-hash is for a run"):
        open_verifier(saved(tmp_path, PBN), "0" * 64)
