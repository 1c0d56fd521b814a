"""Warns of a variant's line that undoes more of its base than it seems to, or leaves the base half changed."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .. import ir
from ..diagnostics import Diagnostic, Edit, Fix, Note, Span
from ..syntax.lines import SourceLine
from ..syntax.tree import Syntax
from ..variants.declarations import Declaration, folded_name
from ..variants.lists import LISTED_KINDS, items_of
from ..wording import backquote_all, format_list

Link = tuple[str, str]
_AREAS = ("path", "spaces", "grid", "hex")


class Merged(NamedTuple):
    """A game's declarations, and a way to its IR for the most players."""

    declarations: Sequence[Declaration]
    rules: Callable[[], ir.Rules]


def find_wiped_routes(variant: Merged, base: Merged, file: str) -> Iterator[Diagnostic]:
    """A `route` line that brings new links and drops most of the old ones was most likely meant to add to them."""
    old_lines = {_route_key(node): line for node, line in _board_lines(base) if node.kind == "route"}
    board = next((each for each in variant.declarations if each.kind == "board"), None)
    if board is None or board.line.at.file == file:
        return
    own = [(node, line) for node, line in _board_lines(variant) if line.at.file == file]
    areas = {folded_name(node.optional("name")) or "grid" for node, _ in own if node.kind in _AREAS}
    for node, line in own:
        if node.kind != "route" or line.tokens[0].word != "route" or _route_key(node) not in old_lines:
            continue
        old, new = (_links(each.rules(), *_route_key(node)) for each in (base, variant))
        is_redesign = any(end.partition(".")[0].casefold() in areas for link in old for end in link)
        if is_redesign or new <= old or 2 * len(old & new) >= len(old):
            continue
        name, word = node.child("name").text, line.tokens[0].at
        yield Diagnostic(
            "warning",
            line.at,
            f"this replaces the whole route `{name}`, which loses {len(old - new)} of its {len(old)} links",
            "to add to the route, write `link`",
            (
                Fix.replacing(word, "link", "add to the route"),
                Fix.replacing(word, "replace route", "say that the old links are meant to go"),
            ),
            (Note(old_lines[_route_key(node)].at, "this was the route"),),
        )


def _board_lines(game: Merged) -> Iterator[tuple[Syntax, SourceLine]]:
    for board in (each for each in game.declarations if each.kind == "board"):
        yield from zip(board.node.children("lines"), board.line.block, strict=True)


def _route_key(route: Syntax) -> tuple[str, str]:
    return folded_name(route.child("name")), folded_name(route.optional("seat"))


def _links(rules: ir.Rules, name: str, seat: str) -> set[Link]:
    """The links of a route by their spaces' names: for one seat, or for all if `seat` is empty."""
    colours, spaces = [rules.words[each].casefold() for each in rules.colours], rules.board.spaces
    return {
        (spaces[start].name, spaces[end].name)
        for route in rules.routes
        if route.name.casefold() == name and route.joins == "space"
        for index, ways in enumerate(route.ways)
        if seat in ("", str(index + 1), *colours[index : index + 1])
        for way in ways
        for start, end in way
    }


def find_leftover_words(variant: Merged, base: Merged, file: str) -> Iterator[Diagnostic]:
    """A name that a variant takes from its pieces or from a kind, while the base's wheels, dice or cards show it."""
    old_lists = {each.key: each for each in base.declarations if each.kind in ("pieces", "kind")}
    groups = [each for each in variant.declarations if each.kind in ("pieces", "kind")]
    for key, old in old_lists.items():
        new = next((each for each in groups if each.key == key and each.line.at.file == file), None)
        kept = {item[0].text.casefold() for each in groups if each.kind == key[0] for item in items_of(each.line)}
        removed = [item[0].text for item in items_of(old.line) if item[0].text.casefold() not in kept]
        if new is None or not removed:
            continue
        showing = {
            each.line.at: (each, words)
            for each in variant.declarations
            if each.kind in LISTED_KINDS and each.kind not in ("pieces", "kind") and each.line.at.file != file
            if (words := [word for word in removed if _mentions(each, word)])
        }
        if showing:
            yield _leftover_warning(new, list(showing.values()))


def _mentions(declaration: Declaration, word: str) -> bool:
    return any(token.text.casefold() == word.casefold() for item in items_of(declaration.line) for token in item)


def _leftover_warning(new: Declaration, showing: list[tuple[Declaration, list[str]]]) -> Diagnostic:
    words = format_list(backquote_all(dict.fromkeys(word for _, words in showing for word in words)), "and")
    labels = format_list([each.label for each, _ in showing], "and")
    lines = "".join(
        f"remove {', '.join(words)} from {each.kind} {each.line.tokens[1].text}\n" for each, words in showing
    )
    start = Span(new.line.at.file, new.line.at.line, 1, new.line.at.line, 1)
    return Diagnostic(
        "warning",
        new.line.at,
        f"{labels} still show{'s' * (len(showing) == 1)} {words}, which this line removes",
        f"take them off {'that' if len(showing) == 1 else 'those'} too",
        (Fix("take them off, by adding", (Edit(start, lines),)),),
        tuple(Note(each.line.at, f"this is {each.label}") for each, _ in showing[:3]),
    )
