"""Expressions for the properties of one piece, card, space or player, and for how an event reports it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import assert_never

from rulesrun.dsl import ir

from ..core.algebra import (
    UNTRIED,
    ZERO,
    add,
    any_of,
    both,
    cond,
    either,
    equal,
    full_set,
    less,
    load,
    lookup,
    negate,
    num,
    pack,
    unpack,
)
from ..core.bit_masks import has_flag
from ..core.expressions import Expr, Var
from ..core.layout import CardStorage, PieceStorage, StateLayout
from ..core.program import EventDetail
from ..core.sets import bit, complement, count, has, union_of, union_over
from .corridors import is_corridor
from .piles import is_empty, is_stacked, is_top, lookup_by_place
from .placings import is_reoriented, shape_of
from .scope import Scope


def identity_and_place(layout: StateLayout, storage: PieceStorage, piece: Expr) -> tuple[Expr, Expr]:
    return (piece, load(storage.places, piece)) if storage.places else unpack(piece, layout.stride)


def place_of(layout: StateLayout, type: ir.Type, thing: Expr) -> Expr:
    """Where a piece or card is; off the board, that is a number past the last space."""
    if type.sort == "card":
        return load(layout.cards[type.of].place, thing)
    return identity_and_place(layout, layout.pieces[type.of], thing)[1]


def distinguishing_features(layout: StateLayout, type: ir.Type) -> list[Callable[[Expr], Expr]]:
    """For a kind that is stored one by one but may have identical copies: each way in which two can differ."""
    if type.sort == "card":
        fields = layout.cards[type.of].face, layout.cards[type.of].place, *layout.card_marks(type.of)
        return [partial(load, field) for field in fields]
    if type.sort == "die":
        return [partial(load, layout.dice[type.of])]
    storage = layout.pieces[type.of] if type.sort == "piece" else None
    if storage is None or storage.places is None or storage.kind.copies == 1:
        return []
    counters = [layout.counters[each.name] for each in layout.rules.counters if each.per == type]
    owner_and_name = partial(lookup, [n - (each.copy or 0) for n, each in enumerate(storage.identities)])
    return [owner_and_name, *(partial(load, field) for field in (storage.places, *counters))]


def occupied_spaces(layout: StateLayout) -> Expr:
    """The spaces with a piece on them."""
    return union_of((spaces_with(layout, storage) for storage in layout.pieces.values()), layout.board_width)


def spaces_with(layout: StateLayout, storage: PieceStorage) -> Expr:
    """The spaces with a piece of one kind on them."""
    width, identities = layout.board_width, [num(n) for n in range(len(storage.identities))]
    if storage.spaces:
        return union_of((load(storage.spaces, each) for each in identities), width)
    if len(identities) > 16:
        return union_over(
            full_set(len(identities)), width, lambda each: bit(identity_and_place(layout, storage, each)[1], width)
        )
    return union_of((bit(identity_and_place(layout, storage, each)[1], width) for each in identities), width)


def players_still_in(layout: StateLayout) -> Expr:
    """The players who are not out."""
    return complement(load(layout.out)) if layout.out else full_set(layout.players)


def seats_that_know(layout: StateLayout, storage: CardStorage, card: Expr) -> Expr:
    """The bit mask of the seats that know the face of one particular card.

    In an unordered pile, a seat that has seen a card cannot tell which one it is, so only the pile's viewers know.
    """
    place = load(storage.place, card)
    indistinct = both(lookup_by_place(layout, layout.is_unordered, place), negate(load(storage.faceup, card)))
    return cond(indistinct, lookup_by_place(layout, layout.viewers, place), load(storage.seen, card))


def knows_card(scope: Scope, storage: CardStorage, card: Expr) -> Expr:
    """Whether the acting seat knows a card. A variable ranges over a description, so having seen it is enough."""
    seats = load(storage.seen, card) if isinstance(card, Var) else seats_that_know(scope.layout, storage, card)
    return has_flag(seats, scope.you)


def was_shown(scope: Scope, storage: CardStorage, card: Expr, name: str) -> Expr:
    """Whether the acting seat was shown one part of a card by itself."""
    part = scope.layout.card_parts[storage.kind.name].get(name)
    return has_flag(load(part.shown, card), scope.you) if part else ZERO


def face_of(scope: Scope, storage: CardStorage, card: Expr, shown: Expr = ZERO) -> Expr:
    """A strategy gets the hidden face unless its seat knows the card, or was `shown` the part that is to be read."""
    face = load(storage.face, card)
    if not scope.in_strategy:
        return face
    return cond(either(shown, knows_card(scope, storage, card)), face, num(storage.hidden_face))


def card_detail(storage: CardStorage, place: Expr, height: Expr, face: Expr, seen_by: Expr) -> EventDetail:
    address = pack(place, height, storage.radix)
    return EventDetail(
        pack(address, face, storage.hidden_face + 1),
        seen_by,
        pack(address, num(storage.hidden_face), storage.hidden_face + 1),
    )


def event_detail(layout: StateLayout, type: ir.Type, value: Expr) -> tuple[ir.Type, EventDetail]:
    """A value as the detail of an event."""
    if type.sort == "card":
        storage = layout.cards[type.of]
        place, height, face = (load(field, value) for field in (storage.place, storage.height, storage.face))
        return type, card_detail(storage, place, height, face, seats_that_know(layout, storage, value))
    if type.sort == "piece":
        return type, EventDetail(pack(*identity_and_place(layout, layout.pieces[type.of], value), layout.stride))
    return type, EventDetail(load(layout.dice[type.of], value) if type.sort == "die" else value)


def sides_of(layout: StateLayout, type: ir.Type, column: ir.Type) -> list[tuple[int, ...]]:
    """By what a die's cell holds: the numbers, or the words, that it shows."""
    dice = next(each for each in layout.rules.spinners if each.name == type.of)
    sides = (zip(outcome.values, dice.columns, strict=True) for outcome in dice.outcomes)
    return [(), *(tuple(value for value, of in side if of == column) for side in sides)]


