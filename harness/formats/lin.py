"""Reads Bridge Base's LIN, a run of `key|value|` pairs that has no published specification."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from urllib.parse import unquote

from harness.formats.game import NO_CARDS, PASSED_OUT, ContractBid, Game, board_number, quoted, seat_seeds
from harness.formats.hands import read_outline
from harness.rules import Call, Card, Hand, Seat, Vulnerability
from harness.rules.calls import DOUBLE, PASS, REDOUBLE
from harness.rules.cards import DECK, SPADES_FIRST
from harness.runs.lines import CLOSED, OPEN

# The order of hands and names, and of the dealer's digit from 1.
LIN_SEATS = (Seat.SOUTH, Seat.WEST, Seat.NORTH, Seat.EAST)
VULNERABILITIES = {
    "o": Vulnerability.NONE,
    "n": Vulnerability.NORTH_SOUTH,
    "e": Vulnerability.EAST_WEST,
    "b": Vulnerability.BOTH,
}
# Our own key, for the seeds of the seats' random choices. Other readers skip a key that they do not know.
SEEDS_KEY = "zs"
_CALLS = {"P": PASS, "PASS": PASS, "D": DOUBLE, "X": DOUBLE, "DBL": DOUBLE} | dict.fromkeys(
    ("R", "XX", "RDBL"), REDOUBLE
)
_CARDS = {str(card): card for card in DECK} | {f"{card.rank}{card.suit.letter}": card for card in DECK}
# A teaching movie may name the suit alone, or with an x.
_LOW_CARDS = {suit.letter + x: suit for suit in SPADES_FIRST for x in ("", "X")}
_KEYS = {"md", "sv", "mb", "an", "pc", "mc", "qx", "ah", "bn", "pn", "vg", "rs", "nt", "pg"}
_PROSE = {"an", "nt", "pn", "vg", "dealer"}
_CALL = re.compile(r"([1-7](?:NT?|[CDHS])|PASS|R?DBL|XX|[PDRX])|[^\s!*,-]")
_HOLDING = re.compile(r"([SHDC])([^SHDC]*+)")
_KEY = re.compile(r"(?:\A|\W)([a-z]{2})\Z")
_RESULT = re.compile(r"([1-7](?:NT?|[CDHS]))([NESW])(X{0,2})(=|[-+]\d\d?)?")
_BOARD = re.compile(r"(?:board|deal|bd)\W{0,3}(\d{1,9})|\A(\d{1,9})\Z", re.IGNORECASE)


# A line, a key and a value. Keys of more than two letters come from a link's parameters.
Pair = tuple[int, str, str]


def read_pairs(pairs: Iterable[Pair]) -> Iterator[Game]:
    reader = _Reader()
    for line, key, value in pairs:
        if key in ("vg", "qx", "link") or (key == "md" and value and reader.game and reader.game.hands is not None):
            yield from reader.finish()
        # LIN that was cut out of a link keeps its escapes.
        if "%" in value and (key not in _PROSE or (key == "pn" and "," not in value)):
            value = unquote(value).strip()
        reader.add(line, key, value)
    yield from reader.finish()


def split_pairs(chunks: Iterable[str], line: int = 1) -> Iterator[Pair]:
    """Splits text into pairs. `line` is the number of its first line."""
    key = ""
    begun: list[str] = []
    for chunk in chain(chunks, ["|"]):
        *fields, rest = chunk.split("|")
        if fields:
            fields[0] = "".join([*begun, fields[0]])
            begun.clear()
        begun.append(rest)
        for field in fields:
            breaks = field.count("\n")
            if key and key not in _KEYS and field in _KEYS:  # The key was only the tail of someone's chat.
                key = field
            elif key:
                yield line, key, (field.replace("\n", "") if breaks else field).strip()
                key = ""
            elif len(field) == 2 and field.isalpha():
                key = field.lower()
            # Passing over what is no key finds the pairs again after a stray bar in someone's chat.
            elif found := _KEY.search(field.rstrip().lower()[-3:]):
                before = field.rstrip()[:-2].rpartition("\n")[2].strip()
                key = found[1] if not before or before.lower().endswith("lin=") else ""
            line += breaks


class _Reader:
    """Builds one record at a time from LIN's pairs, and keeps the match's header and names between records."""

    def __init__(self) -> None:
        self.game: Game | None = None
        self._position: int | None = None
        self._names: Sequence[str] = ()
        # A second sv or ah after a deal belongs to the next deal, in a file that puts them first.
        self._early: dict[str, tuple[int, str]] = {}
        self._header: Sequence[str] = ("",) * 9
        self._header_line = 0
        self._results: Sequence[str] = ()
        self._results_line = 0
        self._latest: tuple[int, Game] | None = None

    def add(self, line: int, key: str, value: str) -> None:
        if key == "pc":
            _read_card(self._current(line), line, value)
        elif key == "mb":
            game = self._current(line)
            if not game.calls:
                self._seat_players(game)
            _read_calls(game, line, value)
        elif key == "an":
            if value and self.game and self.game.calls:
                self.game.explanations[len(self.game.calls) - 1] = value
        elif key == "md" and value:
            game = self._current(line)
            for early, (where, text) in self._early.items():
                _read_heading(game, where, early, text)
            self._early.clear()
            self._seat_players(game)
            _read_deal(game, line, value)
        elif key == "qx":
            self._early.clear()
            game = self._current(line)
            place, _, title = value.partition(",")
            game.room = {"o": OPEN, "c": CLOSED}.get(place[:1].lower())
            game.board = self._position = board_number(place)
            _read_heading(game, line, "ah", title)
        elif key in ("sv", "ah", "bn"):
            game = self._current(line)
            if game.hands is not None and ("vulnerability" if key == "sv" else "board") in game.lines:
                self._early[key] = line, value
            else:
                _read_heading(game, line, key, value)
        elif key == "mc" and value:
            game = self._current(line)
            game.lines["claim"] = line
            if len(value) <= 2 and value.isdecimal() and int(value) <= 13:
                game.claim = int(value)
            else:
                game.add_problem("claim", f"{quoted(value)} is not a claim: write declarer's tricks, 0 to 13")
        elif key == "pn":
            self._names = [name.strip() for name in value.split(",", 8)]
        elif key == "vg":
            # From the right, because a title may hold commas.
            self._header = [*value[-1000:].rsplit(",", 8), *[""] * 8][:9]
            self._header_line, self._results = line, ()
        elif key == "rs":
            self._results, self._results_line = value.upper().split(",") if value.strip(",") else (), line
        elif key == SEEDS_KEY and self.game:
            self.game.seeds = seat_seeds(value)
        elif key == "link":
            self._names = ()
            self._early.clear()
        elif key == "contract":
            _read_result(self._current(line), line, value)
        elif key in ("dealer", "unread"):
            self._current(line).add_problem("dealer" if key == "dealer" else "syntax", value)

    def finish(self) -> Iterator[Game]:
        game, position = self.game, self._position
        self.game = self._position = None
        if game is None or (game.hands is None and not (game.calls or game.cards or game.problems)):
            return
        if game.deal and position is not None:
            self._latest = position, game
        elif game.hands is None and self._latest and self._latest[0] == position:
            game.copy_deal_from(self._latest[1])
        _, _, scoring, first, _, home, _, away, _ = self._header
        game.teams, game.stage = (home.strip(), away.strip()), str(self._header_line)
        game.scoring = {"B": "bam", "P": "mp", "T": "totalpoints"}.get(scoring.strip().upper(), "")
        game.first_caller = game.dealer
        start = board_number(first)
        place = -1
        if position is not None and start is not None and game.room:
            place = 2 * (position - start) + (game.room == CLOSED)
        if 0 <= place < len(self._results):
            _read_result(game, self._results_line, self._results[place].strip())
        elif place < 0 and self._results and game.calls:
            game.add_remark(
                "unchecked", "the results in rs were not checked: vg and qx do not say which is this table's"
            )
        yield game

    def _current(self, line: int) -> Game:
        if self.game is None:
            self.game = Game(line)
        return self.game

    def _seat_players(self, game: Game) -> None:
        names = self._names[4:] if game.room == CLOSED and len(self._names) >= 8 else self._names
        south, west, north, east = [*names, "", "", "", ""][:4]
        game.players = north, east, south, west


def _read_heading(game: Game, line: int, key: str, value: str) -> None:
    if key != "sv":
        if found := _BOARD.search(value):
            game.board, game.lines["board"] = int(found[1] or found[2]), line
        return
    game.lines["vulnerability"] = line
    try:
        letter = "o" if value in ("", "0", "-") else value.lower()
        game.vulnerability = VULNERABILITIES.get(letter) or Vulnerability.parse(value)
    except ValueError:
        game.add_problem("vulnerability", f"{quoted(value)} is not a vulnerability: write o, n, e or b")


def _read_deal(game: Game, line: int, value: str) -> None:
    game.lines["deal"] = line
    if value[0] in "1234":
        game.dealer = LIN_SEATS[int(value[0]) - 1]
    elif value[0] in "56789":
        game.add_problem("dealer", f"{value[0]} is not a dealer: write 1 for South, 2 West, 3 North or 4 East", line)
    text = "".join((value[1:] if value[0].isdecimal() else value).upper().split())
    written = text.replace("10", "T").replace("-", "").rstrip(",").split(",")
    if len(written) > 4:
        return game.refuse_deal(f"it has {len(written)} hands")
    hands = [NO_CARDS] * 4
    for seat, hand in zip(LIN_SEATS, written, strict=False):
        if "X" in hand:  # Small cards that a lesson does not name.
            read_outline(game, seat, hand)
            continue
        cards = [_CARDS.get(suit + rank) for suit, ranks in _HOLDING.findall(hand) for rank in ranks]
        if None in cards or hand[:1] not in "SHDC":
            return game.refuse_deal(f"{seat}'s {quoted(hand)} is not a hand: write it as SAKQ2HT98DCJ76543")
        hands[seat.index] = Hand(filter(None, cards))
        if len(hands[seat.index]) < len(cards):
            return game.refuse_deal(f"{seat}'s {quoted(hand)} holds a card twice")
    game.set_hands(hands, infer="X" not in text)


def _read_calls(game: Game, line: int, value: str) -> None:
    if "unreadable call" in game.lines:
        return
    for word in _CALL.findall(value.upper()):
        if not word:
            game.lines["unreadable call"] = line
            return game.add_problem("auction", f"{quoted(value)} is not a call: write p, d, r or 1C to 7N", line)
        game.calls.append(_CALLS.get(word) or Call.parse(word))
        game.call_lines.append(line)


def _read_card(game: Game, line: int, value: str) -> None:
    card: Card | None = _CARDS.get(value) or _CARDS.get(value.upper().replace("10", "T").rstrip("!"))
    if card is None and (suit := _LOW_CARDS.get(value.upper())) is not None:
        game.low_cards[len(game.cards)] = suit
    elif card is None and value:
        game.add_problem("play", f"{quoted(value)} is not a card: write it as SA, HT or C2", line)
    if value:
        game.cards.append(card)
        game.card_lines.append(line)


def _read_result(game: Game, line: int, entry: str) -> None:
    """Reads an entry of `rs`. One that is not a result, such as an average given by the director, gets a note."""
    game.lines.update(contract=line, declarer=line, result=line)
    if entry in ("P", "PASS"):
        game.contract = PASSED_OUT
    elif found := _RESULT.fullmatch(entry):
        game.contract, game.declarer = ContractBid.parse(found[1] + found[3]), Seat(found[2])
        if found[4]:
            tricks = 6 + game.contract.call.level + int(found[4].replace("=", "0"))
            if 0 <= tricks <= 13:
                game.result = {None: tricks}
            else:
                game.add_problem("result", f"{quoted(entry)} would be {tricks} tricks")
    elif entry.strip("-"):
        game.add_remark(
            "unchecked", f"the result {quoted(entry)} was not checked: it is not a contract, such as 4HWx-1", line
        )
