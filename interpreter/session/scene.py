"""What lies on the table for one seat to see. Until the end, a face that it only remembers lies facedown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from rulesrun.dsl import ir

from ..diagrams.paint.links import link_colour
from ..diagrams.paint.shapes import noted_shape_colour
from ..diagrams.position_from_view import blank_values, noted_shapes, visible_links
from ..english import quantify, without_underscores
from ..narration.scoreboard import Scoreboard, build_scoreboard
from ..narration.spoken_labels import spoken
from ..runtime.card_notes import card_facings, card_notes
from ..runtime.events import Chose, Rolled, TurnStarted, decode_events
from ..runtime.game import Game
from ..runtime.state import State
from ..runtime.view import Card, View
from ..table_values import count_on_named_space
from .component_styles import Badge, ComponentStyles, PieceStyle, card_key, piece_key
from .scene_pictures import Puzzle, ending_in, puzzles_in

_MAX_FANNED = 8  # In a larger pile, cards that look alike are one heap.
_MAX_DICE = 12


@dataclass(frozen=True)
class PieceStack:
    """Pieces that are alike, on a space or spare."""

    key: str
    chip: PieceStyle
    space: int | None
    count: int


@dataclass(frozen=True)
class CardStack:
    """Cards that look alike. With no `face`, their backs show."""

    key: str
    kind: str
    face: Badge | None
    count: int = 1
    back: str = ""  # The picture on their backs.
    note: str = ""  # Their counters, and the parts of them that were shown.


@dataclass(frozen=True)
class LinkStyle:
    """A link that is closed, or owned by a seat (0 for none), or both."""

    seat: int
    is_closed: bool
    colour: str


@dataclass
class Mat:
    """What a seat has off the board, or (seat 0) what is nobody's. An ordered pile comes bottom first."""

    seat: int
    is_out: bool = False
    notes: list[tuple[str, str]] = field(default_factory=list)
    piles: list[tuple[str, list[CardStack]]] = field(default_factory=list)
    spare: list[PieceStack] = field(default_factory=list)
    puzzles: list[Puzzle] = field(default_factory=list)
    pictures: dict[str, str] = field(default_factory=dict)  # For the notes that have one, by name.


@dataclass(frozen=True)
class TableScene:
    """`cards` and `counts` are by space. `showing` has the sides that each die, spinner and wheel last came to."""

    turns: int
    turn: int
    pieces: list[PieceStack]
    cards: dict[int, list[CardStack]]
    counts: dict[int, list[str]]
    mats: list[Mat]
    showing: dict[str, list[int]]
    highlights: dict[int, str] = field(default_factory=dict)  # A caption for each marked space.
    ending: Badge | None = None
    scoreboard: Scoreboard | None = None
    links: dict[int, LinkStyle] = field(default_factory=dict)
    shapes: dict[int, str] = field(default_factory=dict)  # The colour of each space whose counter names a shape.


def build_scene(styles: ComponentStyles, state: State, view: View) -> TableScene:
    """The state gives only the pieces and the wheels, which are public, in more detail than a view has."""
    game = styles.game
    mats = [Mat(seat, seat in view.out) for seat in range(game.players + 1)]
    wheels = {wheel.name: state.cells(at) for wheel, at in zip(game.rules.wheels, game.layout.wheels, strict=True)}
    handfuls = {name: [cell - 1 for cell in state.cells(faces) if cell] for name, faces in game.layout.dice.items()}
    scene = TableScene(view.turns, view.turn, [], {}, {}, mats, _latest_rolls(game, view) | wheels | handfuls)
    for owner, pieces in _pieces(styles, state, view):
        (mats[owner].spare if pieces.space is None else scene.pieces).append(pieces)
    _add_cards(styles, view, scene)
    _add_counters(styles, view, scene)
    for index, link in visible_links(view).items():
        scene.links[index] = LinkStyle(link.seat, link.is_closed, link_colour(styles.stylesheet, link))
    shapes = noted_shapes(view)
    scene.shapes.update({space: noted_shape_colour(shapes, name) for space, name in shapes.items()})
    for seat, puzzle in puzzles_in(styles, view):
        mats[seat].puzzles.append(puzzle)
    scene = replace(scene, scoreboard=build_scoreboard(state))
    return replace(scene, highlights=styles.highlighter.captions(state, view), ending=ending_in(styles, view))


