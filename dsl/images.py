"""Embeds the image files that drawing hints name.

Every image is decoded and written again as a small PNG. So no output ever holds an author's SVG, and with it no script
and no link; nor does it hold a photograph's metadata.
"""

import base64
import io
import subprocess
import sys
import warnings
from functools import lru_cache
from xml.etree import ElementTree

from PIL import Image, ImageOps

from . import limits
from .named_files import NamedFileError, read_named_file

_RASTER_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_FORMATS_HINT = "use a PNG, JPEG, GIF, WebP or SVG file, or an emoji"
_SVG_SECONDS = 20
_INLINE_RASTERS = tuple(f"data:image/{name.lower()};base64," for name in _RASTER_FORMATS)

# In a process of its own, which can be stopped: a few lines of SVG can ask for any amount of work.
_RASTERISE_SCRIPT = """
import sys, resvg_py
side, svg = int(sys.argv[1]), sys.stdin.buffer.read().decode()
png = resvg_py.svg_to_bytes(svg, width=side, height=side, dpi=96, skip_system_fonts="text" not in svg)
sys.stdout.buffer.write(png)
"""


def read_image(name: str, rule_file: str) -> str:
    """The image that a rule file names, as a PNG in base64. Raises NamedFileError."""
    data = read_named_file(name, rule_file, limits.IMAGE_BYTES, "art/apple.png")
    return _to_small_png(_rasterise_svg(data) if name.casefold().endswith(".svg") else data)


def restore_image(stored: str | None) -> str:
    """An image from a saved game or a pickle, which is trusted no more than a file. Raises NamedFileError."""
    if stored is None:
        raise NamedFileError("was not saved with this game", "start a new game from the rule file")
    try:
        return _to_small_png(base64.b64decode(stored, validate=True))
    except ValueError:
        raise NamedFileError("is damaged", "start a new game from the rule file") from None


@lru_cache(maxsize=limits.IMAGES)
def _to_small_png(data: bytes) -> str:
    too_many_pixels = NamedFileError(
        f"has more than {limits.IMAGE_PIXELS // 10**6} million pixels", "save a smaller copy"
    )
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_RASTER_FORMATS) as opened:
            if opened.width * opened.height > limits.IMAGE_PIXELS:
                raise too_many_pixels
            opened.draft(None, (limits.IMAGE_SIDE, limits.IMAGE_SIDE))
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_many_pixels from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise NamedFileError("is broken, or is not an image", _FORMATS_HINT) from None
    image.thumbnail((limits.IMAGE_SIDE, limits.IMAGE_SIDE))
    image.info.clear()
    image.save(png := io.BytesIO(), "PNG")
    return base64.b64encode(png.getvalue()).decode()


@lru_cache(maxsize=limits.IMAGES)
def _rasterise_svg(data: bytes) -> bytes:
    command = [sys.executable, "-P", "-c", _RASTERISE_SCRIPT, str(limits.IMAGE_SIDE)]
    try:
        done = subprocess.run(command, input=_without_links(data), capture_output=True, timeout=_SVG_SECONDS)
    except subprocess.TimeoutExpired:
        raise NamedFileError("takes too long to draw", "simplify it, or save it as a PNG") from None
    if done.returncode:
        raise NamedFileError("is an SVG that cannot be drawn", "save it as a PNG")
    return done.stdout


def _without_links(svg: bytes) -> bytes:
    """The SVG without references to other files. The renderer runs no script and has no network, but reads files."""
    try:
        root = ElementTree.fromstring(svg)
        for element in root.iter():
            is_image = element.tag.rpartition("}")[2] in ("image", "feImage")
            for key, value in list(element.attrib.items()):
                if key.endswith("href") and not value.startswith(_INLINE_RASTERS if is_image else "#"):
                    del element.attrib[key]
        return ElementTree.tostring(root, encoding="unicode").encode()
    except (ElementTree.ParseError, RecursionError, ValueError, LookupError):
        raise NamedFileError("is broken, or is not an image", _FORMATS_HINT) from None
