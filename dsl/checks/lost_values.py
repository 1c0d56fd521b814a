"""Finds values that are lost: bound to a name that hides another, or rolled or stored and then never read."""

from collections.abc import Iterator
from typing import NamedTuple

from .. import ir
from ..diagnostics import Fix
from ..resolve.names import fold_case
from .expressions import bindings_of, local_ids, parts_of
from .findings import Finding
from .source_text import SourceText, line_reference
from .traversal import child_scripts, scripts_of, statements_in


class _Hiding(NamedTuple):
    """A statement that gives an inner block its own `inner`. `end` is the position at which that block ends."""

    statement: ir.Statement
    inner: ir.Local
    outer: ir.Local
    end: int


class _Uses:
    """Where each local of a script is read. Positions count the statements in the order written."""

    def __init__(self, script: ir.Script) -> None:
        self.position = 0
        self.reads: dict[int, list[tuple[int, ir.Statement]]] = {}
        self.hidings: list[_Hiding] = []
        self.rolls: list[ir.Roll] = []
        self.stores: list[tuple[ir.Change, ir.Local, int]] = []  # With the position after which a read can see it.
        self._bound_at: dict[int, int] = {}
        self._visit(script, {}, [])

    def _visit(self, script: ir.Script, outer: dict[str, ir.Local], loops: list[int]) -> None:
        names = dict(outer)
        hidden: list[tuple[ir.Statement, ir.Local, ir.Local]] = []
        for statement in script:
            self.position += 1
            here = self.position
            parts = list(parts_of(statement))
            if isinstance(statement, ir.Change) and isinstance(target := statement.target, ir.Local):
                parts = list(statement.value.walk())
                again = (start for start in loops if start > self._bound_at.get(target.id, 0))
                self.stores.append((statement, target, next(again, here)))
            for local in local_ids(parts):
                self.reads.setdefault(local, []).append((here, statement))
            if isinstance(statement, ir.Roll) and not statement.dice:
                self.rolls.append(statement)
            bound = {fold_case(each.name): each for each in bindings_of(statement)}
            self._bound_at |= dict.fromkeys(local_ids(bound.values()), here)
            if not isinstance(statement, ir.ForEach):
                hidden += [
                    (statement, new, outer[x]) for x, new in bound.items() if x in outer and outer[x].id != new.id
                ]
            is_loop = isinstance(statement, ir.Repeat | ir.ForEach)
            for child in child_scripts(statement):
                self._visit(child, names | bound, [*loops, here] if is_loop else loops)
            if not child_scripts(statement):
                names |= bound
        self.hidings += [_Hiding(*each, self.position) for each in hidden]

    def read_after(self, local: ir.Local, position: int) -> ir.Statement | None:
        return next((statement for at, statement in self.reads.get(local.id, ()) if at > position), None)

    def is_acted_on(self, local: ir.Local) -> bool:
        """Whether a local is read for more than to be told, or to decide whether to try again."""
        return any(not _only_reports(statement) for _, statement in self.reads.get(local.id, ()))


def _only_reports(statement: ir.Statement) -> bool:
    if isinstance(statement, ir.If):
        inside = (*statement.then, *statement.otherwise)
        return all(_only_reports(each) or (isinstance(each, ir.Leave) and each.what == "loop") for each in inside)
    return isinstance(statement, ir.Say)


