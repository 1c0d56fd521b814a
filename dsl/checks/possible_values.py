"""Value-set analysis: the values that a name can hold at each line, narrowed by the tests on the way there.

Numbers, truths, words and players stand for themselves, and a card for the index of its face. None is any value. The
sets are over-approximations, and hold for every value of every option.
"""

import operator
from collections.abc import Callable, Collection, Mapping

from .. import ir
from .control_flow import ControlFlow
from .expressions import bindings_of, local_ids
from .traversal import child_scripts, scripts_of, statements_in

Values = frozenset[int] | None
Known = Mapping[int, frozenset[int]]  # By the id of a local.

_MAX_VALUES = 400
_MAX_STEPS = 30_000  # After so many evaluations, nothing more is known.
_TRUE, _FALSE = frozenset({1}), frozenset({0})
_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "min": min, "max": max, "is": operator.eq,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "mod": lambda a, b: a % b if b else 0,
}  # fmt: skip


class PossibleValues:
    """`before` holds what is known at each statement that can run, by the statement's `id`."""

    def __init__(self, rules: ir.Rules, flow: ControlFlow, adjustable: Collection[str]) -> None:
        self.rules, self.flow, self.adjustable = rules, flow, adjustable
        self.faces = {each.name: each.faces for each in rules.cards}
        self.before: dict[int, Known] = {}
        self._steps = 0
        self._changed: set[int] = set()
        self._counters: dict[str, Values] = {
            each.name: None if each.name in adjustable else frozenset({each.initial}) for each in rules.counters
        }
        bound: set[int] = set()
        for statement in (each for script in scripts_of(rules) for each in statements_in(script)):
            ids = local_ids(bindings_of(statement))
            self._changed |= ids & bound
            bound |= ids
            if isinstance(statement, ir.Change):
                self._record_change(statement)
        for script in (rules.setup, rules.turn, *(each.body for each in rules.procedures)):
            self._visit(script, {})
        for rule in rules.rules:
            self._visit(rule.body, self.assuming(rule.guard, True, self.on_match(rule)))

    def on_match(self, rule: ir.Rule) -> Known:
        """What is known of the thing that was landed on."""
        known: Known = {}
        for let in rule.found:
            known = self._bind(known, let.local, self.of(let.value, known))
        return known

    def truth(self, test: ir.Value | None, known: Known) -> bool | None:
        """How a test must come out, or None if it can go either way."""
        values = self.of(test, known) if test else _TRUE
        return True if values == _TRUE else False if values == _FALSE else None

    def assuming(self, test: ir.Value | None, outcome: bool, known: Known) -> Known:
        """What is known once a test has come out one way."""
        for local in local_ids(test.walk()) & known.keys() if test else ():
            kept = (
                each
                for each in known[local]
                if self.truth(test, {**known, local: frozenset({each})}) in (outcome, None)
            )
            known = {**known, local: frozenset(kept)}
        return known

    def of(self, value: ir.Value, known: Known) -> Values:
        """The values that an expression can have."""
        self._steps += 1
        if self._steps > _MAX_STEPS:
            return None
        match value:
            case ir.Constant(name=""):
                return frozenset({value.value})
            case ir.Local():
                return known.get(value.id, self._every(value.type))
            case ir.You():
                return frozenset(range(self.rules.players))
            case ir.Count():
                return self._counters[value.counter]
            case ir.Operation():
                return self._of_operation(value, known)
            case ir.Attribute():
                return self._of_attribute(value, known)
            case ir.Marked() if value.thing.type.sort == "card":
                faces, words = self._faces_of(value.thing, known), self.of(value.word, known)
                if faces and words and len(faces) * len(words) <= 10 * _MAX_VALUES:
                    return frozenset(word in face.marks or word == face.word for face in faces for word in words)
            case ir.Among(things=ir.Listed()) if value.thing.type.sort in ("word", "number"):
                values, listed = self.of(value.thing, known), self.of_things(value.things, known)
                if values and listed and not values & listed:
                    return _FALSE
            case ir.Summary(how="one"):
                return self.of_things(value.things, known)
            case ir.Defined():
                meaning = self.rules.definitions[value.definition]
                if meaning.parameter and value.argument:
                    known = self._bind(known, meaning.parameter, self.of(value.argument, known))
                return self.of(meaning.value, known) if meaning.value else None
        return None

    def of_things(self, things: ir.Things, known: Known) -> Values:
        """The values that a description can match."""
        match things:
            case ir.Listed() if len(things.values) <= _MAX_VALUES:
                each = [self.of(value, known) for value in things.values]
                return None if None in each else frozenset(value for values in each for value in values or ())
            case ir.Numbers():
                low, high = self.of(things.low, known), self.of(things.high, known)
                if low and high and max(high) - min(low) < _MAX_VALUES:
                    return frozenset(range(min(low), max(high) + 1))
            case ir.Where():
                inner = self._bind(known, things.each, self.of_things(things.things, known))
                return self.assuming(things.condition, True, inner).get(things.each.id)
            case ir.Best():
                return self.of_things(things.things, known)
        return self._every(things.type)

    def _every(self, type: ir.Type) -> Values:
        if type.sort == "card" and len(self.faces[type.of]) <= _MAX_VALUES:
            return frozenset(range(len(self.faces[type.of])))
        return None

    def _faces_of(self, card: ir.Value, known: Known) -> list[ir.Face]:
        """The faces that a card can have, or none if that is not known."""
        return [self.faces[card.type.of][index] for index in self.of(card, known) or ()]

    def _of_operation(self, value: ir.Operation, known: Known) -> Values:
        if value.operator in ("not", "and", "or"):
            sides = [self.truth(side, known) for side in value.operands]
            if value.operator == "not":
                return None if sides[0] is None else frozenset({not sides[0]})
            decisive = value.operator == "or"
            return frozenset({decisive}) if decisive in sides else None if None in sides else frozenset({not decisive})
        if value.operator not in _OPERATORS or value.operands[0].type.sort not in ("number", "truth", "word", "player"):
            return None
        left, right = (self.of(side, known) for side in value.operands)
        if not left or not right or len(left) * len(right) > _MAX_VALUES:
            return None
        return frozenset(_OPERATORS[value.operator](one, other) for one in left for other in right)

    def _of_attribute(self, value: ir.Attribute, known: Known) -> Values:
        rules, holder = self.rules, value.of.type
        if holder.sort == "card" and (faces := self._faces_of(value.of, known)):
            if value.name == "face":
                return frozenset(face.word for face in faces)
            if value.name == "number" and holder.of not in self.adjustable:
                return frozenset(face.number or 0 for face in faces)
            if value.name == "owner" and not any(pile.per_player and pile.cards == holder.of for pile in rules.piles):
                seats = [[seat for seat, word in enumerate(rules.colours) if word in face.marks] for face in faces]
                return frozenset(seat for each in seats for seat in each or [rules.players])
        if value.name == "number" and holder == ir.PLAYER:
            return frozenset(range(rules.players + 1))
        if value.name == "number" and holder == ir.SPACE and "board" not in self.adjustable:
            spaces = rules.board.spaces  # A piece that is on no space has the number 0.
            return frozenset({0, *(each.number or 0 for each in spaces)}) if len(spaces) < _MAX_VALUES else None
        return None

    def _record_change(self, change: ir.Change) -> None:
        if isinstance(change.target, ir.Local):
            self._changed.add(change.target.id)
        elif (values := self._counters[change.target.counter]) is not None:
            new = change.value if change.how == "set" else None
            is_fixed = isinstance(new, ir.Constant) and not new.name
            self._counters[change.target.counter] = values | (self.of(new, {}) or values) if new and is_fixed else None

    def _bind(self, known: Known, local: ir.Local, values: Values) -> Known:
        if values is None or local.id in self._changed or local.type.sort in ("space", "piece", "pile", "wheel"):
            return known
        return {**known, local.id: values}

    def _visit(self, script: ir.Script, known: Known) -> Known | None:
        """Records what is known at each line, and returns what is known at the end, if play can get there."""
        for statement in script:
            if not all(known.values()):
                return None
            self.before[id(statement)] = known
            after = self._after(statement, known)
            if after is None or "next" not in self.flow.exits_of(statement):
                return None
            known = after
        return known

    def _after(self, statement: ir.Statement, known: Known) -> Known | None:
        match statement:
            case ir.Let():
                return self._bind(known, statement.local, self.of(statement.value, known))
            case ir.Roll() | ir.Dial():
                outcomes = self._outcomes(statement)
                for column, local in enumerate(statement.locals if 0 < len(outcomes) <= _MAX_VALUES else ()):
                    known = self._bind(known, local, frozenset(each.values[column] for each in outcomes))
            case ir.If():
                truth, ends = self.truth(statement.condition, known), []
                for outcome, branch in ((True, statement.then), (False, statement.otherwise)):
                    if truth in (outcome, None):
                        ends.append(self._visit(branch, self.assuming(statement.condition, outcome, known)))
                joined = [end for end in ends if end is not None]
                return {each: frozenset().union(*(end[each] for end in joined)) for each in known} if joined else None
            case ir.Choose():
                for offer in (each for each in statement.offers if self.truth(each.condition, known) is not False):
                    inner = self.assuming(offer.condition, True, known)
                    for operand in offer.operands:
                        inner = self._bind(inner, operand.local, self.of_things(operand.things, inner))
                    self._visit(offer.body, inner)
                self._visit(statement.otherwise or (), known)
            case ir.ForEach():
                self._visit(statement.body, self._bind(known, statement.each, self.of_things(statement.things, known)))
            case _:
                for child in child_scripts(statement):
                    self._visit(child, known)
        return known

    def _outcomes(self, statement: ir.Roll | ir.Dial) -> tuple[ir.Outcome, ...]:
        """What a die, spinner or wheel can show, or nothing if that is not known."""
        if isinstance(statement, ir.Roll):
            spinner = next(each for each in self.rules.spinners if each.name == statement.spinner)
            return () if spinner.name in self.adjustable else spinner.outcomes
        if not isinstance(statement.wheel, ir.Constant):
            return ()
        wheel = self.rules.wheels[statement.wheel.value]
        return () if wheel.name in self.adjustable else wheel.pictures
