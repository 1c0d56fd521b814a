"""Queries on syntax nodes that span several kinds of node."""

import re
from collections.abc import Callable, Iterable, Iterator

from ..syntax.tree import Syntax

_KINDS_WITH_WORDS = ("bare", "a", "the", "every", "your", "its", "owned", "another", "none")


def children_of(node: Syntax | None, name: str) -> list[Syntax]:
    """The repeated children of a node that may itself be absent."""
    return node.children(name) if node else []


def all_children(node: Syntax) -> list[Syntax]:
    return [child for child in node.parts if child]


def filters_of(node: Syntax) -> list[Syntax]:
    """The `as`, `where` and `with the most` clauses of a description, in that order."""
    return [child for name, child in node.named_children() if name in ("alias", "where", "best")]


def indices_of(node: Syntax) -> list[Syntax]:
    """The indices in `grid.(4, 5)`, or the two ends of `ring.(11 to 40)`; none for a plain name or number."""
    if node.kind == "slice":
        return [node.child("low"), node.child("high")]
    return node.children("indices") if node.kind == "spot" else []


def first_of_kind(nodes: list[Syntax], kind: str) -> Syntax | None:
    return next((each for each in nodes if each.kind == kind), None)


def words_of(node: Syntax) -> list[Syntax]:
    """The names in a short phrase such as `a due space` or `the pawn's target`; none in any other phrase."""
    return node.child("words").children("words") if node.kind in _KINDS_WITH_WORDS else []


def unwrap_chain(node: Syntax) -> Syntax:
    """The head of a `chain` node that has no relations; any other node as it is."""
    return node.child("head") if node.kind == "chain" and not node.child("relations").children("relations") else node


def lone_name(node: Syntax) -> Syntax | None:
    """The name, if the expression is nothing but one name."""
    node = unwrap_chain(node)
    if node.kind == "bare" and len(words_of(node)) == 1:
        return words_of(node)[0]
    return node if node.kind == "NAME" else None


def as_plain_description(subset: Syntax, is_own_word: Callable[[str], bool]) -> Syntax | None:
    """`any cards` as adjectives and a noun, for an author who has a word `any`; None if it describes a set."""
    size, words = subset.child("size"), subset.child("words")
    before = {"any_count": ["any"], "exact_count": ["exactly"], "least_count": ["at", "least"]}.get(size.kind)
    amounts = all_children(size)
    if (
        not before
        or not all(map(is_own_word, before))
        or subset.optional("same")
        or any(x.kind != "NAME" for x in amounts)
    ):
        return None
    names = *(Syntax("NAME", size.at, text=each) for each in before), *amounts, *words.parts
    head = Syntax("bare", subset.at, (Syntax("words", subset.at, names),))
    chain = Syntax("chain", subset.at, (head, subset.child("relations")))
    return Syntax("qualified", subset.at, (chain, subset.optional("alias"), subset.optional("where")))


def first_subset(definition: Syntax) -> Syntax | None:
    """The first description of a set in what a noun is defined as."""
    meaning = definition.child("meaning")
    return first_of_kind(meaning.children("values") if meaning.kind == "any_of" else [meaning], "subset")


def is_set_definition(definition: Syntax, is_own_word: Callable[[str], bool]) -> bool:
    subset = first_subset(definition)
    return subset is not None and as_plain_description(subset, is_own_word) is None


def statements_in(node: Syntax) -> Iterator[Syntax]:
    """Every statement of a declaration, at any depth."""
    for each in all_children(node):
        if node.kind == "block":
            yield each
        if node.kind == "block" or each.kind in ("block", "if", "otherwise", "action", "given"):
            yield from statements_in(each)


# Nodes whose own names give a word a meaning.
_BINDERS = (
    "option", "kind", "pieces", "cards", "pile", "counter", "die", "spinner", "wheel", "path", "spaces", "grid", "hex",
    "noun", "let", "alias", "names", "joined",
)  # fmt: skip


def names_bound_in(declarations: Iterable[Syntax]) -> set[str]:
    """The case-folded names that a file declares, defines, lists or binds anywhere."""
    names = set()
    for node in (node for each in declarations for node in each.walk()):
        if node.kind in ("adjective", "attribute"):
            names.add(node.child("name").text.casefold())
        elif node.kind == "ROW":
            names.update(re.findall(r"\w+", node.text.casefold()))
        elif node.kind in _BINDERS:
            names.update(part.text.casefold() for part in node.parts if part and part.kind == "NAME")
    return names
