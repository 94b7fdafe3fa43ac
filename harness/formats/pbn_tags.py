"""PBN's tokeniser: finds the tags, their sections and comments, and where one game ends and the next begins."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from harness.formats.game import MOST_FINDINGS, quoted

_PLAIN_TAG = re.compile(r'\[(\w++) "([^"\\]*+)"\]')
_TAG = re.compile(r'\[\s*+(\w++)\s*+"((?:[^"\\]++|\\.)*+)"\s*+\]')
# As programs and people also write it: bare quotes inside, curly quotes, no quotes, a closing mark missing.
_LOOSE_TAG = re.compile(r'\[\s*+(\w++)\s*+(?:["“”](.*?)(?:["“”]\s*+(?:\]|$)|\]?$)|([^\[\]"]*+)\])')
_TAG_BEGUN = re.compile(r"\[\s*+\w*+$")
_TEXT = re.compile(r'(?:[^"{;\[]++|"[^"]*+"?)*+')
_MARK = re.compile(r"[{;\[]")
_ESCAPE = re.compile(r'\\(["\\])')
_SECTIONS = ("auction", "play")
_LONGEST_SECTION = 10_000
_TABLE_TAGS = ("auction", "play", "contract", "declarer", "result", "note")
_BOARD_TAGS = ("event", "site", "date", "board", "deal")
_CHECKED = r"\[\s*+(Deal|Dealer|Vulnerable|Auction|Play|Contract|Declarer|Result|Score\w*+)\b"
_CHECKED_TAG = re.compile(_CHECKED, re.IGNORECASE)
_ACTION = r"(?:[1-7](?:NT?|[CDHS])|Pass|AP|XX?|[CDHS](?:[2-9TJQKA]|10))\b"
_ACTIONS = re.compile(rf"(?<!\w){_ACTION}", re.IGNORECASE)
_STRAY_ACTIONS = re.compile(rf"[\s-]*+(?:{_ACTION}(?:[\s!?-]|=\d++=)*+)++$", re.IGNORECASE)
# As where files of two formats were joined.
_STRAY_DEAL = re.compile(r"^[NESW]:\S++ \S++ |\bmd\|")
# Tag names that no file can have. Such a tag's value is a message about a part of the record that was not read.
HIDDEN, UNREAD = "{", "["


@dataclass(slots=True)
class Tag:
    """A tag pair. `name` is in lower case, and `section` has the numbered lines after an Auction or Play tag."""

    name: str
    value: str
    line: int
    section: list[tuple[int, str]] | None = None


@dataclass(slots=True)
class GameTags:
    """The tags of one PBN game. If a tag is repeated, the first one counts."""

    tags: dict[str, Tag] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    repeats: list[Tag] = field(default_factory=list)
    unread: list[Tag] = field(default_factory=list)

    def add(self, tag: Tag) -> None:
        if tag.name == "note":
            self.notes.append(tag.value)
        elif tag.name == "auction" and "play" in self.tags:
            self.notes.clear()  # They were the play's, whose numbers are its own.
        if self.tags.setdefault(tag.name, tag) is not tag and tag.name != "note":
            self.repeats.append(tag)

    def join(self, later: "GameTags") -> None:
        for name, tag in later.tags.items():
            if self.tags.setdefault(name, tag) is not tag and name != "note":
                self.repeats.append(tag)
        self.repeats += later.repeats
        self.unread += later.unread
        self.notes += later.notes


def read_blocks(lines: Iterable[str]) -> Iterator[GameTags]:
    """The games, joined again where an empty line has fallen inside one."""
    game, was_lone = GameTags(), False
    for block in _paragraphs(_tags(lines)):
        if not block.tags and game.tags:
            game.unread += block.unread if len(game.unread) < MOST_FINDINGS else []
            continue
        is_lone = len(block.tags) == 1
        if (is_lone and "note" in block.tags) or (
            game.tags.keys().isdisjoint(block.tags) and ((was_lone and is_lone) or _continues(game, block))
        ):
            game.join(block)
        else:
            if game.tags or game.unread:
                yield game
            game = block
        was_lone = is_lone
    if game.tags or game.unread:
        yield game


def _continues(game: GameTags, block: GameTags) -> bool:
    return "deal" in game.tags and "board" not in block.tags and next(iter(block.tags)) in _TABLE_TAGS


def _paragraphs(tags: Iterable[Tag | None]) -> Iterator[GameTags]:
    """Splits at empty lines, and where one is missing: a second deal shows that the repeated tags began a game."""
    block, repeats = GameTags(), GameTags()
    # Whether the block is a second table, with an auction but no deal, that no empty line set apart.
    is_second = False
    for tag in tags:
        if tag is None:
            is_second = False
            if block.tags or block.unread:
                block.join(repeats)
                yield block
                block, repeats = GameTags(), GameTags()
        elif tag.name in (HIDDEN, UNREAD):
            block.unread += [tag] if len(block.unread) < MOST_FINDINGS else []
        elif is_second and not repeats.tags and tag.name in _BOARD_TAGS:
            yield block
            block, is_second = GameTags({tag.name: tag}), False
        elif repeats.tags or (tag.name in block.tags and tag.name != "note" and ("deal" in block.tags or is_second)):
            if not repeats.tags and tag.name == "deal" and tag.value == block.tags["deal"].value:
                continue
            repeats.add(tag)
            if tag.name in ("deal", "auction") and tag.name in block.tags:
                yield block
                block, repeats, is_second = repeats, GameTags(), "deal" not in repeats.tags
        else:
            block.add(tag)


def _tags(lines: Iterable[str]) -> Iterator[Tag | None]:
    """The tags, with None for an empty line and for the end. A tag's section is whole once the next tag has come."""
    section: list[tuple[int, str]] | None = None
    comment_line, comment = 0, list[str]()
    name = begun = ""
    for number, line in enumerate(lines, 1):
        at = 0
        if comment_line:
            at = line.find("}") + 1
            comment.append(line[:at] if at else line)
            if not at:
                continue
            yield from _hidden_by_comment("\n".join(comment), comment_line, section is not None)
            comment_line = 0
        elif line.startswith("%"):
            continue
        elif not line or line.isspace():
            yield None
            continue
        elif begun:
            line, begun = f"{begun} {line.strip()}", ""
        elif plain := _PLAIN_TAG.fullmatch(line):  # This case and the next only save time.
            name = plain[1].lower()
            section = [] if name in _SECTIONS else None
            yield Tag(name, plain[2], number, section)
            continue
        elif not _MARK.search(line):
            if ("|" in line or ":" in line) and _STRAY_DEAL.search(line):
                yield _unread(number, f"{quoted(line)} is not PBN, and was not checked")
            elif section is not None:
                section.append((number, line))
                if len(section) > _LONGEST_SECTION:
                    section = None
                    yield _unread(number, "the section is too long, and was not checked from here on")
            elif not name.endswith("table") and _STRAY_ACTIONS.match(line):
                yield _unread(number, f"{quoted(line.strip())} was not checked: it follows no Auction or Play tag")
            continue
        line = line.rstrip()
        while at < len(line):
            mark = line[at]
            if mark == ";":
                break
            if mark == "{":
                start, at = at + 1, line.find("}", at) + 1
                if not at:
                    comment_line, comment = number, [line[start:]]
                    break
                yield from _hidden_by_comment(line[start:at], number, section is not None)
            elif mark != "[":
                text = _TEXT.match(line, at)
                end = text.end() if text else len(line)
                if section is not None:
                    section.append((number, line[at:end]))
                at = end
            elif found := _TAG.match(line, at) or _LOOSE_TAG.match(line, at):
                name = found[1].lower()
                value = found[2] if found[2] is not None else found[3].strip(" '")
                section = [] if name in _SECTIONS else None
                yield Tag(name, _ESCAPE.sub(r"\1", value) if "\\" in value else value, number, section)
                at = found.end()
            elif _TAG_BEGUN.match(line, at):
                begun = line[at:]
                break
            else:
                if found := _CHECKED_TAG.match(line, at):
                    yield _unread(number, f'this tag was not checked: write it as [{found[1]:.30} "..."]')
                at += 1
    if comment_line:
        yield Tag(HIDDEN, "the comment that opens here has no }, so it hides the deals after it", comment_line)
    yield None


def _hidden_by_comment(comment: str, line: int, is_in_section: bool) -> Iterator[Tag]:
    """Reports what a comment may hide. Comments do not nest, so one that holds a { may have been left open."""
    if hidden := comment.rpartition("{")[0]:
        names = list(dict.fromkeys(name.title() for name in _CHECKED_TAG.findall(hidden)))
        left_open = "the comment that opens here has no } before the next {, so it hides"
        if names:
            yield Tag(HIDDEN, f"{left_open} {', '.join(names):.200}, which went unchecked", line)
        elif is_in_section and _ACTIONS.search(hidden):
            yield _unread(line, f"{left_open} what may be calls or cards, which went unchecked")


def _unread(line: int, message: str) -> Tag:
    return Tag(UNREAD, message, line)
