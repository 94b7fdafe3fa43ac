"""A call's meaning as the log spells it."""

from functools import lru_cache

from msgspec import Struct

from harness.rules.meanings import LIMITS, Meaning, Range

_FIELDS = (*LIMITS, "artificial", "forcing")


class MeaningRecord(Struct, frozen=True, omit_defaults=True, gc=False):
    """The meaning of the call at place `action` in a deal's auction."""

    action: int
    points: Range | None = None
    spades: Range | None = None
    hearts: Range | None = None
    diamonds: Range | None = None
    clubs: Range | None = None
    artificial: bool = False
    forcing: bool = False


# Both are cached, because a bot gives the same few meanings again and again.
@lru_cache(maxsize=4096)
def meaning_record(action: int, meaning: Meaning) -> MeaningRecord:
    return MeaningRecord(action, **{name: getattr(meaning, name) for name in _FIELDS})


@lru_cache(maxsize=4096)
def recorded_meaning(record: MeaningRecord) -> Meaning:
    return Meaning(**{name: getattr(record, name) for name in _FIELDS})
