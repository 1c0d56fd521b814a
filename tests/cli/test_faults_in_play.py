"""Faults and stalls: what is said of them, and the story that leads up to them."""

import json
import pickle
import shutil
from pathlib import Path

import pytest

import rulesrun
from rulesrun.interpreter.runtime.observations import OMNISCIENT
from rulesrun.interpreter.simulation.watched_game import WatchedGame
from support.command import cli

HEAD = """game "G"
players 2
pieces pawn: Ann, Bob
pieces coin x 2
cards card: ace, king
pile hand per player
counter n = 0
die d1: 1, 1
board:
    marks: spring, well
    path lane: plain  spring  well
    route forward: lane -> lane
turn:
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "faults", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def game_with(turn, more=""):
    Path("g.rules").write_text(HEAD + "".join(f"    {line}\n" for line in turn.split(";")) + more)
    return "g.rules"


@pytest.mark.parametrize(
    ("turn", "details"),
    [
        ("set n to 6 / n", "`n` is 0"),
        ("set n to 2000000000;add n to n", "`n` is 2000000000"),
        ("let far be n + 7;move Ann to lane.(far)", "`far` is 7"),
        ("move Bob to lane.1;move Ann to lane.1;move the pawn on lane.1 to lane.2", "Ann and Bob are on lane 1"),
        ("let p be Ann;move Bob to p's space", "off the board"),
        ("find a pawn where it is Ann;take the pawn out of play;move the pawn to lane.1", "Ann out of play"),
        ("find an ace card;take the card out of play;move the card to your hand", "the ace card out of play"),
        (
            "move the ace card to lane.1;find a king card;move the card to lane.1",
            "the king card and the ace card would both be on lane 1",
        ),
        ("find an ace card;move the card to the card's owner's hand", "is nobody"),
    ],
)
def test_a_fault_names_the_things_involved(turn, details):
    game = rulesrun.load(game_with("roll d1 as pips;" + turn))
    with pytest.raises(rulesrun.RulesError) as caught:
        game.start().after(game.start().actions()[0])
    assert details in caught.value.diagnostics[0].message
    assert caught.value.story[-1].startswith("1. Player 1 rolls 1")
    assert pickle.loads(pickle.dumps(caught.value)).story == caught.value.story


def test_a_fault_names_dice_by_what_they_show():
    """The dice outnumber their sides, so a die's place in the handful cannot pass for a side."""
    state = rulesrun.load(game_with("roll every cube;set cube aside", "dice cube x 4: 5 to 6\n")).start()
    with pytest.raises(rulesrun.RulesError, match="more than one such die: 5, 5, 5 and 6"):
        for side in (0, 0, 0, 1):
            state = state.after(state.actions()[side])


def test_the_story_reaches_the_move_that_failed_and_the_fix_mends_it():
    status, story, errors = cli("run", "hidden_cause.rules", "--seed", 1)
    assert status == 1
    assert "moves Bashful to lane 1" in story.splitlines()[-2]
    assert "Doc, Happy, Sleepy, Sneezy and Dopey are on lane 1" in errors
    with pytest.raises(rulesrun.RulesError) as caught:
        rulesrun.simulate(rulesrun.load("hidden_cause.rules"), 5, seed=1, engine="reference", jobs=1)
    (fix,) = caught.value.diagnostics[0].fixes
    mended = fix.apply(Path("hidden_cause.rules").read_text())
    assert mended.rstrip().endswith("move victim to the start space without landing")


def test_a_word_is_named_with_its_wheel():
    _, story, errors = cli("run", "four_dwarfs.rules", "--seed", 1)
    assert "`shown` is Sleepy, from the wheel `cottage_wheel`" in errors
    assert "dials the cottage wheel to Sleepy" in story.splitlines()[-2]


@pytest.mark.parametrize("line", ["simulate g.rules --games 2", "test g.rules", "play g.rules --bots random,random"])
def test_every_command_tells_the_move_and_the_things(line):
    game_with("roll d1 as pips;move Ann to lane.3;set n to pips / n", 'example "e":\n    then 1\n')
    status, _, errors = cli(*line.split())
    assert status == 1
    assert errors.index("Ann on lane 3") < errors.index("this divides by 0: `pips` is 1; `n` is 0")


def test_play_keeps_secrets_out_of_the_story():
    secret = "move the ace card to your vault;roll d1 as pips;set n to 1 / n"
    game_with("shuffle every card;" + secret, "pile vault per player, seen by its owner\n")
    _, _, errors = cli("play", "g.rules", "--bots", "random,random")
    assert "rolls 1" in errors
    assert "ace card" not in errors


