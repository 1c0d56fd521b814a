"""The symbol table: everything that a rule file has declared so far."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

from .. import ir
from ..diagnostics import Span
from ..syntax.table_rows import Cell
from ..syntax.tree import Syntax
from .errors import ErrorKind, make_error
from .names import fold_case, name_key

T = TypeVar("T")


@dataclass
class Deferred(Generic[T]):
    """A definition or procedure. `Context.force` resolves it on first use, so declarations may come in any order."""

    node: Syntax
    resolve: Callable[[], T]
    status: Literal["waiting", "resolving", "done"] = "waiting"
    result: T | None = None  # Stays None if the declaration has an error.
    size: int = 0  # What each use charges to the budget.
    depth: int = 0

    @property
    def name(self) -> Syntax:
        return self.node.child("name")


class PieceName(NamedTuple):
    """A piece as a legend names it: by its kind, its own name if it has one, and its owner's colour."""

    at: Span
    kind: ir.Pieces
    word: int | None = None
    colour: int | None = None


class SymbolTable:
    """The global names of a game, keyed by `name_key`. A word is an index into `words`. Local names are in `Scope`."""

    def __init__(self) -> None:
        self.players = 1
        self.player_counts: tuple[int, ...] = (1,)
        self.seat_colours: tuple[int, ...] = ()  # The colour of each seat in play.
        self.colours: dict[int, None] = {}  # The colours of every `players` line, as an ordered set.
        self.words: list[str] = []
        self.word_ids: dict[str, int] = {}
        self.options: dict[str, ir.Option] = {}
        self.kinds: dict[str, ir.Kind] = {}
        self.pieces: dict[str, ir.Pieces] = {}
        self.piece_nouns: dict[str, ir.Pieces] = {}  # The names in lists with counts, each with its kind.
        self.cards: dict[str, ir.Cards] = {}
        self.piles: dict[str, ir.Pile] = {}
        self.counters: dict[str, ir.Counter] = {}
        self.pile_families: dict[str, list[ir.Pile]] = {}  # Their members are in `piles` too, and so on.
        self.counter_families: dict[str, list[ir.Counter]] = {}
        self.area_families: dict[str, list[ir.Area]] = {}
        self.shown_parts: set[str] = set()  # The parts of cards that any statement shows.
        self.spinners: dict[str, ir.Spinner] = {}
        self.dice: dict[str, ir.Spinner] = {}  # Those of the spinners that are handfuls.
        self.wheels: dict[str, ir.Wheel] = {}
        self.shapes: list[ir.Shape] = []
        self.sides: ir.Sides | None = None
        self.marks: dict[int, None] = {}
        self.spaces: list[ir.Space] = []
        self.pictured_pieces: list[tuple[int, PieceName]] = []  # Each with the space that it starts on.
        self.areas: dict[str, ir.Area] = {}
        self.routes: dict[str, ir.Route] = {}
        self.axes: list[ir.Way] = []
        self.leaps: list[ir.Way] = []
        self.route_links: list[tuple[int, int]] = []  # Those that the declared routes make themselves.
        self.declared_links: list[ir.Link] = []
        self.links: list[ir.Link] = []  # Empty until `board_links` is first asked for them.
        self.columns: dict[tuple[ir.Type, str], ir.Column] = {}
        self.prose_cells: dict[tuple[ir.Type, str], Cell] = {}  # Why a column holds text, for messages.

        # The author's own words. Each resolves to an index into `definitions`.
        self.nouns: dict[str, Deferred[int]] = {}
        self.adjectives: dict[tuple[ir.Type, str], Deferred[int]] = {}
        self.attributes: dict[tuple[ir.Type, str], Deferred[int]] = {}
        self.definitions: list[ir.Definition] = []
        self.procedures: dict[str, Deferred[ir.Procedure]] = {}

        self.declared: dict[str, Syntax] = {}  # Names that stand for values or nouns, resolved yet or not.
        self.bound_names: set[str] = set()  # All that the file gives a meaning to, local names and words too.
        self.possible_words: dict[int, set[int]] = {}  # By local's id: the words that a spin or dial can give it.
        self.has_components = False  # Whether all are declared, so that scripts can be resolved.
        self.can_reverse = False  # Whether any statement reverses the order of play.
        self.can_drop_out = False  # Whether any statement puts a player out.
        self.has_final_rules = False  # Whether any rule fires when the game ends.
        self._local_count = 0

    def intern_word(self, text: str) -> int:
        """A word's index in `words`. A new word is added, spelt as it is here."""
        index = self.word_ids.setdefault(fold_case(text), len(self.words))
        if index == len(self.words):
            self.words.append(text)
        return index

    def is_own_word(self, text: str) -> bool:
        """Whether the author has given a word a meaning, which then hides any built-in one."""
        return text in self.declared or text in self.word_ids or any(text == name for _, name in self.adjectives)

    def is_authors(self, noun: str) -> bool:
        """Whether the author uses a noun, or its plural, as a name of any sort."""
        return noun in self.bound_names or f"{noun}s" in self.bound_names

    def spellings(self, words: Iterable[int]) -> list[str]:
        return [self.words[word] for word in words]

    def option_value(self, name: str, at: Span) -> ir.Constant | None:
        option = self.options.get(name)
        if option is None:
            return None
        if isinstance(option.value, str):
            return ir.Constant(at=at, type=ir.WORD, value=self.intern_word(option.value), name=option.name)
        type = ir.TRUTH if isinstance(option.value, bool) else ir.NUMBER
        return ir.Constant(at=at, type=type, value=int(option.value), name=option.name)

    def new_local(self, name: str, type: ir.Type, at: Span) -> ir.Local:
        self._local_count += 1
        return ir.Local(at=at, type=type, id=self._local_count - 1, name=name)

    def declare(self, name: Syntax, namespace: dict[str, Syntax] | None = None) -> None:
        """Reserves a name, by default among the values and nouns. Raises ResolveError if it is taken."""
        earlier = (self.declared if namespace is None else namespace).setdefault(name_key(name), name)
        if earlier is not name:
            raise make_error(name.at, ErrorKind.TWICE, what=f"`{name.text}`", line=earlier.at.line)
