"""Words the statements that do one thing, each as an instruction: `shuffle the deck`."""

from __future__ import annotations

from dataclasses import replace
from typing import assert_never

from rulesrun.dsl import ir

from .explanations import line_of
from .grammar import counted, does, is_plural, plural, with_article
from .scope import Scope, mentions
from .values import describe_counter, describe_heading

Effect = (
    ir.Change | ir.Move | ir.Take | ir.Give | ir.Become | ir.Swap | ir.Shuffle | ir.Deal | ir.Show | ir.Flip | ir.Order
    | ir.Score | ir.Finish
)  # fmt: skip


def describe_effect(effect: Effect, scope: Scope) -> str:
    match effect:
        case ir.Change():
            return _change(effect, scope)
        case ir.Move():
            return _move(effect, scope)
        case ir.Take() if effect.thing.type.sort == "die":
            return f"set aside {scope.value(effect.thing)}"
        case ir.Take():
            thing = scope.value(effect.thing)
            return f"take {thing} out of the game" if effect.for_good else f"return {thing} to the supply"
        case ir.Give():
            return does(scope.value(effect.to), "take", f"over {scope.value(effect.piece)}")
        case ir.Become():
            name = scope.value(effect.name)
            is_named = scope.fixed(effect.name) is not None
            return f"{scope.value(effect.piece)} becomes {with_article(name) if is_named else name}"
        case ir.Swap():
            return f"swap {scope.value(effect.first)} with {scope.value(effect.second)}"
        case ir.Shuffle():
            return f"shuffle {_all_cards(effect.cards, scope)}"
        case ir.Deal():
            return _deal(effect, scope)
        case ir.Show(plays=True):
            return f"play {scope.things(effect.cards).one()}"
        case ir.Show():
            cards, to = _all_cards(effect.cards, scope), scope.things(effect.to).every() if effect.to else "everybody"
            cards = f"only the {scope.vocabulary.label(effect.part)} of {cards}" if effect.part else cards
            return f"look at {cards}, without showing anybody else" if to == "you" else f"show {cards} to {to}"
        case ir.Flip():
            return f"turn {scope.value(effect.card)} face {'up' if effect.faceup else 'down'}"
        case ir.Order():
            return _order(effect, scope)
        case ir.Score():
            return does(scope.value(effect.player), "score", scope.value(effect.amount))
        case ir.Finish():
            return _finish(effect, scope)
        case _:
            assert_never(effect)


def describe_shift(loop: ir.ForEach, scope: Scope) -> str:
    """The loop that `shift` became goes over the spaces of the things that move, each to the space beyond."""
    match loop:
        case ir.ForEach(
            things=ir.Where(condition=ir.Among(things=ir.Places() as moving)),
            body=(ir.ForEach(body=(ir.If(condition=ir.Summary(things=ir.Reach() as step)),)),),
        ):
            pass
        case _:
            raise AssertionError("the resolver makes every shift alike")
    things, way = scope.things(moving.things).every(), describe_heading(step.heading, scope)
    return f"slide {things} one space {way}, all together; any that is pushed off the end returns to the supply"


def describe_pile_swap(loop: ir.ForEach, scope: Scope) -> str:
    """`swap hands with …` becomes a loop that moves each card to the other pile, all on one line. Else nothing."""
    match loop.body:
        case (ir.If(then=(ir.Move() as there,), otherwise=(ir.Move() as back,)),) if (
            there.to.type.sort == "pile" and line_of(there.at) == line_of(back.at) == line_of(loop.at)
        ):
            return f"swap all the cards in {scope.value(back.to)} with those in {scope.value(there.to)}"
    return ""


