"""Lazy shuffling: rewrites a core program so that a shuffle moves no card, and only marks the cards as one pool.

In: a game. Out: its program with extra fields that track the pools. One particle then stands for every deal that the
seat cannot tell apart. The rewritten program does not sort cards between turns, so a card keeps its index, and with it
its tracking cells.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...codegen.limits import MAX_SHOWINGS
from ...core.algebra import ONE, ZERO, add, cond, load, minimum, mod, num
from ...core.bit_masks import flags_minus, has_flag, shift_left
from ...core.expressions import Expr, Field, Load
from ...core.layout import CardStorage
from ...core.program import ActionGroup, Block, Branch, Emit, Jump, Statement, Stop, Store
from ...runtime.event_sites import classify_sites
from ...runtime.events import Shuffled
from ...runtime.game import Game

MAX_POOLS = 60_000


@dataclass(frozen=True)
class TrackedDeck:
    """One kind of card, with the fields that track it.

    Cards with the same `pool` number were shuffled together and have not been seen since, so their faces are
    interchangeable; 0 means no pool. `shuffles` numbers the latest shuffle, and `joining` is 1 more than the index of
    the card that it has reached. `showings` counts how often the seat has been shown each card since it was shuffled.
    """

    store: CardStorage
    pool: Field
    shuffles: Field
    joining: Field
    showings: Field

    @classmethod
    def of(cls, store: CardStorage) -> TrackedDeck:
        def field(name: str, cells: int, high: int) -> Field:
            return Field(f"{store.kind.name} {name}", (0,) * cells, 0, 0, high)

        pool, showings = field("pool", store.radix, MAX_POOLS), field("showings", store.radix, MAX_SHOWINGS)
        return cls(store, pool, field("shuffles", 1, MAX_POOLS), field("joining", 1, store.radix), showings)

    @property
    def tracking_fields(self) -> tuple[Field, ...]:
        return self.pool, self.shuffles, self.joining, self.showings


class LazyShuffleProgram:
    """`program` has the game's own fields first, so a packed particle begins with a packed position of the game."""

    def __init__(self, game: Game) -> None:
        self._events, self._sources = classify_sites(game.program), game.program.sources
        self.me = Field("me", (0,), 0, 0, game.players - 1)
        self.cursor = Field("cursor", (0,), 0, 0, (1 << 31) - 1)
        self.ancestor = Field("ancestor", (0, 0), 0, 0, (1 << 31) - 1)  # A step of evidence, from 1, and its row.
        self._saved_viewers = Field("kept", (0,), 0, 0, (1 << game.players) - 1)
        self.decks = [TrackedDeck.of(store) for store in game.layout.cards.values() if store.size]
        named = {field.name: field for field in game.layout.fields}
        self._shuffle_fields = {named.get(f"shuffle {kind}") for kind in game.layout.cards}
        self.unsorted_flags = {named[name]: kind for kind in game.layout.cards if (name := f"{kind} untidy") in named}
        self.shuffle_blocks: set[int] = set()  # The blocks that end in a stop of a shuffle.
        blocks = game.program.blocks
        self.program = replace(
            game.program,
            fields=(
                *game.program.fields,
                self.me,
                self.cursor,
                *(each for deck in self.decks for each in deck.tracking_fields),
                self.ancestor,
            ),
            scratch=(*game.program.scratch, self._saved_viewers),
            blocks=tuple(self._rewrite_block(number, blocks) for number in range(len(blocks))),
        )

    def _rewrite_block(self, number: int, blocks: tuple[Block, ...]) -> Block:
        statements, exit = (
            [new for old in blocks[number].statements for new in self._rewrite_statement(old)],
            blocks[number].exit,
        )
        if isinstance(exit, Branch) and isinstance(exit.test, Load) and exit.test.field in self.unsorted_flags:
            return Block(statements, Jump(exit.otherwise))
        for deck in self.decks:
            name = f"shuffle {deck.store.kind.name}"
            if isinstance(exit, Stop) and exit.source is not None and self._sources[exit.source] == name:
                (group,) = exit.groups
                stores = (each for each in blocks[group.then].statements if isinstance(each, Store))
                card = next(each.index for each in stores if each.field is deck.store.face)
                binds = tuple((field, load(deck.store.face, card)) for field, _ in group.binds)
                self.shuffle_blocks.add(number)
                statements += [Store(deck.joining, ZERO, add(card, ONE)), Store(deck.showings, card, ZERO)]
                return Block(statements, replace(exit, groups=(ActionGroup(ONE, (), ZERO, ONE, binds, group.then),)))
        return Block(statements, exit)

    def _rewrite_statement(self, statement: Statement) -> Iterator[Statement]:
        for deck in self.decks:
            if isinstance(statement, Store) and statement.field is deck.store.seen:
                yield from self._track_showing(deck, statement.index, statement.value)
                return
            event = self._events[statement.event] if isinstance(statement, Emit) else None
            if isinstance(event, Shuffled) and event.kind == deck.store.kind.name:
                yield Store(deck.shuffles, ZERO, add(mod(load(deck.shuffles), num(MAX_POOLS)), ONE))
        if not (isinstance(statement, Store) and statement.field in self._shuffle_fields):
            yield statement

    def _track_showing(self, deck: TrackedDeck, card: Expr, seats: Expr) -> Iterator[Statement]:
        """Replaces a store to a card's viewers.

        It counts as a showing if it would add the seat, had the seat not been one.
        """
        seen, me = deck.store.seen, load(self.me)
        yield Store(self._saved_viewers, ZERO, seats)
        yield Store(seen, card, flags_minus(load(seen, card), shift_left(ONE, me)))
        shown = has_flag(seats, me)
        yield Store(deck.showings, card, minimum(add(load(deck.showings, card), shown), num(MAX_SHOWINGS)))
        yield Store(deck.pool, card, cond(shown, ZERO, load(deck.pool, card)))
        yield Store(seen, card, load(self._saved_viewers))
