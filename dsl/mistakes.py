"""Says why a line makes no sense, in the author's words."""

from .diagnostics import Diagnostic
from .keywords import Stuck
from .lines import Line
from .table import Stack


def explain(line: Line, stack: Stack, stuck: Stuck) -> Diagnostic:
    token = line.tokens[min(stuck.place, len(line.tokens) - 1)]
    return Diagnostic("error", token.at, f"`{token.text}` makes no sense here", "see docs/language.md")


def explain_block(line: Line) -> Diagnostic:
    return Diagnostic("error", line.at, "only a line that ends in `:` has a block under it", "check the indentation")
