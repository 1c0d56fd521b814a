"""Reads kits back from their PDFs: paper, scale, the number of each part, and fronts against backs."""

import re
from collections import Counter

import numpy as np
import pytest
from PIL import Image

import rulesrun
from rulesrun.dsl import bundled
from rulesrun.dsl.ir.drawing import COLOURS
from support.printed import PIXELS, cut_out, printed, read_pdf, words_on_parts

SIZES = {"a4": (210, 297), "letter": (215.9, 279.4)}
GAME = 'game "Test"\nplayers 2\n{}\nturn:\n    you win\n'


def pages_of(declarations, **arguments):
    return read_pdf(rulesrun.kit(rulesrun.loads(GAME.format(declarations)), **arguments).pdf)


def assert_fits(page, paper):
    assert (page.width, page.height) == pytest.approx(SIZES[paper], abs=0.15)
    rows, columns = (np.flatnonzero(page.ink.any(axis=axis)) / PIXELS for axis in (1, 0))
    assert min(rows[0], columns[0], page.height - rows[-1], page.width - columns[-1]) > 7
    assert page.ruler() == pytest.approx(50, abs=0.6)


@pytest.mark.parametrize("paper", ["a4", pytest.param("letter", marks=pytest.mark.slow)])
def test_every_page_has_the_size_the_margins_and_the_ruler(paper):
    for page in printed("snow_white", paper=paper):
        assert_fits(page, paper)


@pytest.mark.parametrize("paper", SIZES)
def test_draw_makes_a_page_of_the_paper(paper):
    picture = rulesrun.draw(rulesrun.load("tic_tac_toe"), paper=paper)
    (page,) = read_pdf(picture.to_bytes("pdf"))
    assert_fits(page, paper)
    corner = picture.spaces[0]
    x, y, radius = (each * 25.4 / 72 for each in (corner.x, corner.y, corner.radius))
    assert page.has_ink(x - radius, y) and page.has_ink(x, y - radius)


@pytest.mark.parametrize("name", bundled.games())
def test_every_bundled_game_makes_a_kit_that_lists_its_parts(name):
    game = rulesrun.load(name)
    made = rulesrun.kit(game, paper="letter")
    pages = read_pdf(made.pdf)
    assert (made.warnings, made.pages) == ((), len(pages))
    assert {(round(page.width), round(page.height)) for page in pages} == {(216, 279)}
    listed = pages[0].text
    assert ("The board, page" in listed) == bool(game.rules.board.spaces)
    for cards in game.rules.cards:
        assert f" {sum(face.copies for face in cards.faces)} {cards.name}" in listed


@pytest.mark.parametrize("space", [25, pytest.param(40, marks=pytest.mark.slow)])
def test_every_space_is_whole_on_some_sheet_and_as_wide_as_asked(space):
    pages = pages_of("board:\n    marks: red\n    path lane: red x 30\n    route forward: lane", space=space)
    sheets = [page for page in pages if page.caption.startswith("Board")]
    sizes = [patch[2:] for page in sheets for patch in page.patches(page.coloured(COLOURS["red"]), 0.8 * space)]
    assert len(sheets) > 1 and len(sizes) == 30
    assert np.array(sorted(sizes)[:-2]) == pytest.approx(space - 0.5, abs=0.5)  # The two ends are larger.


@pytest.mark.slow
def test_each_card_is_printed_as_often_as_the_rules_say():
    rules, counted = rulesrun.load("market").rules, Counter(words_on_parts(printed("market")))
    expected = {rules.words[face.word]: face.copies for face in rules.cards[0].faces}
    assert {name: counted[name] for name in expected} == expected
    assert counted["cost"] == 91


def test_parts_follow_the_players_and_the_options():
    pages = read_pdf(rulesrun.kit(rulesrun.load("forest", 3, {"traps": 5, "clues": 4})).pdf)
    counted = Counter(words_on_parts(pages))
    assert [counted[word] for word in ("trap", "plain", "lantern", "dwarf")] == [5, 23, 1, 2 * 3]  # A pawn has 2 sides.
    backs = Counter(
        word for page in pages if page.caption == "Backs" for line in page.lines[:-2] for word in line.split()
    )
    assert [backs[word] for word in ("1", "4", "5", "G", "Y")] == [3, 3, 0, 4, 0]


