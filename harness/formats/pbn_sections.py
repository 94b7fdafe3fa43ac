"""Reads the calls after PBN's Auction tag, and the cards after its Play tag."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from harness.formats.game import Game, quoted
from harness.formats.pbn_tags import Tag
from harness.rules import Call, Card, Seat
from harness.rules.calls import CALLS, DOUBLE, PASS, REDOUBLE
from harness.rules.cards import DECK, SYMBOLS_TO_LETTERS

_CALLS = (
    {str(call).upper(): call for call in CALLS}
    | {f"{level}{spelling}": Call.parse(f"{level}NT") for level in range(1, 8) for spelling in ("N", "SA")}
    | dict.fromkeys(("P", "NB"), PASS)
    | dict.fromkeys(("D", "DB", "DBL", "DOUBLE"), DOUBLE)
    | dict.fromkeys(("R", "RD", "RDBL", "REDBL", "REDOUBLE"), REDOUBLE)
)
_CARDS: dict[str, Card | None] = (
    {str(card): card for card in DECK}
    | {f"{card.rank}{card.suit.letter}": card for card in DECK}
    | dict.fromkeys(("-", "--", "+", "CX", "DX", "HX", "SX"))
)
_WORD = re.compile(r"=\d{1,9}=?|\$\d*+|\^[A-Z]?|[!?]++|\*|[^\s=$^!?*]++|=")
_ALL_PASS = re.compile(r"\bALL ?PASS\b")
_PROSE = re.compile(r"[^\W\d]{4}")
_NOTE = re.compile(r"\s*+(\d{1,9})\s*+:(.*)")


def read_auction(game: Game, tag: Tag, notes: Sequence[str]) -> None:
    game.lines["auction"] = tag.line
    seat = _first_seat(game, tag) or game.dealer
    texts = {int(found[1]): found[2].strip() for note in reversed(notes) if (found := _NOTE.match(note))}
    calls = game.calls
    words = _words(game, tag, _CALLS)
    for line, word in words:
        if call := _CALLS.get(word):
            calls.append(call)
            game.call_lines.append(line)
        elif word == "AP":
            while not _is_over(calls):
                calls.append(PASS)
                game.call_lines.append(line)
        elif word[0] == "=":
            if calls and word != "=" and (text := texts.get(int(word.strip("=")))):
                game.explanations.setdefault(len(calls) - 1, text)
        elif word in ("-", "--") and not calls:
            seat = seat and seat.left
        elif word[0] == "^":
            # Whose turn it is, and what stands, is the director's ruling from here on.
            game.irregular.add("auction")
            game.lines["auction"] = line
            break
        elif word in ("*", "+", "-", "--"):
            _remark_on_unread(game, words, f"{word} ends the auction")
            break
        elif word[0] not in "!?$":
            if not _is_over(calls):
                game.add_problem("auction", f"{quoted(word)} is not a call: write Pass, X, XX or 1C to 7NT", line)
            _remark_on_unread(game, chain([(line, word)], words), f"the auction was read only as far as {quoted(word)}")
            break
    game.first_caller = seat if calls else None


def read_play(game: Game, tag: Tag) -> None:
    game.lines["play"] = tag.line
    game.first_column = _first_seat(game, tag) or (game.declarer and game.declarer.left)
    game.is_leader_unnamed = game.first_column is None
    words = _words(game, tag, _CARDS)
    for line, word in words:
        if word in _CARDS:
            if word[-1] == "X":
                game.low_cards[len(game.cards)] = Card.parse(f"{word[0]}2").suit
            game.cards.append(_CARDS[word])
            game.card_lines.append(line)
        elif word[0] == "^":
            game.irregular.add("play")
        elif word == "*":
            break
        elif word[0] not in "!?$=":
            if len(game.cards) >= 52:
                break
            game.add_problem("play", f"{quoted(word)} is not a card: write it as SA, HT or C2", line)
            game.cards.append(None)
            game.card_lines.append(line)
            if len(word) > 3:  # It may be more or less than one card, which would shift the columns.
                break
    _remark_on_unread(game, words, "a mark or a word that is not a card ends the play")


def _remark_on_unread(game: Game, words: Iterator[tuple[int, str]], why: str) -> None:
    for line, word in words:
        if _is_action(word):
            return game.add_remark("unchecked", f"{word} and what follows it were not checked: {why}", line)


def _is_action(word: str) -> bool:
    return len(word) > 1 and bool(_CALLS.get(word) or _CARDS.get(word))


def _first_seat(game: Game, tag: Tag) -> Seat | None:
    if tag.value.strip() in ("", "?", "-", "#"):
        return None
    try:
        return Seat.parse(tag.value)
    except ValueError:
        game.add_problem(tag.name, f"{quoted(tag.value)} is not a seat: write N, E, S or W")
        return None


def _is_over(calls: list[Call]) -> bool:
    return len(calls) >= 4 and calls[-3:] == [PASS] * 3


def _words(game: Game, tag: Tag, known: Mapping[str, object]) -> Iterator[tuple[int, str]]:
    for line, text in tag.section or ():
        text = text.upper()
        words = text.split()
        if not all(map(known.__contains__, words)):
            text = _ALL_PASS.sub("AP", text.translate(SYMBOLS_TO_LETTERS))
            words = [word if word[0] == "=" else word.replace("10", "T") for word in _WORD.findall(text)]
            if 2 * sum(map(known.__contains__, words)) < len(words) and _PROSE.search(words[0].removeprefix("PASS")):
                # Stray text, such as a hand generator's statistics.
                if any(word in known and _is_action(word) for word in words):
                    game.add_remark("unchecked", "this line was read as a comment, and was not checked", line)
                continue
        for word in words:
            yield line, word
