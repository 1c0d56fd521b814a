"""Optional blocks, the higher or lower of two numbers, a player's own marked space, and cards moved at random."""

import pytest

from support.command import cli

ROLLED = "extend turn after roll: / > "
MAY = ROLLED + "you may: / > > add 1 to pips / > > add 1 to pips"
SECOND = ROLLED + "roll d6 as second / > set pips to the {} of pips and second"
SAFE = "replace rule capture when a pawn lands on a pawn of an opponent as victim: / > "

CASES = [
    ("snakes", MAY, 'then 3 / then "add 1 to pips" / expect red\'s pawn is on track.5'),
    ("snakes", MAY, 'then 3 / then "pass" / expect red\'s pawn is on track.3'),
    ("snakes", SECOND.format("higher"), "then 2 / then 5 / expect red's pawn is on track.5"),
    ("snakes", SECOND.format("lower"), "then 2 / then 5 / expect red's pawn is on track.2"),
    ("ludo", ROLLED + "if all your pawns are in your yard: / > > set pips to 6",
     "then 2 / expect there is a red pawn on north_side.1"),
    ("ludo", SAFE + "send victim back to its owner's yard",
     "given: / > move every green pawn to north_side.1 / then 6 / expect there is a green pawn on yards.3"),
]  # fmt: skip


def check_example(path, base, rule, steps):
    text = (
        f'variant "V" of "{base}" / {rule} / example "it does" with 2 players: / > {steps.replace(" / ", " / > ")} / '
    )
    path.write_text(text.replace(" / ", "\n").replace("> ", "    "))
    status, output, errors = cli("test", path)
    assert status == 0, output + errors
    assert "1 passed" in output


@pytest.mark.parametrize(("base", "rule", "steps"), CASES)
def test_a_house_rule_does_what_it_says(base, rule, steps, tmp_path):
    check_example(tmp_path / "v.rules", base, rule, steps)


@pytest.mark.parametrize(("moved", "left"), [(2, 3), (7, 0)])
def test_random_cards_are_moved_while_there_are_any(moved, left, tmp_path):
    rule = (
        f"counter kept = 9 / extend setup: / > move {moved} random cards from player.1's hand to deck"
        " / > set kept to the count of cards in player.1's hand"
    )
    check_example(tmp_path / "v.rules", "last_card", rule, f"expect kept is {left}")
