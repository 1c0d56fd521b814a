"""Information-set Monte Carlo tree search (ISMCTS; Cowling, Powley and Whitehouse, 2012), for the `search` bot.

Each playout starts from one determinization, selects by UCB1 while it is inside the tree, rolls out to the end of
the game, and backpropagates the payoffs. The statistics are in `search_tree`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial

from ...core.expressions import Field
from ...core.layout import CardStorage
from ...core.program import ActionGroup, Program, Stop, action_count
from ..builder import Module, Variable
from ..control_flow import GameKernel
from ..legal_actions import LegalActions, TriedActions
from ..rng import draw_below
from ..values import POINTER, Value
from . import search_tree
from .search_tree import TreeLayout

MAX_PLAYOUT_LENGTH = 20_000  # In stops and turns. A longer playout counts as an unfinished game.
RANDOM_ONE_IN = 16  # Epsilon-greedy rollouts, so that the bot inherits no strategy's blind spots and standoffs.


class SearchKernel(GameKernel):
    """Writes `search(workspace, limits, tree, particles, particle_count, first, count, seed, turns)`.

    It makes `count` playouts from number `first`, and returns their total length in stops and turns. A playout's number
    says which packed position in `particles` it starts from and, with the seed, what its random streams are. In
    rollouts all seats follow the strategy `guide`, or play at random. `masks` and `stores` are as for
    `search_tree.information_set_key`, and `public_locals` gives the locals that every seat can see at a stop.
    """

    def __init__(
        self,
        module: Module,
        program: Program,
        masks: bytes,
        stores: Sequence[CardStorage],
        public_locals: Callable[[Stop], Collection[Field]],
        guide: int | None,
    ) -> None:
        builder = module.add_entry("search", POINTER, POINTER, POINTER, 64, 64, 64, 64, 64)
        limits, self.tree, particles, particle_count, first, count, seed, turns = builder.parameters
        super().__init__(builder, program, limits, resumable=True)
        packing, self.public_locals = self.cells.packing, public_locals
        self.information_set_key = partial(search_tree.information_set_key, packing=packing, masks=masks, stores=stores)
        self.position = builder.alloc_workspace(packing.size)
        self.actions = builder.alloc_workspace(8 * action_count(program.decisions))
        self.payoffs = builder.alloc_workspace(8 * program.players)
        self.chance_rng = builder.alloc(8)
        self.choice_rng = builder.alloc(8)
        self.played, self.spent = Variable(builder, first), Variable(builder, 0)
        self.seed = Variable(builder)
        self.clock, self.growing = Variable(builder), Variable(builder, bits=1)
        self.guide = guide
        self.tried = TriedActions(builder, program) if TriedActions.is_needed(program, [guide]) else None
        self.loop_header = builder.new_name()
        builder.jump(self.loop_header)
        builder.start_block(self.loop_header)
        with builder.if_then(self.played.get().equals(first + count), rare=True):
            builder.ret(self.spent.get())
        self.turns.set(turns)
        self.steps.set(0)
        self.clock.set(0)
        self.growing.set(1)
        builder.store(self.tree, TreeLayout.LENGTH, 0)
        self.seed.set(search_tree.mix(seed + self.played.get() * search_tree.HASH_MULTIPLIER))
        self.on_turn()
        self.resume(
            self.cells.unpack_from(builder.address(particles, self.played.get() % particle_count, packing.size))
        )
        self.finish()

    def on_turn(self) -> None:
        """Reseed for common random numbers: playouts of one number have the same dice each turn, whatever led there."""
        rng_state = self.seed.get() + self.turns.get() * search_tree.HASH_MULTIPLIER
        self.builder.store(self.chance_rng, 0, rng_state)
        self.builder.store(self.choice_rng, 0, ~rng_state)
        if self.tried:
            self.tried.clear()
        self.clock.set(self.clock.get() + 1)
        self.builder.increment(self.tree, TreeLayout.EPOCH)

    def on_stop(self, number: int, stop: Stop) -> None:
        builder, legal = self.builder, LegalActions(self, stop, partial(self._on_take, stop))
        builder.jump_if(self.clock.get() > MAX_PLAYOUT_LENGTH, self.shared_block("abandon", self._abandon), rare=True)
        self.clock.set(self.clock.get() + 1)
        if stop.source is not None:
            builder.increment(self.tree, TreeLayout.EPOCH)
            legal.draw(partial(draw_below, builder, self.chance_rng), weighted=True)
            return
        guided = self.guide is not None and bool(stop.groups and stop.groups[0].scores[self.guide])
        chosen, at_random = Variable(builder, -1), partial(draw_below, builder, self.choice_rng)
        with builder.if_then(self.growing.get()):
            chosen.set(self._select(number, legal, guided))
        nth = chosen.get()
        if self.guide is not None and guided:
            with builder.if_then(nth < 0), builder.if_then(at_random(RANDOM_ONE_IN).as_bool()):
                legal.prefer(self.guide, at_random, self.tried)
        legal.draw(lambda count: builder.if_else(nth < 0, lambda: at_random(count), lambda: nth), weighted=False)

    def on_end(self, stall: int | None) -> None:
        builder, cells, program = self.builder, self.cells, self.program
        if stall is not None:
            builder.jump(self.shared_block("abandon", self._abandon))
            return
        winners, drawn = cells.load(program.winners), cells.load(program.drawn)
        for seat in range(program.players):
            won = builder.select(drawn, 0, (winners >> seat & 1) * 2 - 1)
            builder.store(self.payoffs, seat, cells.load(program.payoffs, seat) if program.payoffs else won)
        self._backpropagate()

    def on_fault(self, fault: int) -> None:
        """A fault in a playout is not reported, since its determinization may be an impossible one."""
        self.builder.jump(self.shared_block("abandon", self._abandon))

    def _on_take(self, stop: Stop, group: ActionGroup) -> None:
        if self.tried and stop.source is None:
            self.tried.add(self.emit.number(group.action))

    def _select(self, number: int, legal: LegalActions, guided: bool) -> Value:
        builder, count, seat = self.builder, Variable(self.builder, 0), self.emit.number(legal.stop.seat)

        def note(group: ActionGroup) -> None:
            builder.store(self.actions, count.get(), self.emit.number(group.action))
            count.set(count.get() + 1)

        legal.for_each(note)
        self.cells.pack_into(self.position, number, self.public_locals(legal.stop))
        self._store_clock()
        key = builder.call_outlined("information_set_key", self.information_set_key, self.position, seat)
        nth = builder.call_outlined(
            "select", search_tree.select, self.tree, key, seat, self.actions, count.get(), builder.constant(guided)
        )
        self.growing.set(builder.load(self.tree, TreeLayout.GROWING).as_bool())
        return nth

    def _abandon(self) -> None:
        for seat in range(self.program.players):
            self.builder.store(self.payoffs, seat, 0)
        self._backpropagate()

    def _backpropagate(self) -> None:
        self._store_clock()
        self.builder.call_outlined("backpropagate", search_tree.backpropagate, self.tree, self.payoffs)
        self.spent.set(self.spent.get() + self.clock.get())
        self.played.set(self.played.get() + 1)
        self.builder.jump(self.loop_header)

    def _store_clock(self) -> None:
        self.builder.store(self.tree, TreeLayout.CLOCK, self.clock.get())
