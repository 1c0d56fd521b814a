"""What `sweep` finds, which setting it names, and its chart."""

from xml.etree import ElementTree

import pytest

from rulesrun import sweep
from support.coins import RACE, SPIN, race
from support.games import game_of


def test_each_setting_has_its_own_odds_and_changes_are_from_the_games_own():
    result = sweep(race(), {"HITS": [5, "2", 3, 5]})
    assert (result.vary, result.base) == ({"hits": (5, 2, 3)}, "hits=3")
    assert [side.turns.value for side in result.sides] == pytest.approx([2, 5, 10 / 3])
    assert [side.turns.change and side.turns.change.value for side in result.sides] == pytest.approx(
        [-4 / 3, 5 / 3, None]
    )
    assert result.verdict == (
        "Games last from 2.0 turns (hits=5) to 5.0 (hits=2); "
        "the first seat's edge runs from 11 points (hits=2) to 33 (hits=5)."
    )


def test_two_things_vary_over_all_that_they_allow():
    result = sweep(race(1), {"players": None, "other": None})
    assert [side.name for side in result.sides][:3] == [
        "players=1 other=no",
        "players=1 other=yes",
        "players=2 other=no",
    ]
    assert [side.seats[0].win_share.value for side in result.sides[::2]] == pytest.approx([1, 0.3 / 0.51, 0.3 / 0.657])
    assert result.base == "players=2 other=no"
    assert "--vary players=1..3 --vary other=no,yes" in result.method.command


@pytest.mark.parametrize(
    ("target", "in_range", "words"),
    [
        ({"turns": 2.6}, True, "Closest to 2.6 turns is hits=4, with 2.5 turns."),
        ({"turns": 30}, False, "No setting reaches 30 turns; the closest is hits=2, with 5 turns."),
        ({"turns": 2.25}, True, "may be as close."),
        ({"win_share": 0.62}, True, "Closest to a win share of 62% is hits=4, with a win share of 62.5%."),
        (
            {"edge": 0},
            False,
            "No setting reaches an edge of 0 points; the closest is hits=2, with an edge of 11.1 points.",
        ),
    ],
)
def test_a_target_names_the_closest_setting(target, in_range, words):
    result = sweep(race(), {"hits": [2, 4, 5]}, target=target)
    assert result.target.in_range == in_range
    assert result.verdict.split("\n")[0].endswith(words)


def test_settings_that_cannot_be_told_apart_are_all_named():
    target = sweep(game_of(SPIN), {"shift": [0, 7, 14]}, target={"turns": 3}, games=2000, seed=1).target
    assert {target.closest, *target.rivals} == {"shift=0", "shift=7", "shift=14"}


def test_a_target_that_no_setting_has():
    result = sweep(race(1), {"hits": [2, 4]}, target={"edge": 0})
    assert result.target.closest is None and "no seat plays against another" in result.verdict


def test_the_chart_keeps_names_as_text(tmp_path):
    title = "<b> $x^2$ 雪"
    result = sweep(
        game_of(RACE.replace('"Race"', f'"{title}"'), 2), {"other": None, "hits": [2, 4, 5]}, target={"turns": 3}
    )
    result.save(tmp_path / "chart.svg")
    texts = {each.text for each in ElementTree.parse(tmp_path / "chart.svg").iter()}
    assert {title, "hits", "other", "yes", "target", "Turns", "Seat 1 wins (% of games)"} <= texts
    assert result.chart("png").startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="svg, png or pdf"):
        result.save(tmp_path / "chart.txt")
    assert not (tmp_path / "chart.txt").exists()


def test_tables_of_different_sizes_are_never_said_to_have_the_same_chances():
    lottery = game_of(
        """
        game "Lottery"
        players 2 to 3
        turn:
            pick a player at random as lucky
            lucky wins
        """
    )
    verdict = sweep(lottery, {"players": None}).verdict
    assert verdict == "The length is unchanged; the first seat's edge is unchanged."
