"""Styled text for pieces, badges and names. A game's words are never read as markup or as escape sequences."""

from rich.style import Style
from rich.text import Text

from rulesrun.interpreter.diagrams.output.palette import text_colour_on
from rulesrun.interpreter.session.component_styles import Badge, PieceStyle

from ..output.messages import sanitize

CARD_BACK = "#6f9a70"
MARKER_STYLE = Style(color="#000000", bgcolor="#6ff2f2", bold=True)


def plain(text: str, style: Style | str = "") -> Text:
    return Text(sanitize(text), style)


def style_on(colour: str) -> Style:
    return Style(color=text_colour_on(colour), bgcolor=colour)


def badge_text(badge: Badge, around: str = "  ") -> Text:
    """A badge between two characters, which set it off where there is no colour."""
    return plain(f"{around[:1]}{badge.text}{around[1:]}", style_on(badge.colour) + Style(bold=True))


def piece_text(chip: PieceStyle, count: int = 1) -> Text:
    text = chip.badge.text + f"×{count}" * (count > 1)
    return badge_text(Badge(text, chip.badge.colour, chip.badge.ink), ("()", "<>", "{}")[chip.form % 3])
