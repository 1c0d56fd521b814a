"""Has Typst turn SVG pages into a PDF or into PNGs. They reach it as data, so no text in them can be run."""

import json
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ...diagrams.output.text_metrics import printable
from .fonts import FontChoice

_PIXELS_PER_INCH = 300
_LONGEST_SIDE = 4096  # In pixels. Virtual tabletops take textures up to this size.
_DOCUMENT = b"""
#set document(title: sys.inputs.title, date: none)
#for each in json(bytes(sys.inputs.pages)) {
  let (width, height) = (each.width * 1mm, each.height * 1mm)
  let picture = image(bytes(each.svg), format: "svg", width: width, height: height)
  page(width: width, height: height, margin: 0pt, fill: none, place(picture))
}
"""


class SvgPage(NamedTuple):
    """With its size in millimetres."""

    svg: str
    width: float
    height: float


def to_pdf(pages: Sequence[SvgPage], title: str, fonts: FontChoice) -> bytes:
    return _compile(pages, title, fonts, "pdf")[0]


def to_pngs(pages: Sequence[SvgPage], fonts: FontChoice) -> list[bytes]:
    scales = (min(1, _LONGEST_SIDE / _PIXELS_PER_INCH * 25.4 / max(page.width, page.height)) for page in pages)
    fitted = [SvgPage(x.svg, x.width * scale, x.height * scale) for x, scale in zip(pages, scales, strict=True)]
    return _compile(fitted, "", fonts, "png")


def _compile(pages: Sequence[SvgPage], title: str, fonts: FontChoice, form: Literal["pdf", "png"]) -> list[bytes]:
    import typst

    # One character that no font has would keep the rest of its line from falling back on other fonts.
    boxes = dict.fromkeys(map(ord, fonts.missing), "□")
    data = [page._replace(svg=page.svg.translate(boxes) if boxes else page.svg)._asdict() for page in pages]
    inputs = {"title": printable(title), "pages": json.dumps(data)}
    with tempfile.TemporaryDirectory() as folder:  # Typst takes fonts only by the folder.
        for number, font in enumerate(fonts.files):
            shutil.copyfile(font, Path(folder, f"{number}{font.suffix}"))
        compiler = typst.Compiler(root=folder, font_paths=typst.Fonts(False, False, [folder]), sys_inputs=inputs)
        made = compiler.compile(_DOCUMENT, format=form, ppi=_PIXELS_PER_INCH, pdf_tags=False)
    return [made] if isinstance(made, bytes) else made or []
