"""The legend: every mark with the rules that it triggers, the jumps, the pieces and the cards."""

from collections.abc import Iterator
from itertools import islice

from rulesrun.dsl import ir

from ...english import capitalise, format_count, without_underscores
from ...rulebook.document import as_paragraph
from ...rulebook.entries import Entries
from ...rulebook.explanations import reachable_nodes
from ...rulebook.prose import as_passages
from ..layout.board_layout import BoardLayout, PlacedSpace
from ..output import palette
from ..output.canvas import (
    Canvas,
    CanvasItem,
    Primitive,
    Stroke,
    Text,
    balance_columns,
    disc,
    flow,
    paragraph,
    polyline,
    stack,
)
from ..output.palette import MUTED_INK, OUTLINE, text_colour_on
from .board import paint_highlight, space_outline
from .link_routing import route_colours
from .links import link_entries
from .pieces_and_cards import paint_card, paint_piece
from .shapes import noted_shape_colour, paint_block
from .spaces import format_landings
from .styles import SpaceStyle, Stylesheet
from .symbols import paint_picture, paint_symbol
from .visible_position import VisibleCard, VisiblePiece, VisiblePosition

_INDENT = 34
_COLUMN_GAP = 24
_MAX_PIECES = 48

LegendEntry = tuple[list[CanvasItem], str, list[str]]  # A swatch, a name, and what there is to say about it.


def paint_legend(
    styles: Stylesheet, layout: BoardLayout, position: VisiblePosition, max_width: float, plain: bool = False
) -> Canvas:
    """Entries without notes share rows, and the rest stand in columns. `plain` leaves the colours out."""
    told = Entries(styles.rules)
    entries = [
        *_mark_entries(styles, layout, told, plain),
        *_jump_entries(styles, layout, told),
        *_counter_and_card_entries(styles, position),
    ]
    entries += [] if plain else _other_rule_entries(styles, layout, told)
    column = (max_width - _COLUMN_GAP) / 2
    short = flow((_paint_entry(each, column) for each in entries if not each[2]), max_width, 18, 4)
    long = balance_columns([_paint_entry(each, column) for each in entries if each[2]], 2, column + _COLUMN_GAP, 9)
    pieces = [] if plain else [_paint_entry(each, column) for each in islice(_piece_entries(styles), _MAX_PIECES)]
    rows = flow([short, flow(pieces, max_width, 18, 4)], max_width, 18, 4)
    return stack([rows, long], 12)


def _paint_entry(content: LegendEntry, max_width: float) -> Canvas:
    swatch, name, notes = content
    canvas = Canvas(26, 26, list(swatch))
    words = [paragraph(name, 12.5, max_width - _INDENT, bold=True, max_lines=2)]
    words += (paragraph(note, 11.5, max_width - _INDENT, max_lines=7) for note in notes)
    canvas.put(stack(words, 1), _INDENT, 0 if notes else 5)
    return canvas


def paint_heat_scale(hottest: float, max_width: float) -> Canvas:
    width, steps = min(max_width - 40, 420), 60
    scale = Canvas(width + 40, 36)
    for step in range(steps):
        fill = palette.heat_colour(step / (steps - 1))
        scale.add(Primitive("square", 20 + (step + 0.5) * width / steps, 8, width / steps, 16, (fill,), fill, 0.5))
    scale.add(Primitive("square", 20 + width / 2, 8, width, 16, (), OUTLINE, 0.8))
    scale.add(*(Text(format_landings(hottest * quarter / 4), 20 + width * quarter / 4, 27, 11) for quarter in range(5)))
    return stack([paragraph("Landings in a game", 12.5, max_width, bold=True), scale], 4)


def _swatch(styles: Stylesheet, style: SpaceStyle, spot: PlacedSpace, plain: bool) -> list[CanvasItem]:
    picture = "".join(style.pictures[:1])
    style = SpaceStyle((palette.PAPER,), style.symbols) if plain else style
    symbol = paint_symbol("".join(style.symbols[:1]), 13, 13, 6.5, text_colour_on(style.fills[0]))
    glyph = paint_picture(styles, picture, 13, 13, 18, symbol)
    return [space_outline(PlacedSpace(13, 13, 11.5 if spot.outline == "hexagon" else 12, spot.outline), style), *glyph]


