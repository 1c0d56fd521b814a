"""Everyday wording about seeing cards, standings, limits and the ends of the track."""

import re

import pytest

from rulesrun.dsl.rulefile import RuleFile
from support.command import cli

ON_2 = "rule r when a pawn lands on 2: / > "
ENDS = "rule r when a turn ends: / > "
SCORES = "given: / > set player.1's score to 7 / > set player.2's score to 3 / then 1 / expect "
BOUNCE = "move your pawn forward by pips, bouncing back from the end"

# The base, its players, the house rule, and an example's steps. ` / ` ends a line, and `> ` indents one.
CASES = [
    ("forest", 2, "extend turn at the start: / > reveal a tile next to your dwarf",
     "then grid.(3, 4) / expect (the count of known tiles) is 1 and the tile on grid.(3, 4) is known"),
    ("snow_white", 4, "replace players 4 / teams: player.1 and player.3, player.2 and player.4",
     "given: / > move the Doc token to player.2's hand / > move Doc to steps.6 / then Doc, red / then Doc, steps.7"
     " / expect player.2 is winning and player.4 is winning and player.1 is not winning"),
    ("snow_white", 2, "replace rule dwarf_cottage: / > move the dwarf furthest behind forward 3 spaces",
     "given: / > move every dwarf to glade.1 / > move Doc to lane.6 / > move Happy to lane.3 / then Doc, blue"
     " / then Doc, lane.7 / then Happy / then lane.6 / expect Happy is on lane.6"),
    ("snakes", 2, "extend turn instead of if: / > " + BOUNCE,
     "given: / > move your pawn to track.99 / then 5 / then 3"
     " / expect red's pawn is on track.96 and blue's pawn is on track.3"),
    ("snakes", 2, "extend turn after roll: / > if you are in last place: / > > add 2 to the roll",
     "then 3 / then 6 / then 6 / then 2 / then 2 / expect red's pawn is on track.15 and blue's pawn is on track.12"),
    ("snakes", 2, "replace turn: / > roll two d6 as one_die and second / > move forward one_die + second spaces"
     " / > if both dice are the same: / > > roll again after moving",
     "then 1 / then 1 / then 1 / then 2 / expect red's pawn is on track.5 and you are blue"),
    ("snakes", 2, "rule r when a pawn reaches or passes square 5: / > you win",
     "then 3 / then 6 / expect blue is winning"),
    ("snakes", 2, "extend turn after roll: / > if your pawn is on the start and pips is not 6: / > > end the turn",
     "then 3 / then 6 / then 3 / then 1 / expect red's pawn is on track.0 and blue's pawn is on track.7"),
    ("snakes", 2, ON_2 + "miss a turn / > miss one more turn", "then 2 / then 3 / then 3 / expect you are blue"),
    ("snakes", 2, "change board: / > change ladder: 4 -> 7", "then 4 / expect red's pawn is on track.7"),
    ("goose", 3, "extend setup: / > every player except red starts on square 3",
     "expect red's pawn is on track.0 and blue's pawn is on track.3 and green's pawn is on track.3"),
    ("goose", 2, "rule r when a pawn lands on the well or the prison: / > you win",
     "given: / > move red's pawn to track.50 / then 1 / then 1 / expect red is winning"),
    ("ludo", 2, "extend turn after roll: / > if pips is 1 and you have a pawn in your yard:"
     " / > > move a pawn from your yard to your start space / > > end the turn",
     "then 1 / expect (the count of red pawns on north_side.1) is 1"),
    ("pig", 2, ENDS + "add 5 to your score, up to 10", SCORES + "player.1's score is 10"),
    ("pig", 2, ENDS + "add 1 to your score, up to 5", SCORES + "player.1's score is 7"),
    ("pig", 2, ENDS + "set your score to half of your score, rounded up", SCORES + "player.1's score is 4"),
    ("pig", 2, ENDS + "set your score to half of your score, rounded down", SCORES + "player.1's score is 3"),
    ("pig", 2, ENDS + "if every player's score >= 3: you win", SCORES + "player.1 is winning"),
    ("pig", 2, ENDS + "if every player's score is 7: you win", SCORES + "the game is not over"),
    ("pig", 2, ENDS + "if your score is at least 4 more than player.2's score: you win",
     SCORES + "player.1 is winning"),
    ("pig", 2, ENDS + "if player.2's score is at least 5 less than your score: you win",
     SCORES + "the game is not over"),
]  # fmt: skip


def variant(base, text):
    return f'variant "V" of "{base}"\n' + text.replace(" / ", "\n").replace("> ", "    ").replace("-    ", "-> ") + "\n"


def story(tmp_path, base, rule):
    (tmp_path / "v.rules").write_text(variant(base, rule))
    status, output, errors = cli("run", tmp_path / "v.rules", "--seed", "1", "--players", "2", "--bots", "random")
    assert status == 0, errors
    return output


@pytest.mark.parametrize(("base", "players", "rule", "steps"), CASES, ids=[case[2] for case in CASES])
def test_a_house_rule_does_what_it_says(base, players, rule, steps, tmp_path):
    example = f'example "it does" with {players} players: / > {steps.replace(" / ", " / > ")}'
    (tmp_path / "v.rules").write_text(variant(base, f"{rule} / {example}"))
    status, output, errors = cli("test", tmp_path / "v.rules")
    assert status == 0, output + errors
    assert "1 passed" in output


def test_a_peek_at_a_card_in_a_rivals_hand_shows_one(tmp_path):
    told = story(tmp_path, "snow_white", "extend turn at the start: / > peek at a token in the next player's hand")
    assert re.search(r"1\. Player 1 looks at (?:the \w+|an Animal Friends) token in Player 2's hand", told)


def test_random_cards_are_different_ones(tmp_path):
    rule = "set pairs to 2 / extend setup: / > show 3 random cards to everyone"
    setup = story(tmp_path, "memory", rule).partition("   1. ")[0]
    assert len(set(re.findall(r"table (\d)", setup))) == 3


def test_a_bounce_that_could_never_happen_is_refused():
    (error,) = RuleFile.from_text(variant("snakes", "extend turn instead of move: / > " + BOUNCE)).check()
    assert "can never bounce" in error.message


@pytest.mark.parametrize(
    ("line", "warns"),
    [
        ("show a token in your hand", True),
        ("show a token to you", True),
        ("show every token in your hand", False),
        ("show a Doc token", False),
        ("reveal a token in your hand", False),
    ],
)
def test_showing_a_card_where_several_match_is_warned_of(line, warns):
    found = RuleFile.from_text(variant("snow_white", f"extend turn at the start: / > {line}")).check()
    assert [each.message for each in found] == ["`show` shows every such token, not just one"] * warns


def test_their_is_each_players_own(tmp_path):
    rule = "extend setup: / > for each player: / > > move one of their pawns to their start space"
    setup = story(tmp_path, "ludo", rule).partition("   1. ")[0]
    assert setup.count("north side 1") == setup.count("south side 1") == 1
