"""Lowers the author's measures and the final scores, in a game that is played to be measured.

Each value is stored in a cell of its own, and then announced by an aside. Playouts tally it there and then, and the
solver reads the cells where games end.
"""

from __future__ import annotations

from dataclasses import replace

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ..core.algebra import ZERO, cond, equal, load, maximum, minimum, num, sub
from ..core.expressions import INT32_MAX, INT32_MIN, Expr, Field
from ..core.program import MEASURED, Emit, Store
from .descriptions import value
from .scope import Scope
from .score_measure import find_score_measure

FINAL_SCORE, SCORE_GAP = "final_score", "score_gap"


class MeasuredRules(ir.Rules):
    """Rules whose `measures` are lowered; those of plain rules are not, so they cost nothing and cannot fault."""

    with_scores: bool = False


class Measuring:
    """Writes the code for measures, or none unless the rules are `MeasuredRules`."""

    def __init__(self, scope: Scope) -> None:
        rules = scope.game.rules
        self._scope, self._next_cell = replace(scope, told="quietly"), 0
        self._measures = rules.measures if isinstance(rules, MeasuredRules) else ()
        self._with_scores = isinstance(rules, MeasuredRules) and rules.with_scores
        self.has_rounds = any(each.each_round for each in self._measures)
        if cells := len(self._measures) + (rules.players + 1) * self._with_scores:
            self._cells = scope.layout.add_number_field(MEASURED, [0] * cells, INT32_MIN, INT32_MAX, clamped=True)

    def at_round_end(self) -> None:
        self._record_own(each_round=True)

    def at_game_end(self) -> None:
        self._record_own(each_round=False)
        if self._with_scores:
            at, scores = self._scope.game.rules.turn_at, self._final_scores()
            for each in scores:
                self._record(at, FINAL_SCORE, each)
            most, least = scores[0], scores[0]
            for each in scores[1:]:
                most, least = maximum(most, each), minimum(least, each)
            if len(scores) > 1:
                self._record(at, SCORE_GAP, minimum(sub(most, least), num(INT32_MAX)))

    def _record_own(self, each_round: bool) -> None:
        for each in (each for each in self._measures if each.each_round == each_round):
            with self._scope.code.located_at(each.at):
                self._record(each.at, each.name, self._scope.code.snapshot(value(self._scope, each.value)))

    def _record(self, at: Span, name: str, number: Expr) -> None:
        cell, self._next_cell = self._next_cell, self._next_cell + 1
        self._scope.code.store(self._cells, number, num(cell))
        self._scope.emit("say", at, (ir.NUMBER, number), name="measure", texts=(name, str(cell)), seen_by=ZERO)

    def _final_scores(self) -> list[Expr]:
        """As on the scoreboard: the file's score, or else the payoffs."""
        scope, seats = self._scope, [num(seat) for seat in range(self._scope.layout.players)]
        if not (measure := find_score_measure(scope.game.rules)):
            assert scope.layout.payoffs
            return [load(scope.layout.payoffs, seat) for seat in seats]
        scores, reached = [], self._keep_winning_score()
        for seat in seats:
            own = replace(scope, you=seat)
            score = value(own.with_value(measure.player, seat) if measure.player else own, measure.amount)
            if reached:
                score = cond(equal(load(reached[0]), seat), load(reached[1]), score)
            scores.append(scope.code.snapshot(score))
        return scores

    def _keep_winning_score(self) -> tuple[Field, Field] | None:
        """Fields for the seat and the value of a "final score" aside, which are stored wherever one is emitted."""
        game, layout = self._scope.game, self._scope.layout
        if not (sites := {n for site, n in game.events.items() if site.is_aside and site.name == "final score"}):
            return None
        seat = layout.add_number_field("winning seat", [layout.players], 0, layout.players)
        score = layout.add_number_field("winning score", [0], INT32_MIN, INT32_MAX)
        for block in game.code.blocks:
            for place, each in reversed(list(enumerate(block.statements))):
                if isinstance(each, Emit) and each.event in sites:
                    stores = (
                        Store(field, ZERO, said.value) for field, said in zip((seat, score), each.details, strict=True)
                    )
                    block.statements[place:place] = stores
        return seat, score
