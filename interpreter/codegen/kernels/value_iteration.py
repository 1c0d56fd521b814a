"""Dynamic programming for the solver: policy evaluation, value iteration and policy improvement.

The graph is a Markov chain or a two-sided zero-sum stochastic game, in the form and order of `strong_components`.
Values are updated in place, one component at a time.
"""

from __future__ import annotations

from collections.abc import Callable

from ..builder import FunctionBuilder, IntType, Module, Variable
from ..floats import Float, FloatArray, FloatVariable
from ..values import POINTER, Value
from .hash_table import prefetch
from .strong_components import IndexArray, write_sweeps

TOLERANCE = 1e-15  # A change this small, relative to the terms of its sum, is rounding error.
# Values lie from -1 to 1. A move is better if its value is higher by GAIN, and equal if lower by at most TIE. The
# gap between the two keeps rounding from swapping two moves back and forth.
MIN_GAIN, TIE = 1e-12, 1e-13
DELAY_TOLERANCE = 1e-10  # The relative amount by which one delay must differ from another.
DECISION_DELAY = (
    1e-7  # The turns that a decision costs the side that is ahead, so that it does not cycle inside a turn.
)
MAX_EVALUATION_SWEEPS, MAX_VALUE_SWEEPS = 300, 80
PREFETCH_DISTANCE = 48  # In edges.
SWEEP_PARAMETERS = POINTER, 64, POINTER, POINTER, POINTER


def _prefetcher(builder: FunctionBuilder, head: list[Value], arrays: list[FloatArray]) -> Callable[[Value], None]:
    """A function to call for each edge of a sweep, which prefetches the values at a later edge's target."""
    bounds, starts, targets = (IndexArray(builder, each) for each in head[2:])
    last = starts[bounds[head[1]]] - 1

    def fetch(edge: Value) -> None:
        target = targets[builder.select(edge + PREFETCH_DISTANCE < last, edge + PREFETCH_DISTANCE, last)]
        for array in arrays:
            prefetch(builder, builder.address(array.base, target))

    return fetch


def write_policy_evaluation(module: Module) -> None:
    """Writes `settle(workspace, *head, chances, given, values)`, which solves values = given + chances @ values."""
    builder = module.add_entry("settle", *SWEEP_PARAMETERS, POINTER, POINTER, POINTER)
    starts, targets = (IndexArray(builder, each) for each in builder.parameters[3:5])
    chances, given, values = (FloatArray(builder, each) for each in builder.parameters[5:])
    fetch = _prefetcher(builder, builder.parameters[:5], [values])

    def update(node: Value) -> Value:
        total, size = FloatVariable(builder, given[node]), FloatVariable(builder, abs(given[node]))
        with starts.span(node) as edge:
            fetch(edge)
            term = chances[edge] * values[targets[edge]]
            total.set(total.get() + term)
            size.set(size.get() + abs(term))
        change = abs(total.get() - values[node])
        values[node] = total.get()
        return change > size.get() * TOLERANCE

    write_sweeps(builder, builder.parameters[:5], MAX_EVALUATION_SWEEPS, update)


