"""Every fix that is offered loads and means what was asked, and a message about a variant points into the variant."""

import random
import re

import pytest

from rulesrun.cli.output.messages import render_diagnostics
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.runtime.game import Game
from support.games import states
from support.mutations import mutate_text
from support.pond import POND, pond
from support.trees import ir_without_spans


def variant(base, change):
    return f'variant "Mine" of "{base}"\n{change}\n'


def diagnose(text):
    try:
        return RuleFile.from_text(text, "mine.rules").check()
    except RulesError as fault:
        return fault.diagnostics


SLIPS = [
    ("setup:", "setup"),
    ("roll würfel", "rol würfel"),
    ("roll würfel", "roll würfle"),
    ("würfel as pips", "würfel pips"),
    ("by pips", "by by pips"),
    ("a lily space:", "a lilly space:"),
    ("move your frog to the space", "move your frgo to the spcae"),
    ("die würfel: 1 to 6", "die würfel: 1-6"),
    ("    you play next", "      you play next"),
    ("bank.20:\n    you win", "bank.20: you win"),
    ('"First to the pond."', "'First to the pond.'"),
]


@pytest.mark.parametrize(("right", "wrong"), SLIPS)
def test_the_first_fix_undoes_a_slip(right, wrong):
    text = pond(right, wrong)
    assert diagnose(text)[0].fixes[0].apply(text) == POND


CORRECTIONS = [
    ("pig", "set players to 3", ["replace players 3"]),
    ("pig", "change turn:\n    you win", ["replace turn:\n    you win", "extend turn:\n    you win"]),
    ("snakes", "link ladder: 2 -> 9", ["change board:\n    link ladder: 2 -> 9"]),
    ("snakes", "extend board:\n    link ladder: 2 -> 9", ["change board:\n    link ladder: 2 -> 9"]),
    ("snakes", "after roll:\n    add 1 to pips", ["extend turn after roll:\n    add 1 to pips"]),
    (
        "pig",
        "extend setup:\n    add 1 to your naps",
        ["counter naps per player = 0\nextend setup:\n    add 1 to your naps"],
    ),
]


@pytest.mark.parametrize(("base", "typed", "meant"), CORRECTIONS)
def test_each_meaning_of_a_line_in_a_variant_is_offered(base, typed, meant):
    text = variant(base, typed)
    (found,) = diagnose(text)
    assert [fix.apply(text) for fix in found.fixes] == [variant(base, each) for each in meant]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("change goal to 50", "set goal to 50"),
        ("set goal = 50", "set goal to 50"),
        ("change die d6: 1 to 4", "replace die d6: 1 to 4"),
    ],
)
def test_a_line_with_one_meaning_needs_no_fix(typed, meant):
    found, expected = (ir_without_spans(RuleFile.from_text(variant("pig", each)).rules()) for each in (typed, meant))
    assert found == expected


def test_the_terminal_shows_the_corrected_line_ready_to_paste():
    text = pond("roll würfel", "rol würfel")
    assert "\n    roll würfel as pips\n" in render_diagnostics(diagnose(text), {"mine.rules": text})


def test_a_likely_spelling_that_would_not_load_is_not_suggested():
    (found,) = diagnose(pond("by pips", "by frgo"))
    assert not found.fixes and "did you mean" not in found.hint


def test_a_bare_counter_is_given_to_each_player_if_it_is_used_so():
    text = pond("counter flies per player = 0", "counter flies")
    (found,) = diagnose(text)
    assert [fix.apply(text) for fix in found.fixes] == [POND]


def errors_in(text):
    return [each for each in diagnose(text) if each.severity == "error"]


@pytest.mark.parametrize("seed", [0, *(pytest.param(each, marks=pytest.mark.slow) for each in range(1, 12))])
def test_every_fix_for_a_mutant_loads(seed):
    """One mutation can make two mistakes, by turning a declaration's `:` into part of its name. Each has its fix."""
    chance, applied = random.Random(seed), 0
    for _ in range(40):
        text = mutate_text(POND, chance)
        found = diagnose(text)
        for fix in found[0].fixes if len(found) == 1 else ():
            applied += 1
            mended = fix.apply(text)
            if left := errors_in(mended):
                assert fix.title == "add `:`" and left[0].at.line != found[0].at.line, (text, fix)
                mended = left[0].fixes[0].apply(mended)
            assert not errors_in(mended), (text, fix)
    assert applied


