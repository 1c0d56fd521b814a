"""Renders the contents of one space of the board, in the room that it has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from rulesrun.interpreter.diagrams.layout.board_layout import BoardLayout
from rulesrun.interpreter.diagrams.layout.links import spaces_of
from rulesrun.interpreter.diagrams.output.palette import INK, PAPER, blend_colours
from rulesrun.interpreter.diagrams.paint.captions import is_captioned
from rulesrun.interpreter.diagrams.paint.styles import SpaceStyle
from rulesrun.interpreter.session.component_styles import CORRIDOR_GLYPHS, GLYPHS, Badge, ComponentStyles
from rulesrun.interpreter.session.scene import PieceStack, TableScene

from .styled_text import CARD_BACK, MARKER_STYLE, badge_text, emoji_of, piece_text, plain, short_text, style_on


@dataclass(frozen=True)
class AnnotatedScene:
    """A scene with two overlays by space: the menu numbers of choices, and the faces of cards just shown."""

    scene: TableScene
    markers: Mapping[int, str] = field(default_factory=dict)
    glimpses: Mapping[int, Badge] = field(default_factory=dict)

    def pieces_on(self, space: int) -> list[PieceStack]:
        return [each for each in self.scene.pieces if each.space == space]


class SpaceRenderer:
    """Renders a space's pieces, cards and marks. On a terminal without colour, colours are written as initials."""

    def __init__(self, styles: ComponentStyles, layout: BoardLayout, has_colour: bool) -> None:
        looks, board = styles.stylesheet, styles.game.rules.board
        self.styles, self.looks = styles, [looks.of_space(space) for space in range(len(board.spaces))]
        colours = [] if has_colour else [mark for mark in looks.marks if looks.is_colour(mark)]
        is_clear = len({mark[0].lower() for mark in colours}) == len(colours)
        self.letters = {mark: mark[: 1 if is_clear else 3].lower() for mark in colours}
        self.tags = ["" if space.number is None else str(space.number) for space in board.spaces]
        self.named_areas = [area for area in board.areas if looks.label(area.name) and is_captioned(looks, area)]
        for area in self.named_areas:
            for index, space in enumerate(spaces_of(area), area.first):
                if not area.columns and len(area.cells) > 1:
                    self.tags[space] = self.tags[space] or str(index)
        for space in {link.start for link in layout.links if link.is_jump}:
            self.tags[space] += "»"

    def rows(self, annotated: AnnotatedScene, space: int, width: int, height: int) -> list[Text]:
        """One or two rows. The first has what lies on the space, and the second what that would hide."""
        if sides := self._open_sides(annotated, space):
            return self._corridor_rows(annotated, space, sides, width, height)
        layers = [*self._layers(annotated, space, width), self._space_text(space, width)]
        marker = Text.assemble((f"[{annotated.markers[space]}]", MARKER_STYLE)) if space in annotated.markers else None
        is_counted = space in annotated.scene.counts
        if self._is_named(space):
            # Its counters are listed beside the board too, so they give way to its name.
            is_covered = annotated.pieces_on(space) or space in annotated.scene.cards
            rows = [layers[-1], marker or (layers[0] if len(layers) > 1 else Text())]
            rows = rows if height > 1 else [rows[bool(marker or is_covered)]]
        elif height > 1:
            under = layers[1] if len(layers) > 1 and layers[1].plain != "·" else Text()
            is_back = len(layers) == 2 and space in annotated.scene.cards and not is_counted
            rows = [layers[0], marker or (Text() if is_back else under)]
        elif marker and (annotated.pieces_on(space) or is_counted) and marker.cell_len + layers[0].cell_len <= width:
            rows = [Text.assemble(marker, " " * (marker.cell_len + layers[0].cell_len < width), layers[0])]
        else:
            rows = [marker if marker and not is_counted else layers[0]]
        if space in annotated.scene.highlights and rows[0].cell_len + 2 <= width:
            rows[0] = Text.assemble(("▸", "bold"), rows[0], ("◂", "bold"))
        background = style_on(self._background(annotated, space))
        for row in rows:
            row.align("center", width)
            row.stylize_before(background)
        return rows

    def _is_named(self, space: int) -> bool:
        return self.styles.game.rules.board.spaces[space].word is not None

    def _open_sides(self, annotated: AnnotatedScene, space: int) -> int:
        cards = annotated.scene.cards.get(space, ())
        tiles = [card.face.sides for card in cards if card.face and card.face.sides is not None]
        return tiles[0] if tiles else 0 if cards else self.styles.stylesheet.sides_of_space(space)

    def _corridor_rows(self, annotated: AnnotatedScene, space: int, sides: int, width: int, height: int) -> list[Text]:
        """The corridor is never hidden. What is on it goes below, or with one row beside it."""
        faces = [card.face for card in annotated.scene.cards.get(space, ()) if card.face]
        room, pieces = width if height > 1 else width - 1, annotated.pieces_on(space)
        things = [Text.assemble((annotated.markers[space], MARKER_STYLE))] if space in annotated.markers else []
        things += [_pieces_text(pieces, room - 2 * len(things))] if pieces else []
        things += [plain(short_text(face)[:room]) for face in faces] or [self._space_text(space, room)]
        beside = Text()
        for thing in things:
            if thing.plain != "·" and beside.cell_len + thing.cell_len <= room:
                beside.append_text(thing)
        west, east, half = "═" if sides & 8 else " ", "═" if sides & 2 else " ", (width - 1) // 2
        line = plain(west * half + CORRIDOR_GLYPHS[sides] + east * (width - 1 - half))
        if height > 1:
            rows = [line, beside if beside.plain else plain(" " * half + ("║" if sides & 4 else " "))]
        else:
            rows = [Text.assemble(CORRIDOR_GLYPHS[sides], beside).copy() if beside.plain else line]
        for row in rows:
            row.align("center" if row is beside else "left", width)
            row.stylize_before(style_on(self._background(AnnotatedScene(replace(annotated.scene, cards={})), space)))
        return rows

    def _background(self, annotated: AnnotatedScene, space: int) -> str:
        fills, at = self.looks[space].fills, self.styles.game.rules.board.spaces[space]
        colour = fills[0] if len(fills) == 1 else PAPER
        for card in annotated.scene.cards.get(space, ()):
            face = card.face or annotated.glimpses.get(space)
            colour = face.colour if face else CARD_BACK
        return blend_colours(colour, INK, 0.1 * ((at.row + at.column) % 2))

    def _layers(self, annotated: AnnotatedScene, space: int, width: int) -> Iterator[Text]:
        if pieces := annotated.pieces_on(space):
            yield _pieces_text(pieces, width)
        if counts := " ".join(annotated.scene.counts.get(space, ())):
            counts = counts[:width] if self._is_named(space) else counts
            yield plain(counts if cell_len(counts) <= width else "…", "bold")
        for card in reversed(annotated.scene.cards.get(space, ())):
            face = card.face or annotated.glimpses.get(space)
            if face and cell_len(short_text(face)) <= width:
                face = replace(face, text=short_text(face))
            yield Text.assemble(badge_text(replace(face, picture=""), "")) if face else Text("▒" * min(width, 3))

    def _space_text(self, space: int, width: int) -> Text:
        look = self.looks[space]
        letters = "".join(self.letters.get(mark, "") for mark in self.styles.stylesheet.marks_of(space))
        glyphs = "".join(GLYPHS.get(symbol, symbol) for symbol in look.symbols)
        emoji, tag = "".join(signs_of(look)), self.tags[space]
        if self._is_named(space) and width > 3:
            name = plain(look.label)
            name.truncate(width, overflow="ellipsis")
            return name
        candidates = (
            letters + emoji + tag,
            letters + emoji,
            letters + glyphs + tag,
            letters + glyphs,
            glyphs or letters,
        )
        return plain(
            next((candidate for candidate in candidates if cell_len(candidate) <= width), candidates[-1]) or "·"
        )


def signs_of(look: SpaceStyle) -> list[str]:
    """Each of a space's symbols as a character, or as its emoji if it has one."""
    pairs = zip_longest(look.symbols, look.pictures, fillvalue="")
    return [sign for symbol, picture in pairs if (sign := emoji_of(picture) or GLYPHS.get(symbol, symbol))]


def _pieces_text(pieces: list[PieceStack], width: int) -> Text:
    candidates = (
        Text.assemble(*(piece_text(each.chip, each.count) for each in pieces)),
        Text.assemble(*(piece_text(each.chip, each.count)[1:-1] for each in pieces)),
        Text.assemble(*(piece_text(each.chip, each.count, in_letters=True)[1:-1] for each in pieces)),
    )
    return next(
        (candidate for candidate in candidates if candidate.cell_len <= width),
        Text(f"×{sum(each.count for each in pieces)}"),
    )
