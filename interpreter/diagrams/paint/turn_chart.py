"""The turn, its rules and its procedures as flow charts, in the author's words."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import assert_never

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from ...english import without_underscores
from ..output.canvas import Canvas, Primitive, Text, flow, paragraph, stack
from ..output.palette import CHANGED, MUTED_INK, OUTLINE
from ..output.text_metrics import text_width
from .flowchart import ROLE_FILLS, BoxRole, Flowchart, branch, enclose, sequence, text_box
from .source_quotes import SourceQuoter

_ROLE_DESCRIPTIONS: dict[BoxRole, str] = {
    "decision": "a player decides",
    "chance": "chance decides",
    "test": "a test or a loop",
    "rule": "see its own chart",
    "end": "an end",
}
_CHART_GAP = 26

BoxText = tuple[BoxRole, str, bool]  # What a box is, what it says, and whether a variant changed it.


def paint_turn(rules: ir.Rules, max_width: float, base: ir.Rules | None = None) -> Canvas:
    """A flowchart for each script. Given a base, the steps that its same script lacks are outlined."""
    base_lines = _lines_by_script(base) if base else None
    charts = [
        _FlowchartBuilder(rules, None if base_lines is None else base_lines.get(name, set())).chart(name, script)
        for name, script in _scripts(rules)
    ]
    max_width = max(max_width, *(chart.width for chart in charts))
    meanings = SourceQuoter(rules).definitions_used([*rules.turn, *rules.rules, *rules.procedures])
    words = stack((paragraph(meaning, 11.5, max_width) for meaning in meanings), 4)
    heading = paragraph("The game's own words" if meanings else "", 11.5, max_width, MUTED_INK, bold=True)
    return stack([_pack_charts(charts, max_width), stack([heading, words], 4), _paint_key(charts, max_width)], 20)


def _scripts(rules: ir.Rules) -> Iterator[tuple[str, ir.Rule | ir.Procedure | None]]:
    yield "turn", None
    yield from ((f"rule {rule.name}", rule) for rule in rules.rules)
    yield from ((f"to {procedure.name}", procedure) for procedure in rules.procedures)


def _lines_by_script(rules: ir.Rules) -> dict[str, set[str]]:
    """The lines of each script."""
    quoter = SourceQuoter(rules)
    lines = {}
    for name, script in _scripts(rules):
        nodes = [
            node for top in ([script] if script else rules.turn) for node in top.walk() if isinstance(node, ir.Node)
        ]
        lines[name] = {quoter.line(at) for at in {node.at[:2]: node.at for node in nodes}.values()}
    return lines


class _FlowchartBuilder:
    """Builds the flowchart of one script. `base_lines` are the lines of the same script in a variant's base."""

    def __init__(self, rules: ir.Rules, base_lines: set[str] | None) -> None:
        self.rules = rules
        self.quoter = SourceQuoter(rules)
        self.base_lines = base_lines

    def chart(self, name: str, script: ir.Rule | ir.Procedure | None) -> Canvas:
        if script:
            _, words, changed = self.step("start", script.at)
            body = self.script(script.body)
            dangles = body.falls_through and bool(body.canvas.items) and not isinstance(body.canvas.items[-1], Text)
            return sequence(
                [text_box("start", [words], changed), body, *[text_box("end", ["play goes on"])] * dangles]
            ).canvas
        start = sequence(
            [text_box("start", ["a turn starts"]), *self.triggered_rules("turn_start"), self.script(self.rules.turn)]
        )
        if not start.falls_through and not self.triggered_rules("turn_end"):
            return start.canvas
        ending = [*self.triggered_rules("turn_end"), text_box("end", ["the turn is over"])]
        return sequence(
            [start, *([] if start.falls_through else [text_box("start", ["when the turn ends"])]), *ending]
        ).canvas

    def triggered_rules(self, event: str, piece: ir.Type | None = None) -> list[Flowchart]:
        rules = [
            rule for rule in self.rules.rules if rule.event == event and (not rule.piece or rule.piece.type == piece)
        ]
        names = ", ".join(without_underscores(rule.name) for rule in rules)
        return [text_box("rule", [f"{'landing may set off' if piece else 'rules'}: {names}"])] if rules else []

    def step(self, role: BoxRole, at: Span) -> BoxText:
        words = self.quoter.line(at)
        return role, words, self.base_lines is not None and words not in self.base_lines

    def box(self, role: BoxRole, *places: Span) -> Flowchart:
        steps = list(dict.fromkeys(self.step(role, at) for at in places))
        return text_box(role, [words for _, words, _ in steps], any(changed for _, _, changed in steps))

    def script(self, script: Sequence[ir.Statement], within: Span | None = None) -> Flowchart:
        """Consecutive steps of one role share a box. Statements on the line `within` are skipped."""
        own = [each for each in script if not within or each.at[:2] != within[:2]]
        parts = [part for _, same in groupby(own, lambda each: each.at[:2]) for part in self.statement(list(same))]
        charts = []
        for kind, alike in groupby(parts, lambda part: None if isinstance(part, Flowchart) else part[::2]):
            run = list(alike)
            charts += [part for part in run if isinstance(part, Flowchart)]
            if kind:
                charts.append(
                    text_box(kind[0], [part[1] for part in run if not isinstance(part, Flowchart)], bool(kind[1]))
                )
        return sequence(charts)

    def statement(self, same_line: list[ir.Statement]) -> list[Flowchart | BoxText]:
        """The boxes for one source line, which the resolver may have expanded into several statements."""
        statement = same_line[-1]
        at = statement.at
        match statement:
            case ir.If():
                ways = [("no", self.script(statement.otherwise, at)), ("yes", self.script(statement.then, at))]
                if statement.otherwise and ways[1][1].canvas.width <= ways[0][1].canvas.width:
                    ways.reverse()
                _, words, changed = self.step("test", at)
                return [
                    branch(
                        text_box(
                            "test", [words.partition("if ")[2].strip() + "?" if "if " in words else words], changed
                        ),
                        ways,
                    )
                ]
            case ir.Choose():
                return [self.choice(statement)]
            case ir.Repeat() | ir.ForEach() | ir.Acting() if any(each.at[:2] != at[:2] for each in statement.body):
                body = self.script(statement.body, at)
                loops = not isinstance(statement, ir.Acting)
                endless = isinstance(statement, ir.Repeat) and statement.times is None
                falls_through = any(map(_leaves_loop, statement.body)) if endless else loops or body.falls_through
                return [enclose(self.box("test", at), body, loops, falls_through)]
            case ir.Roll() | ir.Shuffle():
                return [self.step("chance", at)]
            case ir.Do():
                return [self.step("rule", at)]
            case ir.Leave() | ir.Finish():
                return [self.step("end", at)]
            case (
                ir.Let() | ir.Change() | ir.Dial() | ir.Move() | ir.Take() | ir.Give() | ir.Swap() | ir.Deal()
                | ir.Show() | ir.Flip() | ir.Order() | ir.Score() | ir.Say()
                | ir.Repeat() | ir.ForEach() | ir.Acting()  # Written on one line, such as `move every piece`.
            ):  # fmt: skip
                moves = (node for node in statement.walk() if isinstance(node, ir.Move) and node.landing)
                return [
                    self.step("action", at),
                    *(part for move in moves for part in self.triggered_rules("landing", move.thing.type)),
                ]
            case _:
                assert_never(statement)

    def choice(self, choose: ir.Choose) -> Flowchart:
        role: BoxRole = "chance" if choose.at_random else "decision"
        none = [] if choose.otherwise is None else [("if you cannot", self.script(choose.otherwise))]
        if not choose.offers[0].label:
            offer = choose.offers[0]
            head, rest = self.box(role, choose.at, *(operand.at for operand in offer.operands)), self.script(offer.body)
            return branch(head, [("", rest), *none]) if none else sequence([head, rest])
        offers = [(self.quoter.line(offer.at), self.script(offer.body)) for offer in choose.offers]
        return branch(self.box(role, choose.at), [*offers, *none])


