"""Everyday wording of card and dice games: it means what it says, or is refused with words that help."""

import pytest

import rulesrun
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.runtime.examples import run_examples
from support.command import cli
from support.games import take

# Red holds two kings, and has three aces on the table. Blue has two kings there, and green one.
GAME = """game "T"
players 3: red, blue, green
cards card: ace x 3, king x 5
pile hand per player, seen by its owner
pile table per player
pile discards
dice cube x 3: 1 to 6
counter score per player = 5
counter coins per player = 5
a player's kings is the count of king cards in its table
setup:
    move every ace card to red's table
    deal 2 from every spare card to red's hand
    deal 2 from every spare card to blue's table
    deal 1 from every spare card to green's table
turn:
    roll all the dice
"""


def game_with(lines):
    return GAME + "".join(f"    {line}\n" for line in lines.split(" | "))


def scores(*each):
    return " and ".join(f"{who}'s score is {n}" for who, n in zip(("red", "blue", "green"), each, strict=True))


MEANINGS = [
    ("every player with the most kings gains 2 points", scores(5, 7, 5)),
    ("if you have at least 1 king, you gain 1 point", scores(5, 5, 5)),
    ("if blue has more kings than green, you gain 1 point", scores(6, 5, 5)),
    ("if you have an ace card in your table, you gain 1 point", scores(6, 5, 5)),
    ("if you have a king card on your table, you gain 1 point", scores(5, 5, 5)),
    ("discard all cards from your table", "red's table is empty and the count of cards in red's hand is 2"),
    ("discard your hand", "red's hand is empty and the count of cards in discards is 2"),
    ("discard every card in every table except king cards", "red's table is empty and blue's kings is 2"),
    ("lose 2 points from your coins", "red's coins is 3 and red's score is 5"),
    ("gain 5 points for every 2 ace cards in your table", scores(10, 5, 5)),
    ("every player loses 1 point for each card in their table", scores(2, 3, 4)),
    ("the players with the most score split 7 points", scores(7, 7, 7)),
    ("the players with the most coins split -7 points", scores(3, 3, 3)),
    ("the players with the second most kings split 3 points", scores(5, 5, 8)),
    ("the players with the second most coins split 3 points", scores(5, 5, 5)),
    ("subtract 6 from the score of every player with the fewest kings", scores(-1, 5, 5)),
    ("pass every hand to the right", "the count of cards in green's hand is 2"),
    ("for each player starting with blue: |     add 1 to red's coins |     set the player's score to red's coins",
     scores(8, 6, 7)),
    ("set a 6 die aside", "the count of aside cubes is 1 and there is a 6 cube"),
    ("set every 6 die aside", "the count of aside cubes is 2"),
    ("set your score to the total of the dice", scores(13, 5, 5)),
    ("if at least 2 dice show 6 and no die shows 2, you gain 1 point", scores(6, 5, 5)),
    ("if every die shows 6, you gain 1 point", scores(5, 5, 5)),
    ("if there are exactly 1 cubes with the same number and your score == 5, you gain 1 point", scores(6, 5, 5)),
    ("if there are exactly 2 cards with the same face and your score == 5, you gain 1 point", scores(5, 5, 5)),
]  # fmt: skip


@pytest.mark.parametrize(("lines", "expected"), MEANINGS, ids=[case[0][:50] for case in MEANINGS])
def test_a_line_does_what_it_says(lines, expected):
    text = f'{game_with(f"{lines} | choose a player")}example "e":\n    then 6, 1, 6\n    expect {expected}\n'
    (outcome,) = run_examples(RuleFile.from_text(text))
    assert [(fault.message, fault.hint) for fault in outcome.failures] == []


