"""What authors can say about how play is told, and what is told when they say nothing."""

import pytest

import rulesrun
from rulesrun.interpreter.narration.scoreboard import Scoreboard, build_scoreboard
from rulesrun.interpreter.narration.story import describe_ending
from rulesrun.interpreter.runtime.events import decode_events
from rulesrun.interpreter.session.animation import animate
from rulesrun.interpreter.session.component_styles import ComponentStyles
from rulesrun.interpreter.session.questions import build_question
from support.games import ROOT

TABLE = """game "T"
players 2: red, blue
pieces pawn per player
cards card: ace, king, queen
pile hand per player, seen by its owner
pile table
counter coins per player = 0
counter hits = 0
board:
    path track: 1 to 3
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "t.rules").write_text(TABLE + text)
        return rulesrun.load(tmp_path / "t.rules")

    return load


def take(state, *labels):
    for label in labels:
        state = state.after(next(action for action in state.actions() if state.label(action) == label))
    return state


def ask(state):
    return build_question(ComponentStyles(state.game), state)


def steps(state):
    events = decode_events(state.game.program, state.view().observations)
    return [(step.kind, step.text) for step in animate(ComponentStyles(state.game), events) if step.kind != "turn"]


def test_the_clauses_together():
    start = rulesrun.load(ROOT / "tests/language/telling.rules").start()
    assert ask(start).text == "How many, with a fee of 2?"
    end = take(start, "1", "3")
    assert end.view().story() == ["1. Player 1 earns 1 coin.", "2. Player 2 earns 3 coins."]
    assert describe_ending(end) == "Player 2 wins after 2 turns, because they made 1 coin."
    assert ("spent", None, 4) in end.view().counters


def test_quiet_steps_are_observed_but_neither_told_nor_animated(load):
    script = 'to pay:\n    add 1 to hits\n    say "Paid."\nturn:\n{}    add 5 to your coins\n    you win\n'
    quiet, loud = (load(script.format(call)).start() for call in ("    quietly:\n        do pay\n", "    do pay\n"))
    assert quiet.view().story() == ["1. Paid. Red raises their coins to 5."]
    assert steps(quiet) == [("note", "Paid."), ("count", "Red raises their coins to 5")]
    assert quiet.view(2) == loud.view(2)


def test_a_rule_set_off_quietly_is_still_told(load):
    rule = "rule hit when a pawn lands on track.2:\n    add 1 to hits\n    you win\n"
    end = load(f"turn:\n    quietly:\n        move your pawn to track.2\n{rule}").start()
    assert end.view().story() == ["1. Hit: Red raises hits to 1."]


def test_a_deed_is_one_clause_and_its_moves_are_animated_under_its_words(load):
    moves = "        move your pawn to track.1\n        move your pawn to track.3\n"
    end = load(f'turn:\n    add 1 to hits\n    telling "hops", 2, "time(s)":\n{moves}    you win\n').start()
    assert end.view().story() == ["1. Red raises hits to 1 and hops 2 times."]
    assert steps(end)[1:] == [("move", "Red hops 2 times")] * 2


def test_a_question_is_no_observation(load):
    asked, plain = (
        load(f"turn:\n    choose a player{each}\n    you win\n").start() for each in (', asking "Who?"', "")
    )
    assert (asked.view(1), asked.key) == (plain.view(1), plain.key)


DEALT = "setup:\n    shuffle every card\n    deal 1 from every card to every hand\n"


def test_a_question_names_only_the_cards_that_its_seat_has_seen(load):
    finds = "    find a card in your hand as mine\n    find a card in your opponent's hand as theirs\n"
    state = load(f'{DEALT}turn:\n{finds}    choose a player, asking "Play", mine, "on", theirs, "?"\n').start()
    while state.is_chance:
        state = state.after(state.actions()[0])
    (mine,) = (card.face for card in state.view(1).cards if card.owner == 1)
    assert ask(state).text == f"Play the {mine} card on a card?"


def test_a_question_that_would_tell_a_secret_is_refused(load):
    with pytest.raises(rulesrun.RulesError, match="this question would tell a secret"):
        load(f'{DEALT}turn:\n    choose a player, asking "Aces:", the count of ace cards in your opponent\'s hand\n')


def test_a_question_without_its_comma_is_told_so(load):
    with pytest.raises(rulesrun.RulesError, match="put a comma before it"):
        load('turn:\n    choose a player asking "Who?"\n')


def test_a_score_that_only_the_scoreboard_reads_is_not_unused(load):
    source = load("a player's score is its coins * 2\nturn:\n    you win\n").source
    assert not [each for each in source.check() if "`score`" in each.message]


def test_only_a_counter_can_be_unspoken(load):
    with pytest.raises(rulesrun.RulesError, match="`unspoken` does not belong here"):
        load("pile bin, unspoken\nturn:\n    you win\n")


def test_a_rule_is_credited_only_with_what_it_did(load):
    turn = "turn:\n    move your pawn to track.2\n    add 5 to your coins\n    you win\n"
    end = load(f"{turn}to count:\n    add 1 to hits\nrule hit when a pawn lands on track.2:\n    do count\n").start()
    told = ["Red puts their pawn on track 2", "Hit: Red raises hits to 1", "Red raises their coins to 5"]
    assert end.view().story() == [f"1. {'. '.join(told)}."]
    assert [text for _, text in steps(end)] == told


def test_a_choice_in_setup_is_told_as_a_choice(load):
    draft = "    acting as blue:\n        choose a card in table\n        move the card to your hand\n"
    game = load(f"setup:\n    quietly:\n        move every card to table\n{draft}turn:\n    you win\n")
    story = take(game.start(), "king card in the table").view().story()
    assert story[0] == "Setup: Blue chooses the king card and puts it in their hand."


def test_a_chosen_player_is_named_in_the_animation(load):
    end = take(load("turn:\n    choose an opponent\n    you win\n").start(), "Blue")
    assert steps(end) == [("note", "Red chooses Blue")]


def test_labels_name_things_for_players_but_not_for_programs(load):
    hints = 'drawing:\n    label ace card: "magic lantern"\n    label king: "monarch"\n    label table: "shelf"\n'
    turn = "turn:\n    choose a card in table\n    move the card to your hand\n    you win\n"
    start = load(f"setup:\n    move every card to table\n{turn}{hints}").start()
    assert [choice.label for choice in ask(start).choices][:2] == [
        "magic lantern in the shelf",
        "monarch card in the shelf",
    ]
    assert "the magic lantern from the shelf" in take(start, "ace card in the table").view().story()[-1]


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("choose a space; move your pawn to the space", "Choose where your pawn goes"),
        ("choose a card in table; move the card to your hand", "Choose a card to put in your hand"),
        ("choose a card in table; show the card", "Choose a card to show to everybody"),
        ("choose a card in table; take the card out of play", "Choose a card to take out of play"),
        ("choose an opponent; the opponent misses a turn", "Choose who misses a turn"),
        ("choose a number from 1 to 2; set hits to the number", "Choose a number for the hits"),
    ],
)
def test_a_default_prompt_says_what_the_choice_does(load, script, text):
    lines = "".join(f"    {line}\n" for line in script.split("; "))
    assert ask(load(f"setup:\n    move every card to table\nturn:\n{lines}").start()).text == text


def test_a_sum_of_cards_in_sight_is_shown_and_one_of_hidden_cards_is_not(load):
    lets = "    let seen be the count of ace cards in table\n    let hidden be the count of ace cards in your hand\n"
    turn = f"turn:\n{lets}    choose a player\n    add seen + hidden to hits\n"
    assert ask(load(f"setup:\n    move every card to table\n{turn}").start()).numbers == [("seen", 1)]


def test_pigs_final_score_has_the_last_pot():
    start = rulesrun.load("pig", options={"goal": 10}).start()
    end = take(start, "6", "hold", "3", "hold", "5")
    assert describe_ending(end).endswith("by reaching 10. Final score: 11 for Player 1, 3 for Player 2.")


def test_kalahs_score_counts_the_seeds_left_in_the_pits():
    end = take(rulesrun.load("kalah", options={"pits": 1, "start": 2}).start(), "south row")
    assert build_scoreboard(end) == Scoreboard("seeds", [1, 3])


def test_othellos_score_is_the_discs_on_the_board():
    assert build_scoreboard(take(rulesrun.load("othello").start(), "row 3 column 4")) == Scoreboard("discs", [4, 1])


def test_a_file_can_define_its_score_and_a_secret_one_waits_for_the_end(load):
    score = "a player's score is the count of ace cards in its hand\n"
    start = load(f"{score}setup:\n    move every card to red's hand\nturn:\n    choose a player\n    you win\n").start()
    assert build_scoreboard(start) is None
    assert build_scoreboard(take(start, "Red")) == Scoreboard("score", [1, 0])