def _leaves_loop(statement: ir.Statement) -> bool:
    """Whether a statement is or holds a `stop repeating` for the loop around it. An inner loop's does not count."""
    match statement:
        case ir.Leave():
            return statement.what == "loop"
        case ir.If():
            return any(map(_leaves_loop, (*statement.then, *statement.otherwise)))
        case ir.Acting():
            return any(map(_leaves_loop, statement.body))
        case ir.Choose():
            scripts = (*(offer.body for offer in statement.offers), statement.otherwise or ())
            return any(_leaves_loop(each) for script in scripts for each in script)
        case (
            ir.Repeat() | ir.ForEach() | ir.Let() | ir.Change() | ir.Roll() | ir.Dial() | ir.Move() | ir.Take()
            | ir.Give() | ir.Swap() | ir.Shuffle() | ir.Deal() | ir.Show() | ir.Flip() | ir.Do() | ir.Order()
            | ir.Score() | ir.Finish() | ir.Say()
        ):  # fmt: skip
            return False
        case _:
            assert_never(statement)


def _pack_charts(charts: list[Canvas], max_width: float) -> Canvas:
    """Greedy strip packing: each chart goes as high on the page as it fits, and then as far left."""
    whole = Canvas()
    placed: list[tuple[float, float, float]] = []
    for chart in charts:
        lefts = [x for x in (0.0, *(right for _, right, _ in placed)) if x + chart.width <= max_width]
        y, x = min(
            (max((bottom for a, b, bottom in placed if a < x + chart.width + _CHART_GAP and x < b), default=0), x)
            for x in lefts
        )
        whole.put(chart, x, y)
        placed.append((x, x + chart.width + _CHART_GAP, y + chart.height + _CHART_GAP))
    return whole


def _paint_key(charts: list[Canvas], max_width: float) -> Canvas:
    shapes = [item for chart in charts for item in chart.items if isinstance(item, Primitive)]
    keys = [
        (ROLE_FILLS[role], OUTLINE, words)
        for role, words in _ROLE_DESCRIPTIONS.items()
        if any(ROLE_FILLS[role] in each.fills for each in shapes)
    ]
    if any(shape.line == CHANGED for shape in shapes):
        keys.append((ROLE_FILLS["action"], CHANGED, "changed"))
    entries = []
    for fill, line, words in keys:
        swatch = Primitive("square", 9, 8, 18, 13, (fill,), line, 2 if line == CHANGED else 0.8)
        entries.append(
            Canvas(24 + text_width(words, 10.5), 16, [swatch, Text(words, 24, 8, 10.5, MUTED_INK, align="left")])
        )
    return flow(entries, max_width, 16, 4)
