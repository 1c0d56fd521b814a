"""Both engines read from a random table just what was written in it."""

from random import Random

import pytest

import rulesrun

RULES = """game "Reading"
players 1
{tables}
counter read = 0
setup:
    move every pet to ring.1
turn:
    choose one:
        "card":
            choose a ware
            you score the ware's size + 1000 * the ware's steps.(the ware's place)
        "space":
            choose a space
            you score the space's size + 1000 * the space's steps.(the space's place)
        "piece":
            choose a pet
            you score the pet's size + 1000 * the pet's steps.(the pet's place)
        "word":
            choose a gem
            you score the gem's size + 1000 * the gem's steps.(the gem's place)
    you win
"""
HEADINGS = {"card": "cards ware:", "space": "board:\n  path ring:", "piece": "pieces pet:", "word": "kind gem:"}


@pytest.mark.parametrize("seed", range(4))
def test_every_cell_is_read_as_written(seed):
    random, tables, expected = Random(seed), [], {}
    for sort, heading in HEADINGS.items():
        tables += [heading, "    | name size steps place"]
        for row in range(random.randint(2, 12)):
            size = random.choice([None, random.randint(-99, 99)])
            steps = [random.randint(-9, 9) for _ in range(random.randint(0, 5))]
            place = random.randint(1, max(len(steps), 1))
            cells = "-" if size is None else size, ", ".join(map(str, steps)) or "-", place
            tables.append(f"    | {sort}_{row} {' '.join(map(str, cells))}")
            expected[f"{sort} {row}"] = (size or 0) + 1000 * (steps[place - 1] if steps else 0)
    game = rulesrun.loads(RULES.format(tables="\n".join(tables)))
    found, mean = [], 0
    for state in map(game.start().after, game.start().actions()):
        scores = [state.after(action).payoffs[0] for action in state.actions()]
        found += scores
        mean += sum(scores) / len(scores) / len(HEADINGS)
    assert sorted(found) == sorted(expected.values())
    assert rulesrun.solve(game, bots="random").seats[0].payoff == pytest.approx(mean)
