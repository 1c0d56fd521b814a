"""Rules that load but play another game get one warning, on their own line. Its fix makes them play as meant."""

from pathlib import Path

import pytest

from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.runtime.examples import run_examples

FOLDER = Path(__file__).with_name("misread")
TABLE = """\
game "Table"
players 2: red, blue
cards card: 1 to 10
pile deck
pile hand per player
pile discards
counter coins per player = 0
die d6: 1 to 6
rule finish when a turn ends if (the count of cards in deck) + your coins is 50:
    you win
"""
HANDS = "setup:\n  deal 5 from every card to every hand\n"
IDLE = "turn:\n  roll d6 as pips\n  add pips to your coins\n"


def stored(name):
    return (FOLDER / f"{name}.rules").read_text(encoding="utf-8")


def variant(base, text):
    return f'variant "V" of "{base}"\n{text}\n'


def warnings_of(text):
    found = RuleFile.from_text(text, "mine.rules").check()
    assert all(each.severity == "warning" for each in found), found
    return [each for each in found if each.hint != "use it, or delete it"]


def passes(text, steps):
    example = '\nexample "as meant":\n' + "".join(f"    {line}\n" for line in steps.split("; "))
    return not run_examples(RuleFile.from_text(text + example))[-1].failures


ONTO_TRAP = "given:;   take every tile off the board;   move a trap tile to grid.(3, 4); then grid.(3, 4); "
SENT_HOME = ONTO_TRAP + "expect purple's dwarf is on grid.(4, 4) and you are red"
HOME = "move the dwarf to your hat space"

# The text, words on the line that is warned of, words of the warning, and an example of what was meant.
FIXED = {
    "a starved rule": (stored("dead_rule"), "sent_home", "before magic", SENT_HOME),
    "a starved line": (
        variant("forest", f"rule r when a dwarf lands on a tile:\n  if the tile is trap:\n    {HOME}"),
        HOME,
        "before magic",
        SENT_HOME,
    ),
    "a starved guard": (
        variant("forest", f"rule r when a dwarf lands on a space if there is a trap tile on the space:\n  {HOME}"),
        "rule r",
        "can never fire",
        SENT_HOME,
    ),
    "starved on most faces": (
        variant("forest", f"rule r when a dwarf lands on a tile:\n  {HOME}"),
        "rule r",
        "on a `trap`",
        SENT_HOME,
    ),
    "starved by the same word": (
        variant("forest", "rule r when a dwarf lands on a due space:\n  you play next"),
        "rule r",
        "before clue",
        "given:;   move purple's dwarf to grid.(7, 3); then grid.(8, 3); expect you are purple",
    ),
    "a second way to end the game": (
        variant("goose", "rule r when a pawn lands on track.63:\n  blue wins"),
        "rule r",
        "replace rule finish",
        "given:;   move your pawn to track.61; then 1; then 1; expect blue is winning",
    ),
    "an extension after the end": (
        variant("pig", "extend turn:\n  subtract 1 from your score"),
        "subtract 1",
        "when a turn ends",
        "then 1; expect player.1's score is -1",
    ),
    "an extension that some turns skip": (
        variant("ludo", "counter goes = 0\nextend turn:\n  add 1 to goes"),
        "extend turn",
        "skipped",
        "then 6; expect goes is 1",
    ),
    "a second spin": (
        stored("second_spin"),
        "        spin",
        "again",
        "then Doc, red; then Happy, blue; then Happy, lane.4",
    ),
    "a second let": (
        TABLE
        + "turn:\n  roll d6 as pips\n  let gain be pips\n  if pips is 6:\n    let gain be 12\n  add gain to your coins",
        "be 12",
        "set gain to",
        "then 6; expect red's coins is 12",
    ),
    "a let for a counter": (
        TABLE + "turn:\n  let coins be 9\n  choose a card",
        "let coins",
        "set your coins to",
        "expect red's coins is 9",
    ),
    "a spin that nothing reads": (
        variant("goose", "rule r when a pawn lands on track.2:\n  roll d6 as pips"),
        "roll",
        "never used",
        "then 1; then 1; then 1; then 2; expect red's pawn is on track.5 or red's pawn is on track.8",
    ),
    "a deal from hands": (
        stored("deal_from_hands"),
        "deal 3",
        "spare tokens",
        "expect (the count of tokens in player.1's hand) is 5",
    ),
    "a deal in a loop": (
        TABLE + IDLE + "setup:\n  for each player:\n    deal 5 from every card to the player's hand",
        "deal 5",
        "spare",
        "expect (the count of cards in red's hand) is 5",
    ),
    "a deal that forgets the deck": (
        TABLE + IDLE + "setup:\n  move every card to deck\n  deal 9 from cards to red's hand\n"
        "  deal 1 from cards to blue's hand",
        "blue's",
        "from deck",
        "expect (the count of cards in red's hand) is 9",
    ),
    "the plural after a choice": (
        TABLE + "turn:\n  choose a card\n  move the cards to discards",
        "the cards",
        "every card",
        "then 3; expect (the count of cards in discards) is 1",
    ),
    "a plural choice": (
        TABLE + "turn:\n  choose cards\n  move the cards to discards",
        "choose",
        "just one",
        "then 3; expect (the count of cards in discards) is 1",
    ),
    "out in the middle of a turn": (stored("out_mid_turn"), "are out", "end the turn", "then 1; expect you are blue"),
    "out in a rule": (
        variant("forest", "rule r when a dwarf lands on a hat space:\n  you are out"),
        "are out",
        "can still choose",
        "then grid.(5, 4); expect you are red",
    ),
    "an action with nothing to choose": (
        TABLE + 'turn:\n  choose one:\n    "play":\n      choose a card in your hand\n      move the card to discards\n'
        '    "draw":\n      deal 1 from spare cards to your hand',
        '"play"',
        "nothing to choose",
        'expect choices:;   "draw"',
    ),
    "you in setup": (
        variant("goose", "extend setup:\n  move your pawn to track.10"),
        "your pawn",
        "first seat",
        "expect every pawn is on track.10",
    ),
    "you in a loop": (
        TABLE + IDLE + "setup:\n  for each player:\n    add 2 to your coins",
        "add 2",
        "same player",
        "expect blue's coins is 2",
    ),
    "you for the owner": (
        variant("goose", "rule r when a turn starts:\n  choose a pawn of an opponent\n  move the pawn to track.63"),
        "move the pawn",
        "`finish`",
        "then track.0; expect blue is winning",
    ),
    "a stray otherwise": (
        TABLE + "turn:\n  roll d6 as pips\n  if pips is 1:\n    set your coins to 10\n  if pips is 2:\n"
        "    set your coins to 20\n  otherwise:\n    set your coins to 0",
        "is 2",
        "otherwise if",
        "then 1; expect red's coins is 10",
    ),
}


