"""Tarjan's strongly connected components (1972), and Gauss-Seidel sweeps over the components one at a time.

A graph is in compressed sparse row form, with 32-bit numbers: `starts` has the first edge of each node and then the
count of edges, and `targets` has the end of each edge.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..builder import FunctionBuilder, IntType, Module, Variable
from ..values import POINTER, Operand, Value

ASSIGNED = (1 << 31) - 1
MIN_EDGE_VISITS = 1 << 20  # Before a component is given up: below this, sweeps beat any other method.
EDGE_VISITS_PER_CALL = 1 << 24  # Calls are kept short, so that Ctrl-C is handled soon.
DONE, BUSY, STUCK = range(3)


class IndexArray:
    """An array of 32-bit numbers at an address."""

    def __init__(self, builder: FunctionBuilder, base: Value) -> None:
        self.builder, self.base = builder, base

    def __getitem__(self, index: Operand) -> Value:
        return self.builder.load(self.base, index, IntType(4, signed=True))

    def __setitem__(self, index: Operand, number: Operand) -> None:
        self.builder.store(self.base, index, number, IntType(4, signed=True))

    @contextmanager
    def span(self, index: Value) -> Iterator[Value]:
        """Loop over the numbers from one entry to below the next."""
        first = self[index]
        with self.builder.for_range(self[index + 1] - first) as offset:
            yield first + offset


def write_components(module: Module) -> None:
    """Writes `components(workspace, nodes, starts, targets, order, bounds, indices, path, edges, low_links, finished)`.

    It returns the count of components. `order` gets the nodes, with each component after all that it leads to, and
    `bounds` where each component begins. Inside one, nodes are in postorder, so that few edges lead to a later node.
    The other arrays are scratch, with a number for each node; `indices` must be zeroed.
    """
    builder = module.add_entry("components", 64, *[POINTER] * 9)
    nodes, *arrays = builder.parameters
    starts, targets, order, bounds, indices, path, edges, low_links, finished = (
        IndexArray(builder, each) for each in arrays
    )
    depth, clock, stack_size, count = (Variable(builder, start) for start in (-1, 0, 0, 0))
    bounds[0] = 0

    def enter(node: Value) -> None:
        depth.set(top := depth.get() + 1)
        clock.set(time := clock.get() + 1)
        path[top], edges[top], low_links[top], indices[node] = node, starts[node], time, time

    def update_low_link(top: Value, index: Value) -> None:
        low_links[top] = builder.select(index < low_links[top], index, low_links[top])

    def pop_component(root_index: Value) -> None:
        end, first = stack_size.get(), bounds[count.get()]
        with builder.loop() as found:
            builder.jump_if(stack_size.get().equals(0), found)
            builder.jump_if(indices[finished[stack_size.get() - 1]] < root_index, found)
            stack_size.set(stack_size.get() - 1)
        with builder.for_range(size := end - stack_size.get()) as offset:
            order[first + offset] = member = finished[stack_size.get() + offset]
            indices[member] = ASSIGNED
        count.set(count.get() + 1)
        bounds[count.get()] = first + size

    def step(top: Value) -> None:
        node, edge = path[top], edges[top]
        more = edge < starts[node + 1]
        with builder.if_then(more):
            edges[top] = edge + 1
            index = indices[target := targets[edge]]
            with builder.if_then(index.as_bool()):
                update_low_link(top, index)
            with builder.if_then(index.equals(0)):
                enter(target)
        with builder.if_then(~more):
            finished[stack_size.get()] = node
            stack_size.set(stack_size.get() + 1)
            with builder.if_then(low_links[top].equals(indices[node])):
                pop_component(low_links[top])
            with builder.if_then(top.as_bool()):
                update_low_link(top - 1, low_links[top])
            depth.set(top - 1)

    with builder.for_range(nodes) as root, builder.if_then(indices[root].equals(0)):
        enter(root)
        with builder.loop() as searched:
            step(depth.get())
            builder.jump_if(depth.get() < 0, searched)
    builder.ret(count.get())


def write_sweeps(
    builder: FunctionBuilder, head: list[Value], max_sweeps: int, update: Callable[[Value], Value]
) -> None:
    """Writes a function's body, which updates the nodes of each component until `update` says that none has changed.

    Nodes are numbered in the order of `write_components`. `head` is the progress array (the current component, and its
    sweeps so far), the count of components, their bounds, `starts` and `targets`. The function returns DONE, BUSY if it
    should be called again, or STUCK if a component has had more than `max_sweeps` sweeps.
    """
    progress, count = head[:2]
    bounds, starts, targets = (IndexArray(builder, each) for each in head[2:])
    component = Variable(builder, builder.load(progress, 0))
    sweeps = Variable(builder, builder.load(progress, 1))
    work = Variable(builder, 0)

    def return_if(test: Value, result: int) -> None:
        with builder.if_then(test, rare=True):
            builder.store(progress, 0, component.get())
            builder.store(progress, 1, sweeps.get())
            builder.ret(result)

    with builder.loop():
        return_if(component.get().equals(count), DONE)
        return_if(work.get() > EDGE_VISITS_PER_CALL, BUSY)
        first, end = bounds[component.get()], bounds[component.get() + 1]
        visits = starts[end] - starts[first] + 1
        return_if((sweeps.get() > max_sweeps) & (sweeps.get() * visits > MIN_EDGE_VISITS), STUCK)
        changed, cyclic = Variable(builder, 0, 1), Variable(builder, end - first > 1, 1)
        with builder.if_then(~cyclic.get()), starts.span(first) as edge:
            cyclic.set(cyclic.get() | targets[edge].equals(first))
        with bounds.span(component.get()) as node:
            moved = update(node)
            changed.set(changed.get() | moved)
        again = changed.get() & cyclic.get()
        sweeps.set(builder.select(again, sweeps.get() + 1, 0))
        component.set(component.get() + ~again)
        work.set(work.get() + visits)
