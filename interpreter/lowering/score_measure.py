"""Finds what a game's score is: a number for each player that the file calls `score` or `points`, or that wins."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulesrun.dsl import ir

from ..english import pluralise

SCORE_NAMES = ("score", "points")


class ScoreMeasure(NamedTuple):
    """`amount` is the score of `player`, or with none of `you`. `name` is the file's word for it."""

    name: str
    amount: ir.Value
    player: ir.Local | None = None
    most: bool = True


class Threshold(NamedTuple):
    """A test that your `measure`, perhaps with something added to it, has `reached` a goal."""

    measure: ScoreMeasure
    reached: ir.Value
    goal: ir.Value | None  # None for a test with `>`.


def find_score_measure(rules: ir.Rules) -> ScoreMeasure | None:
    """What the file names as the score; else what the winner has most or least of; else what must reach a goal."""
    for name in SCORE_NAMES:
        for each in rules.definitions:
            is_players = each.parameter is not None and each.parameter.type == ir.PLAYER and not each.parameters
            if each.name.casefold() == name and is_players and each.value and each.value.type == ir.NUMBER:
                return ScoreMeasure(each.name, each.value, each.parameter)
        for counter in rules.counters:
            if counter.name.casefold() == name and counter.per == ir.PLAYER and counter.type == ir.NUMBER:
                you = ir.You(at=counter.at, type=ir.PLAYER)
                return ScoreMeasure(name, ir.Count(at=counter.at, type=ir.NUMBER, counter=counter.name, holder=you))
    endings = list(find_endings(rules))
    contests = (contest_of(rules, finish.winners) for finish, _ in endings)
    thresholds = (threshold_of(rules, finish, test) for finish, test in endings)
    return next(filter(None, contests), None) or next((each.measure for each in thresholds if each), None)


def find_endings(rules: ir.Rules) -> Iterator[tuple[ir.Finish, ir.Value | None]]:
    """Every statement that ends the game, with the test of the `if` or the rule that it stands directly under."""
    for top in (*rules.setup, *rules.turn, *rules.rules, *rules.procedures):
        tests: dict[int, ir.Value | None] = {}
        for node in top.walk():
            if isinstance(node, ir.If):
                tests |= {id(each): node.condition for each in node.then}
            elif isinstance(node, ir.Rule):
                tests |= {id(each): node.guard for each in node.body}
            elif isinstance(node, ir.Finish):
                yield node, tests.get(id(node))


def contest_of(rules: ir.Rules, winners: ir.Things | ir.Value | None) -> ScoreMeasure | None:
    """The measure by which some winners are those `with the most` or `with the least`."""
    match winners:
        case ir.Best(things=ir.Best() as first):  # The outer one only breaks ties.
            return contest_of(rules, first)
        case ir.Best() if winners.type == ir.PLAYER and _is_about(winners.amount, winners.each):
            return ScoreMeasure(_name_of(rules, winners.amount), winners.amount, winners.each, winners.most)
        case ir.Listed(values=(only,)):
            return contest_of(rules, only)
        case ir.Summary(how="one"):
            return contest_of(rules, winners.things)
        case ir.Defined(argument=None) | ir.DefinedThings(argument=None):
            meaning = rules.definitions[winners.definition]
            return contest_of(rules, meaning.things or meaning.value)
    return None


def threshold_of(rules: ir.Rules, finish: ir.Finish, test: ir.Value | None) -> Threshold | None:
    """For `you win` under a test such as `your score + pot >= goal`."""
    match finish.winners, test:
        case ir.Listed(values=(ir.You(),)), ir.Operation(operator=">=" | ">" as operator, operands=(reached, goal)):
            for term in _terms(reached):
                if isinstance(term, ir.Count | ir.Defined | ir.Summary | ir.Total) and _is_about(term, None):
                    measure = ScoreMeasure(_name_of(rules, term), term)
                    return Threshold(measure, reached, goal if operator == ">=" else None)
    return None


def _terms(value: ir.Value) -> list[ir.Value]:
    if isinstance(value, ir.Operation) and value.operator == "+":
        return [term for each in value.operands for term in _terms(each)]
    return [value]


def _is_about(amount: ir.Value, player: ir.Local | None) -> bool:
    """Whether a number depends on a player (None: you), and on no name that a script has bound."""
    nodes = list(amount.walk())
    bound = {node.each.id for node in nodes if isinstance(node, ir.Where | ir.Best | ir.Total)}
    free = {node.id for node in nodes if isinstance(node, ir.Local)} - bound
    return free == {player.id} if player else not free and any(isinstance(node, ir.You) for node in nodes)


def _name_of(rules: ir.Rules, amount: ir.Value) -> str:
    """What is counted. A total of counters goes by the counter, as a player would say `the most seeds`."""
    match amount:
        case ir.Count():
            return amount.counter
        case ir.Total(how="total"):
            return _name_of(rules, amount.amount)
        case ir.Defined():
            meaning = rules.definitions[amount.definition]
            inner = meaning.value
            is_sum = isinstance(inner, ir.Total) and inner.how == "total" and isinstance(inner.amount, ir.Count)
            return _name_of(rules, inner) if inner and is_sum else meaning.name
        case ir.Summary(how="count"):
            return pluralise(amount.things.type.of or amount.things.type.sort)
    return "score"
