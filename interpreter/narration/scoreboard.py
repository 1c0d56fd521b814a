"""Each player's score in a position, for scoreboards and endings."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from rulesrun.dsl.diagnostics import RulesError

from ..core.evaluator import Evaluator, FaultError
from ..lowering.score_measure import ScoreMeasure, find_score_measure
from ..runtime.game import Game
from ..runtime.state import State
from .asides import latest_aside
from .spoken_labels import spoken


@dataclass(frozen=True)
class Scoreboard:
    """`name` says what is counted, such as `discs`. `scores` has one for each seat: None if it has none, or is out."""

    name: str
    scores: list[int | None]


class _Scorer:
    """A game's measure, compiled for each seat."""

    def __init__(self, game: Game, measure: ScoreMeasure) -> None:
        self.name, self.evaluator = spoken(game.labels).name(measure.name), Evaluator(game.program.fields)
        self.size = len(self.evaluator.initial)
        amounts = [game.lowered.express_for(seat, measure.amount, measure.player) for seat in range(game.players)]
        self.is_secret = not all(game.lowered.is_public(each) for each in amounts)
        self.functions: list[Callable[[list[int]], int]] = [self.evaluator.function(each) for each in amounts]

    def score(self, state: State, seat: int) -> int | None:
        try:
            return self.functions[seat]([*state.key, *self.evaluator.initial[self.size :]])
        except FaultError:  # The rules need it only at the end, so it may mean nothing before.
            return None


_SCORERS: WeakKeyDictionary[Game, _Scorer | None] = WeakKeyDictionary()


def build_scoreboard(state: State) -> Scoreboard | None:
    """None if the game has no score. One that depends on a secret is given only when the game has ended."""
    game = state.game
    if game not in _SCORERS:
        measure = find_score_measure(game.rules)
        try:
            _SCORERS[game] = _Scorer(game, measure) if measure else None
        except RulesError:  # A measure that no script uses was never held to the limits of size.
            _SCORERS[game] = None
    scorer, has_ended = _SCORERS[game], state.is_over and not state.unfinished
    if scorer is None:
        return Scoreboard("payoff", list(state.payoffs)) if has_ended and game.program.payoffs else None
    if scorer.is_secret and not has_ended:
        return None
    out = state.cells(game.layout.out)[0] if game.layout.out else 0
    scores = [None if out >> seat & 1 else scorer.score(state, seat) for seat in range(game.players)]
    if has_ended and (final := latest_aside(state, "final score")):
        scores[final.actor] = final.values[0].code
    return Scoreboard(scorer.name, scores)
