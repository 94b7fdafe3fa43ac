from urllib.parse import quote, quote_plus

import pytest

from harness.formats.files import read_games
from tests.formats.samples import DEAL, FACTS, LIN, edited, facts, saved

VIEWER = "https://www.bridgebase.com/tools/handviewer.html"
ONE_LINE = edited(LIN[LIN.index("pn|") :].replace("\n", ""), "qx|o7|", "st||", "sv|e|", "ah|Board 7|sv|e|")
QUERY = (
    "n=SKQTHQ2DAT865C953&s=s763ht6dkqj9cqj102&w=SAJ84HK97543DC764&d=n&v=e&b=7&nn=north&en=east&sn=south&wn=Zo%C3%AB"
    "&a=1dp2d!(a%20raise)2hp3h{why%20not?}p4hdppp&p=sks2s3sah3h2hah6{+ouch}cac2c4c3&c=9"
)
LINKS = {
    "plain": f"{VIEWER}?lin={ONE_LINE}",
    "wholly encoded": f"{VIEWER}?bbo=y&lin={quote(ONE_LINE)}",
    "with pluses": f"{VIEWER}?lin={quote_plus(ONE_LINE)}",
    "but for the bars": f"{VIEWER}?lin={quote(ONE_LINE, safe='|')}",
    "but for some bars": f"{VIEWER}?lin={quote(ONE_LINE).replace('%7C', '|', 7)}",
    "without its address": quote(ONE_LINE),
    "inside another link": f"https://example.org/?url={quote(f'{VIEWER}?lin={quote(ONE_LINE)}', safe='')}&id=1",
    "parameters": f"{VIEWER}?{QUERY}",
    "parameters alone": f"?{QUERY}",
    "parameters in capitals": f"{VIEWER}?{QUERY.upper()}",
    "parameters encoded": f"{VIEWER}?{edited(QUERY, '(a%20raise)', '%28a+raise%29')}",
    "North by default": f"{VIEWER}?{edited(QUERY, '&d=n', '')}",
    "in a page": f'<iframe src="{VIEWER}?{QUERY.replace("&", "&amp;")}"></iframe>',
    "in a table": f"| 7 | {VIEWER}?{QUERY} |",
    "encoded, in a table": f"| board | link |\n|---|---|\n| 7 | {VIEWER}?lin={quote(ONE_LINE)} |",
    "in a letter": f"Dear all,\n\nsee [this]({VIEWER}?{QUERY}), and weep.\n",
}


@pytest.mark.parametrize("link", LINKS)
def test_a_link_gives_its_record(tmp_path, link):
    assert facts(saved(tmp_path, LINKS[link])) == [FACTS]


def test_each_link_of_a_file_stands_alone(tmp_path):
    deal = "md|3S763HT6DKQJ9CQJT2%2CSAJ84HK97543DC764%2cSKQTHQ2DAT865C953|"
    lines = [f"{VIEWER}?lin={deal}", f"{VIEWER}?lin=sv|b|ah|Board%201|{deal}", "", f"{VIEWER}?{QUERY} {VIEWER}?{QUERY}"]
    games = list(read_games(saved(tmp_path, "\n".join(lines))))
    assert {str(game.deal) for game in games} == {DEAL}
    assert [(game.line, game.board, str(game.vulnerability)) for game in games] == [
        (1, None, "None"),
        (2, 1, "All"),
        *[(4, 7, "EW")] * 2,
    ]


def test_only_a_link_has_its_words_decoded(tmp_path):
    link = f"nt|see {VIEWER}?lin={quote(ONE_LINE)}|"
    text = edited(LIN, "a raise", "5+ 100%ace", "qx|o7|", "qx|o1|ah|Board%207|", "QJT2,", "QJT2%2C") + link
    assert facts(saved(tmp_path, text)) == [FACTS | {"explanations": {2: "5+ 100%ace"}}]


def test_an_overtrick_is_no_space(tmp_path):
    [game] = read_games(saved(tmp_path, f"{VIEWER}?lin=" + edited(LIN, "4HWx-1", "4HWx+1", "\n", "", " ", "+")))
    assert (game.result, game.explanations) == ({None: 11}, {2: "a raise"})


def test_a_contract_in_place_of_the_auction(tmp_path):
    link = f"{VIEWER}?a=-4hxw&{QUERY}"
    assert facts(saved(tmp_path, link)) == [FACTS | {"auction": "", "explanations": {}}]


