"""The turn, its rules and its procedures as flow charts, in the author's words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ...runtime.labels import spoken
from ..output.figure import Figure, Shape, Text, flowed, paragraph, stacked
from ..output.palette import CHANGED, EDGE, FAINT
from ..output.text import width_of
from .flowchart import FILLS, Chart, Role, box, branching, framed, in_turn
from .source_quotes import Quotes

_KEY: dict[Role, str] = {
    "decision": "a player decides",
    "chance": "chance decides",
    "test": "a test or a loop",
    "rule": "see its own chart",
    "end": "an end",
}
_BETWEEN_CHARTS = 26

Step = tuple[Role, str, bool]  # What a box is, what it says, and whether a variant changed it.


def turn_figure(rules: ir.Rules, room: float, base: ir.Rules | None = None) -> Figure:
    """With a base, the steps that it does not have in the same script are outlined."""
    before = _said(base) if base else None
    charts = [
        _Charter(rules, None if before is None else before.get(name, set())).chart(name, script)
        for name, script in _scripts(rules)
    ]
    room = max(room, *(chart.width for chart in charts))
    meanings = Quotes(rules).meanings([*rules.turn, *rules.rules, *rules.procedures])
    words = stacked((paragraph(meaning, 11.5, room) for meaning in meanings), 4)
    heading = paragraph("The game's own words" if meanings else "", 11.5, room, FAINT, bold=True)
    return stacked([_packed(charts, room), stacked([heading, words], 4), _key(charts, room)], 20)


def _scripts(rules: ir.Rules) -> Iterator[tuple[str, ir.Rule | ir.Procedure | None]]:
    yield "turn", None
    yield from ((f"rule {rule.name}", rule) for rule in rules.rules)
    yield from ((f"to {procedure.name}", procedure) for procedure in rules.procedures)


def _said(rules: ir.Rules) -> dict[str, set[str]]:
    """The lines of each script."""
    quotes = Quotes(rules)
    said = {}
    for name, script in _scripts(rules):
        nodes = [
            node for top in ([script] if script else rules.turn) for node in top.walk() if isinstance(node, ir.Node)
        ]
        said[name] = {quotes.line(at) for at in {node.at[:2]: node.at for node in nodes}.values()}
    return said


class _Charter:
    def __init__(self, rules: ir.Rules, before: set[str] | None) -> None:
        self.rules = rules
        self.quotes = Quotes(rules)
        self.before = before

    def chart(self, name: str, script: ir.Rule | ir.Procedure | None) -> Figure:
        if script:
            _, words, changed = self.step("start", script.at)
            body = self.script(script.body)
            dangles = body.goes_on and bool(body.figure.items) and not isinstance(body.figure.items[-1], Text)
            return in_turn([box("start", [words], changed), body, *[box("end", ["play goes on"])] * dangles]).figure
        start = in_turn([box("start", ["a turn starts"]), *self.set_off("turn_start"), self.script(self.rules.turn)])
        if not start.goes_on and not self.set_off("turn_end"):
            return start.figure
        ending = [*self.set_off("turn_end"), box("end", ["the turn is over"])]
        return in_turn([start, *([] if start.goes_on else [box("start", ["when the turn ends"])]), *ending]).figure

    def set_off(self, event: str, piece: ir.Type | None = None) -> list[Chart]:
        rules = [
            rule for rule in self.rules.rules if rule.event == event and (not rule.piece or rule.piece.type == piece)
        ]
        names = ", ".join(spoken(rule.name) for rule in rules)
        return [box("rule", [f"{'landing may set off' if piece else 'rules'}: {names}"])] if rules else []

    def step(self, role: Role, at: Span) -> Step:
        words = self.quotes.line(at)
        return role, words, self.before is not None and words not in self.before

    def box(self, role: Role, *places: Span) -> Chart:
        steps = list(dict.fromkeys(self.step(role, at) for at in places))
        return box(role, [words for _, words, _ in steps], any(changed for _, _, changed in steps))

    def script(self, script: Sequence[ir.Statement], within: Span | None = None) -> Chart:
        """Plain steps that follow each other share a box. What the line `within` brought along is not said again."""
        own = [each for each in script if not within or each.at[:2] != within[:2]]
        parts = [part for _, same in groupby(own, lambda each: each.at[:2]) for part in self.statement(list(same))]
        charts = []
        for kind, alike in groupby(parts, lambda part: None if isinstance(part, Chart) else part[::2]):
            run = list(alike)
            charts += [part for part in run if isinstance(part, Chart)]
            if kind:
                charts.append(box(kind[0], [part[1] for part in run if not isinstance(part, Chart)], bool(kind[1])))
        return in_turn(charts)

    def statement(self, same_line: list[ir.Statement]) -> list[Chart | Step]:
        """The parts for one line of a script, which may have become several statements."""
        statement = same_line[-1]
        at = statement.at
        match statement:
            case ir.If():
                ways = [("no", self.script(statement.otherwise, at)), ("yes", self.script(statement.then, at))]
                if statement.otherwise and ways[1][1].figure.width <= ways[0][1].figure.width:
                    ways.reverse()
                _, words, changed = self.step("test", at)
                return [
                    branching(
                        box("test", [words.partition("if ")[2].strip() + "?" if "if " in words else words], changed),
                        ways,
                    )
                ]
            case ir.Choose():
                return [self.choice(statement)]
            case ir.Repeat() | ir.ForEach() | ir.Acting() if any(each.at[:2] != at[:2] for each in statement.body):
                body = self.script(statement.body, at)
                loops = not isinstance(statement, ir.Acting)
                endless = isinstance(statement, ir.Repeat) and statement.times is None
                goes_on = _stops(statement.body) if endless else loops or body.goes_on
                return [framed(self.box("test", at), body, loops, goes_on)]
            case ir.Roll() | ir.Shuffle():
                return [self.step("chance", at)]
            case ir.Do():
                return [self.step("rule", at)]
            case ir.Leave() | ir.Finish():
                return [self.step("end", at)]
            case _:
                moves = (node for node in statement.walk() if isinstance(node, ir.Move) and node.landing)
                return [
                    self.step("action", at),
                    *(part for move in moves for part in self.set_off("landing", move.thing.type)),
                ]

    def choice(self, choose: ir.Choose) -> Chart:
        role: Role = "chance" if choose.at_random else "decision"
        none = [] if choose.otherwise is None else [("if you cannot", self.script(choose.otherwise))]
        if not choose.offers[0].label:
            offer = choose.offers[0]
            head, rest = self.box(role, choose.at, *(operand.at for operand in offer.operands)), self.script(offer.body)
            return branching(head, [("", rest), *none]) if none else in_turn([head, rest])
        offers = [(self.quotes.line(offer.at), self.script(offer.body)) for offer in choose.offers]
        return branching(self.box(role, choose.at), [*offers, *none])


def _stops(script: Sequence[ir.Statement]) -> bool:
    """Whether a loop's body has a `stop repeating` of its own."""
    for statement in script:
        match statement:
            case ir.Leave(what="loop"):
                return True
            case ir.If() if _stops(statement.then) or _stops(statement.otherwise):
                return True
            case ir.Acting() if _stops(statement.body):
                return True
            case ir.Choose() if any(_stops(offer.body) for offer in statement.offers) or _stops(
                statement.otherwise or ()
            ):
                return True
    return False


