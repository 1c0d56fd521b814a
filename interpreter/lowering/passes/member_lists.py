"""Sparse sets: beside a wide bit set that holds only a few members, keep those members as a sorted list.

A choice among them, as of a pawn on a long track, then costs the same however large the board is. The legal actions,
their numbers and their order stay the same. The lists are new fields, so the state vector is no longer the game's own.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ...core.algebra import ZERO, any_of, both, cond, equal, less, let, load, maximum, minimum, negate, num, pack, var
from ...core.expressions import Expr, Field, Load, Op
from ...core.program import ActionGroup, Block, Program, Statement, Stop, Store
from ...core.sets import as_singleton, bit, only_if, union_of

MIN_WIDTH, MAX_MEMBERS = 129, 6


def list_members(program: Program, most_members: Mapping[Field, int]) -> Program:
    """The program with a list for each such field that a choice reads whole, and that changes a member at a time.

    `most_members` has the most that any one cell of a field ever holds.
    """
    groups = [group for block in program.blocks if isinstance(block.exit, Stop) for group in block.exit.groups]
    chosen = {level.field for group in groups for _, level in group.levels[:1] if isinstance(level, Load)}
    stores = [each for block in program.blocks for each in block.statements if isinstance(each, Store)]
    lists = {
        field: _MemberList(field, most)
        for field, most in most_members.items()
        if field in chosen and field.width >= MIN_WIDTH and most <= MAX_MEMBERS
        if not any(field.initial) and all(_change(each) for each in stores if each.field is field)
    }
    if not lists:
        return program

    def statements(statement: Statement) -> Iterator[Statement]:
        if isinstance(statement, Store) and statement.field in lists:
            yield from lists[statement.field].stores_before(statement)
        yield statement

    def group_by_list(group: ActionGroup) -> ActionGroup:
        level = group.levels[0][1] if group.levels else None
        if isinstance(level, Load) and level.field in lists and not level.faults:
            return lists[level.field].choose(group, level.index)
        return group

    def rewritten(block: Block) -> Block:
        exit = block.exit
        exit = replace(exit, groups=tuple(map(group_by_list, exit.groups))) if isinstance(exit, Stop) else exit
        return Block([new for each in block.statements for new in statements(each)], exit)

    return replace(
        program,
        fields=(*program.fields, *(each.members for each in lists.values())),
        scratch=(*program.scratch, *(each.moving for each in lists.values())),
        blocks=tuple(map(rewritten, program.blocks)),
    )


def _change(store: Store) -> tuple[str, Expr, Expr] | None:
    """For a store that adds or removes at most one member: its operator, whether it does so, and the member."""
    itself = load(store.field, store.index)
    if store.index.faults or store.value.faults:
        return None
    if store.value == itself:
        return "", ZERO, ZERO
    match store.value:
        case Op("or" | "minus" as how, (old, changed)) if old == itself and (found := as_singleton(changed)):
            return how, *found
    return None


class _MemberList:
    """For each cell of a field, its members in order, padded with the width."""

    def __init__(self, field: Field, length: int) -> None:
        self.length, self.padding = length, num(field.width)
        self.members = Field("members", (field.width,) * self.length * len(field.initial), 0, 0, field.width)
        self.moving = Field("moving", (0,), 0, 0, field.width)

    def stores_before(self, store: Store) -> Iterator[Store]:
        """A step of insertion sort, or its opposite. Inserting or removing the padding changes nothing."""
        how, when, member = _change(store) or ("", ZERO, ZERO)
        if not how:
            return
        places = [pack(store.index, num(slot), self.length) for slot in range(self.length)]
        old, moving = [load(self.members, place) for place in places], load(self.moving)
        is_there = any_of(equal(each, member) for each in old)
        changes = both(when, is_there if how == "minus" else negate(is_there))
        yield Store(self.moving, ZERO, cond(changes, member, self.padding))
        if how == "minus":
            for place, here, later in zip(places, old, [*old[1:], self.padding], strict=True):
                yield Store(self.members, place, cond(less(here, moving), here, later))
        else:
            for place, here, earlier in reversed(list(zip(places, old, [ZERO, *old[:-1]], strict=True))):
                yield Store(self.members, place, minimum(maximum(earlier, moving), here))

    def choose(self, group: ActionGroup, cell: Expr) -> ActionGroup:
        """A group whose first level is one cell of the field, with the slots of its list in that level's place."""
        (each, _), *deeper = group.levels
        slot = var(0, self.length - 1)

        def at(slot: Expr) -> Expr:
            return load(self.members, pack(cell, slot, self.length))

        def bound(expr: Expr) -> Expr:
            return let(each, minimum(at(slot), num(each.high)), expr)

        filled = (only_if(less(at(num(n)), self.padding), bit(num(n), self.length)) for n in range(self.length))
        return replace(
            group,
            levels=((slot, union_of(filled, self.length)), *((name, bound(level)) for name, level in deeper)),
            action=bound(group.action),
            weight=bound(group.weight),
            binds=tuple((field, bound(value)) for field, value in group.binds),
            scores=tuple(tuple(map(bound, scores)) for scores in group.scores),
        )
