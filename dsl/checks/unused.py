"""Finds names that are declared and never used."""

from collections import Counter
from collections.abc import Iterator

from .. import ir
from ..resolve.names import fold, singular
from ..syntax.tree import Rulebook
from .findings import Finding, scripts_of, statements_in


def unused_names(rules: ir.Rules, rulebook: Rulebook) -> Iterator[Finding]:
    """Only in the file itself: a variant that removes a rule need not tidy up after it in the base."""
    used = _uses(rules)
    # Options, kinds and marks are used up in making the IR, and so are the examples for other numbers of players.
    mentions = Counter(fold(name.text) for each in rulebook.declarations for name in each.walk() if name.kind == "NAME")
    spellings = set(mentions)
    for word in list(spellings):
        spellings.remove(word)
        mentions[singular(word, spellings) or ""] += 1
        spellings.add(word)
    in_examples = {fold(name.text) for each in rulebook.declarations if each.kind == "example" for name in each.walk()}
    declared: list[tuple[str, str, ir.Node]] = [
        *(("counter", each.name, each) for each in rules.counters),
        *(("pile", each.name, each) for each in rules.piles),
        *((each.shape, each.name, each) for each in rules.spinners),
        *(("wheel", each.name, each) for each in rules.wheels),
        *(("piece", each.name, each) for each in rules.pieces),
        *(("card", each.name, each) for each in rules.cards),
        *(("procedure", each.name, each) for each in rules.procedures),
        *(("word", each.name, each) for each in rules.definitions),
        *(("route", each.name, each) for each in rules.routes if not each.built_in and ("route", "") not in used),
    ]
    idle = [
        (sort, name, node.at)
        for sort, name, node in declared
        if (sort, name) not in used and fold(name) not in in_examples
    ]
    carried = {fold(rules.words[mark]) for space in rules.board.spaces for mark in space.marks}
    for node in (node for each in rulebook.declarations for node in (each, *each.parts) if node):
        first = node.parts[0] if node.kind in ("option", "kind", "marks") else None
        for name in (each for each in first.walk() if each.kind == "NAME") if first else ():
            word = fold(name.text)
            if mentions[word] == 1 and word not in carried and not _words_used(word, rules, mentions):
                idle.append((node.kind.removesuffix("s"), name.text, name.at))
    lets = (each for script in scripts_of(rules) for each in statements_in(script) if isinstance(each, ir.Let))
    for let in lets:
        if mentions[fold(let.local.name)] == 1 and ("local", str(let.local.id)) not in used:
            idle.append(("name", let.local.name, let.at))
    for sort, called, at in idle:
        if at.file == rulebook.file:
            yield Finding(at, f"the {sort} `{called}` is never used", "use it, or delete it", idle=True)


def _words_used(kind: str, rules: ir.Rules, mentions: Counter[str]) -> bool:
    """A kind earns its keep by declaring words that are used, even if its own name is not."""
    words = (rules.words[word] for each in rules.kinds if fold(each.name) == kind for word in each.words)
    return any(mentions[fold(word)] > 1 for word in words)


def _uses(rules: ir.Rules) -> set[tuple[str, str]]:
    """The sort and name of all that scripts, strategies, examples and the author's words refer to."""
    used: set[tuple[str, str]] = set()
    shapes = {each.name: each.shape for each in rules.spinners}
    locals_seen: set[int] = set()
    roots = (*rules.setup, *rules.turn, *rules.rules, *rules.procedures, *rules.definitions, *rules.strategies)
    for node in (node for root in (*roots, *rules.examples) for node in root.walk()):
        if isinstance(node, ir.Typed) and node.type.of:
            used.add(("piece" if node.type.sort == "piece" else "card", node.type.of))
        match node:
            case ir.Count():
                used.add(("counter", node.counter))
            case ir.PileOf() | ir.Piles():
                used.add(("pile", node.pile))
            case ir.Every() if node.type.sort == "pile":
                used |= {("pile", each.name) for each in rules.piles if each.cards == node.type.of}
            case ir.Roll():
                used.add((shapes[node.spinner], node.spinner))
            case ir.Constant() if node.type.sort == "wheel":
                used.add(("wheel", rules.wheels[node.value].name))
            case ir.Do():
                used.add(("procedure", node.procedure))
            case ir.Defined() | ir.DefinedThings():
                used.add(("word", rules.definitions[node.definition].name))
            case ir.Heading():
                # A heading with no directions follows every route.
                used |= {("route", each.route) for each in node.directions} or {("route", "")}
            case ir.Local() if node.id in locals_seen:
                used.add(("local", str(node.id)))
            case ir.Local():
                locals_seen.add(node.id)
    return used
