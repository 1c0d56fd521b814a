"""Everyday wording about several players or ways at once, whole hands, and drawing."""

import pytest

from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.rulefile import RuleFile
from support.command import cli

# The base, its players, the house rule, and an example's steps. ` / ` ends a line, and `> ` indents one.
CASES = [
    ("last_card", 2, "extend turn: / > if the card is wild: / > > the next player draws 4 cards",
     "given: / > move every card to discards / > move every wild card to your hand / then wild / then red"
     " / expect the count of cards in player.2's hand is 4"),
    ("snow_white", 2, "extend turn: / > swap hands with the next player",
     "given: / > move every token to player.2's hand / > move the Doc token to player.1's hand / then Doc, red"
     " / then Doc, lane.2 / expect the Doc token is in player.2's hand"
     " and (the count of tokens in player.2's hand) is 1"),
    ("snakes", 3, "rule r when a pawn lands on 2: / > red and green win",
     "then 2 / expect red is winning and green is winning and blue is not winning"),
    ("snakes", 3, "rule r when a pawn lands on 2: / > blue and green miss a turn", "then 2 / expect you are red"),
    ("snakes", 2, "extend turn after roll: / > if every opponent's pawn's number > your pawn's number:"
     " / > > add 2 to pips", "then 3 / then 3 / expect red's pawn is on track.3 and blue's pawn is on track.5"),
    ("forest", 2, "replace a hop is a next unoccupied space from your dwarf going orthogonally or diagonally",
     "expect grid.(3, 3) is a step and grid.(3, 4) is a step"),
    ("forest", 2, "extend setup: / > turn every tile faceup where it is trap",
     "expect (the count of faceup tiles) is 8"),
    ("ludo", 2, "extend turn after roll: / > if pips is 1 and there is a pawn of yours on your yard space as fresh:"
     " / > > move fresh to your start space / > > end the turn",
     "then 2 / then 1 / expect there is no pawn on north_side.1 and there is a green pawn on south_side.1"),
    ("cherry_o", 2, "extend turn: / > give 2 from your bucket to the next player",
     "then cherries, 3 / expect red's bucket is 1 and blue's bucket is 2"),
    ("first_orchard", 2, "extend turn after roll: / > if there is an empty tree where it is face: / > > you play next",
     "given: / > take every fruit on the red tree out of play / then red / expect you are player.1"
     " / then blue / expect you are player.2"),
    ("forest", 3, "rule r when a turn ends if any opponent's clues_found >= your clues_found + 2:"
     " / > add 1 to your clues_found",
     "given: / > set green's clues_found to 2 / > move purple's dwarf to grid.(7, 3) / > set red's clues_found to 4"
     " / then grid.(8, 3) / expect purple's clues_found is 2"),
    ("snakes", 2, "replace rule finish when a pawn lands on square 5 or higher: / > you win",
     "then 3 / expect the game is not over / then 6 / expect blue is winning"),
    ("snakes", 2, "rule r when a pawn lands on 2 unless you are red: / > you win",
     "then 2 / expect the game is not over / then 2 / expect blue is winning"),
    ("last_card", 2, "extend setup: / > deal 2 more cards to each player",
     "expect the count of cards in your hand is 7"),
    ("snakes", 2, "rule bedtime when round 2 ends: / > blue wins",
     "then 2 / then 2 / then 3 / expect the game is not over / then 3 / expect blue is winning"),
    ("snakes", 2, "rule bedtime after 2 rounds: / > blue wins",
     "then 2 / then 2 / then 3 / then 3 / expect blue is winning"),
]  # fmt: skip


def written(text, margin=""):
    lines = text.replace("/ > > ", "/ \t\t").replace("/ > ", "/ \t").split(" / ")
    return "".join(f"{margin}{line}\n" for line in lines)


@pytest.mark.parametrize(("base", "players", "rule", "steps"), CASES, ids=[case[2][-40:] for case in CASES])
def test_the_rule_does_what_it_says(base, players, rule, steps, tmp_path):
    text = f'variant "V" of "{base}"\n{written(rule)}example "e" with {players} players:\n{written(steps, "    ")}'
    path = tmp_path / "v.rules"
    path.write_text(text.replace("\t", "    "), encoding="utf-8")
    status, output, errors = cli("test", path)
    assert status == 0, output + errors
    assert "1 passed" in output


def test_a_readings_title_does_not_repeat_its_line():
    text = 'game "G"\nplayers 2\ncounter coins per player = 0\nturn:\n    if you have 3 coins:\n        you win\n'
    with pytest.raises(RulesError) as raised:
        RuleFile.from_text(text).rules()
    assert [fix.title for fix in raised.value.diagnostics[0].fixes] == ["for that many or more", "for just so many"]
