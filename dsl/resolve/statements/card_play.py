"""`play` and `pass`, which are written out as the moving and showing of cards."""

from __future__ import annotations

from dataclasses import replace

from ... import ir
from ...syntax.tree import Syntax
from .. import build
from ..description import describe_all
from ..errors import ErrorKind, make_error
from ..expressions.coercions import as_cards, as_value
from ..expressions.dispatch import resolve_expression
from ..expressions.subexpressions import resolve_value
from ..expressions.walks import resolve_headings
from ..names import fold_case, name_key
from ..scope import Scope
from .effects import resolve_move_of


def resolve_play(node: Syntax, scope: Scope) -> ir.Script:
    """The card is named to everybody, and the last statement, which moves or shows it, sets off the rules."""
    at, symbols = node.at, scope.symbols
    found = as_cards(resolve_expression(node.child("thing"), scope, nouns_first=True), scope)
    which = as_value(found, scope)
    card = which if isinstance(which, ir.Local) else found.new_local(symbols)
    script: list[ir.Statement] = [] if card is which else [ir.Let(at=at, local=card, value=which)]
    script.append(ir.Say(at=at, parts=("plays", build.attribute("face", card, ir.WORD, at)), is_deed=True))
    show = ir.Show(at=at, cards=build.singleton(card), told="in_deed")
    if node.optional("destination") is None:
        return *script, show.model_copy(update={"plays": True})
    move = resolve_move_of(card, node, scope).model_copy(update={"plays": True, "told": "in_deed"})
    is_open = isinstance(move.to, ir.PileOf) and symbols.piles[fold_case(move.to.pile)].seen_by == "all"
    return *script, *([] if is_open else [show]), move


def resolve_pass(node: Syntax, scope: Scope) -> ir.Script:
    """A loop takes the cards as they lay when it began, so all the piles change hands at once."""
    at, symbols, name = node.at, scope.symbols, node.child("name")
    piles = {key: each for key, each in symbols.piles.items() if each.per_player}
    pile = piles.get(name_key(name))
    if pile is None:
        raise scope.diagnostics.unknown_name(name, "pile `per player`", piles, "only players' piles can be passed")
    way, by = node.child("heading"), node.optional("steps")
    steps = resolve_value(by, scope, ir.NUMBER) if by else None
    if len(way.children("directions")) != 1 or way.optional("freely"):
        raise make_error(way.at, ErrorKind.INCOMPLETE, name="pass", example=f"pass every {pile.name} clockwise")
    players, type = ir.Every(at=at, type=ir.PLAYER), ir.Type(sort="pile", of=pile.cards)

    def pile_after(giver: ir.Value) -> ir.PileOf:
        ((origin, heading),) = resolve_headings(way, build.singleton(giver), scope, ir.PLAYER)
        first = None if steps else players
        taker = ir.Reach(at=at, type=ir.PLAYER, origin=origin, heading=heading, exactly=steps, first=first)
        return ir.PileOf(at=at, type=type, pile=pile.name, owner=build.single(taker, at))

    def owner(thing: ir.Value) -> ir.Value:
        return build.attribute("owner", thing, ir.PLAYER, at)

    cards = describe_all(ir.Type(sort="card", of=pile.cards), at)
    held = cards.such_that(
        lambda card: build.lies(card, ir.Piles(at=at, type=type, pile=pile.name), at),
        lambda card: build.among(owner(card), players, at),
    )
    card, giver = held.new_local(symbols), symbols.new_local("player", ir.PLAYER, at)
    direction = way.children("directions")[0]
    towards = "against " * bool(direction.optional("against")) + direction.child("name").text.replace("_", " ")
    words: ir.Wording = (f"everybody passes their {pile.name.replace('_', ' ')} {towards}",)
    words += ("by", steps, "seat(s)") if steps else ()
    move = ir.Move(at=at, thing=card, to=pile_after(owner(card)), landing=False)
    script: ir.Script = (
        ir.Say(at=at, parts=words),
        ir.ForEach(at=at, each=card, things=held.to_things(symbols), body=(move,), told="in_deed", summary=words),
    )
    if pile.seen_by != "owner":
        return script
    # A whole pile has gone, so its giver is in no doubt about which cards those were.
    given = replace(cards, tests=(lambda each: build.lies(each, build.singleton(pile_after(giver)), at),))
    remember = ir.Show(at=at, cards=given.to_things(symbols), to=build.singleton(giver))
    return *script, ir.ForEach(at=at, each=giver, things=players, body=(remember,), told="quietly", summary=())