def only_warning(text, line, words):
    (warning,) = warnings_of(text)
    assert warning.at.file == "mine.rules"
    assert line in text.split("\n")[warning.at.line - 1]
    assert words in f"{warning.message} {warning.hint}"
    return warning


@pytest.mark.parametrize("name", FIXED)
def test_the_fix_plays_as_meant(name):
    text, line, words, meant = FIXED[name]
    corrected = [fix.apply(text) for fix in only_warning(text, line, words).fixes]
    assert [warnings_of(each) for each in corrected] == [[]] * len(corrected)
    assert passes(corrected[0], meant)
    assert not passes(text, meant)


WARNED = {
    "choosing cards": (stored("plural_choose"), "choose", "every card in the game"),
    "a name before a plural": (
        TABLE + HANDS + "turn:\n  let gifts be 2\n  choose gifts cards in your hand\n  move the card to discards",
        "choose",
        "choose exactly gifts cards",
    ),
    "a word's number": (stored("word_number"), "say", "a word has no `number`"),
    "a face that has ended the turn": (
        variant("forest", "extend rule magic:\n  if the tile is trap:\n    you miss a turn"),
        "if",
        "only be `plain`",
    ),
    "a rule that has ended": (variant("forest", "extend rule clue:\n  you play next"), "play next", "before clue"),
    "a throw that has ended the turn": (
        variant("ur", "extend turn:\n  if pips is 0:\n    you play next"),
        "if",
        "1 to 4",
    ),
    "a throw that the die lacks": (
        variant("snakes", "extend turn:\n  if pips is 7:\n    you play next"),
        "if",
        "1 to 6",
    ),
    "two values at once": (TABLE + IDLE + "  if pips is 1 and pips is 2:\n    you win", "and pips", "never true"),
    "a counter that never changes": (
        variant("snakes", "counter lives per player = 3\nrule r when a turn ends if your lives is 0:\n  you are out"),
        "rule r",
        "anything but 3",
    ),
    "a space that there is not": (
        variant("snakes", "rule r when a pawn lands on a space if the space's number > 100:\n  you win"),
        "rule r",
        "no space",
    ),
    "only without landing": (
        variant("ludo", "rule r when a pawn lands on a yard space:\n  you miss a turn"),
        "rule r",
        "without landing",
    ),
    "a replaced win": (
        variant("forest", "replace rule magic when a dwarf lands on a tile:\n  end the turn"),
        "replace",
        "drops `you win`",
    ),
    "a starved win": (
        variant("snakes", "rule r before finish when a pawn lands on track.100:\n  end the turn"),
        "rule r",
        "keeps `finish`",
    ),
    "an option that nothing reads": (
        variant("forest", "set traps to 3\nreplace cards tile: plain x 20, trap x 8, purple, red, green, yellow"),
        "set traps",
        "changes nothing",
    ),
    "plays next twice": (
        variant("snakes", "extend turn:\n  if pips is 6:\n    you play next\n  the next player plays next"),
        "you play",
        "only the latest",
    ),
    "an overwritten counter": (
        TABLE + IDLE + "setup:\n  set red's coins to 3\n  set every player's coins to 1",
        "to 3",
        "is lost",
    ),
    "a change that comes too late": (variant("goose", "extend turn:\n  add 2 to square"), "add 2", "never read"),
    "a roll again that comes too late": (
        variant("snakes", "extend turn:\n  if pips is 6:\n    roll d6 again as pips"),
        "again",
        "you play next",
    ),
    "a choice that is lost": (
        variant("snow_white", "extend turn:\n  if shade is red:\n    choose a dwarf\n  move the dwarf to lane.1"),
        "choose",
        "a new `dwarf`",
    ),
    "a deal with none left": (
        variant("snow_white", "extend setup:\n  deal 1 from every token to player.1's hand"),
        "deal",
        "none are left",
    ),
}


