"""How pieces, cards and dice look at a table, and the keys by which a choice refers to them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rulesrun.dsl import ir
from rulesrun.dsl.ir.shapes import Cells

from ..core.layout import CardCode, PieceIdentity
from ..diagrams.highlights import Highlighter
from ..diagrams.output.palette import PAPER, blend_colours, categorical_colour, text_colour_on, tint
from ..diagrams.paint.board import space_numbers
from ..diagrams.paint.corridors import TILE_WALL
from ..diagrams.paint.pieces_and_cards import owner_initials, piece_colour, piece_initials, shape_colour
from ..diagrams.paint.spaces import SpaceNumber
from ..diagrams.paint.styles import Stylesheet
from ..diagrams.paint.visible_position import VisiblePiece
from ..english import without_underscores
from ..narration.spoken_labels import spoken
from ..runtime.game import Game

CORRIDOR_GLYPHS = "▪╨╞╚╥║╔╠╡╝═╩╗╣╦╬"  # By the set of open sides.
GLYPHS = {
    "star": "★", "diamond": "◆", "triangle": "▲", "heart": "♥", "house": "⌂", "ring": "○", "cross": "×",
    "flower": "✿", "square": "■", "hexagon": "⬢", "dot": "•",
}  # fmt: skip


@dataclass(frozen=True)
class Badge:
    """Some text on a colour, in the ink that reads best there.

    `picture` is emoji or the key of an image. Where it is shown in place of the text, `note` is what it leaves unsaid.
    A card from a table has its `values`, and the author's `prose`. One that bears a shape has its `cells`,
    and a tile the set of its open `sides`.
    """

    text: str
    colour: str
    ink: str
    picture: str = ""
    note: str = ""
    values: tuple[str, ...] = ()
    prose: str = ""
    cells: Cells = ()
    sides: int | None = None


@dataclass(frozen=True)
class PieceStyle:
    """A piece. Those that are alike share a `key`; `form` numbers its kind. A block fills its space."""

    key: str
    name: str
    badge: Badge
    form: int
    is_block: bool = False


@dataclass(frozen=True)
class DialStyle:
    """A die, a spinner or a wheel, with the weight of each side."""

    name: str
    shape: str
    sides: tuple[Badge, ...]
    weights: tuple[int, ...]
    picture: str = ""


def badge(text: str, colour: str, picture: str = "", note: str = "") -> Badge:
    return Badge(text, colour, text_colour_on(colour), picture, note)


def space_key(space: int) -> str:
    return f"space:{space}"


def piece_key(chip: PieceStyle, space: int | None) -> str:
    return f"{chip.key}@{'' if space is None else space}"


def card_key(kind: str, pile: str | None, owner: int | None, which: str | int | None) -> str:
    """A card off the board: by its height where cards lie in order, else by its face, or None if that is hidden."""
    return f"card:{kind}/{pile or ''}/{owner or ''}/{'#' * isinstance(which, int)}{'' if which is None else which}"


class ComponentStyles:
    """The colours and texts of one game's components, shared by the terminal and the web table."""

    def __init__(self, game: Game) -> None:
        self.game, self.stylesheet = game, Stylesheet(game.rules)
        rules = game.rules
        self.chips = {
            kind: {identity: self._piece_style(kind, form, identity) for identity in store.identities}
            for form, (kind, store) in enumerate(game.layout.pieces.items())
        }
        self.highlighter = Highlighter(game)
        self.choices = [node for node in game.layout.nodes if isinstance(node, ir.Choose)]
        # Piles that lie in order in the middle of the table, of which one looks at the top card.
        self.stacks = [
            spoken(game.labels).name(at.pile.name) for at in game.layout.piles if at.owner is None and at.pile.ordered
        ]
        self.players = [
            badge(game.labels.player(seat), self.stylesheet.seat_colour(seat + 1)) for seat in range(game.players)
        ]
        self.dials = {
            each.name: self._dial_style(each.name, each.shape, each.columns, each.outcomes) for each in rules.spinners
        }
        self.dials |= {
            each.name: self._dial_style(each.name, "wheel", each.columns, each.pictures) for each in rules.wheels
        }
        # Faces on the board are seen only for a moment, so each gets a colour to be remembered by.
        laid = (rules.words[face.word] for store in game.layout.cards.values() if store.on for face in store.kind.faces)
        self._tints = {
            face: blend_colours(categorical_colour(n), PAPER, 0.45)
            for n, face in enumerate(laid)
            if face.casefold() != "plain"
        }

    def _piece_style(self, kind: str, form: int, identity: PieceIdentity) -> PieceStyle:
        labels, looks = spoken(self.game.labels), self.stylesheet
        seat = 0 if identity.owner is None else identity.owner + 1
        token = VisiblePiece(seat, kind, "" if identity.name is None else self.game.rules.words[identity.name])
        colour = looks.seats[seat - 1] if seat and looks.seats else ""
        symbol = next(filter(None, (looks.hint("symbol", name) for name in (token.name, kind, colour))), "")
        text = GLYPHS.get(symbol, symbol) or piece_initials(looks, token) or kind[0]
        name = (f"{labels.player(seat - 1)}'s " if seat else "") + labels.piece_noun(kind, identity)
        copy = "" if identity.copy is None else str(identity.copy + 1)
        picture, note = looks.piece_picture(kind, token.name, seat), owner_initials(looks, token) + copy
        sign = badge(text + copy, piece_colour(looks, token), picture, note if picture else "")
        return PieceStyle(f"piece:{kind}/{seat}/{token.name}/{copy}", name, sign, form, kind in looks.block_kinds)

    def _colour(self, words: Sequence[str]) -> str | None:
        """The colour that some words name, or else a paler one of the piece that they name."""
        named = (
            self.stylesheet.colour(word) for word in sorted(words, key=lambda word: not self.stylesheet.is_colour(word))
        )
        pieces = (
            tint(chip.badge.colour)
            for chips in self.chips.values()
            for identity, chip in chips.items()
            if identity.name is not None and identity.owner is None and self.game.rules.words[identity.name] in words
        )
        return next(filter(None, named), None) or next(pieces, None)

    def _dial_style(
        self, name: str, shape: str, columns: Sequence[ir.Type], outcomes: Sequence[ir.Outcome]
    ) -> DialStyle:
        sides = []
        for place, outcome in enumerate(outcomes):
            values = zip(columns, outcome.values, strict=True)
            colour = self._colour([self.game.rules.words[value] for type, value in values if type != ir.NUMBER])
            plain = PAPER if shape == "die" else tint(categorical_colour(place))
            text = self.stylesheet.outcome_label(name, columns, outcome)
            sides.append(badge(text, colour or plain, self.stylesheet.outcome_picture(name, columns, outcome)))
        weights = tuple(outcome.weight for outcome in outcomes)
        return DialStyle(self.stylesheet.label(name), shape, tuple(sides), weights, self.stylesheet.picture(name))

    def face(self, face: str, kind: str = "", facing: int = 0) -> Badge:
        looks = self.stylesheet
        if (sides := looks.sides_of_tile(kind, face, facing)) is not None:
            sign, wall = without_underscores(looks.tile_sign(kind, face)), looks.colour(kind) or TILE_WALL
            return replace(badge(sign, wall, looks.face_picture(face, kind)), sides=sides)
        shown = self.stylesheet.card_values.get((kind, face), ())
        values = tuple(each.text for each in shown if each.sort != "prose")
        prose = " ".join(each.text for each in shown if each.sort == "prose")
        return (
            replace(self._bare_face(face, kind), values=values, prose=prose) if shown else self._bare_face(face, kind)
        )

    def _bare_face(self, face: str, kind: str) -> Badge:
        looks = self.stylesheet
        text, picture = without_underscores(looks.face_label(face, kind)), looks.face_picture(face, kind)
        if cells := looks.shapes.get(face):
            return replace(badge(text, shape_colour(looks, face)), cells=cells)
        colour = self._colour([face, *looks.face_words(face)])
        if not picture:
            return badge(text, colour or self._tints.get(face, PAPER))
        return badge(text, blend_colours(colour or PAPER, PAPER, 0.55), picture, looks.face_note(face, kind))

    def space_badge(self, space: int) -> Badge:
        """A space in small: its colour, its picture, and the number that is written on it."""
        style = self.stylesheet.of_space(space)
        colour = style.fills[0] if len(style.fills) == 1 else PAPER
        return badge("", colour, next(filter(None, style.pictures), ""), self._space_numbers[space].text)

    @cached_property
    def _space_numbers(self) -> list[SpaceNumber]:
        return space_numbers(self.stylesheet)

    def face_of(self, kind: str, card: CardCode) -> str | None:
        faces = self.game.layout.cards[kind].kind.faces
        return None if card.face is None else self.game.rules.words[faces[card.face].word]

    def key_of(self, kind: str, card: CardCode) -> str:
        """The key of a card; one on the board goes by its space."""
        layout = self.game.layout
        if card.place < layout.spare:
            return space_key(card.place)
        at, which = (
            layout.pile_at(card.place),
            self.face_of(kind, card) if layout.is_unordered(card.place) else card.height,
        )
        return card_key(kind, at and at.pile.name, None if at is None or at.owner is None else at.owner + 1, which)

    def piece(self, kind: str, code: int) -> tuple[PieceStyle, int | None]:
        """The piece that a code stands for, and its space if it is on one."""
        identity, place = self.game.layout.decode_piece(kind, code)
        return self.chips[kind][identity], self.space(place)

    def space(self, place: int) -> int | None:
        return place if place < self.game.layout.spare else None
