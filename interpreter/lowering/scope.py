"""The lowering's state: `LoweringContext` for the whole game, and `Scope` for one point of a script."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError, Span, error

from ..core.algebra import ONE, checked
from ..core.bit_masks import shift_left
from ..core.expressions import Expr, Fault, Field, Trial
from ..core.layout import StateLayout
from ..core.program import ActionRange, Emit, EventDetail, EventKind, EventSite, action_count
from .builder import BlockBuilder
from .passes.cost_guards import COST_HINT, MAX_EXPRESSION_COST, unavoidable_cost
from .repetitions import Histories
from .route_links import RouteLinks

MAX_INLINED_SIZE = 100_000
# Enough for any seat's piece to go from any space to any other on the largest board. The arrays that are indexed by
# action number cost memory only where they are touched.
MAX_ACTION_NUMBERS = 300_000_000


class LoweringContext:
    """The game being lowered, with the code, events, action ranges and work budget so far."""

    def __init__(
        self,
        rules: ir.Rules,
        given: ir.Script,
        trace: bool,
        lower_trial: Callable[[Scope, ir.Trial], Expr],
        unrolls_pieces: bool = True,
    ) -> None:
        self.rules, self.trace = rules, trace
        # Whether a description of interchangeable pieces is written out for each owner and name, or loops over them.
        self.unrolls_pieces = unrolls_pieces
        self.layout = StateLayout(rules, given)
        self.histories = Histories(self.layout, rules)
        self.lower_trial = lower_trial  # How values lower the scripts that they try, without importing their caller.
        self.open_trials: tuple[Span, ...] = ()
        self.trial_bodies: dict[Hashable, tuple[list[Field], Trial]] = {}
        self.ways = RouteLinks(rules)
        self.code = BlockBuilder()
        self.code.stable.add(self.layout.seat)
        self.reassigned = {
            node.target.id
            for node in self.layout.nodes
            if isinstance(node, ir.Change) and isinstance(node.target, ir.Local)
        }
        # A rule for a throw shares its outcomes with the script that rolled, and may change them.
        subjects = (each for rule in rules.rules if rule.event == "roll" for each in rule.subjects)
        changed = {each.name.casefold() for each in subjects if each.id in self.reassigned}
        rolled = (each for node in self.layout.nodes if isinstance(node, ir.Roll) for each in node.locals)
        self.reassigned |= {each.id for each in rolled if each.name.casefold() in changed}
        self.events: dict[EventSite, int] = {}
        self.sources: dict[str, int] = {}
        self.decisions: dict[object, ActionRange] = {}
        self.outcomes: dict[object, ActionRange] = {}
        self.scratch: list[Field] = []
        self.secrets = {self.layout.counters[counter.name] for counter in rules.counters if counter.seen_by != "all"}
        for storage in self.layout.cards.values():
            self.secrets |= {storage.face, storage.place, storage.height, storage.seen, storage.faceup}
        self.needs_sorting: dict[str, Field] = {}  # By kind of card: the flag that its cells need sorting.
        self.chains: list[RuleChain] = []
        self.stop_count = 0
        self.over = self.code.new_block()
        self.is_ending = False  # Whether the rules for the game's end are being lowered.
        self.work = 0

    @property
    def is_too_large(self) -> bool:
        return self.work > MAX_INLINED_SIZE

    def make_error(self, at: Span, message: str, hint: str) -> RulesError:
        return error(at, message, hint, {source.file: source.text for source in self.rules.sources})

    def charge_work(self, at: Span, work: int = 1) -> None:
        """Count work against a budget. Definitions and procedures are inlined, so a short file can grow hugely."""
        self.work += work
        if self.is_too_large:
            raise self.make_error(
                at,
                f"written out in full, these rules pass the limit of {MAX_INLINED_SIZE:,} parts",
                "use fewer layers of words and procedures that each use the one below several times",
            )

    @contextmanager
    def uncharged(self) -> Iterator[None]:
        """For what is lowered again and again in play, and would otherwise use up the budget."""
        before, self.work = self.work, 0
        try:
            yield
        finally:
            self.work = before

    def check_cost(self, at: Span, expr: Expr) -> Expr:
        """Return the expression, or refuse the rules if it would cost too much in any position."""
        self.charge_work(at, 1 + expr.size // 500)
        if expr.cost > MAX_EXPRESSION_COST and unavoidable_cost(expr) > MAX_EXPRESSION_COST:
            raise self.make_error(
                at,
                f"working this out could take more than the limit of {MAX_EXPRESSION_COST:,} steps",
                COST_HINT,
            )
        return expr

    def source_index(self, name: str) -> int:
        return self.sources.setdefault(name, len(self.sources))

    def allocate_actions(self, key: object, wanted: ActionRange) -> int:
        """Allocate a range of action numbers and return the first. Inlined copies of a line share one `key`."""
        runs = self.decisions if wanted.kind == "choose" else self.outcomes
        key = key, wanted.operands
        if key not in runs:
            runs[key] = replace(wanted, first=action_count(tuple(runs.values())))
            if runs[key].first + wanted.count > MAX_ACTION_NUMBERS:
                raise self.make_error(
                    wanted.at,
                    f"with this choice, the game passes the limit of {MAX_ACTION_NUMBERS:,} different options",
                    "split it into several choices, one after another",
                )
        return runs[key].first


class TrackedPiece(NamedTuple):
    """A name bound to an interchangeable piece. Such a piece is known by its place, so moves must update this."""

    kind: str
    identity: Expr
    place: Field


@dataclass
class RuleChain:
    """The rules for one event as a subroutine, which that event calls recursively when it happens inside them."""

    rules: tuple[str, ...]
    entry: int
    inputs: tuple[Field, ...]  # What the event is about, who caused it, and where to return.
    first_local: int
    end_local: int = 0
    has_stops: bool = False
    calls: list[tuple[int, int]] = field(default_factory=list)  # Each recursive call's save and restore blocks.


@dataclass(frozen=True)
class Scope:
    """One point of a script. The `_end` blocks are where `stop repeating`, `end the rule` and `end the turn` go."""

    game: LoweringContext
    you: Expr
    values: Mapping[int, Expr] = field(default_factory=dict)
    named: tuple[ir.Local, ...] = ()
    tracked: tuple[TrackedPiece, ...] = ()
    tracked_dice: tuple[tuple[str, Field], ...] = ()  # Each holds a die, or a set of dice, of one handful.
    chains: tuple[RuleChain, ...] = ()
    script: str = ""
    secret: bool = False
    told: ir.Told = "fully"
    in_strategy: bool = False  # If so, what the seat does not know reads as a neutral value.
    in_setup: bool = False
    is_after_throw: bool = False  # In a rule that a roll has set off, where rolls set off no more.
    arguments: Mapping[int, ir.Value] = field(default_factory=dict)  # Of the procedures being inlined, by parameter.
    loop_end: int = -1
    script_end: int = -1
    turn_end: int = -1

    @property
    def code(self) -> BlockBuilder:
        return self.game.code

    @property
    def layout(self) -> StateLayout:
        return self.game.layout

    def with_value(self, local: ir.Local, value: Expr) -> Scope:
        """This scope with a value for a description's or a definition's own name."""
        return replace(self, values={**self.values, local.id: value})

    def with_name(self, local: ir.Local, value: Expr) -> Scope:
        """This scope with a name bound by a script."""
        return replace(self, values={**self.values, local.id: value}, named=(*self.named, local))

    def audience(self) -> Expr | None:
        """The bit mask of the seats that learn what is chosen, rolled or said here; None if all do."""
        return shift_left(ONE, self.you) if self.secret else None

    def require_player(self, player: Expr, at: Span) -> Expr:
        """A player, with a fault if it is nobody."""
        fault = Fault(at, "this needs a player, but here it is nobody", "test first that it `is not nobody`", self)
        return checked(player, 0, self.layout.players - 1, fault)

    def require_space(self, space: Expr, at: Span) -> Expr:
        """A space, with a fault if it is off the board."""
        fault = Fault(
            at, "this needs a space, but the thing is not on the board", "test first that it is on a space", self
        )
        return checked(space, 0, self.layout.spare - 1, fault)

    def emit(
        self,
        kind: EventKind,
        at: Span,
        *details: tuple[ir.Type, Expr | EventDetail],
        name: str = "",
        seen_by: Expr | None = None,
        texts: tuple[str, ...] = (),
    ) -> None:
        event = EventSite(kind, at, name, (ir.PLAYER, *(type for type, _ in details)), texts, self.told)
        emitted = (
            EventDetail(self.you),
            *(each if isinstance(each, EventDetail) else EventDetail(each) for _, each in details),
        )
        self.code.add(Emit(self.game.events.setdefault(event, len(self.game.events)), emitted, seen_by))
