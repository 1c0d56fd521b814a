"""Where spaces stand."""

import math
import subprocess
import sys
from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.diagrams.layout.board_layout import lay_out_board
from support.games import BUNDLED
from support.pictures import board_game


def places(board, drawing=""):
    rules = board_game(board, drawing).rules
    layout = lay_out_board(rules)
    assert_clear(layout)
    return {space.name: (spot.x, spot.y) for space, spot in zip(rules.board.spaces, layout.spots, strict=True)}


def assert_clear(layout):
    for spot in layout.spots:
        assert spot.radius <= spot.x <= layout.width - spot.radius
        assert spot.radius <= spot.y <= layout.height - spot.radius
    for a, b in combinations(layout.spots, 2):
        assert math.dist((a.x, a.y), (b.x, b.y)) > a.radius + b.radius - 0.001


def offset(at, one, other):
    return pytest.approx((at[other][0] - at[one][0], at[other][1] - at[one][1]), abs=0.001)


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_no_two_spaces_overlap_with_or_without_hints(path):
    rules = RuleFile.open(path).rules()
    for each in (rules, rules.model_copy(update={"drawing": type(rules.drawing)()})):
        layout = lay_out_board(each)
        assert len(layout.spots) == len(rules.board.spaces)
        assert_clear(layout)


def test_a_grid_stands_true():
    at = places("grid 3 by 4")
    assert offset(at, "grid.(1, 1)", "grid.(3, 4)") == (3, 2)


def test_each_row_of_a_hex_grid_lies_half_a_space_to_the_right():
    at = places("hex 3 by 3")
    assert offset(at, "grid.(1, 1)", "grid.(3, 1)") == (1, math.sqrt(3))


@pytest.mark.parametrize("length", [20, 63, 150, 400])
def test_a_long_path_fills_a_page_and_keeps_neighbours_together(length):
    at = list(places(f"path track: 1 to {length}\nroute forward: track").values())
    xs, ys = zip(*at, strict=True)
    assert 0.7 < (max(xs) - min(xs)) / (max(ys) - min(ys)) < 2
    assert max(math.dist(a, b) for a, b in pairwise(at)) < 1.5


@pytest.mark.parametrize("route", ["ring -> ring", "ring -> ring\nroute back: ring.(30 to 1), 1 -> 30"])
def test_a_ring_is_round(route):
    at = places(f"path ring: 1 to 30\nroute forward: {route}").values()
    middle = [sum(each) / 30 for each in zip(*at, strict=True)]
    radii = [math.dist(middle, each) for each in at]
    assert max(radii) - min(radii) < 0.01


def test_the_dead_ends_of_a_ring_point_inward():
    at = places("path ring: 1 to 30\npath home: plain x 3\nroute forward: ring -> ring, ring.8 -> home")
    middle = [sum(each) / 30 for each in zip(*list(at.values())[:30], strict=True)]
    radii = [math.dist(middle, at[name]) for name in ("ring.8", "home.1", "home.2", "home.3")]
    assert radii == sorted(radii, reverse=True)


@pytest.mark.parametrize(("inner", "spokes"), [(12, "1 1, 4 4, 7 7"), (4, "1 2, 4 3, 7 4"), (4, "1 1, 4 4, 7 3")])
def test_rings_with_spokes_lie_one_inside_the_other(inner, spokes):
    spokes = [(f"outer.{a}", f"inner.{b}") for a, b in map(str.split, spokes.split(","))]
    at = places(
        f"path outer: 1 to 12\npath inner: 1 to {inner}\nroute round: outer -> outer, inner -> inner\n"
        f"route inward: {', '.join(map(' -> '.join, spokes))}"
    )
    middle = [sum(each) / len(at) for each in zip(*at.values(), strict=True)]
    radii = {name: math.dist(middle, point) for name, point in at.items()}
    assert len({round(radius, 2) for radius in radii.values()}) == 2
    for a, b in spokes:
        assert math.dist(at[a], at[b]) == pytest.approx(radii[a] - radii[b], abs=0.001)


