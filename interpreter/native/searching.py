"""The kernel behind the `search` bot: playouts that follow the tree as far as it goes, and then play at random."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial

from ..core.expressions import Field
from ..core.layout import CardStore
from ..core.program import Group, Program, Stop, action_count
from . import tree
from .code import Module, Variable
from .flow import Flow
from .luck import below
from .options import Options
from .tree import Tree
from .values import POINTER, Value

HORIZON = 20_000  # A playout is given up after so many stops and turns, as an unfinished game.


class Searching(Flow):
    """Writes `search(workspace, limits, tree, worlds, kinds, count, turns)`, which gives the time that it played.

    It makes `count` playouts, from each of the `kinds` packed positions in `worlds` in turn. Time is counted in stops
    and turns. `masks` and `stores` are as for `tree.situation`, and `in_sight` gives a stop's public locals.
    """

    def __init__(
        self,
        module: Module,
        program: Program,
        masks: bytes,
        stores: Sequence[CardStore],
        in_sight: Callable[[Stop], Collection[Field]],
    ) -> None:
        code = module.entry("search", POINTER, POINTER, POINTER, 64, 64, 64)
        limits, self.tree, worlds, kinds, count, turns = code.parameters
        super().__init__(code, program, limits, resumable=True)
        packing, self.in_sight = self.cells.packing, in_sight
        self.situation = partial(tree.situation, packing=packing, masks=masks, stores=stores)
        self.position, self.actions = code.reserve(packing.size), code.reserve(8 * action_count(program.decisions))
        self.payoffs, self.luck = code.reserve(8 * program.players), code.room(8)
        self.played, self.spent = Variable(code, 0), Variable(code, 0)
        self.clock, self.growing = Variable(code), Variable(code, bits=1)
        code.store(self.luck, 0, tree.stirred(code.load(self.tree, Tree.LUCK)))
        self.again = code.name()
        code.jump(self.again)
        code.place(self.again)
        with code.when(self.played.get().equals(count), rare=True):
            code.give(self.spent.get())
        self.turns.set(turns)
        self.steps.set(0)
        self.clock.set(0)
        self.growing.set(1)
        code.store(self.tree, Tree.LENGTH, 0)
        code.increase(self.tree, Tree.NOW)
        self.resume(self.cells.read(code.address(worlds, self.played.get() % kinds, packing.size)))
        self.finish()

    def at_turn(self) -> None:
        self.clock.set(self.clock.get() + 1)
        self.code.increase(self.tree, Tree.NOW)

    def at_stop(self, number: int, stop: Stop) -> None:
        code, options = self.code, Options(self, stop)
        code.leave_if(self.clock.get() > HORIZON, self.shared("void", self._void), rare=True)
        self.clock.set(self.clock.get() + 1)
        if stop.source is not None:
            code.increase(self.tree, Tree.NOW)
            options.draw(partial(below, code, self.luck), weighted=True)
            return

        def draw(count: Value) -> Value:
            at_random = partial(below, code, self.luck, count)
            return code.either(self.growing.get(), lambda: self._select(number, options), at_random)

        options.draw(draw, weighted=False)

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

    def _select(self, number: int, options: Options) -> Value:
        code, count, seat = self.code, Variable(self.code, 0), self.emit.number(options.stop.seat)

        def note(group: Group) -> None:
            code.store(self.actions, count.get(), self.emit.number(group.action))
            count.set(count.get() + 1)

        options.each(note)
        self.cells.write(self.position, number, self.in_sight(options.stop))
        self._wind()
        key = code.outlined("situation", self.situation, self.position, seat)
        nth = code.outlined("select", tree.select, self.tree, key, seat, self.actions, count.get())
        self.growing.set(code.load(self.tree, Tree.GROWING).truth())
        return nth

    def _void(self) -> None:
        for seat in range(self.program.players):
            self.code.store(self.payoffs, seat, 0)
        self._learn()

    def _learn(self) -> None:
        self._wind()
        self.code.outlined("learn", tree.learn, self.tree, self.payoffs)
        self.spent.set(self.spent.get() + self.clock.get())
        self.played.set(self.played.get() + 1)
        self.code.jump(self.again)

    def _wind(self) -> None:
        self.code.store(self.tree, Tree.CLOCK, self.clock.get())
        self.code.store(self.tree, Tree.TURN, self.turns.get())
