from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Subscription(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SUBSCRIPTION_UNSPECIFIED: _ClassVar[Subscription]
    SUBSCRIPTION_DEAL_END: _ClassVar[Subscription]
    SUBSCRIPTION_EVERY_ACTION: _ClassVar[Subscription]

class Scoring(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SCORING_UNSPECIFIED: _ClassVar[Scoring]
    SCORING_TEAMS: _ClassVar[Scoring]
    SCORING_SINGLE_DEAL: _ClassVar[Scoring]
    SCORING_RUBBER: _ClassVar[Scoring]

class Seat(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SEAT_UNSPECIFIED: _ClassVar[Seat]
    SEAT_NORTH: _ClassVar[Seat]
    SEAT_EAST: _ClassVar[Seat]
    SEAT_SOUTH: _ClassVar[Seat]
    SEAT_WEST: _ClassVar[Seat]

class Vulnerability(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VULNERABILITY_UNSPECIFIED: _ClassVar[Vulnerability]
    VULNERABILITY_NONE: _ClassVar[Vulnerability]
    VULNERABILITY_NORTH_SOUTH: _ClassVar[Vulnerability]
    VULNERABILITY_EAST_WEST: _ClassVar[Vulnerability]
    VULNERABILITY_BOTH: _ClassVar[Vulnerability]

class Strain(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    STRAIN_UNSPECIFIED: _ClassVar[Strain]
    STRAIN_CLUBS: _ClassVar[Strain]
    STRAIN_DIAMONDS: _ClassVar[Strain]
    STRAIN_HEARTS: _ClassVar[Strain]
    STRAIN_SPADES: _ClassVar[Strain]
    STRAIN_NOTRUMP: _ClassVar[Strain]

class Doubling(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DOUBLING_UNSPECIFIED: _ClassVar[Doubling]
    DOUBLING_UNDOUBLED: _ClassVar[Doubling]
    DOUBLING_DOUBLED: _ClassVar[Doubling]
    DOUBLING_REDOUBLED: _ClassVar[Doubling]

class Call(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CALL_UNSPECIFIED: _ClassVar[Call]
    CALL_PASS: _ClassVar[Call]
    CALL_DOUBLE: _ClassVar[Call]
    CALL_REDOUBLE: _ClassVar[Call]
    CALL_1C: _ClassVar[Call]
    CALL_1D: _ClassVar[Call]
    CALL_1H: _ClassVar[Call]
    CALL_1S: _ClassVar[Call]
    CALL_1NT: _ClassVar[Call]
    CALL_2C: _ClassVar[Call]
    CALL_2D: _ClassVar[Call]
    CALL_2H: _ClassVar[Call]
    CALL_2S: _ClassVar[Call]
    CALL_2NT: _ClassVar[Call]
    CALL_3C: _ClassVar[Call]
    CALL_3D: _ClassVar[Call]
    CALL_3H: _ClassVar[Call]
    CALL_3S: _ClassVar[Call]
    CALL_3NT: _ClassVar[Call]
    CALL_4C: _ClassVar[Call]
    CALL_4D: _ClassVar[Call]
    CALL_4H: _ClassVar[Call]
    CALL_4S: _ClassVar[Call]
    CALL_4NT: _ClassVar[Call]
    CALL_5C: _ClassVar[Call]
    CALL_5D: _ClassVar[Call]
    CALL_5H: _ClassVar[Call]
    CALL_5S: _ClassVar[Call]
    CALL_5NT: _ClassVar[Call]
    CALL_6C: _ClassVar[Call]
    CALL_6D: _ClassVar[Call]
    CALL_6H: _ClassVar[Call]
    CALL_6S: _ClassVar[Call]
    CALL_6NT: _ClassVar[Call]
    CALL_7C: _ClassVar[Call]
    CALL_7D: _ClassVar[Call]
    CALL_7H: _ClassVar[Call]
    CALL_7S: _ClassVar[Call]
    CALL_7NT: _ClassVar[Call]

class Card(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CARD_UNSPECIFIED: _ClassVar[Card]
    CARD_C2: _ClassVar[Card]
    CARD_C3: _ClassVar[Card]
    CARD_C4: _ClassVar[Card]
    CARD_C5: _ClassVar[Card]
    CARD_C6: _ClassVar[Card]
    CARD_C7: _ClassVar[Card]
    CARD_C8: _ClassVar[Card]
    CARD_C9: _ClassVar[Card]
    CARD_CT: _ClassVar[Card]
    CARD_CJ: _ClassVar[Card]
    CARD_CQ: _ClassVar[Card]
    CARD_CK: _ClassVar[Card]
    CARD_CA: _ClassVar[Card]
    CARD_D2: _ClassVar[Card]
    CARD_D3: _ClassVar[Card]
    CARD_D4: _ClassVar[Card]
    CARD_D5: _ClassVar[Card]
    CARD_D6: _ClassVar[Card]
    CARD_D7: _ClassVar[Card]
    CARD_D8: _ClassVar[Card]
    CARD_D9: _ClassVar[Card]
    CARD_DT: _ClassVar[Card]
    CARD_DJ: _ClassVar[Card]
    CARD_DQ: _ClassVar[Card]
    CARD_DK: _ClassVar[Card]
    CARD_DA: _ClassVar[Card]
    CARD_H2: _ClassVar[Card]
    CARD_H3: _ClassVar[Card]
    CARD_H4: _ClassVar[Card]
    CARD_H5: _ClassVar[Card]
    CARD_H6: _ClassVar[Card]
    CARD_H7: _ClassVar[Card]
    CARD_H8: _ClassVar[Card]
    CARD_H9: _ClassVar[Card]
    CARD_HT: _ClassVar[Card]
    CARD_HJ: _ClassVar[Card]
    CARD_HQ: _ClassVar[Card]
    CARD_HK: _ClassVar[Card]
    CARD_HA: _ClassVar[Card]
    CARD_S2: _ClassVar[Card]
    CARD_S3: _ClassVar[Card]
    CARD_S4: _ClassVar[Card]
    CARD_S5: _ClassVar[Card]
    CARD_S6: _ClassVar[Card]
    CARD_S7: _ClassVar[Card]
    CARD_S8: _ClassVar[Card]
    CARD_S9: _ClassVar[Card]
    CARD_ST: _ClassVar[Card]
    CARD_SJ: _ClassVar[Card]
    CARD_SQ: _ClassVar[Card]
    CARD_SK: _ClassVar[Card]
    CARD_SA: _ClassVar[Card]
SUBSCRIPTION_UNSPECIFIED: Subscription
SUBSCRIPTION_DEAL_END: Subscription
SUBSCRIPTION_EVERY_ACTION: Subscription
SCORING_UNSPECIFIED: Scoring
SCORING_TEAMS: Scoring
SCORING_SINGLE_DEAL: Scoring
SCORING_RUBBER: Scoring
SEAT_UNSPECIFIED: Seat
SEAT_NORTH: Seat
SEAT_EAST: Seat
SEAT_SOUTH: Seat
SEAT_WEST: Seat
VULNERABILITY_UNSPECIFIED: Vulnerability
VULNERABILITY_NONE: Vulnerability
VULNERABILITY_NORTH_SOUTH: Vulnerability
VULNERABILITY_EAST_WEST: Vulnerability
VULNERABILITY_BOTH: Vulnerability
STRAIN_UNSPECIFIED: Strain
STRAIN_CLUBS: Strain
STRAIN_DIAMONDS: Strain
STRAIN_HEARTS: Strain
STRAIN_SPADES: Strain
STRAIN_NOTRUMP: Strain
DOUBLING_UNSPECIFIED: Doubling
DOUBLING_UNDOUBLED: Doubling
DOUBLING_DOUBLED: Doubling
DOUBLING_REDOUBLED: Doubling
CALL_UNSPECIFIED: Call
CALL_PASS: Call
CALL_DOUBLE: Call
CALL_REDOUBLE: Call
CALL_1C: Call
CALL_1D: Call
CALL_1H: Call
CALL_1S: Call
CALL_1NT: Call
CALL_2C: Call
CALL_2D: Call
CALL_2H: Call
CALL_2S: Call
CALL_2NT: Call
CALL_3C: Call
CALL_3D: Call
CALL_3H: Call
CALL_3S: Call
CALL_3NT: Call
CALL_4C: Call
CALL_4D: Call
CALL_4H: Call
CALL_4S: Call
CALL_4NT: Call
CALL_5C: Call
CALL_5D: Call
CALL_5H: Call
CALL_5S: Call
CALL_5NT: Call
CALL_6C: Call
CALL_6D: Call
CALL_6H: Call
CALL_6S: Call
CALL_6NT: Call
CALL_7C: Call
CALL_7D: Call
CALL_7H: Call
CALL_7S: Call
CALL_7NT: Call
CARD_UNSPECIFIED: Card
CARD_C2: Card
CARD_C3: Card
CARD_C4: Card
CARD_C5: Card
CARD_C6: Card
CARD_C7: Card
CARD_C8: Card
CARD_C9: Card
CARD_CT: Card
CARD_CJ: Card
CARD_CQ: Card
CARD_CK: Card
CARD_CA: Card
CARD_D2: Card
CARD_D3: Card
CARD_D4: Card
CARD_D5: Card
CARD_D6: Card
CARD_D7: Card
CARD_D8: Card
CARD_D9: Card
CARD_DT: Card
CARD_DJ: Card
CARD_DQ: Card
CARD_DK: Card
CARD_DA: Card
CARD_H2: Card
CARD_H3: Card
CARD_H4: Card
CARD_H5: Card
CARD_H6: Card
CARD_H7: Card
CARD_H8: Card
CARD_H9: Card
CARD_HT: Card
CARD_HJ: Card
CARD_HQ: Card
CARD_HK: Card
CARD_HA: Card
CARD_S2: Card
CARD_S3: Card
CARD_S4: Card
CARD_S5: Card
CARD_S6: Card
CARD_S7: Card
CARD_S8: Card
CARD_S9: Card
CARD_ST: Card
CARD_SJ: Card
CARD_SQ: Card
CARD_SK: Card
CARD_SA: Card

class PlayRequest(_message.Message):
    __slots__ = ("hello", "turns", "updates")
    HELLO_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    UPDATES_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    turns: Turns
    updates: Updates
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., turns: _Optional[_Union[Turns, _Mapping]] = ..., updates: _Optional[_Union[Updates, _Mapping]] = ...) -> None: ...

class PlayResponse(_message.Message):
    __slots__ = ("ready", "actions")
    READY_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    ready: Ready
    actions: Actions
    def __init__(self, ready: _Optional[_Union[Ready, _Mapping]] = ..., actions: _Optional[_Union[Actions, _Mapping]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("seat", "scoring", "move_time_ms", "team", "opponents", "opponents_system", "options", "bidding_only")
    class OptionsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    SEAT_FIELD_NUMBER: _ClassVar[int]
    SCORING_FIELD_NUMBER: _ClassVar[int]
    MOVE_TIME_MS_FIELD_NUMBER: _ClassVar[int]
    TEAM_FIELD_NUMBER: _ClassVar[int]
    OPPONENTS_FIELD_NUMBER: _ClassVar[int]
    OPPONENTS_SYSTEM_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    BIDDING_ONLY_FIELD_NUMBER: _ClassVar[int]
    seat: Seat
    scoring: Scoring
    move_time_ms: int
    team: str
    opponents: str
    opponents_system: str
    options: _containers.ScalarMap[str, str]
    bidding_only: bool
    def __init__(self, seat: _Optional[_Union[Seat, str]] = ..., scoring: _Optional[_Union[Scoring, str]] = ..., move_time_ms: _Optional[int] = ..., team: _Optional[str] = ..., opponents: _Optional[str] = ..., opponents_system: _Optional[str] = ..., options: _Optional[_Mapping[str, str]] = ..., bidding_only: bool = ...) -> None: ...

class Ready(_message.Message):
    __slots__ = ("name", "version", "max_tables", "parallel_turns", "subscription", "unread_options")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    MAX_TABLES_FIELD_NUMBER: _ClassVar[int]
    PARALLEL_TURNS_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIPTION_FIELD_NUMBER: _ClassVar[int]
    UNREAD_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    name: str
    version: str
    max_tables: int
    parallel_turns: int
    subscription: Subscription
    unread_options: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., version: _Optional[str] = ..., max_tables: _Optional[int] = ..., parallel_turns: _Optional[int] = ..., subscription: _Optional[_Union[Subscription, str]] = ..., unread_options: _Optional[_Iterable[str]] = ...) -> None: ...

class Turns(_message.Message):
    __slots__ = ("turns",)
    TURNS_FIELD_NUMBER: _ClassVar[int]
    turns: _containers.RepeatedCompositeFieldContainer[Turn]
    def __init__(self, turns: _Optional[_Iterable[_Union[Turn, _Mapping]]] = ...) -> None: ...

class Turn(_message.Message):
    __slots__ = ("view", "acting", "legal_calls", "legal_cards", "time_left_ms")
    VIEW_FIELD_NUMBER: _ClassVar[int]
    ACTING_FIELD_NUMBER: _ClassVar[int]
    LEGAL_CALLS_FIELD_NUMBER: _ClassVar[int]
    LEGAL_CARDS_FIELD_NUMBER: _ClassVar[int]
    TIME_LEFT_MS_FIELD_NUMBER: _ClassVar[int]
    view: View
    acting: Seat
    legal_calls: _containers.RepeatedScalarFieldContainer[Call]
    legal_cards: _containers.RepeatedScalarFieldContainer[Card]
    time_left_ms: int
    def __init__(self, view: _Optional[_Union[View, _Mapping]] = ..., acting: _Optional[_Union[Seat, str]] = ..., legal_calls: _Optional[_Iterable[_Union[Call, str]]] = ..., legal_cards: _Optional[_Iterable[_Union[Card, str]]] = ..., time_left_ms: _Optional[int] = ...) -> None: ...

class Actions(_message.Message):
    __slots__ = ("actions", "options_read")
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_READ_FIELD_NUMBER: _ClassVar[int]
    actions: _containers.RepeatedCompositeFieldContainer[Action]
    options_read: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, actions: _Optional[_Iterable[_Union[Action, _Mapping]]] = ..., options_read: _Optional[_Iterable[str]] = ...) -> None: ...

class Action(_message.Message):
    __slots__ = ("call", "card", "explanation", "note", "error", "meaning", "usage")
    class UsageEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    CALL_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    EXPLANATION_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    MEANING_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    call: Call
    card: Card
    explanation: str
    note: str
    error: str
    meaning: Meaning
    usage: _containers.ScalarMap[str, float]
    def __init__(self, call: _Optional[_Union[Call, str]] = ..., card: _Optional[_Union[Card, str]] = ..., explanation: _Optional[str] = ..., note: _Optional[str] = ..., error: _Optional[str] = ..., meaning: _Optional[_Union[Meaning, _Mapping]] = ..., usage: _Optional[_Mapping[str, float]] = ...) -> None: ...

class Updates(_message.Message):
    __slots__ = ("updates",)
    UPDATES_FIELD_NUMBER: _ClassVar[int]
    updates: _containers.RepeatedCompositeFieldContainer[Update]
    def __init__(self, updates: _Optional[_Iterable[_Union[Update, _Mapping]]] = ...) -> None: ...

class Update(_message.Message):
    __slots__ = ("view", "outcome", "fault")
    VIEW_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    FAULT_FIELD_NUMBER: _ClassVar[int]
    view: View
    outcome: Outcome
    fault: str
    def __init__(self, view: _Optional[_Union[View, _Mapping]] = ..., outcome: _Optional[_Union[Outcome, _Mapping]] = ..., fault: _Optional[str] = ...) -> None: ...

class View(_message.Message):
    __slots__ = ("deal_id", "board", "seat", "dealer", "vulnerability", "hand", "auction", "explanations", "contract", "dummy", "played", "played_by", "declarer_tricks", "defender_tricks", "rubber", "seed")
    DEAL_ID_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    DEALER_FIELD_NUMBER: _ClassVar[int]
    VULNERABILITY_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    AUCTION_FIELD_NUMBER: _ClassVar[int]
    EXPLANATIONS_FIELD_NUMBER: _ClassVar[int]
    CONTRACT_FIELD_NUMBER: _ClassVar[int]
    DUMMY_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    PLAYED_BY_FIELD_NUMBER: _ClassVar[int]
    DECLARER_TRICKS_FIELD_NUMBER: _ClassVar[int]
    DEFENDER_TRICKS_FIELD_NUMBER: _ClassVar[int]
    RUBBER_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    deal_id: int
    board: int
    seat: Seat
    dealer: Seat
    vulnerability: Vulnerability
    hand: _containers.RepeatedScalarFieldContainer[Card]
    auction: _containers.RepeatedScalarFieldContainer[Call]
    explanations: _containers.RepeatedCompositeFieldContainer[Explanation]
    contract: Contract
    dummy: _containers.RepeatedScalarFieldContainer[Card]
    played: _containers.RepeatedScalarFieldContainer[Card]
    played_by: _containers.RepeatedScalarFieldContainer[Seat]
    declarer_tricks: int
    defender_tricks: int
    rubber: Rubber
    seed: int
    def __init__(self, deal_id: _Optional[int] = ..., board: _Optional[int] = ..., seat: _Optional[_Union[Seat, str]] = ..., dealer: _Optional[_Union[Seat, str]] = ..., vulnerability: _Optional[_Union[Vulnerability, str]] = ..., hand: _Optional[_Iterable[_Union[Card, str]]] = ..., auction: _Optional[_Iterable[_Union[Call, str]]] = ..., explanations: _Optional[_Iterable[_Union[Explanation, _Mapping]]] = ..., contract: _Optional[_Union[Contract, _Mapping]] = ..., dummy: _Optional[_Iterable[_Union[Card, str]]] = ..., played: _Optional[_Iterable[_Union[Card, str]]] = ..., played_by: _Optional[_Iterable[_Union[Seat, str]]] = ..., declarer_tricks: _Optional[int] = ..., defender_tricks: _Optional[int] = ..., rubber: _Optional[_Union[Rubber, _Mapping]] = ..., seed: _Optional[int] = ...) -> None: ...

class Explanation(_message.Message):
    __slots__ = ("call_index", "text", "meaning")
    CALL_INDEX_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    MEANING_FIELD_NUMBER: _ClassVar[int]
    call_index: int
    text: str
    meaning: Meaning
    def __init__(self, call_index: _Optional[int] = ..., text: _Optional[str] = ..., meaning: _Optional[_Union[Meaning, _Mapping]] = ...) -> None: ...

class Meaning(_message.Message):
    __slots__ = ("points", "spades", "hearts", "diamonds", "clubs", "artificial", "forcing")
    POINTS_FIELD_NUMBER: _ClassVar[int]
    SPADES_FIELD_NUMBER: _ClassVar[int]
    HEARTS_FIELD_NUMBER: _ClassVar[int]
    DIAMONDS_FIELD_NUMBER: _ClassVar[int]
    CLUBS_FIELD_NUMBER: _ClassVar[int]
    ARTIFICIAL_FIELD_NUMBER: _ClassVar[int]
    FORCING_FIELD_NUMBER: _ClassVar[int]
    points: Range
    spades: Range
    hearts: Range
    diamonds: Range
    clubs: Range
    artificial: bool
    forcing: bool
    def __init__(self, points: _Optional[_Union[Range, _Mapping]] = ..., spades: _Optional[_Union[Range, _Mapping]] = ..., hearts: _Optional[_Union[Range, _Mapping]] = ..., diamonds: _Optional[_Union[Range, _Mapping]] = ..., clubs: _Optional[_Union[Range, _Mapping]] = ..., artificial: bool = ..., forcing: bool = ...) -> None: ...

class Range(_message.Message):
    __slots__ = ("least", "most")
    LEAST_FIELD_NUMBER: _ClassVar[int]
    MOST_FIELD_NUMBER: _ClassVar[int]
    least: int
    most: int
    def __init__(self, least: _Optional[int] = ..., most: _Optional[int] = ...) -> None: ...

class Contract(_message.Message):
    __slots__ = ("level", "strain", "doubling", "declarer")
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    STRAIN_FIELD_NUMBER: _ClassVar[int]
    DOUBLING_FIELD_NUMBER: _ClassVar[int]
    DECLARER_FIELD_NUMBER: _ClassVar[int]
    level: int
    strain: Strain
    doubling: Doubling
    declarer: Seat
    def __init__(self, level: _Optional[int] = ..., strain: _Optional[_Union[Strain, str]] = ..., doubling: _Optional[_Union[Doubling, str]] = ..., declarer: _Optional[_Union[Seat, str]] = ...) -> None: ...

class Rubber(_message.Message):
    __slots__ = ("north_south", "east_west")
    NORTH_SOUTH_FIELD_NUMBER: _ClassVar[int]
    EAST_WEST_FIELD_NUMBER: _ClassVar[int]
    north_south: RubberSide
    east_west: RubberSide
    def __init__(self, north_south: _Optional[_Union[RubberSide, _Mapping]] = ..., east_west: _Optional[_Union[RubberSide, _Mapping]] = ...) -> None: ...

class RubberSide(_message.Message):
    __slots__ = ("games", "part_score", "total")
    GAMES_FIELD_NUMBER: _ClassVar[int]
    PART_SCORE_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    games: int
    part_score: int
    total: int
    def __init__(self, games: _Optional[int] = ..., part_score: _Optional[int] = ..., total: _Optional[int] = ...) -> None: ...

class Outcome(_message.Message):
    __slots__ = ("score_north_south",)
    SCORE_NORTH_SOUTH_FIELD_NUMBER: _ClassVar[int]
    score_north_south: int
    def __init__(self, score_north_south: _Optional[int] = ...) -> None: ...
