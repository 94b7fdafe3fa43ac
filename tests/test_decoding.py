import io
import random

import pytest

from harness.common.decoding import read_text
from tests.formats.samples import DEAL, LIN, PBN

LATIN = ["é", "Søgne Ø", "\xa0", "“x”", "½ ±§", "Müller–ß"]
OTHERS = ["♠♥♦♣", "2+♣", "Гедо", "橋牌", "👨\u200d🔬 ✅", "77 ℃", "Żółć", "e\u0301"]


def text_of(data):
    return "".join(read_text(io.BytesIO(data))).removeprefix("\ufeff")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_short_texts_with_any_words_in_them(encoding):
    chance = random.Random(encoding)
    for _ in range(100):
        text = chance.choice((PBN, LIN, DEAL, 'command = ["./bot"]\nname = "x"'))[: chance.randrange(20, 600)]
        at = chance.randrange(1, len(text))
        text = text[:at] + chance.choice(LATIN if encoding == "cp1252" else LATIN + OTHERS) + text[at:]
        assert text_of(text.encode(encoding)) == text


@pytest.mark.parametrize(("encoding", "word"), [("latin-1", "Zoë"), ("utf-8", "♠ë"), ("utf-16", "🂡🂡")])
def test_one_odd_character_far_in_or_between_two_reads(encoding, word):
    for place in (*range(32_764, 32_769), *range(65_531, 65_538), 1_000_000):
        text = "x" * place + word + "\n"
        assert text_of(text.encode(encoding)) == text


def test_a_line_in_latin_1_leaves_the_utf_8_around_it():
    assert text_of("4♠\n".encode() + "Zoë\n".encode("latin-1") + "“x”".encode()) == "4♠\nZoë\n“x”"


def test_any_bytes_give_some_text():
    chance = random.Random(1)
    for start in (b"", b"\0", b"a\0", b"\xff\xfe", b"\xef\xbb\xbf", b"\0\0\xfe\xff", b"+/v8", b"\x84\x31\x95\x33"):
        for size in range(1, 40):
            assert text_of(start + chance.randbytes(size))
