"""Proves from the rules that a game's payoffs add up to 0. It may fail to see that they do, but is never wrong."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from itertools import groupby

from rulesrun.dsl import ir

Facts = tuple[tuple[ir.Value, bool], ...]  # Conditions with the truth that they had, since when nothing has changed.
_ANY_PLAYER = "any player"


def is_zero_sum(rules: ir.Rules) -> bool:
    """Whether two players score only at each other's cost, or else every ending has one winner or is a draw."""
    nodes = list(rules.walk())
    if rules.players != 2 or any(isinstance(node, ir.Order) and node.what == "out" for node in nodes):
        return False
    prover = _Prover(rules, nodes)
    scripts = [rules.setup, rules.turn, *(each.body for each in rules.rules), *(each.body for each in rules.procedures)]
    is_scored = any(isinstance(node, ir.Score) for script in scripts for each in script for node in each.walk())
    return all(map(prover.scores_cancel if is_scored else prover.has_single_winners, scripts))


class _Prover:
    """For two players, neither of whom can drop out."""

    def __init__(self, rules: ir.Rules, nodes: list[ir.Model]) -> None:
        self._rules = rules
        changed = {n.target.id for n in nodes if isinstance(n, ir.Change) and isinstance(n.target, ir.Local)}
        self._lets = {n.local.id: n.value for n in nodes if isinstance(n, ir.Let) and n.local.id not in changed}
        members = [n.each for n in nodes if isinstance(n, ir.ForEach)]
        members += [n.local for n in nodes if isinstance(n, ir.Operand)]
        self._members = {each.id for each in members} - changed

    def has_single_winners(self, script: ir.Script, facts: Facts = ()) -> bool:
        for statement in script:
            match statement:
                case ir.Finish(winners=winners):
                    return winners is None or self._is_single(self._expanded(winners), facts)
                case ir.If(condition=test, then=then, otherwise=otherwise):
                    if not self.has_single_winners(then, (*facts, (test, True))):
                        return False
                    if not self.has_single_winners(otherwise, (*facts, (test, False))):
                        return False
                    leaves = then and isinstance(then[-1], ir.Finish | ir.Leave) and not otherwise
                    facts = (*facts, (test, False)) if leaves else ()
                case ir.Say():
                    pass
                case _:
                    if not all(map(self.has_single_winners, _inner_scripts(statement))):
                        return False
                    facts = ()
        return True

    def scores_cancel(self, script: ir.Script) -> bool:
        for is_score, run in groupby(script, lambda each: isinstance(each, ir.Score)):
            statements = list(run)
            amounts = [each.amount for each in statements if isinstance(each, ir.Score)]
            if is_score and (len(amounts) % 2 or not all(map(_are_opposite, amounts[::2], amounts[1::2]))):
                return False
            others = (each for each in statements if not self._is_transfer(each))
            if not all(self.scores_cancel(inner) for each in others for inner in _inner_scripts(each)):
                return False
        return True

    def _is_transfer(self, statement: ir.Statement) -> bool:
        """For `every player scores (n if it is you otherwise -n)`."""
        match statement:
            case ir.ForEach(
                each=each,
                things=ir.Every(type=ir.PLAYER),
                body=(ir.Score(amount=ir.Operation(operator="if", operands=(test, gain, loss))),),
            ):
                return self._picks_one(test, each) and _are_opposite(gain, loss) and not _mentions(gain, each)
        return False

    def _is_single(self, winners: ir.Things, facts: Facts) -> bool:
        match winners:
            case ir.Listed(values=(player,)) if self._is_somebody(player):
                return True
            case ir.Where(things=ir.Every(), each=each, condition=test) if self._picks_one(test, each):
                return True
        counts = (0, 2) if not (isinstance(winners, ir.Best) and isinstance(winners.things, ir.Every)) else (2,)
        return all(
            any(self._value_if(winners, count, test) == (not truth) for test, truth in facts) for count in counts
        )

    def _picks_one(self, test: ir.Value, each: ir.Local) -> bool:
        """Whether a test holds for just one of the two players."""
        match test:
            case ir.Operation(operator="not", operands=(inner,)):
                return self._picks_one(inner, each)
            case ir.Operation(operator="is", operands=(ir.Local(id=each.id), other)):
                return self._is_somebody(other) and not _mentions(other, each)
        return False

    def _is_somebody(self, player: ir.Value) -> bool:
        match player:
            case ir.You() | ir.Summary(how="one"):
                return True
            case ir.Constant(value=seat):
                return seat < self._rules.players
            case ir.Local(id=id):
                return id in self._members or (id in self._lets and self._is_somebody(self._lets[id]))
            case ir.Operation(operator="if", operands=(_, then, otherwise)):
                return self._is_somebody(then) and self._is_somebody(otherwise)
            case ir.Attribute(name="owner", of=thing) if thing.type.sort == "piece":
                return any(kind.name == thing.type.of and kind.per_player for kind in self._rules.pieces)
        return False

    def _value_if(self, winners: ir.Things, count: int, value: ir.Value) -> int | None:
        """A value, supposing that `winners` matches neither player or both. None if that does not settle it."""
        match value:
            case ir.Constant(type=ir.NUMBER | ir.TRUTH):
                return value.value
            case ir.Summary(how="any" | "count" as how, things=things):
                found = self._count_if(winners, count, things)
                return found if found is None or how == "count" else int(found > 0)
            case ir.Among(thing=player, things=things) if self._are_same(things, winners):
                return int(count > 0) if not count or isinstance(player, ir.You) else None
            case ir.Operation(operator="is", operands=pair) if count and isinstance(winners, ir.Best):
                amount = _form(winners.amount, {winners.each.id: _ANY_PLAYER})
                if all(self._is_amount_of_somebody(each, amount) for each in pair):
                    return 1
        if not isinstance(value, ir.Operation):
            return None
        match value.operator, [self._value_if(winners, count, each) for each in value.operands]:
            case "not", [int(truth)]:
                return int(not truth)
            case "or", truths if 1 in truths:
                return 1
            case "and", truths if 0 in truths:
                return 0
            case operator, [int(a), int(b)]:
                return {"is": a == b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}.get(operator)
        return None

    def _count_if(self, winners: ir.Things, count: int, things: ir.Things) -> int | None:
        if self._are_same(things, winners):
            return count
        match things:
            case ir.Every(type=ir.PLAYER):
                return 2
            case ir.Where(things=ir.Every(type=ir.PLAYER), each=each, condition=test):
                is_negated = isinstance(test, ir.Operation) and test.operator == "not"
                match test.operands[0] if isinstance(test, ir.Operation) and is_negated else test:
                    case ir.Among(thing=ir.Local(id=each.id), things=inner) if self._are_same(inner, winners):
                        return 2 - count if is_negated else count
        return None

    def _is_amount_of_somebody(self, value: ir.Value, amount: Hashable) -> bool:
        players = (n for n in value.walk() if isinstance(n, ir.You | ir.Constant | ir.Summary) and n.type == ir.PLAYER)
        return any(_form(value, {}, _form(player, {})) == amount for player in players if self._is_somebody(player))

    def _are_same(self, things: ir.Things, winners: ir.Things) -> bool:
        return _form(self._expanded(things), {}) == _form(winners, {})

    def _expanded(self, things: ir.Things) -> ir.Things:
        while isinstance(things, ir.DefinedThings) and things.argument is None and not things.arguments:
            meaning = self._rules.definitions[things.definition].things
            assert meaning
            things = meaning
        return things


