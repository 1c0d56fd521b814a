"""Control-flow analysis of scripts: finds endless loops, unreachable lines and games that nobody can win.

Each statement gets the set of ways in which it can exit. The sets are over-approximations, so a line that is reported
as unreachable certainly is.
"""

import re
from collections.abc import Collection, Iterator
from typing import Literal, assert_never

from .. import ir
from ..diagnostics import Fix, Span
from .constant_folding import constant_truth
from .extensions import turn_end_rule
from .findings import Finding
from .source_text import SourceText, line_reference
from .traversal import child_scripts, statements_in

Exit = Literal["next", "loop", "script", "turn", "game"]


class ControlFlow:
    """How each script can exit: to the `next` line, or out of the enclosing loop, script, turn or game."""

    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self.procedures = {each.name: each.body for each in rules.procedures}
        self._exits_cache: dict[int, frozenset[Exit]] = {}
        self.landing_exits = self._exits_by_way_of("landing", "passing", "reaching")
        self._card_exits, self._roll_exits = self._exits_by_way_of("play", "arrival"), self._exits_by_way_of("roll")

    def _exits_by_way_of(self, *events: str) -> set[Exit]:
        """How a statement that sets off the rules for these events can end. They may set off others."""
        if not any(rule.event in events for rule in self.rules.rules):
            return {"next"}
        scripts = [rule.body for rule in self.rules.rules if rule.piece or rule.subjects or rule.event == "roll"]
        triggered = [each for body in self._with_called_procedures(scripts) for each in statements_in(body)]
        ways: set[Exit] = {"next"}
        ways |= {"game" for each in triggered if isinstance(each, ir.Finish)}
        ways |= {"turn" for each in triggered if isinstance(each, ir.Leave) and each.what == "turn"}
        return ways

    def exits(self, script: ir.Script) -> set[Exit]:
        """How a script can end."""
        ways: set[Exit] = {"next"}
        for statement in script:
            if "next" not in ways:
                break
            ways = (ways - {"next"}) | self.exits_of(statement)
        return ways

    def exits_of(self, statement: ir.Statement) -> frozenset[Exit]:
        """How one statement can end."""
        if id(statement) not in self._exits_cache:
            self._exits_cache[id(statement)] = frozenset(self._compute_exits(statement))
        return self._exits_cache[id(statement)]

    def _compute_exits(self, statement: ir.Statement) -> set[Exit]:
        inside = {way for child in _feasible_scripts(statement) for way in self.exits(child)}
        match statement:
            case ir.Leave():
                return {statement.what}
            case ir.Finish():
                return {"game"}
            case ir.Repeat(times=None):
                return {"next" if way == "loop" else way for way in inside if way != "next"}
            case ir.Repeat() | ir.ForEach():
                return (inside - {"loop"}) | {"next"}
            case ir.Choose():
                sure = any(not offer.operands and constant_truth(offer.condition) for offer in statement.offers)
                return inside if sure or statement.otherwise is not None else inside | {"script"}
            case ir.If() | ir.Acting():
                return inside
            case ir.Do():
                return {"next" if way == "script" else way for way in self.exits(self.procedures[statement.procedure])}
            case ir.Move(landing=True) if statement.thing.type.sort == "piece":
                return self.landing_exits
            case ir.Move(landing=True) | ir.Deal() | ir.Show(plays=True):
                return self._card_exits
            case ir.Roll():
                return self._roll_exits
            case (
                ir.Let() | ir.Change() | ir.Dial() | ir.Move() | ir.Take() | ir.Give() | ir.Become()
                | ir.Swap() | ir.Shuffle() | ir.Show() | ir.Flip() | ir.Order() | ir.Score() | ir.Say()
            ):  # fmt: skip
                return {"next"}
            case _:
                assert_never(statement)

    def reachable_in(self, script: ir.Script) -> Iterator[ir.Statement]:
        """The statements of a script that can be reached, however deep."""
        waiting = [script]
        while waiting:
            for statement in waiting.pop():
                yield statement
                waiting += _feasible_scripts(statement)
                if "next" not in self.exits_of(statement):
                    break

    def _with_called_procedures(self, scripts: list[ir.Script]) -> list[ir.Script]:
        scripts, called = list(scripts), set[str]()
        for script in scripts:
            names = {each.procedure for each in statements_in(script) if isinstance(each, ir.Do)} - called
            called |= names
            scripts += [self.procedures[name] for name in names]
        return scripts

    def reachable_in_game(self, dead_rules: Collection[str]) -> list[ir.Statement]:
        """Every statement that can run in a game."""
        rules = self.rules
        scripts = [rules.setup, rules.turn, *(rule.body for rule in rules.rules if rule.name not in dead_rules)]
        return [
            statement for script in self._with_called_procedures(scripts) for statement in self.reachable_in(script)
        ]


