"""The legend: every mark with the rules that it sets off, the jumps, the pieces and the cards."""

from collections.abc import Iterator
from itertools import islice

from rulesrun.dsl import ir

from ...runtime.labels import many, spoken
from ..layout.geometry import Layout, Spot
from ..output import palette
from ..output.figure import Figure, Item, Shape, Stroke, Text, disc, flowed, in_columns, paragraph, stacked, straight
from ..output.palette import EDGE, FAINT, ink_on
from . import tokens
from .arrows import route_colours
from .board import outline
from .position import Card, Scene, Token
from .source_quotes import Quotes, reached
from .spaces import figure_of
from .styles import Look, Looks
from .symbols import symbol

_INDENT = 34
_BETWEEN_COLUMNS = 24
_MOST_NAMES = 48

Entry = tuple[list[Item], str, list[str]]  # A swatch, a name, and what there is to say about it.


def legend(looks: Looks, layout: Layout, scene: Scene, room: float, plain: bool = False) -> Figure:
    """Names with nothing to explain share rows, and the rest stand in columns. `plain` leaves the colours out."""
    quotes = Quotes(looks.rules)
    entries = [*_marks(looks, layout, quotes, plain), *_jumps(looks, layout, quotes), *_things(looks, scene)]
    entries += [] if plain else _other_rules(looks, layout, quotes)
    column = (room - _BETWEEN_COLUMNS) / 2
    short = flowed((entry(each, column) for each in entries if not each[2]), room, 18, 4)
    long = in_columns([entry(each, column) for each in entries if each[2]], 2, column + _BETWEEN_COLUMNS, 9)
    pieces = [] if plain else [entry(each, column) for each in islice(_pieces(looks), _MOST_NAMES)]
    rows = flowed([short, flowed(pieces, room, 18, 4)], room, 18, 4)
    return stacked([rows, long], 12)


def entry(content: Entry, room: float) -> Figure:
    swatch, name, notes = content
    figure = Figure(26, 26, list(swatch))
    words = [paragraph(name, 12.5, room - _INDENT, bold=True, most=2)]
    words += (paragraph(note, 11.5, room - _INDENT, most=5) for note in notes)
    figure.put(stacked(words, 1), _INDENT, 0 if notes else 5)
    return figure


def heat_scale(hottest: float, room: float) -> Figure:
    width, steps = min(room - 40, 420), 60
    scale = Figure(width + 40, 36)
    for step in range(steps):
        fill = palette.heat(step / (steps - 1))
        scale.add(Shape("square", 20 + (step + 0.5) * width / steps, 8, width / steps, 16, (fill,), fill, 0.5))
    scale.add(Shape("square", 20 + width / 2, 8, width, 16, (), EDGE, 0.8))
    scale.add(*(Text(figure_of(hottest * quarter / 4), 20 + width * quarter / 4, 27, 11) for quarter in range(5)))
    return stacked([paragraph("Landings in a game", 12.5, room, bold=True), scale], 4)


def _swatch(look: Look, spot: Spot, plain: bool) -> list[Item]:
    look = Look((palette.PAPER,), look.symbols) if plain else look
    glyph = symbol("".join(look.symbols[:1]), 13, 13, 6.5, ink_on(look.fills[0]))
    return [outline(Spot(13, 13, 11.5 if spot.outline == "hexagon" else 12, spot.outline), look), *glyph]


def _effect(rule: ir.Rule, quotes: Quotes, named: str) -> str:
    name = spoken(rule.name)
    head = quotes.line(rule.at)
    guard = f"if {head.partition(' if ')[2]}: " if rule.guard and " if " in head else ""
    return f"{f'Rule {name}: ' * (name.casefold() != named.casefold())}{guard}{quotes.told(rule.body)}"


def _marks(looks: Looks, layout: Layout, quotes: Quotes, plain: bool) -> Iterator[Entry]:
    rules = looks.rules
    for mark in looks.marks:
        look = looks.of_marks([mark])
        marked = [index for index in range(len(layout.spots)) if mark in looks.marks_of(index)]
        leaving = [link for link in layout.links if link.is_jump and [link.start] == marked]
        jumps = [f"{looks.label(link.routes[0])} to {_name(rules, link.end)}" for link in leaving]
        name = looks.label(mark) or spoken(mark)
        effects = [_effect(rule, quotes, name) for rule in rules.rules if mark in looks.triggers[rule.name]]
        is_covered = all(looks.of_space(space).fills != look.fills for space in marked) and not looks.is_colour(mark)
        if look.symbols or not plain:
            yield (
                _swatch(look, layout.spots[marked[0]], plain or is_covered),
                name,
                _notes(looks, mark) + effects + jumps,
            )
    groups: dict[tuple[int, ...], list[ir.Rule]] = {}
    for rule in rules.rules:
        groups.setdefault(tuple(each for each in looks.triggers[rule.name] if isinstance(each, int)), []).append(rule)
    for hint in rules.drawing.hints:
        if hint.aspect == "note" and isinstance(hint.target, int):
            groups.setdefault((hint.target,), [])
    for spaces, set_off in groups.items():
        if spaces:
            name = ", ".join(_name(rules, space) for space in spaces)
            notes = _notes(looks, spaces[0]) * (len(spaces) == 1) + [_effect(rule, quotes, name) for rule in set_off]
            yield _swatch(looks.of_space(spaces[0]), layout.spots[spaces[0]], plain), name, notes