@pytest.mark.parametrize(
    ("base", "change", "line", "broken"),
    [
        (
            "snow_white",
            "counter n = 0\nremove wheel cottage_wheel\nremove rule poison_apple",
            3,
            "shove(cottage_wheel)",
        ),
        ("snakes", "change board:\n    link ladder: 2 -> 9\n    path track: 0 to 99", 4, "route ladder"),
    ],
)
def test_a_broken_line_of_the_base_is_told_at_its_cause(base, change, line, broken):
    with pytest.raises(RulesError) as raised:
        RuleFile.from_text(variant(base, change), "mine.rules").rules()
    (found,) = raised.value.diagnostics
    assert found.at[:2] == ("mine.rules", line)
    assert broken in raised.value.sources[found.notes[0].at.file].split("\n")[found.notes[0].at.line - 1]


def test_a_base_keeps_its_own_errors():
    chain = [("pond.rules", pond("by pips", "by nothing")), ("mine.rules", variant("pond.rules", "set bonus to 2"))]
    assert [each.at.file for each in RuleFile.from_chain(chain).check()] == ["pond.rules"]


FOUR_DWARFS = variant("snow_white", "limit 500 turns\nreplace pieces dwarf: Doc, Grumpy, Happy, Dopey")


def test_an_error_in_play_is_told_at_the_line_that_led_to_it():
    with pytest.raises(RulesError) as raised:
        game = Game(RuleFile.from_text(FOUR_DWARFS, "mine.rules"))
        for seed in range(10):
            list(states(game, seed))
    (found,) = raised.value.diagnostics
    assert found.at[:2] == ("mine.rules", 3) and found.notes[0].at.file.endswith("snow_white.rules")


def test_wheels_that_show_removed_pieces_are_warned_of_and_mended():
    (found,) = diagnose(FOUR_DWARFS)
    assert found.at.line == 3 and {"cottage_wheel", "mine_wheel", "Sleepy"} <= set(re.findall(r"\w+", found.message))
    for text in (found.fixes[0].apply(FOUR_DWARFS), variant("snow_white", "remove Sleepy, Bashful, Sneezy from dwarf")):
        assert [len(wheel.pictures) for wheel in RuleFile.from_text(text).rules().wheels] == [2, 4, 4]


@pytest.mark.parametrize(
    ("base", "lines"),
    [("snow_white", "path passage: red  blue\n    route forward: lane -> passage -> foothill"),
     ("snakes", "mark 3 with red\n    route ladder: 5 -> 25")],
)  # fmt: skip
def test_a_wiped_route_gets_one_warning(base, lines):
    text = variant(base, f"change board:\n    {lines}")
    (found,) = diagnose(text)
    assert found.at.line == 4 and "`link`" in found.hint
    assert found.fixes[0].apply(text) == text.replace("route", "link")


@pytest.mark.parametrize("line", ["replace route ladder: 5 -> 25", "route ladder: 1 -> 38"])
def test_a_route_that_is_cut_on_purpose_gets_none(line):
    assert not diagnose(variant("snakes", f"change board:\n    {line}"))


@pytest.mark.parametrize(
    ("base", "line", "colours"),
    [
        ("forest", "replace players 2: green, yellow", ["green", "yellow"]),
        ("forest", "replace players 2: blue, red", ["blue", "red"]),
        ("ludo", "players 2", ["red", "green"]),
        ("goofspiel", "replace players 5", ["spades", "hearts", "clubs", "diamonds", "red"]),
        ("snakes", "replace players 2", []),
    ],
)
def test_a_variant_seats_its_own_colours(base, line, colours):
    source = RuleFile.from_text(variant(base, line))
    for each in (source, RuleFile.from_text(source.text)):
        game = Game(each)
        assert [game.rules.words[colour] for colour in game.rules.colours] == colours
        assert game.start().actions()


def test_a_new_mark_needs_no_declaration_if_a_rule_speaks_of_it():
    change = "change board:\n    mark 5 with well"
    assert not diagnose(variant("snakes", f"{change}\nrule wish when a pawn lands on a well space:\n    you win"))
    assert [each.severity for each in diagnose(variant("snakes", change))] == ["error"]
