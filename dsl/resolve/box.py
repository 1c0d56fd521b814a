"""All that has been declared so far, by folded name, and all that has been found wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from .. import ir, limits
from ..diagnostics import Diagnostic, Span
from ..syntax.tree import Syntax
from .faults import Fault, Refusal, advise, refuse
from .names import fold, key, singular

if TYPE_CHECKING:
    from .scope import Decision

T = TypeVar("T")


@dataclass
class Pending(Generic[T]):
    """A definition or procedure. It is resolved when first used, so that declarations may come in any order."""

    name: Syntax
    node: Syntax
    result: T | None = None
    started: bool = False
    finished: bool = False
    size: int = 0
    depth: int = 0


class Box:
    """The game as it is being put together."""

    def __init__(self) -> None:
        self.players = 1
        self.player_counts: tuple[int, ...] = (1,)
        self.seats: tuple[int, ...] = ()  # The colours in play.
        self.colours: dict[int, None] = {}  # Those of every `players` line.
        self.words: list[str] = []
        self.word_ids: dict[str, int] = {}
        self.options: dict[str, ir.Option] = {}
        self.kinds: dict[str, ir.Kind] = {}
        self.pieces: dict[str, ir.Pieces] = {}
        self.cards: dict[str, ir.Cards] = {}
        self.piles: dict[str, ir.Pile] = {}
        self.counters: dict[str, ir.Counter] = {}
        self.spinners: dict[str, ir.Spinner] = {}
        self.wheels: dict[str, ir.Wheel] = {}
        self.marks: dict[int, None] = {}
        self.spaces: list[ir.Space] = []
        self.areas: dict[str, ir.Area] = {}
        self.routes: dict[str, ir.Route] = {}
        self.axes: list[ir.Way] = []

        self.nouns: dict[str, Pending[int]] = {}
        self.adjectives: dict[tuple[ir.Type, str], Pending[int]] = {}
        self.attributes: dict[tuple[ir.Type, str], Pending[int]] = {}
        self.procedures: dict[str, Pending[ir.Procedure]] = {}
        self.definitions: list[ir.Definition] = []
        self.decisions: list[Decision] = []
        self.may_hold: dict[int, set[int]] = {}  # The words that a spin or dial can give each local.
        self.locals = 0
        self.reverses = self.drops_out = False  # Whether any line reverses the order of play, or puts a player out.

        self.declared: dict[str, Syntax] = {}  # Names that stand for values or nouns, resolved yet or not.
        self.broken: set[str] = set()  # Names whose declaration is at fault: using them is not a second fault.
        self.spoilt: set[str] = set()  # Scripts with a statement at fault.
        self.diagnostics: list[Diagnostic] = []
        self._reported: set[Fault | None] = set()
        self.size = self.depth = self._deepest = 0

    def word(self, text: str) -> int:
        """A word's index, which it is given when first declared."""
        index = self.word_ids.setdefault(fold(text), len(self.words))
        if index == len(self.words):
            self.words.append(text)
        return index

    def spelt(self, words: Iterable[int]) -> list[str]:
        return [self.words[word] for word in words]

    def option_value(self, name: str, at: Span) -> ir.Constant | None:
        option = self.options.get(name)
        if option is None:
            return None
        if isinstance(option.value, str):
            return ir.Constant(at=at, type=ir.WORD, value=self.word(option.value), name=option.name)
        type = ir.TRUTH if isinstance(option.value, bool) else ir.NUMBER
        return ir.Constant(at=at, type=type, value=int(option.value), name=option.name)

    def local(self, name: str, type: ir.Type, at: Span) -> ir.Local:
        self.locals += 1
        return ir.Local(at=at, type=type, id=self.locals - 1, name=name)

    def report(self, refusal: Refusal) -> None:
        # Once a script is too big, so is all that uses it.
        again = refusal.fault in (Fault.TOO_DEEP, Fault.TOO_LONG) and refusal.fault in self._reported
        self._reported.add(refusal.fault)
        if refusal.diagnostic and not again:
            self.diagnostics.append(refusal.diagnostic)

    @contextmanager
    def recovering(self, node: Syntax | None = None) -> Iterator[None]:
        """Reports a fault and goes on. The names in `node` are then excused wherever else they are unknown."""
        self.size = 0
        try:
            yield
        except Refusal as refusal:
            self.report(refusal)
            self.broken.update(key(each) for each in (node.walk() if node else ()) if each.kind == "NAME")

    def is_broken(self, name: Syntax) -> bool:
        return singular(key(name), self.broken) is not None

    def unknown(self, name: Syntax, what: str, known: Iterable[str], otherwise: str) -> Refusal:
        if self.is_broken(name) or len(self.diagnostics) > limits.ERRORS:
            return Refusal()
        return refuse(name.at, Fault.UNKNOWN, what=what, name=name.text, advice=advise(name.text, known, otherwise))

    def declare(self, name: Syntax, taken: dict[str, Syntax] | None = None) -> None:
        """Claims a name, among the values and nouns unless said."""
        earlier = (self.declared if taken is None else taken).setdefault(key(name), name)
        if earlier is not name:
            raise refuse(name.at, Fault.TWICE, what=f"`{name.text}`", line=earlier.at.line)

    def spend(self, at: Span, size: int = 1, depth: int = 0) -> None:
        """Keeps scripts small and shallow enough for every later stage, which may write definitions out in full."""
        self.size += size
        self._deepest = max(self._deepest, self.depth + depth)
        if self.depth + depth > limits.SCRIPT_DEPTH:
            raise refuse(at, Fault.TOO_DEEP, limit=limits.SCRIPT_DEPTH)
        if self.size > limits.SCRIPT_SIZE:
            raise refuse(at, Fault.TOO_LONG, limit=limits.SCRIPT_SIZE)

    @contextmanager
    def deeper(self, at: Span) -> Iterator[None]:
        self.spend(at, depth=1)
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    def demand(self, pending: Pending[T], at: Span, resolve: Callable[[Pending[T], Box], T]) -> T:
        """What a definition or procedure resolves to, for a use of it at some place."""
        if pending.started and not pending.finished:
            raise refuse(at, Fault.CIRCULAR, name=pending.name.text)
        if not pending.started:
            pending.started = True
            outer, self._deepest = (self.size, self._deepest), self.depth
            with self.recovering():
                pending.result = resolve(pending, self)
            pending.finished, pending.size, pending.depth = True, self.size, self._deepest - self.depth
            self.size, self._deepest = outer
        if pending.result is None:
            raise Refusal
        self.spend(at, pending.size, pending.depth)
        return pending.result
