"""Lowers moving, giving and swapping pieces, and loops over interchangeable ones."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.algebra import (
    ONE,
    ZERO,
    add,
    any_of,
    both,
    checked,
    cond,
    div,
    empty_set,
    equal,
    less,
    load,
    lookup,
    mod,
    mul,
    negate,
    num,
    pack,
    sub,
    unpack,
)
from ..core.bit_masks import has_flag
from ..core.expressions import Expr, Fault, Field, Load
from ..core.filters import filter_set
from ..core.layout import PieceStorage
from ..core.program import Jump
from ..core.sets import bit, first, has, is_nonempty, minus, union
from .bindings import tracked_name
from .matches import MatchPart
from .scope import Scope


def snapshot_piece(scope: Scope, type: ir.Type, piece: Expr) -> tuple[Expr, Expr]:
    """A piece's identity and place as they are now."""
    code, storage = scope.code, scope.layout.pieces[type.of]
    if storage.places:
        identity = code.snapshot(piece)
        return identity, code.snapshot(load(storage.places, identity))
    identity, place = unpack(code.hoist_checks(piece), scope.layout.stride)
    return code.snapshot(identity), code.snapshot(place)


def relocate(
    scope: Scope, at: Span, type: ir.Type, piece: Expr, old: tuple[Expr, Expr], new: tuple[Expr, Expr]
) -> None:
    """Give a piece a new identity and place, and update the names that track it. `piece` is its expression."""
    code, layout, storage = scope.code, scope.layout, scope.layout.pieces[type.of]
    fault = Fault(at, f"this {type.of} is no longer in play", "find it again, or test first that there is one", scope)
    if storage.places:
        if storage.perishable:
            code.snapshot(checked(old[1], 0, layout.spare, fault))
        code.store(storage.places, new[1], old[0])
        return
    assert storage.counts and storage.spaces
    counts, spaces, width = storage.counts, storage.spaces, layout.board_width
    source, target = pack(*old, layout.stride), pack(*new, layout.stride)
    left = code.snapshot(sub(checked(load(counts, source), 1, counts.high, fault), ONE))
    code.store(counts, left, source)
    code.store(
        spaces, minus(load(spaces, old[0]), cond(equal(left, ZERO), bit(old[1], width), empty_set(width))), old[0]
    )
    if new[1] != num(layout.gone):
        code.store(counts, add(load(counts, target), ONE), target)
        code.store(spaces, union(load(spaces, new[0]), bit(new[1], width)), new[0])
    scope.game.histories.note_move(code, type.of, source, target)
    named = tracked_name(scope, piece)
    for each in scope.tracked:
        if each.kind == type.of:
            was_last = both(equal(left, ZERO), both(equal(each.identity, old[0]), equal(load(each.place), old[1])))
            follows = ONE if each is named else code.snapshot(was_last)
            code.store(each.place, cond(follows, new[1], load(each.place)))
            if storage.transferable and isinstance(each.identity, Load):
                code.store(each.identity.field, cond(follows, new[0], each.identity))


def move(scope: Scope, at: Span, type: ir.Type, piece: Expr, to: Expr, landing: bool) -> tuple[Expr, Expr]:
    """Move a piece to a place. Returns its identity and that place."""
    identity, place = snapshot_piece(scope, type, piece)
    to = scope.code.snapshot(to)
    relocate(scope, at, type, piece, (identity, place), (identity, to))
    details = (type, pack(identity, place, scope.layout.stride)), (ir.SPACE, to)
    scope.emit("land" if landing else "place", at, *details)
    return identity, to


def give(scope: Scope, node: ir.Give, piece: Expr, player: Expr) -> None:
    type, storage = node.piece.type, scope.layout.pieces[node.piece.type.of]
    if storage.places:
        hint = "give it no counter, or take it out of play and use a spare one of the other player's"
        raise scope.game.make_error(node.at, f"a {type.of} has a counter of its own, so it cannot change owner", hint)
    identity, place = snapshot_piece(scope, type, piece)
    owner, names = scope.code.snapshot(scope.require_player(player, node.at)), num(max(len(storage.kind.names), 1))
    relocate(scope, node.at, type, piece, (identity, place), (add(mul(owner, names), mod(identity, names)), place))
    scope.emit("give", node.at, (type, pack(identity, place, scope.layout.stride)), (ir.PLAYER, owner))


