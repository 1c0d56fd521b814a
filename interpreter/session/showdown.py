"""Turns the hands faceup at the end of a game in which they decide who wins."""

from __future__ import annotations

from dataclasses import replace

from rulesrun.dsl import ir

from ..runtime.state import State
from ..runtime.view import Card, View


def with_showdown(state: State, view: View) -> View:
    """The view of a finished game, with the cards of the players who are still in, if the rules compare those."""
    if not state.is_over or state.unfinished or not (piles := _compared_piles(state.game.rules)):
        return view

    def is_shown(card: Card) -> bool:
        return card.pile in piles and card.owner is not None and card.owner not in view.out

    shown = (card for card in state.omniscient_view().cards if is_shown(card))
    return replace(view, cards=(*(card for card in view.cards if not is_shown(card)), *shown))


def _compared_piles(rules: ir.Rules) -> set[str]:
    """The piles that are read to work out the winners, as in `every player with the most rank wins`."""
    definitions = dict(enumerate(rules.definitions))
    unread = [list(node.walk()) for node in rules.walk() if isinstance(node, ir.Finish)]
    piles = set()
    while unread:
        for node in unread.pop():
            if isinstance(node, ir.PileOf):
                piles.add(node.pile)
            elif isinstance(node, ir.Defined | ir.DefinedThings) and node.definition in definitions:
                unread.append(list(definitions.pop(node.definition).walk()))
    return piles
