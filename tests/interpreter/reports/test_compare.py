"""What `compare` finds, and its words for it."""

import pytest

import rulesrun
from rulesrun import compare, load
from rulesrun.interpreter.reports.statistics.exact import exact_estimates
from rulesrun.interpreter.simulation.jobs import Job
from rulesrun.interpreter.solver import driver
from support.coins import one_turn, race


def test_it_finds_the_third_of_a_turn_between_two_boards_of_snakes():
    exact = compare(load("snakes_48"))
    assert exact.verdict == "Games are 0.37 turns longer (39.2 to 39.6 turns), too little to notice."
    assert exact.method.exact and [side.name for side in exact.sides] == ["snakes", "snakes_48"]
    assert exact.sides[0].turns.value == pytest.approx(39.2251223082)  # The published figure.
    played = compare(load("snakes_48"), games=150_000, seed=1)
    change = played.sides[1].turns.change
    assert not played.method.exact and change.found
    assert change.interval[0] < exact.sides[1].turns.change.value < change.interval[1]
    for solved, counted in zip(exact.sides[1].rules, played.sides[1].rules, strict=True):
        assert counted.per_game.value == pytest.approx(solved.per_game.value, rel=0.01)


def test_it_finds_the_shorter_games_without_camping():
    result = compare(load("forest_no_camping"), games=10_000, seed=1, bots="random")
    assert result.verdict.startswith("Games are 28% shorter (33")
    assert "; the first seat's edge is unchanged, to within " in result.verdict
    assert result.sides[1].turns.interval[0] < 242.3 < result.sides[1].turns.interval[1]


def test_a_game_does_not_differ_from_itself():
    game = load("ur")
    result = compare(game, game, games=2000, seed=1, bots="random")
    assert result.verdict.startswith("No difference found, to within 0.01 turns and 0.4")
    side = result.sides[1]
    changes = [each.change for each in (side.turns, side.edge, side.draws, *(rule.per_game for rule in side.rules))]
    assert {(change.value, change.found) for change in changes} == {(0, False)}
    assert compare(race(), race(other=True)).verdict.startswith("There is no difference in length, in results or")


def test_figures_are_those_of_simulate_for_rotated_bots():
    game, how = load("kuhn"), {"games": 999, "seed": 4, "bots": "honest,random", "rotate": True}
    side, simulated = compare(game, game, **how).sides[1], rulesrun.simulate(game, **how)
    for mine, theirs in zip(side.seats + side.bots, simulated.seats + simulated.bots, strict=True):
        assert (mine.win_share.value, mine.payoff.value) == pytest.approx((theirs.win_share, theirs.payoff))


def test_unfinished_games_are_not_draws_and_a_tight_limit_is_played_not_solved():
    body = "if pips <= 3:\n    you win"
    result = compare(one_turn(body), one_turn(body, head="limit 2 turns"), seed=1)
    side = result.sides[1]
    assert not result.method.exact and (side.draws.value, side.losses.value) == (0, 0)
    assert side.unfinished.value == pytest.approx(0.49, abs=0.01)
    assert result.verdict.startswith("Finished games are 58% shorter (3.3 to 1.4 turns)")
    assert result.verdict.endswith("(59% to 30% of games); 49% of games never finish (0% before).")
    assert side.stalls[0].replay.endswith(f"--seed 1 --game {side.stalls[0].game}")


def test_games_that_never_end_have_no_length():
    endless = one_turn("if pips > 10:\n    you win", head="limit 5 turns")
    result = compare(race(), endless, games=100, seed=1)
    assert result.sides[1].turns is None
    assert result.verdict.startswith("Too few games finish to compare their length")


def first_wins(tenths, otherwise="player.2 wins", players=2):
    return one_turn(f"if pips <= {tenths}:\n    you win\n{otherwise}", players)


def together(tenths, players):
    return one_turn(f"if pips <= {tenths}:\n    every player wins\nnobody wins", players)


