"""What a view says of single cards besides their faces, in a few words each: shown parts, and counters."""

from __future__ import annotations

from collections import defaultdict

from rulesrun.dsl.ir.sides import FACING

from ..english import without_underscores
from .view import View


def card_facings(view: View) -> dict[int, int]:
    """The quarter turns of each tile with sides, by index into `view.cards`. They are drawn, and so are no note."""
    sides = view.game.rules.sides
    counters = view.counters if sides and sides.tiles else ()
    return {holder: int(held or 0) for name, holder, held in counters if name == FACING and holder is not None}


def card_notes(view: View) -> dict[int, str]:
    """By index into `view.cards`. A card whose face is in sight is noted with what its owner was told of it."""
    layout, notes = view.game.layout, defaultdict(list)
    blind = {at.pile.name for at in layout.piles if at.pile.seen_by in ("others", "nobody")}
    for index, _, value, seats in view.parts:
        card = view.cards[index]
        if value is not None and not card.in_sight:
            notes[index].append(value)
        elif value is not None and card.pile in blind and card.owner in seats:
            notes[index] += [value] if notes[index] else ["told", value]
    declared = {each.name: each for each in view.game.rules.counters if each.per and each.per.sort == "card"}
    if card_facings(view):
        del declared[FACING]
    for name, holder, held in view.counters if declared else ():
        counter = declared.get(name)
        if counter and holder is not None and held is not None and not counter.unspoken:
            is_blank = str(held) == view.game.labels.held(counter.type, counter.initial)
            if held == "yes" or not is_blank or (counter.type.sort == "number" and counter.initial):
                notes[holder].append(name if held == "yes" else f"not {name}" if held == "no" else f"{name} {held}")
    return {index: without_underscores(" ".join(words)) for index, words in notes.items()}
