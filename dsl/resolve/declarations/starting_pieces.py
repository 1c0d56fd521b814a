"""The pieces that a grid's picture shows, by a row of the legend such as `| K white king`. Setup begins with them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ... import ir
from ...diagnostics import Diagnostic, Span
from ...syntax.tree import Syntax
from .. import build
from ..description import describe_all
from ..errors import ErrorKind, ResolveError, make_error
from ..names import name_key
from ..scope import Context
from ..symbols import PieceName, SymbolTable


class LegendEntry(NamedTuple):
    """What one character of a picture stands for."""

    marks: tuple[int, ...] = ()
    pieces: tuple[PieceName, ...] = ()


def piece_called(name: Syntax, symbols: SymbolTable) -> PieceName | None:
    """The piece that a word names, unless it is a mark."""
    word = symbols.word_ids.get(name_key(name))
    if word in symbols.marks or name_key(name) == "plain":
        return None
    kinds = [kind for kind in symbols.pieces.values() if word in kind.names]
    if len(kinds) > 1:
        message = f"several kinds of piece have one called `{name.text}`"
        raise ResolveError(Diagnostic("error", name.at, message, "`move` it to its space in `setup`"))
    if kinds:
        return PieceName(name.at, kinds[0], word)
    kind = symbols.pieces.get(name_key(name))
    if kind and kind.names:
        example = symbols.words[kind.names[0]]
        raise make_error(name.at, ErrorKind.INCOMPLETE, name=name.text, example=example)
    return PieceName(name.at, kind) if kind else None


def split_pieces(words: Sequence[Syntax], symbols: SymbolTable) -> tuple[list[Syntax], tuple[PieceName, ...]]:
    """The marks and the pieces in a row of the legend. A seat's colour just before a piece is its owner."""
    marks: list[Syntax] = []
    pieces = []
    for before, word in zip([None, *words], words, strict=False):
        piece = piece_called(word, symbols)
        colour = symbols.word_ids.get(name_key(before)) if before else None
        if piece is None:
            marks.append(word)
        elif piece.kind.per_player and colour in symbols.colours:
            pieces.append(piece._replace(colour=colour))
            marks.pop()
        else:
            pieces.append(piece)
    return marks, tuple(pieces)


def starting_moves(context: Context) -> Iterator[ir.Statement]:
    """The statements that put the pictured pieces on their spaces. Those of a seat that is not playing stay away."""
    symbols = context.symbols
    spaces: dict[PieceName, list[int]] = {}
    for space, piece in symbols.pictured_pieces:
        with context.recovering():
            spaces.setdefault(_with_owner(piece, space, symbols), []).append(space)
    placed = Counter[tuple[str, int | None, int | None]]()
    for piece, places in spaces.items():
        with context.recovering():
            placed[piece.kind.name, piece.word, piece.colour] += len(places)
            _check_supply(piece, placed[piece.kind.name, piece.word, piece.colour], symbols)
            if piece.colour is None or piece.colour in symbols.seat_colours:
                yield from _moves(piece, places, symbols)


def _with_owner(piece: PieceName, space: int, symbols: SymbolTable) -> PieceName:
    """A player's piece with no colour before it belongs to the owner of its space."""
    if piece.colour is not None or not piece.kind.per_player:
        return piece
    if not symbols.colours:
        raise make_error(piece.at, ErrorKind.NO_COLOURS)
    colours = [mark for mark in symbols.spaces[space].marks if mark in symbols.colours]
    if len(colours) != 1:
        name = _spelling(piece, symbols)
        raise make_error(piece.at, ErrorKind.WHOSE, name=name, example=f"{symbols.words[min(symbols.colours)]} {name}")
    return piece._replace(colour=colours[0])


def _spelling(piece: PieceName, symbols: SymbolTable) -> str:
    return piece.kind.name if piece.word is None else symbols.words[piece.word]


def _check_supply(piece: PieceName, wanted: int, symbols: SymbolTable) -> None:
    kind = piece.kind
    supply = kind.counts[0 if piece.word is None else kind.names.index(piece.word)]
    if wanted > supply:
        whose = "each player has" if kind.per_player else "the game has"
        message = f"the picture has {wanted} of this piece, and {whose} only {supply}"
        raise ResolveError(Diagnostic("error", piece.at, message, f"draw fewer, or add some to `pieces {kind.name}`"))


def _moves(piece: PieceName, places: list[int], symbols: SymbolTable) -> Iterator[ir.Statement]:
    at, spaces = piece.at, build.constants(places, ir.SPACE, piece.at)
    if len(places) == 1:
        yield ir.Move(at=at, thing=_spare(piece, at, symbols), to=spaces.values[0])
    else:
        each = symbols.new_local("space", ir.SPACE, at)
        move = ir.Move(at=at, thing=_spare(piece, at, symbols), to=each)
        yield ir.ForEach(at=at, each=each, things=spaces, body=(move,))


def _spare(piece: PieceName, at: Span, symbols: SymbolTable) -> ir.Value:
    found = describe_all(ir.Type(sort="piece", of=piece.kind.name), at)
    if piece.word is not None:
        name = ir.Constant(at=at, type=ir.WORD, value=piece.word)
        found = found.such_that(lambda each: build.marked(each, name, at))
    if piece.colour is not None:
        seat = ir.Constant(at=at, type=ir.PLAYER, value=symbols.seat_colours.index(piece.colour))
        found = found.such_that(
            lambda each: build.boolean("is", at, build.attribute("owner", each, ir.PLAYER, at), seat)
        )
    found = found.such_that(lambda each: ir.Quality(at=at, type=ir.TRUTH, name="spare", of=each))
    return build.single(found.to_things(symbols), at)
