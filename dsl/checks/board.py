"""Finds spaces that nothing can get to, and rules that nothing can set off."""

from collections.abc import Iterator
from typing import assert_never

from .. import ir
from ..wording import listed, quoted
from .findings import Finding, scripts_of, settled, statements_in
from .flow import Flow
from .places import NONE, Places, Spaces

# A game whose spaces are still opening up after this many rounds is given the benefit of the doubt.
_ROUNDS = 12


class Traffic:
    """Where things can ever be put. It errs towards more, so a space that it leaves out is surely out of reach."""

    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self.places = places = Places(rules)
        self.landings: dict[ir.Type, Spaces] = {}
        self.used = NONE
        self.standing: dict[ir.Type, Spaces] = {}
        places.standing = self.standing
        setup = set(map(id, statements_in(rules.setup)))
        statements = [each for script in scripts_of(rules) for each in statements_in(script)]
        self._note_dice(statements)
        for _ in range(_ROUNDS):
            before = dict(self.standing), dict(places.named)
            places.forget()
            for rule in rules.rules:
                if rule.piece and rule.space:
                    places.named[rule.space.id] = self.standing.get(rule.piece.type, NONE)
            for statement in statements:
                self._follow(statement, lands=id(statement) not in setup)
            if before == (self.standing, places.named):
                return
        places.standing, places.named, self.used = None, {}, places.all
        places.forget()
        self.landings = dict.fromkeys(self.landings, places.all)

    def _note_dice(self, statements: list[ir.Statement]) -> None:
        spinners = {each.name: each for each in self.rules.spinners}
        for roll in (each for each in statements if isinstance(each, ir.Roll)):
            for column, local in enumerate(roll.locals):
                if all(outcome.values[column] >= 0 for outcome in spinners[roll.spinner].outcomes):
                    self.places.never_negative.add(local.id)
        changed = (each.target for each in statements if isinstance(each, ir.Change))
        self.places.never_negative -= {target.id for target in changed if isinstance(target, ir.Local)}

    def _follow(self, statement: ir.Statement, lands: bool) -> None:
        places = self.places
        match statement:
            case ir.Let(local=local, value=value) | ir.Change(target=ir.Local() as local, value=value):
                if local.type.sort == "space":
                    self._name(local, places.of_value(value))
            case ir.Change(target=ir.Count(holder=holder)) if holder and holder.type.sort == "space":
                self.used |= places.of_value(holder)
            case ir.ForEach() if statement.each.type.sort == "space":
                self._name(statement.each, places.of_things(statement.things).may)
            case ir.Choose():
                for operand in (each for offer in statement.offers for each in offer.operands):
                    if operand.local.type.sort == "space":
                        self.used |= self._name(operand.local, places.of_things(operand.things).may)
            case ir.Move() if statement.to.type.sort != "pile":
                kind, spaces = statement.thing.type, places.of_value(statement.to)
                self._put(kind, spaces)
                if lands and statement.landing:
                    self.landings[kind] = self.landings.get(kind, NONE) | spaces
            case ir.Deal() if statement.places.type.sort != "pile":
                self._put(statement.cards.type, places.of_things(statement.places).may)
            case (
                ir.Change() | ir.If() | ir.Repeat() | ir.ForEach() | ir.Leave() | ir.Roll() | ir.Dial() | ir.Move()
                | ir.Take() | ir.Give() | ir.Swap() | ir.Shuffle() | ir.Deal() | ir.Show() | ir.Flip() | ir.Do()
                | ir.Acting() | ir.Order() | ir.Score() | ir.Finish() | ir.Say()
            ):  # fmt: skip
                pass  # None of these brings a thing or a name to a new space.
            case _:
                assert_never(statement)

    def _name(self, local: ir.Local, spaces: Spaces) -> Spaces:
        self.places.named[local.id] = self.places.named.get(local.id, NONE) | spaces
        return spaces

    def _put(self, kind: ir.Type, spaces: Spaces) -> None:
        self.standing[kind] = self.standing.get(kind, NONE) | spaces
        self.used |= spaces

    def unreached(self) -> set[int]:
        """The spaces that nothing is put on or passes over. On a grid, those beside a used one are its background."""
        reached = self.used | self.places.passed
        left = set(self.places.all - reached)
        spaces = self.rules.board.spaces
        for area in (each for each in self.rules.board.areas if each.columns):
            cells = [cell for cell in area.cells if cell is not None]
            seen = {(spaces[cell].row, spaces[cell].column) for cell in cells if cell in reached}
            near = {(row + down, column + right) for row, column in seen for down in (-1, 0, 1) for right in (-1, 0, 1)}
            left -= {cell for cell in cells if (spaces[cell].row, spaces[cell].column) in near}
        return left


def out_of_reach(rules: ir.Rules, unreached: set[str]) -> Iterator[Finding]:
    """One finding for each path or grid that has some of these spaces."""
    for area in rules.board.areas:
        spaces = [rules.board.spaces[cell] for cell in area.cells if cell is not None]
        lost = [space for space in spaces if space.name in unreached]
        hint = "no route that a piece follows leads there, and no line puts anything there"
        if lost and len(lost) == len(spaces):
            yield Finding(area.at, f"no space of `{area.name}` can be reached", hint)
        elif lost:
            names = listed(quoted(space.name for space in lost), "and", most=4)
            yield Finding(lost[0].at, f"{names} cannot be reached", hint)


def silent_rules(rules: ir.Rules, traffic: Traffic, flow: Flow) -> dict[str, Finding]:
    """The rules that can never fire, by name."""
    anywhere = Places(rules)
    found = {}
    stoppers: dict[tuple[str, ir.Type | None], list[tuple[ir.Rule, Spaces]]] = {}
    for rule in rules.rules:
        earlier = stoppers.setdefault((rule.event, rule.piece.type if rule.piece else None), [])
        if hint := _why_silent(rule, traffic, anywhere, earlier):
            found[rule.name] = Finding(rule.at, f"the rule `{rule.name}` can never fire", hint, idle=True)
        elif flow.exits(rule.body) <= {"turn", "game"} and settled(rule.guard):
            if rule.space:
                earlier.append((rule, anywhere.passing(rule.condition, rule.space).must))
            elif settled(rule.condition):
                earlier.append((rule, NONE))
    return found


def _why_silent(rule: ir.Rule, traffic: Traffic, anywhere: Places, earlier: list[tuple[ir.Rule, Spaces]]) -> str:
    if settled(rule.guard) is False or (not rule.space and settled(rule.condition) is False):
        return "its `if` is never true"
    spaces = NONE
    if rule.piece and rule.space:
        if rule.piece.type not in traffic.landings:
            return f"no {rule.piece.type.of} is ever moved, except in setup or `without landing`"
        spaces = anywhere.passing(rule.condition, rule.space).may & anywhere.passing(rule.guard, rule.space).may
        if not spaces:
            return "no space on the board fits what it says"
        spaces &= traffic.landings[rule.piece.type]
        if not spaces:
            return f"no {rule.piece.type.of} can get to a space that fits"
    other = next((other for other, always in earlier if spaces <= always), None)
    return f"`{other.name}` always comes first and ends the turn; write `before {other.name}`" if other else ""
