"""Compares what two rule files say, whatever their layout."""

from rulesrun.dsl.diagnostics import Span
from rulesrun.dsl.syntax.tree import Syntax


def syntax_without_spans(node):
    """A syntax tree, or several, without positions."""
    if isinstance(node, Syntax):
        return (node.kind, node.text, *map(syntax_without_spans, node.parts))
    return None if node is None else tuple(map(syntax_without_spans, node))


def ir_without_spans(node):
    """The IR without positions, sources, and the drawing hints that draw nothing."""
    if hasattr(node, "model_fields_set"):
        left_out = ("at", "turn_at", "sources", "unused")
        fields = {name: ir_without_spans(value) for name, value in vars(node).items() if name not in left_out}
        return type(node).__name__, fields
    if isinstance(node, Span):
        return "somewhere"
    return tuple(map(ir_without_spans, node)) if type(node) is tuple else node