def _form(node: object, names: Mapping[int, Hashable], player: Hashable = None) -> Hashable:
    """A value that is equal for nodes that differ only in where they are written and in the names that they bind.

    `names` stand in for some locals, by id, and _ANY_PLAYER for every part whose form is `player`.
    """
    if isinstance(node, tuple):
        return tuple(_form(each, names, player) for each in node)
    if isinstance(node, ir.Local):
        return names.get(node.id, ("local", node.id))
    if not isinstance(node, ir.Model):
        return node
    if isinstance(node, ir.Where | ir.Best | ir.Total):
        names = {**names, node.each.id: ("bound", sum(each != _ANY_PLAYER for each in names.values()))}
    form = type(node), *(_form(part, names, player) for name, part in vars(node).items() if name != "at")
    return _ANY_PLAYER if form == player else form


def _are_opposite(first: ir.Value, second: ir.Value) -> bool:
    match first, second:
        case ir.Constant(value=one), ir.Constant(value=other):
            return one == -other
        case (ir.Operation(operator="-", operands=(ir.Constant(value=0), negated)), plain) | (
            plain,
            ir.Operation(operator="-", operands=(ir.Constant(value=0), negated)),
        ):
            return _form(negated, {}) == _form(plain, {})
    return False


def _mentions(value: ir.Value, local: ir.Local) -> bool:
    return any(isinstance(node, ir.Local) and node.id == local.id for node in value.walk())


def _inner_scripts(statement: ir.Statement) -> Iterator[ir.Script]:
    match statement:
        case ir.If():
            yield from (statement.then, statement.otherwise)
        case ir.Choose():
            yield from (*(offer.body for offer in statement.offers), statement.otherwise or ())
        case _:
            yield getattr(statement, "body", ())
