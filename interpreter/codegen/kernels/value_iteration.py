"""Kernels that work out what positions are worth: under fixed chances, and when two sides choose."""

from __future__ import annotations

from collections.abc import Callable

from ..builder import Cell, Code, Module, Variable
from ..floats import Real, Reals, RealVariable
from ..values import POINTER, Value
from .hash_table import prefetch
from .strong_components import Indices, write_sweeps

SETTLED = 1e-15  # A change this small, beside the terms of its sum, is rounding.
# Worths lie from -1 to 1. A move is better if it is worth GAIN more, and as good if it is worth at most TIE less. The
# gap between the two keeps rounding from swapping two moves back and forth.
GAIN, TIE = 1e-12, 1e-13
SOONER = 1e-10  # The part by which one delay must differ from another.
HASTE = 1e-7  # The turns that a decision costs the side that is ahead, so that it does not wander inside a turn.
SETTLING_SWEEPS, GUESSING_SWEEPS = 300, 80
AHEAD = 48  # Edges.
HEAD = POINTER, 64, POINTER, POINTER, POINTER


def _look_ahead(code: Code, head: list[Value], arrays: list[Reals]) -> Callable[[Value], None]:
    """Gives a function to call for each edge of a sweep, so that a later edge's target is there when it is wanted."""
    bounds, starts, targets = (Indices(code, each) for each in head[2:])
    last = starts[bounds[head[1]]] - 1

    def fetch(edge: Value) -> None:
        target = targets[code.select(edge + AHEAD < last, edge + AHEAD, last)]
        for array in arrays:
            prefetch(code, code.address(array.base, target))

    return fetch


def write_settle(module: Module) -> None:
    """Writes `settle(workspace, *head, chances, given, values)`, which solves values = given + chances @ values."""
    code = module.entry("settle", *HEAD, POINTER, POINTER, POINTER)
    starts, targets = (Indices(code, each) for each in code.parameters[3:5])
    chances, given, values = (Reals(code, each) for each in code.parameters[5:])
    fetch = _look_ahead(code, code.parameters[:5], [values])

    def update(node: Value) -> Value:
        total, size = RealVariable(code, given[node]), RealVariable(code, abs(given[node]))
        with starts.span(node) as edge:
            fetch(edge)
            term = chances[edge] * values[targets[edge]]
            total.set(total.get() + term)
            size.set(size.get() + abs(term))
        change = abs(total.get() - values[node])
        values[node] = total.get()
        return change > size.get() * SETTLED

    write_sweeps(code, code.parameters[:5], SETTLING_SWEEPS, update)


class _Choices:
    """Writes the weighing of moves, from `starts, targets, labels, chances, turns, wants, worths, delays, choices`.

    `chances` and `turns` are by label. `wants` is 1 or -1 for a node whose mover wants the worth high or low, and else
    0. A delay is the mean of the final worth times the turns still to come: a side wants it the other way, so that the
    winner hurries and the loser holds out. `choices` has the edge that each mover takes.
    """

    def __init__(self, code: Code, arrays: list[Value]) -> None:
        self.code, self.wants = code, arrays[5]
        self.starts, self.targets, self.labels, self.choices = (Indices(code, arrays[n]) for n in (0, 1, 2, 8))
        self.chances, self.turns, self.worths, self.delays = (Reals(code, arrays[n]) for n in (3, 4, 6, 7))
        self.fetch: Callable[[Value], None] = lambda edge: None

    def want(self, node: Value) -> Value:
        return self.code.load(self.wants, node, Cell(1, signed=True))

    def after(self, edge: Value) -> tuple[Real, Real]:
        """The worth and delay of a move."""
        worth = self.worths[target := self.targets[edge]]
        return worth, self.delays[target] + worth * self.turns[self.labels[edge]]

    def choose(self, node: Value) -> Value:
        """Give up a node's move only for one that is clearly better, and say whether that was done."""
        code, before, sign = self.code, self.choices[node], Real.converted(self.code, self.want(node))
        most = RealVariable(code, -2.0)
        with self.starts.span(node) as edge:
            self.fetch(edge)
            worth = self.after(edge)[0] * sign
            most.set(most.get().unless(worth > most.get(), worth))
        worth, delay = self.after(before)
        beaten = most.get() > worth * sign + GAIN
        least = RealVariable(code, (delay * sign - abs(delay) * SOONER).unless(beaten, float("inf")))
        best = Variable(code, before)
        with code.when(beaten | (abs(worth) > GAIN)), self.starts.span(node) as edge:
            worth, delay = self.after(edge)
            better = (worth * sign > most.get() - TIE) & (least.get() > delay * sign)
            least.set(least.get().unless(better, delay * sign))
            best.set(code.select(better, edge, best.get()))
        self.choices[node] = best.get()
        return ~best.get().equals(before)

    def update(self, node: Value) -> Value:
        """Value a node by its successors, and say whether that changed it."""
        code, want = self.code, self.want(node)
        worth, delay = RealVariable(code, 0.0), RealVariable(code, 0.0)
        with code.when(want.truth()):
            self.choose(node)
            for total, term in zip((worth, delay), self.after(self.choices[node]), strict=True):
                total.set(term)
            ahead = worth.get() * Real.converted(code, want) > 0.0
            delay.set(delay.get() + (worth.get() * HASTE).unless(~ahead, 0.0))
        with code.when(want.equals(0)), self.starts.span(node) as edge:
            self.fetch(edge)
            for total, term in zip((worth, delay), self.after(edge), strict=True):
                total.set(total.get() + term * self.chances[self.labels[edge]])
        old_worth, old_delay = self.worths[node], self.delays[node]
        new_worth = worth.get().unless(self.starts[node].equals(self.starts[node + 1]), old_worth)
        new_delay = delay.get().unless(~(abs(new_worth) > GAIN), 0.0)
        self.worths[node], self.delays[node] = new_worth, new_delay
        return (abs(new_worth - old_worth) > TIE / 10) | (abs(new_delay - old_delay) > (abs(new_delay) + 1) * SOONER)


def write_guess(module: Module) -> None:
    """Writes `guess(workspace, *head, *the rest of the arrays of _Choices)`, which is value iteration."""
    code = module.entry("guess", *HEAD, *[POINTER] * 7)
    choices = _Choices(code, code.parameters[3:])
    choices.fetch = _look_ahead(code, code.parameters[:5], [choices.worths, choices.delays])
    write_sweeps(code, code.parameters[:5], GUESSING_SWEEPS, choices.update)


def write_improve(module: Module) -> None:
    """Writes `improve(workspace, nodes, want, *the arrays of _Choices)`: one side chooses anew. It counts changes."""
    code = module.entry("improve", 64, 64, *[POINTER] * 9)
    nodes, want, *arrays = code.parameters
    choices, changes = _Choices(code, arrays), Variable(code, 0)
    with code.counting(nodes) as node, code.when(choices.want(node).equals(want)):
        changed = choices.choose(node)
        changes.set(changes.get() + changed)
    code.give(changes.get())
