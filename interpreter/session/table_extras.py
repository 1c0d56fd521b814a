"""Where a table departs from a seat's view: it adds cards just shown, scores and running totals, and drops clutter."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from rulesrun.dsl import ir

from ..english import without_underscores
from ..runtime.events import CardShown, Event
from ..runtime.state import State
from ..runtime.view import View
from .public_names import public_names
from .scene import TableScene


def with_shown_cards(view: View, recent: Iterable[Event]) -> View:
    """Cards in piles lie faceup if some recent events showed them to the seat, and it still knows them."""
    layout, words = view.game.layout, view.game.rules.words
    shown: Counter[tuple[str, int | None, str]] = Counter()
    for event in recent:
        if isinstance(event, CardShown) and not event.site.name:
            card = layout.decode_card(event.kind, event.card)
            if card.face is not None and (at := layout.pile_at(card.place)):
                face = words[layout.cards[event.kind].kind.faces[card.face].word]
                shown[at.pile.name, None if at.owner is None else at.owner + 1, face] += 1
    cards = []
    for each in reversed(view.cards):  # From the top, where a card that is looked at mostly lies.
        key = each.pile or "", each.owner, each.face or ""
        cards.append(each._replace(in_sight=True) if shown[key] > 0 else each)
        shown[key] -= 1
    return replace(view, cards=tuple(reversed(cards)))


def without_idle_counters(view: View) -> View:
    """Without the `unspoken` counters, and those on spaces that nobody sees, which would crowd out the rest."""
    declared = view.game.rules.counters
    unspoken = {each.name for each in declared if each.unspoken}
    unseen = {each.name for each in declared if each.per == ir.SPACE and each.seen_by == "nobody"}
    kept = (each for each in view.counters if each.name not in unspoken)
    return replace(view, counters=tuple(each for each in kept if each.value is not None or each.name not in unseen))


def note_totals(scene: TableScene, state: State) -> None:
    """Notes each score on its seat's mat, and on the common mat the totals that a turn runs up."""
    game, board = state.game, scene.scoreboard
    sums = (node.target for node in game.layout.nodes if isinstance(node, ir.Change) and node.how != "set")
    running = {target.id for target in sums if isinstance(target, ir.Local)}
    scene.mats[0].notes += (
        (without_underscores(local.name), str(value)) for local, value in public_names(state) if local.id in running
    )
    for mat, score in zip(scene.mats[1:], board.scores if board else (), strict=False):
        if board and score is not None:
            at = next((n for n, (name, _) in enumerate(mat.notes) if name.casefold() == board.name.casefold()), None)
            if at is None:
                mat.notes.insert(0, (board.name, str(score)))
            else:
                mat.notes[at] = mat.notes[at][0], str(score)