def find_lost_values(rules: ir.Rules, source: SourceText) -> Iterator[Finding]:
    advised = local_ids(part for strategy in rules.strategies for part in strategy.walk())
    # A rule for a throw shares its outcomes with the script that rolled.
    shared = [each for rule in rules.rules if rule.event == "roll" for each in rule.subjects]
    shared_names = {fold_case(each.name) for each in shared}
    rolls = (each for script in scripts_of(rules) for each in statements_in(script) if isinstance(each, ir.Roll))
    advised |= local_ids([*shared, *(x for roll in rolls for x in roll.locals if fold_case(x.name) in shared_names)])
    counters = {fold_case(each.name) for each in rules.counters if not each.per}
    for script in scripts_of(rules):
        uses, reported = _Uses(script), set()
        for statement, inner, outer, end in uses.hidings:
            reader = uses.read_after(outer, end)
            if reader and id(statement) not in reported and not any(map(uses.is_acted_on, bindings_of(statement))):
                reported.add(id(statement))
                yield _hidden_name(statement, inner, outer, reader, source)
        for roll in uses.rolls:
            if id(roll) not in reported and not local_ids(roll.locals) & (uses.reads.keys() | advised):
                names = " or ".join(f"`{each.name}`" for each in roll.locals)
                hint = f"no later line of this block reads {names}; for another go, write `you play next`"
                edit = source.edit(roll.at, r"(roll|spin)\s[^#]*[^#\s]", "you play next")
                in_rule = any(script is rule.body for rule in rules.rules)
                fixes = (Fix("write `you play next`", (edit,)),) if edit and in_rule else ()
                yield Finding(roll.at, f"what `{roll.spinner}` shows here is never used", hint, fixes=fixes)
        # A roll with `again` stores to several names, and any one of them may be all that is wanted.
        settled = {x.at for x, local, after in uses.stores if uses.read_after(local, after) or local.id in advised}
        for change, local, _ in uses.stores:
            if change.at not in settled and fold_case(local.name) not in counters:
                hint = f"it ends with its block; change it earlier, or keep it in a `counter {local.name}`"
                if any(roll.at == change.at for roll in uses.rolls):
                    hint = "the lines that read it have already run; for another go, write `you play next`"
                settled.add(change.at)
                yield Finding(change.at, f"`{local.name}` is never read after this change", hint)
        yield from _hidden_counters(rules, script, uses, source)


def _hidden_name(
    statement: ir.Statement, inner: ir.Local, outer: ir.Local, reader: ir.Statement, source: SourceText
) -> Finding:
    name = inner.name
    message = f"this makes a new `{name}`, which is lost at the end of its block"
    hint = (
        f"{line_reference(reader.at, statement.at)} still uses the one from {line_reference(outer.at, statement.at)}; "
    )
    if isinstance(statement, ir.Roll):
        edit = source.edit(statement.at, r"((?:roll|spin)\s+\w+)\s+(as\s[^#]*[^#\s])", r"\1 again \2")
    else:
        is_settable = isinstance(statement, ir.Let) and source.line(outer.at).lstrip().lower().startswith("let ")
        edit = source.edit(statement.at, r"let\s+(\w+)\s+be\b", r"set \1 to") if is_settable else None
    if edit:
        return Finding(
            statement.at, message, hint + f"write `{edit.text}`", fixes=(Fix(f"write `{edit.text}`", (edit,)),)
        )
    return Finding(
        statement.at, message, hint + f"make the first with `let {name} be …`, and `set` it here from a new name"
    )


def _hidden_counters(rules: ir.Rules, script: ir.Script, uses: _Uses, source: SourceText) -> Iterator[Finding]:
    """`let pot be pot + 1`, where `pot` is a counter. A player's counter is hidden by nothing, so may share a name."""
    counters = {fold_case(each.name): each for each in rules.counters if each.per in (None, ir.PLAYER)}
    for let in (each for each in statements_in(script) if isinstance(each, ir.Let)):
        counter = counters.get(fold_case(let.local.name))
        if counter is None or counter.type != let.local.type or (counter.per and let.local.id in uses.reads):
            continue
        if edit := source.edit(let.at, r"let\s+(\w+)\s+be\b", r"set your \1 to" if counter.per else r"set \1 to"):
            message = f"this makes a new `{let.local.name}`, and leaves the counter as it was"
            fixes = (Fix(f"write `{edit.text}`", (edit,)),)
            yield Finding(let.at, message, f"write `{edit.text}`, or choose another name", fixes=fixes)