class _BellmanUpdate:
    """Emits updates, given `starts, targets, labels, chances, turns, directions, values, delays, choices`.

    `chances` and `turns` are indexed by label. `directions` is 1 at a node whose mover maximises the value, -1 where it
    minimises, and else 0. A delay is the mean of the final value times the turns still to come. It breaks ties in the
    opposite direction, so that the winner hurries and the loser holds out. `choices` has each mover's chosen edge.
    """

    def __init__(self, builder: FunctionBuilder, arrays: list[Value]) -> None:
        self.builder, self.directions = builder, arrays[5]
        self.starts, self.targets, self.labels, self.choices = (IndexArray(builder, arrays[n]) for n in (0, 1, 2, 8))
        self.chances, self.turns, self.values, self.delays = (FloatArray(builder, arrays[n]) for n in (3, 4, 6, 7))
        self.fetch: Callable[[Value], None] = lambda edge: None

    def direction(self, node: Value) -> Value:
        return self.builder.load(self.directions, node, IntType(1, signed=True))

    def move_value(self, edge: Value) -> tuple[Float, Float]:
        """The value and delay of a move."""
        value = self.values[target := self.targets[edge]]
        return value, self.delays[target] + value * self.turns[self.labels[edge]]

    def improve_choice(self, node: Value) -> Value:
        """Replace a node's move only with one that is clearly better, and say whether that was done."""
        builder, before, sign = self.builder, self.choices[node], Float.from_int(self.builder, self.direction(node))
        most = FloatVariable(builder, -2.0)
        with self.starts.span(node) as edge:
            self.fetch(edge)
            value = self.move_value(edge)[0] * sign
            most.set(most.get().replace_if(value > most.get(), value))
        value, delay = self.move_value(before)
        beaten = most.get() > value * sign + MIN_GAIN
        least = FloatVariable(builder, (delay * sign - abs(delay) * DELAY_TOLERANCE).replace_if(beaten, float("inf")))
        best = Variable(builder, before)
        with builder.if_then(beaten | (abs(value) > MIN_GAIN)), self.starts.span(node) as edge:
            value, delay = self.move_value(edge)
            better = (value * sign > most.get() - TIE) & (least.get() > delay * sign)
            least.set(least.get().replace_if(better, delay * sign))
            best.set(builder.select(better, edge, best.get()))
        self.choices[node] = best.get()
        return ~best.get().equals(before)

    def update(self, node: Value) -> Value:
        """Value a node by its successors, and say whether that changed it."""
        builder, direction = self.builder, self.direction(node)
        value, delay = FloatVariable(builder, 0.0), FloatVariable(builder, 0.0)
        with builder.if_then(direction.as_bool()):
            self.improve_choice(node)
            for total, term in zip((value, delay), self.move_value(self.choices[node]), strict=True):
                total.set(term)
            ahead = value.get() * Float.from_int(builder, direction) > 0.0
            delay.set(delay.get() + (value.get() * DECISION_DELAY).replace_if(~ahead, 0.0))
        with builder.if_then(direction.equals(0)), self.starts.span(node) as edge:
            self.fetch(edge)
            for total, term in zip((value, delay), self.move_value(edge), strict=True):
                total.set(total.get() + term * self.chances[self.labels[edge]])
        old_value, old_delay = self.values[node], self.delays[node]
        new_value = value.get().replace_if(self.starts[node].equals(self.starts[node + 1]), old_value)
        new_delay = delay.get().replace_if(~(abs(new_value) > MIN_GAIN), 0.0)
        self.values[node], self.delays[node] = new_value, new_delay
        return (abs(new_value - old_value) > TIE / 10) | (
            abs(new_delay - old_delay) > (abs(new_delay) + 1) * DELAY_TOLERANCE
        )


def write_value_iteration(module: Module) -> None:
    """Writes `guess(workspace, *head, *the remaining arrays of _BellmanUpdate)`, which is value iteration."""
    builder = module.add_entry("guess", *SWEEP_PARAMETERS, *[POINTER] * 7)
    choices = _BellmanUpdate(builder, builder.parameters[3:])
    choices.fetch = _prefetcher(builder, builder.parameters[:5], [choices.values, choices.delays])
    write_sweeps(builder, builder.parameters[:5], MAX_VALUE_SWEEPS, choices.update)


def write_policy_improvement(module: Module) -> None:
    """Writes `improve(workspace, nodes, direction, *the arrays of _BellmanUpdate)`: one side's policy improvement.

    It returns how many choices changed.
    """
    builder = module.add_entry("improve", 64, 64, *[POINTER] * 9)
    nodes, direction, *arrays = builder.parameters
    choices, changes = _BellmanUpdate(builder, arrays), Variable(builder, 0)
    with builder.for_range(nodes) as node, builder.if_then(choices.direction(node).equals(direction)):
        changed = choices.improve_choice(node)
        changes.set(changes.get() + changed)
    builder.ret(changes.get())
