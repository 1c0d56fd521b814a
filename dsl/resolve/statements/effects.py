"""Statements that change the game: counters, pieces, cards, the order of play and the result."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from ... import ir
from ...diagnostics import Diagnostic
from ...syntax.tree import Syntax
from .. import build
from ..card_parts import require_part, shown_part
from ..description import Description, as_description
from ..errors import ErrorKind, ResolveError, make_error, with_article
from ..expressions.adjectives import is_ownable
from ..expressions.attributes import lookup_attribute, no_attribute_error
from ..expressions.coercions import as_cards, as_movable, as_players, as_spaces, as_value, type_error
from ..expressions.conditions import is_the_game
from ..expressions.dispatch import resolve_expression
from ..expressions.families import describe_held, holding_counter, is_nothing
from ..expressions.links import as_links, closed_state
from ..expressions.noun_phrases import resolve_noun_phrase
from ..expressions.subexpressions import resolve_description, resolve_value
from ..names import fold_case, name_key
from ..noun_phrase import NounPhrase
from ..scope import Scope
from ..sides import rotation
from ..syntax_queries import first_of_kind, lone_name, unwrap_chain, words_of
from .dice import resolve_roll_dice, resolve_set_aside
from .shifting import resolve_shift
from .telling import resolve_wording


def _for_each_match(
    found: Description, node: Syntax, scope: Scope, make: Callable[[ir.Value], ir.Statement]
) -> ir.Statement:
    """The statement that `make` builds for one thing, or a `ForEach` of it if the description is plural."""
    if not found.several:
        return make(as_value(found, scope))
    things, each = found.to_things(scope.symbols), found.new_local(scope.symbols)
    return ir.ForEach(at=node.at, each=each, things=things, body=(make(each),))


def _resolve_change(node: Syntax, scope: Scope) -> ir.Statement:
    operations: dict[str, Literal["set", "add", "subtract"]] = {"set": "set", "add": "add", "subtract": "subtract"}
    target, amount = node.child("target"), node.child("value" if node.kind == "set" else "amount")

    if node.kind == "set" and (holding := holding_counter(lone_name(target), scope)):
        return _resolve_holding(holding, node, scope)

    def change(counter: ir.Value | Description, inner: Scope) -> ir.Statement:
        if not isinstance(counter, ir.Count | ir.Local) or (
            isinstance(counter, ir.Local) and counter.id not in scope.settable
        ):
            raise make_error(target.at, ErrorKind.NOT_SETTABLE)
        if node.kind != "set" and counter.type != ir.NUMBER:
            raise type_error(target.at, counter.type, ir.NUMBER)
        value = resolve_value(amount, inner, counter.type)
        if isinstance(counter, ir.Local):
            scope.symbols.possible_words.pop(counter.id, None)  # It is no longer bound to be one of the outcomes.
        return ir.Change(at=node.at, how=operations[node.kind], target=counter, value=value)

    if target.kind != "owned" or target.child("owner").kind not in ("every", "bracket") or len(words_of(target)) > 1:
        return change(resolve_expression(target, scope), scope)

    def change_its(holder: ir.Value) -> ir.Statement:
        name = words_of(target)[0]
        counter = lookup_attribute(holder, name, scope)
        if counter is None:
            raise no_attribute_error(holder.type, name, scope)
        return change(counter, replace(scope, it=holder) if holders.several else scope)

    holders = resolve_description(target.child("owner"), scope)
    return _for_each_match(holders, node, scope, change_its)


def _resolve_holding(counter: ir.Counter, node: Syntax, scope: Scope) -> ir.Statement:
    """`set chosen to the pawn` takes the mark from whatever has it, and gives it to the pawn."""
    at, held = node.at, describe_held(counter, node.at)

    def mark(thing: ir.Value, value: bool) -> ir.Statement:
        target = ir.Count(at=at, type=ir.TRUTH, counter=counter.name, holder=thing)
        return ir.Change(at=at, how="set", target=target, value=build.truth(value, at))

    clear = _for_each_match(replace(held, several=True), node, scope, lambda thing: mark(thing, False))
    if is_nothing(lone_name(node.child("value")), scope):
        return clear
    # The new thing is found first, as it may be described by way of the old one.
    new, each = resolve_value(node.child("value"), scope, held.type), held.new_local(scope.symbols)
    return ir.ForEach(at=at, each=each, things=build.singleton(new), body=(clear, mark(each, True)))


def _mentions_it(node: Syntax) -> bool:
    return any(each.kind in ("it", "its") for each in node.walk())


def _destination_scope(thing: ir.Value, subject: Syntax, rest: Syntax, scope: Scope) -> Scope:
    """In `move the pawn to its owner's yard`, `its` is the thing moved, unless `it` is plainly something else."""
    return scope if _mentions_it(subject) or unwrap_chain(rest).kind == "it" else replace(scope, it=thing)


def _describe_movable(node: Syntax, scope: Scope) -> Description:
    return as_movable(resolve_expression(node, scope, nouns_first=True), scope)


def _describe_cards(node: Syntax, scope: Scope) -> Description:
    return as_cards(resolve_expression(node, scope, nouns_first=True), scope)


def _describe_players(node: Syntax, scope: Scope) -> Description:
    name = lone_name(node)
    if name and name_key(name) == "everybody" and name_key(name) not in scope.symbols.declared | scope.names:
        return Description(node.at, ir.Every(at=node.at, type=ir.PLAYER), "player", several=True)
    return as_players(resolve_expression(node, scope), scope)


def _check_pile(cards: ir.Type, pile: ir.Type, node: Syntax) -> None:
    if cards != ir.Type(sort="card", of=pile.of):
        raise make_error(
            node.at, ErrorKind.CANNOT_LIE, thing=with_article(cards), place=f"a pile that holds {with_article(pile.of)}"
        )


def _resolve_move(node: Syntax, scope: Scope) -> ir.Statement:
    def move(thing: ir.Value) -> ir.Statement:
        return resolve_move_of(thing, node, scope).model_copy(update={"landing": node.optional("quietly") is None})

    return _for_each_match(_describe_movable(node.child("thing"), scope), node, scope, move)


def resolve_move_of(thing: ir.Value, node: Syntax, scope: Scope) -> ir.Move:
    """The move of one thing to the destination of a `move` or a `play`."""
    destination = node.optional("destination")
    assert destination
    where, under = destination.child("place"), destination.kind == "under"
    inner = _destination_scope(thing, node.child("thing"), where, scope)
    meaning = resolve_expression(where, inner)
    if meaning.type == ir.LINK:
        advice = "nothing stands on a link: write `give the link to you`, or keep a counter `per link`"
        raise make_error(where.at, ErrorKind.WRONG_TYPE, found="a link", wanted="a space", advice=advice)
    if meaning.type.sort == "pile":
        _check_pile(thing.type, meaning.type, where)
    elif under:
        raise type_error(where.at, meaning.type, "a pile")
    to = as_value(meaning, inner, None if meaning.type.sort == "pile" else ir.SPACE)
    if under and isinstance(to, ir.PileOf) and not scope.symbols.piles[fold_case(to.pile)].ordered:
        raise make_error(where.at, ErrorKind.NOT_ORDERED, name=to.pile)
    return ir.Move(at=node.at, thing=thing, to=to, under=under)


def _resolve_take(node: Syntax, scope: Scope) -> ir.Statement:
    for_good = node.child("destination").kind == "out_of_play"
    found = _describe_movable(node.child("thing"), scope)
    return _for_each_match(found, node, scope, lambda thing: ir.Take(at=node.at, thing=thing, for_good=for_good))


def _resolve_opening(node: Syntax, scope: Scope) -> ir.Statement:
    links = as_links(resolve_expression(node.child("thing"), scope, nouns_first=True), scope)
    at, is_closed = node.at, build.truth(node.kind == "close", node.at)
    return _for_each_match(
        links, node, scope, lambda link: ir.Change(at=at, how="set", target=closed_state(link, at), value=is_closed)
    )


def _resolve_give(node: Syntax, scope: Scope) -> ir.Statement:
    meaning = resolve_expression(node.child("thing"), scope, nouns_first=True)
    found = as_description(meaning) if meaning.type == ir.LINK else as_movable(meaning, scope)
    if found.type.sort == "card":
        advice = "move a card to a player's pile, as in `move it to your hand`"
        raise make_error(
            found.at, ErrorKind.WRONG_TYPE, found=with_article(found.type), wanted="a piece", advice=advice
        )
    if not is_ownable(found.type, scope):
        raise make_error(found.at, ErrorKind.UNOWNED, thing=with_article(found.type))

    def give(piece: ir.Value) -> ir.Statement:
        inner = _destination_scope(piece, node.child("thing"), node.child("player"), scope)
        player = resolve_value(node.child("player"), inner, ir.PLAYER)
        if piece.type != ir.LINK:
            return ir.Give(at=node.at, piece=piece, to=player)
        owner = ir.Count(at=node.at, type=ir.PLAYER, counter=ir.LINK_OWNER, holder=piece)
        return ir.Change(at=node.at, how="set", target=owner, value=player)

    return _for_each_match(found, node, scope, give)


def _resolve_transform(node: Syntax, scope: Scope) -> ir.Statement:
    found, wanted = _describe_movable(node.child("thing"), scope), node.child("name")
    kind = scope.symbols.pieces[fold_case(found.type.of)] if found.type.sort == "piece" else None
    if kind is None or not kind.names or (kind.has_one_of_each and not kind.per_player):
        message = f"{with_article(found.type)} cannot become anything else"
        hint = "only a piece in a list with counts can, as in `pieces man: pawn x 8, queen x 0`"
        raise ResolveError(Diagnostic("error", found.at, message, hint))
    names = scope.symbols.spellings(kind.names)
    if wanted.kind == "a" and len(words_of(wanted)) == 1:
        wanted = Syntax("bare", wanted.at, wanted.parts)
    if (written := lone_name(wanted)) and name_key(written) not in (
        *map(fold_case, names),
        *scope.names,
        *scope.symbols.counters,
    ):
        raise scope.diagnostics.unknown_name(
            written, kind.name, names, f"add `{written.text} x 0` to `pieces {kind.name}`"
        )
    name = resolve_value(wanted, scope, ir.WORD)
    return _for_each_match(found, node, scope, lambda piece: ir.Become(at=node.at, piece=piece, name=name))


def _resolve_swap(node: Syntax, scope: Scope) -> ir.Statement:
    one = as_value(_describe_movable(node.child("first"), scope), scope)
    return ir.Swap(at=node.at, first=one, second=resolve_value(node.child("second"), scope, one.type))


def _resolve_shuffle(node: Syntax, scope: Scope) -> ir.Statement:
    return ir.Shuffle(at=node.at, cards=_describe_cards(node.child("thing"), scope).to_things(scope.symbols))


def _resolve_deal(node: Syntax, scope: Scope) -> ir.Statement:
    symbols, phrase, each = scope.symbols, NounPhrase.from_syntax(node.child("thing")), None
    span = first_of_kind(phrase.relations[:1], "span")
    if among := node.optional("among"):
        cards, places = _describe_cards(node.child("thing"), scope), resolve_description(among, scope)
    elif span:
        one_card = phrase.head.kind == "a" and len(phrase.words) == 1 and _describe_cards(phrase.head, scope)
        each = build.number(1, phrase.head.at) if one_card else resolve_value(phrase.head, scope, ir.NUMBER)
        cards = _describe_cards(span.child("low"), scope)
        places = as_description(
            resolve_noun_phrase(replace(phrase.without(span), head=span.child("high")), scope, nouns_first=True)
        )
    else:
        example = "deal every card among every hand` or `deal 5 from deck to every hand"
        raise make_error(node.at, ErrorKind.INCOMPLETE, name="deal", example=example)
    if places.type.sort == "pile":
        _check_pile(cards.type, places.type, node)
        onto = places.to_things(symbols)
    elif places.type == ir.PLAYER:
        advice = "deal to their piles, as in `every hand`"
        raise make_error(places.at, ErrorKind.WRONG_TYPE, found="a player", wanted="a pile or a space", advice=advice)
    else:
        onto = as_spaces(places, scope)
    return ir.Deal(at=node.at, cards=cards.to_things(symbols), places=onto, each=each)


def _resolve_show(node: Syntax, scope: Scope) -> ir.Statement:
    name, phrase = shown_part(node) or (None, None)
    if name and phrase and (node.kind == "show_part" or name_key(name) in ("number", *scope.symbols.kinds)):
        cards = as_cards(resolve_expression(phrase, scope, nouns_first=True), scope).to_things(scope.symbols)
        part = require_part(name, cards.type, scope.symbols)
    else:
        cards, part = _describe_cards(node.child("thing"), scope).to_things(scope.symbols), ""
    audience = node.optional("audience")
    to = _describe_players(audience, scope).to_things(scope.symbols) if audience else None
    return ir.Show(at=node.at, cards=cards, to=to, part=part)


def _resolve_flip(node: Syntax, scope: Scope) -> ir.Statement:
    faceup = node.child("side").kind == "faceup"
    cards = _describe_cards(node.child("thing"), scope)
    return _for_each_match(cards, node, scope, lambda card: ir.Flip(at=node.at, card=card, faceup=faceup))


def _resolve_rotate(node: Syntax, scope: Scope) -> ir.Statement:
    tiles, sides = _describe_cards(node.child("thing"), scope), scope.symbols.sides
    if sides is None or tiles.type.of != sides.tiles:
        raise make_error(tiles.at, ErrorKind.NO_SIDES, thing=f"no {tiles.type.of} has")
    turns = resolve_value(node.child("amount"), scope, ir.NUMBER)
    return _for_each_match(tiles, node, scope, lambda tile: rotation(tile, turns, node.at))


def _resolve_say(node: Syntax, scope: Scope) -> ir.Statement:
    return ir.Say(at=node.at, parts=resolve_wording(node, scope))


def _resolve_turn_order(node: Syntax, scope: Scope) -> ir.Statement:
    if node.kind == "reverse":
        return ir.Order(at=node.at, what="reverse")
    players = _describe_players(node.child("thing" if node.kind == "becomes" else "player"), scope)
    if node.kind == "plays_next":
        return ir.Order(at=node.at, what="next", player=as_value(players, scope))
    what: Literal["miss", "out"] = "miss" if node.kind == "misses" else "out"
    return _for_each_match(players, node, scope, lambda player: ir.Order(at=node.at, what=what, player=player))


def _resolve_scores(node: Syntax, scope: Scope) -> ir.Statement:
    def score(player: ir.Value) -> ir.Statement:
        inner = scope if node.child("player").kind == "you" else replace(scope, it=player)
        return ir.Score(at=node.at, player=player, amount=resolve_value(node.child("amount"), inner, ir.NUMBER))

    return _for_each_match(_describe_players(node.child("player"), scope), node, scope, score)


def _resolve_wins(node: Syntax, scope: Scope) -> ir.Statement:
    winners = _describe_players(node.child("player"), scope).to_things(scope.symbols)
    return ir.Finish(at=node.at, winners=winners, because=resolve_wording(node.optional("because"), scope))


def _resolve_becomes(node: Syntax, scope: Scope) -> ir.Statement:
    name = node.child("name")
    if is_the_game(node.child("thing"), scope):
        if name_key(name) != "drawn":
            example = "you win`, `nobody wins` or `the game is drawn"
            raise make_error(node.at, ErrorKind.INCOMPLETE, name=f"the game is {name.text}", example=example)
        return ir.Finish(at=node.at, winners=None, because=resolve_wording(node.optional("because"), scope))
    if name_key(name) != "out":
        raise make_error(node.at, ErrorKind.NOT_A_STATEMENT, name=name.text)
    if because := node.optional("because"):
        raise make_error(because.at, ErrorKind.STRAY_RELATION, relation="because", example='you win, because "…"')
    return _resolve_turn_order(node, scope)


EFFECT_RESOLVERS: dict[str, Callable[[Syntax, Scope], ir.Statement]] = {
    "set": _resolve_change,
    "add": _resolve_change,
    "subtract": _resolve_change,
    "move": _resolve_move,
    "shift": resolve_shift,
    "open": _resolve_opening,
    "close": _resolve_opening,
    "rotate": _resolve_rotate,
    "take": _resolve_take,
    "give": _resolve_give,
    "roll_dice": resolve_roll_dice,
    "set_aside": resolve_set_aside,
    "transform": _resolve_transform,
    "swap": _resolve_swap,
    "shuffle": _resolve_shuffle,
    "deal": _resolve_deal,
    "show": _resolve_show,
    "show_part": _resolve_show,
    "flip": _resolve_flip,
    "say": _resolve_say,
    "reverse": _resolve_turn_order,
    "plays_next": _resolve_turn_order,
    "misses": _resolve_turn_order,
    "scores": _resolve_scores,
    "wins": _resolve_wins,
    "becomes": _resolve_becomes,
}
