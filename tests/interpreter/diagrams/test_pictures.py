"""Authors' pictures, puzzles and highlights, in diagrams and in a table's scene."""

import io
from xml.etree import ElementTree

import pytest
from PIL import Image

import rulesrun
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.diagrams.drawing import draw
from rulesrun.interpreter.diagrams.layout.board_layout import lay_out_board
from rulesrun.interpreter.diagrams.output import illustrations, render
from rulesrun.interpreter.diagrams.paint.link_routing import LinkRouter
from rulesrun.interpreter.diagrams.paint.puzzles import cut_puzzle
from rulesrun.interpreter.diagrams.paint.styles import Stylesheet
from rulesrun.interpreter.runtime.game import Game
from rulesrun.interpreter.session.component_styles import ComponentStyles
from rulesrun.interpreter.session.questions import build_question
from rulesrun.interpreter.session.scene import build_scene
from support.games import game_of
from support.pictures import SVG, Read, board_game
from support.tables import advance, table_at

LANE = "marks: apple\npath lane: plain apple apple"
LIME = (0, 255, 0)
SECRETS = """
game "Secrets"
players 2
cards tile: gold, lead
counter goal per player = 2, seen by its owner
counter fuse = 3, seen by nobody
board:
    path lane: 1 to 3
setup:
    shuffle every tile
    deal every tile among every space where its number < 3
turn:
    choose a space
drawing:
    highlight {}: "Here"
"""


def variant_of(name, text):
    return Game(RuleFile.from_text(f'variant "V" of "{name}"\n{text}'))


def scene_of(state, seat):
    return build_scene(ComponentStyles(state.game), state, state.view(seat))


@pytest.fixture
def lime_game(tmp_path):
    Image.new("RGB", (20, 20), LIME).save(tmp_path / "lime.png")
    text = board_game(LANE, 'picture apple: "lime.png"').source.text
    (tmp_path / "g.rules").write_text(text)
    return rulesrun.load(tmp_path / "g.rules")


def test_an_image_is_held_once_in_an_svg_and_needs_no_file_in_dot(lime_game):
    picture = draw(lime_game)
    root = ElementTree.fromstring(picture.svg)
    (image,) = root.iter(f"{SVG}image")
    assert image.get("href").startswith("data:image/png;base64,")
    assert len(list(root.iter(f"{SVG}use"))) == 3  # Two spaces, and the legend.
    assert "image" not in picture.dot and "shape=star" in picture.dot


@pytest.mark.parametrize("has_dot", [True, False])
def test_an_image_is_in_the_png_and_the_pdf(lime_game, has_dot, monkeypatch):
    if not has_dot:
        monkeypatch.setattr(render.shutil, "which", lambda name: None)
    picture = draw(lime_game)
    png = Image.open(io.BytesIO(picture.to_bytes("png"))).convert("RGB")
    scale, space = png.width / Read(picture.svg).width, picture.spaces[1]
    assert png.getpixel((round(space.x * scale), round(space.y * scale))) == LIME
    assert b"/Subtype /Image" in picture.to_bytes("pdf")


def test_a_character_that_no_font_has_gives_way_to_the_symbol():
    def png(picture):
        return draw(board_game(LANE, f'picture apple: "{picture}"')).to_bytes("png")

    assert png("\U0010ff00") == png("\U0010ff01") != png("♞")
    assert illustrations._rasterise_text("\U0010ff00") is None


def test_a_picture_is_text_and_cannot_reverse_its_neighbours():
    svg = draw(board_game(LANE, 'picture apple: "<b>"\nlabel apple: "a\u202eb\u2067c"')).svg
    assert "<b>" in Read(svg).texts and "a�b�c" in Read(svg).texts


def test_many_marks_have_distinct_symbols():
    names = [*(f"a{n}" for n in range(1, 14)), "marylebone", "marlborough", "mayfair", "park_lane", "parking"]
    styles = Stylesheet(board_game(f"marks: {', '.join(names)}\npath ring: {' '.join(names)}").rules)
    assert len({styles.of_marks([name]).symbols for name in names}) == len(names)


