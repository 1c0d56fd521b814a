"""The layout of the state vector: which fields hold each component, and how pieces and cards are encoded."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, assert_never

from rulesrun.dsl import ir

from .card_parts import CardPart
from .expressions import INT32_MAX, INT32_MIN, Field
from .fixed_faces import FixedFaces
from .placings import Placings


class PieceIdentity(NamedTuple):
    """What tells pieces of one kind apart: the owner's seat, the word that names it, and which copy it is."""

    owner: int | None
    name: int | None
    copy: int | None


@dataclass(frozen=True)
class PieceStorage:
    """One kind of piece. A piece's code is its identity times `StateLayout.stride`, plus its place.

    Pieces that can be told apart have `places`, one for each, and in scripts their value is just the identity.
    Interchangeable ones have `counts`, one for each code, and `spaces`, the set where each identity stands.
    """

    kind: ir.Pieces
    identities: tuple[PieceIdentity, ...]
    places: Field | None
    counts: Field | None
    spaces: Field | None
    perishable: bool
    transferable: bool  # Whether a piece can change its identity: its owner or its name.


@dataclass(frozen=True)
class CardStorage:
    """One kind of card. In scripts a card is an index into these fields, which means nothing to any seat.

    `place` is a space, `StateLayout.spare`, `StateLayout.gone`, or `StateLayout.stride` plus a pile's index. `height`
    counts from the bottom of an ordered pile or of the spare cards. `seen` has a bit for each seat. `contents` gives
    the cards in each place that is not a space; `on` gives the card on each space plus 1, for a kind that ever lies on
    one.

    A card's code says what can be told of it: the place times `radix`, plus the height, all times the count of faces
    plus 1, plus the face, which is the count of faces if it is hidden.
    """

    kind: ir.Cards
    size: int
    face: Field
    place: Field
    height: Field
    seen: Field
    faceup: Field
    contents: Field
    on: Field | None
    covered: Field | None
    fixed: FixedFaces | None = None  # Only in a program for playouts.

    @property
    def radix(self) -> int:
        return max(self.size, 1)

    @property
    def hidden_face(self) -> int:
        return len(self.kind.faces)


class PileInstance(NamedTuple):
    """One pile on the table: a shared pile, or one player's copy of a pile that each has."""

    pile: ir.Pile
    owner: int | None


class CardCode(NamedTuple):
    """A decoded card: where it lies, and its face unless that is hidden."""

    place: int
    height: int
    face: int | None


def _link_planes(links: Iterable[ir.Link]) -> list[tuple[int, dict[int, int]]]:
    planes: dict[tuple[int, int], dict[int, int]] = {}
    for index, link in enumerate(links):
        if link.second is not None:
            layer = 0  # Above 0 where several links join the same two spaces.
            while link.first in (plane := planes.setdefault((link.second - link.first, layer), {})):
                layer += 1
            plane[link.first] = index
    return [(length, plane) for (length, _), plane in sorted(planes.items())]


