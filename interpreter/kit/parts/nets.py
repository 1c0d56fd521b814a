"""Unfolds a Platonic solid along a breadth-first spanning tree of its faces. No such unfolding overlaps itself."""

import cmath
import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

Vector = tuple[float, ...]
Edge = tuple[complex, complex]

_PHI = (1 + math.sqrt(5)) / 2


class Net(NamedTuple):
    """In the complex plane, with edges of length 1. Faces run anticlockwise, as do the edges that bear `tabs`."""

    faces: list[list[complex]]
    folds: list[Edge]
    tabs: list[Edge]
    cuts: list[Edge]


def _cyclic(*lengths: float) -> list[Vector]:
    """The points with these coordinates, in every cyclic order and with every sign."""
    signed = product(*({each, -each} for each in lengths))
    return sorted({point[turn:] + point[:turn] for point in signed for turn in range(3)})


_CUBE, _OCTAHEDRON = _cyclic(1, 1, 1), _cyclic(1, 0, 0)
_ICOSAHEDRON, _DODECAHEDRON = _cyclic(0, 1, _PHI), _CUBE + _cyclic(0, _PHI, 1 / _PHI)
# By the number of faces: the corners, and those of the dual solid, which point at the faces.
SOLIDS = {
    6: (_CUBE, _OCTAHEDRON),
    8: (_OCTAHEDRON, _CUBE),
    12: (_DODECAHEDRON, _ICOSAHEDRON),
    20: (_ICOSAHEDRON, _DODECAHEDRON),
}


def unfold(sides: int) -> Net:
    corners, normals = SOLIDS[sides]
    faces = [_face(corners, normal) for normal in normals]
    face_along = {edge: index for index, face in enumerate(faces) for edge in _edges(face)}
    laid, order = {0: _lay(faces[0], faces[0][0], 0, 1)}, [0]
    net, hinges = Net([], [], [], []), set()
    for index in order:
        for a, b in _edges(faces[index]):
            other, edge = face_along[b, a], (laid[index][a], laid[index][b])
            if other not in laid:
                laid[other] = _lay(faces[other], b, edge[1], edge[0])
                order.append(other)
                hinges.add((b, a))
                net.folds.append(edge)
            elif (a, b) not in hinges:
                (net.tabs if index < other else net.cuts).append(edge)
    net.faces.extend(list(laid[index].values()) for index in range(sides))
    return net


def _dot(one: Vector, other: Vector) -> float:
    return sum(a * b for a, b in zip(one, other, strict=True))


def _face(corners: list[Vector], normal: Vector) -> list[int]:
    """The corners that lie furthest along a normal, in order round it."""
    furthest = max(_dot(corner, normal) for corner in corners)
    own = [index for index, corner in enumerate(corners) if _dot(corner, normal) > furthest - 1e-6]
    first = corners[own[0]]
    up = tuple(normal[(n + 1) % 3] * first[(n + 2) % 3] - normal[(n + 2) % 3] * first[(n + 1) % 3] for n in range(3))
    right = tuple(a - b * furthest / _dot(normal, normal) for a, b in zip(first, normal, strict=True))
    return sorted(own, key=lambda index: math.atan2(_dot(corners[index], up), _dot(corners[index], right)))


def _edges(face: list[int]) -> Iterator[tuple[int, int]]:
    return zip(face, face[1:] + face[:1], strict=True)


def _lay(face: list[int], a: int, start: complex, end: complex) -> dict[int, complex]:
    """Where a face's corners lie, given where the edge that leaves corner `a` does."""
    first, step, laid = face.index(a), end - start, {}
    for corner in face[first:] + face[:first]:
        laid[corner], start = start, start + step
        step *= cmath.rect(1, math.tau / len(face))
    return laid
