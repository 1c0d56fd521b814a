"""The turn, its rules and its procedures as flow charts, in the rulebook's words."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import assert_never

from rulesrun.dsl import ir

from ...english import capitalise, without_underscores
from ...rulebook.document import as_paragraph
from ...rulebook.entries import Entries, Entry
from ...rulebook.prose import step_text, stops_loop
from ...rulebook.steps import Step
from ..output.canvas import Canvas, Primitive, Text, flow, paragraph, stack
from ..output.palette import CHANGED, MUTED_INK, OUTLINE
from ..output.text_metrics import text_width
from .flowchart import ROLE_FILLS, BoxRole, Flowchart, branch, enclose, sequence, text_box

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
    entries = Entries(rules, "simple", inlines=False)
    scripts = dict(_scripts(entries))
    before = {name: set(_texts(entry)) for name, entry in _scripts(Entries(base, "simple", False))} if base else None
    active = [rule for rule in rules.rules if ("rule", rule.name) in scripts]
    charts = [
        _FlowchartBuilder(active, None if before is None else before.get(name, set())).chart(*name, entry)
        for name, entry in scripts.items()
    ]
    max_width = max(max_width, *(chart.width for chart in charts))
    meanings = entries.definitions(word for entry in scripts.values() for word in entry.words).values()
    words = stack((paragraph(as_paragraph([meaning]), 11.5, max_width) for meaning in meanings), 4)
    heading = paragraph("What the words mean" if meanings else "", 11.5, max_width, MUTED_INK, bold=True)
    return stack([_pack_charts(charts, max_width), stack([heading, words], 4), _paint_key(charts, max_width)], 20)


def _scripts(entries: Entries) -> Iterator[tuple[tuple[str, str], Entry]]:
    """By their sort and name."""
    yield ("turn", ""), entries.turn()
    yield from ((("rule", rule.name), entry) for rule in entries.rules.rules if (entry := entries.rule(rule)))
    yield from ((("procedure", each.name), entries.procedure(each)) for each in entries.rules.procedures)


def _texts(entry: Entry) -> Iterator[str]:
    """All that the boxes of a script's chart say."""
    yield entry.lead
    waiting = list(entry.steps)
    for step in waiting:
        yield step_text(step)
        waiting += [each for branch in step.branches for each in branch.steps]


class _FlowchartBuilder:
    """Builds the flowchart of one script. `base_texts` are those of the same script in a variant's base."""

    def __init__(self, rules: list[ir.Rule], base_texts: set[str] | None) -> None:
        self.rules = rules
        self.base_texts = base_texts

    def chart(self, sort: str, name: str, entry: Entry) -> Canvas:
        body = self.script(entry.steps)
        if sort != "turn":
            heading = capitalise(without_underscores(name)) + f": {entry.lead}" * (sort == "rule")
            dangles = body.falls_through and bool(body.canvas.items) and not isinstance(body.canvas.items[-1], Text)
            head = text_box("start", [heading], self.is_changed(entry.lead))
            return sequence([head, body, *[text_box("end", ["Play goes on"])] * dangles]).canvas
        start = sequence([text_box("start", ["A turn starts"]), *self.triggered_rules("turn_start"), body])
        if not start.falls_through and not self.triggered_rules("turn_end"):
            return start.canvas
        ending = [*self.triggered_rules("turn_end"), text_box("end", ["The turn is over"])]
        return sequence(
            [start, *([] if start.falls_through else [text_box("start", ["When the turn ends"])]), *ending]
        ).canvas

    def triggered_rules(self, event: str, piece: ir.Type | None = None) -> list[Flowchart]:
        rules = [rule for rule in self.rules if rule.event == event and (not rule.piece or rule.piece.type == piece)]
        names = ", ".join(without_underscores(rule.name) for rule in rules)
        return [text_box("rule", [f"{'Landing may set off' if piece else 'Rules'}: {names}"])] if rules else []

    def is_changed(self, text: str) -> bool:
        return self.base_texts is not None and text not in self.base_texts

    def words(self, role: BoxRole, step: Step) -> BoxText:
        return role, step_text(step), self.is_changed(step_text(step))

    def box(self, role: BoxRole, step: Step) -> Flowchart:
        return text_box(role, [step_text(step)], self.is_changed(step_text(step)))

    def script(self, steps: Sequence[Step]) -> Flowchart:
        """Consecutive steps of one role share a box."""
        parts = [part for step in steps for part in self.step(step)]
        charts = []
        for kind, alike in groupby(parts, lambda part: None if isinstance(part, Flowchart) else part[::2]):
            run = list(alike)
            charts += [part for part in run if isinstance(part, Flowchart)]
            if kind:
                charts.append(
                    text_box(kind[0], [part[1] for part in run if not isinstance(part, Flowchart)], bool(kind[1]))
                )
        return sequence(charts)

    def step(self, step: Step) -> list[Flowchart | BoxText]:
        ways = [(label, self.script(steps)) for label, steps in step.branches]
        match step.kind:
            case "test":
                if not step.branches[1].steps or ways[0][1].canvas.width > ways[1][1].canvas.width:
                    ways.reverse()
                return [branch(self.box("test", step), ways)]
            case "decision" | "pick" | "menu":
                head = self.box("chance" if step.kind == "pick" else "decision", step)
                return [branch(head, ways) if len(ways) > 1 or step.kind == "menu" else sequence([head, ways[0][1]])]
            case "loop" | "endless" | "acting":
                body, loops = ways[0][1], step.kind != "acting"
                goes_on = stops_loop(step.branches[0].steps) if step.kind == "endless" else loops or body.falls_through
                return [enclose(self.box("test", step), body, loops, goes_on)]
            case "chance":
                return [self.words("chance", step)]
            case "call":
                return [self.words("rule", step)]
            case "end" | "stop":
                return [self.words("end", step)]
            case "action" | "authored":
                return [
                    self.words("action", step),
                    *(self.triggered_rules("landing", step.lands) if step.lands else ()),
                ]
            case _:
                assert_never(step.kind)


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