def teams(tenths):
    team = "every player where it is player.{} or it is player.{} wins"
    return one_turn(f"if pips <= {tenths}:\n    {team.format(1, 3)}\n{team.format(2, 4)}", 4)


def hundredths(count):
    return one_turn(f"roll d100 as more\nif more <= {count}:\n    you win\nplayer.2 wins", head="die d100: 1 to 100")


SAME = "Games are as long as before (1 turn); "
WORDS = {
    "less fair": (
        lambda: (first_wins(5), first_wins(7)),
        "the first seat wins more often (50% to 70% of games), which is less fair.",
    ),
    "fairer": (
        lambda: (first_wins(8), first_wins(6)),
        "the first seat wins less often (80% to 60% of games), which is fairer.",
    ),
    "mirrored": (lambda: (first_wins(6), first_wins(4)), "the first seat wins less often (60% to 40% of games)."),
    "tiny": (
        lambda: (hundredths(60), hundredths(61)),
        "the first seat wins slightly more often (60.0% to 61.0% of games).",
    ),
    "solo": (lambda: (together(3, 1), together(4, 1)), "the game is won more often (30% to 40% of games)."),
    "together": (
        lambda: (together(6, 2), together(4, 3)),
        "the game is won less often (60% to 40% of games). That is for 3 players against 2.",
    ),
    "teams": (
        lambda: (teams(5), teams(3)),
        "the second seat wins more often (50% to 70% of games), which is less fair.",
    ),
    "draws": (
        lambda: (first_wins(5), first_wins(4, "if pips > 6:\n    player.2 wins\nthe game is drawn")),
        "the first seat's edge is unchanged; games are drawn more often (0% to 20% of games).",
    ),
    "payoffs": (
        lambda: [one_turn(f"you score pips + {bonus}\nthe game is drawn") for bonus in (0, 2)],
        "the first seat's edge is unchanged; the first seat's mean payoff goes from 5.5 to 7.5.",
    ),
}


@pytest.mark.parametrize("case", WORDS)
def test_the_opening_sentence(case):
    games, words = WORDS[case]
    assert compare(*games()).verdict == SAME + words


def test_seats_are_not_paired_between_tables_of_different_sizes():
    result = compare(race(2), race(3))
    assert [seat.win_share.change for seat in result.sides[1].seats] == [None] * 3
    first = 0.3 / (1 - 0.7**3)
    assert result.sides[1].edge.change.value == pytest.approx(first - (1 - first) / 2 - (2 / 1.7 - 1))


def test_few_games_never_claim_that_something_is_unchanged():
    verdict = compare(race(hits=1), race(hits=9, other=True), games=30, seed=1).verdict
    assert "shorter" in verdict and "unchanged" not in verdict


def test_a_rule_that_changes_nothing_else_is_named():
    plain = one_turn("you win")
    ruled = one_turn("you win", head="counter ticks = 0\nrule tick when a turn starts:\n    add 1 to ticks")
    assert compare(plain, ruled).verdict.endswith("Among the rules, “tick” is new and fires once a game.")


def test_a_bot_of_the_users_own_is_played_and_progress_reaches_the_end():
    def first(view):
        return view.actions[0]

    game, told = load("tic_tac_toe"), []
    result = compare(game, game, bots=[first], games=4, jobs=1, progress=lambda *counts: told.append(counts))
    assert result.sides[0].turns.value == 7  # Taking squares in order, the first seat gets the diagonal 3, 5, 7.
    assert told[-1] == (8, 8)


def test_a_game_found_too_large_to_solve_is_not_tried_again(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    job, tried, solve = Job(load("tic_tac_toe"), 1), [], driver.solve_within_turn_limit
    monkeypatch.setattr(driver, "solve_within_turn_limit", lambda *given: tried.append(given[2]) or solve(*given))
    assert [exact_estimates(job, limit) is None for limit in (100, 100, 10_000, 10_000)] == [True, True, False, False]
    assert tried == [100, 10_000, 10_000]
