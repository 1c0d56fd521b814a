"""Lists the position in a view as plain lines of text."""

from __future__ import annotations

from collections import defaultdict

from rulesrun.dsl import ir

from ..english import pluralise, without_underscores
from ..runtime.card_notes import card_notes
from ..runtime.view import Card, Counter, View


def describe_position(view: View) -> list[str]:
    labels = view.game.labels
    turn = f"Turn {view.turns}, {labels.player(view.turn - 1)}'s" if view.turns else "Setup"
    rows: dict[str, list[str]] = defaultdict(list)
    for piece in view.pieces:
        whose = f"{labels.player(piece.owner - 1)}'s " if piece.owner else ""
        where = "spare" if piece.space is None else labels.space(piece.space)
        rows[whose + without_underscores(piece.name or piece.kind)].append(
            where + f" ({piece.copies})" * (piece.copies > 1)
        )
    notes = card_notes(view)
    of_cards = {each.name for each in view.game.rules.counters if each.per and each.per.sort == "card"}
    for index, card in enumerate(view.cards):
        face = without_underscores(card.face or "?") + " (faceup)" * card.faceup
        face += f" ({notes[index]})" if index in notes else ""
        rows[_card_row(view, card)].append(face if card.space is None else f"{face} on {labels.space(card.space)}")
    for counter in (each for each in view.counters if each.name not in of_cards):
        if counter.name in ir.LINK_STATES:
            if counter.value not in ("no", "nobody"):
                whose = "closed" if counter.name == ir.CLOSED else f"{counter.value}'s"
                rows[f"{whose} links"].append(labels.value(ir.LINK, counter.holder or 0))
            continue
        shown = "?" if counter.value is None else counter.value
        rows[without_underscores(counter.name)].append(f"{shown}{_name_holder(view, counter)}")
    for name, faces in view.dice:
        rows[pluralise(without_underscores(name))] += ["aside" if each is None else str(each) for each in faces]
    for name, value in (*view.wheels, *view.names):
        rows[without_underscores(name)].append(str(value))
    return [turn + ("; play has stopped" if view.is_over else ""), *(f"{k}: {', '.join(v)}" for k, v in rows.items())]


def _card_row(view: View, card: Card) -> str:
    if card.pile is None:
        return f"{'spare ' if card.space is None else ''}{pluralise(without_underscores(card.kind))}"
    return (f"{view.game.labels.player(card.owner - 1)}'s " if card.owner else "") + without_underscores(card.pile)


def _name_holder(view: View, counter: Counter) -> str:
    per = next(each.per for each in view.game.rules.counters if each.name == counter.name)
    if per is None or counter.holder is None:
        return ""
    name = view.game.labels.value(per, counter.holder - (per.sort == "player"))
    return f" {'on' if per.sort == 'space' else 'for'} {name}"
