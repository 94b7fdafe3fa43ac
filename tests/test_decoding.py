import io
import random

import pytest

from harness.common.decoding import read_text
from tests.formats.samples import DEAL, LIN, PBN, edited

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


@pytest.mark.parametrize("text", [PBN, LIN], ids=["pbn", "lin"])
def test_windows_text_is_not_read_as_utf_8_where_two_of_its_bytes_would_do(text):
    text = edited(text, "Club night", "ANDRÉ’S")
    assert text_of(text.encode("cp1252")) == text


@pytest.mark.parametrize("word", ["€5", "№1", "✅", "→", "4♠", "É"])
def test_one_symbol_in_utf_8_is_enough(word):
    text = edited(PBN, "Zoë", word)
    assert text_of(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("padding", ["\0", "\x1a"], ids=ascii)
def test_padding_does_not_hide_the_encoding(encoding, padding):
    assert text_of((PBN + padding * 200).encode(encoding)) == PBN + padding * 200


def test_any_bytes_give_some_text():
    chance = random.Random(1)
    for start in (b"", b"\0", b"a\0", b"\xff\xfe", b"\xef\xbb\xbf", b"\0\0\xfe\xff", b"+/v8", b"\x84\x31\x95\x33"):
        for size in range(1, 40):
            assert text_of(start + chance.randbytes(size))
