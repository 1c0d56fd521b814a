"""A whole game, for one number of players and one value of each option."""

from __future__ import annotations

from typing import Literal

from ..diagnostics import Span
from .base import Model, Node
from .components import Board, Cards, Counter, Kind, Option, Pieces, Pile, Route, Spinner, Wheel
from .drawing import Drawing
from .shapes import Shape
from .sides import Sides
from .statements import Let, Script
from .tables import Column
from .values import Direction, Local, Things, Value


class Definition(Node):
    """One of the author's own words. It has either a value or a description, and never leads back to itself."""

    name: str
    parameter: Local | None = None  # The thing that it is said of.
    parameters: tuple[Local, ...] = ()  # Those in its brackets.
    value: Value | None = None
    things: Things | None = None


class Procedure(Node):
    """A script that `do` calls by name."""

    name: str
    parameters: tuple[Local, ...] = ()
    body: Script


# `reaching` is passing or landing, and `arrival` is a card's move to a pile or a space.
Event = Literal[
    "landing", "passing", "reaching", "play", "arrival", "roll",
    "turn_start", "turn_end", "round_start", "round_end", "game_end",
]  # fmt: skip


class Rule(Node):
    """A script set off by an event. A landing binds `piece` and `space`.

    The rule matches if `condition` holds; then `found` names what was landed on, and then `guard` must hold too.

    Other events bind `subjects`: the piece and the space passed; the card played; the card moved and its new place; or
    those outcomes of a throw that have the same names. `source` is the one pile or die that the event is confined to,
    and `going` the ways by which a piece must pass.
    """

    name: str
    event: Event
    piece: Local | None = None
    space: Local | None = None
    condition: Value | None = None
    found: tuple[Let, ...] = ()
    subjects: tuple[Local, ...] = ()
    source: str = ""
    going: tuple[Direction, ...] = ()
    guard: Value | None = None
    body: Script


class Explanation(Node):
    """An `explain` line: the author's sentence for the rulebook, in place of the statements at `speaks_for`.

    It stands in `script` (`setup`, `turn`, or a rule's or procedure's name), at the top level or else in the block of
    the statement or labelled action at `within`. `precedes` holds all the later statements of that block.
    """

    parts: tuple[str | Value, ...]
    script: str
    within: Span | None = None
    otherwise: bool = False
    speaks_for: tuple[Span, ...] = ()
    precedes: tuple[Span, ...] = ()
    states_a_number: bool = False  # In its text, where no option can change it.


class Preference(Node):
    """A tie-break at the choice with id `choice`: the options with the highest score (a number or truth) stay.

    With `offer`, options of the other offers score 0. The score may use all that is in scope in the offer's body.
    """

    choice: int
    offer: int | None = None
    score: Value


class Strategy(Node):
    """A named list of preferences, applied in order."""

    name: str
    preferences: tuple[Preference, ...]


class Step(Node):
    """A line of an example. `then` has one row, the option to take; `choices` has a row for each option there is.

    `expect` has one row of one truth. A string matches a label, or the name of a thing.
    """

    what: Literal["then", "expect", "choices"]
    rows: tuple[tuple[str | Value, ...], ...]


class Measure(Node):
    """A number or a test that the analyses record when the game ends, or each round. It never affects play."""

    name: str
    each_round: bool = False
    value: Value


class Example(Node):
    """A test. `given` runs after setup, as part of it.

    An example that asks for other players or options than this game has is listed with no script and no steps.
    """

    title: str
    players: int | None = None
    turns: int | None = None  # Play stops after so many.
    options: tuple[tuple[str, bool | int | str], ...] = ()
    given: Script = ()
    steps: tuple[Step, ...] = ()


class Rules(Node):
    """The typed IR. Wherever a node holds the name of a declaration, it is spelt exactly as declared."""

    title: str
    about: str = ""
    players: int
    player_counts: tuple[int, ...]
    colours: tuple[int, ...] = ()  # One word for each seat, or none at all.
    turn_limit: int = 10_000
    words: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    kinds: tuple[Kind, ...] = ()
    board: Board = Board()
    routes: tuple[Route, ...] = ()
    pieces: tuple[Pieces, ...] = ()
    cards: tuple[Cards, ...] = ()
    piles: tuple[Pile, ...] = ()
    counters: tuple[Counter, ...] = ()
    spinners: tuple[Spinner, ...] = ()
    wheels: tuple[Wheel, ...] = ()
    shapes: tuple[Shape, ...] = ()
    sides: Sides | None = None
    columns: tuple[Column, ...] = ()
    definitions: tuple[Definition, ...] = ()
    procedures: tuple[Procedure, ...] = ()
    setup: Script = ()
    turn: Script
    turn_at: Span
    rules: tuple[Rule, ...] = ()
    explanations: tuple[Explanation, ...] = ()
    strategies: tuple[Strategy, ...] = ()
    measures: tuple[Measure, ...] = ()
    examples: tuple[Example, ...] = ()
    drawing: Drawing = Drawing()
    sources: tuple[Source, ...] = ()


class Source(Model):
    """The text of a file that positions point into."""

    file: str
    text: str
