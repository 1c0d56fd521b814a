"""Dice: an ordinary one is taken from any box, and an unusual one is a net to fold, or else a spinner."""

import cmath
import math
from collections.abc import Iterator, Sequence

from rulesrun.dsl import ir

from ...diagrams.output.canvas import Point
from ...diagrams.output.palette import INK
from ..output.figure import Figure, Path, fold_line, rotated
from ..output.svg import SHADE
from .dials import spinner_group
from .nets import SOLIDS, Net, unfold
from .outcomes import OutcomeFace, outcome_faces, paint_outcome
from .part import Part, PartGroup
from .styles import KitStyles

_EDGES = {6: 22, 8: 28, 12: 16, 20: 22}  # In millimetres, by the number of faces.
_FOLDING = "Cut round the outside, fold on the dashed lines, and glue the grey tabs inside."


def is_ordinary(styles: KitStyles, die: ir.Spinner) -> bool:
    faces = outcome_faces(styles, die.name, die.columns, die.outcomes)
    is_plain = not any(face.picture for face in faces) and len({face.weight for face in faces}) == 1
    return die.shape == "die" and is_plain and sorted(face.text for face in faces) == [*"123456"]


def chance_groups(styles: KitStyles) -> Iterator[PartGroup]:
    for die in (each for each in styles.rules.spinners if not is_ordinary(styles, each)):
        faces = outcome_faces(styles, die.name, die.columns, die.outcomes)
        unit = math.gcd(*(face.weight for face in faces))
        total = sum(face.weight for face in faces) // unit
        sides = next((each for each in SOLIDS if each % total == 0), 0)
        if die.shape == "spinner" or not sides:
            yield spinner_group(styles, die)
            continue
        name = styles.vocabulary.apparatus(die.name, "die")
        listed = [face for face in faces for _ in range(face.weight // unit)] * (sides // total)
        part = Part(name, die.copies or 1, _paint_net(styles, listed), meaning=[face.meaning for face in faces])
        yield PartGroup(name, _FOLDING, (part,), declared=die.name)


def tab_outlines(net: Net) -> list[list[complex]]:
    """A tab must fit in the narrowest gap between two faces, which on a dodecahedron is 36°."""
    slant = complex(0.36, -0.24) if len(net.faces) == 12 else complex(0.22, -0.26)
    return [[a, a + (b - a) * slant, b - (b - a) * slant.conjugate(), b] for a, b in net.tabs]


def _paint_net(styles: KitStyles, faces: Sequence[OutcomeFace]) -> Figure:
    net, edge = unfold(len(faces)), _EDGES[len(faces)]
    tabs = tab_outlines(net)
    corners = [corner for outline in (*net.faces, *tabs) for corner in outline]
    left, top = min(each.real for each in corners), min(each.imag for each in corners)

    def point(corner: complex) -> Point:
        return (corner.real - left) * edge, (corner.imag - top) * edge

    figure = Figure(*(max(each) for each in zip(*map(point, corners), strict=True)))
    for tab in tabs:
        figure.add(Path(tuple(map(point, tab)), "", fill=SHADE), Path(tuple(map(point, tab)), INK, 0.3))
    for outline, face in zip(net.faces, faces, strict=True):
        figure.add(Path(tuple(map(point, outline)), "", fill=face.fill))
        middle, foot = sum(outline) / len(outline), (outline[0] + outline[1]) / 2
        picture = paint_outcome(styles, face, (0, 0), 1.9 * abs(foot - middle) * edge)
        figure.add(rotated(picture, point(middle), math.degrees(cmath.phase(foot - middle)) - 90))
    figure.add(*(fold_line(point(a), point(b)) for a, b in (*net.folds, *net.tabs)))
    figure.add(*(Path((point(a), point(b)), INK, 0.3) for a, b in net.cuts))
    return figure
