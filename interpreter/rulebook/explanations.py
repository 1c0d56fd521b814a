"""The author's `explain` lines: where each stands, whether it still holds, and its text."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import Span

from .scope import Scope

Line = tuple[str, int]


def line_of(at: Span) -> Line:
    return at.file, at.line


def by_block(rules: ir.Rules) -> dict[tuple[str, Line | None, bool], list[ir.Explanation]]:
    """The explanations in each block, by its script, the line that opens it, and whether it is an `otherwise`."""
    blocks = defaultdict(list)
    for each in rules.explanations:
        blocks[each.script, each.within and line_of(each.within), each.otherwise].append(each)
    return dict(blocks)


def explanation_text(explanation: ir.Explanation, scope: Scope) -> str:
    """The parts with blanks between them, but none before punctuation or after a hyphen."""
    text = ""
    for part in explanation.parts:
        words = part.strip() if isinstance(part, str) else scope.value(part)
        is_joined = re.match(r"[.,;:!?)’'-]", words) and isinstance(part, str)
        if not isinstance(part, str) and (not text or text.endswith((".", "!", "?"))):
            words = words[:1].upper() + words[1:]
        text += words if is_joined or text.endswith(("(", "-")) else f" {words}"
    # As in the story, `seed(s)` agrees with the number before it.
    text = re.sub(r"\b1 (\w+)\(s\)", r"1 \1", " ".join(text.split()))
    return re.sub(r"(?<=\w)\(s\)", "s", text)


def is_outdated(group: list[ir.Explanation], statements: Iterable[ir.Model], rules: ir.Rules) -> bool:
    """Whether an option that the statements read has been set, and the sentences may have its usual value built in."""
    changed = {each.name: each for each in rules.options if each.value != each.default}
    if not changed:
        return False
    parts = [part for each in group for part in each.parts]
    read = _options_in(statements, rules) - _options_in((each for each in parts if not isinstance(each, str)), rules)
    has_number = any(each.states_a_number for each in group)
    return any(type(changed[name].value) is not int or has_number for name in read & changed.keys())


def _options_in(roots: Iterable[ir.Model], rules: ir.Rules) -> set[str]:
    return {node.name for node in reachable_nodes(rules, roots) if isinstance(node, ir.Constant) and node.name}


def reachable_nodes(rules: ir.Rules, roots: Iterable[ir.Model], calls: bool = True) -> Iterator[ir.Model]:
    """Every node under some roots, and under the author's words that they use and the procedures that they call."""
    waiting = list(roots)
    seen: set[int | str] = set()
    for node in (node for each in waiting for node in each.walk()):
        yield node
        if isinstance(node, ir.Defined | ir.DefinedThings) and node.definition not in seen:
            seen.add(node.definition)
            waiting.append(rules.definitions[node.definition])
        elif calls and isinstance(node, ir.Do) and node.procedure not in seen:
            seen.add(node.procedure)
            waiting += [each for each in rules.procedures if each.name == node.procedure]
