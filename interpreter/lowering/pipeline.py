"""From the typed IR to a finished core program: lower the scripts, assemble the program, run the passes."""

from __future__ import annotations

from dataclasses import dataclass, replace

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError

from ..core.algebra import num, var
from ..core.expressions import Expr, Field, Var
from ..core.layout import StateLayout
from ..core.program import Block, Program, Stop
from . import descriptions
from .link_preview import changed_links
from .passes import run_passes
from .passes.cost_guards import guard_cost
from .scope import LoweringContext, Scope
from .telling import number_asides_last
from .trials import lower_trial
from .turns import lower_game


@dataclass(frozen=True)
class Lowered:
    """A game's program, and the layout of its state vector."""

    program: Program
    layout: StateLayout
    _scope: Scope

    @property
    def context(self) -> LoweringContext:
        return self._scope.game

    def express(self, value: ir.Value) -> Expr:
        """Lower a value that uses no script's names, with `you` as the player whose turn it is."""
        return guard_cost(descriptions.value(self._scope, value), value.at)

    def express_for(self, seat: int, value: ir.Value, player: ir.Local | None = None) -> Expr:
        """Lower a value with a seat as `you`, and as `player`, the one name that it may use."""
        scope = replace(self._scope, you=num(seat))
        return guard_cost(descriptions.value(scope.with_value(player, scope.you) if player else scope, value), value.at)

    def express_changed_links(self, seat: int, offer: ir.Offer) -> tuple[Var, Expr]:
        """A variable for the link that a seat chooses in an offer, and the set of links that would then change."""
        chosen, scope = var(0, self.layout.width(ir.LINK) - 1), replace(self._scope, you=num(seat))
        with scope.game.uncharged():
            return chosen, changed_links(scope.with_value(offer.operands[0].local, chosen), offer.body)

    def is_public(self, expr: Expr) -> bool:
        """Whether an expression reads no card's face and no hidden counter. Everybody sees where cards lie."""
        places = {field for cards in self.layout.cards.values() for field in (cards.place, cards.height, cards.faceup)}
        return expr.reads.isdisjoint(self._scope.game.secrets - places)


def lower(rules: ir.Rules, given: ir.Script = (), trace: bool = False) -> Lowered:
    """Lower a game. `given` runs at the end of setup, and `trace` adds an event for every statement."""
    lowered = lower_without_passes(rules, given, trace)
    return replace(lowered, program=run_passes(lowered.program))


def lower_without_passes(rules: ir.Rules, given: ir.Script = (), trace: bool = False) -> Lowered:
    """As `lower`, but before any pass. The program can be played: every local counts as live at every stop."""
    game = LoweringContext(rules, given, trace, lower_trial)
    try:
        scope = lower_game(game, given)
    except RulesError:
        if not (game.is_too_large and any(storage.counts for storage in game.layout.pieces.values())):
            raise
        # Loops make slower code, and list actions in another order, so they are only for rules that need them.
        game = LoweringContext(rules, given, trace, lower_trial, unrolls_pieces=False)
        scope = lower_game(game, given)
    return Lowered(assemble(game), game.layout, scope)


def assemble(game: LoweringContext) -> Program:
    """The program of a game whose blocks have all been written."""
    code, layout, rules = game.code, game.layout, game.rules
    locals = frozenset(code.locals)
    secret = locals & _tainted_fields(game)
    events = number_asides_last(list(game.events), code.blocks)
    return Program(
        players=rules.players,
        turn_limit=rules.turn_limit,
        fields=(*layout.fields, *code.locals),
        locals=locals,
        scratch=tuple(game.scratch),
        blocks=tuple(_finish_stop(block, locals, secret) for block in code.blocks),
        events=events,
        sources=tuple(game.sources),
        strategies=tuple(strategy.name for strategy in rules.strategies),
        decisions=tuple(game.decisions.values()),
        outcomes=tuple(game.outcomes.values()),
        seat=layout.seat,
        winners=layout.winners,
        drawn=layout.drawn,
        payoffs=layout.payoffs,
    )


def _tainted_fields(game: LoweringContext) -> set[Field]:
    """Taint analysis: the secret fields, and every local that depends on one through data or control flow."""
    hidden, sources = set(game.secrets), game.code.derived_from
    while more := {each for each in game.code.locals if each not in hidden and hidden & sources.get(each, frozenset())}:
        hidden |= more
    return hidden


def _finish_stop(block: Block, locals: frozenset[Field], secret: frozenset[Field]) -> Block:
    """If a block ends in a stop, mark every local live there, and set apart the names that might reveal a secret."""
    if not isinstance(stop := block.exit, Stop):
        return block
    names = tuple((name, value) for name, value in stop.names if value.reads.isdisjoint(secret))
    tainted = tuple((name, value) for name, value in stop.names if not value.reads.isdisjoint(secret))
    return Block(block.statements, replace(stop, live=locals, names=names, tainted_names=tainted))