def has_mark(scope: Scope, type: ir.Type, thing: Expr, word: Expr) -> Expr:
    rules = scope.game.rules
    if type.sort == "space":
        marks = [space.marks for space in rules.board.spaces]
    elif type.sort == "link":
        marks = [link.marks for link in rules.board.links]
    elif type.sort == "die":
        marks, thing = sides_of(scope.layout, type, ir.WORD), load(scope.layout.dice[type.of], thing)
    elif type.sort == "card":
        storage = scope.layout.cards[type.of]
        shown = any_of(
            both(
                was_shown(scope, storage, thing, name),
                lookup([int(w in part.words) for w in range(len(rules.words))], word),
            )
            for name, part in scope.layout.card_parts[type.of].items()
        )
        marks, thing = [(*face.marks, face.word) for face in storage.kind.faces], face_of(scope, storage, thing, shown)
    else:
        return equal(thing if type.sort == "word" else name_of(scope, type, thing), word)
    table = [0] * len(rules.words)
    for index, words in enumerate(marks):
        for each in words:
            table[each] |= 1 << index
    return has(lookup(table, word, max(len(marks), 1)), thing)


def name_of(scope: Scope, type: ir.Type, thing: Expr, part: str = "") -> Expr:
    """The word for a card's face, a piece, space or pile, or a player's colour; one past the last if none.

    `part` is the only part of a card that the caller will read.
    """
    rules, layout = scope.game.rules, scope.layout
    nameless = len(rules.words)
    if type == ir.PLACING:
        return shape_of(layout.placings, thing)
    if type.sort == "die":
        return lookup(
            [(*words, nameless)[0] for words in sides_of(layout, type, ir.WORD)], load(layout.dice[type.of], thing)
        )
    if type.sort == "card":
        storage = layout.cards[type.of]
        face = face_of(scope, storage, thing, was_shown(scope, storage, thing, part))
        return lookup([each.word for each in storage.kind.faces], face, default=nameless)
    if type.sort == "pile":
        return lookup([nameless if at.pile.word is None else at.pile.word for at in layout.piles], thing)
    if type.sort == "space":
        words = [nameless if space.word is None else space.word for space in rules.board.spaces]
        return lookup(words, thing, default=nameless)
    if type.sort == "piece":
        pieces = layout.pieces[type.of]
        names = [nameless if each.name is None else each.name for each in pieces.identities]
        return lookup(names, identity_and_place(layout, pieces, thing)[0], default=nameless)
    return lookup(rules.colours, thing, default=nameless)


