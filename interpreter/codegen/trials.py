"""Compiles a `Trial`: its blocks run on copies of the fields that they write, so there is nothing to undo."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from typing import Any, NamedTuple

from ..core.expressions import Field, Trial
from .emitter import Emitter
from .values import Value


class _Available(NamedTuple):
    """What is known on one edge between blocks: the CSE cache, and the version of each field."""

    values: dict[Hashable, Any]
    versions: dict[Field, int]


def run_trial(emit: Emitter, trial: Trial) -> Value:
    builder, cells, end = emit.builder, emit.cells, len(trial.blocks)
    labels = [builder.new_name() for _ in range(end + 1)]
    loop_headers = {to for n, block in enumerate(trial.blocks) for to in (block.then, block.otherwise) if to <= n}
    with builder.cse_scope(), cells.shadowing(trial.copied, trial.private):
        entry = _Available(builder.cse_cache, cells.versions)
        edges: defaultdict[int, list[_Available]] = defaultdict(list, {0: [entry]})

        def start_block(number: int) -> None:
            builder.start_block(labels[number])
            is_open = number in loop_headers or not edges[number]
            first, *others = [entry] if is_open else edges[number]
            builder.cse_cache, cells.versions = first.values.copy(), first.versions.copy()
            for other in others:
                builder.cse_cache = {key: x for key, x in builder.cse_cache.items() if other.values.get(key) is x}
            cells.invalidate(
                field
                for field in (*trial.copied, *trial.private)
                if is_open or any(other.versions[field] != first.versions[field] for other in others)
            )

        builder.jump(labels[0])
        for number, block in enumerate(trial.blocks):
            start_block(number)
            for field, index, value in block.stores:
                cells.store(field, emit.number(index), emit(value))
            builder.branch(emit(block.test), labels[block.then], labels[block.otherwise])
            for to in {block.then, block.otherwise}:
                edges[to].append(_Available(builder.cse_cache, cells.versions))
        start_block(end)
        return emit(trial.result)
