"""House rules that load, but act too late, change nothing, or fail only at a full table."""

import pytest

from rulesrun.dsl.rulefile import RuleFile
from support.command import cli

SECOND_FRUIT = "    if face is basket:\n        choose an occupied tree\n        take a fruit on the tree out of play\n"


def warnings_of(base, text):
    return RuleFile.from_text(f'variant "V" of "{base}"\n{text}', "mine.rules").check()


def test_a_change_after_the_ending_is_warned_of_and_the_advice_mends_it():
    (found,) = warnings_of("first_orchard", f"extend turn:\n{SECOND_FRUIT}")
    assert found.at.line == 5
    assert "after the test that ends the game" in found.message
    mended = f"extend turn:\n{SECOND_FRUIT}{found.hint.split('`')[1]}\n    everybody wins\n"
    assert not warnings_of("first_orchard", mended)


def test_a_change_without_a_choice_is_advised_to_go_before_the_ending():
    gain = "    add 1 to your bucket\n"
    (found,) = warnings_of("cherry_o", f"extend turn:\n{gain}")
    assert not warnings_of("cherry_o", f"{found.hint.split('`')[1]}\n{gain}")


@pytest.mark.parametrize(
    "rule",
    [
        "another pawn:\n    swap places with the other pawn\n",
        "a pawn of an opponent as victim:\n    swap the pawn with victim\n",
    ],
)
def test_a_swap_with_the_piece_landed_on_is_warned_of(rule):
    (found,) = warnings_of("snakes", f"replace players 2\nrule trade when a pawn lands on {rule}")
    assert "this swap changes nothing" in found.message


def test_a_swap_with_a_piece_elsewhere_is_not():
    assert not warnings_of("goose", "rule trade when a pawn lands on 13:\n    swap places with the next player\n")


def test_a_rule_about_opponents_is_played_with_the_most_players(tmp_path):
    path = tmp_path / "v.rules"
    rule = "rule r when a turn starts if an opponent's clues_found > 1 and your clues_found is 0:\n"
    rule += "    add 1 to your clues_found\n"
    path.write_text(f'variant "V" of "forest"\n{rule}', encoding="utf-8")
    _, output, errors = cli("check", path)
    assert "more than one such player" in output + errors
    assert "--players 4" in output + errors
