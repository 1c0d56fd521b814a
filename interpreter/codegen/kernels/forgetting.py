"""Strategies that forget cards, in machine code. They must play as `bots.forgetting.ForgetfulBot` does, draw for draw.

That bot keeps a particle filter. Here there is none, so the rules must pass `bots.plain_beliefs.has_plain_beliefs`: a
seat's belief is then every arrangement of the cards that it has not seen. The strategy reads the true position, less
the cards that its seat has lost. The belief matters only for how many numbers the bot has drawn before it breaks a tie.

That count can depend on the filter's own draws. If the deals first become few enough to list at the seat's own
decision, the filter keeps only a sample of them, of which later just one may fit. A bot that slips ignores that. For
any other, the kernel gives up with the fault `NEEDS_BELIEF` where it would change the action.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.algebra import ZERO, cond, full_set, load, lookup, num, var, with_summaries
from ...core.bit_masks import flags_minus, flags_or
from ...core.expressions import Expr, Fault, Field, Load, subexpressions, with_subexpressions
from ...core.layout import CardStorage, StateLayout
from ...core.program import Block, Program, Stop, Store
from ...core.sets import fold
from ...lowering.card_ranks import fixed_of
from ...runtime.random_streams import seat_source
from .. import library_rng
from ..builder import IntType, Variable
from ..expressions import ExpressionCompiler
from ..limits import DEALS_PER_STEP, MAX_DEALS, MAX_SHOWINGS
from ..rng import GameRNG
from ..values import Value
from .search_tree import HASH_MULTIPLIER

NEEDS_BELIEF = "this game needs the belief that a bot keeps in Python"
_UNKNOWN, _ONE_DEAL, _FEW_DEALS, _MANY_DEALS, _POOLED = range(5)  # What a belief is made of.
_COUNT = IntType(2)


class Forgetting(NamedTuple):
    """Each bot's chance of forgetting, and the game's one kind of card, whose faces are fixed."""

    chances: tuple[float, ...]
    layout: StateLayout
    cards: CardStorage
    is_shuffled: bool


def key_source(seat: int, kind: str) -> str:
    """The source that decides which cards a seat, counted from 0, forgets."""
    return f"{seat_source(seat)} {kind}"


def reading_instead(program: Program, old: Field, new: Field) -> Program:
    """A program whose strategies read a new scratch field in place of an old one."""
    done: dict[int, Expr] = {}

    def rewritten(expr: Expr) -> Expr:
        if old in expr.reads and id(expr) not in done:
            found = with_subexpressions(expr, [*map(rewritten, subexpressions(expr))])
            done[id(expr)] = with_summaries(
                replace(found, field=new) if isinstance(found, Load) and found.field is old else found
            )
        return done.get(id(expr), expr)

    def of_block(block: Block) -> Block:
        if not isinstance(stop := block.exit, Stop):
            return block
        groups = (replace(g, scores=tuple(tuple(map(rewritten, each)) for each in g.scores)) for g in stop.groups)
        return Block(block.statements, replace(stop, groups=tuple(groups)))

    return replace(program, blocks=tuple(map(of_block, program.blocks)), scratch=(*program.scratch, new))


class FallibleMemories:
    """Emits what the seats' memories do in a game. `seating` has the chance for each seat, in each phase in turn.

    `slipping` says, in the same order, which of the bots also slip.

    Three fields have a mask of seats for each card: those that have not yet memorised it, those of them that have
    been shown it, and those that know it now. The last is `recalled`, which strategies read.
    """

    def __init__(
        self, emit: ExpressionCompiler, forgetting: Forgetting, recalled: Field, seating: Sequence[float],
        slipping: Sequence[bool],
    ) -> None:  # fmt: skip
        self._emit, self._builder, self._cells = emit, emit.builder, emit.cells
        self._forgetting, self._cards, self._recalled, self._seating = forgetting, forgetting.cards, recalled, seating
        players, radix = forgetting.layout.players, forgetting.cards.radix
        self._players, self._everybody = players, (1 << players) - 1
        self._unlearnt = Field("unlearnt", (self._everybody,) * radix, 0, 0, self._everybody)
        self._missed = Field("missed", (0,) * radix, 0, 0, self._everybody)
        self._showings = Field("showings", (0,) * (players * radix), 0, 0, MAX_SHOWINGS)
        self._beliefs = Field("beliefs", (_UNKNOWN,) * players, 0, 0, _POOLED)
        self.watched = (self._cards.seen,)
        self._keys = self._builder.alloc(8 * players)
        self._copies = self._builder.alloc_workspace(_COUNT.size * self._cards.hidden_face)
        self._first_seat, self._forgetful = Variable(self._builder), Variable(self._builder)
        self._heeds_sample = [bool(chance) and not slips for chance, slips in zip(seating, slipping, strict=True)]
        # Of the seats whose bots do: those whose deals are not yet listed, and those that have only a sample of them.
        self._unlisted, self._sampled = Variable(self._builder), Variable(self._builder)
        # A card is lost if its 53 random bits are below the entry for the bot's chance and the count of showings.
        powers = (chance ** np.arange(MAX_SHOWINGS + 1, dtype=float) for chance in seating)
        self._thresholds = [math.ceil(power * 2**53) for row in powers for power in row.tolist()]

    def start(self, game: Value, phase: Value) -> None:
        """Call as a game starts, before any store to a `watched` field."""
        builder, players = self._builder, self._players
        fields = self._recalled, self._unlearnt, self._missed, self._showings, self._beliefs
        self._cells.reset({field: field.initial for field in fields})
        forgetful = self._seats_where(self._seating, phase)
        self._unlisted.set(self._seats_where(self._heeds_sample, phase))
        self._sampled.set(0)
        self._first_seat.set(phase * players)
        self._forgetful.set(forgetful)
        for seat in range(players):
            with builder.if_then(forgetful >> seat & 1):
                key = library_rng.source_key(builder, game, key_source(seat, self._cards.kind.name))
                builder.store(self._keys, seat, key + (self._forgetting.is_shuffled << 32))

    def is_affected_by(self, store: Store) -> bool:
        return store.field in (self._cards.seen, self._cards.faceup, self._cards.place)

    def store(self, store: Store) -> None:
        """Carry out a store that `is_affected_by` accepts."""
        emit, cells, seen = self._emit, self._cells, self._cards.seen
        card, value = emit.number(store.index), emit.number(store.value)
        if store.field is seen and store.value == ZERO:  # It is being shuffled.
            cells.store(self._unlearnt, card, self._builder.constant(self._everybody))
            cells.store(self._missed, card, value)
            for seat in range(self._players):
                cells.store(self._showings, card * self._players + seat, value)
        elif store.field is seen:  # It is shown to the seats that would be added if none had seen it.
            cells.store(seen, card, self._builder.constant(0))
            self._show(card, emit.number(store.value))
        cells.store(store.field, card, value)
        each = var(0, self._cards.radix - 1)
        with emit.bind({each.id: card}):
            lost = flags_minus(load(self._missed, each), self._watching(each))
            cells.store(self._recalled, card, emit.number(flags_minus(load(seen, each), lost)))

    def draw(self, rng: GameRNG, seat: Value, bound: Value) -> Value:
        """Which of so many actions the bot in a seat takes, whether or not it forgets."""
        builder = self._builder

        def as_forgetful() -> Value:
            skips = 0, 0, 2, 2, 2 + self._cards.radix  # Resampling takes two draws, and redealing one for each card.
            seed, belief = rng.for_seat(seat, 1 << 63), self._belief(seat)

            def with_belief(kind: Value) -> Value:
                fraction = library_rng.numpy_draw(builder, seed, skips, kind)
                return (fraction.cast(128) * bound.cast(128) >> 53).cast(64)

            chosen = with_belief(belief)
            if any(self._heeds_sample):
                with builder.if_then((self._sampled.get() >> seat & 1) & (belief > _ONE_DEAL) & (belief < _POOLED)):
                    differs = ~with_belief(builder.constant(_ONE_DEAL)).equals(chosen)
                    fault = Fault(self._cards.kind.at, NEEDS_BELIEF, "")
                    builder.jump_if(differs, self._emit.fault_label(fault), rare=True)
            return chosen

        has_tie = (self._forgetful.get() >> seat & 1) & (bound > 1)
        drawn = builder.if_else(has_tie, as_forgetful, lambda: rng.for_seat(seat, bound))
        self._cells.invalidate([self._beliefs])
        return drawn

    def note_decision(self, deciding: Expr) -> None:
        """Call once a seat has drawn its action, and before that has any effect. The filter lists deals at stops."""
        if not any(self._heeds_sample):
            return
        builder, decider = self._builder, self._emit.number(deciding)
        self._cells.invalidate([self._beliefs])
        with self._emit.sets(self._players).for_each(self._unlisted.get()) as seat:
            belief = self._exact_belief(seat)
            self._unlisted.set(self._unlisted.get() ^ (belief < _POOLED).cast(64) << seat)
            with builder.if_then(belief.equals(_MANY_DEALS) & seat.equals(decider)):
                self._sampled.set(self._sampled.get() | builder.constant(1) << seat)
        self._cells.invalidate([self._beliefs])

    def _seats_where(self, flags: Sequence[float], phase: Value) -> Value:
        """A mask of seats, from a list in the order of `seating`."""
        rows = [flags[first : first + self._players] for first in range(0, len(flags), self._players)]
        return self._builder.look_up([sum(bool(each) << n for n, each in enumerate(row)) for row in rows], phase)

    def _watching(self, card: Expr) -> Expr:
        """The seats from which a card is not put away."""
        layout, cards = self._forgetting.layout, self._cards
        places = range(layout.stride + len(layout.piles))
        viewers = [self._everybody if place == layout.gone else layout.viewers(place) for place in places]
        return cond(load(cards.faceup, card), num(self._everybody), lookup(viewers, load(cards.place, card)))

    def _show(self, card: Value, seats: Value) -> None:
        builder, cells, cards = self._builder, self._cells, self._cards
        changing = self._unlearnt, self._missed, self._showings, self._beliefs
        learners = seats & cells.load(self._unlearnt, card) & self._forgetful.get()
        cells.invalidate(changing)
        with self._emit.sets(self._players).for_each(learners) as seat:
            times = cells.load(self._showings, card * self._players + seat)
            times += times < MAX_SHOWINGS
            cells.store(self._showings, card * self._players + seat, times)
            label = cells.load(fixed_of(cards).labels, card)  # The belief numbers cards as the ordinary lowering does.
            noise = _mix_hash(label * cards.hidden_face + cells.load(cards.face, card) + builder.load(self._keys, seat))
            row = (self._first_seat.get() + seat) * (MAX_SHOWINGS + 1)
            is_missed = noise >> 11 < builder.look_up(self._thresholds, row + times)
            others = ~(builder.constant(1) << seat)
            for field in (self._unlearnt, self._missed):
                cells.store(field, card, cells.load(field, card) & others | is_missed << seat)
            cells.store(self._beliefs, seat, builder.constant(_UNKNOWN))
        cells.invalidate(changing)

    def _belief(self, seat: Value) -> Value:
        """What a seat's belief is made of, once the cards that it has lost are pooled with the unseen ones."""
        builder, cards = self._builder, self._cards

        def add_lost(seats: Expr, card: Expr) -> Expr:
            return flags_or(seats, flags_minus(load(cards.seen, card), load(self._recalled, card)))

        losers = self._emit.number(fold(full_set(cards.radix), ZERO, add_lost, 0, self._everybody))
        return builder.if_else(losers >> seat & 1, lambda: builder.constant(_POOLED), lambda: self._exact_belief(seat))

    def _exact_belief(self, seat: Value) -> Value:
        """What a seat's belief is made of before it loses any card."""
        cells = self._cells
        with self._builder.if_then(cells.load(self._beliefs, seat).equals(_UNKNOWN)):
            deals = self._count_deals(seat)
            cells.store(self._beliefs, seat, (deals > 1) + (deals > DEALS_PER_STEP) + (deals > MAX_DEALS) + _ONE_DEAL)
        return cells.load(self._beliefs, seat)

    def _count_deals(self, seat: Value) -> Value:
        """The multinomial count of the arrangements of the cards that a seat has not seen, or any number too high."""
        builder, cells, cards = self._builder, self._cells, self._cards
        size = _COUNT.size * cards.hidden_face
        builder.copy(self._copies, builder.table(bytes(size)), size)
        deals, unseen = Variable(builder, 1), Variable(builder, 0)
        with (
            builder.for_range(cards.size) as card,
            builder.if_then(~(cells.load(cards.seen, card) >> seat & 1).as_bool() & ~(deals.get() > MAX_DEALS)),
        ):
            face = cells.load(cards.face, card)
            builder.increment(self._copies, face, 1, _COUNT)
            unseen.set(unseen.get() + 1)
            deals.set(deals.get() * unseen.get() // builder.load(self._copies, face, _COUNT))
        return deals.get()


def _mix_hash(word: Value) -> Value:
    """As `bots.belief.particles.mix_hash`."""
    for shift in (32, 29):
        word = (word ^ word >> shift) * HASH_MULTIPLIER
    return word ^ word >> 32
