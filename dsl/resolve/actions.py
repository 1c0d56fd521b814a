"""Statements that change the game: counters, pieces, cards, the order of play and the result."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from .. import ir
from ..syntax.tree import Syntax
from . import adjectives, attributes, build, chains, coercions, conditions, phrases
from .description import Description, described
from .faults import Fault, a, refuse
from .names import fold, key
from .scope import Scope
from .trees import alone, first, lone_name, part, parts, words_of


def _each(found: Description, node: Syntax, scope: Scope, make: Callable[[ir.Value], ir.Statement]) -> ir.Statement:
    """A statement about one thing, or a loop of it over several."""
    if not found.several:
        return make(coercions.as_value(found, scope))
    things, each = found.things(scope.box), found.local(scope.box)
    return ir.ForEach(at=node.at, each=each, things=things, body=(make(each),))


def _change(node: Syntax, scope: Scope) -> ir.Statement:
    hows: dict[str, Literal["set", "add", "subtract"]] = {"set": "set", "add": "add", "subtract": "subtract"}
    target, amount = parts(node) if node.kind == "set" else reversed(parts(node))

    def change(counter: ir.Value | Description, inner: Scope) -> ir.Statement:
        if not isinstance(counter, ir.Count | ir.Local) or (
            isinstance(counter, ir.Local) and counter.id not in scope.settable
        ):
            raise refuse(target.at, Fault.NOT_SETTABLE)
        if node.kind != "set" and counter.type != ir.NUMBER:
            raise coercions.wrong_type(target.at, counter.type, ir.NUMBER)
        value = phrases.value(amount, inner, counter.type)
        return ir.Change(at=node.at, how=hows[node.kind], target=counter, value=value)

    if target.kind != "owned" or part(target).kind not in ("every", "bracket") or len(words_of(target)) > 1:
        return change(phrases.phrase(target, scope), scope)

    def change_its(holder: ir.Value) -> ir.Statement:
        name = words_of(target)[0]
        counter = attributes.lookup(holder, name, scope)
        if counter is None:
            raise attributes.no_attribute(holder.type, name, scope)
        return change(counter, replace(scope, it=holder) if holders.several else scope)

    holders = phrases.description(part(target), scope)
    return _each(holders, node, scope, change_its)


def _says_it(node: Syntax) -> bool:
    return any(each.kind in ("it", "its") for each in node.walk())


def _about(thing: ir.Value, subject: Syntax, rest: Syntax, scope: Scope) -> Scope:
    """In `move the pawn to its owner's yard`, `its` is the thing moved, unless `it` is plainly something else."""
    return scope if _says_it(subject) or alone(rest).kind == "it" else replace(scope, it=thing)


def _movable(node: Syntax, scope: Scope) -> Description:
    return coercions.as_movable(phrases.phrase(node, scope, nouns_first=True), scope)


def _cards(node: Syntax, scope: Scope) -> Description:
    return coercions.as_cards(phrases.phrase(node, scope, nouns_first=True), scope)


def _players(node: Syntax, scope: Scope) -> Description:
    name = lone_name(node)
    if name and key(name) == "everybody" and key(name) not in scope.box.declared | scope.names:
        return Description(node.at, ir.Every(at=node.at, type=ir.PLAYER), "player", several=True)
    return coercions.as_players(phrases.phrase(node, scope), scope)


def _check_pile(cards: ir.Type, pile: ir.Type, node: Syntax) -> None:
    if cards != ir.Type(sort="card", of=pile.of):
        raise refuse(node.at, Fault.CANNOT_LIE, thing=a(cards), place=f"a pile that holds {a(pile.of)}")


def _move(node: Syntax, scope: Scope) -> ir.Statement:
    where, under = part(part(node, 1)), part(node, 1).kind == "under"

    def move(thing: ir.Value) -> ir.Statement:
        inner = _about(thing, part(node), where, scope)
        meaning = phrases.phrase(where, inner)
        if meaning.type.sort == "pile":
            _check_pile(thing.type, meaning.type, where)
        elif under:
            raise coercions.wrong_type(where.at, meaning.type, "a pile")
        to = coercions.as_value(meaning, inner, None if meaning.type.sort == "pile" else ir.SPACE)
        if under and isinstance(to, ir.PileOf) and not scope.box.piles[fold(to.pile)].ordered:
            raise refuse(where.at, Fault.NOT_ORDERED, name=to.pile)
        return ir.Move(at=node.at, thing=thing, to=to, landing=node.parts[2] is None, under=under)

    return _each(_movable(part(node), scope), node, scope, move)


def _take(node: Syntax, scope: Scope) -> ir.Statement:
    for_good = part(node, 1).kind == "out_of_play"
    return _each(_movable(part(node), scope), node, scope, lambda x: ir.Take(at=node.at, thing=x, for_good=for_good))


def _give(node: Syntax, scope: Scope) -> ir.Statement:
    found = _movable(part(node), scope)
    if found.type.sort == "card":
        advice = "move a card to a player's pile, as in `move it to your hand`"
        raise refuse(found.at, Fault.WRONG_TYPE, found=a(found.type), wanted="a piece", advice=advice)
    if not adjectives.is_ownable(found.type, scope):
        raise refuse(found.at, Fault.UNOWNED, thing=a(found.type))

    def give(piece: ir.Value) -> ir.Statement:
        inner = _about(piece, part(node), part(node, 1), scope)
        return ir.Give(at=node.at, piece=piece, to=phrases.value(part(node, 1), inner, ir.PLAYER))

    return _each(found, node, scope, give)


def _swap(node: Syntax, scope: Scope) -> ir.Statement:
    one = coercions.as_value(_movable(part(node), scope), scope)
    return ir.Swap(at=node.at, first=one, second=phrases.value(part(node, 1), scope, one.type))


def _shuffle(node: Syntax, scope: Scope) -> ir.Statement:
    return ir.Shuffle(at=node.at, cards=_cards(part(node), scope).things(scope.box))


def _deal(node: Syntax, scope: Scope) -> ir.Statement:
    box, chain, each = scope.box, chains.Chain.of(part(node)), None
    span = first(chain.relations[:1], "span")
    if node.parts[1]:
        cards, places = _cards(part(node), scope), phrases.description(part(node, 1), scope)
    elif span:
        one_card = chain.head.kind == "a" and len(chain.words) == 1 and _cards(chain.head, scope)
        each = build.number(1, chain.head.at) if one_card else phrases.value(chain.head, scope, ir.NUMBER)
        cards = _cards(part(span), scope)
        places = described(chains.meaning(replace(chain.without(span), head=part(span, 1)), scope, nouns_first=True))
    else:
        example = "deal every card among every hand` or `deal 5 from deck to every hand"
        raise refuse(node.at, Fault.INCOMPLETE, name="deal", example=example)
    if places.type.sort == "pile":
        _check_pile(cards.type, places.type, node)
        onto = places.things(box)
    elif places.type == ir.PLAYER:
        advice = "deal to their piles, as in `every hand`"
        raise refuse(places.at, Fault.WRONG_TYPE, found="a player", wanted="a pile or a space", advice=advice)
    else:
        onto = coercions.as_spaces(places, scope)
    return ir.Deal(at=node.at, cards=cards.things(box), places=onto, each=each)


def _show(node: Syntax, scope: Scope) -> ir.Statement:
    cards = _cards(part(node), scope).things(scope.box)
    to = _players(part(node, 1), scope).things(scope.box) if node.parts[1] else None
    return ir.Show(at=node.at, cards=cards, to=to)


def _flip(node: Syntax, scope: Scope) -> ir.Statement:
    faceup = part(node, 1).kind == "faceup"
    return _each(_cards(part(node), scope), node, scope, lambda card: ir.Flip(at=node.at, card=card, faceup=faceup))


def _say(node: Syntax, scope: Scope) -> ir.Statement:
    return ir.Say(at=node.at, parts=sayings(node, scope))


def sayings(node: Syntax, scope: Scope) -> tuple[str | ir.Value, ...]:
    return tuple(each.text if each.kind == "STRING" else phrases.value(each, scope) for each in parts(node))


def _order(node: Syntax, scope: Scope) -> ir.Statement:
    if node.kind == "reverse":
        return ir.Order(at=node.at, what="reverse")
    players = _players(part(node), scope)
    if node.kind == "plays_next":
        return ir.Order(at=node.at, what="next", player=coercions.as_value(players, scope))
    what: Literal["miss", "out"] = "miss" if node.kind == "misses" else "out"
    return _each(players, node, scope, lambda player: ir.Order(at=node.at, what=what, player=player))


def _scores(node: Syntax, scope: Scope) -> ir.Statement:
    def score(player: ir.Value) -> ir.Statement:
        inner = scope if part(node).kind == "you" else replace(scope, it=player)
        return ir.Score(at=node.at, player=player, amount=phrases.value(part(node, 1), inner, ir.NUMBER))

    return _each(_players(part(node), scope), node, scope, score)


def _wins(node: Syntax, scope: Scope) -> ir.Statement:
    return ir.Finish(at=node.at, winners=_players(part(node), scope).things(scope.box))


def _becomes(node: Syntax, scope: Scope) -> ir.Statement:
    name = part(node, 1)
    if conditions.is_the_game(part(node), scope):
        if key(name) != "drawn":
            example = "you win`, `nobody wins` or `the game is drawn"
            raise refuse(node.at, Fault.INCOMPLETE, name=f"the game is {name.text}", example=example)
        return ir.Finish(at=node.at, winners=None)
    if key(name) != "out":
        raise refuse(node.at, Fault.NOT_A_STATEMENT, name=name.text)
    return _order(node, scope)


STATEMENTS: dict[str, Callable[[Syntax, Scope], ir.Statement]] = {
    "set": _change, "add": _change, "subtract": _change, "move": _move, "take": _take, "give": _give, "swap": _swap,
    "shuffle": _shuffle, "deal": _deal, "show": _show, "flip": _flip, "say": _say, "reverse": _order,
    "plays_next": _order, "misses": _order, "scores": _scores, "wins": _wins, "becomes": _becomes,
}  # fmt: skip
