"""Drawing hints."""

from textwrap import indent

import pytest

from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.rulefile import RuleFile

GAME = """\
game "G"
players 2
pieces pawn
board:
    marks: apple
    path lane: 0 to 6
    grid 2 by 3
    mark 2, 4 with apple
turn:
    you win
drawing:
"""


def drawing(hints, more="", **options):
    return RuleFile.from_text(GAME + indent(hints, "    ") + "\n" + more).rules(options=options).drawing


def positions(hints, more="", **options):
    return {each.space: (each.row, each.column) for each in drawing(hints, more, **options).positions}


@pytest.mark.parametrize(
    ("line", "hints"),
    [
        ("Color APPLES: Red", [("colour", "apple", "#dc4a3d")]),
        ('colour pawn, lane.1: "#AbC"', [("colour", "pawn", "#aabbcc"), ("colour", 1, "#aabbcc")]),
        ('label 3, lane: "Hi"', [("label", 3, "Hi"), ("label", "lane", "Hi")]),
        ("symbol grid.(2, 1): star", [("symbol", 10, "star")]),
        ('symbol lane.(5 to 6): "★"', [("symbol", 5, "★"), ("symbol", 6, "★")]),
        ('picture apple space, pawn: "🍎"', [("picture", "apple", "🍎"), ("picture", "pawn", "🍎")]),
        ("shape apple: square", [("shape", 2, "square"), ("shape", 4, "square")]),
    ],
)
def test_hints_find_their_targets(line, hints):
    assert [(hint.aspect, hint.target, hint.value) for hint in drawing(line).hints] == hints


def test_spaces_are_spread_along_the_corners_given():
    found = positions("position lane: (1, -1), (1, 2), (4, 2)")
    assert list(found.values()) == [(1, -1), (1, 0), (1, 1), (1, 2), (2, 2), (3, 2), (4, 2)]


def test_a_width_winds_up_from_the_bottom_left():
    assert list(positions("width lane.(1 to 5): 2").values()) == [(3, 1), (3, 2), (2, 2), (2, 1), (1, 1)]


def test_hints_follow_options_and_outlast_them():
    line, option = "position lane.(last - 1 to last): (1, 1)", "option last = 3 from 1 to 99\n"
    assert positions(line, option) == {2: (1, 1), 3: (1, 2)}
    assert drawing(line, option, last=50) == type(drawing(line, option))()


@pytest.mark.parametrize(
    ("line", "column", "message", "hint"),
    [
        ("colur apple: red", 5, "no hint is called `colur`", "did you mean `colour`?"),
        ("colour apple: gren", 19, "not a colour", "did you mean `green`?"),
        ('colour apple: "#12"', 19, "not a colour", "#3f7fd0"),
        ("symbol apple: hart", 19, "no symbol", "did you mean `heart`?"),
        ("shape apple: blob", 18, "cannot be", "`circle`, `square`, `dots` or `crossing`"),
        ("colour: red", 5, "what it is for", "colour apple: red"),
        ("colour apple: red, blue", 24, "cannot use this", "colour apple: red"),
        ("position lane: 3", 20, "cannot use this", "(1, 1)"),
        ("position lane: (1, 5000)", 24, "off the page", "1000"),
        ("width: 1", 12, "at least 2", "width: 10"),
        ("picture apple: red", 20, "cannot use this", "🍎"),
        ('picture apple: "a big red shiny apple"', 20, "too long for a picture", "art/apple.png"),
        ("position red pawn: (1, 1)", 14, "only for spaces", "comma"),
        ('ending apple: "x"', 5, "takes a picture", "ending: "),
    ],
)
def test_a_fault_is_located_and_has_a_way_out(line, column, message, hint):
    with pytest.raises(RulesError) as caught:
        drawing(line)
    (fault,) = caught.value.diagnostics
    assert (fault.at.line, fault.at.column) == (12, column)
    assert message in fault.message and hint in fault.hint


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("colour zebra: red", "is called `zebra`; name a mark"),
        ("colour aple: red", "is called `aple`; did you mean `apple`?"),
        ("position lanne.1: (1, 1)", "is called `lanne`; did you mean `lane`?"),
        ('label grid.3: "x"', "does not name a space of `grid`; write, for example, `grid.(1, 2)`"),
        ('label lane.(1 / 0): "x"', "cannot work this out; use whole numbers"),
        ('highlight a pawn: "x"', "only spaces can be highlighted"),
        ('highlight an aple space: "x"', "did you mean `apple`?"),
        ("puzzle apple: 5", "is called `apple`"),
        ("colour lane.9: red", "matches no space"),
        ("position 1, 2: (1, 1), (1, 1)", "would both stand at (1, 1)"),
    ],
)
def test_a_hint_that_does_nothing_is_only_a_warning(line, message):
    (unused,) = drawing(line).unused
    assert unused.at.line == 12 and message in f"{unused.message}; {unused.hint}"


def test_a_variant_may_remove_what_a_hint_names(tmp_path):
    base = GAME.replace("pieces pawn", "pieces pawn\npieces pawn2") + "    colour apple, pawn2: red\n"
    (tmp_path / "base.rules").write_text(base)
    (tmp_path / "variant.rules").write_text('variant "V" of "base.rules"\nremove pieces pawn2\n')
    variant = RuleFile.open(tmp_path / "variant.rules")
    assert variant.rules().drawing.unused == ()
    # A saved game holds the merged text, which no longer says that there ever was such a piece.
    for rules in (variant.rules(), RuleFile.from_text(variant.text).rules()):
        assert [hint.target for hint in rules.drawing.hints] == ["apple"]


THINGS = "cards tile: purple, red+5\ndie d6: 1 to 6\nwheel weather: sun, rain\ncounter apples = 0\n"


@pytest.mark.parametrize(
    ("line", "target"),
    [
        ('label Purple tiles: "x"', "purple tile"),
        ('picture red 5 tile: "x"', "red 5 tile"),
        ('picture 6 d6: "x"', "6 d6"),
        ('picture sun weather: "x"', "sun weather"),
        ('label weather: "x"', "weather"),
        ('picture apples: "x"', "apples"),
        ('label apples: "x"', "apple"),
    ],
)
def test_pictures_and_labels_go_on_faces_and_counters(line, target):
    found = drawing(line, THINGS)
    assert [hint.target for hint in found.hints] == [target] and not found.unused


def test_a_word_of_a_kind_overrules_the_word_alone():
    found = drawing('label purple tile: "lantern"\nlabel purple: "plum"', THINGS)
    assert [found.hint_for("label", "purple", kind) for kind in ("tile", "pawn", "")] == ["lantern", "plum", "plum"]


def test_a_misspelt_face_is_a_warning():
    (unused,) = drawing('picture purpel tile: "x"', THINGS).unused
    assert unused.hint == "did you mean `purple`?"


def test_a_variant_adds_to_the_hints_of_its_base():
    base = GAME + '    picture apple: "🍎"\n    picture pawn: "🐸"\n'
    variant = RuleFile.from_chain([("a", base), ("b", 'variant "V" of "a"\ndrawing:\n    picture apple: "🍏"\n')])
    for rules in (variant.rules(), RuleFile.from_text(variant.text).rules()):
        assert [rules.drawing.hint_for("picture", word) for word in ("apple", "pawn")] == ["🍏", "🐸"]
