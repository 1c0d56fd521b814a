"""Where a file has a strategy, the words lead with it, and the main figures stay those of random play."""

import pytest

from rulesrun import compare, report, sweep
from support.games import game_of

# To try is to win with chance hits / 10, and to rest is to do nothing. So the strategy needs 10 / hits turns, and
# guessing 20 / hits. Without resting, both need 10 / hits.
TRYING = """
game "Trying"
players 2
option hits = 2 from 1 to 10
option resting = yes
counter divisor = 1
die d10: 1 to 10
turn:
    choose one:
        "try":
            roll d10 as pips
            if pips <= hits:
                you win
        "rest" if resting:
            do nothing
strategy keen:
    in turn:
        prefer "try" if 1 / divisor > 0
"""
SENSIBLE = "With sensible play (the “keen” strategy), "


def pair():
    return game_of(TRYING), game_of(TRYING, resting=False)


def test_a_change_that_only_guessers_notice():
    result = compare(*pair())
    first, second = result.verdict.split("\n")
    assert first.startswith(f"{SENSIBLE}there is no difference in length")
    assert second.startswith("With players who only guess, games are 50% shorter (10 to 5 turns)")
    assert [side.turns.value for side in result.sides] == pytest.approx([10, 5])
    assert [side.turns.value for side in result.sensible.sides] == pytest.approx([5, 5])


@pytest.mark.parametrize("asked", [{"bots": "random"}, {"sensible_games": 0}])
def test_guessing_alone_can_be_asked_for(asked):
    result = compare(*pair(), **asked)
    assert result.sensible is None and result.verdict.startswith("Games are 50% shorter")
    assert result.method.command.endswith("--bots random")


def test_the_main_figures_do_not_depend_on_sensible_play():
    both, alone = (compare(*pair(), games=5000, seed=1, bots=bots) for bots in (None, "random"))
    assert both.sides == alone.sides and both.sensible.method.games == 1250


def test_a_sweep_names_the_setting_for_sensible_play_first():
    result = sweep(game_of(TRYING), {"hits": [1, 2, 4]}, target={"turns": 5})
    assert result.verdict.startswith(f"{SENSIBLE}the closest to 5 turns is hits=2, with 5 turns.")
    assert (result.sensible.target.closest, result.target.closest) == ("hits=2", "hits=4")


def test_a_report_leads_with_sensible_play():
    result = report(game_of(TRYING, hits=5), games=20_000, search_games=0, seed=1)
    seats, length = result.findings[:2]
    assert result.verdict.startswith("With sensible play: not fair; about 2 turns.")
    assert seats.detail.startswith(f"{SENSIBLE}the first seat wins 6") and "the first seat wins 57%" in seats.detail
    assert length.detail.endswith("With players who only guess, games take about 4 turns.")


def test_a_fault_in_the_strategy_spoils_only_sensible_play():
    game = game_of(TRYING.replace("divisor = 1", "divisor = 0"))
    result = compare(game, game, games=100, seed=1)
    assert result.sensible is None and "Sensible play is left out, as the rules fail under it" in result.verdict
