"""Binds the names in scripts to locals, and assigns to them."""

from __future__ import annotations

from dataclasses import replace

from rulesrun.dsl import ir

from ..core.algebra import load, pack, unpack
from ..core.expressions import Expr, Load, Op
from ..core.fixed_faces import Whereabouts
from ..core.layout import CardStorage, PieceStorage
from .card_ranks import fixed_of
from .scope import Scope, TrackedPiece


def multiset_storage(scope: Scope, type: ir.Type) -> PieceStorage | None:
    """The storage of a kind of interchangeable pieces, or None for any other type."""
    storage = scope.layout.pieces[type.of] if type.sort == "piece" else None
    return storage if storage and storage.counts else None


def bind(scope: Scope, local: ir.Local, value: Expr) -> Scope:
    """A scope in which a name stands for the value as it is now."""
    code, layout = scope.code, scope.layout
    reassigned = local.id in scope.game.reassigned
    if storage := multiset_storage(scope, local.type):
        identity, place = unpack(code.hoist_checks(value), layout.stride)
        if reassigned or storage.transferable:
            identity = load(code.new_variable(local.name, identity, 0, len(storage.identities) - 1))
        else:
            identity = code.snapshot(identity, local.name)
        tracked = TrackedPiece(local.type.of, identity, code.new_variable(local.name, place, 0, layout.gone))
        scope = replace(scope, tracked=(*scope.tracked, tracked))
        return scope.with_name(local, pack(identity, load(tracked.place), layout.stride))
    if (member := local.type.member if local.type.sort == "set" else local.type).sort == "die":
        field = code.new_variable(local.name, value, *layout.bounds(local.type), clamped=not value.width)
        scope, value = replace(scope, tracked_dice=(*scope.tracked_dice, (member.of, field))), load(field)
    elif member.sort == "card" and layout.cards[member.of].fixed:
        value = hold_cards(scope, layout.cards[member.of], local.name, value, reassigned)
    elif reassigned:
        value = load(code.new_variable(local.name, value, *layout.bounds(local.type)))
    else:
        value = code.snapshot(value, local.name)
    if isinstance(value, Load) and scope.secret and value.field in code.locals:
        scope.game.secrets.add(value.field)
    return scope.with_name(local, value)


def hold_cards(scope: Scope, storage: CardStorage, name: str, cards: Expr, may_change: bool = False) -> Expr:
    """Copy a card with a fixed face, or a set of them, to a local that shuffles keep up to date."""
    field = scope.code.new_variable(name, cards, 0, 0 if cards.width else storage.radix - 1)
    fixed_of(storage).held.add(field)
    if not may_change and (pile := known_pile(scope, storage, cards)):
        note_pile(scope, storage, load(field), pile)
    return load(field)


def note_pile(scope: Scope, storage: CardStorage, card: Expr, pile: Expr) -> None:
    """Record the unordered pile that a local's card is in at this line."""
    if isinstance(card, Load) and not pile.free and pile.reads <= scope.code.stable:
        fixed_of(storage).located[card.field] = Whereabouts(pile, scope.loop_end, len(scope.chains))


def known_pile(scope: Scope, storage: CardStorage, card: Expr) -> Expr | None:
    """What `note_pile` recorded, if it still holds."""
    found = fixed_of(storage).located.get(card.field) if isinstance(card, Load) else None
    return found.pile if found and found[1:] == (scope.loop_end, len(scope.chains)) else None


def tracked_name(scope: Scope, piece: Expr) -> TrackedPiece | None:
    """The tracked name that an interchangeable piece's code was read from, if it is exactly that."""
    place = piece.operands[1] if isinstance(piece, Op) and piece.op == "add" else piece
    return next((each for each in scope.tracked if isinstance(place, Load) and place.field is each.place), None)


def assign(scope: Scope, local: ir.Local, value: Expr) -> None:
    target = scope.values[local.id]
    if multiset_storage(scope, local.type) and (tracked := tracked_name(scope, target)):
        identity, place = unpack(scope.code.snapshot(value), scope.layout.stride)
        assert isinstance(tracked.identity, Load)
        scope.code.store(tracked.identity.field, identity)
        scope.code.store(tracked.place, place)
        return
    assert isinstance(target, Load)
    scope.code.store(target.field, value)
    if scope.secret:
        scope.game.secrets.add(target.field)
