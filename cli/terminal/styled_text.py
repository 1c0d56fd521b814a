"""Styled text for pieces, badges and names. A game's words are never read as markup or as escape sequences."""

import os
import sys
from dataclasses import replace

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from rulesrun.dsl.ir.drawing import IMAGE_PREFIX
from rulesrun.interpreter.diagrams.output.palette import text_colour_on
from rulesrun.interpreter.session.component_styles import CORRIDOR_GLYPHS, Badge, PieceStyle

from ..output.messages import sanitize

CARD_BACK = "#6f9a70"
MARKER_STYLE = Style(color="#000000", bgcolor="#6ff2f2", bold=True)


def plain(text: str, style: Style | str = "") -> Text:
    return Text(sanitize(text), style)


def style_on(colour: str) -> Style:
    return Style(color=text_colour_on(colour), bgcolor=colour)


def emoji_of(picture: str) -> str:
    """A picture if this terminal can show it, and else nothing.

    Terminals disagree on the width of joined emoji, and of those with a variation selector or a skin tone.
    """
    is_able = (getattr(sys.stdout, "encoding", None) or "").lower().startswith("utf") and os.environ.get(
        "TERM"
    ) != "linux"
    has_sure_width = all(cell_len(letter) and not 0x1F3FB <= ord(letter) <= 0x1F3FF for letter in picture)
    return picture if is_able and has_sure_width and not picture.startswith(IMAGE_PREFIX) else ""


def with_emoji(picture: str, text: str) -> str:
    return " ".join(filter(None, (emoji_of(picture), text)))


def badge_text(badge: Badge, around: str = "  ") -> Text:
    """A badge between two characters, which set it off where there is no colour."""
    if badge.sides is not None:
        badge = replace(badge, text=f"{badge.text} {CORRIDOR_GLYPHS[badge.sides]}".strip())
    return plain(
        f"{around[:1]}{with_emoji(badge.picture, badge.text)}{around[1:]}", style_on(badge.colour) + Style(bold=True)
    )


def short_text(badge: Badge) -> str:
    """A badge's emoji in place of its text, if it has one."""
    return emoji + badge.note if (emoji := emoji_of(badge.picture)) else badge.text


def piece_text(chip: PieceStyle, count: int = 1, in_letters: bool = False) -> Text:
    text = (chip.badge.text if in_letters else short_text(chip.badge)) + f"×{count}" * (count > 1)
    return badge_text(Badge(text, chip.badge.colour, chip.badge.ink), ("()", "<>", "{}")[chip.form % 3])
