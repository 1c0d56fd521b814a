"""Getting at the parts of a syntax tree, whose shapes the grammar guarantees."""

from collections.abc import Iterator

from ..syntax.tree import Syntax


def part(node: Syntax, index: int = 0) -> Syntax:
    """A part that is never missing."""
    found = node.parts[index]
    assert found is not None
    return found


def parts(node: Syntax | None, start: int = 0) -> list[Syntax]:
    """The parts that are there, from some index on."""
    return [each for each in node.parts[start:] if each] if node else []


def first(nodes: list[Syntax], kind: str) -> Syntax | None:
    return next((each for each in nodes if each.kind == kind), None)


def words_of(node: Syntax) -> list[Syntax]:
    """The names in a short phrase such as `a due space` or `the pawn's target`; none in any other phrase."""
    last = node.parts[-1] if node.parts else None
    return parts(last) if last and last.kind == "words" else []


def alone(node: Syntax) -> Syntax:
    """The short phrase that is all of a chain, or else the node itself."""
    return part(node) if node.kind == "chain" and not part(node, 1).parts else node


def lone_name(node: Syntax) -> Syntax | None:
    """The name that is all of a phrase."""
    node = alone(node)
    if node.kind == "bare" and len(words_of(node)) == 1:
        return words_of(node)[0]
    return node if node.kind == "NAME" else None


def statements_in(node: Syntax) -> Iterator[Syntax]:
    """Every statement of a declaration, at any depth."""
    for each in parts(node):
        if node.kind == "block":
            yield each
        if node.kind == "block" or each.kind in ("block", "if", "otherwise", "action", "given"):
            yield from statements_in(each)
