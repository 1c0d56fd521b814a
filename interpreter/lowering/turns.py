"""Lowers a whole game: setup, the round of turns, and the finished program."""

from __future__ import annotations

from dataclasses import dataclass, replace

from rulesrun.dsl import ir

from ..core.algebra import NO, YES, clamp, cond, equal, full, less, load, lookup, none, num, sub
from ..core.expressions import Expr, Field
from ..core.layout import Layout
from ..core.program import CHAIN_LIMIT, Block, Jump, NewTurn, Over, Program, Stall, Stop
from ..core.sets import has
from . import dealing, descriptions, triggers
from .flow import Liveness, straightened, successors
from .scope import Lowering, Scope
from .scripts import run


@dataclass(frozen=True)
class Lowered:
    """A game's program, and where it keeps what."""

    program: Program
    layout: Layout
    _scope: Scope

    def express(self, value: ir.Value) -> Expr:
        """A value that uses no name of any script, with `you` as the player whose turn it is."""
        return descriptions.value(self._scope, value)


def lower(rules: ir.Rules, given: ir.Script = (), trace: bool = False) -> Lowered:
    """Lower a game. `given` runs at the end of setup, and `trace` adds an event for every statement."""
    game = Lowering(rules, given, trace)
    code = game.code
    scope = Scope(game, load(game.layout.seat))
    between, begin = code.label(), code.label()
    for script in (rules.setup, given):
        end = code.label()
        run(replace(scope, you=NO, script="setup", in_setup=True, script_end=end, turn_end=end), script)
        code.enter(end)
    # The turn before the first is the last seat's, or the second's if setup has reversed the order of play.
    code.store(game.layout.seat, _beside(game.layout, NO, -1))
    code.leave(Jump(between), begin)
    _turn(scope, between)
    code.leave(Jump(between), between)
    unwind = _clear_up(scope)
    _next_seat(game)
    code.leave(Jump(begin), game.over)
    code.store(game.layout.ended, YES)
    code.leave(Over())
    _save_locals(game, unwind)
    return Lowered(_program(game), game.layout, scope)


def _turn(scope: Scope, done: int) -> None:
    code, rules, owed = scope.code, scope.game.rules, scope.layout.owed
    at = rules.turn_at
    code.add(NewTurn(Stall("turns", at)))
    scope.emit("turn", at)
    if owed:
        with code.when(less(NO, load(owed, scope.you))):
            code.store(owed, sub(load(owed, scope.you), YES), scope.you)
            scope.emit("miss", at)
            code.leave(Jump(done))
    end = code.label()
    scope = replace(scope, script="turn", script_end=end, turn_end=end)
    triggers.fire(scope, [rule for rule in rules.rules if rule.event == "turn_start"], run)
    run(scope, rules.turn)
    code.enter(end)
    triggers.fire(replace(scope, turn_end=done), [rule for rule in rules.rules if rule.event == "turn_end"], run)


def _clear_up(scope: Scope) -> int:
    """Between turns. Gives the block that is to wipe one level of the locals saved by a chain that was cut short."""
    code, game = scope.code, scope.game
    for kind, untidy in game.untidy.items():
        dealing.tidy(scope, kind, untidy)
    wipe = code.label()
    if game.chains:
        depth = triggers.depth(game)
        with code.repeat(less(NO, load(depth))):
            code.store(depth, sub(load(depth), YES))
            code.enter(wipe)
    return wipe


def _beside(layout: Layout, seat: Expr, step: int) -> Expr:
    def along(step: int) -> Expr:
        if layout.players == 2:
            return sub(YES, seat)
        return lookup([(each + step) % layout.players for each in range(layout.players)], seat)

    return cond(load(layout.backwards), along(-step), along(step)) if layout.backwards else along(step)


def _next_seat(game: Lowering) -> None:
    code, layout = game.code, game.layout
    seat, nobody = layout.seat, num(layout.players)
    following = _beside(layout, load(seat), 1)
    if layout.upcoming:
        named = load(layout.upcoming)
        following = cond(less(named, nobody), clamp(named, 0, layout.players - 1), following)
    code.store(seat, following)
    if layout.upcoming:
        code.store(layout.upcoming, nobody)
    if layout.out:
        code.leave_if(equal(load(layout.out), full(layout.players)), game.over)
        with code.repeat(has(load(layout.out), load(seat))):
            code.store(seat, _beside(layout, load(seat), 1))


def _save_locals(game: Lowering, wipe: int) -> None:
    """Have each move that enters a chain again save the locals that it will need afterwards, and restore them."""
    if not game.chains:
        return
    code, depth = game.code, load(triggers.depth(game))
    owned = {
        call: frozenset(code.locals[chain.first_local : chain.end_local])
        for chain in game.chains
        for call in chain.calls
    }
    resumes = {save: successors(code.blocks[restore].exit)[0] for save, restore in owned}
    needs = Liveness(code.blocks, code.locals, {call[1]: mine for call, mine in owned.items()}, resumes).entering
    lasting, stacks = any(chain.has_stops for chain in game.chains), dict[Field, Field]()
    for (save, restore), mine in owned.items():
        for local in [each for each in code.locals if each in mine and each in needs[resumes[save]]]:
            blank = none(local.width) if local.width else num(local.low)
            if local not in stacks:
                stacks[local] = replace(local, name=f"saved {local.name}", initial=(blank.value,) * CHAIN_LIMIT)
                (game.layout.fields if lasting else game.scratch).append(stacks[local])
                code.current = wipe
                code.store(stacks[local], blank, depth)
            code.current = save
            code.store(stacks[local], load(local), depth)
            code.current = restore
            code.store(local, load(stacks[local], depth))
            code.store(stacks[local], blank, depth)


def _program(game: Lowering) -> Program:
    code, layout, rules = game.code, game.layout, game.rules
    blocks = code.blocks
    for _ in range(2):  # Dropping stores empties some branches, whose tests then need no locals either.
        blocks = straightened(blocks)
        blocks = Liveness(blocks, code.locals).pruned()
    blocks = straightened(blocks)
    hidden = _hidden(game)
    for block in blocks:
        _keep_public_names(block, hidden, frozenset(code.locals))
    lasting = frozenset(local for block in blocks if isinstance(block.exit, Stop) for local in block.exit.live)
    return Program(
        players=rules.players,
        turn_limit=rules.turn_limit,
        fields=(*layout.fields, *(local for local in code.locals if local in lasting)),
        locals=lasting,
        scratch=(*game.scratch, *(local for local in code.locals if local not in lasting)),
        blocks=tuple(blocks),
        events=tuple(game.events),
        sources=tuple(game.sources),
        strategies=tuple(strategy.name for strategy in rules.strategies),
        decisions=tuple(game.decisions.values()),
        outcomes=tuple(game.outcomes.values()),
        seat=layout.seat,
        winners=layout.winners,
        drawn=layout.drawn,
        payoffs=layout.payoffs,
    )


def _hidden(game: Lowering) -> set[Field]:
    """The secrets, and every local that anything secret has a say in."""
    hidden, sources = set(game.secrets), game.code.derived_from
    while more := {each for each in game.code.locals if each not in hidden and hidden & sources.get(each, frozenset())}:
        hidden |= more
    return hidden


def _keep_public_names(block: Block, hidden: set[Field], locals: frozenset[Field]) -> None:
    if isinstance(stop := block.exit, Stop):
        names = [(name, value) for name, value in stop.names if value.reads & locals <= stop.live - hidden]
        block.exit = replace(stop, names=tuple(names))
