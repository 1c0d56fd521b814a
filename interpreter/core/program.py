"""The core: a game as a state machine over a flat block of integers. Both engines run exactly this."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from .expressions import Expr, Field, Var

STEP_LIMIT = 100_000
CHAIN_LIMIT = 50

EventKind = Literal[
    "turn", "miss", "roll", "dial", "choose", "pick", "land", "place", "give", "swap", "pass", "shuffle", "show", "see",
    "flip", "count", "next", "owe", "out", "reverse", "score", "say", "rule", "skip", "line", "why",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Event:
    """Something that can happen, with the types of its details. The first detail is always the player who is acting.

    The other details, and `name`:
      turn, miss, reverse; shuffle (name: the kind); rule (name: the rule that fires); skip (a choice had no option;
        name: `move` if it was of pieces and spaces);
        line (a statement begins, only when tracing): none
      why (only when tracing, after a skip): how many things matched a description up to this part of it
      roll, dial (name: the spinner or wheel): the outcome's parts
      choose, pick (name: the label): the operands
      land, place (a piece moves with or without landing): the piece before it moves; the space, or `Layout.spare`
        or `Layout.gone`
      give: the piece, its new owner.   swap: the two things.   pass (a card moves): the card before, and after
      show: the card, the set of seats shown it as a number.   see (a shuffle brought it into sight): the card
      flip: the card, faceup.   count (name: the counter): its holder if any, the old value, the new
      next, owe, out: the player.   score: the player, the amount.   say (`texts` go before, between and after): any
    Pieces and cards are given as `Layout.piece` and `Layout.card` read them.
    """

    kind: EventKind
    at: Span
    name: str
    types: tuple[ir.Type, ...]
    texts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Detail:
    """The seats `seen_by` (bits of a number; None: all) learn `value`; the rest learn `blind`, if that is not None."""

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
    """`Program.events[event]` happens in sight of the seats `seen_by`. It cannot fault and changes nothing."""

    event: int
    details: tuple[Detail, ...]
    seen_by: Expr | None = None


@dataclass(frozen=True, slots=True)
class Stall:
    """Why, and on which line, a game was given up as unfinished."""

    limit: Literal["turns", "steps", "chain"]
    at: Span


@dataclass(frozen=True, slots=True)
class Tick:
    """Counts a step of this turn, and stalls if that makes more than STEP_LIMIT. Every loop is bounded or has one."""

    stall: Stall


@dataclass(frozen=True, slots=True)
class NewTurn:
    """Stalls if the limit of turns has been played; else counts a turn, and forgets its steps and tried actions."""

    stall: Stall


Statement = Store | Emit | Tick | NewTurn


@dataclass(frozen=True, slots=True)
class Group:
    """Options: if `when` holds, one for each way to bind each level's variable to a member of its set, lowest first.

    Only `when`, the levels and the scores can fault. Taking an option evaluates all of `binds`, stores them in their
    one-cell fields, and goes to block `then`. `weight` is at least 1. `scores` has a list for each strategy, of one
    length throughout the stop.
    """

    when: Expr
    levels: tuple[tuple[Var, Expr], ...]
    action: Expr
    weight: Expr
    binds: tuple[tuple[Field, Expr], ...]
    then: int
    scores: tuple[tuple[Expr, ...], ...] = ()


@dataclass(frozen=True, slots=True)
class Stop:
    """A decision by `seat`, or chance from `Program.sources[source]`. With no option, play goes on at block `empty`.

    The options are those of the groups, in order; no two have one action number. Chance draws k below the total
    weight and takes the option that covers it. A bot keeps the options with the highest of each score in turn (a
    score is evaluated only for options still kept, even a last one), then draws k below their count, even if that
    is 1, from its seat's stream. Of the locals, only `live` matter here; the others are 0 in the block. `names` are
    the author's names in scope whose values everybody knows.
    """

    at: Span
    seat: Expr
    source: int | None
    groups: tuple[Group, ...]
    empty: int
    script: str = ""
    live: frozenset[Field] = frozenset()
    names: tuple[tuple[ir.Local, Expr], ...] = ()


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
class Over:
    """The game has ended; `Program.winners`, `drawn` and `payoffs` say how. All locals are 0 in the block."""


Exit = Jump | Branch | Stop | Over | Stall


@dataclass(slots=True)
class Block:
    statements: list[Statement] = field(default_factory=list)
    exit: Exit = Over()


@dataclass(frozen=True, slots=True)
class Actions:
    """A run of action numbers: `first` plus the operands' codes in mixed radix, the first operand highest.

    Each operand is (type, count of codes, the value of code 0). `name` is a label, or the spinner that is spun.
    """

    at: Span
    kind: Literal["choose", "pick", "roll", "shuffle"]
    name: str
    first: int
    count: int
    operands: tuple[tuple[ir.Type, int, int], ...]


@dataclass(frozen=True)
class Program:
    """A lowered game. Play begins at block 0 with every field at its initial value.

    A position is the number of the block that it stopped in (OVER at the end), then the cells of `fields`. Of those,
    `locals` are the one-cell fields that only some stops need. `scratch` is written before it is read between any
    two stops. The count of turns and steps, and the actions tried, live outside the position.
    """

    players: int
    turn_limit: int
    fields: tuple[Field, ...]
    locals: frozenset[Field]
    scratch: tuple[Field, ...]
    blocks: tuple[Block, ...]
    events: tuple[Event, ...]
    sources: tuple[str, ...]
    strategies: tuple[str, ...]
    decisions: tuple[Actions, ...]  # Decisions and chance each number their actions from 0.
    outcomes: tuple[Actions, ...]
    seat: Field  # Whose turn it is.
    winners: Field  # A set of seats. With none, and not `drawn`, everybody has lost.
    drawn: Field
    payoffs: Field | None  # One cell a seat. Without it winners get 1 and the rest -1, or all 0 in a draw.


OVER = -1


def action_count(runs: tuple[Actions, ...]) -> int:
    """How many action numbers there are."""
    return runs[-1].first + runs[-1].count if runs else 0