def _pieces(styles: ComponentStyles, state: State, view: View) -> Iterator[tuple[int, PieceStack]]:
    layout, kinds = styles.game.layout, {each.name: each.per.of for each in styles.game.rules.counters if each.per}
    # A piece for which a yes-or-no counter holds, such as a crowned one, must stand out on the board.
    starred = {(kinds.get(name), holder) for name, holder, value in view.counters if value == "yes"}
    for kind, store in layout.pieces.items():
        if store.counts:
            codes = [(code, count) for code, count in enumerate(state.cells(store.counts)) if count]
        else:
            places = state.cells(store.places) if store.places and store.identities else []
            codes = [(identity * layout.stride + place, 1) for identity, place in enumerate(places)]
        for code, count in codes:
            (owner, _, _), place = layout.decode_piece(kind, code)
            if place != layout.gone:
                chip, space = styles.piece(kind, code)
                if (kind, code // layout.stride) in starred:
                    chip = replace(
                        chip, badge=replace(chip.badge, text=chip.badge.text + "★", note=chip.badge.note + "★")
                    )
                yield 0 if owner is None else owner + 1, PieceStack(piece_key(chip, space), chip, space, count)


def _add_cards(styles: ComponentStyles, view: View, scene: TableScene) -> None:
    notes, facings = card_notes(view), card_facings(view)

    def face(card: Card) -> str | None:
        return card.face if card.in_sight or view.is_over else None

    def stack_of(index: int, which: str | int | None, count: int = 1) -> CardStack:
        card = view.cards[index]
        shown = face(card)
        key = card_key(card.kind, card.pile, card.owner, which)
        return CardStack(
            key,
            without_underscores(card.kind),
            None if shown is None else styles.face(shown, card.kind, facings.get(index, 0)),
            count,
            styles.stylesheet.picture(card.kind),
            notes.get(index, ""),
        )

    def look(index: int) -> tuple[str | None, str | None]:
        return face(view.cards[index]), notes.get(index)

    def fan_out(cards: list[int], ordered: bool) -> list[CardStack]:
        cards = cards if ordered else sorted(cards, key=lambda index: face(view.cards[index]) is None)
        runs = groupby(enumerate(cards), lambda each: look(each[1]) if len(cards) > _MAX_FANNED else each[0])
        heaps = [list(run) for _, run in runs]
        return [stack_of(run[-1][1], run[-1][0] if ordered else look(run[-1][1])[0], len(run)) for run in heaps]

    piles: dict[tuple[str, str | None, int], list[int]] = defaultdict(list)
    for index, card in enumerate(view.cards):
        if card.space is None:
            piles[card.kind, card.pile, card.owner or 0].append(index)
        else:
            scene.cards.setdefault(card.space, []).append(stack_of(index, None))
            if index in notes:
                scene.counts.setdefault(card.space, []).append(notes[index])
    for pile, seat in ((at.pile, 0 if at.owner is None else at.owner + 1) for at in styles.game.layout.piles):
        scene.mats[seat].piles.append(
            (spoken(styles.game.labels).name(pile.name), fan_out(piles[pile.cards, pile.name, seat], pile.ordered))
        )
    for kind in styles.game.layout.cards:
        if spare := piles[kind, None, 0]:
            scene.mats[0].piles.append(
                (f"spare {quantify(2, without_underscores(kind))[2:]}", fan_out(spare, ordered=True))
            )


def _add_counters(styles: ComponentStyles, view: View, scene: TableScene) -> None:
    game = styles.game
    holders = {counter.name: counter.per for counter in game.rules.counters}
    blank = blank_values(game)
    on_spaces = sum(per is not None and per.sort == "space" for per in holders.values())
    for name, holder, value in view.counters:
        per, text = holders[name], "?" if value is None else str(value)
        if per is None or holder is None or per.sort == "player":
            mat, label = scene.mats[holder or 0], styles.stylesheet.label(name) or without_underscores(name)
            mat.notes.append((label, text))
            if not any(puzzle.counter == name for puzzle in game.rules.drawing.puzzles):
                mat.pictures[label] = styles.stylesheet.counter_picture(name, holder or 0)
        elif per == ir.LINK:
            if name not in ir.LINK_STATES and text not in ("no", "nobody", blank[name]):
                scene.mats[0].notes.append((f"{without_underscores(name)} of {game.labels.value(per, holder)}", text))
        elif per.sort == "space":
            if value is not None and text not in ("no", "nobody", blank[name]):
                said = without_underscores(name) if text == "yes" else f"{name[0]}:{text}" if on_spaces > 1 else text
                if game.rules.board.spaces[holder].word is not None and text != "yes":
                    said = count_on_named_space(name, text)
                scene.counts.setdefault(holder, []).append(said)
        elif per.sort == "piece" and text != "no" and holder < len(identities := game.layout.pieces[per.of].identities):
            owner, noun = identities[holder].owner, game.labels.piece_noun(per.of, identities[holder])
            scene.mats[0 if owner is None else owner + 1].notes.append((f"{without_underscores(name)} of {noun}", text))


def _latest_rolls(game: Game, view: View) -> dict[str, list[int]]:
    """The dice of the latest throw, which is a run of rolls with no choice between, and where each spinner stopped."""
    dice = {each.name for each in game.rules.spinners if each.shape == "die"}
    found: dict[str, list[int]] = {}
    is_whole = False
    for event in decode_events(game.program, reversed(view.observations[-200:] if game.rules.spinners else ())):
        if isinstance(event, TurnStarted | Chose):
            is_whole = not dice.isdisjoint(found)
        elif isinstance(event, Rolled) and (not is_whole if event.spinner in dice else event.spinner not in found):
            found.setdefault(event.spinner, []).append(side_rolled(game.rules, event))
    return {name: sides[:_MAX_DICE][::-1] for name, sides in found.items()}


def side_rolled(rules: ir.Rules, roll: Rolled) -> int:
    """The index of the side that a die or spinner came to."""
    spinner = next(each for each in rules.spinners if each.name == roll.spinner)
    values = tuple(each.code for each in roll.outcome)
    return next(place for place, outcome in enumerate(spinner.outcomes) if outcome.values == values)
