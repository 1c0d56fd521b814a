"""The kernel behind the `search` bot: playouts that follow the tree as far as it goes, and then play on blindly."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial

from ...core.expressions import Field
from ...core.layout import CardStore
from ...core.program import Group, Program, Stop, action_count
from ..builder import Module, Variable
from ..control_flow import Flow
from ..options import Options, Tried
from ..rng import below
from ..values import POINTER, Value
from . import search_tree
from .search_tree import Tree

HORIZON = 20_000  # A playout is given up after so many stops and turns, as an unfinished game.
WHIMS = 16  # One guided choice in so many is random, so that a strategy's blind spots and standoffs are not the bot's.


class Searching(Flow):
    """Writes `search(workspace, limits, tree, worlds, kinds, first, count, seed, turns)`.

    It makes `count` playouts from number `first`, and gives their length in stops and turns. A playout's number says
    which of the `kinds` packed positions in `worlds` it starts from, and with the seed, what luck it has. Beyond the
    tree, all seats follow the strategy `guide`, or play at random. `masks` and `stores` are as for `tree.situation`,
    and `in_sight` gives a stop's public locals.
    """

    def __init__(
        self,
        module: Module,
        program: Program,
        masks: bytes,
        stores: Sequence[CardStore],
        in_sight: Callable[[Stop], Collection[Field]],
        guide: int | None,
    ) -> None:
        code = module.entry("search", POINTER, POINTER, POINTER, 64, 64, 64, 64, 64)
        limits, self.tree, worlds, kinds, first, count, seed, turns = code.parameters
        super().__init__(code, program, limits, resumable=True)
        packing, self.in_sight = self.cells.packing, in_sight
        self.situation = partial(search_tree.situation, packing=packing, masks=masks, stores=stores)
        self.position, self.actions = code.reserve(packing.size), code.reserve(8 * action_count(program.decisions))
        self.payoffs, self.dice, self.whim = code.reserve(8 * program.players), code.room(8), code.room(8)
        self.played, self.spent = Variable(code, first), Variable(code, 0)
        self.seed = Variable(code)
        self.clock, self.growing = Variable(code), Variable(code, bits=1)
        self.guide = guide
        self.tried = Tried(code, program) if guide is not None and Tried.matters(program, guide) else None
        self.again = code.name()
        code.jump(self.again)
        code.place(self.again)
        with code.when(self.played.get().equals(first + count), rare=True):
            code.give(self.spent.get())
        self.turns.set(turns)
        self.steps.set(0)
        self.clock.set(0)
        self.growing.set(1)
        code.store(self.tree, Tree.LENGTH, 0)
        self.seed.set(search_tree.stirred(seed + self.played.get() * search_tree.STIR))
        self.at_turn()
        self.resume(self.cells.read(code.address(worlds, self.played.get() % kinds, packing.size)))
        self.finish()

    def at_turn(self) -> None:
        """Luck starts afresh, so that playouts of one number have the same dice in each turn, whatever led there."""
        luck = self.seed.get() + self.turns.get() * search_tree.STIR
        self.code.store(self.dice, 0, luck)
        self.code.store(self.whim, 0, ~luck)
        if self.tried:
            self.tried.clear()
        self.clock.set(self.clock.get() + 1)
        self.code.increase(self.tree, Tree.NOW)

    def at_stop(self, number: int, stop: Stop) -> None:
        code, options = self.code, Options(self, stop, partial(self._taking, stop))
        code.leave_if(self.clock.get() > HORIZON, self.shared("void", self._void), rare=True)
        self.clock.set(self.clock.get() + 1)
        if stop.source is not None:
            code.increase(self.tree, Tree.NOW)
            options.draw(partial(below, code, self.dice), weighted=True)
            return
        guided = self.guide is not None and bool(stop.groups and stop.groups[0].scores[self.guide])
        chosen, at_random = Variable(code, -1), partial(below, code, self.whim)
        with code.when(self.growing.get()):
            chosen.set(self._select(number, options, guided))
        nth = chosen.get()
        if self.guide is not None and guided:
            with code.when(nth < 0), code.when(at_random(WHIMS).truth()):
                options.prefer(self.guide, at_random, self.tried)
        options.draw(lambda count: code.either(nth < 0, lambda: at_random(count), lambda: nth), weighted=False)

    def at_end(self, stall: int | None) -> None:
        code, cells, program = self.code, self.cells, self.program
        if stall is not None:
            code.jump(self.shared("void", self._void))
            return
        winners, drawn = cells.load(program.winners), cells.load(program.drawn)
        for seat in range(program.players):
            won = code.select(drawn, 0, (winners >> seat & 1) * 2 - 1)
            code.store(self.payoffs, seat, cells.load(program.payoffs, seat) if program.payoffs else won)
        self._learn()

    def at_fault(self, fault: int) -> None:
        """A fault in a game that is only imagined is not reported: it may be in a world that cannot be."""
        self.code.jump(self.shared("void", self._void))

    def _taking(self, stop: Stop, group: Group) -> None:
        if self.tried and stop.source is None:
            self.tried.add(self.emit.number(group.action))

    def _select(self, number: int, options: Options, guided: bool) -> Value:
        code, count, seat = self.code, Variable(self.code, 0), self.emit.number(options.stop.seat)

        def note(group: Group) -> None:
            code.store(self.actions, count.get(), self.emit.number(group.action))
            count.set(count.get() + 1)

        options.each(note)
        self.cells.write(self.position, number, self.in_sight(options.stop))
        self._wind()
        key = code.outlined("situation", self.situation, self.position, seat)
        nth = code.outlined(
            "select", search_tree.select, self.tree, key, seat, self.actions, count.get(), code.constant(guided)
        )
        self.growing.set(code.load(self.tree, Tree.GROWING).truth())
        return nth

    def _void(self) -> None:
        for seat in range(self.program.players):
            self.code.store(self.payoffs, seat, 0)
        self._learn()

    def _learn(self) -> None:
        self._wind()
        self.code.outlined("learn", search_tree.learn, self.tree, self.payoffs)
        self.spent.set(self.spent.get() + self.clock.get())
        self.played.set(self.played.get() + 1)
        self.code.jump(self.again)

    def _wind(self) -> None:
        self.code.store(self.tree, Tree.CLOCK, self.clock.get())
