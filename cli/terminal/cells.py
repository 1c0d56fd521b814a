"""What is written in one space of the board, given how much room it has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from rich.cells import cell_len
from rich.text import Text

from rulesrun.interpreter.diagrams.layout.geometry import Layout
from rulesrun.interpreter.diagrams.layout.links import spaces_of
from rulesrun.interpreter.diagrams.output.palette import INK, PAPER, mixed
from rulesrun.interpreter.diagrams.paint.captions import is_captioned
from rulesrun.interpreter.session.component_styles import GLYPHS, Badge, Props
from rulesrun.interpreter.session.scene import Pieces, Scene

from .styled_text import BACK, MARKER, on, painted, piece, plain


@dataclass(frozen=True)
class Showing:
    """A scene, with the numbers of the choices and the faces that were just shown, both by space."""

    scene: Scene
    markers: Mapping[int, str] = field(default_factory=dict)
    glimpses: Mapping[int, Badge] = field(default_factory=dict)

    def pieces_on(self, space: int) -> list[Pieces]:
        return [each for each in self.scene.pieces if each.space == space]


class Cells:
    """Where colours cannot be told apart, their initials are written instead."""

    def __init__(self, props: Props, layout: Layout, has_colour: bool) -> None:
        looks, board = props.looks, props.game.rules.board
        self.props, self.looks = props, [looks.of_space(space) for space in range(len(board.spaces))]
        colours = [] if has_colour else [mark for mark in looks.marks if looks.is_colour(mark)]
        is_clear = len({mark[0].lower() for mark in colours}) == len(colours)
        self.letters = {mark: mark[: 1 if is_clear else 3].lower() for mark in colours}
        self.tags = ["" if space.number is None else str(space.number) for space in board.spaces]
        self.named = [area for area in board.areas if looks.label(area.name) and is_captioned(looks, area)]
        for area in self.named:
            for index, space in enumerate(spaces_of(area), area.first):
                if not area.columns and len(area.cells) > 1:
                    self.tags[space] = self.tags[space] or str(index)
        for space in {link.start for link in layout.links if link.is_jump}:
            self.tags[space] += "»"

    def rows(self, showing: Showing, space: int, width: int, height: int) -> list[Text]:
        """One or two rows. The first has what lies on the space, and the second what that would hide."""
        layers = [*self._layers(showing, space, width), self._own(space, width)]
        marker = Text.assemble((f"[{showing.markers[space]}]", MARKER)) if space in showing.markers else None
        is_counted = space in showing.scene.counts
        if height > 1:
            under = layers[1] if len(layers) > 1 and layers[1].plain != "·" else Text()
            is_back = len(layers) == 2 and space in showing.scene.cards and not is_counted
            rows = [layers[0], marker or (Text() if is_back else under)]
        elif marker and (showing.pieces_on(space) or is_counted) and marker.cell_len + layers[0].cell_len <= width:
            rows = [Text.assemble(marker, " " * (marker.cell_len + layers[0].cell_len < width), layers[0])]
        else:
            rows = [marker if marker and not is_counted else layers[0]]
        ground = on(self._ground(showing, space))
        for row in rows:
            row.align("center", width)
            row.stylize_before(ground)
        return rows

    def _ground(self, showing: Showing, space: int) -> str:
        fills, at = self.looks[space].fills, self.props.game.rules.board.spaces[space]
        colour = fills[0] if len(fills) == 1 else PAPER
        for card in showing.scene.cards.get(space, ()):
            face = card.face or showing.glimpses.get(space)
            colour = face.colour if face else BACK
        return mixed(colour, INK, 0.1 * ((at.row + at.column) % 2))

    def _layers(self, showing: Showing, space: int, width: int) -> Iterator[Text]:
        if pieces := showing.pieces_on(space):
            yield _crowd(pieces, width)
        if counts := " ".join(showing.scene.counts.get(space, ())):
            yield plain(counts if cell_len(counts) <= width else "…", "bold")
        for card in reversed(showing.scene.cards.get(space, ())):
            face = card.face or showing.glimpses.get(space)
            yield Text.assemble(painted(face, "")) if face else Text("▒" * min(width, 3))

    def _own(self, space: int, width: int) -> Text:
        look = self.looks[space]
        letters = "".join(self.letters.get(mark, "") for mark in self.props.looks.marks_of(space))
        glyphs = "".join(GLYPHS.get(symbol, symbol) for symbol in look.symbols)
        ways = (f"{letters}{glyphs}{self.tags[space]}", letters + glyphs, glyphs or letters)
        return plain(next((way for way in ways if cell_len(way) <= width), ways[-1]) or "·")


def _crowd(pieces: list[Pieces], width: int) -> Text:
    ways = (
        Text.assemble(*(piece(each.chip, each.count) for each in pieces)),
        Text.assemble(*(piece(each.chip, each.count)[1:-1] for each in pieces)),
    )
    return next((way for way in ways if way.cell_len <= width), Text(f"×{sum(each.count for each in pieces)}"))