def owner_of(scope: Scope, type: ir.Type, thing: Expr) -> Expr:
    rules, layout = scope.game.rules, scope.layout
    nobody = rules.players

    def by_colour(marks: tuple[int, ...]) -> int:
        return next((seat for seat, colour in enumerate(rules.colours) if colour in marks), nobody)

    pile_owners = [nobody if at.owner is None else at.owner for at in layout.piles]
    match type.sort:
        case "piece":
            pieces = layout.pieces[type.of]
            owners = [nobody if each.owner is None else each.owner for each in pieces.identities]
            return lookup(owners, identity_and_place(layout, pieces, thing)[0], default=nobody)
        case "card":
            storage = layout.cards[type.of]
            colours = [by_colour(face.marks) for face in storage.kind.faces]
            coloured = lookup(colours, face_of(scope, storage, thing), default=nobody)
            holder = lookup([nobody] * layout.stride + pile_owners, load(storage.place, thing), default=nobody)
            return holder if coloured == num(nobody) else cond(less(holder, num(nobody)), holder, coloured)
        case "pile":
            return lookup(pile_owners, thing, default=nobody)
        case "space":
            return lookup([by_colour(space.marks) for space in rules.board.spaces], thing, default=nobody)
        case "number" | "truth" | "word" | "player" | "wheel" | "placing" | "link" | "die" | "set":
            raise AssertionError(f"the resolver gave an owner to a {type.sort}")
        case _:
            assert_never(type.sort)


def number_of(scope: Scope, type: ir.Type, thing: Expr, which: str) -> Expr:
    """A thing's `number`, `row` or `column`."""
    if type.sort == "player":
        return lookup(range(1, scope.layout.players + 1), thing)
    if type.sort == "die":
        numbers = [(*each, 0)[0] for each in sides_of(scope.layout, type, ir.NUMBER)]
        return lookup(numbers, load(scope.layout.dice[type.of], thing))
    if type.sort == "link":
        return lookup([link.number or 0 for link in scope.game.rules.board.links], thing)
    if type.sort == "card" and which == "number":
        storage = scope.layout.cards[type.of]
        face = face_of(scope, storage, thing, was_shown(scope, storage, thing, "number"))
        return lookup([each.number or 0 for each in storage.kind.faces], face)
    if type.sort == "pile":
        return lookup([at.pile.number for at in scope.layout.piles], thing)
    space = thing if type.sort == "space" else place_of(scope.layout, type, thing)
    return lookup([getattr(each, which) or 0 for each in scope.game.rules.board.spaces], space)


def has_quality(scope: Scope, node: ir.Quality, subject: Expr) -> Expr:
    """Whether a built-in adjective holds of its subject, or of the game if it has none."""
    layout, type = scope.layout, node.of.type if node.of else node.type
    match node.name:
        case "occupied":
            return has(occupied_spaces(layout), subject)
        case "spare":
            if type.sort == "die":
                return equal(load(layout.dice[type.of], subject), ZERO)
            if type.sort == "card":
                return has(load(layout.cards[type.of].contents), subject)
            return equal(place_of(layout, type, subject), num(layout.spare))
        case "empty" if layout.cards[type.of].fixed:
            return is_empty(layout, layout.cards[type.of], add(subject, num(layout.stride)))
        case "empty":
            holds = layout.cards[type.of].contents
            return equal(count(load(holds, add(subject, num(layout.stride - layout.spare)))), ZERO)
        case "out":
            return has(load(layout.out), subject) if layout.out else ZERO
        case "winning":
            return has(load(layout.winners), subject)
        case "known":
            storage = layout.cards[type.of]
            return either(was_shown(scope, storage, subject, node.part), knows_card(scope, storage, subject))
        case "shown":
            part = layout.card_parts[type.of].get(node.part)
            return less(ZERO, load(part.shown, subject)) if part else ZERO
        case "faceup":
            return load(layout.cards[type.of].faceup, subject)
        case "top":
            return is_top(layout, layout.cards[type.of], subject)
        case "bottom":
            storage = layout.cards[type.of]
            return both(is_stacked(layout, load(storage.place, subject)), equal(load(storage.height, subject), ZERO))
        case "turned" | "flipped":
            return is_reoriented(layout.placings, subject, node.name)
        case "touching":
            raise AssertionError("this is lowered with the things that it is among")
        case "corridor":
            return is_corridor(scope, subject)
        case "untried":
            return UNTRIED
        case "over":
            return load(layout.ended)
        case "drawn":
            return load(layout.drawn)
        case "reversed":
            return load(layout.backwards) if layout.backwards else ZERO
        case _:
            assert_never(node.name)
