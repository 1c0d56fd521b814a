"""Every error that the resolver reports, as templates for a message and a hint, and helpers for wording them."""

from collections.abc import Iterable
from enum import Enum, unique

from .. import ir
from ..diagnostics import Diagnostic, Span
from ..syntax.table_rows import spelling_in_rules
from ..wording import backquote_all, closest_match, format_list
from .names import fold_case


@unique
class ErrorKind(Enum):
    # The file as a whole
    MISSING = "the file has no `{what}`", "add {example}"
    TWICE = "{what} is declared twice", "the first is on line {line}; remove or rename one of them"
    REPEATED = "`{name}` is listed twice", "remove one of them"
    UNKNOWN = "no {what} is called `{name}`", "{advice}"
    TOO_MANY = "there are more than {limit:,} {what}", "use fewer: that is the most that a game can have"
    TOO_DEEP = "this lies more than {limit} blocks, choices and definitions deep", "say it in shorter steps"
    TOO_LONG = "with its words and procedures written out, this passes the limit of {limit:,} parts", "use them less"
    CIRCULAR = "`{name}` leads back to itself", "say it without `{name}`; a script can loop with `repeat`"

    # Players and options
    PLAYER_COUNT = "this game is not for {count} players", "it is for {allowed}"
    NO_PLAYERS = "a game needs a player", "write `players 1` or more"
    PLAYERS_OVERLAP = "two `players` lines cover {count} players", "give each count one line"
    FEW_COLOURS = "{count} players need {count} colours", "list a colour for each seat, or none at all"
    BACKWARDS = "{low} to {high} runs backwards", "put the smaller number first"
    OPTION_VALUE = "option `{name}` cannot be `{value}`", "it takes {allowed}"
    OPTION_RANGE = "what follows `from` does not suit option `{name}`", "{advice}"

    # Components
    NUMBER_RANGE = "this number is out of range", "numbers run from -2,147,483,648 to 2,147,483,647"
    DIVIDED_BY_ZERO = "this divides by 0", "check the options that it uses"
    NOT_FIXED = "this is not known before the game starts", "use numbers, options and `the count of players`"
    TOO_SMALL = "this comes to {value}", "it must be {least} or more"
    TWO_NUMBERS = "one {what} has two numbers", "give it marks, and at most one number"
    NO_OUTCOMES = "`{name}` has nothing to show", "list at least one outcome"
    UNEVEN = "the outcomes of `{name}` differ in their parts", "the first has {first}, so all must; one has {other}"
    NO_COLOURS = "the players have no colours", "list them, as in `players 2: red, blue`"
    NO_OWNER = "`{name}` has no owner to see it", "add `per player`, or write `seen by nobody`"
    COUNTER_TYPE = "a counter cannot hold {found}", "start it at `0`, `no`, a word, `nobody`, `nowhere` or `no KIND`"

    # The board
    NO_SPACES = "`{name}` has no spaces", "give it at least one"
    RAGGED = "this row has {count} cells, and the first has {first}", "fill it out with `_` for each gap"
    NO_LEGEND = "the legend does not say what `{letter}` stands for", "under `legend:`, add `| {letter} some_mark`"
    LEGEND_ROW = "a row of the legend is one character, then its marks", "write it like `| h forest+hat`"
    OFF_BOARD = "`{name}` has no such space", "its spaces run from `{first}` to `{last}`"
    INDICES = "a space of `{name}` is not named this way", "write it like `{example}`"
    NUMBERED = "{count} the number {number}", "name the space by its path, as in `lane.3`"
    GRID_STRETCH = "a grid has no order for a route to follow", "use a direction such as `north`, or single spaces"
    ROUTE_STRETCH = "`{name}` is a route, so it cannot be linked", "list it by itself, between commas"
    SEAT_ROUTE = "`{name}` joins seats, not spaces", "keep routes round the table apart from those on the board"
    NO_LINK = "`{name}` has no link from `{start}` to `{end}`", "check both ends, and which way it runs"
    NEEDS_GRID = "{what} need a grid of squares", "add one to the board, as in `grid 8 by 8`"
    NO_SIDES = "{thing} open sides", "give them as marks, as in `cards tile: north+east x 9, north+south x 6`"
    SIDES_TWICE = "only one kind of card can have open sides", "list these among the faces of `{cards}`"
    FACING_TAKEN = "`facing` is built in: it says how far a {cards} is rotated", "remove this, or rename it"
    SHAPE_CELL = "`{sign}` means nothing in a shape", "write `#` for a square of the shape, and `.` for a gap"
    SHAPELESS = "this is {thing} that names no shape", "write `a placing of {example}`, or of a card marked `{example}`"
    SEAT_MARK = (
        "a space of `{name}` is marked with a seat's colour",
        "it has its owner's already: rename one of the two",
    )
    LINK_END = "this is {count} spaces, and a link has one at each end", "name one of them, as in `{example}`"
    SAME_ENDS = "both ends of this link are the same space", "name two different spaces"
    NO_RIM = "no side of this is on the rim of a grid", "write it as in `link grid - outside`"
    NOT_LINKS = (
        "`{name}` makes steps that are not links",
        "a grid's links join spaces that share a side; declare others",
    )
    ONE_LINK = "a link is found from the space at its end, with no way further", "write it as in `{example}`"
    NOT_A_ROW = "things shift only one way, with no fork or loop", "write it as in `{example}`"
    PIECE_AS_MARK = "`{name}` is a piece, and not a mark", "`move` it in `setup`, or draw it in the picture of a grid"
    WHICH_GRID = "`{name}` could be on any of several grids", "name the space with its grid, as in `{example}`"
    NO_SQUARE = "the grid has no space `{name}`", "its corners are `a1`, at the bottom left, and `{last}`"
    NO_MARK = "`{space}` is not marked `{name}`", "leave that space, or that mark, out"

    # Values and descriptions
    WRONG_TYPE = "this is {found}, where {wanted} is needed", "{advice}"
    NO_NOUN = "`{name}` is not a noun", "say what it describes, as in `{example}`"
    NO_ADJECTIVE = "{thing} cannot be `{name}`", "{advice}"
    NO_ATTRIBUTE = "{thing} has no `{name}`", "{advice}"
    WHOSE = "`{name}` does not say whose", "write `{example}`"
    NO_IT = "there is nothing here for `it` to mean", "name the thing, as in `the space`"
    NO_REFERENT = "nothing says which {noun} is `the {noun}`", "first `choose` or `find` one, or name it with `as`"
    NO_OTHER = "there is no {noun} here for this one to be other than", "first `choose` or `find` one"
    SEVERAL = "this is several things, where one is needed", "`choose` one first, use `for each`, or add brackets"
    UNLIKE = "{left} is never {right}", "compare things of one sort"
    UNOWNED = "{thing} belongs to nobody", "only spaces, links, cards, and pieces or piles `per player` have owners"
    CANNOT_LIE = "{thing} cannot be in {place}", "pieces stand on spaces, and cards lie there or in their own piles"
    STRAY_RELATION = "`{relation}` does not belong here", "write it as in `{example}`"
    STRAY_WORD = "`{name}` is not understood here", "{advice}"
    INCOMPLETE = "`{name}` needs more to be said", "write it as in `{example}`"
    LABELLED_PICK = "chance picks among things, not labels", "leave the label out, or list the outcomes on a `spinner`"
    NUMBER_OF = "`the number of` is the number printed on one thing", "to count things, write `the count of`"
    NOT_A_COUNT = "`{name}` here would be the number printed on them, not how many", "write it as in `{example}`"
    HALF_A_TEST = "this is only half a test", "say each test in full, as in `pips is 1 or pips is 2`"
    ITSELF = "this compares the {noun} with its own {name}", "`it` is the {noun} here: call the other thing `the …`"
    WHICH_KIND = "this word could name several kinds of piece", "say the kind, as in `the {name} {noun}`"
    STRAY_ALIAS = (
        "`{name}` could never be used",
        "give `if there is … as {name}:` a line of its own, with no other test",
    )
    ONLY_IN = "`{name}` has a meaning only in {where}", "keep it in a counter if the rules need it"

    # Sets and dice
    NOT_A_SET = "`{name}` is not your word for a set", "define it, as in `{example}`"
    STRAY_SET = (
        "{name} is a set, which cannot stand here",
        "`choose` it, or test some things, as in `your hand is {name}`",
    )
    MIXED_SET = "`{name}` is a set, but this line is not", "start it with a size, as in `3 cards` or `any cards`"
    SET_ATTRIBUTE = "an attribute cannot be a kind of set", "give it a noun of its own, as in `a pair is 2 cards …`"
    WHICH_DICE = "this does not say which to roll", "write `roll every {noun}`, or `choose` some first"
    HANDFUL = "`{name}` is a handful, whose dice keep what they show", "write `roll every {name}`, then read them"

    # Scripts
    NOT_SETTABLE = "this cannot be changed", "only a counter can, or a name made by `let`, `roll`, `spin` or `dial`"
    PART_COUNT = "`{name}` shows {count} at a time", "give a name for each, with commas between them"
    WHICH_WHEEL = "the wheels differ in their parts, so this must name one", "use the wheel's own name"
    ARGUMENTS = "`{name}` takes {count}", "write `do {example}`"
    WORD_ARGUMENTS = "`{name}` takes {count}", "write `{example}`"
    STRAY_ARGUMENTS = "`{name}` takes nothing in brackets", "only a word that is defined with brackets does"
    NOT_A_PARAMETER = "this does not say what `{name}` is given", "write it like `{name}(a number as pips, a space)`"
    ALIKE_ACTIONS = "a player could not tell this action from line {line}'s", 'give each a label, as in `"buy" a card`'
    OUTSIDE = "there is no {what} here to {verb}", "{advice}"
    NOT_A_STATEMENT = "`is {name}` does not change anything", "to change a counter, write `set … to {name}`"
    NOT_ORDERED = "`{name}` has no top or bottom", "declare it `in order`"

    # Strategies and examples
    NO_DECISION = "this fits no decision in `{script}`", "{advice}"
    LATE_GIVEN = "`given` comes too late", "an example has one `given`, as its first line"