def _change(change: ir.Change, scope: Scope) -> str:
    target = change.target
    if scope.rules.sides and (rotation := scope.rules.sides.rotation_in(change)):
        tile, count = scope.value(rotation[0]), scope.fixed(rotation[1])
        if count is None:
            return f"give {tile} as many quarter turns clockwise as {scope.value(rotation[1])}"
        return f"give {tile} {counted(abs(count), 'quarter turn')} {'anti' * (count < 0)}clockwise"
    if isinstance(target, ir.Count) and target.counter in ir.LINK_STATES and target.holder:
        link = scope.value(target.holder)
        if target.counter == ir.CLOSED:
            return f"{'close' if scope.fixed(change.value) else 'open'} {link}"
        return f"mark {link} as belonging to {scope.value(change.value)}"
    if isinstance(target, ir.Count) and target.type == ir.TRUTH and (wanted := scope.fixed(change.value)) is not None:
        return f"from now on {scope.condition(target, bool(wanted))}"
    name = describe_counter(target, scope, change.how != "set") if isinstance(target, ir.Count) else scope.value(target)
    value = scope.value(change.value)
    match change.how:
        case "set":
            return f"{name} becomes {value}"
        case "add":
            return f"add {value} to {name}"
        case "subtract":
            return f"subtract {value} from {name}"


def _move(move: ir.Move, scope: Scope) -> str:
    thing = scope.value(move.thing)
    is_named_twice = isinstance(move.thing, ir.Local) and mentions([move.to], move.thing)
    to = (replace(scope, it=move.thing.id) if is_named_twice and isinstance(move.thing, ir.Local) else scope).value(
        move.to
    )
    if move.plays:
        return f"play {thing} {'under' if move.under else 'to'} {to}"
    if move.to.type.sort == "pile":
        piles = [each for each in scope.rules.piles if isinstance(move.to, ir.PileOf) and each.name == move.to.pile]
        is_ordered = any(each.ordered for each in piles)
        return f"put {thing} {'under' if move.under else 'on top of' if is_ordered else 'in'} {to}"
    if thing.endswith(" in the supply"):
        return f"put {thing.removesuffix(' in the supply')} from the supply on {to}"
    return f"move {thing} to {to}"


def _pile_of(cards: ir.Things, scope: Scope) -> str:
    """The name of a pile, if the description is of just its cards."""
    match cards:
        case ir.Where(things=ir.Every(), condition=ir.Lies(thing=ir.Local(), places=places)):
            return scope.things(places).every() if places.type.sort == "pile" else ""
    return ""


def _all_cards(cards: ir.Things, scope: Scope) -> str:
    phrase = scope.things(cards)
    return _pile_of(cards, scope) or (f"all the {phrase.many()}" if phrase.is_bare else phrase.every())


def _deal(deal: ir.Deal, scope: Scope) -> str:
    noun, places = scope.vocabulary.noun(deal.cards.type), scope.things(deal.places)
    if deal.places.type == ir.SPACE:
        return f"deal {_all_cards(deal.cards, scope)} face down, one onto {places.every('each')}"
    if deal.each is None:
        among = "the players' " + plural(places.noun) if places.adjectives == ("player's",) else places.many()
        return f"deal out {_all_cards(deal.cards, scope)}, one at a time, into {among}"
    count = scope.fixed(deal.each)
    amount = f"as many {plural(noun)} as {scope.value(deal.each)}" if count is None else counted(count, noun)
    source = "" if isinstance(deal.cards, ir.Every) else f" from {_all_cards(deal.cards, scope)}"
    return f"deal {amount}{source} into {places.every('each')}"


def _order(order: ir.Order, scope: Scope) -> str:
    player = scope.value(order.player) if order.player else ""
    match order.what:
        case "next":
            return "you get another turn after this one" if player == "you" else f"{player} takes the next turn"
        case "miss":
            return does(player, "miss", f"{'your' if player == 'you' else 'their'} next turn")
        case "out":
            return does(player, "are", "out of the game")
        case "reverse":
            return "reverse the order of play"


def _finish(finish: ir.Finish, scope: Scope) -> str:
    if finish.winners is None:
        return "the game ends" if finish.is_open else "the game ends in a draw"
    if isinstance(finish.winners, ir.Every):
        return "everybody still in the game wins" if scope.vocabulary.players_drop_out else "everybody wins together"
    winners = scope.things(finish.winners)
    if winners.proper in ("nobody", "nothing"):
        return "everybody loses"
    if isinstance(finish.winners, ir.Best):
        return f"{winners.the()} wins (players who tie share the win)"
    subject = winners.the() if winners.definite and not is_plural(winners.noun) else winners.every()
    return does(subject, "win")