def become(scope: Scope, node: ir.Become, piece: Expr, word: Expr) -> None:
    type, storage = node.piece.type, scope.layout.pieces[node.piece.type.of]
    if storage.places:
        hint = "give it no counter, or take it out of play and use a spare one"
        raise scope.game.make_error(node.at, f"a {type.of} has a counter of its own, so it cannot become another", hint)
    names, (identity, place) = storage.kind.names, snapshot_piece(scope, type, piece)
    fault = Fault(node.name.at, f"this word is not the name of a {type.of}", "test first which word it is", scope)
    indices = [names.index(each) if each in names else -1 for each in range(len(scope.game.rules.words))]
    name = scope.code.snapshot(checked(lookup(indices, word, default=-1), 0, len(names) - 1, fault))
    new = pack(div(identity, num(len(names))), name, len(names))
    relocate(scope, node.at, type, piece, (identity, place), (new, place))
    scope.emit("become", node.at, (type, pack(identity, place, scope.layout.stride)), (ir.WORD, lookup(names, name)))


def swap(scope: Scope, node: ir.Swap, one: Expr, other: Expr) -> None:
    type, stride = node.first.type, scope.layout.stride
    here, there = snapshot_piece(scope, type, one), snapshot_piece(scope, type, other)
    relocate(scope, node.at, type, one, here, (here[0], there[1]))
    relocate(scope, node.at, type, other, there, (there[0], here[1]))
    scope.emit("swap", node.at, (type, pack(*here, stride)), (type, pack(*there, stride)))


@contextmanager
def for_each_piece(scope: Scope, storage: PieceStorage, parts: list[MatchPart], done: int) -> Iterator[Expr]:
    """Loop over every copy of some interchangeable pieces, as they stand now.

    The count in each place is saved in bit planes, a set for each binary digit, so that it fits in locals.
    """
    code, counts = scope.code, storage.counts
    assert counts
    lefts = [code.new_variable("remaining", part.members) for part in parts]
    code.jump_if(equal(any_of(is_nonempty(load(left)) for left in lefts), ZERO), done)
    digits = [_bit_planes(scope, part, left, counts.high.bit_length()) for part, left in zip(parts, lefts, strict=True)]
    piece = code.new_local("piece", 0, len(counts.initial) - 1)
    copies = code.new_local("copies", 0, (1 << counts.high.bit_length()) - 1, clamped=True)
    top, found = code.new_block(), code.new_block()
    code.fall_through(top)
    for part, left, planes in zip(parts, lefts, digits, strict=True):
        with code.when(is_nonempty(load(left))):
            member = code.snapshot(first(load(left)))
            code.store(left, minus(load(left), bit(member, left.width)))
            code.store(piece, part.value(member))
            number: Expr = ZERO
            for plane in reversed(planes):
                number = pack(number, has(plane, member), 2)
            code.store(copies, number)
            code.end_block(Jump(found))
    code.end_block(Jump(done), found)
    # A rule fired by an earlier iteration may have moved a piece that the loop has not reached yet.
    with code.repeat(both(less(ZERO, load(copies)), less(ZERO, load(counts, load(piece))))):
        code.store(copies, sub(load(copies), ONE))
        yield load(piece)
    code.end_block(Jump(top))


def _bit_planes(scope: Scope, part: MatchPart, members: Field, count: int) -> list[Expr]:
    """Most places hold a single piece, so with many planes those places are set apart first."""
    code, stacked = scope.code, load(members)
    single: Expr = empty_set(members.width)
    if count > 2:
        stacked = code.snapshot(filter_set(stacked, lambda member: negate(equal(part.copies(member), ONE))))
        single = minus(load(members), stacked)

    def plane(digit: int) -> Expr:
        found = filter_set(stacked, lambda member: has_flag(part.copies(member), num(digit)))
        return code.snapshot(found if digit else union(found, single))

    return [plane(digit) for digit in range(count)]
