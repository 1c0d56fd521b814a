"""A declaration as a variant sees it: something with a sort and a name, which can be swapped or lengthened."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..diagnostics import Span
from ..syntax.lexer import Token
from ..syntax.lines import Line
from ..syntax.tree import Syntax
from ..syntax.tree_builder import tree_of

NAMED = (
    "option", "kind", "pieces", "cards", "pile", "counter", "die", "spinner", "wheel",
    "adjective", "noun", "attribute", "procedure", "rule", "strategy", "example",
)  # fmt: skip
NAMELESS = ("about", "players", "limit", "board", "setup", "turn", "drawing")


class Part(NamedTuple):
    """One declaration, both as written and as parsed."""

    line: Line
    node: Syntax

    @classmethod
    def of(cls, line: Line, sources: Mapping[str, str]) -> "Part":
        """The declaration that a line makes, once a variant has changed it."""
        return cls(line, tree_of([line], sources)[0])

    @property
    def sort(self) -> str:
        """`rule`, `wheel`, `setup` and so on."""
        return self.node.kind

    @property
    def name(self) -> Syntax | None:
        """Its name, if its sort has names."""
        if self.sort not in NAMED:
            return None
        return self.node.child("title" if self.sort == "example" else "name")

    @property
    def key(self) -> tuple[str, str]:
        """Its sort and name, whatever their capitals."""
        return self.sort, folded(self.name)

    @property
    def subject(self) -> str:
        """What an adjective or attribute is said of, since `a pawn is home` and `a space is home` can both stand."""
        return folded(self.node.child("noun")) if self.sort in ("adjective", "attribute") else ""

    @property
    def called(self) -> str:
        """How a message speaks of it."""
        return f"the {self.sort} `{self.name.text}`" if self.name else f"`{self.sort}`"


def folded(name: Syntax | None) -> str:
    """A name as it is compared."""
    return name.text.casefold() if name else ""


def spliced(line: Line, start: int, stop: int, new: list[Token]) -> Line:
    """The line with other tokens in place of some. The comments above it stay, and it is no longer broken there."""
    tokens = [*line.tokens[:start], *new, *line.tokens[stop:]]
    tokens[0] = replace(tokens[0], above=line.tokens[0].above)
    for place in range(start, min(start + len(new) + 1, len(tokens))):
        tokens[place] = replace(tokens[place], breaks=False)
    return replace(line, tokens=tokens)


def with_block(line: Line, block: list[Line]) -> Line:
    """The same heading over other lines."""
    return replace(line, block=block)


def still_advising(strategy: Line, preferences: Container[Span]) -> Line:
    """A strategy with only those of its `prefer` lines that stand at these places."""
    advice = (with_block(each, [line for line in each.block if line.at in preferences]) for each in strategy.block)
    return with_block(strategy, [each for each in advice if each.block])


def changed_board(board: Part, changes: Sequence[Part]) -> Line:
    """The board with the lines of `change board`: what they restate keeps its place, and new spaces precede routes."""
    old, new = _board_lines(board), [line for change in changes for line in _board_lines(change)]
    known = {key for key, _ in old if key[0] in ("area", "route")}
    restated: dict[tuple[str, ...], list[Line]] = {}
    for key, line in new:
        if key in known:
            restated.setdefault(key, []).append(line)
    added = [(key, line) for key, line in new if key not in known]
    ground = ("marks", "area", "legend")
    split = max((place + 1 for place, (key, _) in enumerate(old) if key[0] in ground), default=0)
    lines: list[Line] = []
    done: set[tuple[str, ...]] = set()
    for place, (key, line) in enumerate(old, 1):
        if key not in done:
            lines += restated.get(key, [line])
        if key in restated:
            done.add(key)
        if place == split:
            lines += [line for key, line in added if key[0] in ground]
    return with_block(board.line, lines + [line for key, line in added if key[0] not in ground or not split])


def _board_lines(board: Part) -> list[tuple[tuple[str, ...], Line]]:
    nodes = board.node.children("lines")
    return [(_board_key(node), line) for node, line in zip(nodes, board.line.block, strict=True)]


def _board_key(node: Syntax) -> tuple[str, ...]:
    if node.kind in ("path", "spaces", "grid", "hex"):
        return "area", folded(node.optional("name")) or node.kind
    if node.kind == "route":
        return "route", folded(node.child("name")), folded(node.optional("seat"))
    return (node.kind,)