def test_a_standstill_is_told_in_a_few_lines():
    _, story, _ = cli("run", "nobody_can_move.rules", "--bots", "random", "--seed", 8)
    assert "Nobody has been able to move since turn 9" in story
    assert "unfinished after 10,000 turns" in story
    assert len(story.splitlines()) < 25


def test_json_and_saved_games_hold_the_whole_game():
    Path("short.rules").write_text(Path("nobody_can_move.rules").read_text() + "limit 700 turns\n")
    _, text, _ = cli("run", "short.rules", "--bots", "random", "--seed", 8, "--json", "--save", "game.json")
    told = json.loads(text)
    assert (told["turns"], told["unfinished"], len(told["story"])) == (700, True, 700)
    _, story, _ = cli("replay", "game.json")
    assert "Nobody has been able to move since turn 9" in story
    assert len(story.splitlines()) < 25


def test_an_endless_walk_is_given_up_early():
    watched = WatchedGame(rulesrun.load("endless_walk.rules"), ["careful"], 1, 4)
    assert max(watched.play()) < 100
    assert watched.state.turns < 200
    assert (watched.unfinished.stall.limit, watched.unfinished.turns) == ("turns", 10_000)
    assert "`sent_home`" in watched.cause(OMNISCIENT).text


SPRING = "rule up when a pawn lands on a spring space:\n    move the pawn to lane.3\n"
WELL = "rule down when a pawn lands on a well space:\n    move the pawn to lane.2\n"
SHUFFLE = "choose a pawn;move the pawn to lane.1"


@pytest.mark.parametrize(
    ("turn", "more", "bots", "cause"),
    [
        ("set n to 1 - n", "", "random", "Turns 1 and 2 repeat over and over"),
        ("roll d1 as pips", "", "random", "Nothing has changed since the start"),
        ("repeat:;    add 1 to n", "", "random", "Turn 1 never ends: the loop at g.rules:14"),
        ("repeat:;    choose a pawn;    move the pawn to lane.1", "", "random", "Turn 1 never ends"),
        ("repeat:;    choose a pawn;    move the pawn to lane.1", "", "search:1", "it can never end"),
        ("move Ann to lane.2", SPRING + WELL, "random", "the rules `up` and `down` set each other off"),
        (SHUFFLE, "", "random", "gone round in circles"),
        (SHUFFLE, "limit 200 turns\n", "search:1", "it can never end"),
    ],
)
def test_each_kind_of_loop_is_shown_once(turn, more, bots, cause):
    status, story, _ = cli("run", game_with(turn, more), "--bots", bots, "--seed", 1)
    assert (status, cause in story) == (0, True), story[-600:]
    assert len(story.splitlines()) < 25
    assert len(story) < 2000


def test_a_game_that_only_looks_stuck_is_played_to_its_end():
    turn = "roll d200 as pips;if pips is 1:;    you win"
    file = game_with(turn, "die d200: 1 to 200\n")
    told = [json.loads(cli("run", file, "--bots", "random", "--seed", seed, "--json")[1]) for seed in range(1, 4)]
    longest = max(told, key=lambda each: each["turns"])
    assert longest["turns"] > 100
    _, story, _ = cli("run", file, "--bots", "random", "--seed", longest["seed"])
    assert [line.strip() for line in story.splitlines()[2:-3]] == longest["story"]


@pytest.mark.parametrize(("game", "bot"), [("snow_white", "loyal"), ("forest", "careful"), ("goofspiel", "random")])
@pytest.mark.parametrize("seat", [[], ["--seat", "2"]])
def test_the_story_told_as_it_goes_is_the_whole_story(game, bot, seat):
    line = ["run", game, "--bots", bot, "--seed", 3, *seat]
    whole = json.loads(cli(*line, "--json")[1])["story"]
    assert [each.strip() for each in cli(*line)[1].splitlines()[2:]][: len(whole)] == whole


def test_a_value_that_everyday_wording_implies_is_not_named_by_the_whole_line(tmp_path):
    path = tmp_path / "swap.rules"
    path.write_text(
        'variant "V" of "forest"\nrule switch before magic when a dwarf lands on a yellow tile:\n'
        "    swap places with the tile's owner\n"
    )
    with pytest.raises(rulesrun.RulesError) as caught:
        rulesrun.simulate(rulesrun.load(path), 20, seed=1)
    message = caught.value.diagnostics[0].message
    assert "`tile` is the yellow tile" in message and "`swap places" not in message