def _name(rules: ir.Rules, space: int) -> str:
    """A space's number if that is enough to find it by."""
    number = rules.board.spaces[space].number
    is_enough = number is not None and sum(other.number == number for other in rules.board.spaces) == 1
    return f"space {number}" if is_enough else spoken(rules.board.spaces[space].name)


def _uses(rules: ir.Rules, rule: ir.Rule, route: str) -> bool:
    """Whether a landing rule follows a route, perhaps by way of the author's own words."""
    nodes = reached(rules, [rule] if rule.event == "landing" else [])
    return any(isinstance(node, ir.Direction) and node.route == route for node in nodes)


def _notes(looks: Looks, target: int | str) -> list[str]:
    return [note] if (note := looks.hint("note", target)) else []


def _jumps(looks: Looks, layout: Layout, quotes: Quotes) -> Iterator[Entry]:
    for route, colour in route_colours(looks, layout.links).items():
        name = looks.label(route) or spoken(route)
        effects = [_effect(rule, quotes, name) for rule in looks.rules.rules if _uses(looks.rules, rule, route)]
        yield [Stroke(straight([(1, 13), (16, 13)]), colour, 2.8, (25, 13))], name, _notes(looks, route) + effects


def _other_rules(looks: Looks, layout: Layout, quotes: Quotes) -> Iterator[Entry]:
    """Landings that no one mark, space or jump stands for."""
    jumps = route_colours(looks, layout.links)
    for rule in looks.rules.rules:
        shown = [each for each in looks.triggers[rule.name] if isinstance(each, int) or each in looks.marks]
        if rule.event == "landing" and not shown and not any(_uses(looks.rules, rule, route) for route in jumps):
            head = quotes.line(rule.at)
            when = head[head.casefold().find(" when ") + 1 :]
            yield (
                [Text("§", 13, 9, 15, FAINT, True)],
                spoken(rule.name),
                [
                    f"{when}: {quotes.told(rule.body)}",
                    *(f"({each})" for each in quotes.meanings(filter(None, [rule.condition]))),
                ],
            )
    landings = [rule for rule in looks.rules.rules if rule.event == "landing"]
    called = {node.procedure for rule in landings for node in rule.walk() if isinstance(node, ir.Do)}
    for procedure in looks.rules.procedures:
        if procedure.name in called:
            yield [Text("§", 13, 9, 15, FAINT, True)], quotes.line(procedure.at), [quotes.told(procedure.body)]


def _pieces(looks: Looks) -> Iterator[Entry]:
    rules = looks.rules
    for kind in rules.pieces:
        for seat in range(1, rules.players + 1) if kind.per_player else [0]:
            for name in [rules.words[word] for word in kind.names] or [""]:
                owner = f"{looks.seat_name(seat)}'s " if seat else ""
                words = owner + spoken(name or kind.name) + f" ×{kind.copies}" * (kind.copies > 1)
                yield tokens.piece(looks, Token(seat, kind.name, name), 13, 13, 10.5), words, []


def _things(looks: Looks, scene: Scene) -> Iterator[Entry]:
    rules = looks.rules
    counters = [spoken(counter.name) for counter in rules.counters if counter.per == ir.SPACE]
    if any(scene.counts.values()):
        yield (
            [disc(13, 13, 11, palette.PAPER, EDGE), Text("#", 13, 13, 13, bold=True)],
            f"{', '.join(counters)} on the space",
            [],
        )
    lying = {card for each in scene.cards.values() for card in each}
    for kind in rules.cards:
        if Card(kind.name, None) in lying:
            faces = [f"{spoken(rules.words[f.word])}{f' ×{f.copies}' * (f.copies > 1)}" for f in kind.faces if f.copies]
            about = f"{many(sum(face.copies for face in kind.faces), spoken(kind.name))}: {', '.join(faces)}"
            yield tokens.card(looks, Card(kind.name, None), 13, 13, 24, 24), f"facedown {spoken(kind.name)}", [about]
        if any(card.kind == kind.name and card.face and not card.faceup for card in lying):
            yield (
                tokens.card(looks, Card(kind.name, ""), 13, 13, 22, 22),
                f"facedown {spoken(kind.name)}, seen earlier",
                [],
            )
