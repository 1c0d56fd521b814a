"""The extra state of a kind of card whose faces are fixed. `lowering/playout_program.py` says what that is for."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from rulesrun.dsl.diagnostics import Span

from .expressions import Expr, Field


class Whereabouts(NamedTuple):
    """The pile that a card is in. That holds only inside the same loop and rules, since a later round may differ."""

    pile: Expr
    loop_end: int
    chains: int


@dataclass(frozen=True)
class FixedFaces:
    """Cards are numbered in the order of their faces, and keep their numbers and faces for good.

    A *stack* is a place whose cards have heights. `stacks` lists the cards of each from the bottom, starting at its
    entry in `stack_starts`; `sizes` counts them, by place less the spare place; and `tops` is the set of top cards.

    A card's *rank* orders it as the ordinary lowering numbers it, which is by where it lay when the cards were last
    sorted. One that has changed since has that sort's number, the `epoch`, in `stamps`, and its rank in `ranks`.
    `labels` has the number that the ordinary lowering gives each card up to the first sort, if no two shuffles mix it.

    `order`, `spots`, `keys` and `successors` are working space within one statement. `held` has the locals that hold
    cards or sets of them, and `saved` the arrays that recursive rules save those in. `renamings` has each shuffle's
    empty block for updating both, with the cards shuffled.
    `located` has the locals whose cards were chosen from an unordered pile, as long as no card has been moved since.
    `blind_choices` are those that may offer a card from an unordered pile that the chooser does not see.
    """

    tracks_seen: bool
    has_twins: bool  # Whether two cards with one face can lie in an unordered pile.
    face_sets: tuple[int, ...]  # The cards with each face.
    stack_starts: dict[int, int]
    stacks: Field
    sizes: Field
    tops: Field
    ranks: Field
    stamps: Field
    epoch: Field
    labels: Field
    order: Field
    spots: Field
    keys: Field
    successors: Field
    held: set[Field] = field(default_factory=set)
    saved: list[Field] = field(default_factory=list)
    located: dict[Field, Whereabouts] = field(default_factory=dict)
    blind_choices: list[Span] = field(default_factory=list)
    renamings: list[tuple[int, Expr]] = field(default_factory=list)