def _feasible_scripts(statement: ir.Statement) -> list[ir.Script]:
    """The scripts directly inside a statement, without those that a constant condition rules out."""
    if isinstance(statement, ir.If):
        truth = constant_truth(statement.condition)
        return [statement.then] * (truth is not False) + [statement.otherwise] * (truth is not True)
    if isinstance(statement, ir.Choose):
        bodies = [offer.body for offer in statement.offers if constant_truth(offer.condition) is not False]
        return bodies if statement.otherwise is None else [*bodies, statement.otherwise]
    return child_scripts(statement)


def find_dead_code(flow: ControlFlow, scripts: list[ir.Script], source: SourceText) -> Iterator[Finding]:
    """Loops with no exit, and lines after a statement that never falls through."""
    for script in scripts:
        for statement in flow.reachable_in(script):
            if isinstance(statement, ir.Repeat) and statement.times is None and flow.exits(statement.body) == {"next"}:
                hint = "give it a `stop repeating`, an `end the turn` or a `wins`, or write `repeat 3 times:`"
                yield Finding(statement.at, "this loop has no way out", hint)
        for child in [
            script,
            *(child for statement in flow.reachable_in(script) for child in child_scripts(statement)),
        ]:
            last = next((index for index, each in enumerate(child[:-1]) if "next" not in flow.exits_of(each)), None)
            if last is not None and flow.exits_of(child[last]):
                before, line = child[last].at, child[last + 1].at
                hint, fixes = f"play never goes on after {line_reference(before, line)}", tuple[Fix, ...]()
                rule = next((each for each in flow.rules.rules if each.body is script), None)
                if before.file != line.file and script is flow.rules.turn:
                    hint += "; a rule `when a turn ends` runs however a turn ended"
                    fixes = turn_end_rule(flow.rules, source)
                elif before.file != line.file:
                    hint += (
                        f"; write a rule of your own `before {rule.name}`" if rule else "; `replace` the whole script"
                    )
                yield Finding(line, "this line can never run", hint, is_dead_code=True, fixes=fixes)


def find_unwinnable(rules: ir.Rules, reachable_in_game: list[ir.Statement], source: SourceText) -> Iterator[Finding]:
    """A game in which no line that can run ends it, or in which every end is the same for all."""
    ends = [each for each in reachable_in_game if isinstance(each, ir.Finish)]
    knocks_out = any(isinstance(each, ir.Order) and each.what == "out" for each in reachable_in_game)
    scores = any(isinstance(each, ir.Score) for each in reachable_in_game)
    hint = "no line that can run says `you win` or `P wins`"
    at, hint = _lost_win(source) or (rules.at, hint)
    if not ends and not knocks_out:
        yield Finding(at, "nobody can win this game: it never ends", hint)
    elif not scores and not any(_has_winner(each.winners, rules.players) for each in ends):
        yield Finding(at, "nobody can win this game", hint + ", and nobody `scores`" * (at == rules.at))


def _lost_win(source: SourceText) -> tuple[Span, str] | None:
    """The line of a variant that replaces or removes the script in which its base is won, and a hint."""
    base = source.rulebook.base
    for script in base.declarations if base else ():
        win = next((each for each in script.walk() if each.kind == "wins"), None)
        if win and script.kind in ("turn", "rule", "procedure"):
            name = "turn" if script.kind == "turn" else re.escape(script.child("name").text)
            if at := next(source.own_lines(rf"(replace|remove)\s+(\w+\s+)?{name}\b"), None):
                said = source.text(win.at).partition(", because")[0]
                return at, f"this drops `{said}` ({line_reference(win.at, at)}); add a way to win"
    return None


def _has_winner(winners: ir.Things | None, nobody: int) -> bool:
    if isinstance(winners, ir.Listed):
        return any(not isinstance(each, ir.Constant) or each.value != nobody for each in winners.values)
    return winners is not None
