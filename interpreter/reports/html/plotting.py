"""The look that all charts share, and the files that they become."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure as Sheet

from ...diagrams.output import palette
from ...diagrams.output.text import printable, shortened

FORMATS = ("svg", "png", "pdf")
MAIN, BASE = palette.STRONG[0], "#b4b1a8"
_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "text.parse_math": False,  # A name with dollar signs is not a formula.
    "text.color": palette.INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "rulesrun",
    "axes.edgecolor": palette.RULE,
    "axes.labelcolor": palette.FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "grid.color": "#ebe9e2",
    "xtick.color": palette.RULE,
    "ytick.color": palette.RULE,
    "xtick.labelcolor": palette.INK,
    "ytick.labelcolor": palette.INK,
    "legend.frameon": False,
}
_UNDATED: dict[str, dict[str, Any]] = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": {"CreationDate": None},
}


@contextmanager
def sheet(width: float, height: float) -> Iterator[Sheet]:
    """A figure of so many inches, to be drawn and saved inside the `with`, whatever the user's own Matplotlib style."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # In SVG it is the reader's fonts that count.
        yield Sheet((width, height), layout="constrained")


def saved(figure: Sheet, format: str) -> bytes:
    if format not in FORMATS:
        raise ValueError(f"a chart can be svg, png or pdf, not {format!r}")
    stream = io.BytesIO()
    figure.savefig(stream, format=format, dpi=144, metadata=_UNDATED.get(format))
    return stream.getvalue()


def label(text: str, room: float = 110) -> str:
    """A user's words, cut to fit so many points."""
    return shortened(printable(text), 10, room)
