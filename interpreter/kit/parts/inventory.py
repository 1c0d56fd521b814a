"""Every part of a game, or only those that a variant needs beside its base's box."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rulesrun.dsl import ir

from ...english import format_count
from .board import PrintedBoard, make_board
from .cards import card_groups
from .counters import counter_groups
from .dials import wheel_groups
from .dice import chance_groups, is_ordinary
from .part import Part, PartGroup
from .pieces import piece_groups
from .stickers import has_same_spaces, sticker_group
from .styles import KitStyles

_MIXING = " Their backs differ from those in the box: put all in opaque sleeves, or paste these on spare ones."


@dataclass(frozen=True)
class Inventory:
    """`from_home` lists what is needed and cannot be printed."""

    board: PrintedBoard | None
    groups: tuple[PartGroup, ...]
    from_home: tuple[str, ...]


def all_parts(styles: KitStyles, totals: dict[str, int]) -> Inventory:
    groups = tuple(_groups(styles, totals))
    board = make_board(styles) if styles.rules.board.spaces else None
    return Inventory(board, groups, _dice(_ordinary_dice(styles)))


def missing_parts(styles: KitStyles, totals: dict[str, int], boxes: Sequence[ir.Rules]) -> Inventory:
    """`boxes` is the base for one or more numbers of players. The real box is taken to hold enough for each."""
    whole = all_parts(styles, totals)
    bases = [KitStyles(box, styles.space, styles.low_ink) for box in boxes]
    in_box: Counter[tuple[str, str, str]] = Counter()
    for base in bases:
        held: Counter[tuple[str, str, str]] = Counter()
        for group in _groups(base, totals):
            for part in group.parts:
                held[_identity(group, part)] += part.copies
        in_box |= held
    groups = []
    for group in whole.groups:
        lacking = (replace(part, copies=part.copies - in_box[_identity(group, part)]) for part in group.parts)
        fewer = replace(group, parts=tuple(part for part in lacking if part.copies > 0))
        if group.has_secrets and fewer.count < group.count:
            fewer = replace(fewer, instructions=group.instructions + _MIXING)
        groups.append(fewer)
    board = whole.board
    if board and has_same_spaces(styles.rules, bases[0].rules):
        groups.insert(0, sticker_group(styles, board, bases[0]))
        board = None
    dice = _ordinary_dice(styles) - max(map(_ordinary_dice, bases))
    return Inventory(board, tuple(group for group in groups if group.parts), _dice(dice))


def _identity(group: PartGroup, part: Part) -> tuple[str, str, str]:
    if group.declared:
        return group.declared, str(group.parts.index(part)), repr(part.meaning)
    return group.noun, part.name, repr(part.meaning)


def _groups(styles: KitStyles, totals: dict[str, int]) -> Iterator[PartGroup]:
    makers = (piece_groups(styles), card_groups(styles), counter_groups(styles, totals))
    groups = (group for each in (*makers, chance_groups(styles), wheel_groups(styles)) for group in each)
    return (group for group in groups if group.parts)


def _ordinary_dice(styles: KitStyles) -> int:
    return sum(die.copies or 1 for die in styles.rules.spinners if is_ordinary(styles, die))


def _dice(count: int) -> tuple[str, ...]:
    return (format_count(count, "ordinary die"),) if count > 0 else ()
