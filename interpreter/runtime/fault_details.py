"""Works out what a fault in play was about: the values that its line was working with, and what set that line off."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Diagnostic, Fix, Note, RulesError, Span

from ..core.algebra import num
from ..core.evaluator import FaultError
from ..core.expressions import Expr, members
from ..english import join_with_and
from ..lowering import descriptions, properties
from ..lowering.scope import Scope
from . import events as ev
from .labels import Labels

_MAX_NAMED = 4
_Variable = ir.Local | ir.Count | ir.Attribute | ir.Summary | ir.Total | ir.Defined | ir.Distance
_UNKNOWN = (KeyError, IndexError, FaultError, RulesError)  # A name that is not bound there, or the fault itself again.


def explain_fault(labels: Labels, given: ir.Script, error: FaultError, events: Sequence[ev.Event]) -> Diagnostic:
    """The fault's message with the things involved. `events` are those of the game up to it.

    The error must come from a program that no pass has rewritten, so that each name still has a cell of its own.
    """
    fault = error.fault
    found = Diagnostic("error", fault.at, fault.message, fault.hint)
    if isinstance(fault.scope, Scope):
        scripts = (labels.rules, *given)
        nodes = [node for each in scripts for node in each.walk() if isinstance(node, ir.Node) and node.at == fault.at]
        if details := _Inspector(labels, fault.scope, error, events).describe(nodes):
            found = replace(found, message=f"{fault.message}: {details}")
    return _with_landing(labels, found, events)


class _Inspector:
    """Evaluates parts of the line that failed, in its scope and with the cells as they were at that moment."""

    def __init__(self, labels: Labels, scope: Scope, error: FaultError, events: Sequence[ev.Event]) -> None:
        self._labels, self._scope, self._error, self._events = labels, scope, error, events
        self._lines = {source.file: source.text.split("\n") for source in labels.rules.sources}

    def describe(self, nodes: Sequence[ir.Node]) -> str:
        for node in nodes:
            if isinstance(node, ir.Summary) and node.how == "one" and len(matches := self._matches(node)) > 1:
                return self._list(node.type, matches)
            if isinstance(node, (ir.Move, ir.Deal)) and (crowded := self._cards_on_one_space()):
                return crowded
        named: dict[str, str] = {}
        for node in (operand for each in nodes for operand in _operands(each)):
            try:
                text = self._name(node.type, self._evaluate(descriptions.value(self._scope, node)))
            except _UNKNOWN:
                continue
            quote = node.name if isinstance(node, ir.Local) else self._quote(node.at)
            if quote and quote.casefold() != text.casefold():
                named[quote] = text  # An implicit conversion has its operand's span, and the operand says more.
        return "; ".join([f"`{quote}` is {text}" for quote, text in named.items()][:_MAX_NAMED])

    def _evaluate(self, expr: Expr) -> int:
        evaluator, cells = self._error.evaluator, self._error.cells
        assert evaluator
        function = evaluator.function(expr)
        return function([*cells, *evaluator.initial[len(cells) :]])

    def _matches(self, node: ir.Summary) -> list[int]:
        try:
            parts = descriptions.lower_parts(self._scope, node.things)
            return [self._evaluate(part.value(num(n))) for part in parts for n in members(self._evaluate(part.members))]
        except _UNKNOWN:
            return []

    def _cards_on_one_space(self) -> str:
        """A card is moved first, and only then is its space found to be taken."""
        layout = self._scope.layout
        for kind, storage in layout.cards.items():
            type, lying = ir.Type(sort="card", of=kind), dict[int, int]()
            for card in range(len(storage.place.initial)):
                place = self._evaluate(properties.place_of(layout, type, num(card)))
                if place < layout.spare and lying.setdefault(place, card) != card:
                    there = self._place(type, card)
                    names = (self._name(type, each).removesuffix(there) for each in (lying[place], card))
                    return f"{join_with_and(names)} would both be{there}"
        return ""

    def _list(self, type: ir.Type, things: Sequence[int]) -> str:
        places = {self._place(type, thing) for thing in things}
        shared = places.pop() if len(places) == 1 else ""
        names = [self._name(type, thing).removesuffix(shared) for thing in things[: 2 * _MAX_NAMED]]
        more = [f"{len(things) - len(names)} more"] if len(things) > len(names) else []
        return join_with_and([*names, *more]) + (f" are{shared}" if shared else "")

    def _name(self, type: ir.Type, value: int) -> str:
        if type.sort in ("card", "die"):  # Scripts hold which one it is, and its name is what it shows.
            face = self._evaluate(properties.event_detail(self._scope.layout, type, num(value))[1].value)
            return self._labels.value(type, face) + self._place(type, value)
        name = self._labels.value(type, value)
        return name + (self._origin(value) if type.sort == "word" else self._place(type, value))

    def _place(self, type: ir.Type, value: int) -> str:
        """Where a card or a distinct piece is. An interchangeable piece has its place in its name."""
        layout = self._scope.layout
        if type.sort != "card" and not (type.sort == "piece" and layout.pieces[type.of].places):
            return ""
        place = self._evaluate(properties.place_of(layout, type, num(value)))
        if place in (layout.spare, layout.gone):
            return " off the board" if place == layout.spare else " out of play"
        return f" {'on' if place < layout.spare else 'in'} {self._labels.place(place)}"

    def _origin(self, word: int) -> str:
        """The wheel, die or spinner that gave a word in this turn."""
        for event in reversed(self._events):
            if isinstance(event, ev.TurnStarted):
                break
            if isinstance(event, ev.Dialled) and (ir.WORD, word) in event.picture:
                return f", from the wheel `{event.wheel}`"
            if isinstance(event, ev.Rolled) and (ir.WORD, word) in event.outcome:
                return f", from `{event.spinner}`"
        return ""

    def _quote(self, at: Span) -> str:
        lines = self._lines.get(at.file, [])
        if at.line != at.end_line or not 0 < at.line <= len(lines):
            return ""
        quote = lines[at.line - 1][at.column - 1 : at.end_column - 1]
        # The values that everyday wording implies have the whole statement as their span.
        return "" if quote == lines[at.line - 1].partition("#")[0].strip() else quote


def _operands(node: ir.Model) -> Iterator[ir.Value]:
    """The values in a node that can differ from game to game, outermost first."""
    for each in node.walk():
        if isinstance(each, _Variable) and each.type.sort != "truth":
            yield each


def _with_landing(labels: Labels, found: Diagnostic, events: Sequence[ev.Event]) -> Diagnostic:
    """If a rule failed for a piece that a rule had just moved, that second landing is the likely cause."""
    rules = labels.rules
    failed = next((rule for rule in rules.rules if rule.piece and _contains(rule, found.at)), None)
    landing = next((each for each in reversed(events) if isinstance(each, (ev.PieceLanded, ev.TurnStarted))), None)
    if not failed or not isinstance(landing, ev.PieceLanded):
        return found
    at = landing.site.at
    if not any(_contains(rule, at) for rule in rules.rules if rule.piece) or (at.file, at.line) == found.at[:2]:
        return found
    line = f"line {at.line}" if at.file == found.at.file else f"{PurePath(at.file).name}:{at.line}"
    hint = f"end the move at {line} with `without landing`, so that it sets off no rule; or {found.hint}"
    note = Note(at, f"this move is a landing too, so it set off `{failed.name}`")
    return replace(found, hint=hint, fixes=(without_landing(at),), notes=(note,))


def without_landing(move: Span) -> Fix:
    """The fix that keeps a move from setting off rules."""
    end = move._replace(line=move.end_line, column=move.end_column)
    return Fix.replacing(end, " without landing", "add `without landing`")


def _contains(rule: ir.Rule, at: Span) -> bool:
    return any(isinstance(node, ir.Node) and node.at == at for node in rule.walk())
