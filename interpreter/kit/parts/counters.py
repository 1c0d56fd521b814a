"""A way to keep each counter that the rulebook lists: a puzzle, a track, a pad or some markers."""

from collections.abc import Iterator, Sequence

from rulesrun.dsl import ir
from rulesrun.dsl.ir.sides import FACING

from ...diagrams.output.canvas import disc
from ...diagrams.output.palette import INK, OUTLINE, text_colour_on
from ...diagrams.paint.links import WALL
from ...diagrams.paint.puzzles import cut_puzzle
from ...diagrams.paint.symbols import paint_symbol
from ...english import capitalise
from ..output.figure import CUT, Box, Figure, Path, fit_text, rectangle
from .part import Part, PartGroup
from .styles import KitStyles, paint_badge

_LONGEST_TRACK = 30
_USUAL_TRACK = 23
_CELL, _CELLS_IN_A_ROW = 15, 12
_PAD_COLUMNS, _PAD_ROWS, _PAD_ROW = 8, 14, 7.5
_PUZZLE = 60
_CUTTING = "Cut along the marks."
_PUZZLING = (
    "Cut each into its pieces along the lines. Lay them numbers up, with 1 at the top left, to be turned in place."
)


def counter_groups(styles: KitStyles, totals: dict[str, int]) -> Iterator[PartGroup]:
    """`totals` has what each counter's holders have between them after setup."""
    rules = styles.rules
    puzzles = {each.counter: each.pieces for each in rules.drawing.puzzles}
    tracks: list[Part] = []
    pads: list[Part] = []
    for counter in rules.counters:
        if counter.unspoken or (rules.sides and rules.sides.tiles and counter.name == FACING):
            continue
        seats = range(1, rules.players + 1) if counter.per == ir.PLAYER else range(1)
        if counter.name in puzzles and counter.per in (None, ir.PLAYER):
            parts = tuple(
                _puzzle(styles, counter, seat, puzzles[counter.name]) for seat in seats if puzzles[counter.name]
            )
            yield PartGroup("puzzle", _PUZZLING, parts)
        elif counter.name in ir.LINK_STATES:
            yield _link_markers(styles, counter)
        elif markers := _markers(styles, counter, totals.get(counter.name, 0)):
            yield markers
        elif stops := _track_stops(styles, counter):
            tracks += (_track(styles, counter, seat, stops) for seat in seats)
        else:
            pads += _pads(styles, counter)
    how = "Put a marker on the ringed place, and move it as the count changes. Past either end, use a pencil."
    yield PartGroup("track", how, tuple(tracks))
    marker = Part("marker", len(tracks), _paint_marker(styles, "", "", INK, 12))
    yield PartGroup("track marker", _CUTTING, (marker,) * bool(tracks), is_grid=True)
    yield PartGroup("pad", "Whenever a value changes, write the new one below the last.", tuple(pads))


def _name(styles: KitStyles, counter: ir.Counter) -> str:
    return styles.vocabulary.label(counter.name)


def _track_stops(styles: KitStyles, counter: ir.Counter) -> list[tuple[int, str]]:
    """The values on a counter's track with their names, or none if it is secret or may grow large."""
    rules = styles.rules
    if counter.seen_by != "all" or counter.per not in (None, ir.PLAYER):
        return []
    values: Sequence[int] = ()
    if counter.type == ir.TRUTH:
        values = (0, 1)
    elif counter.type == ir.WORD:
        values = next((kind.words for kind in rules.kinds if counter.initial in kind.words), ())
    elif counter.type == ir.NUMBER:
        values = _likely_range(rules, counter)
    fits = len(values) <= _LONGEST_TRACK + 1
    return [(value, styles.vocabulary.constant(counter.type, value)) for value in values] if fits else []


def _likely_range(rules: ir.Rules, counter: ir.Counter) -> range:
    """Judged by the numbers that the rules set it to, add to it and compare it with. Empty if there is no telling."""
    names = {
        each.name for each in rules.counters if each is counter or (counter.family and each.family == counter.family)
    }

    def is_it(value: object) -> bool:
        return isinstance(value, ir.Count) and value.counter in names

    changes = [node for node in rules.walk() if isinstance(node, ir.Change) and is_it(node.target)]
    tests = [
        x for x in rules.walk() if isinstance(x, ir.Operation) and x.type == ir.TRUTH and any(map(is_it, x.operands))
    ]
    operands = (
        *(each for test in tests for each in test.operands),
        *(each.value for each in changes if each.how == "set"),
    )
    known = [counter.initial, *(each.value for each in operands if isinstance(each, ir.Constant))]
    is_stepped = all(
        isinstance(each.value, ir.Constant) and (each.how == "set" or 0 <= each.value.value <= 3) for each in changes
    )
    is_reset = any(each.how == "set" and isinstance(each.value, ir.Constant) for each in changes)
    only_falls = all(each.how != "add" for each in changes)
    has_goal = any(isinstance(each, ir.Constant) and each.value > 3 for test in tests for each in test.operands)
    if min(known) < 0 or not (is_stepped or has_goal or (is_reset and counter.per is None)):
        return range(0)
    is_bounded = is_stepped and (only_falls or max(known) > max(1, counter.initial))
    lowest = min(1, *known) if all(each.how != "subtract" for each in changes) and is_stepped else 0
    return range(lowest, max(lowest + 1, *known, *[_USUAL_TRACK] * (not is_bounded)) + 1)


