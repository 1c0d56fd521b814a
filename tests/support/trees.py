"""Compares what two rule files say, whatever their layout."""

from rulesrun.dsl.syntax.tree import Syntax


def shape(node):
    """A syntax tree, or several, without positions."""
    if isinstance(node, Syntax):
        return (node.kind, node.text, *map(shape, node.parts))
    return None if node is None else tuple(map(shape, node))


def meaning(node):
    """The IR without positions, sources, and the drawing hints that draw nothing."""
    if hasattr(node, "model_fields_set"):
        left_out = ("at", "turn_at", "sources", "unused")
        fields = {name: meaning(value) for name, value in vars(node).items() if name not in left_out}
        return type(node).__name__, fields
    return tuple(map(meaning, node)) if type(node) is tuple else node