@pytest.mark.parametrize(
    ("counter", "written"), [("ko per space = no", []), ("ko per space = 0", []), ("ko per space = 4", ["4"])]
)
def test_a_counter_that_says_nothing_is_not_drawn(counter, written):
    game = board_game("grid 1 by 2", more=f"counter {counter}\nturn:\n    choose a space\n")
    picture = draw(game)
    assert Read(picture.svg).written_on(picture.spaces[0]) == written
    assert scene_of(game.start(), 1).counts.get(0, []) == written


def test_an_unspoken_counter_is_not_drawn():
    game = board_game("grid 1 by 2", more="counter ko per space = 4, unspoken\nturn:\n    choose a space\n")
    assert "4" not in Read(draw(game).svg).texts


def test_a_long_new_fork_is_a_road_that_crosses_no_space():
    fork = "change board:\n    path passage: red blue yellow\n    link forward: lane -> passage -> foothill\n"
    layout = lay_out_board(variant_of("snow_white", fork).rules)
    router = LinkRouter(layout, 50)
    assert len(list(router.roads())) == len(layout.links) and not router.crossed_spaces()


@pytest.mark.parametrize("count", range(25))
def test_a_puzzles_pieces_fill_its_square(count):
    pieces = cut_puzzle(count)
    assert len(pieces) == count and sum(each.width * each.height for each in pieces) == pytest.approx(min(count, 1))


def test_the_forests_puzzle_fills_as_the_marked_number_moves_on():
    table = table_at("forest", "careful,careful")
    advance(table)
    numbers = {}
    for state in table.states[:-1]:
        if state.turns and state.view(None).turn == 1:
            scene = scene_of(state, None)
            spaces = [table.game.rules.board.spaces[space] for space in scene.highlights]
            numbers[scene.mats[1].puzzles[0].found] = [space.number for space in spaces]
            assert scene.ending is None
    assert numbers.items() <= {0: [1], 1: [2], 2: [3], 3: [4], 4: [5], 5: []}.items() and len(numbers) > 3
    last = scene_of(table.state, None)
    assert last.mats[table.state.winners[0]].puzzles[0].found == 5 and "troll" in last.ending.text


@pytest.mark.parametrize(
    ("spaces", "seen_by"),
    [
        ("a space where its number is 2", [1, 2, None]),
        ("a space where its number is your goal", [1]),
        ("a space where its number is fuse", []),
        ("a space where its number is player.2's goal", []),
        ("a space where there is a gold tile on it", []),
    ],
)
def test_a_highlight_gives_no_secret_away(spaces, seen_by):
    game = game_of(SECRETS.format(spaces))
    advance(table := table_at(game))
    assert [seat for seat in (1, 2, None) if scene_of(table.state, seat).highlights] == seen_by
    assert [seat for seat in (1, 2, None) if "Here" in Read(draw(table.state, seat=seat).svg).texts] == seen_by
    assert ["give away" in each.message for each in game.rules.drawing.unused] == [True] * (not seen_by)


def test_a_variant_may_remove_all_that_the_hints_speak_of():
    lines = ["remove strategy careful", "remove rule clue", "remove rule magic", "remove option clues"]
    lines += ["remove adjective due", "remove noun step", "remove adjective goal", "remove attribute detour"]
    game = variant_of("forest", "\n".join([*lines, "remove counter clues_found", "replace turn:\n    choose a hop\n"]))
    assert not game.rules.drawing.unused and "🧙" in Read(draw(game).svg).texts
    assert rulesrun.loads(game.source.text).title == "V"  # As a saved game holds it.


def test_every_choice_in_snow_white_has_pictures_and_each_move_shows_its_dwarf():
    table = table_at("snow_white", "random,random,random", seed=5)
    advance(table)
    styles = ComponentStyles(table.game)
    questions = [build_question(styles, state) for state in table.states if state.seat]
    for question in questions:
        assert all(choice.signs for choice in question.choices)
    moves = [choice for question in questions for choice in question.choices if choice.keys[-1].startswith("space:")]
    assert moves and all(choice.signs[0].picture in "🤓😡😄😴😳🤧🤪" and len(choice.signs) == 2 for choice in moves)
