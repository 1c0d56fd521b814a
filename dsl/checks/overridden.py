"""Finds lines that a later line always undoes, and an `otherwise` that belongs to another test than it seems."""

from collections.abc import Hashable, Iterator
from itertools import pairwise

from .. import ir
from ..diagnostics import Fix
from .constant_folding import constant_truth
from .control_flow import ControlFlow
from .expressions import normal_form, parts_of, stores_in
from .findings import Finding
from .source_text import SourceText, line_reference
from .traversal import child_scripts, scripts_of, statements_in


def find_overridden(
    rules: ir.Rules, statements: list[ir.Statement], flow: ControlFlow, source: SourceText
) -> Iterator[Finding]:
    for block in (*scripts_of(rules), *(child for each in statements for child in child_scripts(each))):
        yield from _overwritten_counters(block)
        yield from _stray_otherwise(block, source)
        yield from _overridden_under_same_test(block, flow, source)
    yield from _overridden_next_players(rules, flow, source)


def _overwritten_counters(block: ir.Script) -> Iterator[Finding]:
    """A variant may overwrite what its base has set, so both lines must be in one file."""
    unread: dict[str, ir.Change] = {}
    for statement in block:
        if not isinstance(statement, ir.Change | ir.ForEach):
            unread = (
                {x: line for x, line in unread.items() if x not in stores_in(parts_of(statement))}
                if isinstance(statement, ir.Let | ir.Say | ir.Roll)
                else {}
            )
            continue
        for_all = (
            isinstance(statement, ir.ForEach) and isinstance(statement.things, ir.Every) and len(statement.body) == 1
        )
        change = statement.body[0] if isinstance(statement, ir.ForEach) and for_all else statement
        if (
            not isinstance(change, ir.Change)
            or not isinstance(change.target, ir.Count)
            or change.target.key
            or any(isinstance(x, ir.Count | ir.Defined | ir.DefinedThings) for x in change.value.walk())
        ):
            unread = {}
            continue
        name, earlier = change.target.counter, unread.pop(change.target.counter, None)
        if isinstance(statement, ir.ForEach):
            covers = isinstance(change.target.holder, ir.Local) and change.target.holder.id == statement.each.id
        else:
            covers = earlier is not None and normal_form(earlier.target) == normal_form(change.target)
        if earlier and covers and change.how == "set" and earlier.at.file == change.at.file:
            hint = f"{line_reference(change.at, earlier.at)} sets it again at once; swap the two, or delete one"
            yield Finding(earlier.at, f"this change to `{name}` is lost", hint)
        if change is statement:
            unread[name] = change


def _names_next_player(statement: ir.Statement) -> bool:
    return isinstance(statement, ir.Order) and statement.what == "next"


def _sure_next_player(script: ir.Script, flow: ControlFlow) -> ir.Statement | None:
    """A `plays next` that always runs when a script does, unless the game ends."""
    for statement in script:
        if _names_next_player(statement):
            return statement
        if not flow.exits_of(statement) <= {"next", "game"}:
            break
    return None


def _overridden_next_players(rules: ir.Rules, flow: ControlFlow, source: SourceText) -> Iterator[Finding]:
    def visit(script: ir.Script, after: ir.Statement | None, at_end: ir.Statement | None) -> Iterator[Finding]:
        for statement in reversed(script):
            if _names_next_player(statement):
                # A variant may overrule its base on purpose.
                if (later := after or at_end) and not source.is_later_file(later.at, statement.at):
                    line = line_reference(later.at, statement.at)
                    hint = f"only the latest counts, and {line} always runs after it; put that one under an `if`"
                    yield Finding(statement.at, "this `plays next` never decides who plays", hint)
                after = statement
                continue
            after = after if flow.exits_of(statement) <= {"next", "game"} else None
            for child in child_scripts(statement):
                yield from visit(child, after, at_end)

    endings = [rule for rule in rules.rules if rule.event == "turn_end"]
    can_cancel = any("turn" in flow.exits(rule.body) for rule in endings)
    sure = (
        _sure_next_player(rule.body, flow)
        for rule in endings
        if constant_truth(rule.guard) and constant_truth(rule.condition) and not can_cancel
    )
    at_end = next(filter(None, sure), None)
    yield from visit(rules.turn, None, at_end)
    for rule in rules.rules:
        in_turn = (
            _sure_next_player(rules.turn, flow)
            if rule.event == "turn_start" and "turn" not in flow.exits(rule.body)
            else None
        )
        yield from visit(rule.body, in_turn, None if rule.event.endswith("_end") else at_end)


def _overridden_under_same_test(block: ir.Script, flow: ControlFlow, source: SourceText) -> Iterator[Finding]:
    """Two `if` lines with one test both say who plays next, and nothing between them can change that test."""
    waiting: dict[Hashable, ir.Statement] = {}
    for statement in block:
        if isinstance(statement, ir.If):
            test, later = normal_form(statement.condition), _sure_next_player(statement.then, flow)
            earlier = waiting.pop(test, None) if later else None
            if earlier and later and not source.is_later_file(later.at, earlier.at):
                line = line_reference(later.at, earlier.at)
                way_out = "delete one" if later.at.file == earlier.at.file else "`replace` that script without it"
                hint = f"only the latest counts, and {line} runs after it under the same test; {way_out}"
                yield Finding(earlier.at, "this `plays next` never decides who plays", hint)
            if later:
                waiting[test] = later
        if not all(
            isinstance(each, ir.If | ir.Say) or _names_next_player(each) for each in statements_in((statement,))
        ):
            waiting = {}


def _stray_otherwise(block: ir.Script, source: SourceText) -> Iterator[Finding]:
    for statement in block:
        is_sure = isinstance(statement, ir.Choose) and any(x.label and x.condition is None for x in statement.offers)
        if isinstance(statement, ir.Choose) and is_sure and statement.otherwise:
            hint = "its `otherwise` belongs to a `choose one` that is never empty; indent it like the `if` you mean"
            yield Finding(statement.otherwise[0].at, "this line can never run", hint, is_dead_code=True)
    for first, second in pairwise(block):
        if not isinstance(first, ir.If) or not isinstance(second, ir.If) or first.otherwise:
            continue
        subject = _subject_of_case(first.condition)
        falls_through = not any(isinstance(each, ir.Leave | ir.Finish) for each in statements_in(first.then))
        if (
            subject
            and subject == _subject_of_case(second.condition)
            and falls_through
            and _effects(first.then) & _effects(second.otherwise)
        ):
            line = line_reference(first.at, second.at)
            edit = source.edit(second.at, r"if\b", "otherwise if") if first.at.file == second.at.file else None
            fixes = (Fix("write `otherwise if`", (edit,)),) if edit else ()
            hint = "an `otherwise` belongs to one `if`; write `otherwise if` here"
            yield Finding(
                second.at, f"the `otherwise` of this `if` also runs when the test on {line} holds", hint, fixes=fixes
            )


def _subject_of_case(test: ir.Value) -> Hashable:
    """What a test such as `pips is 1` is about."""
    match test:
        case (
            ir.Operation(operator="is", operands=(subject, ir.Constant()))
            | ir.Marked(thing=subject, word=ir.Constant())
        ) if subject.type != ir.SPACE:
            return normal_form(subject)
    return None


def _effects(script: ir.Script) -> set[Hashable]:
    """The things that the lines of a block move or change."""
    moved = {normal_form(each.thing) for each in script if isinstance(each, ir.Move)}
    return moved | {normal_form(each.target) for each in script if isinstance(each, ir.Change)}