def test_each_piece_is_printed_as_often_as_the_rules_say():
    counted = Counter(words_on_parts(printed("ludo", 4)))
    assert [counted[seat] for seat in ("red", "blue", "green", "yellow")] == [2 * 4] * 4
    assert "1 ordinary die" in printed("ludo", 4)[0].text


@pytest.mark.parametrize(
    ("name", "paper", "size", "count"),
    [("snow_white", "a4", (41, 63), 9), ("kuhn", "a4", (63, 88), 3), ("love_letter", "letter", (88, 63), 16),
     ("memory", "letter", (23, 23), 16)],
)  # fmt: skip
def test_backs_are_alike_and_lie_behind_their_fronts(name, paper, size, count):
    pages, pictures = printed(name, paper=paper), []
    for number, back in enumerate(pages, 1):
        if back.caption != "Backs":
            continue
        front = pages[number - 2]
        assert number % 2 == 0
        for x, y, width, height in back.patches(back.ink, least=15):
            for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1)):  # Seen through the paper, each cut is where it should be.
                assert front.has_ink(back.width - x + dx * size[0] / 2, y + dy * size[1] / 2)
            top, left = round((y - height / 2) * PIXELS), round((x - width / 2) * PIXELS)
            pictures.append(back.pixels[top : top + 15 * PIXELS, left : left + 15 * PIXELS].astype(int))
    assert len(pictures) == count
    assert max(abs(each - pictures[0]).mean() for each in pictures) < 8
    assert re.search(r"pages 1 to \d+ on both sides", pages[0].text)


@pytest.mark.slow
def test_a_shape_has_its_mirror_image_behind_it():
    pages = printed("blokus_duo", space=10)
    front, back = pages[2:4]
    assert back.caption == "Backs"
    fronts, backs = (page.coloured(COLOURS["orange"]) for page in (front, back))
    assert (fronts & backs[:, ::-1]).sum() > 0.9 * fronts.sum() > 0


@pytest.mark.parametrize(("name", "secret"), [("goofspiel", 2), ("landlord", 1), ("labyrinth", 1), ("shut_the_box", 0)])
def test_cards_have_backs_only_if_a_face_can_be_hidden(name, secret):
    rows = rulesrun.kit(rulesrun.load(name), parts="svg").files["parts.csv"].decode().splitlines()[1:]
    assert len({row.split(",")[4] for row in rows} - {""}) == secret


def test_a_spinner_has_true_shares():
    (page,) = cut_out(pages_of("spinner arrow: red, blue x 2, green x 5"))
    ((x, y, across, _),) = page.patches(page.ink, least=60)
    turns = np.linspace(0, 2 * np.pi, 720, endpoint=False)
    rows, columns = (
        ((at + (across / 2 - 1) * way(turns)) * PIXELS).astype(int) for at, way in ((y, np.sin), (x, np.cos))
    )
    strongest = Counter(page.pixels[rows, columns].argmax(axis=1))
    assert [strongest[channel] / 720 for channel in range(3)] == pytest.approx([1 / 8, 5 / 8, 2 / 8], abs=0.015)


@pytest.mark.parametrize(
    ("faces", "expected"),
    [("sun, moon x 2", [2, 4]), ("sun x 3, moon", [6, 2]), ("sun x 5, moon x 7", [5, 7]), ("sun, moon x 9", [2, 18]),
     ("sun x 10, moon x 20", [2, 4]), ("sun x 3, moon x 4", [1, 1])],
)  # fmt: skip
def test_a_die_is_a_solid_with_its_odds_or_else_a_spinner(faces, expected):
    text = "".join(words_on_parts(pages_of(f"die luck: {faces}")))
    assert [text.count("sun"), text.count("moon")] == expected


def test_a_wheel_has_its_pictures_in_order_and_a_cover():
    words = words_on_parts(pages_of("wheel sky: sun, rain, snow"))
    assert [word for word in words if word in ("sun", "rain", "snow")] == ["sun", "rain", "snow"]
    assert words.count("sky") == 2