def test_a_fork_parts_and_rejoins():
    paths = "\n".join(f"path {name}: plain x 2" for name in ("lane", "high", "low", "tail"))
    at = places(f"{paths}\nroute forward: lane -> (high | low) -> tail")
    assert at["lane.2"][1] == at["tail.1"][1] == pytest.approx((at["high.1"][1] + at["low.1"][1]) / 2)
    assert at["lane.2"][0] < at["high.1"][0] == at["low.1"][0] < at["tail.1"][0]


def test_jumps_are_told_from_track():
    board = "path track: 1 to 30\nroute forward: track\nroute ladder: 3 -> 20, 5 -> 6, 9 -> 2\nlink forward: 10 -> 25"
    jumps = {(link.start + 1, link.end + 1) for link in lay_out_board(board_game(board).rules).links if link.is_jump}
    assert jumps == {(3, 20), (5, 6), (9, 2), (10, 25)}


def test_a_width_makes_a_zigzag_and_the_rest_hangs_on():
    at = places("path track: 0 to 100\nroute forward: track", "width track.(1 to 100): 10")
    expected = {10: (9, 0), 11: (9, -1), 20: (0, -1), 100: (0, -9), 0: (-1.3, 0)}
    assert all(offset(at, "track.1", f"track.{number}") == step for number, step in expected.items())


def test_a_width_alone_sets_the_rows():
    at = places("path track: 1 to 40\nroute forward: track", "width: 4")
    assert len({y for _, y in at.values()}) == 10


def test_spaces_crowded_by_a_hint_are_given_room():
    at = places("path track: 1 to 9", "position track: (1, 1), (1, 3)")
    assert offset(at, "track.1", "track.9") == (8, 0)


def test_a_position_is_counted_like_the_grid_beside_it():
    at = places("grid 3 by 3\nspaces store: plain", "position store: (2, 5)")
    assert offset(at, "grid.(1, 1)", "store.1") == (4, 1)


def test_ludo_is_a_cross():
    rules = RuleFile.open("ludo").rules(4)
    spots = [
        spot for space, spot in zip(rules.board.spaces, lay_out_board(rules).spots, strict=True) if "side" in space.name
    ]
    x, y = sum(spot.x for spot in spots) / 40, sum(spot.y for spot in spots) / 40
    assert {round(min(abs(spot.x - x), abs(spot.y - y))) for spot in spots} == {0, 1}


@st.composite
def boards(draw):
    sizes = draw(st.lists(st.integers(1, 12), min_size=1, max_size=5))
    shapes = [draw(st.sampled_from(["path", "path", "spaces"])) for _ in sizes]
    lines = [f"{shape} p{n}: plain x {size}" for n, (shape, size) in enumerate(zip(shapes, sizes, strict=True))]
    spaces = [f"p{n}.{index + 1}" for n, size in enumerate(sizes) for index in range(size)]
    if grid := draw(st.sampled_from(["", "", "grid 2 by 3", "hex 3 by 3"])):
        lines.append(grid)
        spaces += ["grid.(1, 1)", "grid.(2, 3)"]
    stretches = st.sampled_from([f"p{n}" for n, shape in enumerate(shapes) if shape == "path"] * 8 + spaces)
    runs = st.lists(st.lists(stretches, min_size=2, max_size=4).map(" -> ".join), min_size=1, max_size=4)
    lines += [f"route r{n}: {', '.join(draw(runs))}" for n in range(draw(st.integers(0, 2)))]
    points = st.lists(st.tuples(st.integers(-2, 5), st.integers(-2, 5)).map(str), min_size=1, max_size=3)
    hinted = draw(st.lists(st.sampled_from([f"p{n}" for n in range(len(sizes))] + spaces[-1:]), max_size=2))
    return "\n".join(lines), "\n".join(f"position {name}: {', '.join(draw(points))}" for name in hinted)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(boards())
def test_any_board_has_a_place_for_every_space_and_link(board):
    rules = board_game(*board).rules
    layout = lay_out_board(rules)
    assert_clear(layout)
    declared = {pair for route in rules.routes if not route.built_in for way in route.ways[0] for pair in way}
    assert {(link.start, link.end) for link in layout.links if link.routes} == declared


def test_the_layout_needs_no_graphviz():
    code = f"import sys, {lay_out_board.__module__}; print('graphviz' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
