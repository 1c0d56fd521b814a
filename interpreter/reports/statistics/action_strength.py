"""What taking each card or action does to the chance of winning, by an experiment and not by correlation.

One choice is drawn from each of many games, so that the positions are independent. From each, every legal action is
taken in turn, and play goes on to the end on the same dice.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from ...core.expressions import Field
from .action_names import name_action
from .estimates import Difference
from .sample_matrix import FloatArray
from .samples import mean_difference

if TYPE_CHECKING:
    from ...simulation.continuations import Continuations, Outcomes

_PLAYOUTS, _MAX_ACTIONS = 8, 12  # For each action in a position; and in a position, drawn at random if there are more.
_MIN_POSITIONS, _MIN_BATCH, _MAX_BATCH = 20, 40, 1000
_FIRST_PLAYOUT, _MAX_BYTES = 3 * 10**12, 1 << 24  # Playouts have game numbers of their own.


@dataclass(frozen=True)
class ActionEffect:
    """In `positions` where it was on offer: the mean outcome on taking it, on taking another, and the difference.

    `at_best` is that difference against the best other action, in the quarter of those positions that suit it most.
    """

    name: str
    positions: int
    taken: float
    not_taken: float
    effect: Difference
    at_best: Difference


@dataclass(frozen=True)
class ActionStrengths:
    """`effects` begin with the strongest. `outcome` is the chooser's payoff only if no effect on winning is found."""

    outcome: Literal["win_share", "payoff"]
    positions: int
    effects: tuple[ActionEffect, ...]


class _Trial(NamedTuple):
    """The playouts from one position. The arrays have a row for each name, and a column for each half of the dice."""

    names: list[str]
    wins: FloatArray
    payoffs: FloatArray


def measure_actions(player: Continuations, budget: int) -> ActionStrengths | None:
    """None if no choice is met often enough, or nothing is at stake. It plays on about `budget` times."""
    trials = list(_run_trials(player, budget))
    is_won_alike = all(np.all(each.wins == trials[0].wins[0, 0]) for each in trials)
    by_wins = None if is_won_alike else _strengths(trials, is_for_points=False)
    if _shows_an_effect(by_wins) or not player.game.program.payoffs:
        return by_wins
    by_points = _strengths(trials, is_for_points=True)
    return by_points if is_won_alike or _shows_an_effect(by_points) else by_wins


def _shows_an_effect(strengths: ActionStrengths | None) -> bool:
    return bool(strengths and any(each.effect.found for each in strengths.effects))


def _strengths(trials: list[_Trial], is_for_points: bool) -> ActionStrengths | None:
    rows = defaultdict[str, list[tuple[float, ...]]](list)
    for trial in trials:
        values = trial.payoffs if is_for_points else trial.wins
        means, ranked = values.mean(axis=1), np.argsort(-values[:, 0])
        for place, name in enumerate(trial.names):
            # One half of the dice picks the rival and the positions, and the other measures, which avoids bias.
            over_rival = values[place] - values[ranked[int(ranked[0] == place)]]
            rows[name].append((means[place], (means.sum() - means[place]) / (len(means) - 1), *over_rival))
    tables = {name: np.array(each) for name, each in rows.items() if len(each) >= _MIN_POSITIONS}
    effects = [_effect(name, table, len(tables), np.inf if is_for_points else 1) for name, table in tables.items()]
    effects.sort(key=lambda each: -each.effect.value)
    return ActionStrengths("payoff" if is_for_points else "win_share", len(trials), tuple(effects)) if effects else None


def _effect(name: str, table: FloatArray, tests: int, most: float) -> ActionEffect:
    taken, others, promise, proof = table.T
    suited = np.argsort(-promise, kind="stable")[: len(table) // 4]
    effect, at_best = mean_difference(taken - others, tests, most), mean_difference(proof[suited], tests, most)
    return ActionEffect(name, len(table), float(taken.mean()), float(others.mean()), effect, at_best)


def _run_trials(player: Continuations, budget: int) -> Iterator[_Trial]:
    rng, first, spent = np.random.default_rng(abs(player.seed)), 1, 0
    while spent < budget:
        cost = spent / (first - 1) if spent else _MAX_ACTIONS * _PLAYOUTS
        count = int(min(max((budget - spent) / cost, _MIN_BATCH), _MAX_BATCH, _MAX_BYTES // player.position_bytes + 1))
        numbers = np.arange(first, first + count)
        choices = player.play(numbers).choices
        if not (spent or choices.any()):
            return
        met = player.play(numbers, halt_choices=rng.integers(np.maximum(choices, 1)))
        tried = [rng.choice(n, min(n, _MAX_ACTIONS), replace=False) for n in (met.options * met.halted).tolist()]
        rows = np.repeat(np.arange(count), [len(each) * _PLAYOUTS for each in tried])
        dice = _FIRST_PLAYOUT + numbers[rows] * _PLAYOUTS + np.arange(len(rows)) % _PLAYOUTS
        played = player.play_on(met.positions, rows, met.turns[rows], dice, np.repeat(np.concatenate(tried), _PLAYOUTS))
        first, spent = first + count, spent + 2 * count + len(rows)
        seats = met.seats[rows]
        outcomes = played.winners >> seats & 1, played.payoffs[np.arange(len(rows)), seats]
        halves = np.stack(outcomes, axis=1).reshape(-1, 2, _PLAYOUTS // 2, 2).mean(axis=2)
        yield from _group_by_name(player, met, rows[::_PLAYOUTS].tolist(), played.actions[::_PLAYOUTS].tolist(), halves)


def _group_by_name(
    player: Continuations, met: Outcomes, rows: list[int], actions: list[int], halves: FloatArray
) -> Iterator[_Trial]:
    """`halves` is indexed by the action tried, the half of the dice, and wins or payoff."""
    names, is_by_position = dict[int, str](), bool(player.game.layout.cards)

    def read(row: int, field: Field) -> list[int]:
        cells: list[int] = player.cells(met.positions[row : row + 1], field)[0].tolist()
        return cells

    by_row = defaultdict[int, defaultdict[str, list[int]]](lambda: defaultdict(list))
    for place, (row, action) in enumerate(zip(rows, actions, strict=True)):
        if is_by_position or action not in names:
            names[action] = name_action(player.game, action, int(met.seats[row]), partial(read, row))
        by_row[row][names[action]].append(place)
    for groups in by_row.values():
        if len(groups) > 1:
            means = np.array(
                [halves[each[0]] if len(each) == 1 else halves[each].mean(axis=0) for each in groups.values()]
            )
            yield _Trial(list(groups), means[:, :, 0], means[:, :, 1])
