"""Embeds the image files that drawing hints name.

Every image is decoded and written again as a small PNG. So no output ever holds an author's SVG, and with it no script
and no link; nor does it hold a photograph's metadata.
"""

import base64
import io
import os
import subprocess
import sys
import warnings
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

from PIL import Image, ImageOps

from . import limits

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


class ImageError(Exception):
    """Why an image cannot be used, as the end of a sentence about it, and what to do."""

    def __init__(self, problem: str, hint: str) -> None:
        super().__init__(problem, hint)
        self.problem, self.hint = problem, hint


def read_image(name: str, rule_file: str) -> str:
    """The image that a rule file names, as a PNG in base64. Raises ImageError."""
    path = _locate(name, rule_file)
    try:
        with open(path, "rb") as stream:
            data = stream.read(limits.IMAGE_BYTES + 1)
    except OSError as fault:
        raise ImageError(f"cannot be read: {fault.strerror}", "check who may read it") from None
    if len(data) > limits.IMAGE_BYTES:
        raise ImageError(f"is larger than the limit of {limits.IMAGE_BYTES // 10**6} MB", "save a smaller copy")
    return _to_small_png(_rasterise_svg(data) if name.casefold().endswith(".svg") else data)


def restore_image(stored: str | None) -> str:
    """An image from a saved game or a pickle, which is trusted no more than a file. Raises ImageError."""
    if stored is None:
        raise ImageError("was not saved with this game", "start a new game from the rule file")
    try:
        return _to_small_png(base64.b64decode(stored, validate=True))
    except ValueError:
        raise ImageError("is damaged", "start a new game from the rule file") from None


def _locate(name: str, rule_file: str) -> Path:
    """The real path of an image, if that lies in the rule file's folder or below it."""
    outside = ImageError("is not in the folder of this rule file", 'copy it there, and name it as "art/apple.png"')
    if not os.path.isfile(rule_file):
        raise ImageError("has no folder to be found in", "save these rules as a file, with the image beside it")
    if "://" in name or PureWindowsPath(name).anchor or "\0" in name:
        raise outside
    folder = Path(os.path.realpath(os.path.dirname(rule_file) or "."))
    path = Path(os.path.realpath(folder / name.replace("\\", "/")))
    if not path.is_relative_to(folder):
        raise outside
    if not os.path.isfile(path):
        raise ImageError("is missing", "check its name: the path starts from the folder of this rule file")
    return path


@lru_cache(maxsize=limits.IMAGES)
def _to_small_png(data: bytes) -> str:
    too_many_pixels = ImageError(f"has more than {limits.IMAGE_PIXELS // 10**6} million pixels", "save a smaller copy")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_RASTER_FORMATS) as opened:
            if opened.width * opened.height > limits.IMAGE_PIXELS:
                raise too_many_pixels
            opened.draft(None, (limits.IMAGE_SIDE, limits.IMAGE_SIDE))
            image = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_many_pixels from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise ImageError("is broken, or is not an image", _FORMATS_HINT) from None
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
        raise ImageError("takes too long to draw", "simplify it, or save it as a PNG") from None
    if done.returncode:
        raise ImageError("is an SVG that cannot be drawn", "save it as a PNG")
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
        raise ImageError("is broken, or is not an image", _FORMATS_HINT) from None