def _paint_heading(styles: KitStyles, figure: Figure, counter: ir.Counter, seat: int) -> str:
    title = capitalise(_name(styles, counter)) + f": {styles.seat_name(seat)}" * bool(seat)
    fill = styles.fill(styles.seat_colour(seat) if seat else OUTLINE, 0.6)
    figure.add(rectangle(Box(0, 0, figure.width, 9), fill, INK, 0.25))
    figure.add(*styles.paint(styles.counter_picture(counter.name, seat), (5, 4.5), 7))
    figure.add(*fit_text(title, (figure.width / 2, 4.5), figure.width - 20, 8, 4.5))
    return title


def _track(styles: KitStyles, counter: ir.Counter, seat: int, stops: list[tuple[int, str]]) -> Part:
    rows = -(-len(stops) // _CELLS_IN_A_ROW)
    across = -(-len(stops) // rows)
    cell = max(_CELL, 60 / across)
    track = Figure.blank(across * cell, 9 + rows * _CELL)
    title = _paint_heading(styles, track, counter, seat)
    for place, (value, text) in enumerate(stops):
        left, top = place % across * cell, 9 + place // across * _CELL
        middle = (left + cell / 2, top + _CELL / 2)
        track.add(rectangle(Box(left, top, cell, _CELL), "", INK, 0.25))
        if value == counter.initial:
            track.add(disc(*middle, 0.44 * _CELL, "", INK, 0.6))
        picture = styles.picture(styles.rules.words[value]) if counter.type == ir.WORD else ""
        track.add(*(styles.paint(picture, middle, 9) or fit_text(text, middle, 11, 10, 6)))
    track.add(rectangle(Box(0, 0, track.width, track.height), "", INK, 0.25))
    return Part(title, 1, track, meaning=([text for _, text in stops], counter.initial))


def _pads(styles: KitStyles, counter: ir.Counter) -> Iterator[Part]:
    """One with a column for each player, or if players may not all see it, one each."""
    everybody = range(1, styles.rules.players + 1)
    start = styles.vocabulary.constant(counter.type, counter.initial)
    is_private = counter.per == ir.PLAYER and counter.seen_by != "all"
    for seat in everybody if is_private else [0]:
        if counter.per == ir.PLAYER and not is_private:
            columns = [(styles.seat_name(each), start) for each in everybody]
            columns += [(heading, "") for heading, _ in columns] * (_PAD_COLUMNS // len(columns) - 1)
        elif counter.per in (None, ir.PLAYER):
            columns = [("", start), ("", ""), ("", "")]
        else:
            columns = [(styles.vocabulary.noun(counter.per), "any other"), (_name(styles, counter), start)]
            columns += [(heading, "") for heading, _ in columns]
        step = min(max(22, 92 / len(columns)), 186 / len(columns))
        pad = Figure.blank(step * len(columns), 9 + _PAD_ROWS * _PAD_ROW)
        title = _paint_heading(styles, pad, counter, seat)
        for place, texts in enumerate(columns):
            pad.add(rectangle(Box(place * step, 9, step, pad.height - 9), "", INK, 0.25))
            for row, text in enumerate(filter(None, texts)):
                at = ((place + 0.5) * step, 9 + (row + 0.5) * _PAD_ROW)
                pad.add(*fit_text(text, at, step - 2, _PAD_ROW - 1, 3.8, bold=text == texts[0]))
        pad.add(*(Path(((0, 9 + n * _PAD_ROW), (pad.width, 9 + n * _PAD_ROW)), CUT) for n in range(1, _PAD_ROWS)))
        yield Part(title, 1, pad, meaning=start)


def _holders(rules: ir.Rules, per: ir.Type) -> int:
    if per.sort == "piece":
        return sum(sum(x.counts) * (rules.players if x.per_player else 1) for x in rules.pieces if x.name == per.of)
    if per.sort == "card":
        return sum(face.copies for kind in rules.cards if kind.name == per.of for face in kind.faces)
    return len(rules.board.links if per == ir.LINK else rules.board.spaces)


def _markers(styles: KitStyles, counter: ir.Counter, total: int) -> PartGroup | None:
    """For a counter whose value is shown by putting something on a thing, or in front of a player."""
    rules, name, picture = styles.rules, _name(styles, counter), styles.picture(counter.name)
    side, colour = max(10, 0.56 * styles.piece_size), styles.colour(counter.name) or OUTLINE

    def part(text: str, copies: int, colour: str = colour) -> Part:
        return Part(f"{name} {text}".strip(), copies, _paint_marker(styles, text, name, colour, side, picture))

    if counter.seen_by != "all":
        return None
    if counter.per in (None, ir.PLAYER):
        if counter.type not in (ir.PLAYER, ir.SPACE):
            return None
        seats = range(1, rules.players + 1)
        parts = (
            [part(styles.seat_letters(n), 1, styles.seat_colour(n)) for n in seats] if counter.per else [part("", 1)]
        )
        how = "Put it on the space that it names." if counter.type == ir.SPACE else "The player whom it names holds it."
        return PartGroup(f"“{name}” marker", how, tuple(parts), is_grid=True)
    assert counter.per
    holders, noun = _holders(rules, counter.per), styles.vocabulary.noun(counter.per)
    if counter.type == ir.TRUTH:
        parts, how = [part("", 1 if counter.holds_one else holders)], f"Put one on a {noun} to mark it so."
    elif counter.type == ir.PLAYER:
        parts = [part(styles.seat_letters(n), holders, styles.seat_colour(n)) for n in range(1, rules.players + 1)]
        how = f"Put a player's on a {noun} to show whose it is."
    elif counter.type == ir.NUMBER and 0 <= total <= 10 * holders:
        parts = [part("1", max(total, 2 * holders)), part("5", -(-holders // 2), INK)]
        how = f"Put them on a {noun} to show its count."
    else:
        return None
    return PartGroup(f"“{name}” marker", how, tuple(parts), is_grid=True)


def _paint_marker(styles: KitStyles, text: str, name: str, colour: str, side: float, picture: str = "") -> Figure:
    middle, fill = side / 2, styles.fill(colour, 0.55)
    marker = Figure(side, side, [disc(middle, middle, 0.46 * side, fill, INK, 0.25)])
    high = 0.4 * side if name else middle
    sign = styles.paint(picture, (middle, high), 0.45 * side) if not text else []
    marker.add(*(sign or fit_text(text, (middle, high), 0.6 * side, 0.45 * side, 0.42 * side)))
    marker.add(*paint_symbol("" if sign or text else "star", middle, high, (0.17 if name else 0.28) * side, INK))
    marker.add(*fit_text(name, (middle, 0.71 * side), 0.68 * side, 0.2 * side, 0.16 * side, bold=False))
    return marker


def _link_markers(styles: KitStyles, counter: ir.Counter) -> PartGroup:
    """Strips as long as a space is wide, one for each link."""
    rules, is_owner = styles.rules, counter.name == ir.LINK_OWNER
    noun = styles.hint("label", "link") or ("link" if is_owner else "closed link")
    width, height, parts = 0.92 * styles.space, max(5, 0.24 * styles.space), []
    for seat in range(1, rules.players + 1) if is_owner else [0]:
        fill = styles.fill(styles.seat_colour(seat) if seat else styles.hint("colour", "link") or WALL)
        text = styles.seat_name(seat) if seat else noun
        strip = Figure(width, height, [rectangle(Box(0.6, 0.6, width - 1.2, height - 1.2), fill, INK, 0.4)])
        strip.add(*fit_text(text, (width / 2, height / 2), width - 3, height - 2, 0.5 * height, text_colour_on(fill)))
        parts.append(Part(text, len(rules.board.links), strip))
    how = "Lay one along a link to show whose it is." if is_owner else "Lay one across a link while it is closed."
    return PartGroup(
        f"“{noun}” strip", f"{how} There is one for every link, so cut only what you need.", tuple(parts), True
    )


def _puzzle(styles: KitStyles, counter: ir.Counter, seat: int, pieces: int) -> Part:
    """The picture, and on the back of each piece its number, in the order in which they are turned over."""
    colour, middle = styles.seat_colour(seat) if seat else OUTLINE, _PUZZLE / 2
    whole, picture = Box(0, 0, _PUZZLE, _PUZZLE), styles.counter_picture(counter.name, seat)
    front = Figure(_PUZZLE, _PUZZLE, [rectangle(whole, styles.fill(colour, 0.65))])
    front.add(
        *(styles.paint(picture, (middle, middle), 0.88 * _PUZZLE) or paint_symbol("star", middle, middle, 22, INK))
    )
    back = Figure.blank(_PUZZLE, _PUZZLE)
    letters = styles.seat_letters(seat) if seat else ""
    for number, piece in enumerate(cut_puzzle(pieces), 1):
        left, top, width, height = (share * _PUZZLE for share in piece)
        small = min(width, height)
        front.add(rectangle(Box(left, top, width, height), "", INK, 0.25))
        left = _PUZZLE - left - width
        back.add(rectangle(Box(left + 1.5, top + 1.5, width - 3, height - 3), styles.fill(colour, 0.35), colour, 0.4))
        back.add(*fit_text(str(number), (left + width / 2, top + 0.42 * height), width - 4, height / 2, 0.55 * small))
        back.add(*paint_badge(letters, (left + width / 2, top + 0.77 * height), 0.12 * small))
    return Part(styles.seat_name(seat) if seat else _name(styles, counter), 1, front, back, (pieces, picture))
