"""Expands lists of faces and outcomes, such as `(each dwarf, hat) with each colour`."""

from typing import NamedTuple

from ... import limits
from ...diagnostics import Span
from ...syntax.tree import Syntax
from ..errors import ErrorKind, make_error
from ..expressions.constants import resolve_amount
from ..literals import parse_integer
from ..names import name_key, singular
from ..scope import Context
from ..syntax_queries import children_of

Term = str | int  # A word or a number.


class ListItem(NamedTuple):
    terms: tuple[Term, ...]
    copies: int
    at: Span


def declare_words(names: Syntax | None, context: Context) -> tuple[int, ...]:
    """Declares some words, none of which may come twice."""
    words: dict[int, None] = {}
    for each in children_of(names, "names"):
        name = each.child("name") if each.kind == "several" else each
        if context.symbols.intern_word(name.text) in words:
            context.diagnostics.report(make_error(name.at, ErrorKind.REPEATED, name=name.text))
        words[context.symbols.intern_word(name.text)] = None
    return tuple(words)


def _terms(joined: Syntax) -> tuple[Term, ...]:
    return tuple(each.text if each.kind == "NAME" else parse_integer(each) for each in joined.children("terms"))


def resolve_range(node: Syntax, context: Context) -> range:
    """The numbers of `1 to pairs`. An option may leave it empty, but a plain `6 to 1` is an error."""
    low, high = parse_integer(node.child("low")), resolve_amount(node.child("high"), context, least=None)
    if low > high and node.child("high").kind == "NUMBER":
        raise make_error(node.at, ErrorKind.BACKWARDS, low=low, high=high)
    return range(low, high + 1)


def expand_items(node: Syntax, context: Context) -> list[ListItem]:
    found: list[ListItem] = []
    for item in node.children("items"):
        crossed = [ListItem((), resolve_amount(item.optional("copies"), context), item.at)]
        for group in item.child("crossed").children("groups"):
            more = _expand_group(group, context)
            _check_length(len(found) + len(crossed) * len(more), item)
            crossed = [ListItem(a.terms + b.terms, a.copies * b.copies, item.at) for a in crossed for b in more]
            context.budget.charge(item.at, size=sum(len(each.terms) for each in crossed) // 8)
        found += crossed
    return found


def _check_length(count: int, node: Syntax) -> None:
    if count > limits.OUTCOMES:
        raise make_error(node.at, ErrorKind.TOO_MANY, limit=limits.OUTCOMES, what="items in this list")


def _expand_group(node: Syntax, context: Context) -> list[ListItem]:
    match node.kind:
        case "joined":
            return [ListItem(_terms(node), 1, node.at)]
        case "run":
            numbers = resolve_range(node, context)
            _check_length(len(numbers), node)
            return [ListItem((number,), 1, node.at) for number in numbers]
        case "each":
            words = _expand_each(node.child("name"), context)
            return [ListItem((word,), 1, node.at) for word in context.symbols.spellings(words)]
    return expand_items(node, context)


def _expand_each(name: Syntax, context: Context) -> tuple[int, ...]:
    symbols = context.symbols
    named = {each: kind.words for each, kind in symbols.kinds.items()}
    named |= {each: kind.names for each, kind in symbols.pieces.items() if kind.names}
    if found := singular(name_key(name), named):
        return named[found]
    if name_key(name) != "player":
        raise context.diagnostics.unknown_name(
            name, "kind or set of named pieces", [*named, "player"], f"declare `kind {name.text}: …`"
        )
    if not symbols.seat_colours:
        raise make_error(name.at, ErrorKind.NO_COLOURS)
    return symbols.seat_colours
