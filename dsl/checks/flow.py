"""Follows the ways through scripts, to find loops with no way out, lines that never run and games with no winner."""

from collections.abc import Collection, Iterator
from typing import Literal, assert_never

from .. import ir
from .findings import Finding, blocks_of, settled, statements_in

Exit = Literal["on", "loop", "script", "turn", "game"]


class Flow:
    """The ways in which each script of a game can be left: on to the next line, or out of something around it."""

    def __init__(self, rules: ir.Rules) -> None:
        self.rules = rules
        self.procedures = {each.name: each.body for each in rules.procedures}
        self.known: dict[int, frozenset[Exit]] = {}
        landings = [rule.body for rule in rules.rules if rule.event == "landing"]
        set_off = [each for body in self._with_procedures(landings) for each in statements_in(body)]
        self.landing: set[Exit] = {"on"}
        self.landing |= {"game" for each in set_off if isinstance(each, ir.Finish)}
        self.landing |= {"turn" for each in set_off if isinstance(each, ir.Leave) and each.what == "turn"}

    def exits(self, script: ir.Script) -> set[Exit]:
        """How a script can end."""
        ways: set[Exit] = {"on"}
        for statement in script:
            if "on" not in ways:
                break
            ways = (ways - {"on"}) | self.exits_of(statement)
        return ways

    def exits_of(self, statement: ir.Statement) -> frozenset[Exit]:
        """How one statement can end."""
        if id(statement) not in self.known:
            self.known[id(statement)] = frozenset(self._work_out(statement))
        return self.known[id(statement)]

    def _work_out(self, statement: ir.Statement) -> set[Exit]:
        inside = {way for block in _open_blocks(statement) for way in self.exits(block)}
        match statement:
            case ir.Leave():
                return {statement.what}
            case ir.Finish():
                return {"game"}
            case ir.Repeat(times=None):
                return {"on" if way == "loop" else way for way in inside if way != "on"}
            case ir.Repeat() | ir.ForEach():
                return (inside - {"loop"}) | {"on"}
            case ir.Choose():
                sure = any(not offer.operands and settled(offer.condition) for offer in statement.offers)
                return inside if sure or statement.otherwise is not None else inside | {"script"}
            case ir.If() | ir.Acting():
                return inside
            case ir.Do():
                return {"on" if way == "script" else way for way in self.exits(self.procedures[statement.procedure])}
            case ir.Move(landing=True) if statement.thing.type.sort == "piece":
                return self.landing
            case (
                ir.Let() | ir.Change() | ir.Roll() | ir.Dial() | ir.Move() | ir.Take() | ir.Give() | ir.Swap()
                | ir.Shuffle() | ir.Deal() | ir.Show() | ir.Flip() | ir.Order() | ir.Score() | ir.Say()
            ):  # fmt: skip
                return {"on"}
            case _:
                assert_never(statement)

    def running(self, script: ir.Script) -> Iterator[ir.Statement]:
        """The statements of a script that can be reached, however deep."""
        waiting = [script]
        while waiting:
            for statement in waiting.pop():
                yield statement
                waiting += _open_blocks(statement)
                if "on" not in self.exits_of(statement):
                    break

    def _with_procedures(self, scripts: list[ir.Script]) -> list[ir.Script]:
        scripts, called = list(scripts), set[str]()
        for script in scripts:
            names = {each.procedure for each in statements_in(script) if isinstance(each, ir.Do)} - called
            called |= names
            scripts += [self.procedures[name] for name in names]
        return scripts

    def in_play(self, dead_rules: Collection[str]) -> list[ir.Statement]:
        """Every statement that a game can come to."""
        rules = self.rules
        scripts = [rules.setup, rules.turn, *(rule.body for rule in rules.rules if rule.name not in dead_rules)]
        return [statement for script in self._with_procedures(scripts) for statement in self.running(script)]


def _open_blocks(statement: ir.Statement) -> list[ir.Script]:
    """The scripts directly inside a statement, without those that a constant condition rules out."""
    if isinstance(statement, ir.If):
        truth = settled(statement.condition)
        return [statement.then] * (truth is not False) + [statement.otherwise] * (truth is not True)
    if isinstance(statement, ir.Choose):
        bodies = [offer.body for offer in statement.offers if settled(offer.condition) is not False]
        return bodies if statement.otherwise is None else [*bodies, statement.otherwise]
    return blocks_of(statement)


def dead_ends(flow: Flow, scripts: list[ir.Script]) -> Iterator[Finding]:
    """Loops that nothing leaves, and lines after one that always leaves."""
    for script in scripts:
        for statement in flow.running(script):
            if isinstance(statement, ir.Repeat) and statement.times is None and flow.exits(statement.body) == {"on"}:
                hint = "give it a `stop repeating`, an `end the turn` or a `wins`, or write `repeat 3 times:`"
                yield Finding(statement.at, "this loop has no way out", hint)
        for block in [script, *(block for statement in flow.running(script) for block in blocks_of(statement))]:
            last = next((place for place, each in enumerate(block[:-1]) if "on" not in flow.exits_of(each)), None)
            if last is not None and flow.exits_of(block[last]):
                before, line = block[last].at, block[last + 1].at
                where = f"line {before.line}" + (f" of {before.file}" if before.file != line.file else "")
                hint = f"play never goes on after {where}"
                hint += "; a rule `when a turn ends` runs however a turn ended" * (before.file != line.file)
                yield Finding(line, "this line can never run", hint, idle=True)


def no_winner(rules: ir.Rules, in_play: list[ir.Statement]) -> Iterator[Finding]:
    """A game in which no line that can run ends it, or in which every end is the same for all."""
    ends = [each for each in in_play if isinstance(each, ir.Finish)]
    knocks_out = any(isinstance(each, ir.Order) and each.what == "out" for each in in_play)
    scores = any(isinstance(each, ir.Score) for each in in_play)
    hint = "no line that can run says `you win` or `P wins`"
    if not ends and not knocks_out:
        yield Finding(rules.at, "nobody can win this game: it never ends", hint)
    elif not scores and not any(_names_someone(each.winners, rules.players) for each in ends):
        yield Finding(rules.at, "nobody can win this game", f"{hint}, and nobody `scores`")


def _names_someone(winners: ir.Things | None, nobody: int) -> bool:
    if isinstance(winners, ir.Listed):
        return any(not isinstance(each, ir.Constant) or each.value != nobody for each in winners.values)
    return winners is not None
