"""Lists of faces and outcomes, such as `(each dwarf, hat) with each colour`, written out."""

from typing import NamedTuple

from .. import limits
from ..diagnostics import Span
from ..syntax.tree import Syntax
from . import amounts
from .box import Box
from .faults import Fault, refuse
from .names import key, singular
from .trees import part, parts

Bit = str | int  # A word or a number.


class Item(NamedTuple):
    bits: tuple[Bit, ...]
    copies: int
    at: Span


def distinct(names: Syntax | None, box: Box) -> tuple[int, ...]:
    """Declares some words, none of which may come twice."""
    words: dict[int, None] = {}
    for name in parts(names):
        if box.word(name.text) in words:
            box.report(refuse(name.at, Fault.REPEATED, name=name.text))
        words[box.word(name.text)] = None
    return tuple(words)


def bits(joined: Syntax) -> tuple[Bit, ...]:
    return tuple(each.text if each.kind == "NAME" else amounts.integer(each) for each in parts(joined))


def run(node: Syntax, box: Box) -> range:
    """The numbers of `1 to pairs`. An option may leave it empty, but a plain `6 to 1` is a slip."""
    low, high = amounts.integer(part(node)), amounts.amount(part(node, 1), box, least=None)
    if low > high and part(node, 1).kind == "NUMBER":
        raise refuse(node.at, Fault.BACKWARDS, low=low, high=high)
    return range(low, high + 1)


def items(node: Syntax, box: Box) -> list[Item]:
    found: list[Item] = []
    for item in parts(node):
        crossed = [Item((), amounts.amount(item.parts[1], box), item.at)]
        for group in parts(part(item)):
            more = _group(group, box)
            _check(len(found) + len(crossed) * len(more), item)
            crossed = [Item(a.bits + b.bits, a.copies * b.copies, item.at) for a in crossed for b in more]
            box.spend(item.at, size=sum(len(each.bits) for each in crossed) // 8)
        found += crossed
    return found


def _check(count: int, node: Syntax) -> None:
    if count > limits.OUTCOMES:
        raise refuse(node.at, Fault.TOO_MANY, limit=limits.OUTCOMES, what="items in this list")


def _group(node: Syntax, box: Box) -> list[Item]:
    match node.kind:
        case "joined":
            return [Item(bits(node), 1, node.at)]
        case "run":
            numbers = run(node, box)
            _check(len(numbers), node)
            return [Item((number,), 1, node.at) for number in numbers]
        case "each":
            return [Item((word,), 1, node.at) for word in box.spelt(_each(part(node), box))]
    return items(node, box)


def _each(name: Syntax, box: Box) -> tuple[int, ...]:
    named = {each: kind.words for each, kind in box.kinds.items()}
    named |= {each: kind.names for each, kind in box.pieces.items() if kind.names}
    if found := singular(key(name), named):
        return named[found]
    if key(name) != "player":
        raise box.unknown(name, "kind or set of named pieces", [*named, "player"], f"declare `kind {name.text}: …`")
    if not box.seats:
        raise refuse(name.at, Fault.NO_COLOURS)
    return box.seats
