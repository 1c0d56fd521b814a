"""Finds players who go on with their turn after `you are out`, which only takes away their later turns."""

from collections.abc import Iterator

from .. import ir
from ..diagnostics import Fix
from .expressions import parts_of, stores_in
from .findings import Finding
from .possible_values import Known, PossibleValues
from .source_text import SourceText, line_reference
from .starved_rules import Starvation
from .traversal import child_scripts, scripts_of, statements_in

_MAX_STEPS = 20_000

# What runs after a statement: for each block around it, innermost first, its owner and the rest of the block.
_Continuation = list[tuple[ir.Statement | None, ir.Script]]


def find_acts_after_dropping_out(
    values: PossibleValues, starvation: Starvation, source: SourceText
) -> Iterator[Finding]:
    rules = values.rules
    scripts = scripts_of(rules)[1:]
    if not any(_puts_you_out(each) for script in scripts for each in statements_in(script)):
        return
    search = _Search(values, starvation)
    for script in scripts:
        for statement, after in _continuations(script, []):
            if (
                _puts_you_out(statement)
                and id(statement) in values.before
                and (act := search.act_after(statement, script, after))
            ):
                verb = "win" if isinstance(act, ir.Finish) else "choose" if isinstance(act, ir.Choose) else "move"
                hint = f"they can still {verb} on {line_reference(act.at, statement.at)}; add `end the turn` after this"
                fixes = (Fix("add `end the turn`", (source.line_after(statement.at, "end the turn"),)),)
                is_last = not after[0][1]
                yield Finding(
                    statement.at, "a player who is out goes on with this turn", hint, fixes=fixes if is_last else ()
                )


def _puts_you_out(statement: ir.Statement) -> bool:
    return isinstance(statement, ir.Order) and statement.what == "out" and isinstance(statement.player, ir.You)


def _continuations(
    script: ir.Script, outer: _Continuation, owner: ir.Statement | None = None
) -> Iterator[tuple[ir.Statement, _Continuation]]:
    for index, statement in enumerate(script):
        children = child_scripts(statement)
        if children or isinstance(statement, ir.Order | ir.Do | ir.Move):
            after = [(owner, script[index + 1 :]), *outer]
            yield statement, after
            for child in children:
                yield from _continuations(child, after, statement)


class _Search:
    """Follows play on from a `you are out`, into the lines that called its procedure or set off its rule."""

    def __init__(self, values: PossibleValues, starvation: Starvation) -> None:
        self.values, self.starvation, self.rules = values, starvation, values.rules
        self.sites = [(x, *site) for x in scripts_of(self.rules)[1:] for site in _continuations(x, [])]
        self.steps = 0
        self.seen: set[int] = set()
        self.tested: set[str] = set()  # The counters and piles that decided that the player is out.

    def act_after(self, out: ir.Statement, script: ir.Script, after: _Continuation) -> ir.Statement | None:
        self.seen = set()
        guards = [rule.guard for rule in self.rules.rules if rule.body is script and rule.guard]
        guards += [owner.condition for owner, _ in after if isinstance(owner, ir.If)]
        self.tested = stores_in(part for guard in guards for part in guard.walk())
        return self._follow(script, after, self.values.before[id(out)])

    def _follow(self, script: ir.Script, after: _Continuation, known: Known) -> ir.Statement | None:
        for owner, rest in after:
            act, goes_on = self._first_act(rest, known)
            if not act and goes_on and isinstance(owner, ir.Repeat):
                act, _ = self._first_act(owner.body, {})
            if act or isinstance(owner, ir.Acting):
                return act
            if not goes_on:
                if self.values.flow.exits(rest) != {"script"}:
                    return None
                break
        if id(script) in self.seen:
            return None
        self.seen.add(id(script))
        return self._follow_callers(script)

    def _follow_callers(self, script: ir.Script) -> ir.Statement | None:
        rule = next((each for each in self.rules.rules if each.body is script), None)
        if rule and (rule.event == "turn_end" or self.starvation.is_ended_later(rule)):
            return None
        if rule and rule.event == "turn_start":
            return self._first_act(self.rules.turn, {})[0]
        for caller, statement, after in self.sites:
            calls = isinstance(statement, ir.Do) and self.values.flow.procedures[statement.procedure] is script
            lands = (
                isinstance(statement, ir.Move)
                and statement.landing
                and rule
                and rule.piece
                and rule.piece.type == statement.thing.type
            )
            if (calls or (lands and caller is not script)) and (
                act := self._follow(caller, after, self.values.before.get(id(statement), {}))
            ):
                return act
        return None

    def _first_act(self, script: ir.Script, known: Known) -> tuple[ir.Statement | None, bool]:
        """The first line at which the player acts, and whether play can reach the end of the script."""
        for statement in script:
            self.steps += 1
            if self.steps > _MAX_STEPS:
                return None, False
            if _is_own_act(statement):
                return statement, True
            branches = [] if isinstance(statement, ir.Acting) else child_scripts(statement)
            if isinstance(statement, ir.Do):
                branches = [self.values.flow.procedures[statement.procedure]]
            if isinstance(statement, ir.If):
                parts = list(parts_of(statement))
                truth = self.values.truth(statement.condition, known)
                if stores_in(parts) & self.tested or any(isinstance(x, ir.Quality) and x.name == "out" for x in parts):
                    # The author has thought of this case, or the two tests may exclude each other.
                    if any("next" not in self.values.flow.exits(x) and not any(map(_is_own_act, x)) for x in branches):
                        return None, False
                    continue
                branches = branches if truth is None else [branches[not truth]]
            results = [self._first_act(branch, known) for branch in branches]
            if act := next((act for act, _ in results if act), None):
                return act, True
            stops = isinstance(statement, ir.If) and not any(goes_on for _, goes_on in results)
            if stops or "next" not in self.values.flow.exits_of(statement):
                return None, False
        return None, True


def _is_own_act(statement: ir.Statement) -> bool:
    """Whether a line lets you choose, win, or move a piece to where it can set off rules."""
    match statement:
        case ir.Choose(at_random=False) | ir.Finish(winners=ir.Listed(values=(ir.You(),))):
            return True
        case ir.Move(landing=True) if statement.thing.type.sort == "piece":
            return any(isinstance(each, ir.You) for each in statement.thing.walk()) and not isinstance(
                statement.to, ir.Constant
            )
    return False
