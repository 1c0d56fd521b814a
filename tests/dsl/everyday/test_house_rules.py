"""House rules in everyday wording play as they read. What each should do is worked out from the game's rules."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import rulesrun
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.syntax.formatter import format_text
from support.command import cli

FIRST_TRIES = sorted(Path(__file__).with_name("first_tries").glob("*.rules"))
ON_2 = "rule r when a pawn lands on 2: / > "
BUMP = "rule r when a pawn lands on another pawn: / > "
RICH = "given: / > set player.1's score to 7 / > set player.2's score to 3 / then 1 / expect "
ENDS = "rule r when a turn ends: / > "

# The base, the house rule, and an example's steps. ` / ` ends a line, and `> ` indents one.
CASES = [
    ("snakes", ON_2 + "move ahead three squares", "then 2 / expect red's pawn is on track.5"),
    ("snakes", ON_2 + "go back 5 spaces", "then 2 / expect red's pawn is on track.0"),
    ("snakes", ON_2 + "move your pawn 2 spaces forward", "then 2 / expect red's pawn is on track.14"),
    ("snakes", ON_2 + "move forward pips spaces without landing", "then 2 / expect red's pawn is on track.4"),
    ("snakes", ON_2 + "everyone else moves forward 3", "then 2 / expect blue's pawn is on track.3"),
    ("snakes", ON_2 + "swap places with the next player", "then 2 / expect blue's pawn is on track.2"),
    ("snakes", ON_2 + "the previous player moves forward 3", "then 2 / expect green's pawn is on track.3"),
    ("snakes", ON_2 + "reverse direction / > the previous player moves forward 3",
     "then 2 / expect blue's pawn is on track.3 and green's pawn is on track.0"),
    ("snakes", ON_2 + "if pips is 2, reverse direction / > the player before you moves forward 3",
     "then 2 / expect blue's pawn is on track.3"),
    ("snakes", ON_2 + "the previous player moves forward 3 / > reverse direction",
     "then 2 / expect green's pawn is on track.3"),
    ("snakes", ON_2 + "reverse direction / > the player on your right moves forward 3",
     "then 2 / expect green's pawn is on track.3"),
    ("snakes", ON_2 + "if the pawn is blue's and pips is 2: / > > you win", "then 2 / then 2 / expect blue is winning"),
    ("snakes", ON_2 + "if the pawn is not red's: / > > you win", "then 2 / then 2 / expect blue is winning"),
    ("snakes", ON_2 + "if the pawn belongs to blue: / > > you win", "then 2 / then 2 / expect blue is winning"),
    ("snakes", ON_2 + "roll again", "then 2 / expect you are red"),
    ("snakes", ON_2 + "miss two turns", "then 2 / then 3 / then 3 / then 3 / then 3 / then 1 / expect you are green"),
    ("snakes", ON_2 + "the next player loses a turn", "then 2 / expect you are green"),
    ("snakes", ON_2 + "you lose", "then 2 / then 2 / expect green is winning"),
    ("snakes", ON_2 + "you may move forward 1 space", 'then 2 / then "pass" / expect red\'s pawn is on track.2'),
    ("snakes", ON_2 + "the leader moves forward 1", "then 2 / expect red's pawn is on track.3"),
    ("snakes", BUMP + "send the other pawn back to start", "then 3 / then 3 / expect red's pawn is on track.0"),
    ("snakes", BUMP + "move the other pawn back 1 space", "then 3 / then 3 / expect red's pawn is on track.2"),
    ("snakes", "when you roll a 6: / > take another turn", "then 6 / then 5 / expect you are blue"),
    ("snakes", "rule r when a turn ends if pips is odd: / > you play next", "then 3 / then 2 / expect you are blue"),
    ("snakes", "extend turn: / > if pips is 2 or 3, you win", "then 5 / then 3 / expect blue is winning"),
    ("snakes", "extend setup: / > the last player starts on 10", "expect green's pawn is on track.10"),
    ("snakes", "extend setup: / > blue goes first", "expect you are blue"),
    ("snakes", "teams: red and green, blue / " + ON_2 + "you win",
     "then 2 / expect green is winning and blue is not winning"),
    ("goose", "when you roll doubles: / > roll again", "then 1 / then 1 / expect you are red"),
    ("goose", ON_2 + "go to the next goose", "then 1 / then 1 / expect red's pawn is on track.5"),
    ("goose", "rule r when a pawn lands on a prison or inn space: / > you win",
     "given: / > move red's pawn to track.17 / then 1 / then 1 / expect red is winning"),
    ("first_orchard", ENDS + "if (the count of empty trees) is 0, everybody wins",
     "then red / expect the game is over"),
    ("pig", ENDS + 'everybody loses, because "time is up"', RICH + "the game is over and player.1 is not winning"),
    ("pig", ENDS + 'we all win, because "time is up"', RICH + "player.2 is winning"),
    ("pig", ENDS + "lose 10 points", RICH + "player.1's score is 0"),
    ("pig", ENDS + "steal 5 points from your opponent", RICH + "player.1's score is 10 and player.2's score is 0"),
    ("pig", ENDS + "give the other player 2 points", RICH + "player.1's score is 5 and player.2's score is 5"),
    ("pig", ENDS + "take 2 from your score", RICH + "player.1's score is 5"),
    ("pig", ENDS + "if you have more than 7 points: you win", RICH + "the game is not over"),
    ("pig", ENDS + "you win if you have at least 7 points", RICH + "player.1 is winning"),
    ("pig", ENDS + "while your score is less than 12: / > > gain 2 points", RICH + "player.1's score is 13"),
    ("cherry_o", "extend turn: / > every other player gets 1 cherry", "then dog, 2 / expect your bucket is 1"),
]  # fmt: skip


def lines(text):
    return text.replace(" / ", "\n").replace("> ", "    ")


def run_examples(path):
    status, output, errors = cli("test", path)
    assert status == 0, output + errors
    assert "1 passed" in output


@pytest.mark.parametrize("path", FIRST_TRIES, ids=lambda path: path.stem)
def test_a_first_try_plays_as_its_title_means(path):
    run_examples(path)


@pytest.mark.parametrize(("base", "rule", "steps"), CASES, ids=[rule for _, rule, _ in CASES])
def test_a_house_rule_does_what_it_says(base, rule, steps, tmp_path):
    heading = f'example "it does"{" with 3 players" * (base != "pig")}:'
    example = lines(f"{heading} / > {steps.replace(' / ', ' / > ')}")
    (tmp_path / "v.rules").write_text(f'variant "V" of "{base}"\n{lines(rule)}\n{example}\n')
    run_examples(tmp_path / "v.rules")


@pytest.mark.parametrize(
    ("base", "rule"),
    [
        ("pig", ENDS + "if you have 50 points: you win"),
        ("goose", "when you roll a 6: / > you win"),
        ("ludo", "rule r when a pawn lands on a goal space: / > go back to start"),
        ("snakes", "replace turn: / > roll d6 as pips / > if pips is 6: / > > roll again / > move forward pips spaces"),
        ("snakes", "rule r when a turn starts: / > skip your turn"),
        ("tic_tac_toe", "extend turn: / > choose a space next to the space"),
    ],
)
def test_two_meanings_are_both_offered_and_both_load(base, rule):
    text = f'variant "V" of "{base}"\n{lines(rule)}\n'
    (error,) = RuleFile.from_text(text).check()
    assert len({fix.apply(text) for fix in error.fixes}) == 2
    for fix in error.fixes:
        RuleFile.from_text(fix.apply(text)).rules()


def test_a_word_of_the_authors_own_keeps_its_meaning(tmp_path):
    rule = "a number is odd if it is 2 / extend turn: / > if pips is odd and pips is at least 1: you win"
    example = 'example "e": / > then 3 / > then 2 / > expect red is winning'
    (tmp_path / "v.rules").write_text(lines(f'variant "V" of "snakes" / {rule} / {example}'))
    run_examples(tmp_path / "v.rules")


def test_an_error_points_at_the_authors_word():
    with pytest.raises(RulesError) as raised:
        RuleFile.from_text(lines('variant "V" of "snakes" / extend turn: / > if pops is at least 3: you win')).rules()
    assert [each.at[1:] for each in raised.value.diagnostics] == [(3, 8, 3, 12)]


def test_the_authors_words_outlast_formatting_merging_and_pickling():
    path = next(path for path in FIRST_TRIES if path.stem == "witch")
    assert format_text(path.read_text()) == path.read_text()
    merged = RuleFile.open(path).text
    assert "move the Witch forward 1 space" in merged
    assert RuleFile.from_text(merged).rules().title == "Beat the Witch"
    assert pickle.loads(pickle.dumps(rulesrun.load(path))).title == "Beat the Witch"


def test_a_plain_file_never_imports_the_table():
    code = "import sys, rulesrun; rulesrun.load('forest'); sys.exit(any('everyday' in name for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
