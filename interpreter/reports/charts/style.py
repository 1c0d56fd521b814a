"""The Matplotlib style that all charts share, and their export as SVG, PNG or PDF."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from ...diagrams.output import palette
from ...diagrams.output.text_metrics import printable, truncate

FORMATS = ("svg", "png", "pdf")
MAIN_COLOUR, BASE_COLOUR = palette.CATEGORICAL[0], "#b4b1a8"
_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "text.parse_math": False,  # A name with dollar signs is not a formula.
    "text.color": palette.INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "rulesrun",
    "axes.edgecolor": palette.BORDER,
    "axes.labelcolor": palette.MUTED_INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "grid.color": "#ebe9e2",
    "xtick.color": palette.BORDER,
    "ytick.color": palette.BORDER,
    "xtick.labelcolor": palette.INK,
    "ytick.labelcolor": palette.INK,
    "legend.frameon": False,
}
_REPRODUCIBLE_METADATA: dict[str, dict[str, Any]] = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": {"CreationDate": None},
}


@contextmanager
def new_figure(width: float, height: float) -> Iterator[Figure]:
    """A figure of so many inches, to be drawn and saved inside the `with`, whatever the user's own Matplotlib style."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # In SVG it is the reader's fonts that count.
        yield Figure((width, height), layout="constrained")


def export_figure(figure: Figure, format: str) -> bytes:
    if format not in FORMATS:
        raise ValueError(f"a chart can be svg, png or pdf, not {format!r}")
    stream = io.BytesIO()
    figure.savefig(stream, format=format, dpi=144, metadata=_REPRODUCIBLE_METADATA.get(format))
    return stream.getvalue()


def fit_label(text: str, max_width: float = 110) -> str:
    """A user's text, made printable and truncated to a width in points."""
    return truncate(printable(text), 10, max_width)
