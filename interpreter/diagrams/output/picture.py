"""`Picture`: a finished canvas, and its export as SVG, PNG, PDF or DOT."""

import html
import math
import os
import re
import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rulesrun.dsl.file_writing import write_atomically

from .canvas import Canvas, Illustration
from .dot import BOLD_FONT, FONT, to_dot
from .illustrations import illustration_id, insert_into_svg, rasterise
from .render import render
from .text_metrics import printable

FORMATS = ("svg", "png", "pdf", "dot")

_DPI = 144
_MAX_PIXELS = 24_000_000
_MAX_SIDE = 30_000  # In pixels; Cairo stops a little above it.
_PDF_SIZE = "size=7.7,10.4"  # Inches that both A4 and Letter can print.


@dataclass(frozen=True)
class DrawnSpace:
    """A space's name in the rules, its id in the SVG, and its centre and radius in the SVG's viewBox."""

    name: str
    id: str
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class Picture:
    """`spaces` is in the order of the board's spaces, and empty if no board is shown."""

    title: str
    _canvas: Canvas = field(repr=False)
    spaces: tuple[DrawnSpace, ...] = field(default=(), repr=False)
    _is_whole_page: bool = field(default=False, repr=False)

    @cached_property
    def dot(self) -> str:
        """The Graphviz source, with every position pinned."""
        return to_dot(self._canvas)

    @cached_property
    def svg(self) -> str:
        """One `svg` element with no prologue, so that it can also stand inside a page of HTML."""
        placed: list[Illustration] = []

        def place_holder(item: Illustration) -> dict[str, str]:
            placed.append(item)
            return {"id": illustration_id(len(placed) - 1), "shape": "box"}

        svg = _clean_svg(render(to_dot(self._canvas, place_holder), "svg").decode(), self.title)
        return insert_into_svg(svg, placed, self._canvas.height)

    def _render_with_pixels(self, format: str, setting: str) -> bytes:
        """Graphviz takes images only from files."""
        with tempfile.TemporaryDirectory() as folder:
            files: dict[bytes, Path] = {}

            def image_node(item: Illustration) -> dict[str, str] | None:
                if (png := rasterise(item)) is None:
                    return None
                if png not in files:
                    files[png] = Path(folder, f"{len(files)}.png")
                    files[png].write_bytes(png)
                return {"image": files[png].as_posix(), "imagescale": "true"}

            return render(to_dot(self._canvas, image_node), format, (setting,))

    def to_bytes(self, format: str) -> bytes:
        """The picture as a file in svg, png, pdf or dot."""
        width, height = self._canvas.width / 72, self._canvas.height / 72
        match format:
            case "svg":
                return self.svg.encode()
            case "dot":
                return self.dot.encode()
            case "pdf":
                return self._render_with_pixels("pdf", "margin=0" if self._is_whole_page else _PDF_SIZE)
            case "png":
                dpi = min(_DPI, math.sqrt(_MAX_PIXELS / width / height), _MAX_SIDE / max(width, height))
                return self._render_with_pixels("png", f"dpi={dpi:.2f}")
            case _:
                raise ValueError(f"a picture can be svg, png, pdf or dot, not {format!r}")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture in the format that the file's name ends with."""
        write_atomically(path, self.to_bytes(format_of(path)))

    def _repr_svg_(self) -> str:
        return self.svg


def format_of(path: str | os.PathLike[str]) -> str:
    ending = Path(path).suffix[1:].lower()
    if ending not in FORMATS:
        raise ValueError(
            f"the name of a picture must end in .svg, .png, .pdf or .dot, and {os.fspath(path)!r} does not"
        )
    return ending


def _clean_svg(svg: str, title: str) -> str:
    """Without Graphviz's own ids and tooltips, which would clash when a page holds several pictures.

    Graphviz escapes the brackets in text, so these patterns meet only its markup.
    """
    svg = re.sub(r"<!--.*?-->\n?|<title>.*?</title>\n?", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    svg = svg.replace("&#45;", "-")
    svg = re.sub(
        r'<g id="a_[^"]*"><a xlink:title="([^"]*)">(.*?)</a>\s*</g>\n', r"<title>\1</title>\2", svg, flags=re.DOTALL
    )
    svg = re.sub(r'<g id="(?:node|edge)\d+" class="\w+">\n(.*?)</g>\n', r"\1", svg, flags=re.DOTALL)
    svg = re.sub(r'<g id="(\w+)-([\d-]+)" class="\w+">', r'<g id="\1-\2" class="\1">', svg)
    svg = re.sub(
        r'(<text [^>]*?)font-family="([^"]*)"', lambda m: m[1] + 'font-weight="bold"' * (m[2] == BOLD_FONT), svg
    )
    svg = re.sub(r'(<\w+ [^>]*)stroke="transparent"', r'\1stroke="none"', svg)
    svg = svg.replace('<g id="graph0" class="graph"', f'<g font-family="{FONT}" stroke-linejoin="round"', 1)
    return svg.replace("<svg ", f'<svg role="img" aria-label="{html.escape(printable(title))}" ', 1)
