import pytest

from harness.common.errors import InputError
from harness.formats.deals_file import read_boards
from tests.formats.samples import DEAL, HANDS, LIN, OTHER_DEAL, PBN, edited, saved


def read(folder, text):
    warnings = []
    boards = read_boards(saved(folder, text), warnings.append)
    return [(each.number, each.dealer.value, str(each.vulnerability), str(each.deal)) for each in boards], warnings


@pytest.mark.parametrize("text", [PBN, LIN, edited(PBN, "3H", "1C"), edited(PBN, "3H", "9Z"), edited(LIN, "|3H", "|?")])
def test_the_files_board_holds_whatever_its_auction(tmp_path, text):
    assert read(tmp_path, text) == ([(7, "N", "EW", DEAL)], [])


def test_the_board_cycle_gives_what_the_file_leaves_out(tmp_path):
    boards, _ = read(tmp_path, f'[Board "4"][Deal "{DEAL}"]\n[Deal "{OTHER_DEAL}"]')
    assert boards == [(4, "W", "All", DEAL), (2, "E", "NS", OTHER_DEAL)]


def test_an_unreadable_dealer_is_not_replaced_in_silence(tmp_path):
    boards, [warning] = read(tmp_path, edited(PBN, '[Dealer "N"]', '[Dealer "Q"]', '[Auction "N"]', '[Auction ""]'))
    assert boards == [(7, "S", "EW", DEAL)]
    assert "line 8: 'Q' is not a dealer" in warning


def test_a_deal_that_recurs_is_played_once(tmp_path):
    deals = [DEAL, OTHER_DEAL, DEAL, DEAL.replace("N:", "E:"), "N:" + " ".join(reversed(HANDS))]
    boards, _ = read(tmp_path, "\n".join(f'[Deal "{deal}"]\n' for deal in deals))
    assert [deal for *_, deal in boards] == [DEAL, OTHER_DEAL]


@pytest.mark.parametrize(
    ("deal", "why"),
    [
        (f"N:{HANDS[0]} - {HANDS[2]} -", "partial"),
        ("N:" + " ".join(HANDS[:3]), "partial"),
        ("N:A... K... Q... J...", "partial"),
        (DEAL.replace("953", "9xx"), "partial"),
        (DEAL.replace("KQT", "AQT"), "♠A is dealt to North and West"),
        (DEAL.replace("KQT", "KQ"), "North has 12 cards, East 13"),
        (DEAL.replace("KQT", "KQQ"), "holds a card twice"),
        (DEAL.replace("KQT", "KQZ"), "'Z' is not a rank"),
        (DEAL[2:], "not a seat, a colon and four hands"),
    ],
)
def test_an_unusable_deal_is_skipped_with_its_line(tmp_path, deal, why):
    boards, [warning] = read(tmp_path, f'% one\n[Board "3"]\n[Deal "{deal}"]\n\n{PBN}')
    assert [number for number, *_ in boards] == [7]
    assert "line 3: skipped board 3" in warning
    assert why in warning


def test_an_impossible_lin_deal_is_skipped_with_its_line(tmp_path):
    boards, [warning] = read(tmp_path, LIN + edited(LIN, "S763", "SA63"))
    assert len(boards) == 1
    assert "line 12: skipped board 7" in warning


@pytest.mark.parametrize("ending", ["", "{ the next comment }"])
def test_an_unclosed_comment_does_not_lose_deals_in_silence(tmp_path, ending):
    boards, [warning] = read(tmp_path, f'[Deal "{DEAL}"]\n\n{{ oops\n[Deal "{OTHER_DEAL}"]\n{ending}')
    assert len(boards) == 1
    assert "line 3: the comment that opens here" in warning


@pytest.mark.parametrize("content", ["", "a letter", '[Deal "N:- - - -"]', "md|1|", bytes(range(256))])
def test_a_file_without_a_usable_deal_is_refused(tmp_path, content):
    with pytest.raises(InputError, match="has no usable deal"):
        read(tmp_path, content)


def test_what_is_no_file_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "absent.pbn"):
        with pytest.raises(InputError, match="Cannot read"):
            read_boards(path, print)
