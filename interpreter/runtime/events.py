"""Typed events: one immutable class for each kind of thing that can happen in play.

The engines log an event as the index of its site and a row of integers. `decode_event` is the one place that knows
what each integer means. Readers match on `Event` and end in `assert_never`, so mypy lists every place that a new kind
must touch.

Every event has its `site` in the core program, and an `actor`: the player who was acting. Players count from 0. A
`piece` or a `card` is a code that `Layout.piece` or `Layout.card` unpacks, given the `kind`; a card's code holds its
face only if the observer saw that.

The classes are named tuples because those are several times cheaper than frozen dataclasses to define and to make.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, assert_never

from rulesrun.dsl import ir

from ..core.program import EventSite, Program
from .machine import LoggedEvent


class TypedValue(NamedTuple):
    """A detail whose type differs from site to site."""

    type: ir.Type
    code: int


class TurnStarted(NamedTuple):
    site: EventSite
    actor: int


class TurnMissed(NamedTuple):
    """The turn that has just started is forfeited."""

    site: EventSite
    actor: int


class Rolled(NamedTuple):
    """A die was rolled or a spinner spun. The last die of a handful's throw `ends_throw`."""

    site: EventSite
    actor: int
    spinner: str
    outcome: tuple[TypedValue, ...]
    ends_throw: bool = False


class Dialled(NamedTuple):
    """A wheel went on to its next picture."""

    site: EventSite
    actor: int
    wheel: str
    picture: tuple[TypedValue, ...]


class Chose(NamedTuple):
    """The actor decided. `label` is empty for an action that has none. Of a set, `operands` are the members."""

    site: EventSite
    actor: int
    label: str
    operands: tuple[TypedValue, ...]


class PickedAtRandom(NamedTuple):
    site: EventSite
    actor: int
    operands: tuple[TypedValue, ...]


class PieceLanded(NamedTuple):
    """A piece moved in a way that sets off landing rules. `piece` is as it was before the move."""

    site: EventSite
    actor: int
    kind: str
    piece: int
    to: int


class PiecePlaced(NamedTuple):
    """A piece moved without landing. `to` is a space, `Layout.spare` or `Layout.gone`."""

    site: EventSite
    actor: int
    kind: str
    piece: int
    to: int


class PieceGiven(NamedTuple):
    site: EventSite
    actor: int
    kind: str
    piece: int
    new_owner: int


class PieceRenamed(NamedTuple):
    site: EventSite
    actor: int
    kind: str
    piece: int
    new_name: int


class Swapped(NamedTuple):
    """Two pieces or two cards changed places. Each is as it was before."""

    site: EventSite
    actor: int
    one: TypedValue
    other: TypedValue


class CardMoved(NamedTuple):
    """`card` is as it was before the move."""

    site: EventSite
    actor: int
    kind: str
    card: int
    card_after: int


class Shuffled(NamedTuple):
    site: EventSite
    actor: int
    kind: str


class CardShown(NamedTuple):
    """`audience` is the bit set of the players who were shown the card.

    If the site has a `name`, only that part was shown. `value` counts from 1 in `CardPart.values`; 0 is hidden.
    """

    site: EventSite
    actor: int
    kind: str
    card: int
    audience: int
    value: int = 0


class CardShuffledIntoSight(NamedTuple):
    """A shuffle left a card where the observer can see it."""

    site: EventSite
    actor: int
    kind: str
    card: int


class CardFlipped(NamedTuple):
    site: EventSite
    actor: int
    kind: str
    card: int
    faceup: bool


class CounterChanged(NamedTuple):
    """`holder` is None for a shared counter. `old` may equal `new`."""

    site: EventSite
    actor: int
    counter: str
    holder: TypedValue | None
    type: ir.Type
    old: int
    new: int


class NextPlayerSet(NamedTuple):
    site: EventSite
    actor: int
    player: int


class MissedTurnOwed(NamedTuple):
    """A player will have to miss a turn."""

    site: EventSite
    actor: int
    player: int


class PlayerEliminated(NamedTuple):
    site: EventSite
    actor: int
    player: int


class OrderReversed(NamedTuple):
    site: EventSite
    actor: int


class Scored(NamedTuple):
    site: EventSite
    actor: int
    player: int
    amount: int


class Said(NamedTuple):
    """A `say` statement ran. `texts` go before, between and after the `values`."""

    site: EventSite
    actor: int
    texts: tuple[str, ...]
    values: tuple[TypedValue, ...]


class RuleFired(NamedTuple):
    site: EventSite
    actor: int
    rule: str