@pytest.mark.parametrize(
    ("query", "rules"),
    [
        (edited(QUERY, "h3h2", "h3d5"), ["revoke"]),
        (edited(QUERY, "c=9", "c=2"), ["claim"]),
        (edited(QUERY, "SKQT", "SAQT"), ["deal"]),
        (edited(QUERY, "d=n", "d=q"), ["dealer"]),
        ("myhand=M-1-2", ["syntax"]),
    ],
)
def test_a_faulty_link(tmp_path, query, rules):
    [record] = facts(saved(tmp_path, f"{VIEWER}?{query}"))
    assert [problem.rule for problem in record["problems"]] == rules


HANDS = QUERY[: QUERY.index("&d=n")]
ENDINGS = {
    "markup and a line break": '&a=1sppp{A <font color="red">top</font>\nclub}&d=e&v=b&b=2',
    "an empty line and a smile": "&a=1sppp{one :(\n\n2) two\n}&d=e&v=b&b=2",
    "parameters in a comment": "&a=1s{Q&A &b=9 &d=w #1}ppp&d=e&v=b&b=2",
    "an ampersand in an explanation": "&a=1s(!S & !H, &v=n (or not))ppp&d=e&v=b&b=2",
    "a title with markup": '&t=<b>The "big" one</b> &nbsp;<font color="#f00">(1</font>&a=1sppp&d=e&v=b&b=2',
    "broken before an ampersand": "&a=1sppp\n&d=e&v=b&b=2",
    "broken after an ampersand": "&a=1sppp&d=e&v=b&\nb=2",
    "broken in a value": "&a=1sp\npp&d=e&v=b&b=2",
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_free_text_in_a_link_hides_no_parameter(tmp_path, ending):
    first, second = facts(saved(tmp_path, f"{VIEWER}?{HANDS}{ENDINGS[ending]}\nAnd this:\n{VIEWER}?{QUERY}"))
    assert (first["board"], first["auction"], first["problems"]) == ((2, "East", "All", DEAL), "1S Pass Pass Pass", [])
    assert second == FACTS


@pytest.mark.parametrize("ending", ["&a=1sppp{never closed&d=e", "&a=1s(5+ppp&d=e", '&nn=O"Hara&d=e'])
def test_a_link_that_cannot_be_read_to_its_end_gives_no_deal(tmp_path, ending):
    [game] = read_games(saved(tmp_path, f"{VIEWER}?{HANDS}{ending}"))
    assert game.deal is None and "this link was not read" in game.problems[0].message


@pytest.mark.parametrize(
    ("query", "text"),
    [
        (f"{HANDS}&a=1s(5+!S)ppp", "5+!S"),
        (f"{HANDS}&a=1s(5+%20!S,%20NT+)ppp", "5+ !S, NT+"),
        (f"{HANDS}&a=1s%285+!S%29ppp", "5+!S"),
        (f"{HANDS}&a={quote_plus('1s(5+ !S, 11-21 HCP)ppp')}", "5+ !S, 11-21 HCP"),
        ("lin=" + edited(ONE_LINE, "a raise", "5+!S", "Board ", "Board"), "5+!S"),
        ("lin=" + quote_plus(edited(ONE_LINE, "a raise", "11-21 HCP")), "11-21 HCP"),
    ],
    ids=range(6),
)
def test_a_plus_in_an_explanation(tmp_path, query, text):
    [game] = read_games(saved(tmp_path, f"{VIEWER}?{query}"))
    assert list(game.explanations.values()) == [text]


@pytest.mark.parametrize("mark", ["'", "&#39;"])
@pytest.mark.parametrize("between", ["\n", ""], ids=["lines", "one line"])
@pytest.mark.parametrize("styles", [0, 10_000])
def test_a_saved_page_of_my_hands(tmp_path, mark, between, styles):
    names, rest = ONE_LINE.split("pg||", 1)
    record = f"{mark}{names}{quote(rest)}{mark}"
    row = f'<td><a href="{VIEWER}?bbo=y&myhand=M-1-2" onclick="hv_popuplin({record});return false;">Movie</a></td>'
    script = f'function hv_popuplin(lin) {{ open("{VIEWER}?lin=" + lin); }}\nvar to = "{VIEWER}?bbo=y&myhand=" + id;'
    head = "<!DOCTYPE html>\n<style>\n" + "td { top: 0 }\n" * styles + f"</style><script>\n{script}\n</script>\n"
    assert facts(saved(tmp_path, head + between.join([row, row]) + "\n</html>")) == [FACTS] * 2
