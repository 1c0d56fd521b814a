"""Reachability of spaces, by a flow-insensitive fixed-point iteration over all statements.

Takes the IR, and gives the spaces that each kind of piece or card can be put on or land on. The result is an
over-approximation, so a space that it leaves out is certainly unreachable.
"""

from collections.abc import Iterator
from typing import assert_never

from .. import ir
from ..wording import backquote_all, format_list
from .expressions import parts_of
from .findings import Finding
from .space_analysis import NO_SPACES, SpaceAnalysis, Spaces
from .traversal import scripts_of, statements_in

# Without a fixed point after this many iterations, every space counts as reachable.
_MAX_ITERATIONS = 12


class Reachability:
    """The fixed point. `landings` and `possible_spaces` go by kind of thing; `used` is every space in use."""

    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self.analysis = analysis = SpaceAnalysis(rules)
        self.landings: dict[ir.Type, Spaces] = {}
        self.used = NO_SPACES
        self.possible_spaces: dict[ir.Type, Spaces] = {}
        analysis.possible_spaces = self.possible_spaces
        setup = set(map(id, statements_in(rules.setup)))
        statements = [each for script in scripts_of(rules) for each in statements_in(script)]
        self._record_lowest_rolls(statements)
        for _ in range(_MAX_ITERATIONS):
            before = dict(self.possible_spaces), dict(analysis.local_spaces)
            analysis.clear_cache()
            for rule in rules.rules:
                if rule.piece and rule.space:
                    analysis.local_spaces[rule.space.id] = self.possible_spaces.get(rule.piece.type, NO_SPACES)
            for statement in statements:
                self._propagate(statement, lands=id(statement) not in setup)
            if before == (self.possible_spaces, analysis.local_spaces):
                if self.unreached():
                    self._record_searches(statements)
                return
        analysis.possible_spaces, analysis.local_spaces, self.used = None, {}, analysis.all
        analysis.clear_cache()
        self.landings = dict.fromkeys(self.landings, analysis.all)

    def _record_lowest_rolls(self, statements: list[ir.Statement]) -> None:
        spinners = {each.name: each for each in self.rules.spinners}
        for roll in (each for each in statements if isinstance(each, ir.Roll)):
            for column, local in enumerate(roll.locals):
                if (lowest := min(outcome.values[column] for outcome in spinners[roll.spinner].outcomes)) >= 0:
                    self.analysis.lowest[local.id] = lowest
        for change in (each for each in statements if isinstance(each, ir.Change)):
            if isinstance(change.target, ir.Local):
                self.analysis.lowest.pop(change.target.id, None)

    def _record_searches(self, statements: list[ir.Statement]) -> None:
        """A space that a test searches through is in use, though nothing is put there: a city that rails join."""
        analysis = self.analysis
        parts = [part for each in statements for part in parts_of(each)]
        parts += [part for rule in self.rules.rules if rule.guard for part in rule.guard.walk()]
        parts += [part for each in self.rules.definitions for part in each.walk()]
        for part in parts:
            if isinstance(part, ir.Reach | ir.Between | ir.Distance) and part.origin.type == ir.SPACE:
                origin = analysis.of_things(part.origin).may
                if origin != analysis.all:
                    analysis.walk(origin, part.heading, both_ways=False)
        for loop in statements:
            if isinstance(loop, ir.ForEach) and loop.each.type == ir.SPACE:
                spaces = analysis.of_things(loop.things).may
                self.used |= spaces if spaces != analysis.all else NO_SPACES

    def _propagate(self, statement: ir.Statement, lands: bool) -> None:
        analysis = self.analysis
        match statement:
            case ir.Let(local=local, value=value) | ir.Change(target=ir.Local() as local, value=value):
                if local.type.sort == "space":
                    self._bind_local(local, analysis.of_value(value))
            case ir.Change(target=ir.Count(holder=holder)) if holder and holder.type.sort == "space":
                self.used |= analysis.of_value(holder)
            case ir.ForEach() if statement.each.type.sort == "space":
                self._bind_local(statement.each, analysis.of_things(statement.things).may)
            case ir.Choose():
                for operand in (each for offer in statement.offers for each in offer.operands):
                    if operand.local.type.sort == "space":
                        self.used |= self._bind_local(operand.local, analysis.of_things(operand.things).may)
                    elif operand.things.type.sort == "space":
                        self.used |= analysis.of_things(operand.things).may
            case ir.Move() if statement.to.type.sort != "pile":
                kind, spaces = statement.thing.type, analysis.of_value(statement.to)
                self._record_placement(kind, spaces)
                if lands and statement.landing:
                    self.landings[kind] = self.landings.get(kind, NO_SPACES) | spaces
            case ir.Deal() if statement.places.type.sort != "pile":
                self._record_placement(statement.cards.type, analysis.of_things(statement.places).may)
            case (
                ir.Change() | ir.If() | ir.Repeat() | ir.ForEach() | ir.Leave() | ir.Roll() | ir.Dial() | ir.Move()
                | ir.Take() | ir.Give() | ir.Become() | ir.Swap() | ir.Shuffle() | ir.Deal() | ir.Show() | ir.Flip()
                | ir.Do() | ir.Acting() | ir.Order() | ir.Score() | ir.Finish() | ir.Say()
            ):  # fmt: skip
                pass  # None of these brings a thing or a name to a new space.
            case _:
                assert_never(statement)

    def _bind_local(self, local: ir.Local, spaces: Spaces) -> Spaces:
        self.analysis.local_spaces[local.id] = self.analysis.local_spaces.get(local.id, NO_SPACES) | spaces
        return spaces

    def _record_placement(self, kind: ir.Type, spaces: Spaces) -> None:
        self.possible_spaces[kind] = self.possible_spaces.get(kind, NO_SPACES) | spaces
        self.used |= spaces

    def unreached(self) -> set[int]:
        """The spaces that nothing is put on or passes over. On a grid, those beside a used one are its background."""
        reached = self.used | self.analysis.passed_over
        left = set(self.analysis.all - reached)
        spaces = self.rules.board.spaces
        if self.rules.board.links and not reached:  # The game is played on the links alone.
            return set()
        for area in (each for each in self.rules.board.areas if each.columns):
            cells = [cell for cell in area.cells if cell is not None]
            seen = {(spaces[cell].row, spaces[cell].column) for cell in cells if cell in reached}
            near = {(row + down, column + right) for row, column in seen for down in (-1, 0, 1) for right in (-1, 0, 1)}
            left -= {cell for cell in cells if (spaces[cell].row, spaces[cell].column) in near}
        return left


def find_unreachable_spaces(rules: ir.Rules, unreached: set[str]) -> Iterator[Finding]:
    """One finding for each file that declares some of these spaces: one missing link can cut off many paths."""
    areas: dict[str, list[ir.Area]] = {}
    for area in rules.board.areas:
        if any(cell is not None and rules.board.spaces[cell].name in unreached for cell in area.cells):
            areas.setdefault(area.at.file, []).append(area)
    hint = "no route that a piece follows leads there, and no line puts anything there"
    for joined in areas.values():
        spaces = [rules.board.spaces[cell] for area in joined for cell in area.cells if cell is not None]
        unreachable = [space for space in spaces if space.name in unreached]
        if len(unreachable) == len(spaces):
            listed = format_list(backquote_all(area.name for area in joined), most=4)
            yield Finding(joined[0].at, f"no space of {listed} can be reached", hint)
        else:
            listed = format_list(backquote_all(space.name for space in unreachable), "and", most=4)
            yield Finding(unreachable[0].at, f"{listed} cannot be reached", hint)
