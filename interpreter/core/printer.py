"""Prints a core program for people to read, as `rulesrun show --stage core` does.

Out come the fields, the action numbers, the basic blocks under the lines of the rules that they come from, and the
constant tables. Fields, variables and tables are named in order of appearance, so one game always prints the same.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import PurePath
from typing import assert_never

from rulesrun.dsl.diagnostics import Span
from rulesrun.dsl.ir.line_breaking import INDENT, Bracketed, Doc, affixed, call, lines_of, phrase, quoted
from rulesrun.dsl.ir.line_breaking import unparenthesised as bare

from .expressions import (
    INT32_MAX,
    INT32_MIN,
    Checked,
    Cond,
    Const,
    Distance,
    Expr,
    Field,
    Fold,
    Let,
    Links,
    Load,
    Lookup,
    Op,
    Trial,
    Untried,
    Var,
    Walk,
    members,
)
from .program import (
    ActionGroup,
    ActionRange,
    Block,
    Branch,
    CountStep,
    Emit,
    EventDetail,
    Exit,
    GameOver,
    Jump,
    NewTurn,
    Program,
    Stall,
    Statement,
    Stop,
    Store,
)

_INFIX = {
    "add": "+", "sub": "-", "mul": "*", "div": "/", "mod": "mod", "lt": "<", "eq": "==", "shl": "<<", "shr": ">>",
    "and": "&", "or": "|", "minus": "&~",
}  # fmt: skip
_LEGEND = """\
# Play starts at block 0. Seats, spaces, pieces and cards are numbered from 0.
# {1, 3..5} is a bit set. `check` is a fault unless its value is in range. `emit` logs an event, the acting seat first.
"""


def format_program(program: Program, sources: Mapping[str, str] | None = None) -> str:
    """A whole program as text. `sources` holds the text of each rule file, to quote the lines that code comes from."""
    return _LEGEND + "".join(f"{line}\n" for line in _Printer(program, sources or {}).lines())


def _range(low: int, high: int) -> str:
    return "int32" if (low, high) == (INT32_MIN, INT32_MAX) else f"{low}..{high}"


def _constant(value: int, width: int) -> Doc:
    if not width:
        return str(value)
    items: list[str] = []
    for _, pairs in groupby(enumerate(members(value)), lambda pair: pair[1] - pair[0]):
        run = [member for _, member in pairs]
        items += [f"{run[0]}..{run[-1]}"] if len(run) > 2 else map(str, run)
    return Bracketed("{", items, "}")


def _array(values: Iterable[int], width: int) -> Doc:
    """Values in brackets, with a run of equal ones as `value x count`."""
    items: list[Doc] = []
    for value, run in groupby(values):
        doc, count = _constant(value, width), len(list(run))
        doc = str(doc) if len(doc) < 40 else doc
        items += [affixed("", doc, f" x {count}")] if count > 2 else [doc] * count
    return Bracketed("[", items, "]")


def _field_names(fields: tuple[Field, ...]) -> dict[Field, str]:
    """Fields that share a name are told apart as `name.1`, `name.2` and so on."""
    plain = {field: "_".join(field.name.split()) for field in fields}
    totals, so_far, names = Counter(plain.values()), Counter[str](), {}
    for field, name in plain.items():
        so_far[name] += 1
        names[field] = name if totals[name] == 1 else f"{name}.{so_far[name]}"
    return names


class _Printer:
    def __init__(self, program: Program, sources: Mapping[str, str]) -> None:
        self.program = program
        self.source_lines = {file: text.split("\n") for file, text in sources.items()}
        self.names = _field_names((*program.fields, *program.scratch))
        self.used: set[Field] = set()
        self.variables: dict[int, str] = {}
        self.tables: dict[tuple[tuple[int, ...], int], str] = {}
        self.links: dict[Links, str] = {}

    def lines(self) -> Iterator[str]:
        program = self.program
        # The blocks are laid out first, since that finds the scratch fields and tables that are in use.
        blocks = [line for number, block in enumerate(program.blocks) for line in self._block(number, block)]
        yield f"players {program.players}, at most {program.turn_limit} turns"
        lasting = [field for field in program.fields if field not in program.locals]
        yield from self._section("state vector", (self._declaration(field, initial=True) for field in lasting))
        locals = (self._declaration(field) for field in program.fields if field in program.locals)
        yield from self._section("locals (in the state vector, and 0 at a stop that does not keep them)", locals)
        scratch = [str(self._declaration(field)) for field in program.scratch if field in self.used]
        yield from self._section("scratch (never kept across a stop)", [Bracketed("", scratch, "")] if scratch else [])
        yield from self._section("decision actions", map(self._action_range, program.decisions))
        yield from self._section("chance actions", map(self._action_range, program.outcomes))
        yield from blocks
        tables = (affixed(f"{name} = ", _array(*table)) for table, name in self.tables.items())
        yield from self._section("tables", tables)
        links = (
            Bracketed(f"{name} = [", (f"{start}->{end}" for start, end in each.pairs), "]")
            for each, name in self.links.items()
        )
        yield from self._section("links", links)

    def _section(self, title: str, docs: Iterable[Doc]) -> list[str]:
        lines = [line for doc in docs for line in lines_of(doc, INDENT)]
        return ["", f"{title}:", *lines] if lines else []

    def _declaration(self, field: Field, initial: bool = False) -> Doc:
        size = len(field.initial)
        holds = f"set of {field.width}" if field.width else _range(field.low, field.high)
        head = f"{self.names[field]}{f'[{size}]' if size > 1 else ''}: {holds}"
        if not initial:
            return head
        value = _array(field.initial, field.width) if size > 1 else _constant(field.initial[0], field.width)
        return affixed(f"{head} = ", value)

    def _action_range(self, actions: ActionRange) -> str:
        numbers = str(actions.first) if actions.count == 1 else f"{actions.first}..{actions.first + actions.count - 1}"
        operands = ", ".join(f"{type.of or type.sort} x {count}" for type, count, _ in actions.operands)
        words = [actions.kind, actions.name and quoted(actions.name), operands and f"({operands})"]
        return f"{numbers}: {' '.join(filter(None, words))}  # {_place(actions.at)}"

    def _block(self, number: int, block: Block) -> Iterator[str]:
        yield from ("", f"block {number}:")
        comment = ""
        for step in (*block.statements, block.exit):
            at, doc = self._statement(step) if isinstance(step, Statement) else self._exit(step)
            origin = self._source_line(at) if at else "built in" if isinstance(step, Store) else comment
            if origin != comment:
                comment = origin
                yield f"{INDENT}# {comment}"
            yield from lines_of(doc, INDENT)
        if isinstance(block.exit, Stop):
            yield from self._options(block.exit, INDENT * 2)

    def _source_line(self, at: Span) -> str:
        lines = self.source_lines.get(at.file, [])
        text = lines[at.line - 1].strip() if 0 < at.line <= len(lines) else ""
        return f"{_place(at)}  {text if len(text) <= 90 else text[:89] + '…'}".rstrip()

    def _statement(self, statement: Statement) -> tuple[Span | None, Doc]:
        match statement:
            case Store(field, index, value):
                return statement.at, self._assignment(self._cell(field, index), value)
            case Emit():
                event = self.program.events[statement.event]
                name = f"emit {event.kind}" + (f" {quoted(event.name)}" if event.name else "")
                details = [*map(self._detail, statement.details), *(quoted(text) for text in event.texts if text)]
                audience = [affixed("seen by ", self._expr(statement.seen_by))] if statement.seen_by else []
                return event.at, call(name, *details, *audience)
            case CountStep(stall):
                return stall.at, "count a step"
            case NewTurn(stall):
                return stall.at, "count a turn"
            case _:
                assert_never(statement)

    def _assignment(self, target: Doc, value: Expr) -> Doc:
        doc = bare(self._expr(value))
        if len(target) < 60:
            return affixed(f"{target} = ", doc)
        return Bracketed("", [target, affixed("= ", doc)], "", "")

    def _detail(self, detail: EventDetail) -> Doc:
        clauses = [("", detail.value), ("seen by", detail.seen_by), ("else", detail.blind)]
        if detail.seen_by is None:
            return bare(self._expr(detail.value))
        return phrase(*((word, self._expr(expr)) for word, expr in clauses if expr))

    def _exit(self, exit: Exit) -> tuple[Span | None, Doc]:
        match exit:
            case Jump(to):
                return None, f"goto block {to}"
            case Branch(test, then, otherwise):
                return exit.at, affixed("if ", bare(self._expr(test)), f" goto block {then} else block {otherwise}")
            case Stop(source=None):
                return exit.at, affixed("stop for a decision by ", self._expr(exit.seat))
            case Stop():
                return exit.at, f"stop for chance from {quoted(self.program.sources[exit.source or 0])}"
            case GameOver():
                return None, "game over"
            case Stall():
                return exit.at, f"stall at the limit of {exit.limit}"
            case _:
                assert_never(exit)

    def _options(self, stop: Stop, indent: str) -> Iterator[str]:
        if stop.live:
            yield from lines_of(Bracketed("keep ", sorted(self.names[field] for field in stop.live), ""), indent)
        for group in stop.groups:
            yield f"{indent}{'options' if group.levels else 'option'} -> block {group.then}"
            for doc in self._group(group):
                yield from lines_of(doc, indent + INDENT)
        if all(group.then != stop.empty for group in stop.groups) or any(_may_be_empty(each) for each in stop.groups):
            yield f"{indent}no option -> block {stop.empty}"

    def _group(self, group: ActionGroup) -> Iterator[Doc]:
        if not _is_one(group.when):
            yield affixed("when ", bare(self._expr(group.when)))
        for var, among in group.levels:
            yield affixed(f"for {self._expr(var)} in ", bare(self._expr(among)))
        yield affixed("action ", bare(self._expr(group.action)))
        if not _is_one(group.weight):
            yield affixed("weight ", bare(self._expr(group.weight)))
        for field, value in group.binds:
            yield self._assignment(self._name(field), value)
        for strategy, scores in zip(self.program.strategies, group.scores, strict=False):
            for score in scores:
                yield affixed(f"score for {quoted(strategy)}: ", bare(self._expr(score)))

    def _name(self, field: Field) -> str:
        self.used.add(field)
        return self.names[field]

    def _cell(self, field: Field, index: Expr) -> Doc:
        name = self._name(field)
        return name if len(field.initial) == 1 else Bracketed(f"{name}[", [bare(self._expr(index))], "]")

    def _expr(self, expr: Expr) -> Doc:
        show = self._expr
        match expr:
            case Const(value):
                return _constant(value, expr.width)
            case Var(id):
                return self.variables.setdefault(id, f"v{len(self.variables)}")
            case Untried():
                return "untried"
            case Load(field, index):
                return self._cell(field, index)
            case Lookup(table, index):
                name = self.tables.setdefault((table, expr.width), f"table{len(self.tables)}")
                return Bracketed(f"{name}[", [bare(show(index))], "]")
            case Op("add", (left, Const(value))) if value < 0:
                return phrase(("", show(left)), ("-", str(-value)))
            case Op() | Cond() if infix := _infix(expr):
                first, *rest = map(show, _chained(*infix))
                return phrase(("", first), *((infix[0], doc) for doc in rest))
            case Op(name, operands):
                return call(name, *map(bare, map(show, operands)))
            case Cond(test, then, otherwise):
                return phrase(("if", bare(show(test))), ("then", show(then)), ("else", show(otherwise)))
            case Let():
                body: Expr = expr
                bindings = []
                while isinstance(body, Let):
                    bindings.append((f"let {show(body.var)} =", show(body.value)))
                    body = body.body
                return phrase(*bindings, ("in", bare(show(body))))
            case Fold(among, start, member, total, step):
                head = (f"fold {show(total)} =", show(start)), (f"for {show(member)} in", show(among))
                return phrase(*head, ("next", bare(show(step))))
            case Checked(value):
                return call("check", bare(show(value)), _range(expr.low, expr.high))
            case Walk():
                most = affixed("most=", show(expr.most)) if expr.most else "most=any"
                return call("walk", *self._walk(expr), affixed("least=", show(expr.least)), most)
            case Distance():
                return call("distance", *self._walk(expr), affixed("to=", show(expr.goal)))
            case Trial():
                return Bracketed("trial {", list(self._trial(expr)), "}")
            case _:
                assert_never(expr)

    def _trial(self, trial: Trial) -> Iterator[Doc]:
        for field in trial.private:
            self.names.setdefault(field, f"{'_'.join(field.name.split())}@{len(self.names)}")
        for number, block in enumerate(trial.blocks):
            steps = [self._assignment(self._cell(field, index), value) for field, index, value in block.stores]
            if _is_one(block.test):
                steps.append(f"goto {block.then}")
            else:
                steps.append(affixed("if ", bare(self._expr(block.test)), f" goto {block.then} else {block.otherwise}"))
            yield Bracketed(f"{number}: [", steps, "]")
        yield affixed(f"{len(trial.blocks)}: give ", bare(self._expr(trial.result)))

    def _walk(self, walk: Walk | Distance) -> Iterator[Doc]:
        names = [self.links.setdefault(each, f"links{len(self.links)}") for each in walk.links]
        yield names[0] if len(names) == 1 else affixed(f"[{', '.join(names)}][", self._expr(walk.which), "]")
        yield from (affixed(f"gate{length}=", self._expr(gate)) for length, gate in walk.gates)
        yield affixed("from=", self._expr(walk.origin))
        if not (isinstance(walk.through, Const) and walk.through.value.bit_count() == walk.through.width):
            yield affixed("through=", self._expr(walk.through))


def _infix(expr: Expr) -> tuple[str, tuple[Expr, ...]] | None:
    """The symbol and operands of an expression that is written with an operator between them."""
    match expr:
        case Op(name, operands) if name in _INFIX:
            return _INFIX[name], operands
        case Cond(test, then, Const(0, width=0)) if 0 <= then.low <= then.high <= 1:
            return "and", (test, then)
        case Cond(test, then, otherwise) if _is_one(then) and 0 <= otherwise.low <= otherwise.high <= 1:
            return "or", (test, otherwise)
    return None


def _chained(symbol: str, operands: tuple[Expr, ...]) -> Iterator[Expr]:
    """The operands of a whole run of one associative operator, which then needs no parentheses inside."""
    for operand in operands:
        inner = _infix(operand) if symbol in ("&", "|", "and", "or") else None
        yield from _chained(*inner) if inner and inner[0] == symbol else [operand]


def _place(at: Span) -> str:
    return f"{PurePath(at.file).name}:{at.line}"


def _is_one(expr: Expr) -> bool:
    return isinstance(expr, Const) and not expr.width and expr.value == 1


def _may_be_empty(group: ActionGroup) -> bool:
    return not _is_one(group.when) or not all(isinstance(among, Const) and among.value for _, among in group.levels)
