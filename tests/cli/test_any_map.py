"""Generated boards, well-connected maps above all, go through `draw`, `play` and `report`."""

import math
import random
from itertools import combinations

import pytest
from click.testing import CliRunner

from rulesrun.cli.commands import play, report
from rulesrun.cli.web.game_description import GameDescription
from rulesrun.interpreter.diagrams.drawing import draw
from support.games import game_of
from support.pictures import Read
from support.tables import table_at

GAME = """\
game "A map"
players 2
limit 30 turns
pieces pawn per player
board:
    {area} town: 1 to {count}
    route road: {roads}
setup:
    move every pawn to town.1
turn:
    choose a space from your pawn going either road or against road by 1
    move your pawn to the space
rule home when a pawn lands on town.{count}:
    you win
"""


def generate_map(seed):
    """A game's text and its roads. The map may be complete, sparse or in several parts, with roads both ways."""
    luck = random.Random(seed)
    count = luck.choice([2, 3, 4, 5, 6, 8, 12, 20])
    density, both_ways = luck.choice([1, 0.7, 3 / count, 3 / count, 1.5 / count]), luck.choice([0, 0.3, 1])
    roads = {(1, 2), *(pair for pair in combinations(range(1, count + 1), 2) if luck.random() < density)}
    roads |= {(b, a) for a, b in sorted(roads) if luck.random() < both_ways}
    written = ", ".join(f"{a} -> {b}" for a, b in sorted(roads))
    return GAME.format(area=luck.choice(["spaces", "spaces", "path"]), count=count, roads=written), roads


@pytest.mark.parametrize("seed", [*range(25), *(pytest.param(n, marks=pytest.mark.slow) for n in range(25, 300))])
def test_a_map_is_drawn_with_every_road_and_no_town_on_another(seed):
    text, roads = generate_map(seed)
    picture = draw(game_of(text))
    read = Read(picture.svg)
    assert {(a - 1, b - 1) for a, b in roads} <= read.links().keys()
    for space in picture.spaces:
        assert space.radius <= space.x <= read.width - space.radius
        assert space.radius <= space.y <= read.height - space.radius
    for a, b in combinations(picture.spaces, 2):
        assert math.dist((a.x, a.y), (b.x, b.y)) >= a.radius + b.radius - 0.1


@pytest.mark.parametrize("seed", [*range(8), *(pytest.param(n, marks=pytest.mark.slow) for n in range(8, 60))])
def test_a_map_is_played_at_both_tables(seed, tmp_path):
    text, _ = generate_map(seed)
    (file := tmp_path / "map.rules").write_text(text)
    arguments = [str(file), "--bots", "human,random", "--seed", "1", "--save", str(tmp_path / "game.json")]
    result = CliRunner().invoke(play.command, arguments, input="1\n2\n1\nquit\n", catch_exceptions=False)
    assert result.exit_code == 0 and "A map" in result.output
    game = game_of(text)
    assert len(GameDescription(table_at(game)).contents["board"]["spaces"]) == len(game.spaces)


@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 14))])
def test_a_map_is_reported_on(seed, tmp_path):
    (file := tmp_path / "map.rules").write_text(generate_map(seed)[0])
    arguments = [str(file), "--games", "100", "-o", str(tmp_path / "map.html")]
    result = CliRunner().invoke(report.command, arguments, catch_exceptions=False)
    assert result.exit_code == 0 and 'space-1"' in (tmp_path / "map.html").read_text()
