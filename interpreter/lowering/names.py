"""Binds the names in scripts to locals, and assigns to them."""

from __future__ import annotations

from dataclasses import replace

from rulesrun.dsl import ir

from ..core.algebra import load, pack, unpack
from ..core.expressions import Expr, Load, Op
from ..core.layout import PieceStore
from .scope import Followed, Scope


def crowd_of(scope: Scope, type: ir.Type) -> PieceStore | None:
    """The storage of a kind of interchangeable pieces, or None for any other type."""
    store = scope.layout.pieces[type.of] if type.sort == "piece" else None
    return store if store and store.counts else None


def bind(scope: Scope, local: ir.Local, value: Expr) -> Scope:
    """A scope in which a name stands for the value as it is now."""
    code, layout = scope.code, scope.layout
    changing = local.id in scope.game.changing
    if store := crowd_of(scope, local.type):
        identity, place = unpack(code.settle(value), layout.stride)
        if changing or store.transferable:
            identity = load(code.variable(local.name, identity, 0, len(store.identities) - 1))
        else:
            identity = code.hold(identity, local.name)
        followed = Followed(local.type.of, identity, code.variable(local.name, place, 0, layout.gone))
        scope = replace(scope, followed=(*scope.followed, followed))
        return scope.naming(local, pack(identity, load(followed.place), layout.stride))
    if changing:
        value = load(code.variable(local.name, value, *layout.bounds(local.type)))
    else:
        value = code.hold(value, local.name)
    if isinstance(value, Load) and scope.secret and value.field in code.locals:
        scope.game.secrets.add(value.field)
    return scope.naming(local, value)


def followed_by(scope: Scope, piece: Expr) -> Followed | None:
    """The tracked name that an interchangeable piece's code was read from, if it is exactly that."""
    place = piece.operands[1] if isinstance(piece, Op) and piece.op == "add" else piece
    return next((each for each in scope.followed if isinstance(place, Load) and place.field is each.place), None)


def assign(scope: Scope, local: ir.Local, value: Expr) -> None:
    target = scope.values[local.id]
    if crowd_of(scope, local.type) and (followed := followed_by(scope, target)):
        identity, place = unpack(scope.code.hold(value), scope.layout.stride)
        assert isinstance(followed.identity, Load)
        scope.code.store(followed.identity.field, identity)
        scope.code.store(followed.place, place)
        return
    assert isinstance(target, Load)
    scope.code.store(target.field, value)
    if scope.secret:
        scope.game.secrets.add(target.field)
