"""The phrase for showing one part of some cards."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..core.expressions import members
from ..english import join_with_and, pluralise
from ..runtime import events as ev
from ..runtime.labels import Labels
from .spoken_labels import spoken


def describe_shown_parts(labels: Labels, events: Sequence[ev.CardShown]) -> str:
    """`shows that cards 1 and 3 in Bob's hand are red`. Cards in a pile count from the bottom."""
    layout, first = labels.layout, events[0]
    part, noun = layout.card_parts[first.kind][first.site.name], spoken(labels).name(first.kind)
    heights: dict[tuple[int, int], list[str]] = defaultdict(list)
    for event in events:
        card = layout.decode_card(event.kind, event.card)
        heights[card.place, event.value].append(str(card.height + 1))
    facts = []
    for (place, value), some in heights.items():
        where, is_many = labels.place(place, first.actor), len(some) > 1
        cards = f"{pluralise(noun) if is_many else noun} {join_with_and(some)} in {where}"
        cards, name = f"the {noun} on {where}" if place < layout.spare else cards, spoken(labels).name(part.name)
        text = spoken(labels).name(part.values[value - 1])
        if not value:
            facts.append(f"the {name} of {cards}")
        elif text == "none" or not part.words:
            having = f"no {name}" if text == "none" else f"the {name} {text}"
            facts.append(f"that {cards} {'have' if is_many else 'has'} {having}")
        else:
            facts.append(f"that {cards} {'are' if is_many else 'is'} {text}")
    seats = members(first.audience)
    if seats == [first.actor]:
        return f"sees {join_with_and(facts)}"
    to = "" if len(seats) == labels.rules.players else f"{join_with_and(map(labels.player, seats))} "
    return f"shows {to}{join_with_and(facts)}"