class ChoiceSkipped(NamedTuple):
    """A choice had no legal action. It `is_move` if it was among pieces and spaces only."""

    site: EventSite
    actor: int
    is_move: bool


class StatementStarted(NamedTuple):
    """Only in a traced game."""

    site: EventSite
    actor: int


class SkipExplained(NamedTuple):
    """Only in a traced game: one reason why a choice had no legal action.

    `matches` counts the things that fit a description up to the part at the site. It is None where the site is instead
    the failed condition of the action called `label`.
    """

    site: EventSite
    actor: int
    label: str
    matches: int | None


Event = (
    TurnStarted | TurnMissed | Rolled | Dialled | Chose | PickedAtRandom | PieceLanded | PiecePlaced | PieceGiven
    | PieceRenamed | Swapped | CardMoved | Shuffled | CardShown | CardShuffledIntoSight | CardFlipped | CounterChanged
    | NextPlayerSet | MissedTurnOwed | PlayerEliminated | OrderReversed | Scored | Said | RuleFired | ChoiceSkipped
    | StatementStarted | SkipExplained
)  # fmt: skip


def decode_event(site: EventSite, details: Sequence[int | None]) -> Event:
    """The event that a site logged, given its details as one seat saw them. A wholly hidden detail reads as 0."""
    actor, *codes = [each or 0 for each in details]
    types = site.types[1:]
    match site.kind:
        case "turn":
            return TurnStarted(site, actor)
        case "miss":
            return TurnMissed(site, actor)
        case "roll" if types[-1:] == (ir.TRUTH,):
            return Rolled(site, actor, site.name, _typed(types[:-1], codes[:-1]), bool(codes[-1]))
        case "roll":
            return Rolled(site, actor, site.name, _typed(types, codes))
        case "dial":
            return Dialled(site, actor, site.name, _typed(types, codes))
        case "choose":
            if types and types[0].sort == "set":  # Its size, then its members, then padding.
                types, codes = types[1:], codes[1 : 1 + codes[0]]
            return Chose(site, actor, site.name, _typed(types, codes))
        case "pick":
            return PickedAtRandom(site, actor, _typed(types, codes))
        case "land":
            return PieceLanded(site, actor, types[0].of, *codes)
        case "place":
            return PiecePlaced(site, actor, types[0].of, *codes)
        case "give":
            return PieceGiven(site, actor, types[0].of, *codes)
        case "become":
            return PieceRenamed(site, actor, types[0].of, *codes)
        case "swap":
            return Swapped(site, actor, *_typed(types, codes))
        case "pass":
            return CardMoved(site, actor, types[0].of, *codes)
        case "shuffle":
            return Shuffled(site, actor, site.name)
        case "show":
            return CardShown(site, actor, types[0].of, *codes)
        case "see":
            return CardShuffledIntoSight(site, actor, types[0].of, *codes)
        case "flip":
            card, faceup = codes
            return CardFlipped(site, actor, types[0].of, card, bool(faceup))
        case "count":
            *held_by, old, new = codes
            holder = TypedValue(types[0], *held_by) if held_by else None
            return CounterChanged(site, actor, site.name, holder, types[-1], old, new)
        case "next":
            return NextPlayerSet(site, actor, *codes)
        case "owe":
            return MissedTurnOwed(site, actor, *codes)
        case "out":
            return PlayerEliminated(site, actor, *codes)
        case "reverse":
            return OrderReversed(site, actor)
        case "score":
            return Scored(site, actor, *codes)
        case "say":
            return Said(site, actor, site.texts, _typed(types, codes))
        case "rule":
            return RuleFired(site, actor, site.name)
        case "skip":
            return ChoiceSkipped(site, actor, is_move=bool(site.name))
        case "line":
            return StatementStarted(site, actor)
        case "why":
            return SkipExplained(site, actor, site.name, None if types[0].sort == "truth" else codes[0])
        case _:
            assert_never(site.kind)


def decode_events(program: Program, sights: Iterable[tuple[int, Sequence[int | None]]]) -> Iterator[Event]:
    """Decode a seat's observations, such as `View.observations`, one at a time."""
    sites = program.events
    return (decode_event(sites[index], details) for index, details in sights)


def decode_log(program: Program, log: Iterable[LoggedEvent]) -> Iterator[Event]:
    """Decode what the machine logged, with nothing hidden."""
    return (decode_event(program.events[each.event], [value for value, _, _ in each.details]) for each in log)


def _typed(types: Sequence[ir.Type], codes: Sequence[int]) -> tuple[TypedValue, ...]:
    return tuple(map(TypedValue, types, codes))
