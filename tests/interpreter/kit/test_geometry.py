"""The seams of a board, and the nets of dice."""

import random
from itertools import combinations, pairwise

import numpy as np
import pytest
from matplotlib.path import Path

from rulesrun.interpreter.diagrams.layout.board_layout import PlacedSpace
from rulesrun.interpreter.kit.parts.dice import tab_outlines
from rulesrun.interpreter.kit.parts.nets import unfold
from rulesrun.interpreter.kit.sheets.seams import OVERLAP, choose_cuts, tile_board


@pytest.mark.parametrize("seed", range(10))
def test_the_cuts_cost_no_more_than_any_that_a_search_finds(seed):
    luck = random.Random(seed)
    spaces = [(low, low + 25) for low in (luck.uniform(0, 375) for _ in range(25))]

    def cost(cuts):
        if cuts[-1] - cuts[-2] > 190 or any(b - a + OVERLAP > 190 + 1e-6 for a, b in pairwise(cuts[:-1])):
            return float("inf")
        return 4 * (len(cuts) - 1) + sum(low < cut < high for cut in cuts for low, high in spaces)

    least = min(cost([0, *cuts, 400]) for cuts in combinations(range(30, 362, 2), 2))
    assert cost(choose_cuts(400, spaces, 190, 4)[0]) <= least


def test_panels_cover_a_grid_once_and_part_between_its_spaces():
    spots = [PlacedSpace(19.5 + 25 * x, 19.5 + 25 * y, 12.5, "square") for x in range(19) for y in range(13)]
    panels = tile_board(489, 339, spots, (194, 259)).panels
    assert sum(panel.width * panel.height for panel in panels) == pytest.approx(489 * 339)
    for spot in spots:
        holding = [p for p in panels if p.left - 0.1 <= spot.x - 12.5 and spot.x + 12.5 <= p.left + p.width + 0.1]
        assert sum(p.top - 0.1 <= spot.y - 12.5 and spot.y + 12.5 <= p.top + p.height + 0.1 for p in holding) == 1


@pytest.mark.parametrize(("sides", "corners", "edges"), [(6, 4, 12), (8, 3, 12), (12, 5, 30), (20, 3, 30)])
def test_a_net_has_a_tab_for_each_open_edge_and_nothing_overlaps(sides, corners, edges):
    net = unfold(sides)
    assert [len(face) for face in net.faces] == [corners] * sides
    assert (len(net.folds), len(net.tabs), len(net.cuts)) == (sides - 1, edges - sides + 1, edges - sides + 1)
    points = np.random.default_rng(1).uniform(-6, 6, (60_000, 2))
    outlines = [Path([(each.real, each.imag) for each in outline]) for outline in (*net.faces, *tab_outlines(net))]
    assert sum(outline.contains_points(points).astype(int) for outline in outlines).max() == 1
