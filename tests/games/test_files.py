"""The bundled games fit on a page, pass their own examples, and play with every option at every value."""

import re
from itertools import product

import pytest

import rulesrun
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.syntax.parser import parse
from rulesrun.interpreter.runtime.examples import run_examples
from support.games import BUNDLED, ROOT, game_of, played, take

GAMES = sorted(path.stem for path in (ROOT / "games").glob("*.rules"))
SHORT_GAMES = {path.stem for path in (ROOT / "tests/release/rules/v1/games").glob("*.rules")}


@pytest.mark.parametrize("name", GAMES)
def test_a_game_fits_on_a_page(name):
    text = (ROOT / "games" / f"{name}.rules").read_text(encoding="utf-8")
    # The lines that carry on an explanation are part of it.
    blanked = re.sub(r"(?m)^ *explain (.*,\n)+.*", lambda match: "\n" * match[0].count("\n"), text)
    lines, declarations = blanked.splitlines(), parse(text)
    ends = [node.at.line - 1 for node in declarations[1:]] + [len(lines)]
    counted = [
        line
        for node, end in zip(declarations, ends, strict=True)
        if node.kind not in ("strategy", "example", "drawing", "shape")
        for line in lines[node.at.line - 1 : end]
        if line.strip() and not line.lstrip().startswith(("#", "|", "explain "))
    ]
    assert 0 < len(counted) <= (15 if name == "tic_tac_toe" else 70 if name in SHORT_GAMES else 90)
    assert max(map(len, counted)) <= 110


@pytest.mark.parametrize("name", [path.stem for path in BUNDLED])
def test_a_game_passes_its_examples(name):
    outcomes = run_examples(RuleFile.open(name))
    assert outcomes
    assert [outcome.title for outcome in outcomes if outcome.failures] == []


def corners(options):
    """Every option at either end of its range."""
    return [dict(zip((o.name for o in options), ends, strict=True)) for ends in product(*(o.bounds for o in options))]


def one_at_a_time(options):
    """Every value of each option, or forty of a long range, with the others at their defaults."""
    ranges = {each.name: range(each.bounds[0], each.bounds[1] + 1) for each in options}
    return [{name: value} for name, values in ranges.items() for value in values[:: 1 + len(values) // 41]]


@pytest.mark.parametrize("settings", [corners, pytest.param(one_at_a_time, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", GAMES)
def test_options_work_over_their_whole_ranges(name, settings):
    rules = rulesrun.load(name).rules
    for index, options in enumerate(settings(rules.options)):
        game = rulesrun.load(name, rules.player_counts[-1 - index % len(rules.player_counts)], options)
        end = played(game, strategy=0 if game.strategies else None)
        assert not end.unfinished, options
        assert end.winners or end.is_drawn or name in ("first_orchard", "shut_the_box"), options


def test_a_shoved_dwarf_with_no_free_apple_either_way_stays():
    # On the whole board there are more apples than dwarfs to fill them.
    state = game_of("""
        variant "One apple" of "snow_white"
        change board:
            unmark lane.9, garden, woods, glade, tunnel, brook, steps with apple
        extend setup:
            move Happy to lane.5
            move Doc to lane.6
    """).start()
    while state.turns == 0:
        state = state.after(state.actions()[0])
    spun = next(label for label in map(state.label, state.actions()) if "Doc" in label and "blue" in label)
    state = take(state, spun)
    (move,) = state.actions()
    view = state.after(move).view()
    spaces = {dwarf.name: state.game.rules.board.spaces[dwarf.space].name for dwarf in view.pieces}
    assert (spaces["Doc"], spaces["Grumpy"], view.turn) == ("lane.7", "lane.1", 2)
    assert dict(view.wheels)["cottage_wheel"] == "Grumpy"


@pytest.mark.parametrize(("players", "ranks"), [(3, 3), (4, 2), (4, 4), (5, 10)])
def test_cheat_ends_where_some_ranks_never_fall_due_for_a_player(players, ranks):
    game = rulesrun.load("cheat", players, {"ranks": ranks})
    assert rulesrun.simulate(game, 200, bots="honest", seed=1, jobs=1).unfinished == 0
