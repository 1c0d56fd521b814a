"""Graph layout by stress majorisation (Gansner, Koren and North, 2004), for boards that are not a track.

It takes a connected graph, and places the spaces so that distances on the page approximate shortest-path distances. It
uses no random numbers, so the layout is deterministic.
"""

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import shortest_path

from .links import Pair
from .placement import Placement

_LINK_LENGTH = 1.6
_DENSE_STRETCH = 1.4  # Where each space has three links or more, on average, they need room to be told apart.
_WORK_LIMIT = 30_000_000  # Pairs of spaces times iterations, which bounds the time on a large board.


def lay_out_graph(spaces: list[int], pairs: list[Pair]) -> Placement:
    """Place the spaces of one connected graph."""
    count = len(spaces)
    index = {space: place for place, space in enumerate(spaces)}
    starts, ends = np.array([(index[a], index[b]) for a, b in pairs]).T
    apart = _LINK_LENGTH * shortest_path(
        coo_matrix((np.ones(len(pairs)), (starts, ends)), (count, count)).tocsr(), directed=False
    )

    # The starting layout is pivot multidimensional scaling, with about 40 pivots. Points are complex numbers.
    squares = apart[:, :: max(1, count // 40)] ** 2
    centred = squares - squares.mean(0) - squares.mean(1)[:, None] + squares.mean()
    axes = np.linalg.svd(centred, full_matrices=False)[0]
    # Spaces with the same neighbours would start on one spot and never part.
    points = axes[:, 0] + 1j * axes[:, 1] + 0.01 / count**0.5 * np.exp(2.4j * np.arange(count))
    points *= _LINK_LENGTH / np.abs(points[starts] - points[ends]).mean()

    weights = 1 / np.where(apart > 0, apart, np.inf) ** 2
    for _ in range(min(300, _WORK_LIMIT // count**2)):
        offsets = points[:, None] - points
        wanted = points + apart * offsets / np.maximum(np.abs(offsets), 1e-9)
        points = 0.2 * points + 0.8 * (weights * wanted).sum(1) / weights.sum(1)

    # Rotate so that most links are horizontal or vertical, and scale up if spaces are too close.
    points *= np.exp(-0.25j * np.angle(((points[starts] - points[ends]) ** 4).sum()))
    if np.ptp(points.imag) > np.ptp(points.real):
        points *= 1j
    nearest = (np.abs(points[:, None] - points) + 1e9 * np.eye(count)).min()
    points *= np.clip(1.2 / max(nearest, 1e-9), 1, 1.8)
    points *= _DENSE_STRETCH if 2 * len(pairs) >= 3 * count else 1
    return Placement({space: (float(at.real), float(at.imag)) for space, at in zip(spaces, points, strict=True)})
