"""Kernels for any graph: its strongly connected components, and sweeps over each of them in turn.

A graph is `starts`, the first edge of each node and then the count of edges, and `targets`; both of 32-bit numbers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..builder import Cell, Code, Module, Variable
from ..values import POINTER, Operand, Value

PLACED = (1 << 31) - 1
FEWEST_VISITS = 1 << 20  # Visits to edges before a component is given up: fewer cost less than any other way.
WORK = 1 << 24  # The visits to edges in one call, so that Ctrl-C is soon heard.
DONE, BUSY, STUCK = range(3)


class Indices:
    """An array of 32-bit numbers at an address."""

    def __init__(self, code: Code, base: Value) -> None:
        self.code, self.base = code, base

    def __getitem__(self, index: Operand) -> Value:
        return self.code.load(self.base, index, Cell(4, signed=True))

    def __setitem__(self, index: Operand, number: Operand) -> None:
        self.code.store(self.base, index, number, Cell(4, signed=True))

    @contextmanager
    def span(self, index: Value) -> Iterator[Value]:
        """Repeat what is written inside for each number from one entry to below the next."""
        first = self[index]
        with self.code.counting(self[index + 1] - first) as offset:
            yield first + offset


def write_components(module: Module) -> None:
    """Writes `components(workspace, nodes, starts, targets, order, bounds, marks, path, edges, lows, finished)`.

    It is Tarjan's search, and gives the count of components. `order` gets the nodes, with each component
    after all that it leads to, and `bounds` where each component begins. Inside one, nodes come as the search
    left them, so that few edges lead to a later node. The other arrays are room, a number a node; `marks` is zeroed.
    """
    code = module.entry("components", 64, *[POINTER] * 9)
    nodes, *arrays = code.parameters
    starts, targets, order, bounds, marks, path, edges, lows, finished = (Indices(code, each) for each in arrays)
    depth, clock, waiting, count = (Variable(code, start) for start in (-1, 0, 0, 0))
    bounds[0] = 0

    def enter(node: Value) -> None:
        depth.set(top := depth.get() + 1)
        clock.set(time := clock.get() + 1)
        path[top], edges[top], lows[top], marks[node] = node, starts[node], time, time

    def lower(top: Value, mark: Value) -> None:
        lows[top] = code.select(mark < lows[top], mark, lows[top])

    def place(root_mark: Value) -> None:
        end, first = waiting.get(), bounds[count.get()]
        with code.loop() as found:
            code.leave_if(waiting.get().equals(0), found)
            code.leave_if(marks[finished[waiting.get() - 1]] < root_mark, found)
            waiting.set(waiting.get() - 1)
        with code.counting(size := end - waiting.get()) as offset:
            order[first + offset] = member = finished[waiting.get() + offset]
            marks[member] = PLACED
        count.set(count.get() + 1)
        bounds[count.get()] = first + size

    def step(top: Value) -> None:
        node, edge = path[top], edges[top]
        more = edge < starts[node + 1]
        with code.when(more):
            edges[top] = edge + 1
            mark = marks[target := targets[edge]]
            with code.when(mark.truth()):
                lower(top, mark)
            with code.when(mark.equals(0)):
                enter(target)
        with code.when(~more):
            finished[waiting.get()] = node
            waiting.set(waiting.get() + 1)
            with code.when(lows[top].equals(marks[node])):
                place(lows[top])
            with code.when(top.truth()):
                lower(top - 1, lows[top])
            depth.set(top - 1)

    with code.counting(nodes) as root, code.when(marks[root].equals(0)):
        enter(root)
        with code.loop() as searched:
            step(depth.get())
            code.leave_if(depth.get() < 0, searched)
    code.give(count.get())


def write_sweeps(code: Code, head: list[Value], patience: int, update: Callable[[Value], Value]) -> None:
    """Writes a function's body, which updates the nodes of each component until `update` says that none has changed.

    Nodes are numbered in the order of `write_components`. `head` is a desk (the component in hand, and its sweeps so
    far), the count of components, their bounds, `starts` and `targets`. The function gives DONE or BUSY, or
    STUCK if a component has had more than `patience` sweeps.
    """
    desk, count = head[:2]
    bounds, starts, targets = (Indices(code, each) for each in head[2:])
    component, sweeps, work = Variable(code, code.load(desk, 0)), Variable(code, code.load(desk, 1)), Variable(code, 0)

    def give_if(test: Value, result: int) -> None:
        with code.when(test, rare=True):
            code.store(desk, 0, component.get())
            code.store(desk, 1, sweeps.get())
            code.give(result)

    with code.loop():
        give_if(component.get().equals(count), DONE)
        give_if(work.get() > WORK, BUSY)
        first, end = bounds[component.get()], bounds[component.get() + 1]
        visits = starts[end] - starts[first] + 1
        give_if((sweeps.get() > patience) & (sweeps.get() * visits > FEWEST_VISITS), STUCK)
        changed, cyclic = Variable(code, 0, 1), Variable(code, end - first > 1, 1)
        with code.when(~cyclic.get()), starts.span(first) as edge:
            cyclic.set(cyclic.get() | targets[edge].equals(first))
        with bounds.span(component.get()) as node:
            moved = update(node)
            changed.set(changed.get() | moved)
        again = changed.get() & cyclic.get()
        sweeps.set(code.select(again, sweeps.get() + 1, 0))
        component.set(component.get() + ~again)
        work.set(work.get() + visits)