def _describe_rule(rule: ir.Rule, told: Entries, is_trigger_shown: bool) -> list[str]:
    """What a rule does. Beside the swatch of the space that sets it off, when it applies goes without saying."""
    entry = told.rule(rule)
    if entry is None:
        return []
    passages = as_passages(entry.steps) if is_trigger_shown and not rule.guard else entry.passages
    called = [each for each in told.rules.procedures if each.name in entry.calls]
    steps = [f"{x.title}. {as_paragraph([x])}" for each in called for x in told.procedure(each).passages]
    meanings = told.definitions(entry.step_words if passages != entry.passages else entry.words).values()
    return [*(as_paragraph([each]) for each in passages), *steps, *(as_paragraph([each]) for each in meanings)]


def _effects(rules: list[ir.Rule], told: Entries) -> list[str]:
    return [note for rule in rules for note in _describe_rule(rule, told, _is_set_off_by_place_alone(rule))]


def _is_explained(rule: ir.Rule, rules: ir.Rules) -> bool:
    return any(each.script == rule.name for each in rules.explanations)


def _is_set_off_by_place_alone(rule: ir.Rule) -> bool:
    """Whether the swatch says it all: the rule does not ask which piece lands, or what else holds there."""
    simple = (ir.Marked, ir.Among, ir.Listed, ir.Constant, ir.Local, ir.Type)
    nodes = list(rule.condition.walk()) if rule.condition else []
    return all(isinstance(each, simple) for each in nodes) and not any(
        isinstance(x, ir.Local) and x.type != ir.SPACE for x in nodes
    )


def _mark_entries(styles: Stylesheet, layout: BoardLayout, told: Entries, plain: bool) -> Iterator[LegendEntry]:
    rules = styles.rules
    for mark in styles.marks:
        style = styles.of_marks([mark])
        marked = [index for index in range(len(layout.spots)) if mark in styles.marks_of(index)]
        leaving = [link for link in layout.links if link.is_jump and [link.start] == marked]
        jumps = [f"{styles.label(link.routes[0])} to {_space_name(rules, link.end)}" for link in leaving]
        name = styles.label(mark) or without_underscores(mark)
        effects = _effects([rule for rule in rules.rules if mark in styles.triggers[rule.name]], told)
        is_covered = all(styles.of_space(space).fills != style.fills for space in marked) and not styles.is_colour(mark)
        if style.symbols or not plain:
            yield (
                _swatch(styles, style, layout.spots[marked[0]], plain or is_covered),
                name,
                _notes(styles, mark) + effects + jumps,
            )
    groups: dict[tuple[int, ...], list[ir.Rule]] = {}
    for rule in rules.rules:
        groups.setdefault(tuple(each for each in styles.triggers[rule.name] if isinstance(each, int)), []).append(rule)
    for hint in rules.drawing.hints:
        if hint.aspect == "note" and isinstance(hint.target, int):
            groups.setdefault((hint.target,), [])
    for spaces, triggered in groups.items():
        if spaces:
            name = ", ".join(_space_name(rules, space) for space in spaces)
            notes = _notes(styles, spaces[0]) * (len(spaces) == 1) + _effects(triggered, told)
            yield _swatch(styles, styles.of_space(spaces[0]), layout.spots[spaces[0]], plain), name, notes


def _space_name(rules: ir.Rules, space: int) -> str:
    """A space's number if that is enough to find it by."""
    number = rules.board.spaces[space].number
    is_enough = number is not None and sum(other.number == number for other in rules.board.spaces) == 1
    return f"space {number}" if is_enough else without_underscores(rules.board.spaces[space].name)


def _follows_route(rules: ir.Rules, rule: ir.Rule, route: str) -> bool:
    """Whether a landing rule follows a route, perhaps by way of the author's own words."""
    nodes = reachable_nodes(rules, [rule] if rule.event == "landing" else [])
    return any(isinstance(node, ir.Direction) and node.route == route for node in nodes)


def _notes(styles: Stylesheet, target: int | str) -> list[str]:
    return [note] if (note := styles.hint("note", target)) else []