@pytest.mark.parametrize("name", WARNED)
def test_one_warning_on_the_authors_line(name):
    only_warning(*WARNED[name])


def test_a_words_number_gets_one_diagnosis_with_or_without_colours():
    texts = stored("word_number"), stored("word_number").replace(": white, black", "")
    coloured, plain = (RuleFile.from_text(text).check() for text in texts)
    assert [(each.at.line, each.message) for each in coloured] == [(each.at.line, each.message) for each in plain]


SOUND = {
    "a rule on plain tiles": variant("forest", "rule r when a dwarf lands on a plain tile:\n  turn the tile faceup"),
    "out where a later rule ends the turn": variant(
        "forest", "rule r before magic when a dwarf lands on a trap tile:\n  you are out"
    ),
    "out, or else rich": TABLE + IDLE + "  if your coins is 13:\n    you are out\n  if your coins > 20:\n    you win",
    "out on another throw": TABLE + IDLE + "  if pips is 1:\n    you are out\n  if pips is 6:\n    you win",
    "a bump that wins nothing": variant(
        "snakes",
        "rule r when a pawn lands on a pawn of an opponent as victim:\n"
        "  move victim to a space from victim going backward by 1",
    ),
    "a bonus roll": TABLE
    + "turn:\n  roll d6 as pips\n  if pips is 6:\n    roll d6 as pips\n    add pips to your coins\n"
    "  add pips to your coins",
    "deals that come to the stock first": TABLE
    + IDLE
    + "setup:\n  move every card to discards\n  deal 5 from cards to red's hand\n  deal 5 from cards to blue's hand",
    "a fresh deal": TABLE + HANDS + IDLE + "  shuffle every card\n  deal 5 from every card to every hand",
    "deals of different cards": TABLE + IDLE + "setup:\n  deal (every card where its number < 6) among red's hand\n"
    "  deal (every card where its number > 5) among blue's hand",
    "an action with a test": TABLE + HANDS + 'turn:\n  choose one:\n    "play" if your hand is not empty:\n'
    '      choose a card in your hand\n      move the card to discards\n    "rob":\n      choose an opponent\n'
    "      add 1 to the opponent's coins",
    "a default and an exception": TABLE + IDLE + "  the next player plays next\n  if pips is 6:\n    you play next",
    "a die that an option sizes": TABLE.replace("1 to 6", "1 to sides")
    + "option sides = 4 from 2 to 8\n"
    + IDLE
    + "  if pips is 6:\n    you play next",
    "one seat in setup": TABLE + IDLE + "setup:\n  set player.1's coins to 2\n  for each player:\n"
    "    acting as the player:\n      add 1 to your coins",
}


@pytest.mark.parametrize("name", SOUND)
def test_what_only_looks_alike(name):
    assert warnings_of(SOUND[name]) == []


STOCK = 'game "G"\nplayers 2\na stock is 3\npieces pawn\nturn:\n  move the pawn to a space\n  you win\n'
USED = {
    "the size of a deck": stored("false_unused"),
    "a city that a search reaches": stored("city_unreachable"),
    "a city that a distance reaches": stored("city_unreachable").replace(
        "city.2 is (a space from city.1 going freely through occupied)",
        "(the distance from city.1 to city.2 through occupied) < 3",
    ),
    "the length of a path": STOCK + "board:\n  path lane: 1 to stock",
    "the size of a grid": STOCK + "board:\n  grid stock by stock",
    "the limit": STOCK + "limit stock turns\nboard:\n  path lane: plain",
}


@pytest.mark.parametrize("name", USED)
def test_what_is_used_is_not_called_unused(name):
    assert RuleFile.from_text(USED[name]).check() == ()
