"""Pictures of dice, wheels and the turn."""

import math
import re
from itertools import combinations

import pytest

import rulesrun
from rulesrun import draw
from rulesrun.interpreter.diagrams.output.canvas import Primitive
from rulesrun.interpreter.diagrams.paint.turn_chart import paint_turn
from support.games import BUNDLED, game_of
from support.pictures import SVG, Read


def test_a_die_shows_each_share():
    texts = Read(draw(rulesrun.load("ur"), what="wheels").svg).texts
    assert texts[-10:] == [
        "0",
        "1/16 (6.25%)",
        "1",
        "1/4 (25%)",
        "2",
        "3/8 (37.5%)",
        "3",
        "1/4 (25%)",
        "4",
        "1/16 (6.25%)",
    ]


def test_a_spinners_sectors_are_as_wide_as_their_shares_and_lie_under_their_labels():
    game = game_of('game "G"\nplayers 1\nspinner arrow: red, blue x 3\nturn:\n    spin arrow as shade\n    you win\n')
    read = Read(draw(game, what="wheels").svg)
    wedges = {each.get("fill"): read.points(each) for each in read.root.iter(f"{SVG}path")}
    sizes = {fill: [max(v) - min(v) for v in zip(*wedges[fill], strict=True)] for fill in ("#dc4a3d", "#3f7fd0")}
    assert sizes["#dc4a3d"] == pytest.approx([side / 2 for side in sizes["#3f7fd0"]], abs=1)
    (label,) = (read.points(each)[0] for each in read.root.iter(f"{SVG}text") if each.text == "red")
    assert all(min(v) < at < max(v) for at, v in zip(label, zip(*wedges["#dc4a3d"], strict=True), strict=True))


def test_a_wheel_is_its_pictures_in_a_circle():
    read = Read(draw(rulesrun.load("snow_white"), what="wheels").svg)
    assert read.texts[-14::2] == list("🤧😄🤪🤓😳😡😴")
    assert read.texts[-13::2] == ["Sneezy", "Happy", "Dopey", "Doc", "Bashful", "Grumpy", "Sleepy"]
    assert "a spinner: 24 outcomes, each 1/24 (4.17%)" in read.texts
    places = [read.points(each)[0] for each in read.root.iter(f"{SVG}text")][-13::2]
    steps = [math.dist(places[n - 1], places[n]) for n in range(7)]
    assert max(steps) - min(steps) < 2


def test_a_game_with_nothing_to_spin_says_so():
    assert "no dice, spinners or wheels" in Read(draw(rulesrun.load("othello"), what="wheels").svg).words


@pytest.mark.parametrize("path", [path for path in BUNDLED if path.parent.name == "games"], ids=lambda path: path.stem)
def test_the_chart_has_every_rule_and_no_source_and_no_boxes_overlap(path):
    game = rulesrun.load(path)
    words = Read(draw(game, what="turn").svg).words
    for name in re.findall(r"^(?:rule|to) (\w+)", path.read_text(encoding="utf-8"), re.MULTILINE):
        assert name.replace("_", " ").capitalize() in words
    assert not re.search(r"_|[<>]=|\w\.[(\d]|\blet \w+ be\b", words)
    boxes = [item for item in paint_turn(game.rules, 720).items if isinstance(item, Primitive)]
    for a, b in combinations(boxes, 2):
        assert 2 * abs(a.x - b.x) >= a.width + b.width or 2 * abs(a.y - b.y) >= a.height + b.height


def test_a_chart_tells_decisions_chance_tests_and_ends_apart():
    read = Read(draw(rulesrun.load("pig"), what="turn").svg)
    fills, fill = {}, None
    for each in read.root.iter():
        if each.tag == f"{SVG}text":
            fills[each.text] = fill
        elif each.get("fill", "none") != "none":
            fill = each.get("fill")
    keys = {
        "Roll the die": "chance decides",
        "Choose one of these": "a player decides",
        "The number rolled is 1?": "a test or a loop",
    }
    assert all(fills[step] == fills[key] for step, key in (keys | {"You win": "an end"}).items())
    assert len({fills[step] for step in (*keys, "You win", "Add the number rolled to the pot")}) == 5


def test_a_chart_words_a_broken_line_as_one_test():
    game = game_of("""
        game "G"
        players 2
        counter pot = 0
        turn:
            add 1 to pot  # An aside.
            if pot is 1 or
                    pot is 2:
                you win
    """)
    assert {"Add 1 to the pot", "The pot is 1 or 2?"} <= set(Read(draw(game, what="turn").svg).texts)


def test_a_chart_of_changes_outlines_only_new_steps():
    read = Read(
        draw(game_of('variant "V" of "pig"\nextend turn:\n    add 1 to your score\n'), what="turn", changes=True).svg
    )
    parts = list(read.root.iter())
    assert [parts[n + 1].text for n, each in enumerate(parts) if each.get("stroke") == "#e6007e"] == [
        "Add 1 to your score",
        "changed",
    ]
