"""A core program: a control-flow graph of basic blocks over a flat state vector. Both engines run exactly this."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from .expressions import Expr, Field, Var
from .subset_numbering import SubsetNumbering

STEP_LIMIT = 100_000
CHAIN_LIMIT = 50

EventKind = Literal[
    "turn", "miss", "roll", "dial", "choose", "pick", "land", "place", "give", "swap", "pass", "shuffle", "show", "see",
    "flip", "count", "next", "owe", "out", "reverse", "score", "say", "rule", "skip", "line", "why", "become",
]  # fmt: skip

# The `name` of a "say" site. A plain `say` has none, and one under `quietly:` is a remark.
# No seat observes the asides.
SayRole = Literal["", "remark", "deed", "question", "ending", "final score", "measure"]
SETS_ASIDE = "sets aside"  # The words of the deed for a die.
ASIDES = ("question", "ending", "final score", "measure")
MEASURED = (
    "measured values"  # The name of the field that a "measure" site stores in. Its `texts` are a name and a cell.
)


@dataclass(frozen=True, slots=True)
class EventSite:
    """The static description of the events that one place in the program emits.

    `types` are those of the details, the first of which is always the acting player. `runtime/events.py` says what
    `name`, `texts` and the other details mean for each kind.
    """

    kind: EventKind
    at: Span
    name: str
    types: tuple[ir.Type, ...]
    texts: tuple[str, ...] = ()
    told: ir.Told = "fully"

    @property
    def is_aside(self) -> bool:
        return self.kind == "say" and self.name in ASIDES


@dataclass(frozen=True, slots=True)
class EventDetail:
    """An event's value. The seats in the mask `seen_by` (None: all) learn `value`; the rest learn `blind`."""

    value: Expr
    seen_by: Expr | None = None
    blind: Expr | None = None


@dataclass(frozen=True, slots=True)
class Store:
    """Writes one cell. `at` is the statement of the rules that it comes from, if any; only the printer reads it."""

    field: Field
    index: Expr
    value: Expr
    at: Span | None = None


@dataclass(frozen=True, slots=True)
class Emit:
    """Logs `Program.events[event]` for the seats in the mask `seen_by`. It cannot fault and changes no cell."""

    event: int
    details: tuple[EventDetail, ...]
    seen_by: Expr | None = None


@dataclass(frozen=True, slots=True)
class Stall:
    """Gives a game up as unfinished: which limit it reached, and on which line."""

    limit: Literal["turns", "steps", "chain"]
    at: Span


@dataclass(frozen=True, slots=True)
class CountStep:
    """Counts a step of this turn, and stalls if that makes more than STEP_LIMIT. Every loop is bounded or has one."""

    stall: Stall


@dataclass(frozen=True, slots=True)
class NewTurn:
    """Stalls if the limit of turns has been played; else counts a turn, and forgets its steps and tried actions."""

    stall: Stall


Statement = Store | Emit | CountStep | NewTurn


@dataclass(frozen=True, slots=True)
class Candidates:
    """What the sets numbered from `first` are made of: the operand code in each `slot`, or -1. Only labels use it."""

    first: int
    slot: Var
    code: Expr


@dataclass(frozen=True, slots=True)
class ActionGroup:
    """Legal actions: if `when` holds, one for each binding of the levels' variables to members of their sets.

    Levels nest like loops, lowest member first. Only `when`, the levels and the scores can fault. Taking an action
    evaluates all of `binds`, stores them in their one-cell fields, and goes to block `then`. `weight` is at least 1.
    `scores` has a list for each strategy, of one length throughout the stop.
    """

    when: Expr
    levels: tuple[tuple[Var, Expr], ...]
    action: Expr
    weight: Expr
    binds: tuple[tuple[Field, Expr], ...]
    then: int
    scores: tuple[tuple[Expr, ...], ...] = ()
    candidates: Candidates | None = None


@dataclass(frozen=True, slots=True)
class Stop:
    """A decision by `seat`, or chance from `Program.sources[source]`. With no legal action, play goes on at `empty`.

    The legal actions are those of the groups, in order; no two have one action number. Chance draws k below the total
    weight and takes the action that covers it. A bot keeps the actions with the highest of each score in turn (a score
    is evaluated only for actions still kept, even a last one), then draws k below their count, even if that is 1, from
    its seat's stream. Of the locals, only `live` matter here; the others are 0 in the state vector. `names` are the
    author's names in scope whose values everybody knows, and `tainted_names` those that may depend on a secret.
    """

    at: Span
    seat: Expr
    source: int | None
    groups: tuple[ActionGroup, ...]
    empty: int
    script: str = ""
    live: frozenset[Field] = frozenset()
    names: tuple[tuple[ir.Local, Expr], ...] = ()
    tainted_names: tuple[tuple[ir.Local, Expr], ...] = ()


@dataclass(frozen=True, slots=True)
class Jump:
    to: int


@dataclass(frozen=True, slots=True)
class Branch:
    """A conditional jump. `at` is as in `Store`."""

    test: Expr
    then: int
    otherwise: int
    at: Span | None = None


@dataclass(frozen=True, slots=True)
class GameOver:
    """The game has ended; `Program.winners`, `drawn` and `payoffs` say how. All locals are 0 in the state vector."""


Exit = Jump | Branch | Stop | GameOver | Stall


@dataclass(slots=True)
class Block:
    """A basic block: statements that run in order, and one exit."""

    statements: list[Statement] = field(default_factory=list)
    exit: Exit = GameOver()


@dataclass(frozen=True, slots=True)
class ActionRange:
    """A range of action numbers: `first` plus the operands' codes in mixed radix, the first operand highest.

    Each operand is (type, count of codes, the value of code 0). `name` is a label, or the spinner that is spun.
    Where a set is chosen, `subsets` says how its one operand is numbered.
    """

    at: Span
    kind: Literal["choose", "pick", "roll", "shuffle"]
    name: str
    first: int
    count: int
    operands: tuple[tuple[ir.Type, int, int], ...]
    subsets: SubsetNumbering | None = None


@dataclass(frozen=True)
class Program:
    """A lowered game. Play begins at block 0 with every field at its initial value.

    The state vector is the number of the block that play stopped in (OVER at the end), then the cells of `fields`. Of
    those, `locals` are the one-cell fields that only some stops need. `scratch` is written before it is read between
    any two stops. The counts of turns and steps, and the actions tried, live outside the state vector.
    """

    players: int
    turn_limit: int
    fields: tuple[Field, ...]
    locals: frozenset[Field]
    scratch: tuple[Field, ...]
    blocks: tuple[Block, ...]
    events: tuple[EventSite, ...]
    sources: tuple[str, ...]
    strategies: tuple[str, ...]
    decisions: tuple[ActionRange, ...]  # Decisions and chance each number their actions from 0.
    outcomes: tuple[ActionRange, ...]
    seat: Field  # Whose turn it is.
    winners: Field  # A set of seats. With none, and not `drawn`, everybody has lost.
    drawn: Field
    payoffs: Field | None  # One cell a seat. Without it winners get 1 and the rest -1, or all 0 in a draw.


OVER = -1


def action_count(runs: tuple[ActionRange, ...]) -> int:
    """How many action numbers there are."""
    return runs[-1].first + runs[-1].count if runs else 0
