"""Finds rules, and lines of rules, that an earlier rule keeps from running by ending the turn.

An event is split into cases, one for each face of the card that may be landed on. In each case, a script takes a set
of spaces to the set for which play can go on.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from .. import ir
from ..diagnostics import Fix
from ..wording import backquote_all, format_list
from .expressions import normal_form, split
from .findings import Finding
from .possible_values import PossibleValues
from .source_text import SourceText
from .space_analysis import NO_SPACES, SpaceAnalysis, SpaceBounds, Spaces
from .traversal import child_scripts, statements_in

_MAX_CASES = 600  # Pairs of rules times faces. The rules after so many are not compared.


class _Case(NamedTuple):
    """The kind of card that a rule asks about, and the face of the one on the space; None if none is there."""

    kind: str
    face: int | None


class _CaseAnalysis(SpaceAnalysis):
    """The analysis of spaces, given the card that was landed on and some tests that are known to hold."""

    def __init__(self, values: PossibleValues) -> None:
        super().__init__(values.rules)
        self.values = values
        self.all = self.all or frozenset({0})  # A game with no board has events too.
        self.case = _Case("", None)
        self.cards: dict[int, frozenset[int]] = {}

    def assume(self, case: _Case, rule: ir.Rule) -> None:
        self.case, self.cards = case, {}
        for let in rule.found:
            if let.local.type == ir.Type(sort="card", of=case.kind) and case.face is not None:
                self.cards[let.local.id] = frozenset({case.face})
        self.clear_cache()

    def bounds(self, test: ir.Value | None, rule: ir.Rule) -> SpaceBounds:
        return self.satisfying(test, rule.space or ir.Local(at=rule.at, type=ir.SPACE, id=-1, name=""))

    def satisfying(self, test: ir.Value | None, space: ir.Local) -> SpaceBounds:
        truth = self.values.truth(test, self.cards) if self.cards else None
        if isinstance(test, ir.Summary) and test.how == "any":
            truth = self._card_fits(test.things, space)
        if truth is None:
            return super().satisfying(test, space)
        return SpaceBounds(self.all, self.all) if truth else SpaceBounds(NO_SPACES)

    def _card_fits(self, cards: ir.Things, space: ir.Local) -> bool | None:
        """Whether a description of a card on the space matches. None if it may, or if it describes something else."""
        if cards.type != ir.Type(sort="card", of=self.case.kind):
            return None
        truths, is_here = [], False
        while isinstance(cards, ir.Where):
            for test in split(cards.condition):
                match test:
                    case ir.Lies(thing=ir.Local(id=card), places=ir.Listed(values=(ir.Local(id=place),))) if (
                        card,
                        place,
                    ) == (cards.each.id, space.id):
                        is_here = True
                    case _ if self.case.face is not None:
                        truths.append(self.values.truth(test, {cards.each.id: frozenset({self.case.face})}))
            cards = cards.things
        if not is_here or not isinstance(cards, ir.Every):
            return None
        return False if self.case.face is None or False in truths else None if None in truths else True

    def going_on(self, script: ir.Script, spaces: Spaces, rule: ir.Rule, reached: set[int]) -> tuple[Spaces, Spaces]:
        """The spaces for which a script can run to its end, and those for which it can leave early in the turn."""
        left = NO_SPACES
        for statement in script:
            if not spaces:
                break
            reached.add(id(statement))
            if isinstance(statement, ir.If):
                test = self.bounds(statement.condition, rule)
                then = self.going_on(statement.then, spaces & test.may, rule, reached)
                otherwise = self.going_on(statement.otherwise, spaces - test.must, rule, reached)
                spaces, left = then[0] | otherwise[0], left | then[1] | otherwise[1]
                continue
            for child in child_scripts(statement):
                self.going_on(child, spaces, rule, reached)
            exits = self.values.flow.exits_of(statement)
            left |= spaces if exits & {"script", "loop"} else NO_SPACES
            spaces = spaces if "next" in exits else NO_SPACES
        return spaces, left


class Starvation:
    """Works out when the rules that share an event with a rule end the turn."""

    def __init__(self, values: PossibleValues, source: SourceText) -> None:
        self.values, self.source = values, source
        self._analysis = _CaseAnalysis(values)
        self._cases_left = _MAX_CASES
        rules = values.rules.rules
        self._enders = [(n, rule) for n, rule in enumerate(rules) if values.flow.exits(rule.body) & {"turn", "game"}]
        self._positions = {rule.name: number for number, rule in enumerate(rules)}

    def is_ended_later(self, rule: ir.Rule) -> bool:
        """Whether the rules after this one always end the turn when it has fired."""
        later = self._rivals(rule, earlier=False)
        return bool(later) and not any(going for _, _, going, _ in self._outcomes(rule, later))

    def find(self, rule: ir.Rule) -> tuple[Finding | None, bool]:
        """The warning that a rule is due, and whether it never fires at all."""
        earlier = self._rivals(rule, earlier=True)
        reached: set[int] = set()
        missed: dict[int | None, set[int]] = {}
        culprits: list[ir.Rule] = []
        fires, kind = False, ""
        for case, matched, going, enders in self._outcomes(rule, earlier) if earlier else ():
            fires, kind = fires or bool(going), case.kind
            culprits += enders
            self._analysis.assume(case, rule)
            self._analysis.going_on(rule.body, going, rule, reached)
            if enders:
                self._analysis.going_on(
                    rule.body, matched - going, rule, missed.setdefault(None if going else case.face, set())
                )
        if not culprits:
            return None, False
        first = min(culprits, key=lambda each: self._positions[each.name])
        ends = "game" if self.values.flow.exits(first.body) == {"game"} else "turn"
        advice, fixes = f"write `before {first.name}`", self._put_before(rule, first)
        lost = set[int]().union(*missed.values()) - reached
        line = next((each for each in statements_in(rule.body) if id(each) in lost), None)
        if self.source.is_later_file(first.at, rule.at):
            # A variant may well take a case away from its base's rule, but hardly the whole rule or the way to win.
            wins = (each for each in statements_in(rule.body) if id(each) in lost and isinstance(each, ir.Finish))
            if fires and not any(wins):
                return None, False
            message = f"this rule keeps `{rule.name}` from {'ending the game' if fires else 'ever firing'}"
            hint = f"it comes first and ends the {ends}; narrow it with an `if`, or `replace rule {rule.name}`"
            return Finding(first.at, message, hint, is_dead_code=True), not fires
        both_end_game = ends == "game" and self.values.flow.exits(rule.body) == {"game"}
        if both_end_game and _trigger(rule).keys() == _trigger(first).keys() and rule.at.file != first.at.file:
            advice, fixes = f"write `replace rule {first.name}`", self._replace(rule, first)
        if not fires:
            hint = f"`{first.name}` always comes first and ends the {ends}; {advice}"
            return Finding(rule.at, f"the rule `{rule.name}` can never fire", hint, True, fixes), True
        if line:
            hint = f"whenever it would, `{first.name}` has already ended the {ends}; {advice} after `rule {rule.name}`"
            return Finding(line.at, "this line can never run", hint, True, fixes), False
        acts = {id(each) for each in statements_in(rule.body) if not isinstance(each, ir.If | ir.Let)}
        faces = [
            self.values.faces[kind][face].word for face, lines in missed.items() if face is not None and lines & acts
        ]
        if faces and rule.found and ends == "turn" and self.source.is_later_file(rule.at, first.at):
            listed = format_list(backquote_all(self.values.rules.words[word] for word in faces))
            hint = f"there `{first.name}` comes first and ends the turn; {advice}, or say which {kind} you mean"
            return Finding(
                rule.at, f"the rule `{rule.name}` never fires on a {listed} {kind}", hint, True, fixes
            ), False
        return None, False

    def _rivals(self, rule: ir.Rule, earlier: bool) -> list[ir.Rule]:
        position, piece = self._positions[rule.name], rule.piece and rule.piece.type
        return [
            other
            for number, other in self._enders
            if (number < position if earlier else number > position)
            and (other.event, other.piece and other.piece.type) == (rule.event, piece)
            and _occasion(other) == _occasion(rule)
        ]

    def _outcomes(
        self, rule: ir.Rule, others: Sequence[ir.Rule]
    ) -> Iterator[tuple[_Case, Spaces, Spaces, list[ir.Rule]]]:
        """For each case: the spaces that match, those that `others` leave to it, and the rules that took some."""
        analysis = self._analysis
        types = (part.type for part in rule.walk() if isinstance(part, ir.Every | ir.Local))
        kind = next((each.of for each in types if each.sort == "card"), "") if rule.space else ""
        faces: list[int | None] = [*range(len(self.values.faces.get(kind, ()))), None]
        if len(faces) * len(others) > self._cases_left:
            kind, faces = "", [None]
        if len(others) > self._cases_left:
            others = []
        self._cases_left -= len(faces) * len(others)
        given = set(_trigger(rule))
        needed = [[test for key, test in _trigger(other).items() if key not in given] for other in others]
        for case in (_Case(kind, face) for face in faces):
            analysis.assume(case, rule)
            matched = analysis.bounds(rule.condition, rule).may & analysis.bounds(rule.guard, rule).may
            going, enders = matched, []
            for other, tests in zip(others, needed, strict=True):
                analysis.assume(case, other)
                fired = going.intersection(*(analysis.bounds(test, other).must for test in tests))
                if ended := fired.difference(*analysis.going_on(other.body, fired, other, set())):
                    going -= ended
                    enders.append(other)
            if matched:
                yield case, matched, going, enders

    def _replace(self, rule: ir.Rule, other: ir.Rule) -> tuple[Fix, ...]:
        edit = self.source.edit(rule.at, r"rule\s+\w+", f"replace rule {other.name}") if rule.at.column == 1 else None
        return (Fix(f"write `{edit.text}`", (edit,)),) if edit else ()

    def _put_before(self, rule: ir.Rule, other: ir.Rule) -> tuple[Fix, ...]:
        edit = self.source.edit(rule.at, r"(rule\s+\w+)(\s+before\s+\w+)?", rf"\1 before {other.name}")
        return (Fix(f"write `before {other.name}`", (edit,)),) if edit else ()


def _occasion(rule: ir.Rule) -> Hashable:
    """Equal for rules that are tested at just the same moments."""
    return rule.source, rule.going, tuple((each.type, rule.event == "roll" and each.name) for each in rule.subjects)


def _trigger(rule: ir.Rule) -> dict[Hashable, ir.Value]:
    """The tests that must hold for a rule to fire, by keys that are equal from rule to rule."""
    roles: dict[int, Hashable] = {each.id: each.type.sort for each in (rule.piece, rule.space) if each}
    roles |= {each.id: position for position, each in enumerate(rule.subjects)}
    return {normal_form(test, roles): test for test in split(rule.condition) + split(rule.guard)}