class ResolveError(Exception):
    """Abandons one declaration or statement. It has no diagnostic when it only follows from an earlier error."""

    def __init__(self, diagnostic: Diagnostic | None = None, kind: ErrorKind | None = None) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic
        self.kind = kind


def make_error(at: Span, kind: ErrorKind, **fields: object) -> ResolveError:
    message, hint = kind.value
    return ResolveError(Diagnostic("error", at, message.format(**fields), hint.format(**fields)), kind)


def suggest(name: str, known: Iterable[str], fallback: str) -> str:
    """A hint that offers the known name closest to a mistyped one, or else `fallback`."""
    guess = closest_match(name, (each for each in known if fold_case(each) != fold_case(name)))
    if guess and guess[0].isalpha() and " " not in guess:  # Rules leave out the punctuation of a table's word.
        guess = spelling_in_rules(guess) or guess
    return f"did you mean `{guess}`?" if guess else fallback


def with_article(what: ir.Type | str) -> str:
    """A type or noun with its indefinite article: `a space`, `an apple`."""
    if isinstance(what, ir.Type):
        if what.sort == "set":
            return f"a set of {what.member.of or what.member.sort}s"
        if what.sort in ("truth", "pile"):
            return "a yes or no" if what.sort == "truth" else "a pile"
        what = what.of or what.sort
    return f"{'an' if what[0].lower() in 'aeio' else 'a'} {what}"


def pluralize(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def quoted_list(names: Iterable[object], joint: str = "or") -> str:
    return format_list(backquote_all(map(str, names)), joint, most=12)