class StateLayout:
    """The fields for a game's components and order of play. Those that its rules never change are left out."""

    def __init__(self, rules: ir.Rules, given: ir.Script = ()) -> None:
        self.rules = rules
        scripts: Iterable[ir.Model] = (*rules.setup, *rules.turn, *rules.procedures, *rules.rules, *given)
        self.nodes = [node for script in scripts for node in script.walk()]
        self.fields: list[Field] = []
        self.placings = Placings(rules)
        players = self.players = rules.players
        self.spare = len(rules.board.spaces)
        self.gone, self.stride, self.board_width = self.spare + 1, self.spare + 2, max(self.spare, 1)
        self.piles = [
            PileInstance(pile, owner)
            for pile in rules.piles
            for owner in (range(players) if pile.per_player else [None])
        ]
        taken = (node.thing.type for node in self.nodes if isinstance(node, ir.Take) and node.for_good)
        self._lost_kinds = {type.of for type in taken if type.sort == "card"}
        orders = {node.what for node in self.nodes if isinstance(node, ir.Order)}
        self.seat = self.add_number_field("seat", [0], 0, players - 1)
        self.next_seat = self.add_number_field("upcoming", [players], 0, players) if "next" in orders else None
        self.backwards = self.add_number_field("backwards", [0], 0, 1) if "reverse" in orders else None
        self.turns_to_miss = (
            self.add_number_field("owed", [0] * players, 0, INT32_MAX, clamped=True) if "miss" in orders else None
        )
        self.out = self.add_set_field("out", [0], players) if "out" in orders else None
        self.ended = self.add_number_field("ended", [0], 0, 1)
        self.drawn = self.add_number_field("drawn", [0], 0, 1)
        self.winners = self.add_set_field("winners", [0], players)
        scored = any(isinstance(node, ir.Score) for node in self.nodes)
        self.payoffs = self.add_number_field("payoffs", [0] * players, INT32_MIN, INT32_MAX) if scored else None
        self.wheels = [self.add_number_field(wheel.name, [0], 0, len(wheel.pictures) - 1) for wheel in rules.wheels]
        self.pieces = {kind.name: self._pieces(kind) for kind in rules.pieces}
        self.cards = {kind.name: self._cards(kind) for kind in rules.cards}
        self.dice = {  # See `lowering/dice.py`.
            each.name: self.add_number_field(each.name, [0] * each.copies, 0, len(each.outcomes))
            for each in rules.spinners
            if each.copies
        }
        self.counters = {counter.name: self._counter(counter) for counter in rules.counters}
        self.card_parts = {kind.name: self._card_parts(kind) for kind in rules.cards}
        # Each plane's length, and its links by their first ends; see lowering/links.py.
        self.link_planes = _link_planes(rules.board.links)
        # A copy of the counter that says which links are closed, as bitboards, for walks to use.
        self.closed_planes = (
            self.add_set_field("closed planes", [0] * len(self.link_planes), self.board_width)
            if ir.CLOSED in self.counters and self.link_planes
            else None
        )

    @property
    def acts_in_secret(self) -> bool:
        return any(isinstance(node, ir.Acting) and node.secret for node in self.nodes)

    @property
    def has_secrets(self) -> bool:
        """Whether the rules have anything that could be hidden from a seat."""
        return bool(self.cards) or any(each.seen_by != "all" for each in self.rules.counters) or self.acts_in_secret

    def add_number_field(self, name: str, initial: Iterable[int], low: int, high: int, clamped: bool = False) -> Field:
        """Add a field of numbers to the state vector."""
        self.fields.append(Field(name, tuple(initial) or (low,), 0, low, high, clamped))
        return self.fields[-1]

    def add_set_field(self, name: str, initial: Iterable[int], width: int) -> Field:
        """Add a field of bit sets to the state vector."""
        self.fields.append(Field(name, tuple(initial), max(width, 1)))
        return self.fields[-1]

    def bounds(self, type: ir.Type) -> tuple[int, int]:
        """The least and greatest value of a type, as scripts hold it."""
        match type.sort:
            case "number":
                return INT32_MIN, INT32_MAX
            case "truth":
                return 0, 1
            case "word":
                return 0, len(self.rules.words)  # One more, for a thing that has no name.
            case "player":
                return 0, self.players
            case "space":
                return 0, self.gone
            case "piece" if self.pieces[type.of].counts:
                return 0, len(self.pieces[type.of].identities) * self.stride - 1
            case "piece" | "card" | "pile" | "wheel" | "placing" | "link":
                return 0, self.width(type) - 1
            case "die":
                return 0, self.width(type) - 1
            case "set":
                return 0, 0
            case _:
                assert_never(type.sort)

    def width(self, type: ir.Type) -> int:
        """The width of a bit set of such things. Numbers and interchangeable pieces have no such set."""
        match type.sort:
            case "piece":
                return max(len(self.pieces[type.of].identities), 1)
            case "card":
                return self.cards[type.of].radix
            case "word":
                return max(len(self.rules.words), 1)
            case "player":
                return self.players
            case "space":
                return self.board_width
            case "pile":
                return max(len(self.piles), 1)
            case "placing":
                return self.placings.width
            case "wheel":
                return max(len(self.wheels), 1)
            case "link":
                return max(len(self.rules.board.links), 1)
            case "truth":
                return 2
            case "die":
                return len(self.dice[type.of].initial)
            case "set":
                counts = self.pieces[type.member.of].counts if type.member.sort == "piece" else None
                return max(len(counts.initial), 1) * counts.high if counts else self.width(type.member)
            case "number":
                raise AssertionError("a set of numbers has no fixed width")
            case _:
                assert_never(type.sort)

    def copies_in_sets(self, type: ir.Type) -> int:
        """How many bits of a set each such thing has: one, but for interchangeable pieces that may share a place."""
        counts = self.pieces[type.of].counts if type.sort == "piece" else None
        return counts.high if counts else 1

    def decode_piece(self, kind: str, code: int) -> tuple[PieceIdentity, int]:
        """The identity and the place in a piece's code."""
        identity, place = divmod(code, self.stride)
        return self.pieces[kind].identities[identity], place

    def decode_card(self, kind: str, code: int) -> CardCode:
        """The place, height and face in a card's code."""
        storage = self.cards[kind]
        rest, face = divmod(code, storage.hidden_face + 1)
        return CardCode(*divmod(rest, storage.radix), None if face == storage.hidden_face else face)

    def pile_at(self, place: int) -> PileInstance | None:
        """The pile that a card's place stands for, if it is one."""
        return self.piles[place - self.stride] if place >= self.stride else None

    def viewers(self, place: int) -> int:
        """The bit mask of the seats that see every card in a place."""
        at = self.pile_at(place)
        if at is None or at.pile.seen_by == "nobody":
            return 0
        if at.pile.seen_by == "owner":
            return 0 if at.owner is None else 1 << at.owner
        everybody = (1 << self.players) - 1
        return everybody & ~(1 << at.owner) if at.pile.seen_by == "others" and at.owner is not None else everybody

    def can_lose_cards(self, kind: str) -> bool:
        """Whether a card of a kind can be out of play."""
        return kind in self._lost_kinds or not self.cards[kind].size

    def card_marks(self, kind: str) -> list[Field]:
        """The other fields with a cell for each card: counters, and who was shown which part.

        Such a cell is at its initial value while its card is in an unordered place.
        """
        type = ir.Type(sort="card", of=kind)
        counters = [self.counters[each.name] for each in self.rules.counters if each.per == type]
        return counters + [part.shown for part in self.card_parts[kind].values()]

    def is_unordered(self, place: int) -> bool:
        """Whether the cards in a place lie in no order, so that only their faces tell them apart."""
        at = self.pile_at(place)
        return place == self.gone if at is None else not at.pile.ordered

    def card_addresses(self, kind: str) -> list[CardCode]:
        """How actions refer to cards, by operand code: by face in an unordered place, and otherwise by position."""
        storage = self.cards[kind]
        addresses = [CardCode(space, 0, None) for space in range(self.spare if storage.on else 0)]
        piles = [self.stride + n for n, at in enumerate(self.piles) if at.pile.cards == kind]
        for place in (self.spare, *piles):
            if self.is_unordered(place):
                addresses += [CardCode(place, 0, face) for face in (*range(storage.hidden_face), None)]
            else:
                addresses += [CardCode(place, height, None) for height in range(storage.radix)]
        return addresses

    def _pieces(self, kind: ir.Pieces) -> PieceStorage:
        type = ir.Type(sort="piece", of=kind.name)
        perishable = any(isinstance(node, ir.Take) and node.for_good and node.thing.type == type for node in self.nodes)
        given = any(isinstance(node, ir.Give) and node.piece.type == type for node in self.nodes)
        renamed = any(isinstance(node, ir.Become) and node.piece.type == type for node in self.nodes)
        counted = any(counter.per == type for counter in self.rules.counters)
        alike = (not kind.has_one_of_each or given or renamed) and not (counted and kind.copies)
        identities = tuple(
            PieceIdentity(owner, name, copy)
            for owner in (range(self.players) if kind.per_player else [None])
            for name, copies in zip(kind.names or [None], kind.counts, strict=True)
            for copy in ([None] if alike or copies == 1 else range(copies))
        )
        if not alike:
            places = self.add_number_field(f"{kind.name} places", [self.spare] * len(identities), 0, self.gone)
            return PieceStorage(kind, identities, places, None, None, perishable, given)
        most = (sum(kind.counts) if renamed else kind.copies) * (self.players if given else 1)
        initial = [count for copies in kind.counts for count in (*[0] * self.spare, copies, 0)]
        initial *= self.players if kind.per_player else 1
        counts = self.add_number_field(f"{kind.name} counts", initial, 0, max(most, 1), clamped=True)
        spaces = self.add_set_field(f"{kind.name} spaces", [0] * len(identities), self.board_width)
        return PieceStorage(kind, identities, None, counts, spaces, perishable, given or renamed)

    def _cards(self, kind: ir.Cards) -> CardStorage:
        type, name = ir.Type(sort="card", of=kind.name), kind.name
        laid = any(
            (isinstance(node, ir.Move) and node.thing.type == type and node.to.type.sort == "space")
            or (isinstance(node, ir.Deal) and node.cards.type == type and node.places.type.sort == "space")
            for node in self.nodes
        )
        # The first card listed is on top of the spare cards.
        faces = [index for index, face in enumerate(kind.faces) for _ in range(face.copies)][::-1]
        size, everybody = len(faces), (1 << self.players) - 1
        return CardStorage(
            kind,
            size,
            self.add_number_field(f"{name} faces", faces, 0, max(len(kind.faces) - 1, 0), clamped=True),
            self.add_number_field(f"{name} places", [self.spare] * size, 0, self.gone + len(self.piles), clamped=True),
            self.add_number_field(f"{name} heights", range(size), 0, max(size - 1, 0), clamped=True),
            self.add_number_field(f"{name} seen", [everybody] * size, 0, everybody),
            self.add_number_field(f"{name} faceup", [0] * size, 0, 1),
            # A kind with no card still has cells for one, which is out of play.
            self.add_set_field(f"{name} piles", [(1 << size) - 1, int(not size), *[0] * len(self.piles)], size),
            self.add_number_field(f"{name} on", [0] * self.spare, 0, max(size, 1)) if laid else None,
            self.add_set_field(f"{name} covered", [0], self.board_width) if laid else None,
        )

    def _card_parts(self, kind: ir.Cards) -> dict[str, CardPart]:
        shown = [node.part for node in self.nodes if isinstance(node, ir.Show) and node.cards.type.of == kind.name]
        cells, everybody = [0] * self.cards[kind.name].radix, (1 << self.players) - 1
        return {
            name: CardPart.of(
                self.rules, kind, name, self.add_number_field(f"{kind.name} {name} shown", cells, 0, everybody)
            )
            for name in dict.fromkeys(filter(None, shown))
        }

    def _counter(self, counter: ir.Counter) -> Field:
        holders = self.width(counter.per) if counter.per else 1
        return self.add_number_field(counter.name, [counter.initial] * holders, *self.bounds(counter.type))