@pytest.mark.parametrize(
    ("lines", "message", "hint"),
    [
        ("whoever has the most aces wins", "`aces` could mean", "every ace card in its table"),
        ("if there are 2 cards in discards, you win", "could mean", "`if there are exactly 2 cards in discards:`"),
        ("if 2 dice show 6, you win", "could mean", "`if at least 2 dice show 6:`"),
        ("if you have an ace card in your discards: |     you win", "the words that go with `have`", "write it like"),
        ("gain 5 points whenever it rains in spain", "the words that go with `gain`", "`you gain 2 coins`"),
        ("roll all the dice quickly with gusto", "`with` is not understood", "read as `roll every dice quickly"),
        ("if a card likes 6: |     you win", "missing or misplaced before this `:`", "`if pips is 6:`"),
        ("set 2 cubes aside", "`2` is not understood", "`choose 2 dice as picked`"),
        ('pick one at random: |     "a":  |         you win', "not labels", "`spinner`"),
        ("roll the 2 cubes", "not how many", "`choose exactly 2 cubes`"),
    ],
)
def test_a_line_is_refused_for_the_right_word(lines, message, hint):
    with pytest.raises(RulesError) as raised:
        RuleFile.from_text(game_with(lines)).rules()
    (fault,) = raised.value.diagnostics
    assert message in fault.message
    assert hint in fault.hint


@pytest.mark.parametrize(
    ("lines", "steps", "told"),
    [
        ("set every 6 cube aside | roll every 1 cube", ["2"], "Red rolls 6, 1, 6, sets aside 6 and 6, then rolls 2."),
        ("roll every 1 cube", ["2"], "Red rolls 6, 1, 6, then rolls 2."),
        ("add 2 to blue's coins", [], "Blue's coins go up to 7."),
        ("set every player's score to 0", [], "Score is now 0 for everybody."),
        ("add 1 to your score | subtract 1 from blue's score", [], "Red's score goes up to 6 and Blue's down to 4."),
        ("choose a number from 1 to 9 | set your coins to it", ["7"], "then sets their coins to 7."),
        ("you may: |     show your hand", ["pass"], "then declines to show their hand."),
        ("choose an opponent | choose a card in discards", ["Blue"], "chooses Blue, then has nothing more to choose."),
    ],
)
def test_the_story(lines, steps, told, tmp_path):
    (tmp_path / "t.rules").write_text(game_with(lines))
    state = rulesrun.load(tmp_path / "t.rules").start()
    for label in ("6", "1", "6", *steps):
        state = take(state, label)
    assert state.view().story()[1].endswith(told)


@pytest.mark.parametrize(
    ("lines", "sentence"),
    [
        ("set a 6 die aside", "Set aside a cube whose number is 6."),
        ("add the total of the dice to your score", "the sum of the numbers on all cubes"),
        ("add 5 * (your coins / 2) to your score", "5 times (your number of coins divided by 2 (rounded down))"),
        ("let ship be no | set ship to yes | if ship, you win", "If the answer to “ship?” is yes"),
        ("repeat 3 times as throw: |     if throw is 3, you win", "if the throw is 3"),
        ("every player with the most kings gains 2 points", "add 2 to that player's score"),
        ("every player with the second most coins wins", "(among those whose number of coins is less than"),
    ],
)
def test_the_rulebook(lines, sentence, tmp_path):
    (tmp_path / "t.rules").write_text(game_with(lines))
    status, output, _ = cli("explain", tmp_path / "t.rules")
    assert status == 0
    assert sentence.lower() in " ".join(output.split()).lower()


def test_a_court_card_is_told_without_its_number(tmp_path):
    text = 'game "T"\nplayers 1\ncards card: 2 to 3, jack+11\nturn:\n    play the jack card\n    you win'
    (tmp_path / "t.rules").write_text(text)
    assert rulesrun.load(tmp_path / "t.rules").start().view().story() == ["1. Player 1 plays jack."]


def test_of_a_chosen_word_still_means_an_owner_where_seats_have_colours_and_is_warned_of():
    text = game_with("choose a rank | move every card of the rank to discards | you win") + "kind rank: ace, king\n"
    assert any("write `a rank card`" in each.hint for each in RuleFile.from_text(text).check())