def _jump_entries(styles: Stylesheet, layout: BoardLayout, told: Entries) -> Iterator[LegendEntry]:
    for route, colour in route_colours(styles, layout.links).items():
        name = styles.label(route) or without_underscores(route)
        effects = [
            note
            for rule in styles.rules.rules
            if _follows_route(styles.rules, rule, route)
            for note in _describe_rule(rule, told, _is_explained(rule, styles.rules))
        ]
        yield [Stroke(polyline([(1, 13), (16, 13)]), colour, 2.8, (25, 13))], name, _notes(styles, route) + effects


def _other_rule_entries(styles: Stylesheet, layout: BoardLayout, told: Entries) -> Iterator[LegendEntry]:
    """Landing rules that belong to no one mark, space or jump."""
    jumps = route_colours(styles, layout.links)
    for rule in styles.rules.rules:
        shown = [each for each in styles.triggers[rule.name] if isinstance(each, int) or each in styles.marks]
        is_shown = shown or any(_follows_route(styles.rules, rule, route) for route in jumps)
        entry = told.rule(rule) if rule.event == "landing" and not is_shown else None
        if entry:
            # A trigger with a test is too long for a heading.
            heading = capitalise(without_underscores(rule.name) if rule.guard else entry.lead)
            notes = _describe_rule(rule, told, True)
            if not _is_explained(rule, styles.rules):
                notes += [as_paragraph([each]) for each in told.definitions(entry.words).values()]
            yield [Text("§", 13, 9, 15, MUTED_INK, True)], heading, list(dict.fromkeys(notes))


def _piece_entries(styles: Stylesheet) -> Iterator[LegendEntry]:
    rules = styles.rules
    for kind in rules.pieces:
        for seat in range(1, rules.players + 1) if kind.per_player else [0]:
            for name, copies in zip([rules.words[word] for word in kind.names] or [""], kind.counts, strict=True):
                owner = f"{styles.seat_name(seat)}'s " if seat else ""
                words = owner + without_underscores(name or kind.name) + f" ×{copies}" * (copies > 1)
                yield paint_piece(styles, VisiblePiece(seat, kind.name, name), 13, 13, 10.5), words, []


def _counter_and_card_entries(styles: Stylesheet, position: VisiblePosition) -> Iterator[LegendEntry]:
    rules = styles.rules
    counters = [
        without_underscores(counter.name)
        for counter in rules.counters
        if counter.per == ir.SPACE and not counter.unspoken
    ]
    for name in sorted(set(position.shapes.values())):
        yield paint_block(13, 13, 24, noted_shape_colour(position.shapes, name), name[:2]), name, []
    if any(position.counts.values()):
        yield (
            [disc(13, 13, 11, palette.PAPER, OUTLINE), Text("#", 13, 13, 13, bold=True)],
            f"{', '.join(counters)} on the space",
            [],
        )
    yield from ((sample, meaning, []) for sample, meaning in link_entries(styles, position.links))
    for caption in dict.fromkeys(position.highlights.values()):
        yield paint_highlight(PlacedSpace(13, 13, 11, "circle")), caption, []
    lying = {card for each in position.cards.values() for card in each}
    for kind in rules.cards:
        if VisibleCard(kind.name, None) in lying:
            faces = [
                f"{styles.face_label(rules.words[f.word], kind.name)}{f' ×{f.copies}' * (f.copies > 1)}"
                for f in kind.faces
                if f.copies
            ]
            copies = sum(face.copies for face in kind.faces)
            about = f"{format_count(copies, without_underscores(kind.name))}: {', '.join(faces)}"
            yield (
                paint_card(styles, VisibleCard(kind.name, None), 13, 13, 24, 24),
                f"facedown {without_underscores(kind.name)}",
                [about],
            )
        for face in (rules.words[each.word] for each in kind.faces if each.copies):
            if styles.picture(face, kind.name) and any(card.kind == kind.name for card in lying):
                card = VisibleCard(kind.name, face, faceup=True)
                yield paint_card(styles, card, 13, 13, 24, 24), styles.face_label(face, kind.name), []
        if any(card.kind == kind.name and card.face and not card.faceup for card in lying):
            yield (
                paint_card(styles, VisibleCard(kind.name, ""), 13, 13, 22, 22),
                f"facedown {without_underscores(kind.name)}, seen earlier",
                [],
            )
