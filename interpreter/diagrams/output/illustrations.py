"""Puts emoji and authors' images into the formats that Graphviz writes.

An SVG names an emoji, and leaves it to the viewer's fonts. A PNG or a PDF needs pixels, which come from a font on this
machine. Where no font has the character, the illustration's fallback is drawn, and so never a missing-glyph box.
"""

from __future__ import annotations

import base64
import hashlib
import html
import io
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from .canvas import Illustration
from .palette import INK
from .text_metrics import count_glyphs, printable

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

_EMOJI_FAMILIES = "Apple Color Emoji,Segoe UI Emoji,Noto Color Emoji,sans-serif"
# Fonts of bitmaps load only at the sizes that they hold.
_EMOJI_FONTS = (("Apple Color Emoji.ttc", 160), ("seguiemj.ttf", 128), ("NotoColorEmoji.ttf", 109))
_JOINERS = "\u200d\ufe0e\ufe0f"
_UNASSIGNED = "\U0010fffd"


def illustration_id(number: int) -> str:
    """The id of the node that keeps an illustration's place in the order of painting."""
    return f"illustration-{number}"


def insert_into_svg(svg: str, illustrations: Sequence[Illustration], page_height: float) -> str:
    """The SVG with each place holder replaced. An image is held once, however often it is shown."""
    defined: set[str] = set()

    def element(found: re.Match[str]) -> str:
        item = illustrations[int(found[1])]
        y = item.y - page_height  # Graphviz puts the origin at the bottom.
        if not item.png:
            size = 0.84 * item.size / count_glyphs(item.text)
            place = f'x="{item.x:.2f}" y="{y + 0.35 * size:.2f}" font-size="{size:.2f}" text-anchor="middle"'
            return f'<text {place} font-family="{_EMOJI_FAMILIES}">{html.escape(printable(item.text))}</text>\n'
        name = "image-" + hashlib.sha256(item.png.encode()).hexdigest()[:12]
        box = 'x="-50" y="-50" width="100" height="100"'
        image = f'<defs><image id="{name}" {box} href="{data_uri(item.png)}"/></defs>'
        use = f'<use href="#{name}" transform="translate({item.x:.2f} {y:.2f}) scale({item.size / 100:.4f})"/>\n'
        is_new = name not in defined
        defined.add(name)
        return image * is_new + use

    return re.sub(r'<g id="illustration-(\d+)"[^>]*>.*?</g>\n', element, svg, flags=re.DOTALL)


def data_uri(png: str) -> str:
    return f"data:image/png;base64,{png}"


def rasterise(item: Illustration) -> bytes | None:
    """An illustration as a PNG file, or None if no font here can draw it."""
    return base64.b64decode(item.png) if item.png else _rasterise_text(printable(item.text))


@lru_cache(maxsize=256)
def _rasterise_text(text: str) -> bytes | None:
    from PIL import Image, ImageDraw  # Imported here to save start-up time.

    # Emoji fonts have digits too, but only as the base of keycaps.
    fonts = _fonts()[-1:] if text.isascii() else _fonts()
    font = next((font for font in fonts if _has_glyphs(font, text)), None)
    if font is None:
        return None
    left, top, right, bottom = map(int, font.getbbox(text, mode="RGBA"))
    image = Image.new("RGBA", (max(1, right - left), max(1, bottom - top)), (255, 255, 255, 0))
    ImageDraw.Draw(image).text((-left, -top), text, INK, font, embedded_color=True)
    image.save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def _has_glyphs(font: FreeTypeFont, text: str) -> bool:
    def pixels(letter: str) -> bytes:
        return bytes(font.getmask(letter, "L"))

    missing = pixels(_UNASSIGNED)
    return all(pixels(letter) != missing for letter in text if letter not in _JOINERS and not letter.isspace())


@cache
def _fonts() -> list[FreeTypeFont]:
    return list(_load_fonts())


def _load_fonts() -> Iterator[FreeTypeFont]:
    """The system's emoji font if it has one, and last the font of letters and signs that comes with matplotlib."""
    from PIL import ImageFont

    matplotlib = find_spec("matplotlib")
    letters = Path((matplotlib and matplotlib.origin) or "").parent / "mpl-data/fonts/ttf/DejaVuSans.ttf"
    for name, size in (*_EMOJI_FONTS, (str(letters), 160)):
        try:
            yield ImageFont.truetype(name, size)
        except OSError:
            continue