def _packed(charts: list[Figure], room: float) -> Figure:
    """Each chart as high on the page as it fits, and then as far left."""
    whole = Figure()
    placed: list[tuple[float, float, float]] = []
    for chart in charts:
        lefts = [x for x in (0.0, *(right for _, right, _ in placed)) if x + chart.width <= room]
        y, x = min(
            (max((bottom for a, b, bottom in placed if a < x + chart.width + _BETWEEN_CHARTS and x < b), default=0), x)
            for x in lefts
        )
        whole.put(chart, x, y)
        placed.append((x, x + chart.width + _BETWEEN_CHARTS, y + chart.height + _BETWEEN_CHARTS))
    return whole


def _key(charts: list[Figure], room: float) -> Figure:
    shapes = [item for chart in charts for item in chart.items if isinstance(item, Shape)]
    keys = [
        (FILLS[role], EDGE, words) for role, words in _KEY.items() if any(FILLS[role] in each.fills for each in shapes)
    ]
    if any(shape.line == CHANGED for shape in shapes):
        keys.append((FILLS["action"], CHANGED, "changed"))
    entries = []
    for fill, line, words in keys:
        swatch = Shape("square", 9, 8, 18, 13, (fill,), line, 2 if line == CHANGED else 0.8)
        entries.append(Figure(24 + width_of(words, 10.5), 16, [swatch, Text(words, 24, 8, 10.5, FAINT, align="left")]))
    return flowed(entries, room, 16, 4)