def test_a_small_counter_has_a_track_a_large_one_a_pad_and_an_unspoken_one_nothing():
    counters = "counter lives per player = 3\ncounter cash per player = 500\ncounter memo = 0, unspoken"
    pages = pages_of(f"{counters}\nsetup:\n    subtract 1 from your lives")
    words = words_on_parts(pages)
    assert [words.count(each) for each in ("Lives:", "3", "4", "Cash", "500", "Memo")] == [2, 2, 0, 1, 2, 0]


def test_there_are_markers_for_all_that_setup_puts_on_the_board():
    assert words_on_parts(printed("kalah")).count("1") == 48


@pytest.mark.slow
def test_low_ink_has_no_colour_and_letters_stand_for_it():
    plain, coloured = printed("snow_white", low_ink=True), printed("snow_white", paper="a4")
    assert all(np.ptp(page.pixels, axis=2).max() == 0 for page in plain)
    used = [sum((255 - page.pixels).sum(dtype=int) for page in pages[2:]) for pages in (plain, coloured)]
    assert used[0] < 0.5 * used[1]
    rules = rulesrun.load("snow_white").rules
    marks = Counter(rules.words[mark] for space in rules.board.spaces for mark in space.marks)
    board = rulesrun.kit(rulesrun.load("snow_white"), parts="svg", low_ink=True).files["01-board.svg"].decode()
    assert [board.count(f">{x[0].upper()}<") for x in ("red", "yellow", "blue")] == [
        marks[x] for x in ("red", "yellow", "blue")
    ]


def test_the_rules_are_there_and_the_art_is_credited_only_if_used():
    text = " ".join(word for page in printed("snow_white", paper="a4") for word in page.words)
    assert "They belong to nobody." in text and "OpenMoji" in text and "CC BY-SA 4.0" in text
    assert "OpenMoji" not in printed("ludo", 4)[0].text


def test_the_authors_text_stays_text():
    label = "#panic() </text><script>&amp; $x$ *b*"
    source = f'cards card: odd\ndrawing:\n    label odd: "{label}"'
    assert label in " ".join(words_on_parts(pages_of(source)))
    svg = rulesrun.kit(rulesrun.loads(GAME.format(source)), parts="svg").files
    assert not any(b"<script" in data for name, data in svg.items() if name.endswith(".svg"))


def test_a_long_name_stays_whole_and_inside_its_card():
    name = "Donaudampfschleusengesellschaftskapitaen_" * 2 + "end"
    (page,) = cut_out(pages_of(f"cards card: {name}"))
    assert name.replace("_", "") in "".join(page.words)
    ((x, y, width, _),) = page.patches(page.ink, least=40)
    assert width == pytest.approx(41 + 4, abs=0.6)  # With its cut marks.
    assert not any(page.has_ink(x + side * 19, y + down) for side in (-1, 1) for down in range(-20, 20))


def test_a_character_that_no_font_has_gets_a_warning(monkeypatch):
    monkeypatch.setattr("rulesrun.interpreter.kit.output.fonts.system_fonts", list)
    made = rulesrun.kit(rulesrun.loads(GAME.format('about "Ελλάς, Москва, 🐉 and 龍"')))
    assert made.warnings == ("no font here has 龍 (U+9F8D), so a box is printed instead",)
    assert "Ελλάς, Москва" in read_pdf(made.pdf)[1].text


@pytest.mark.parametrize("low_ink", [False, True])
def test_an_authors_image_is_printed_in_colour_or_in_grey(tmp_path, low_ink):
    Image.new("RGB", (20, 20), "#ff00ff").save(tmp_path / "art.png")
    (tmp_path / "game.rules").write_text(GAME.format('cards card: odd\ndrawing:\n    picture odd: "art.png"'))
    page = read_pdf(rulesrun.kit(rulesrun.load(tmp_path / "game.rules"), low_ink=low_ink).pdf)[-1]
    assert len(page.patches(page.coloured("#696969" if low_ink else "#ff00ff"), least=20)) == 1
