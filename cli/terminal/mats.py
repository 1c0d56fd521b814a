"""Lists what is off the board: each seat's counters and cards, the dice and wheels, and the board's legend."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from rich.text import Text

from rulesrun.interpreter.diagrams.layout.board_layout import BoardLayout
from rulesrun.interpreter.english import without_underscores
from rulesrun.interpreter.session.component_styles import ComponentStyles
from rulesrun.interpreter.session.scene import CardStack, Mat, TableScene
from rulesrun.interpreter.session.session import HUMAN, Session

from .spaces import AnnotatedScene, SpaceRenderer, signs_of
from .styled_text import CARD_BACK, badge_text, piece_text, plain, style_on, with_emoji

_MAX_SPREAD = 5  # Of a higher stack, only the top card is listed.

Row = list[Text]  # Things that stand side by side, and are not broken at the end of a line.


def mat_rows(session: Session, styles: ComponentStyles, scene: TableScene, seat: int | None) -> Iterator[Row]:
    """A row for each seat, then one for what is nobody's, then the dice and wheels."""
    for mat in scene.mats[1:]:
        name = session.seats[mat.seat - 1]
        who = " (you)" if mat.seat == seat else "" if name == HUMAN else f" (bot: {name})"
        lead = "▸" if mat.seat == scene.turn else " "
        yield [Text.assemble(lead, badge_text(styles.players[mat.seat - 1]), plain(who, "dim")), *_holdings(mat)]
    yield _indent(_holdings(scene.mats[0], styles.stacks))
    yield _indent(_card_values(scene, styles))
    for caption in dict.fromkeys(scene.highlights.values()):
        marked = (styles.game.labels.space(space) for space, each in scene.highlights.items() if each == caption)
        yield _indent([plain(f"▸ {caption}:"), *map(plain, marked)])
    if scene.ending:
        yield _indent([plain(with_emoji(scene.ending.picture, scene.ending.text), "bold")])
    dials = ((styles.dials[name], sides) for name, sides in scene.showing.items() if sides)
    yield _indent(Text.assemble(plain(f"{d.name} "), *(badge_text(d.sides[n], "[]") for n in ns)) for d, ns in dials)


def _card_values(scene: TableScene, styles: ComponentStyles) -> Iterator[Text]:
    """What is on each card in sight that comes from a table, once for all its copies."""
    piles = [
        cards[-1:] if name in styles.stacks and not mat.seat else cards
        for mat in scene.mats
        for name, cards in mat.piles
    ]
    for face in dict.fromkeys(each.face for cards in (*piles, *scene.cards.values()) for each in cards):
        if face and (said := ". ".join(filter(None, [", ".join(face.values), face.prose]))):
            yield Text.assemble(plain(face.text, "bold"), plain(f" {said}", "dim"))


def _indent(things: Iterable[Text]) -> Row:
    row = list(things)
    return [Text.assemble("  ", row[0]), *row[1:]] if row else []


def _holdings(mat: Mat, stacks: Collection[str] = ()) -> Iterator[Text]:
    if mat.is_out:
        yield Text("out")
    for name, value in mat.notes:
        yield Text.assemble(plain(with_emoji(mat.pictures.get(name, ""), f"{name} ")), plain(value, "bold"))
    for puzzle in mat.puzzles:
        left = len(puzzle.pieces) - puzzle.found
        yield plain(with_emoji("" if left else puzzle.badge.picture, "■" * puzzle.found + "□" * left))
    for name, cards in mat.piles:
        hidden = sum(each.count for each in cards if each.face is None)
        if cards and hidden == sum(each.count for each in cards) > 4 and not any(each.note for each in cards):
            cards = [CardStack("", cards[0].kind, None, hidden)]
        if name in stacks and len(cards) > _MAX_SPREAD:
            under = sum(each.count for each in cards) - 1
            yield Text.assemble(plain(f"{name} "), _card_text(replace(cards[-1], count=1)), f" on {under} more")
            continue
        yield Text.assemble(plain(f"{name} "), Text(" ").join(map(_card_text, cards)) if cards else "–")
    if mat.spare:
        yield Text.assemble(
            "spare ", Text(" ").join(_with_count(piece_text(each.chip), each.count) for each in mat.spare)
        )


def _card_text(cards: CardStack) -> Text:
    card = badge_text(cards.face, "[]") if cards.face else Text("[▒]", style_on(CARD_BACK))
    return _with_count(Text.assemble(card, plain(f"({cards.note})" if cards.note else "")), cards.count)


def _with_count(thing: Text, count: int) -> Text:
    return Text.assemble(thing, f"×{count}" * (count > 1))


def space_contents(styles: ComponentStyles, annotated: AnnotatedScene, is_drawn: bool) -> Iterator[Row]:
    """What is on each space that is too crowded to show it; with no board drawn, on every space."""
    scene, spaces = annotated.scene, styles.game.rules.board.spaces
    named = (space for space in sorted(scene.counts) if is_drawn and spaces[space].word is not None)
    if row := _indent(plain(f"{styles.game.labels.space(each)}: {', '.join(scene.counts[each])};") for each in named):
        yield row
    for space in sorted(
        {each.space for each in scene.pieces if each.space is not None} | {*scene.cards, *scene.counts}
    ):
        pieces = annotated.pieces_on(space)
        if len(pieces) > 1 or not is_drawn:
            cards = (
                CardStack("", "", each.face or annotated.glimpses.get(space)) for each in scene.cards.get(space, ())
            )
            things = [*(piece_text(each.chip, each.count) for each in pieces), *map(_card_text, cards)]
            things += map(plain, scene.counts.get(space, ()))
            yield [Text.assemble(plain(f"  {styles.game.labels.space(space)}: "), Text(" ").join(things))]


def legend_rows(renderer: SpaceRenderer, layout: BoardLayout) -> Iterator[Row]:
    """What the signs on the board stand for, and where its jumps lead."""
    styles, looks = renderer.styles, renderer.styles.stylesheet
    glyphs = ((signs_of(looks.of_marks([mark])), looks.label(mark) or mark) for mark in looks.marks)
    signs = [plain(f"{symbols[0]} {name}") for symbols, name in glyphs if symbols]
    for rule, triggers in looks.triggers.items():
        unmarked = (space for space in triggers if isinstance(space, int) and not looks.marks_of(space))
        symbols = dict.fromkeys(symbol for space in unmarked for symbol in signs_of(renderer.looks[space]))
        signs += (plain(f"{symbol} {without_underscores(rule)}") for symbol in symbols)
    signs += (plain(f"{letter} {mark}") for mark, letter in renderer.letters.items())
    chips = (chip for kind in styles.chips.values() for identity, chip in kind.items() if identity.name is not None)
    signs += (Text.assemble(piece_text(chip), plain(f" {chip.name}")) for chip in chips)
    yield _indent(signs)
    jumps = defaultdict(list)
    for link in (link for link in layout.links if link.is_jump):
        numbers = (styles.game.rules.board.spaces[space].number for space in (link.start, link.end))
        names = (styles.game.labels.space(space) for space in (link.start, link.end))
        jumps[link.routes[0]].append(
            "→".join(name if n is None else str(n) for n, name in zip(numbers, names, strict=True))
        )
    for route, links in jumps.items():
        yield _indent(map(plain, [f"» {looks.label(route) or route}:", *links]))
