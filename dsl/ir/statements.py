"""The statements that scripts are made of."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from .base import Node
from .values import Count, Local, Things, Value

# How play is told: step by step; only animated, as part of a `telling …:` deed; or not at all, under `quietly:`.
Told = Literal["fully", "in_deed", "quietly"]
Wording = tuple[str | Value, ...]


class Instruction(Node):
    """Any statement. `told` holds for the scripts inside it too, but for the rest of the block after a `choose`."""

    told: Told = "fully"


class Let(Instruction):
    """`let`, `find`, and the name bound by `if there is`."""

    node: Literal["let"] = "let"
    local: Local
    value: Value


class Change(Instruction):
    """`set`, `add` and `subtract`."""

    node: Literal["change"] = "change"
    how: Literal["set", "add", "subtract"]
    target: Annotated[Local | Count, Field(discriminator="node")]
    value: Value


class If(Instruction):
    node: Literal["if"] = "if"
    condition: Value
    then: Script
    otherwise: Script = ()


class Repeat(Instruction):
    node: Literal["repeat"] = "repeat"
    times: Value | None
    body: Script


class ForEach(Instruction):
    """Also what a statement about `every` thing becomes, and what `shift` does.

    If it comes from `pass`, `summary` says it in words.
    """

    node: Literal["for_each"] = "for_each"
    each: Local
    things: Things
    body: Script
    summary: Wording | None = None
    is_shift: bool = False


class Leave(Instruction):
    """Leave the nearest loop; the nearest rule, procedure or setup; or the turn."""

    node: Literal["leave"] = "leave"
    what: Literal["loop", "script", "turn"]


class Operand(Node):
    """One thing to be chosen. Its description may mention the operands before it.

    If `local` is a set, it is the offer's only operand: `least` to `most` of the things, which pass `condition`.
    """

    local: Local
    things: Things
    least: Value | None = None
    most: Value | None = None
    condition: Value | None = None


class Offer(Node):
    """One kind of legal action in a choice, and what follows from taking it."""

    label: str = ""
    condition: Value | None = None
    operands: tuple[Operand, ...] = ()
    body: Script


class Choose(Instruction):
    """`choose`, `choose one` and `pick … at random`; `id` counts them from 0 through the whole game.

    Descriptions make one offer, whose body is the rest of the block that the statement stood in; `or "pass"` adds a
    second. A `choose one` is a menu, in which each offer has a block of its own.
    """

    node: Literal["choose"] = "choose"
    id: int
    at_random: bool = False
    offers: tuple[Offer, ...]
    otherwise: Script | None = None
    asking: Wording = ()
    is_menu: bool = False


class Roll(Instruction):
    """`roll` and `spin`: one local for each column of the outcomes. Of a handful, the `dice` are rolled."""

    node: Literal["roll"] = "roll"
    spinner: str
    locals: tuple[Local, ...]
    dice: Things | None = None


class Dial(Instruction):
    node: Literal["dial"] = "dial"
    wheel: Value
    locals: tuple[Local, ...]


class Move(Instruction):
    """A piece to a space, or a card to a space or a pile; `under` puts it at the bottom of an ordered pile."""

    node: Literal["move"] = "move"
    thing: Value
    to: Value
    landing: bool = True
    under: bool = False
    plays: bool = False  # Whether it sets off the rules for a card that is played.


class Take(Instruction):
    """A piece or card goes out of play for good, or off the board to be spare again. A die is set aside."""

    node: Literal["take"] = "take"
    thing: Value
    for_good: bool


class Give(Instruction):
    """A piece of a kind that each player has several of changes owner."""

    node: Literal["give"] = "give"
    piece: Value
    to: Value


class Become(Instruction):
    """A piece takes another of its kind's names, and keeps its owner and its place."""

    node: Literal["become"] = "become"
    piece: Value
    name: Value


class Swap(Instruction):
    """Two cards, or two pieces, of one kind trade places. Nothing lands."""

    node: Literal["swap"] = "swap"
    first: Value
    second: Value


class Shuffle(Instruction):
    node: Literal["shuffle"] = "shuffle"
    cards: Things


class Deal(Instruction):
    """Cards go one at a time round some piles or spaces, until each has `each` (spaces: one) or the cards run out."""

    node: Literal["deal"] = "deal"
    cards: Things
    places: Things
    each: Value | None = None


class Show(Instruction):
    """`to` None means everybody. With `part`, which is `number` or a kind of word, no more than that is shown."""

    node: Literal["show"] = "show"
    cards: Things
    to: Things | None = None
    part: str = ""
    plays: bool = False  # Whether it sets off the rules for a card that is played. If so, it shows just one.


class Flip(Instruction):
    node: Literal["flip"] = "flip"
    card: Value
    faceup: bool


class Do(Instruction):
    node: Literal["do"] = "do"
    procedure: str
    arguments: tuple[Value, ...] = ()


class Acting(Instruction):
    node: Literal["acting"] = "acting"
    player: Value
    secret: bool
    body: Script


class Order(Instruction):
    """A change to who plays: `plays next`, `misses a turn`, `is out`, and `reverse`, which has no player."""

    node: Literal["order"] = "order"
    what: Literal["next", "miss", "out", "reverse"]
    player: Value | None = None


class Score(Instruction):
    """Adds to a player's payoff."""

    node: Literal["score"] = "score"
    player: Value
    amount: Value


class Finish(Instruction):
    """The game ends. `winners` None is a draw; if it matches nobody, everybody has lost."""

    node: Literal["finish"] = "finish"
    winners: Things | None
    because: Wording = ()
    is_open: bool = False  # `end the game`: a draw only if no rule for the game's end says who wins.


class Say(Instruction):
    """A sentence of the story; or, for `telling …:`, what the acting player does in the statements after it."""

    node: Literal["say"] = "say"
    parts: Wording
    is_deed: bool = False


Statement = Annotated[
    Let | Change | If | Repeat | ForEach | Leave | Choose | Roll | Dial | Move | Take | Give | Swap | Shuffle | Deal
    | Show | Flip | Do | Acting | Order | Score | Finish | Say | Become,
    Field(discriminator="node"),
]  # fmt: skip

Script = tuple[Statement, ...]
