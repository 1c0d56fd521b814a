"""What a seat sees. A view is plain data, with no way back to the state that it was taken from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from ..core.expressions import members
from ..core.layout import CardStorage, PieceStorage
from . import hooks
from .observations import OMNISCIENT, Observation, sees
from .set_actions import Offered
from .shared_prefix import TupleOnFirstRead

if TYPE_CHECKING:
    from rulesrun.dsl import ir

    from .game import Game
    from .state import State


class Piece(NamedTuple):
    """Pieces that are alike and in one place. `space` indexes the board's spaces, and is None for spare ones.

    `counters` has the name and value of each counter that is kept per piece.
    """

    kind: str
    name: str | None
    owner: int | None
    space: int | None
    copies: int
    counters: tuple[tuple[str, int | str | None], ...]


class Card(NamedTuple):
    """A card in play: on a space, in a pile (`owner` is the pile's), or else spare.

    `face` is None unless the seat has seen it where it lies. One that is not `in_sight` is only remembered.
    """

    kind: str
    space: int | None
    pile: str | None
    owner: int | None
    face: str | None
    in_sight: bool
    faceup: bool


class Counter(NamedTuple):
    """`holder` is a seat, a space's or a piece's index, an index into `View.cards`, or None for a shared counter.

    A secret `value` is None.
    """

    name: str
    holder: int | None
    value: int | str | None


ShownPart = tuple[int, str, str | None, tuple[int, ...]]

_RECORD_TYPES = {"pieces": Piece, "cards": Card, "counters": Counter, "observations": Observation}


@dataclass(frozen=True)
class View:
    """All that a seat knows. Two states that it cannot tell apart give it equal views.

    `turn` is the seat whose turn it is, and `deciding` the one who has to decide now. `actions` are empty unless that
    is this seat. Cards of an ordered pile come bottom first. `wheels` gives the picture that each shows, and `names`
    the public values that the running script has named. `taken` are this seat's own actions so far.

    `parts` lists the parts of cards that were shown by themselves: an index into `cards`, the part's name, its value
    (None unless this seat knows it), and the seats that it was shown to.
    `dice` gives what each die of each handful shows, with None for one that is set aside.
    """

    __module__ = "rulesrun"  # Pickles name the class by its public path.

    game: Game = field(compare=False, repr=False)
    seat: int | None
    turns: int
    turn: int
    deciding: int | None
    is_over: bool
    winners: tuple[int, ...]
    out: tuple[int, ...]
    pieces: tuple[Piece, ...]
    cards: tuple[Card, ...]
    counters: tuple[Counter, ...]
    wheels: tuple[tuple[str, str], ...]
    names: tuple[tuple[str, int | str], ...]
    actions: tuple[int, ...]
    taken: tuple[int, ...] = field(repr=False)
    observations: tuple[Observation, ...] = field(repr=False)
    parts: tuple[ShownPart, ...] = field(default=(), repr=False)
    dice: tuple[tuple[str, tuple[int | str | None, ...]], ...] = ()
    offered: Offered = field(default=(), repr=False)

    def label(self, action: int) -> str:
        """One of `actions` in the game's words."""
        return self.game.labels.action(action, False, self.offered)

    def story(self) -> list[str]:
        """The game so far as this seat saw it, a line a turn."""
        return hooks.tell_story(self)

    def __getstate__(self) -> dict[str, Any]:
        """The actions would give secrets away, so a pickle holds the fields instead, with records as plain tuples."""
        records = {name: tuple(map(tuple, getattr(self, name))) for name in _RECORD_TYPES}
        return vars(self) | {"taken": self.taken} | records

    def __setstate__(self, saved: dict[str, Any]) -> None:
        records = {name: tuple(record(*each) for each in saved[name]) for name, record in _RECORD_TYPES.items()}
        vars(self).update(saved | records)

    def _repr_svg_(self) -> str:
        return hooks.draw_svg(self)


# These two grow with the game, and most views are never asked for them.
for _name in ("taken", "observations"):
    setattr(View, _name, TupleOnFirstRead(_name))


def build_view(state: State, seat: int | None) -> View:
    """The view of a seat, of everybody in common (None), or of an `OMNISCIENT` spectator."""
    game, layout = state.game, state.game.layout
    seen, done = state.last_transition.known_to(seat, game.players)
    wheels = zip(game.rules.wheels, layout.wheels, strict=True)
    counters = tuple(each for counter in game.rules.counters for each in _counters(state, counter, seat))
    return View(
        game=game,
        seat=None if seat == OMNISCIENT else seat,
        turns=state.turns,
        turn=state.cells(layout.seat)[0] + 1,
        deciding=state.seat,
        is_over=state.is_over,
        winners=tuple(state.winners),
        out=tuple(each + 1 for each in members(state.cells(layout.out)[0])) if layout.out else (),
        pieces=tuple(piece for store in layout.pieces.values() for piece in _pieces(state, store, counters)),
        cards=tuple(card for store in layout.cards.values() for card in _cards(state, store, seat)),
        counters=counters,
        wheels=tuple(
            (w.name, game.labels.outcome(w.columns, w.pictures[state.cells(at)[0]].values)) for w, at in wheels
        ),
        names=_named_values(state),
        actions=tuple(state.actions()) if state.seat and seat in (state.seat, OMNISCIENT) else (),
        taken=cast("tuple[int, ...]", done),
        observations=cast("tuple[Observation, ...]", seen),
        parts=tuple(_parts(state, seat)),
        dice=tuple((each.name, _faces(state, each)) for each in game.rules.spinners if each.copies),
        offered=state.offered if state.seat and seat in (state.seat, OMNISCIENT) else (),
    )


def _faces(state: State, dice: ir.Spinner) -> tuple[int | str | None, ...]:
    labels, is_number = state.game.labels, [each.sort for each in dice.columns] == ["number"]
    sides = [each.values[0] if is_number else labels.outcome(dice.columns, each.values) for each in dice.outcomes]
    return tuple(sides[cell - 1] if cell else None for cell in state.cells(state.game.layout.dice[dice.name]))


def _pieces(state: State, store: PieceStorage, counters: tuple[Counter, ...]) -> Iterator[Piece]:
    layout, words = state.game.layout, state.game.rules.words
    own = {each.name for each in state.game.rules.counters if each.per and each.per.of == store.kind.name}
    kept = defaultdict(list)
    for each in counters:
        if each.name in own:
            kept[each.holder].append((each.name, each.value))
    if store.places:
        found = [(identity * layout.stride + place, 1) for identity, place in enumerate(state.cells(store.places))]
    else:
        assert store.counts
        found = [(code, copies) for code, copies in enumerate(state.cells(store.counts)) if copies]
    for code, copies in found:
        (owner, name, _), place = layout.decode_piece(store.kind.name, code)
        if place != layout.gone:
            space, seat = place if place < layout.spare else None, None if owner is None else owner + 1
            counted = tuple(kept.get(code // layout.stride, ()))
            yield Piece(store.kind.name, None if name is None else words[name], seat, space, copies, counted)


def known_cards(state: State, store: CardStorage, seat: int | None) -> list[tuple[int, int, int, int]]:
    """The place, height, face (`store.hidden` if the seat has not seen it) and faceup of each card, in that order."""
    fields = (state.cells(each)[: store.size] for each in (store.place, store.height, store.face, store.faceup))
    players = state.game.players
    return sorted(
        (place, height, face if sees(seen, seat, players) else store.hidden_face, faceup)
        for place, height, face, faceup, seen in zip(*fields, state.cells(store.seen), strict=False)
    )


def _cards(state: State, store: CardStorage, seat: int | None) -> Iterator[Card]:
    game, layout = state.game, state.game.layout
    for place, _, face, faceup in known_cards(state, store, seat):
        if place != layout.gone:
            at = layout.pile_at(place)
            yield Card(
                kind=store.kind.name,
                space=place if place < layout.spare else None,
                pile=at.pile.name if at else None,
                owner=None if at is None or at.owner is None else at.owner + 1,
                face=None if face == store.hidden_face else game.rules.words[store.kind.faces[face].word],
                in_sight=face != store.hidden_face and bool(faceup or sees(layout.viewers(place), seat, game.players)),
                faceup=bool(faceup),
            )


def _positioned_cards(state: State, kind: str) -> list[tuple[int, int]]:
    """For each card that lies on a space or in order: its index in a view's cards, and that in the state's fields."""
    layout, start = state.game.layout, 0
    for store in layout.cards.values():
        spots = zip(state.cells(store.place), state.cells(store.height), range(store.size), strict=False)
        in_play = sorted(each for each in spots if each[0] != layout.gone)
        if store.kind.name == kind:
            return [(n, card) for n, (place, _, card) in enumerate(in_play, start) if not layout.is_unordered(place)]
        start += len(in_play)
    return []


def _parts(state: State, seat: int | None) -> Iterator[ShownPart]:
    layout = state.game.layout
    for kind, parts in layout.card_parts.items():
        for part in parts.values():
            face, seen, shown = map(state.cells, (layout.cards[kind].face, layout.cards[kind].seen, part.shown))
            for index, card in _positioned_cards(state, kind):
                if shown[card]:
                    is_known = sees(seen[card] | shown[card], seat, layout.players)
                    value = part.values[part.of_face[face[card]]] if is_known else None
                    yield index, part.name, value, tuple(each + 1 for each in members(shown[card]))


def counter_viewers(game: Game, counter: ir.Counter, holder: int) -> int:
    """The seats, as bits, that see one cell of a counter."""
    if counter.seen_by == "all":
        return -1
    if counter.seen_by == "nobody" or counter.per is None:
        return 0
    owner: int | None = holder
    if counter.per.sort == "piece":
        owner = game.layout.pieces[counter.per.of].identities[holder].owner
    elif counter.per.sort == "space":
        marks = game.rules.board.spaces[holder].marks
        owner = next((seat for seat, colour in enumerate(game.rules.colours) if colour in marks), None)
    owners = 0 if owner is None else 1 << owner
    return (1 << game.players) - 1 & ~owners if counter.seen_by == "others" else owners


def _counters(state: State, counter: ir.Counter, seat: int | None) -> Iterator[Counter]:
    game = state.game
    per, values = counter.per, state.cells(game.layout.counters[counter.name])
    holders = [(None if per is None else cell + (per.sort == "player"), cell) for cell in range(len(values))]
    for holder, cell in _positioned_cards(state, per.of) if per and per.sort == "card" else holders:
        seen = sees(counter_viewers(game, counter, cell), seat, game.players)
        value = values[cell] if counter.type.sort == "number" else game.labels.held(counter.type, values[cell])
        yield Counter(counter.name, holder, value if seen else None)


def _named_values(state: State) -> tuple[tuple[str, int | str], ...]:
    if state.stop is None:
        return ()
    values = state.game.machine.named_values(state.machine_state)
    return tuple(
        (name.name, _public_value(state.game, name.type, value))
        for (name, _), value in zip(state.stop.names, values, strict=True)
    )


def _public_value(game: Game, type: ir.Type, value: int) -> int | str:
    return value if type.sort == "number" else game.labels.value(type, value)
