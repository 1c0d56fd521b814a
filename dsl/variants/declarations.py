"""A top-level declaration as variants see it, with a kind and a name, and the edits that they make to its lines."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..diagnostics import Span
from ..syntax.lexer import Token
from ..syntax.lines import SourceLine
from ..syntax.tree import Syntax
from ..syntax.tree_builder import build_tree

NAMED_KINDS = (
    "option", "kind", "pieces", "cards", "pile", "counter", "die", "spinner", "wheel", "shape",
    "adjective", "noun", "attribute", "procedure", "rule", "strategy", "measure", "example",
)  # fmt: skip
NAMELESS_KINDS = ("about", "players", "limit", "board", "setup", "turn", "drawing")


class Declaration(NamedTuple):
    """One declaration, both as written and as parsed."""

    line: SourceLine
    node: Syntax

    @classmethod
    def of(cls, line: SourceLine, sources: Mapping[str, str]) -> "Declaration":
        """The declaration that a line makes, once a variant has changed it."""
        return cls(line, build_tree([line], sources)[0])

    @property
    def kind(self) -> str:
        """`rule`, `wheel`, `setup` and so on."""
        return self.node.kind

    @property
    def name(self) -> Syntax | None:
        """Its name, if its kind has names."""
        if self.kind not in NAMED_KINDS:
            return None
        return self.node.child("title" if self.kind == "example" else "name")

    @property
    def key(self) -> tuple[str, str]:
        """Its kind and its case-folded name."""
        return self.kind, folded_name(self.name)

    @property
    def subject(self) -> str:
        """What an adjective or attribute is said of, since `a pawn is home` and `a space is home` can both stand."""
        return folded_name(self.node.child("noun")) if self.kind in ("adjective", "attribute") else ""

    @property
    def label(self) -> str:
        """How a message refers to it."""
        return f"the {self.kind} `{self.name.text}`" if self.name else f"`{self.kind}`"


def folded_name(name: Syntax | None) -> str:
    """A name case-folded for comparing; empty for none."""
    return name.text.casefold() if name else ""


def splice_tokens(line: SourceLine, start: int, stop: int, new: list[Token]) -> SourceLine:
    """The line with other tokens in place of some. The comments above it stay, and it is no longer broken there."""
    tokens = [*line.tokens[:start], *new, *line.tokens[stop:]]
    tokens[0] = replace(tokens[0], comments_above=line.tokens[0].comments_above)
    for index in range(start, min(start + len(new) + 1, len(tokens))):
        tokens[index] = replace(tokens[index], starts_continuation=False)
    return replace(line, tokens=tokens)


def with_block(line: SourceLine, block: list[SourceLine]) -> SourceLine:
    """The same heading over other lines."""
    return replace(line, block=block)


def keep_preferences(strategy: SourceLine, preferences: Container[Span]) -> SourceLine:
    """A strategy with only the `prefer` lines at these spans."""
    advice = (with_block(each, [line for line in each.block if line.at in preferences]) for each in strategy.block)
    return with_block(strategy, [each for each in advice if each.block])


def without_order(rule: SourceLine) -> SourceLine:
    """A rule's line without its `before OTHER` or `after OTHER`."""
    plain = rule.plain and [splice_tokens(rule.plain[0], *_order_tokens(rule.plain[0]), []), *rule.plain[1:]]
    return replace(splice_tokens(rule, *_order_tokens(rule), []), plain=plain)


def _order_tokens(rule: SourceLine) -> tuple[int, int]:
    start = 2 + (rule.tokens[0].word == "replace")
    return start, start + 2


def area_names(board: Declaration) -> set[str]:
    """The names of the paths, grids and loose spaces that a board declares."""
    return {key[1] for key, _ in _board_lines(board) if key[0] == "area"}


def apply_board_changes(board: Declaration, changes: Sequence[Declaration]) -> SourceLine:
    """The board with the lines of `change board`: what they restate keeps its place, and new spaces precede routes."""
    old, new = _board_lines(board), [line for change in changes for line in _board_lines(change)]
    known = {key for key, _ in old if key[0] in ("area", "route")}
    restated: dict[tuple[str, ...], list[SourceLine]] = {}
    for key, line in new:
        if key in known:
            restated.setdefault(key, []).append(line)
    added = [(key, line) for key, line in new if key not in known]
    space_keys = ("marks", "area", "legend")
    split = max((index + 1 for index, (key, _) in enumerate(old) if key[0] in space_keys), default=0)
    lines: list[SourceLine] = []
    done: set[tuple[str, ...]] = set()
    for index, (key, line) in enumerate(old, 1):
        if key not in done:
            lines += restated.get(key, [line])
        if key in restated:
            done.add(key)
        if index == split:
            lines += [line for key, line in added if key[0] in space_keys]
    return with_block(board.line, lines + [line for key, line in added if key[0] not in space_keys or not split])


def _board_lines(board: Declaration) -> list[tuple[tuple[str, ...], SourceLine]]:
    nodes = board.node.children("lines")
    return [(_board_key(node), line) for node, line in zip(nodes, board.line.block, strict=True)]


def _board_key(node: Syntax) -> tuple[str, ...]:
    if node.kind in ("path", "spaces", "grid", "hex"):
        return "area", folded_name(node.optional("name")) or node.kind
    if node.kind == "route":
        return "route", folded_name(node.child("name")), folded_name(node.optional("seat"))
    return (node.kind,)
