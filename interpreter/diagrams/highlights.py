"""Finds the spaces that a game's `highlight` hints mark, as far as a seat may be shown them."""

from __future__ import annotations

from contextlib import suppress

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError

from ..core.evaluator import Evaluator, Function
from ..runtime.game import Game
from ..runtime.state import State
from ..runtime.view import View


class Highlighter:
    """Compiles a test for each hint and space when it is first needed."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._evaluator = Evaluator(game.program.fields)
        self._size = len(self._evaluator.initial)
        self._tests: dict[tuple[int, int], Function] = {}

    def captions(self, state: State, view: View) -> dict[int, str]:
        """The caption of each marked space. A description that has no value in this position marks nothing."""
        found: dict[int, str] = {}
        for number, highlight in enumerate(self._game.rules.drawing.highlights):
            if view.turns and not view.is_over and (highlight.is_public or view.seat == view.turn):
                with suppress(RulesError), self._game.locating_faults():
                    tests = [self._test(number, space) for space in range(len(self._game.spaces))]
                    cells = [*state.key, *self._evaluator.initial[self._size :]]
                    found |= {space: highlight.caption for space, test in enumerate(tests) if test(cells)}
        return found

    def _test(self, number: int, space: int) -> Function:
        if (number, space) not in self._tests:
            hint = self._game.rules.drawing.highlights[number]
            thing = ir.Constant(at=hint.at, type=ir.SPACE, value=space)
            fits = ir.Among(at=hint.at, type=ir.TRUTH, thing=thing, things=hint.spaces)
            self._tests[number, space] = self._evaluator.function(self._game.lowered.express(fits))
        return self._tests[number, space]
