"""Values, which are one thing each, and descriptions, which match any number of things."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from .base import Model, Node, Type


class Typed(Node):
    """A value with its type, or a description with the type of each thing that it matches."""

    type: Type


class Constant(Typed):
    """A number; a truth (0 or 1); or an index into the game's words, seats, spaces, wheels or a kind's named pieces.

    Seats count from 0 here, and the player `nobody` is the number of players. `name` is the option it came from.
    """

    node: Literal["constant"] = "constant"
    value: int
    name: str = ""


class Local(Typed):
    """A name bound by a script or a description. No two bindings in a game share an id."""

    node: Literal["local"] = "local"
    id: int
    name: str


class You(Typed):
    """The player who is acting."""

    node: Literal["you"] = "you"


Operator = Literal["+", "-", "*", "/", "mod", "min", "max", "<", "<=", ">", ">=", "is", "and", "or", "not", "if", "in"]


class Operation(Typed):
    """`not` has one operand, `if` three (condition, then, otherwise), the rest two. `is` compares like with like.

    `in` tests whether a thing is a member of a set.
    """

    node: Literal["operation"] = "operation"
    operator: Operator
    operands: tuple[Value, ...]


class Count(Typed):
    """What a counter stands at. `holder` is its player, piece, card or space, or None for a shared one.

    With `key`, a word or a pile, `counter` is the first of a family, and the member for that key is meant.
    """

    node: Literal["count"] = "count"
    counter: str
    holder: Value | None = None
    key: Value | None = None


class Attribute(Typed):
    """A built-in fact about one thing.

    number: of a space or card (0 if it has none), or of a player (the seat, from 1). row, column: of a space.
    face: a card's word. name: a named piece's word, or a player's colour. picture: what a wheel shows, first column.
    owner: of a piece or pile; of a space, by its colour; of a card, by the pile that holds it, else by its colour.
    space: where a piece or card is. piece, player: the named piece (of this node's type) or seat that a word names.
    cell: its entry in the game's `column` of that index; from a list of numbers, the one at `position`, from 1.
    """

    node: Literal["attribute"] = "attribute"
    name: Literal["number", "row", "column", "face", "name", "picture", "owner", "space", "piece", "player", "cell"]
    of: Value
    column: int | None = None
    position: Value | None = None


class PileOf(Typed):
    """A shared pile, or one player's. With `key`, `pile` is the first of a family, and that word's is meant."""

    node: Literal["pile"] = "pile"
    pile: str
    owner: Value | None = None
    key: Value | None = None


class SpaceAt(Typed):
    """A space of an area by an index, or by row and column, that is worked out during play.

    With `owner`, `area` is the first seat's copy of an area per player, and that player's copy is meant.
    """

    node: Literal["space_at"] = "space_at"
    area: str
    indices: tuple[Value, ...]
    owner: Value | None = None


class Quality(Typed):
    """A built-in adjective.

    Spaces: occupied. Pieces and cards: spare. Cards: known (to you), faceup, top, bottom. Piles: empty.
    Players: out, winning. `untried` is about the option being weighed; `over`, `drawn` and `reversed` (the
    order of play) are about the game. Those four have no subject. With `among`, `top` and `bottom` consider only those
    cards of the pile.

    With `part`, `known` asks about that part of the card only, and `shown` whether that was shown to anybody.
    Placings: turned, flipped. Links: corridor.
    A link is `touching` if one of its ends is `among` some spaces, and a space if it is an end of one of some links.
    """

    node: Literal["quality"] = "quality"
    name: Literal[
        "occupied", "spare", "known", "shown", "faceup", "top", "bottom", "empty", "out", "winning",
        "untried", "over", "drawn", "reversed", "turned", "flipped", "corridor", "touching",
    ]  # fmt: skip
    of: Value | None = None
    among: Things | None = None
    part: str = ""


class Marked(Typed):
    """Whether a space or card carries a mark, a named piece has that name, or a player has that colour."""

    node: Literal["marked"] = "marked"
    thing: Value
    word: Value


class Lies(Typed):
    """Whether a piece or card is on one of some spaces, a placing wholly so, or a card is in one of some piles."""

    node: Literal["lies"] = "lies"
    thing: Value
    places: Things


class Among(Typed):
    """Whether a description matches a thing."""

    node: Literal["among"] = "among"
    thing: Value
    things: Things


class Summary(Typed):
    """Whether anything matches, how many things do, or the one that does (none, or several that differ, is a fault).

    `set` gives all that match as one value.
    """

    node: Literal["summary"] = "summary"
    how: Literal["any", "count", "one", "set"]
    things: Things


class Total(Typed):
    """The sum, highest or lowest of a number worked out for each thing; 0 when there is no thing.

    same: whether all have one `amount`, of any type. run: the most consecutive numbers among the amounts.
    left: the least total of what remains, once sets that pass the test `melds` are taken out, no thing twice.
    """

    node: Literal["total"] = "total"
    how: Literal["total", "highest", "lowest", "same", "run", "left"]
    things: Things
    each: Local
    amount: Value
    melds: Defined | None = None


class Direction(Model):
    """A route of the game, taken along or against its links."""

    route: str
    against: bool = False
    word: str = ""  # In a heading with a pointer: the word that selects it, case-folded.


class Heading(Node):
    """Which ways a search goes. `seat` picks among routes that differ by seat.

    No directions at all means any link either way for a distance, and every axis of the board for a line.
    `freely` joins all the ways into one, so that a walk may turn at any link.
    With a `pointer`, only the direction that this word names is taken. With `along`, only those links are.
    """

    directions: tuple[Direction, ...]
    seat: Value
    freely: bool = False
    pointer: Value | None = None
    along: Things | None = None


class Distance(Typed):
    """The fewest links from some spaces to others, turning freely; the count of spaces if there is no way."""

    node: Literal["distance"] = "distance"
    origin: Things
    goal: Things
    heading: Heading
    through: Things | None = None


class Line(Typed):
    """The longest unbroken line of `spaces` through a space; 0 if that space is not one of them."""

    node: Literal["line"] = "line"
    spaces: Things
    through: Value
    heading: Heading


class Defined(Typed):
    """One of the author's adjectives or numbers, by its index in the game's definitions."""

    node: Literal["defined"] = "defined"
    definition: int
    argument: Value | None = None
    arguments: tuple[Value, ...] = ()


class Trial(Typed):
    """What `value` would be after a procedure and the rules that it sets off. Nothing of that really happens."""

    node: Literal["trial"] = "trial"
    value: Value
    procedure: str
    arguments: tuple[Value, ...] = ()


class Occurrences(Typed):
    """How many turns have started from this position, counting the present. `apart_from` has counters, or `turn`."""

    node: Literal["occurrences"] = "occurrences"
    apart_from: tuple[str, ...] = ()


class Every(Typed):
    """All spaces, piles of a kind of card, players who are not out, or pieces or cards of a kind still in play."""

    node: Literal["every"] = "every"


class Listed(Typed):
    """Just these things. `nobody` among players stands for no thing."""

    node: Literal["listed"] = "listed"
    values: tuple[Value, ...]


class Numbers(Typed):
    """The whole numbers from one to another, both included."""

    node: Literal["numbers"] = "numbers"
    low: Value
    high: Value


class Piles(Typed):
    """Every player's pile of one name, or the one shared pile."""

    node: Literal["piles"] = "piles"
    pile: str


class Where(Typed):
    """The things for which a condition holds."""

    node: Literal["where"] = "where"
    things: Things
    each: Local
    condition: Value


class Best(Typed):
    """The things that tie for the most or the least of a number."""

    node: Literal["best"] = "best"
    things: Things
    each: Local
    amount: Value
    most: bool


class AnyOf(Typed):
    """The things that any of several descriptions matches."""

    node: Literal["any_of"] = "any_of"
    choices: tuple[Things, ...]


class Places(Typed):
    """The spaces that some pieces or cards are on, or that some placings cover."""

    node: Literal["places"] = "places"
    things: Things


class Reach(Typed):
    """The spaces, or seats, at the end of a walk of `least` (None: 1) to `most` (None: any number of) links.

    Each way of the heading is searched by itself. What is passed over must match `through`. With `first`, a walk
    stops at the first thing that matches it, and only those count. Exactly N links, for N below 0, go the other way.
    Links are reached from spaces by leaving them, and from other links by moving both ends.
    """

    node: Literal["reach"] = "reach"
    origin: Things
    heading: Heading
    exactly: Value | None = None
    least: Value | None = None
    most: Value | None = None
    through: Things | None = None
    first: Things | None = None


class Between(Typed):
    """The spaces passed over on a way from one of `origin` to one of `goal`; or the links that join the two."""

    node: Literal["between"] = "between"
    origin: Things
    goal: Things
    heading: Heading


class DefinedThings(Typed):
    """One of the author's nouns, by its index in the game's definitions."""

    node: Literal["defined_things"] = "defined_things"
    definition: int
    argument: Value | None = None
    arguments: tuple[Value, ...] = ()


Value = Annotated[
    Constant | Local | You | Operation | Count | Attribute | PileOf | SpaceAt | Quality | Marked | Lies | Among
    | Summary | Total | Distance | Line | Defined | Trial | Occurrences,
    Field(discriminator="node"),
]  # fmt: skip

Things = Annotated[
    Every | Listed | Numbers | Piles | Where | Best | AnyOf | Places | Reach | Between | DefinedThings,
    Field(discriminator="node"),
]
